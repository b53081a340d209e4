"""Negamax: node values with their signs, with or without pruning.

A case holds the leaves as they are printed. The figure calls the players A and B, and draws all
nodes alike, since nobody minimises.
"""

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, assemble, figure_of
from autograde.authoring.cut_nodes import instruction
from autograde.authoring.descriptions import Description
from autograde.authoring.key_faults import KeyFault
from autograde.authoring.negamax.game import Game, Keys, game_of
from autograde.authoring.negamax.mistakes import (
    CUTOFF_MISTAKES,
    NEGAMAX_MISTAKES,
    answers_of,
    faulty_run,
    misread_side,
    negamax_predictions,
)
from autograde.authoring.negamax.notes import explain_negamax
from autograde.authoring.phrases import NEW_PARAGRAPH
from autograde.authoring.search_questions import SEARCH_ITEMS
from autograde.authoring.spec import Case, Kind, Spec
from autograde.fields.types.number import NumberField
from autograde.generate.shapes import fullest
from autograde.generate.stream import VariantSeed
from autograde.language import say, translatable
from autograde.question.model import Backup, Question
from autograde.search.mistakes import MISTAKES, goes_wrong
from autograde.search.negamax import Side, rescored, signs_for
from autograde.search.node_text import NOT_REACHED
from autograde.tree.model import MAX, MIN, Shape
from autograde.tree.numbers import plain
from autograde.words import listed

_PLAYERS = {MAX: "A", MIN: "B"}
# The traps of other searches that mean something here. The last two keep a move from standing out.
_SHARED_TRAPS = (*CUTOFF_MISTAKES, "high-leaf", "high-average")
_SIGN_TRAPS = ("one-view", "other-sign")

_VALUES_ARE_FOR = {
    "to-move": translatable("A node's value is for the player who moves there."),
    "just-moved": translatable(
        "A node's value is for the player who has just moved, which at the root is player B."
    ),
}
_LEAVES_ARE_FOR = {
    "to-move": translatable("Each leaf is scored for the player who would move next."),
    "just-moved": translatable("Each leaf is scored for the player who moved to it."),
    "first-player": translatable("Each leaf is scored for player A."),
}


def _check(spec: Spec) -> None:
    if spec.given_tree:
        shape = spec.given_tree.shape
    else:
        assert spec.request
        shape = fullest(spec.request)
    pairs = zip(shape.players, shape.depths, strict=False)
    if any(player != (MIN if depth % 2 else MAX) for player, depth in pairs):
        raise KeyFault("in negamax, two players take turns from the first. Remove turns.", "turns")
    if spec.rules.prunes and spec.rules.bounds_style == "hard" and "nodes" in spec.asked:
        message = 'negamax has no hard bounds style. Set bounds-style to "soft" or "inequality".'
        raise KeyFault(message, "bounds-style")
    for trap in (*spec.traps, *[trap for trap, rate in spec.rates.items() if rate]):
        if fault := _fault_of_trap(spec, trap, shape):
            raise KeyFault(f"{trap} {fault}", "traps")


def _fault_of_trap(spec: Spec, trap: str, shape: Shape) -> str:
    """Return why no tree can set a trap, to follow its name; or "" if one may."""
    keys: Keys = spec.options
    if trap in MISTAKES:
        if trap not in _SHARED_TRAPS:
            usable = listed([*NEGAMAX_MISTAKES, *_SHARED_TRAPS], most=20)
            return f"is not a trap of negamax. Its traps are {usable}."
        if spec.is_given and _differ_at_a_leaf(spec, shape, keys.leaf_side, "first-player"):
            return "can be checked only on leaves that are scored for the first player. Remove it."
    if trap == "unturned-window" and not spec.rules.prunes:
        return 'needs pruning. Set algorithm = "alphabeta".'
    if trap in _SIGN_TRAPS and {"nodes", "value"}.isdisjoint(spec.asked):
        return "spoils only values. Ask for nodes."
    if trap == "one-view" and keys.sign == "to-move" and "nodes" not in spec.asked:
        return "gives the right value at the root. Ask for nodes."
    misread = misread_side(keys)
    if trap == "leaf-sign" and not _differ_at_a_leaf(spec, shape, keys.leaf_side, misread):
        return "changes no leaf at this depth. Make the tree one ply deeper or shallower."
    return ""


