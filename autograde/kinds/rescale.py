"""Rescaling: with chance nodes, keeping the order of the leaves need not keep the best move."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, PredictionDraft, assemble, figure_of, one
from autograde.authoring.descriptions import Description, labelled
from autograde.authoring.explanations import best_play, explain_for, solved_view
from autograde.authoring.labels import one_option_label
from autograde.authoring.paired_predictions import paired, renamed
from autograde.authoring.search_questions import (
    move_item,
    predictions_for,
    search_items,
)
from autograde.authoring.spec import Case, Kind, KindMistake, Options, Spec
from autograde.authoring.teaching_notes import on_asked_items, with_notes_on
from autograde.errors import RequestError
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.generate.stream import VariantSeed
from autograde.language import say, translatable
from autograde.markup.text import join_texts
from autograde.question.lesson import Lesson
from autograde.question.model import Question
from autograde.search.exhaustive import backup_steps
from autograde.search.solution import Solution, merits, solve_tree
from autograde.tree.model import CHANCE, Tree
from autograde.tree.numbers import Number, plain

_DEFAULT_RATE = Fraction(1, 2)
_DIGITS_FOR_DECIMALS = 3
_MOST_SUMS_SHOWN = 4
_YES, _NO = "A", "B"
_MISTAKES = {
    "order-only": KindMistake(
        "believes that any rescaling which keeps the order of the leaves keeps the best move",
        _DEFAULT_RATE,
        Lesson(
            translatable("Going by the order alone"),
            translatable("You kept the best move, because the leaves keep their order."),
            translatable(
                "An average depends on the gaps between values, and not just their order."
            ),
        ),
    ),
    "rescaled-average": KindMistake(
        "rescales the root's value in place of the leaves",
        lesson=Lesson(
            translatable("Rescaling the average"),
            translatable("You rescaled the value of the root in place of the leaves."),
            translatable("Rescale every leaf first, and only then take the averages."),
        ),
        is_trap=False,
    ),
}


class _Rescaling(NamedTuple):
    """What becomes of a leaf v: as it is printed, and as a function."""

    formula: str
    apply: Callable[[Number], Number]


_RESCALINGS = {
    "square": _Rescaling("v²", lambda v: v * v),
    "cube": _Rescaling("v³", lambda v: v * v * v),
    "linear": _Rescaling("3v + 2", lambda v: 3 * v + 2),
}


class Keys(Options, frozen=True, kw_only=True):
    """How the leaves are rescaled."""

    rescale: Annotated[
        Literal["square", "cube", "linear"],
        labelled(
            "Rescaling",
            "What replaces each leaf v.",
            is_main=True,
            choices={"square": "v²", "cube": "v³", "linear": "3v + 2"},
        ),
    ] = "square"


def _has_negative_leaves(spec: Spec) -> bool:
    if spec.given_tree:
        return min(spec.given_tree.numbers) < 0
    return spec.request is not None and spec.request.values.low < 0


def _check(spec: Spec) -> None:
    rescale, given = spec.options.rescale, spec.given_tree
    if rescale == "square" and _has_negative_leaves(spec):
        raise RequestError("squaring keeps the order only of leaves from 0 up. Change the values.")
    if rescale == "linear" and spec.rates.get("order-only", 0) not in (0, _DEFAULT_RATE):
        raise RequestError("a linear rescaling never changes the move. Drop order-only.")
    if given and not given.odds:
        raise RequestError("this tree has no chance node, so rescaling cannot matter. Add one.")
    if spec.rules.bounds or (given and given.shape.players[0] == CHANCE):
        raise RequestError("rescale needs a player at the root, and no bounds. Change that.")


def _solve_rescaled(spec: Spec, tree: Tree) -> Solution:
    leaves = tuple(map(_RESCALINGS[spec.options.rescale].apply, tree.numbers))
    return solve_tree(tree.with_leaves(leaves), spec.rules)


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Keep a tree with one best move before and after, which changes if the trap is to be set."""
    tree = case.required_tree
    before, after = solve_tree(tree, spec.rules), _solve_rescaled(spec, tree)
    if len(before.best_moves) > 1 or len(after.best_moves) > 1:
        return None
    must_change = None if spec.options.rescale == "linear" else spec.wants("order-only", seed)
    changes = before.best_moves != after.best_moves
    return case if must_change is None or must_change == changes else None


def _conventions(spec: Spec, tree: Tree, formula: str) -> list[str]:
    conventions = wording.nodes_with_chance(tree)
    if spec.text is not None:
        # The usual task states the rescaling, but an instructor's own text may not.
        conventions.append(
            say("Rescaling replaces each leaf value v by {formula}.", formula=formula)
        )
    return conventions


