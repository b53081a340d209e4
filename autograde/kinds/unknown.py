"""An unknown leaf: for which x a leaf is pruned or a move is best, and the root's value in x."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from math import inf

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, PredictionDraft, assemble, figure_of, one
from autograde.authoring.spec import Case, Kind, Options, Spec
from autograde.errors import RequestError, quote
from autograde.fields.types.function import FunctionField
from autograde.fields.types.range import RangeField
from autograde.generate.stream import VariantSeed
from autograde.question.model import Explanation, Question
from autograde.search.mistakes import MISTAKES, FaultyRun
from autograde.search.solution import Solution, solve_tree
from autograde.search.unknown import merged, sweep, value_limits, where
from autograde.search.work import Bound, bound_text
from autograde.tree.figure import Overlay
from autograde.tree.intervals import Interval, whole_numbers, write_range
from autograde.tree.model import Tree, shape_of
from autograde.tree.notation import parse_with_unknown, write_tree
from autograde.words import listed

_RANGES = ("when-pruned", "no-pruning", "when-best")
_MISTAKES = (
    "tie-cutoff",
    "wrong-order",
    "deep-cutoff",
    "root-alpha",
    "alpha-only",
    "reversed-test",
)

Outcomes = Sequence[tuple[Interval, FaultyRun]]


class Keys(Options, frozen=True, kw_only=True):
    integer: bool = False
    leaf: str | None = None
    move: int | None = None


def _read(text: str, turns: str | None) -> Case:
    tree, letter, positions = parse_with_unknown(text, turns)
    return Case(tree, {"letter": (letter,), "unknown": tuple(map(str, sorted(positions)))})


def _check(spec: Spec) -> None:
    leaf, move = spec.options.leaf, spec.options.move
    if not isinstance(spec.source, Case):
        if leaf is not None or move is not None:
            raise RequestError("leaf and move go with a given tree. Remove them, or give tree.")
        return
    shape = spec.source.tree.shape
    if leaf is not None and leaf.upper() not in shape.ids[shape.inner :]:
        raise RequestError(
            f"leaf cannot be {quote(leaf)}. The leaves are L1 to L{shape.leaf_count}."
        )
    if move is not None and not 1 <= move <= len(shape.children[0]):
        raise RequestError(f"move must be from 1 to {len(shape.children[0])}.")
    if spec.source.details["letter"][0] in "rzu":
        raise RequestError("r, u and z have other meanings in a range. Call the unknown x.")


def _solutions(spec: Spec, case: Case) -> list[tuple[Interval, Solution]]:
    pieces = sweep(case.tree, set(map(int, case.details["unknown"])))
    return [(piece, solve_tree(tree, spec.rules)) for piece, tree in pieces]


def _right(solutions: list[tuple[Interval, Solution]]) -> Outcomes:
    return [(piece, FaultyRun(s.work, s.best_moves, s.work.pruned)) for piece, s in solutions]


def _range(spec: Spec, outcomes: Outcomes, part: str, subject: int) -> list[Interval]:
    """`subject` is the leaf's node for `when-pruned`, and the move for `when-best`."""

    def holds(attempt: FaultyRun) -> bool:
        if part == "when-best":
            return subject in attempt.moves
        return subject in (attempt.pruned or ()) if part == "when-pruned" else not attempt.pruned

    found = where((piece, holds(attempt)) for piece, attempt in outcomes)
    return whole_numbers(found) if spec.options.integer else found


