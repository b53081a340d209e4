"""Alpha-beta in full: the window at each node, the cut edges, the order and the best line."""

from collections.abc import Iterator, Sequence
from typing import Any

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, one
from autograde.authoring.cut_nodes import with_one_reading
from autograde.authoring.search_questions import READINGS, SearchItem, leaf_set, search_question
from autograde.authoring.spec import SEARCH_PARTS, Kind, Spec
from autograde.fields.types.edges import EdgesField
from autograde.fields.types.sequence import SequenceField
from autograde.fields.types.window import WindowField
from autograde.search.mistakes import FaultyRun
from autograde.search.node_text import NOT_REACHED, accepted
from autograde.search.solution import Solution
from autograde.search.work import Bound, Work, bound_text
from autograde.tree.model import MAX, Shape, Tree
from autograde.tree.numbers import read_number


def _wording(spec: Spec, tree: Tree) -> tuple[str, list[str]]:
    conventions = [wording.TWO_SIDES, wording.alphabeta_rule(spec.rules)]
    if {"windows", "final-windows"} & set(spec.asked):
        conventions.append("At the root, α starts at −∞ and β at ∞.")
    if "cuts" in spec.asked and not spec.is_version_1:
        conventions.append("A cutoff cuts the edge to each child that it skips, and none below.")
    return "Trace alpha-beta pruning on this tree.", conventions


def _window(alpha: Bound, beta: Bound) -> str:
    return f"({bound_text(alpha)}, {bound_text(beta)})".replace("∞", "inf")


def _on_entry(work: Work) -> list[str]:
    windows = work.windows
    return [_window(*windows[n]) if n in windows else NOT_REACHED for n in range(work.shape.inner)]


def _on_leaving(work: Work, truth: Solution) -> list[tuple[str, ...]]:
    """Each node's last window. Where the test held, textbooks differ on the last update."""
    shape, readings = work.shape, list[tuple[str, ...]]()
    cut = {cutoff.node for cutoff in work.cutoffs}
    is_hard = truth.rules.bounds_style == "hard"
    for node, written in enumerate(accepted(work, truth.rules.bounds_style)):
        if node not in work.windows:
            readings.append((NOT_REACHED,))
            continue
        (alpha, beta), is_max = work.windows[node], shape.players[node] == MAX
        children = shape.in_order(truth.rules.order)[node]
        seen: list[Any] = [work.values[c] for c in children if work.values[c] is not None]
        endings = [seen]
        if node in cut:
            endings.append(seen[:-1])
            endings += [[read_number(text.lstrip("<>="))] for text in written if is_hard]
        texts = (
            _window(max([alpha, *values]), beta) if is_max else _window(alpha, min([beta, *values]))
            for values in endings
        )
        readings.append(tuple(dict.fromkeys(texts)))
    return readings


def _boxes(label: str, shape: Shape, suffix: str, right: Sequence[tuple[str, ...]]) -> ItemDraft:
    """The last nodes have a box each: all of them, or all but the root."""
    labels = shape.ids[shape.inner - len(right) : shape.inner]
    label += " Write both, α first, or X if it is never reached."
    return ItemDraft(
        label, WindowField(), right, tuple(n + suffix for n in labels), captions=labels
    )


def _windows(spec: Spec, solution: Solution) -> ItemDraft:
    right = [(text,) for text in _on_entry(solution.work)[1:]]
    return _boxes("With what α and β is each node entered?", solution.tree.shape, "-in", right)


def _final_windows(spec: Spec, solution: Solution) -> ItemDraft:
    label, right = "What are α and β as each node returns?", _on_leaving(solution.work, solution)
    return _boxes(label, solution.tree.shape, "-out", right)


def _cut_edges(shape: Shape, pruned: list[int]) -> str:
    gone = [set(under) <= set(pruned) for under in shape.under]
    return leaf_set(
        shape, (n for n in range(1, shape.size) if gone[n] and not gone[shape.parents[n]])
    )


def _cuts(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    label = "Which edges are cut? Name each by the node or leaf at its lower end, or write “none”."
    return one(
        label, EdgesField(shape.size - 1, shape.inner), _cut_edges(shape, solution.work.pruned)
    )


def _read_in_turn(shape: Shape, pruned: list[int], order: str) -> str:
    leaves = [leaf for leaf in shape.under[0] if leaf not in pruned]
    return leaf_set(shape, leaves if order == "ltr" else leaves[::-1]) if leaves else ""


def _sequence(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    right = _read_in_turn(shape, solution.work.pruned, spec.rules.order)
    label = "List the leaves that are evaluated, in the order of the search."
    return one(label, SequenceField(shape.leaf_count, "leaves"), right)


def _faulty_sequence(attempt: FaultyRun, truth: Solution) -> list[str]:
    if attempt.pruned is None or attempt.work is None:
        return []
    # Only a search from the other side enters the root's children in the other order.
    entered = [node for node in attempt.work.windows if truth.tree.shape.parents[node] == 0]
    is_ltr = entered == sorted(entered) if entered[1:] else truth.rules.order == "ltr"
    return [_read_in_turn(truth.tree.shape, attempt.pruned, "ltr" if is_ltr else "rtl")]


def _lines(shape: Shape, values: Sequence[object], node: int, order: str) -> Iterator[str]:
    """Each path down from `node` on which the value stays the same."""
    if node >= shape.inner:
        yield shape.ids[node]
        return
    for child in shape.in_order(order)[node]:
        if values[child] == values[node]:
            yield from (f"{shape.ids[node]} {r}" for r in _lines(shape, values, child, order))


def _line(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    label = "Give the principal variation: the labels along best play, from N1 down to a leaf."
    right = _lines(shape, solution.exact, 0, spec.rules.order)
    return one(label, SequenceField(max(shape.depths) + 1, "path"), *right)


def _faulty_line(attempt: FaultyRun, truth: Solution) -> list[str]:
    if attempt.work is None or not attempt.moves:
        return []
    shape = truth.tree.shape
    child = shape.children[0][attempt.moves[0] - 1]
    return [f"N1 {rest}" for rest in _lines(shape, attempt.work.values, child, truth.rules.order)][
        :1
    ]


_READINGS = READINGS | {
    "windows": SearchItem(
        _windows, lambda a, s: _on_entry(a.work)[1:] if a.work and a.work.windows else ()
    ),
    "final-windows": SearchItem(
        _final_windows,
        lambda a, s: (
            ["|".join(texts) for texts in _on_leaving(a.work, s)]
            if a.work and a.work.windows
            else ()
        ),
    ),
    "cuts": SearchItem(
        _cuts, lambda a, s: () if a.pruned is None else [_cut_edges(s.tree.shape, a.pruned)]
    ),
    "sequence": SearchItem(_sequence, _faulty_sequence),
    "line": SearchItem(_line, _faulty_line),
}

KIND = Kind(
    name="alphabeta-full",
    algorithm="alphabeta",
    ask={"windows": 3, "cuts": 2, "sequence": 1, "line": 1},
    pose=search_question("Alpha-beta in full", _wording, _READINGS),
    select=with_one_reading,
    parts=SEARCH_PARTS
    | {
        "windows": (),
        "final-windows": (),
        "cuts": ("pruned",),
        "sequence": ("pruned",),
        "line": ("move",),
    },
    defaults={"branching": 2, "depth": 3, "pruned": "2..3"},
)
