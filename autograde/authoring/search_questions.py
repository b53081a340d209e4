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
    nodes_cut,
    rules_of_key,
)
from autograde.authoring.explanations import explain_for, why_wrong
from autograde.authoring.phrases import Label, Sentence
from autograde.authoring.spec import Case, Spec
from autograde.authoring.wording import IF_MOVES_TIE
from autograde.fields.base import Field
from autograde.fields.pick_field import NONE_PICKED
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.fields.types.subset import SubsetField
from autograde.fields.types.vector import VectorField
from autograde.question.model import Backup, Question
from autograde.search.faulty_runs import FaultyRun
from autograde.search.mistakes import MISTAKES, Mistake
from autograde.search.node_text import NOT_REACHED, written
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import CHANCE, Shape, Tree
from autograde.tree.numbers import Value, plain

# Gives a question's task, and the sentences that state its conventions.
Wording = Callable[[Spec, Tree], tuple[str, list[str]]]

_NODES = Label(
    "Give the value of each inner node.",
    as_choice="Choose the value of each inner node.",
    on_paper="Write the value of each inner node in its box.",
)
_VALUE = Label("What is the value of the root, N1?")
_PRUNED = Label("Which leaves are pruned?", instruction="Give their labels, or write “none”.")
_EVALUATED = Label("How many leaves does the search evaluate?")
_BY_TRUE_VALUES = "Go by true values, which a cut node may hide."
_IF_THOSE_TIE = Sentence("If those are equal, give one move.", "If those are equal, choose one.")


class SearchItem(NamedTuple):
    """How one item is read off a search.

    `part` drafts the item from the right search. `answers` gives what a faulty run answers to each
    of the item's parts, or nothing if the mistake does not say.
    """

    part: Callable[[Spec, Solution], ItemDraft]
    answers: Callable[[FaultyRun, Solution], Sequence[str]]


def value_field(solution: Solution, searched: bool = False) -> Field:
    """Return the field for a node's value. With `searched`, a bound or "never reached" fits too."""
    game = solution.game
    if game.has_vectors:
        return VectorField(len(game.vectors[0]), searched)
    return NumberField(searched)


def ids_text(shape: Shape, leaves: Iterable[int]) -> str:
    """Return these nodes as a key spells them: their ids in the given order, or `none`."""
    ids = shape.ids
    return " ".join([ids[leaf] for leaf in leaves]) or NONE_PICKED


def move_item(
    spec: Spec, solution: Solution, label: str = "Which move is best at the root?"
) -> ItemDraft:
    """Return an item that asks for the best move. If moves can tie, it says what to do then."""
    if spec.request and spec.request.single_best:
        worded = label
    elif solution.rules.prunes and not spec.is_version_1:
        worded = Label(f"{label} {_BY_TRUE_VALUES}", on_ties=_IF_THOSE_TIE)
    else:
        worded = Label(label, on_ties=IF_MOVES_TIE)
    field = ChoiceField(len(solution.tree.shape.children[0]))
    return one(worded, field, *map(str, solution.best_moves))