def _select(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    """Every range that is asked must have an end, unless the instructor has chosen it."""
    stream, shape, keys = lot.stream("unknown"), case.tree.shape, spec.options
    details = dict(case.details) or {
        "letter": ("x",),
        "unknown": (str(stream.below(shape.leaf_count)),),
    }
    low, high = value_limits(case.tree, set(map(int, details["unknown"])))[0]
    if "function" in spec.asked and low == high and not spec.is_given:
        return None
    outcomes = _right(_solutions(spec, Case(case.tree, details)))
    subjects: dict[str, tuple[Sequence[int], int | None]] = {
        "when-pruned": (shape.under[0], keys.leaf and shape.ids.index(keys.leaf.upper())),
        "no-pruning": ([0], 0 if spec.is_given else None),
        "when-best": (range(1, len(shape.children[0]) + 1), keys.move),
    }
    for part in filter(subjects.__contains__, spec.asked):
        candidates, chosen = subjects[part]
        if chosen is None:
            telling = [
                subject
                for subject in candidates
                if any(i[:2] != (None, None) for i in _range(spec, outcomes, part, subject))
            ]
            if not telling and spec.is_given:
                raise RequestError(
                    f"the answer to {part} on this tree is any or none. Leave it out of ask, or "
                    "choose its subject with leaf or move."
                )
            if not telling:
                return None
            chosen = stream.choice(telling)
        details[part] = (str(chosen),)
    return Case(case.tree, details)


def _function(low: Bound, high: Bound, letter: str) -> str:
    if low == high:
        return bound_text(low)
    capped = letter if high == inf else f"min({letter}, {bound_text(high)})"
    return capped if low == -inf else f"max({bound_text(low)}, {capped})"


def _cases(spec: Spec, case: Case, outcomes: Outcomes) -> Iterator[str]:
    labels, [letter] = case.tree.shape.ids, case.details["letter"]
    for piece, (pruned, moves) in merged((piece, (a.pruned, a.moves)) for piece, a in outcomes):
        for shown in whole_numbers([piece]) if spec.options.integer else [piece]:
            names = listed([labels[leaf] for leaf in pruned or ()]) or "nothing"
            best = f"moves {listed(moves)} are" if moves[1:] else f"move {moves[0]} is"
            yield f"For {shown.describe(letter)}, the search prunes {names}, and {best} best."


def _guesses(
    spec: Spec, case: Case, solutions: list[tuple[Interval, Solution]]
) -> Iterator[PredictionDraft]:
    [letter], parts = case.details["letter"], [part for part in _RANGES[:2] if part in spec.asked]
    for mistake in (MISTAKES[name] for name in _MISTAKES if parts):
        outcomes = [(piece, mistake.attempts(solution)[0]) for piece, solution in solutions]
        answers = {
            part: [write_range(_range(spec, outcomes, part, int(case.details[part][0])), letter)]
            for part in parts
        }
        yield PredictionDraft(
            mistake.name, answers, partial(str, f"A student with this mistake {mistake.habit}.")
        )
    shape, unknown = case.tree.shape, set(map(int, case.details["unknown"]))
    swapped = shape_of(
        shape.children, tuple({"max": "min", "min": "max"}[p] for p in shape.players)
    )
    limits = value_limits(Tree(swapped, case.tree.leaves), unknown)[0]
    why = partial(str, f"A student with this mistake {MISTAKES['swapped'].habit}.")
    yield PredictionDraft("swapped", {"function": [_function(*limits, letter)]}, why)


def _pose(spec: Spec, case: Case) -> Question:
    tree, details, [letter] = case.tree, case.details, case.details["letter"]
    shape, unknown, integer = tree.shape, set(map(int, details["unknown"])), spec.options.integer
    solutions, limits = _solutions(spec, case), value_limits(tree, unknown)[: shape.inner]
    outcomes, formulas = _right(solutions), [_function(*ends, letter) for ends in limits]
    parts: dict[str, ItemDraft] = {
        "function": one(
            f"Give the value of N1 as a function of {letter}, with min and max or in cases.",
            FunctionField(letter, integer),
            formulas[0],
        )
    }
    for part in filter(details.__contains__, _RANGES):
        subject = int(details[part][0])
        events = {
            "when-pruned": f"is {shape.ids[min(subject, shape.size - 1)]} pruned",
            "no-pruning": "is no leaf pruned",
            "when-best": f"is move {subject} best, alone or tied",
        }
        right = write_range(_range(spec, outcomes, part, subject), letter)
        label = f"For which {letter} {events[part]}?"
        # On a generated tree, the instructor's own label cannot know which leaf or move is meant.
        essentials = "" if spec.is_given or part == "no-pruning" else label
        parts[part] = one(label, RangeField(letter, integer), right, essentials=essentials)
    known = tuple(
        text if low == high else "" for text, (low, high) in zip(formulas, limits, strict=True)
    )
    varying = [f"{shape.ids[n]} = {formulas[n]}" for n in range(shape.inner)[::-1] if not known[n]]
    figure = figure_of(tree, known)
    leaves = tuple(letter if n in unknown else text for n, text in enumerate(figure.leaves))
    positions = iter(range(shape.leaf_count))
    return assemble(
        spec,
        case,
        title="An unknown leaf",
        task="This tree is searched with alpha-beta pruning.",
        conventions=[
            f"{letter} is {'an integer' if integer else 'a real number'}.",
            wording.TWO_SIDES,
            wording.alphabeta_rule(spec.rules),
            *[f"Write a range as {letter} > 40, 40 ≤ {letter} < 50, “any” or “none”."]
            * (spec.asked != ("function",)),
        ],
        figure=replace(figure, leaves=leaves),
        parts=parts,
        explanation=Explanation(
            Overlay(known, (), ()),
            (
                f"{'; '.join(varying) or f'No node depends on {letter}'}.",
                *_cases(spec, case, outcomes),
            ),
            (),
        ),
        guesses=_guesses(spec, case, solutions),
        notation=re.sub(
            r"[^\[\],]+", lambda m: letter if next(positions) in unknown else m[0], write_tree(tree)
        ),
    )


KIND = Kind(
    name="unknown",
    algorithm="alphabeta",
    ask={"when-pruned": 2, "when-best": 1, "function": 1},
    pose=_pose,
    parts=dict.fromkeys((*_RANGES, "function"), ()),
    options=Keys,
    defaults={"branching": 2, "depth": 3, "values": "1..20"},
    select=_select,
    wanted="answers that depend on the unknown",
    read=_read,
    check=_check,
)
