"""The question that the basic kinds share: search this tree, and report on the search."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from autograde.authoring.assembly import (
    ItemDraft,
    PredictionDraft,
    assemble,
    counting,
    figure_of,
    one,
)
from autograde.authoring.cut_nodes import (
    fail_hard_note,
    fail_hard_readings,
    instruction,
    node_answers,
    rules_of_key,
)
from autograde.authoring.explanations import explain_for, why_wrong
from autograde.authoring.spec import Case, Spec
from autograde.fields.base import Field
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.fields.types.subset import SubsetField
from autograde.fields.types.vector import VectorField
from autograde.generate.request import Request
from autograde.question.model import Backup, Question
from autograde.search.mistakes import MISTAKES, FaultyRun, Mistake
from autograde.search.node_text import written
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import CHANCE, Shape, Tree
from autograde.tree.numbers import plain

Wording = Callable[[Spec, Tree], tuple[str, list[str]]]


class SearchItem(NamedTuple):
    """How a part is read off a search: `part` from the right one, `answers` from a faulty one."""

    part: Callable[[Spec, Solution], ItemDraft]
    answers: Callable[[FaultyRun, Solution], Sequence[str]]


def value_field(solution: Solution, searched: bool = False) -> Field:
    game = solution.game
    return (
        VectorField(len(game.vectors[0]), searched) if game.has_vectors else NumberField(searched)
    )


def leaf_set(shape: Shape, leaves: Iterable[int]) -> str:
    labels = shape.ids
    return " ".join([labels[leaf] for leaf in leaves]) or "none"


def move_part(
    spec: Spec, solution: Solution, label: str = "Which move is best at the root?"
) -> ItemDraft:
    may_tie = not (isinstance(spec.source, Request) and spec.source.single_best)
    if may_tie and solution.rules.prunes and not spec.is_version_1:
        label += " Go by true values, which a cut node may hide. If those are equal, give one move."
    elif may_tie:
        label += " If moves tie, give one."
    field = ChoiceField(len(solution.tree.shape.children[0]))
    return one(label, field, *map(str, solution.best_moves))


def _nodes(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    return ItemDraft(
        "Write the value of each inner node in its box.",
        value_field(solution, solution.rules.prunes),
        node_answers(spec, solution)[1:],
        shape.ids[1 : shape.inner],
        tuple(range(1, shape.inner)),
    )


def _value(spec: Spec, solution: Solution) -> ItemDraft:
    return one("What is the value of the root, N1?", value_field(solution), plain(solution.value))


def _pruned(spec: Spec, solution: Solution) -> ItemDraft:
    shape, label = (
        solution.tree.shape,
        "Which leaves are pruned? Give their labels, or write “none”.",
    )
    return one(label, SubsetField(shape.leaf_count), leaf_set(shape, solution.work.pruned))


def _evaluated(spec: Spec, solution: Solution) -> ItemDraft:
    return counting("How many leaves does the search evaluate?", solution.evaluated)


READINGS = {
    "nodes": SearchItem(
        _nodes, lambda a, s: written(a.work, s.rules.bounds_style)[1:] if a.work else ()
    ),
    "value": SearchItem(
        _value, lambda a, s: [plain(v)] if a.work and (v := a.work.values[0]) is not None else ()
    ),
    "move": SearchItem(move_part, lambda a, s: ["|".join(map(str, a.moves))]),
    "pruned": SearchItem(
        _pruned, lambda a, s: () if a.pruned is None else [leaf_set(s.tree.shape, a.pruned)]
    ),
    "evaluated": SearchItem(
        _evaluated,
        lambda a, s: () if a.pruned is None else [str(s.tree.shape.leaf_count - len(a.pruned))],
    ),
}


def attempts(solution: Solution) -> Iterator[tuple[Mistake, FaultyRun]]:
    """What each mistake that applies to this search makes of the tree."""
    for mistake in MISTAKES.values():
        if mistake.applies(solution.rules, solution.tree):
            for attempt in mistake.attempts(solution):
                yield mistake, attempt


def guesses(solution: Solution, readings: Mapping[str, SearchItem]) -> Iterator[PredictionDraft]:
    for mistake, attempt in attempts(solution):
        answers = {name: reading.answers(attempt, solution) for name, reading in readings.items()}
        yield PredictionDraft(mistake.name, answers, partial(why_wrong, mistake, attempt, solution))


def search_question(
    title: str, wording: Wording, readings: Mapping[str, SearchItem] = READINGS
) -> Callable[[Spec, Case], Question]:
    """A kind's `pose`. `wording` gives the task, and the sentences that state the conventions."""

    def pose(spec: Spec, case: Case) -> Question:
        tree, asked = case.tree, {name: readings[name] for name in spec.asked}
        solution = solve_tree(tree, rules_of_key(spec), traced=True)
        task, conventions = wording(spec, tree)
        if spec.rules.prunes and "nodes" in asked:
            conventions.append(instruction(spec))
        explanation = explain_for(solution, spec)
        parts = {name: reading.part(spec, solution) for name, reading in asked.items()}
        if others := fail_hard_readings(spec, solution):
            explanation = replace(explanation, notes=(*explanation.notes, fail_hard_note(others)))
        for other in others:
            parts = {n: _either(part, asked[n].part(spec, other)) for n, part in parts.items()}
        return assemble(
            spec,
            case,
            title=title,
            task=task,
            conventions=conventions,
            figure=figure_of(tree, explanation.marks.values),
            parts=parts,
            explanation=explanation,
            guesses=guesses(solution, asked),
            backups=backups(solution) if "nodes" in asked else None,
            steps=_steps(tree.shape, spec),
            dropped=_dropped(solution) if "value" in asked and "nodes" not in asked else None,
        )

    return pose