def _nodes_item(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    _, *below_root = node_answers(spec, solution)
    return ItemDraft(
        _NODES,
        value_field(solution, solution.rules.prunes),
        accepted=below_root,
        columns=shape.ids[1 : shape.inner],
        nodes=tuple(range(1, shape.inner)),
    )


def _value_item(spec: Spec, solution: Solution) -> ItemDraft:
    return one(_VALUE, value_field(solution), plain(solution.value))


def _pruned_item(spec: Spec, solution: Solution) -> ItemDraft:
    shape = solution.tree.shape
    return one(_PRUNED, SubsetField(shape.leaf_count), ids_text(shape, solution.work.pruned))


def _evaluated_item(spec: Spec, solution: Solution) -> ItemDraft:
    return counting(_EVALUATED, solution.evaluated)


def _faulty_nodes(run: FaultyRun, truth: Solution) -> Sequence[str]:
    if run.work is None:
        return ()
    _, *below_root = written(run.work, truth.rules.bounds_style)
    return below_root


def _faulty_value(run: FaultyRun, truth: Solution) -> Sequence[str]:
    value = None if run.work is None else run.work.values[0]
    return () if value is None else [plain(value)]


def _faulty_move(run: FaultyRun, truth: Solution) -> Sequence[str]:
    return ["|".join(map(str, run.moves))]


def _faulty_pruned(run: FaultyRun, truth: Solution) -> Sequence[str]:
    return () if run.pruned is None else [ids_text(truth.tree.shape, run.pruned)]


def _faulty_evaluated(run: FaultyRun, truth: Solution) -> Sequence[str]:
    return () if run.pruned is None else [str(truth.tree.shape.leaf_count - len(run.pruned))]


SEARCH_ITEMS = {
    "nodes": SearchItem(_nodes_item, _faulty_nodes),
    "value": SearchItem(_value_item, _faulty_value),
    "move": SearchItem(move_item, _faulty_move),
    "pruned": SearchItem(_pruned_item, _faulty_pruned),
    "evaluated": SearchItem(_evaluated_item, _faulty_evaluated),
}


def search_items(*names: str) -> dict[str, SearchItem]:
    """Return some of the `SEARCH_ITEMS`, by name."""
    return {name: SEARCH_ITEMS[name] for name in names}


def faulty_runs(solution: Solution) -> Iterator[tuple[Mistake, FaultyRun]]:
    """Yield what each mistake that applies to this search makes of the tree."""
    for mistake in MISTAKES.values():
        if mistake.applies(solution.rules, solution.tree):
            for run in mistake.attempts(solution):
                yield mistake, run


def predictions_for(
    solution: Solution, readings: Mapping[str, SearchItem]
) -> Iterator[PredictionDraft]:
    """Yield what each mistake answers to the items in `readings`."""
    rules, tree = solution.rules, solution.tree
    for mistake in _mistakes_to_try(solution, readings):
        if not mistake.applies(rules, tree):
            continue
        for run in mistake.attempts(solution):
            answers = {}
            for name, item in readings.items():
                answers[name] = item.answers(run, solution)
            yield PredictionDraft(mistake.name, answers, partial(why_wrong, mistake, run, solution))


def _mistakes_to_try(solution: Solution, items: Mapping[str, SearchItem]) -> Iterable[Mistake]:
    """Return the mistakes, without those that are sure to answer all the items rightly."""
    # `Mistake.shows_on` covers only the usual items. It also does not hold where max-n or chance
    # prunes, since there the order and the tie rule can change a value.
    is_exact = solution.rules.is_alphabeta or not solution.rules.prunes
    if not is_exact or not items.items() <= SEARCH_ITEMS.items():
        return MISTAKES.values()
    return _mistakes_showing_on(frozenset(items))


@lru_cache(maxsize=32)
def _mistakes_showing_on(items: frozenset[str]) -> list[Mistake]:
    return [mistake for mistake in MISTAKES.values() if not items.isdisjoint(mistake.shows_on)]


def search_question(
    title: str, wording: Wording, readings: Mapping[str, SearchItem] = SEARCH_ITEMS
) -> Callable[[Spec, Case], Question]:
    """Return the `pose` of a kind that asks about one search. `readings` has the kind's items."""

    def pose(spec: Spec, case: Case) -> Question:
        tree = case.required_tree
        asked = {name: readings[name] for name in spec.asked}
        solution = solve_tree(tree, rules_of_key(spec), traced=True)
        task, conventions = wording(spec, tree)
        if "nodes" in asked and spec.rules.prunes:
            conventions.append(instruction(spec))
        explanation = explain_for(solution, spec)
        drafts = {name: item.part(spec, solution) for name, item in asked.items()}
        if others := fail_hard_readings(spec, solution):
            explanation = replace(explanation, notes=(*explanation.notes, fail_hard_note(others)))
        for other in others:
            for name, item in asked.items():
                drafts[name] = _accepting_both(drafts[name], item.part(spec, other))
        return assemble(
            spec,
            case,
            title=title,
            task=task,
            conventions=conventions,
            figure=figure_of(tree, explanation.marks.values),
            parts=drafts,
            explanation=explanation,
            guesses=predictions_for(solution, asked),
            backups=backups(solution) if "nodes" in asked else None,
            steps=_steps(tree.shape, spec),
            dropped=_dropped(solution) if "value" in asked and "nodes" not in asked else None,
        )

    return pose


def _accepting_both(draft: ItemDraft, other: ItemDraft) -> ItemDraft:
    """Return the draft, accepting the answers of `other` after its own."""
    pairs = zip(draft.accepted, other.accepted, strict=True)
    return draft._replace(accepted=[tuple(dict.fromkeys(ours + theirs)) for ours, theirs in pairs])


def _dropped(solution: Solution) -> dict[str, str]:
    """Return `Key.dropped`: for a leaf's value, the node that turns the leaf down.

    It leaves out values that several leaves share, and trees in which chance mixes the values.
    """
    if solution.game.odds:
        return {}
    shape, exact = solution.game.shape, solution.exact
    parents, ids = shape.parents, shape.ids
    # None stands for a value that is shared, or that gets as far as a move at the root.
    turned_down_at: dict[Value, str | None] = {}
    for leaf in shape.under[0]:
        value, node = exact[leaf], parents[leaf]
        while node != 0 and exact[node] == value:
            node = parents[node]
        turned_down_at[value] = None if node == 0 or value in turned_down_at else ids[node]
    return {plain(value): node_id for value, node_id in turned_down_at.items() if node_id}


def backups(solution: Solution) -> dict[str, Backup]:
    """Return the follow-through rule of each node that has an inner child, and of the move."""
    game, shape = solution.game, solution.game.shape
    cut = nodes_cut(solution)
    found = {}
    for node, children in enumerate(shape.children):
        player = shape.players[node]
        has_only_leaves = min(children) >= shape.inner
        if has_only_leaves or (player == CHANCE and node in cut):
            continue
        sources = tuple([_backup_source(child, solution) for child in children])
        odds = tuple(map(str, game.odds[node])) if game.odds else ()
        part = "value" if node == 0 else shape.ids[node]
        found[part] = Backup(player, sources, odds)
    if "value" in found:
        found["move"] = found["value"]
    return found


def _backup_source(node: int, solution: Solution) -> str:
    """Return a node as one of `Backup.sources`: an inner node's part, or a leaf's value."""
    shape = solution.game.shape
    if node < shape.inner:
        return shape.ids[node]
    value = solution.work.values[node]
    return f"={NOT_REACHED if value is None else plain(value)}"


@lru_cache(maxsize=64)
def _steps(shape: Shape, spec: Spec) -> tuple[str, ...]:
    """Return `Key.steps`: the asked parts, in the order in which the search settles them."""
    steps = []
    if "nodes" in spec.asked:
        steps += [shape.ids[node] for node in shape.finishing_order(spec.rules.order) if node != 0]
    steps += [name for name in ("pruned", "evaluated", "value", "move") if name in spec.asked]
    return tuple(steps)
