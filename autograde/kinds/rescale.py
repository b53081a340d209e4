"""Rescaling: with chance nodes, keeping the order of the leaves need not keep the best move."""

from collections.abc import Callable
from fractions import Fraction
from typing import Literal

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import PredictionDraft, assemble, figure_of, one
from autograde.authoring.explanations import best_play, explain_for, solved_view
from autograde.authoring.search_questions import READINGS, guesses, move_part
from autograde.authoring.spec import Case, Kind, KindMistake, Options, Spec
from autograde.errors import RequestError
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.generate.request import Request
from autograde.generate.stream import VariantSeed
from autograde.question.model import Question
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import CHANCE, Tree
from autograde.tree.numbers import Number, plain

_HABIT = "believes that any rescaling which keeps the order of the leaves keeps the best move"
_RATE = Fraction(1, 2)
_RESCALINGS: dict[str, tuple[str, Callable[[Number], Number]]] = {
    "square": ("v²", lambda v: v * v),
    "cube": ("v³", lambda v: v * v * v),
    "linear": ("3v + 2", lambda v: 3 * v + 2),
}


class Keys(Options, frozen=True, kw_only=True):
    rescale: Literal["square", "cube", "linear"] = "square"


def _check(spec: Spec) -> None:
    source = spec.source
    assert source
    lowest = source.values.low if isinstance(source, Request) else min(source.tree.numbers)
    if spec.options.rescale == "square" and lowest < 0:
        raise RequestError("squaring keeps the order only of leaves from 0 up. Change the values.")
    if spec.options.rescale == "linear" and spec.rates.get("order-only", 0) not in (0, _RATE):
        raise RequestError("a linear rescaling never changes the move. Drop order-only.")
    if isinstance(source, Case) and not source.tree.odds:
        raise RequestError("this tree has no chance node, so rescaling cannot matter. Add one.")
    if spec.rules.bounds or (isinstance(source, Case) and source.tree.shape.players[0] == CHANCE):
        raise RequestError("rescale needs a player at the root, and no bounds. Change that.")


def _both(spec: Spec, tree: Tree) -> tuple[Solution, Solution]:
    leaves = tuple(map(_RESCALINGS[spec.options.rescale][1], tree.numbers))
    after = solve_tree(Tree(tree.shape, leaves, tree.odds), spec.rules)
    return solve_tree(tree, spec.rules, traced=True), after


def _select(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    before, after = _both(spec, case.tree)
    if before.best_moves[1:] or after.best_moves[1:]:
        return None
    wanted = None if spec.options.rescale == "linear" else spec.wants("order-only", lot)
    return case if wanted in (None, before.best_moves != after.best_moves) else None


def _pose(spec: Spec, case: Case) -> Question:
    before, after = _both(spec, case.tree)
    formula, changes = _RESCALINGS[spec.options.rescale][0], before.best_moves != after.best_moves
    new = f"With each leaf v replaced by {formula}"
    moral = "A linear rescaling never changes the best move."
    if spec.options.rescale != "linear":
        moral = "The order of the leaves is kept, but an average depends on the gaps between them."
    explanation = explain_for(before, spec)
    notes = (explanation.notes[0], f"After rescaling: {best_play(after)} {moral}")
    conventions = [wording.TWO_SIDES, wording.CHANCE_NODES]
    is_relabelled = any(ask.label for ask in spec.asks if ask.name not in ("value", "move"))
    if is_relabelled and not spec.is_version_1:
        conventions.append(f"Rescaling replaces each leaf v by {formula}.")
    return assemble(
        spec,
        case,
        title="Rescaling the leaves",
        task="Solve this game with expectiminimax, as it stands and after rescaling.",
        conventions=conventions,
        figure=figure_of(case.tree, explanation.marks.values),
        parts={
            "value": READINGS["value"].part(spec, before),
            "move": move_part(spec, before, "Which move is best, as the tree stands?"),
            "new-value": one(
                f"{new}, what is the root's value?", NumberField(), plain(after.value)
            )._replace(digits=max(len(plain(leaf)) for leaf in after.tree.leaves) + 3),
            "new-move": move_part(spec, after, f"{new}, which move is best?"),
            "changes": one(
                f"{new}, does the best move change?", ChoiceField(2, ("Yes", "No")), "BA"[changes]
            ),
        },
        explanation=replace(
            explanation, notes=notes + explanation.notes[1:], views=(solved_view(new, after),)
        ),
        guesses=[
            *guesses(before, {name: READINGS[name] for name in ("value", "move")}),
            PredictionDraft(
                "order-only",
                {"changes": ["B"], "new-move": [str(before.best_moves[0])]},
                lambda: f"A student with this mistake {_HABIT}. {notes[1]}",
            ),
        ],
    )


KIND = Kind(
    name="rescale",
    algorithm="expectiminimax",
    ask={"move": 1, "new-value": 2, "changes": 1},
    pose=_pose,
    parts={"value": ("value",), "move": ("move",), "new-value": (), "new-move": (), "changes": ()},
    options=Keys,
    defaults={"branching": 2, "depth": 2, "values": "0..12"},
    mistakes={"order-only": KindMistake(_HABIT, _RATE)},
    select=_select,
    wanted="one best move before rescaling and one after, which differ as order-only asks",
    check=_check,
)