def _differ_at_a_leaf(spec: Spec, shape: Shape, one: Side, other: Side) -> bool:
    """Tell whether the two sides can be different players at a leaf of the question's trees."""
    if spec.request and spec.request.depth.size > 1:
        return one != other
    return signs_for(shape, one)[shape.inner :] != signs_for(shape, other)[shape.inner :]


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Score a generated tree's leaves as they are printed, and hold it to the kind's own traps."""
    tree = case.required_tree
    if not spec.is_given:
        tree = rescored(tree, "first-player", spec.options.leaf_side)
    wanted = {trap: spec.wants(trap, seed) for trap in NEGAMAX_MISTAKES if trap in spec.rates}
    if not wanted:
        return Case(tree)
    game, answers = game_of(spec, tree), []
    for trap, is_wanted in wanted.items():
        run = faulty_run(game, trap)
        if goes_wrong(run, game.solution, spec.asked) != is_wanted:
            return None
        if is_wanted:
            answers.append(answers_of(run, game, spec))
    # Traps that had to fall on different moves would point to the right one.
    may_coincide = spec.is_given or spec.asked == ("move",)
    are_distinct = all(answers.count(each) == 1 for each in answers)
    return Case(tree) if may_coincide or are_distinct else None


def _conventions(spec: Spec, game: Game) -> list[str]:
    sentences = [
        say("Players A and B take turns, and what is worth v to one is worth −v to the other."),
        say(_VALUES_ARE_FOR[game.keys.sign]),
        say(_LEAVES_ARE_FOR[game.keys.leaf_side]),
    ]
    if not set(game.tree.labels).isdisjoint(_PLAYERS.values()):
        sentences.append(
            say("A letter inside a square is the player who moves there, not the node's name.")
        )
    if spec.rules.prunes:
        sentences += [
            NEW_PARAGRAPH,
            say("At each node, α and β are for the player who moves there."),
            wording.alphabeta_rule(spec.rules),
            instruction(spec) if "nodes" in spec.asked else "",
        ]
    return sentences


def _item(spec: Spec, game: Game, name: str) -> ItemDraft:
    """Return one of the usual items of a search, with the question's signs on any values."""
    draft = SEARCH_ITEMS[name].part(spec, game.solution)
    if name not in ("nodes", "value"):
        return draft
    boxes = zip(draft.nodes or (0,), draft.accepted, strict=True)
    accepted = [tuple(game.signed(text, node) for text in texts) for node, texts in boxes]
    field = NumberField(draft.field.may_be_unreached, negated=True)
    return draft._replace(field=field, accepted=accepted)


def _backups(game: Game) -> dict[str, Backup]:
    """Return the follow-through rule of each node that has an inner child, and of the move."""
    shape, values = game.tree.shape, game.search.values
    # The largest of the negated children is the negation of the smallest.
    chooser = MIN if game.keys.sign == "to-move" else MAX

    def source(node: int) -> str:
        if node < shape.inner:
            return shape.ids[node]
        return f"={NOT_REACHED if values[node] is None else plain(values[node])}"

    found = {
        shape.ids[node] if node else "value": Backup(
            chooser, tuple(map(source, children)), is_negated=True
        )
        for node, children in enumerate(shape.children)
        if min(children) < shape.inner
    }
    return found | {"move": replace(found["value"], is_negated=False)}


def _pose(spec: Spec, case: Case) -> Question:
    game = game_of(spec, case.required_tree)
    shown = game.printed.with_players(tuple(_PLAYERS[each] for each in game.tree.shape.players))
    explanation = explain_negamax(spec, game, shown.shape)
    if spec.rules.prunes:
        task = say("Search this tree with negamax and alpha-beta pruning.")
    else:
        task = say("Solve this game with negamax.")
    return assemble(
        spec,
        case,
        title=say("Negamax"),
        task=task,
        conventions=_conventions(spec, game),
        figure=figure_of(shown, explanation.marks.values),
        parts={name: _item(spec, game, name) for name in spec.asked},
        explanation=explanation,
        guesses=negamax_predictions(spec, game),
        backups=_backups(game) if "nodes" in spec.asked else None,
    )


KIND = Kind(
    name="negamax",
    algorithm="minimax",
    other_algorithms=("alphabeta",),
    ask={"nodes": 4, "value": 1},
    pose=_pose,
    options=Keys,
    defaults={"branching": [2, 3, 3], "depth": 3, "values": "-20..20"},
    mistakes=NEGAMAX_MISTAKES,
    select=_select,
    wanted="a wrong answer for each trap, and a different one for each",
    check=_check,
    shares_trees=False,
    description=Description(
        "Negamax", "Give the values with their signs, with or without pruning.", "Two players"
    ),
)
