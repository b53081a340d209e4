"""Rescaling: with chance nodes, keeping the order of the leaves need not keep the best move."""

from collections.abc import Callable
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, PredictionDraft, assemble, figure_of, one
from autograde.authoring.explanations import best_play, explain_for, solved_view
from autograde.authoring.search_questions import (
    SEARCH_ITEMS,
    move_item,
    predictions_for,
    search_items,
)
from autograde.authoring.spec import Case, Kind, KindMistake, Options, Spec
from autograde.errors import RequestError
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.generate.stream import VariantSeed
from autograde.question.model import Question
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import CHANCE, Tree
from autograde.tree.numbers import Number, plain

_HABIT = "believes that any rescaling which keeps the order of the leaves keeps the best move"
_DEFAULT_RATE = Fraction(1, 2)
_DIGITS_FOR_DECIMALS = 3
_YES, _NO = "A", "B"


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

    rescale: Literal["square", "cube", "linear"] = "square"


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
    return solve_tree(Tree(tree.shape, leaves, tree.odds), spec.rules)


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Keep a tree with one best move before and after, which changes if the trap is to be set."""
    tree = case.required_tree
    before, after = solve_tree(tree, spec.rules), _solve_rescaled(spec, tree)
    if len(before.best_moves) > 1 or len(after.best_moves) > 1:
        return None
    must_change = None if spec.options.rescale == "linear" else spec.wants("order-only", seed)
    changes = before.best_moves != after.best_moves
    return case if must_change is None or must_change == changes else None


def _conventions(spec: Spec, formula: str) -> list[str]:
    conventions = [wording.TWO_SIDES, wording.CHANCE_NODES]
    # The usual labels state the rescaling, but an instructor's own may not.
    is_relabelled = any(ask.label for ask in spec.asks if ask.name not in ("value", "move"))
    if is_relabelled and not spec.is_version_1:
        conventions.append(f"Rescaling replaces each leaf v by {formula}.")
    return conventions


def _items(spec: Spec, before: Solution, after: Solution, rescaled: str) -> dict[str, ItemDraft]:
    longest_leaf = max(len(plain(leaf)) for leaf in after.tree.leaves)
    return {
        "value": SEARCH_ITEMS["value"].part(spec, before),
        "move": move_item(spec, before, "Which move is best, as the tree stands?"),
        "new-value": one(
            f"{rescaled}, what is the root's value?",
            NumberField(),
            plain(after.value),
            digits=longest_leaf + _DIGITS_FOR_DECIMALS,
        ),
        "new-move": move_item(spec, after, f"{rescaled}, which move is best?"),
        "changes": one(
            f"{rescaled}, does the best move change?",
            ChoiceField(2, ("Yes", "No")),
            _NO if before.best_moves == after.best_moves else _YES,
        ),
    }


def _pose(spec: Spec, case: Case) -> Question:
    tree, formula = case.required_tree, _RESCALINGS[spec.options.rescale].formula
    before, after = solve_tree(tree, spec.rules, traced=True), _solve_rescaled(spec, tree)
    rescaled = f"With each leaf v replaced by {formula}"
    if spec.options.rescale == "linear":
        moral = "A linear rescaling never changes the best move."
    else:
        moral = "The order of the leaves is kept, but an average depends on the gaps between them."
    explanation = explain_for(before, spec)
    play_before, *trap_notes = explanation.notes
    play_after = f"After rescaling: {best_play(after)} {moral}"
    order_only = PredictionDraft(
        "order-only",
        {"changes": [_NO], "new-move": [str(before.best_moves[0])]},
        f"{wording.mistake_sentence(_HABIT)} {play_after}",
    )
    return assemble(
        spec,
        case,
        title="Rescaling the leaves",
        task="Solve this game with expectiminimax, as it stands and after rescaling.",
        conventions=_conventions(spec, formula),
        figure=figure_of(tree, explanation.marks.values),
        parts=_items(spec, before, after, rescaled),
        explanation=replace(
            explanation,
            notes=(play_before, play_after, *trap_notes),
            views=(solved_view(rescaled, after),),
        ),
        guesses=[*predictions_for(before, search_items("value", "move")), order_only],
    )


KIND = Kind(
    name="rescale",
    algorithm="expectiminimax",
    ask={"move": 1, "new-value": 2, "changes": 1},
    pose=_pose,
    parts={"value": ("value",), "move": ("move",), "new-value": (), "new-move": (), "changes": ()},
    options=Keys,
    defaults={"branching": 2, "depth": 2, "values": "0..12"},
    mistakes={"order-only": KindMistake(_HABIT, _DEFAULT_RATE)},
    select=_select,
    wanted="one best move before rescaling and one after, which differ as order-only asks",
    check=_check,
)