def _either(part: ItemDraft, other: ItemDraft) -> ItemDraft:
    """The part, accepting the answers of `other` after its own."""
    pairs = zip(part.accepted, other.accepted, strict=True)
    return part._replace(accepted=[tuple(dict.fromkeys(ours + theirs)) for ours, theirs in pairs])


def _dropped(solution: Solution) -> dict[str, str]:
    """Left out are values that several leaves share, and trees in which chance mixes them."""
    shape, exact = solution.game.shape, solution.exact
    places: dict[str, str] = {}
    for leaf in () if solution.game.odds else shape.under[0]:
        node, text = leaf, plain(exact[leaf])
        while node and exact[node] == exact[leaf]:
            node = shape.parents[node]
        places[text] = shape.ids[node] if node and text not in places else ""
    return {text: label for text, label in places.items() if label}


def backups(solution: Solution) -> dict[str, Backup]:
    """The follow-through rule of each node that has an inner child, and of the move."""
    game, work = solution.game, solution.work
    shape, rules = game.shape, {}
    cut = {cutoff.node for cutoff in work.cutoffs if cutoff.skipped}
    for node, children in enumerate(shape.children):
        player = shape.players[node]
        if min(children) >= shape.inner or (player == CHANCE and node in cut):
            continue
        sources = tuple(
            shape.ids[child]
            if child < shape.inner
            else "=" + ("pruned" if (value := work.values[child]) is None else plain(value))
            for child in children
        )
        odds = tuple(map(str, game.odds[node])) if game.odds else ()
        rules[shape.ids[node] if node else "value"] = Backup(player, sources, odds)
    if "value" in rules:
        rules["move"] = rules["value"]
    return rules


@lru_cache(maxsize=64)
def _steps(shape: Shape, spec: Spec) -> tuple[str, ...]:
    nodes = shape.finishing_order(spec.rules.order)[:-1] if "nodes" in spec.asked else ()
    later = [name for name in ("pruned", "evaluated", "value", "move") if name in spec.asked]
    return (*(shape.ids[node] for node in nodes), *later)
