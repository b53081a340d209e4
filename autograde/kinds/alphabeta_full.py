"""Alpha-beta in full: the window at each node, the cut edges, the order and the best line."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, one
from autograde.authoring.cut_nodes import with_one_reading
from autograde.authoring.descriptions import Description
from autograde.authoring.phrases import Label
from autograde.authoring.search_questions import (
    SEARCH_ITEMS,
    SearchItem,
    ids_text,
    search_question,
)
from autograde.authoring.spec import SEARCH_PARTS, Kind, Spec
from autograde.fields.types.edges import EdgesField
from autograde.fields.types.sequence import SequenceField
from autograde.fields.types.window import WindowField
from autograde.language import (
    say,
    translatable,
)
from autograde.search.faulty_runs import FaultyRun
from autograde.search.solution import Solution
from autograde.search.window_text import on_entry, on_leaving
from autograde.tree.model import Shape, Tree


def _describe(spec: Spec, tree: Tree) -> tuple[str, list[str]]:
    conventions = [say(wording.TWO_SIDES), wording.alphabeta_rule(spec.rules)]
    if {"windows", "final-windows"} & set(spec.asked):
        conventions.append(say("At the root, α starts at −∞ and β at ∞."))
    if "cuts" in spec.asked and not spec.is_version_1:
        conventions.append(
            say("A cutoff cuts the edge to each child that it skips, and none below.")
        )
    return say("Trace alpha-beta pruning on this tree."), conventions


# The windows.


def _window_boxes(
    question: str, node_ids: tuple[str, ...], suffix: str, right: Sequence[tuple[str, ...]]
) -> ItemDraft:
    """Return an item with a box for each node. Its caption is an id, which is shown as a name."""
    # Translators: keep the X, which is what students write.
    label = Label(
        question, instruction=say("Write both, α first, or X for a node that is never reached.")
    )
    parts = tuple(node_id + suffix for node_id in node_ids)
    return ItemDraft(label, WindowField(), right, columns=parts, captions=node_ids)


def _windows_item(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    right = [(window,) for window in on_entry(solution.work)]
    question = say("What are α and β when the search enters each node?")
    return _window_boxes(question, shape.ids[1 : shape.inner], "-in", right)


def _faulty_windows(run: FaultyRun, truth: Solution) -> list[str]:
    return on_entry(run.work) if run.work and run.work.windows else []


def _final_windows_item(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    right = on_leaving(solution.work, solution.rules)
    question = say("What are α and β when each node returns its value?")
    return _window_boxes(question, shape.ids[: shape.inner], "-out", right)


def _faulty_final_windows(run: FaultyRun, truth: Solution) -> list[str]:
    if not (run.work and run.work.windows):
        return []
    return ["|".join(windows) for windows in on_leaving(run.work, truth.rules)]


# The cut edges.


@lru_cache(maxsize=4096)
def _cut_edges(shape: Shape, pruned: tuple[int, ...]) -> str:
    """Return the topmost nodes under which every leaf is pruned, as a key spells them."""
    unread = set(pruned)
    is_skipped = [unread.issuperset(leaves) for leaves in shape.under]
    topmost = [
        node
        for node in range(1, shape.size)
        if is_skipped[node] and not is_skipped[shape.parents[node]]
    ]
    return ids_text(shape, topmost)


def _cuts_item(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    field = EdgesField(shape.size - 1, shape.inner)
    label = Label(
        say("Which edges are cut?"),
        # Translators: the word in quotation marks must be one that students may type for "none".
        instruction=say("Name each by the node or leaf at its lower end, or write “none”."),
    )
    return one(label, field, _cut_edges(shape, tuple(solution.work.pruned)))


def _faulty_cuts(run: FaultyRun, truth: Solution) -> list[str]:
    return [] if run.pruned is None else [_cut_edges(truth.tree.shape, tuple(run.pruned))]


# The order in which the leaves are evaluated.


def _evaluated_in_order(shape: Shape, pruned: list[int], order: str) -> str:
    leaves = [leaf for leaf in shape.under[0] if leaf not in pruned]
    if order == "rtl":
        leaves.reverse()
    return ids_text(shape, leaves) if leaves else ""


def _sequence_item(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    right = _evaluated_in_order(shape, solution.work.pruned, spec.rules.order)
    label = Label(
        say("List the leaves that are evaluated, in the order of the search."),
        as_choice=say(
            "Choose the list of the leaves that are evaluated, in the order of the search."
        ),
    )
    return one(label, SequenceField(shape.leaf_count, "leaves"), right)


def _faulty_sequence(run: FaultyRun, truth: Solution) -> list[str]:
    if run.pruned is None or run.work is None:
        return []
    shape, order = truth.tree.shape, truth.rules.order
    # The windows are in the order of entry, which shows from which side this run searched.
    first_entered: dict[int, int] = {}
    for node in run.work.windows:
        sibling = first_entered.setdefault(shape.parents[node], node)
        if sibling != node:
            order = "ltr" if sibling < node else "rtl"
            break
    return [_evaluated_in_order(shape, run.pruned, order)]


# The principal variation.


def _lines(shape: Shape, values: Sequence[object], node: int, order: str) -> Iterator[str]:
    """Yield each path from `node` down to a leaf on which the value stays the same."""
    if node >= shape.inner:
        yield shape.ids[node]
        return
    for child in shape.in_order(order)[node]:
        if values[child] == values[node]:
            for rest in _lines(shape, values, child, order):
                yield f"{shape.ids[node]} {rest}"


def _line_item(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    right = _lines(shape, solution.exact, 0, spec.rules.order)
    root = solution.tree.names[0]
    label = Label(
        say(
            "Give the principal variation: the labels along best play, from {root} down to a leaf.",
            root=root,
        ),
        as_choice=say(
            "Choose the principal variation: the labels along best play, from {root} down to "
            "a leaf.",
            root=root,
        ),
    )
    return one(label, SequenceField(max(shape.depths) + 1, "path"), *right)


def _faulty_line(run: FaultyRun, truth: Solution) -> list[str]:
    if run.work is None or not run.moves:
        return []
    shape = truth.tree.shape
    child = shape.children[0][run.moves[0] - 1]
    lines = _lines(shape, run.work.values, child, truth.rules.order)
    return [f"{shape.ids[0]} {rest}" for rest in islice(lines, 1)]


_ITEMS = SEARCH_ITEMS | {
    "windows": SearchItem(_windows_item, _faulty_windows),
    "final-windows": SearchItem(_final_windows_item, _faulty_final_windows),
    "cuts": SearchItem(_cuts_item, _faulty_cuts),
    "sequence": SearchItem(_sequence_item, _faulty_sequence),
    "line": SearchItem(_line_item, _faulty_line),
}

KIND = Kind(
    name="alphabeta-full",
    algorithm="alphabeta",
    ask={"windows": 3, "cuts": 2, "sequence": 1, "line": 1},
    pose=search_question(translatable("Alpha-beta in full"), _describe, _ITEMS),
    select=with_one_reading,
    parts={
        **SEARCH_PARTS,
        "windows": ("windows",),
        "final-windows": ("final-windows",),
        "cuts": ("pruned",),
        "sequence": ("pruned",),
        "line": ("move",),
    },
    defaults={"branching": 2, "depth": 3, "pruned": "2..3"},
    description=Description(
        "Alpha-beta in full",
        "Give α and β at each node, the cut edges and the best line.",
        "Pruning in depth",
        {
            "windows": "α and β on entering each node",
            "final-windows": "α and β on leaving each node",
            "cuts": "The cut edges",
            "sequence": "The leaves read, in order",
            "line": "The best line",
        },
    ),
)