def _items(spec: Spec, before: Solution, after: Solution) -> dict[str, ItemDraft]:
    root = before.tree.names[0]
    longest_leaf = max(len(plain(leaf)) for leaf in after.tree.leaves)
    return {
        "value": one(
            say("Before rescaling, what is the value of the root, {root}?", root=root),
            NumberField(),
            plain(before.value),
        ),
        "move": move_item(spec, before, say("Before rescaling, which move is best?")),
        "new-value": one(
            say("After rescaling, what is the value of the root, {root}?", root=root),
            NumberField(),
            plain(after.value),
            digits=longest_leaf + _DIGITS_FOR_DECIMALS,
        ),
        "new-move": move_item(spec, after, say("After rescaling, which move is best?")),
        "changes": one(
            one_option_label(say("Does rescaling change the best move?")),
            ChoiceField(2, (say("Yes"), say("No"))),
            _NO if before.best_moves == after.best_moves else _YES,
        ),
    }


def _averages(solution: Solution) -> str:
    """Return the sum at each of the first few chance nodes on their highest level."""
    tree, shape = solution.tree, solution.tree.shape
    steps = backup_steps(tree, solution.exact, "ltr")
    at_chance = [step for step in steps if shape.players[step.node] == CHANCE]
    highest = min(shape.depths[step.node] for step in at_chance)
    sums = [
        f"{tree.names[step.node]} = {step.detail} = {step.value}"
        for step in at_chance
        if shape.depths[step.node] == highest
    ]
    return f"{'; '.join(sums[:_MOST_SUMS_SHOWN])}."


def _notes(spec: Spec, before: Solution, after: Solution) -> dict[str, list[str]]:
    if spec.options.rescale == "linear":
        moral = say("A linear rescaling never changes the best move.")
    else:
        moral = say(
            "The order of the leaves is kept, but an average depends on the gaps between them."
        )
    # Translators: a heading, which sums and a whole sentence follow.
    as_drawn = join_texts(say("Before rescaling:"), _averages(before), best_play(before))
    # Translators: a heading, which sums and a whole sentence follow.
    rescaled = join_texts(say("After rescaling:"), _averages(after), best_play(after))
    return {
        "value": [as_drawn],
        "move": [as_drawn],
        "new-value": [rescaled],
        "new-move": [rescaled],
        "changes": [as_drawn, rescaled, moral],
    }


def _predictions(spec: Spec, before: Solution, after: Solution) -> Iterator[PredictionDraft]:
    items = search_items("value", "move")
    rescaled = renamed(predictions_for(after, items, spec), "new-{}".format)
    for draft in paired(predictions_for(before, items, spec), rescaled):
        moves = [*draft.answers.get("move", ()), *draft.answers.get("new-move", ())]
        if len(moves) == 2 and all(move.isdecimal() for move in moves):
            changes = _NO if moves[0] == moves[1] else _YES
            yield draft._replace(answers={**draft.answers, "changes": [changes]})
        else:
            yield draft

    [move], rescaling = before.best_moves, _RESCALINGS[spec.options.rescale]
    same_move = {"changes": [_NO], "new-move": [str(move)]}
    # Translators: a heading, which a whole sentence follows.
    why = join_texts(say("After rescaling:"), best_play(after))
    yield PredictionDraft("order-only", same_move, why)
    old_moves_value = {"new-value": [plain(after.move_values[move - 1])]}
    yield PredictionDraft("order-only", same_move | old_moves_value, why)
    rescaled_root = {"new-value": [plain(rescaling.apply(merits(before)[0]))]}
    yield PredictionDraft("rescaled-average", same_move | rescaled_root, why)


def _pose(spec: Spec, case: Case) -> Question:
    tree, formula = case.required_tree, _RESCALINGS[spec.options.rescale].formula
    before, after = solve_tree(tree, spec.rules, traced=True), _solve_rescaled(spec, tree)
    caption = say("With each leaf value v replaced by {formula}", formula=formula)
    explanation = explain_for(before, spec)
    _, *trap_notes = explanation.notes
    solved = replace(explanation, notes=tuple(trap_notes), views=(solved_view(caption, after),))
    return assemble(
        spec,
        case,
        title=say("Rescaling the leaves"),
        task=say(
            "Solve this game with expectiminimax twice: as it is drawn, and after rescaling each "
            "leaf value v to {formula}.",
            formula=formula,
        ),
        conventions=_conventions(spec, tree, formula),
        figure=figure_of(tree, explanation.marks.values),
        parts=_items(spec, before, after),
        explanation=with_notes_on(solved, on_asked_items(spec, _notes(spec, before, after))),
        guesses=_predictions(spec, before, after),
    )


KIND = Kind(
    name="rescale",
    algorithm="expectiminimax",
    ask={"move": 1, "new-value": 2, "changes": 1},
    pose=_pose,
    parts={"value": ("value",), "move": ("move",), "new-value": (), "new-move": (), "changes": ()},
    options=Keys,
    defaults={"branching": 2, "depth": 2, "values": "0..12"},
    mistakes=_MISTAKES,
    select=_select,
    wanted="one best move before rescaling and one after, which differ as order-only asks",
    check=_check,
    description=Description(
        "Rescaled leaves",
        "See whether the best move survives a rescaling.",
        "Chance, and more players",
        {
            "new-value": "The value after rescaling",
            "new-move": "The move after rescaling",
            "changes": "Whether the move changes",
        },
    ),
)
