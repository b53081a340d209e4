"""General-sum games: the leaves are payoff pairs, and each level has its own aim.

The detail `aims` names the aim of each level. Against a secret helper the leaves are single
numbers, and a case holds each twice, as believed and as true.
"""

from typing import Annotated

from autograde.authoring.descriptions import Description, labelled
from autograde.authoring.general_sum.levels import (
    AIM_NAMES,
    OWN,
    SECRET_HELP,
    Levels,
    players_by_level,
    repeated,
    taking_turns,
)
from autograde.authoring.general_sum.mistakes import GENERAL_SUM_MISTAKES, TRAP_NEEDS, mistaken_aims
from autograde.authoring.general_sum.questions import CAN_PRUNE, general_sum_question
from autograde.authoring.general_sum.trees import Needs, find_tree
from autograde.authoring.key_faults import KeyFault
from autograde.authoring.own_traps import check_given_rates
from autograde.authoring.spec import Case, Kind, Options, Spec
from autograde.errors import RequestError, quote, suggest
from autograde.generate.request import Request
from autograde.generate.shapes import fullest, is_fixed
from autograde.generate.stream import VariantSeed
from autograde.search.general_sum import are_opposed, back_up_pairs, shared_wish
from autograde.tree.model import CHANCE, MAX, Tree
from autograde.tree.notation import parse_tree

MAX_LEAVES = 64

_USUAL_AIMS = (OWN, "difference", "harm")
# Two of these are opposed and two are not, and none takes more arithmetic than another.
_AIMS_FOR_PRUNING = ((OWN, "harm"), ("harm", OWN), ("harm", "harm"), (OWN, "help"))
_USUAL_TRAPS = ("own-payoff-only", "known-helper")
_SINGLE_NUMBERS = "single-numbers"


class Keys(Options, frozen=True, kw_only=True):
    """The aim of each level from the root down; or several such lists, one for each variant."""

    aims: Annotated[
        tuple[str | tuple[str, ...], ...],
        labelled(
            "Aims",
            "One for each level, with commas: own, difference, help, total, harm, chance or "
            "secret-help.",
            is_main=True,
        ),
    ] = ()


def _read(text: str, turns: str | None) -> Case:
    tree = parse_tree(text, turns)
    if tree.has_vectors:
        return Case(tree)
    players = tuple(
        player if player == CHANCE else "A" if player == MAX else "B"
        for player in tree.shape.players
    )
    pairs = [(leaf, leaf) for leaf in tree.numbers]
    return Case(tree.with_players(players).with_leaves(pairs), {_SINGLE_NUMBERS: ()})


def _has_single_numbers(spec: Spec) -> bool:
    return isinstance(spec.source, Case) and _SINGLE_NUMBERS in spec.source.details


# The levels.


def _written_lists(spec: Spec) -> list[tuple[str, ...]]:
    """Return the blueprint's lists of aims."""
    keys: Keys = spec.options
    names = tuple(entry for entry in keys.aims if isinstance(entry, str))
    lists = [entry for entry in keys.aims if not isinstance(entry, str)]
    if (names and lists) or () in lists:
        message = 'aims must be a list such as ["own", "harm"], or a list of such lists.'
        raise KeyFault(message, "aims")
    return [names] if names else lists


def _line_ups(spec: Spec) -> list[Levels]:
    """Return the levels that a variant may have."""
    lists = _written_lists(spec)
    if tree := spec.given_tree:
        players = players_by_level(tree.shape)
        selfish = tuple(CHANCE if player == CHANCE else OWN for player in players)
        return [Levels(players, repeated(names, len(players))) for names in lists or [selfish]]
    assert spec.request
    usual = _AIMS_FOR_PRUNING if CAN_PRUNE in spec.asked else (_USUAL_AIMS,)
    depth, turns = spec.request.depth.high, spec.request.turns
    return [taking_turns(repeated(names, depth), turns) for names in lists or usual]


# Refusals.


def _check(spec: Spec) -> None:
    if spec.rules.max_sum is not None:
        raise KeyFault("max-sum does not apply to general-sum. Remove it, or use maxn.", "max-sum")
    if spec.request:
        _check_request(spec.request)
    _check_aims(spec)
    for levels in _line_ups(spec):
        if spec.given_tree:
            _check_given(spec, spec.given_tree, levels)
        _check_levels(spec, levels)
    _check_traps(spec)


def _check_request(request: Request) -> None:
    if request.payoffs != 2:
        raise KeyFault("general-sum has two players. Remove players, or use maxn.", "players")
    if request.distinct is not None:
        raise KeyFault("distinct does not apply to general-sum. Remove it.", "distinct")
    if not is_fixed(request) or any(level.low < 2 for level in request.branching):
        raise RequestError(
            "general-sum needs one shape for everyone, with at least 2 children at each node. "
            "Give a branching such as [3, 2, 2]."
        )
    if (leaves := fullest(request).leaf_count) > MAX_LEAVES:
        raise RequestError(
            f"this shape has {leaves:,} leaves, and general-sum generates at most {MAX_LEAVES}. "
            "Lower the branching or the depth."
        )


def _check_aims(spec: Spec) -> None:
    lists, depth = _written_lists(spec), len(_line_ups(spec)[0].names)
    for names in lists:
        for name in names:
            if name not in AIM_NAMES:
                raise KeyFault(f"there is no aim {quote(name)}. {suggest(name, AIM_NAMES)}", "aims")
        if len(names) > depth:
            raise KeyFault(
                f"aims lists {len(names)} levels, but the tree has {depth} above its leaves. "
                "Shorten aims, or deepen the tree.",
                "aims",
            )
    if spec.is_given and len(lists) > 1:
        raise KeyFault("a given tree is the same for everyone. Give one list of aims.", "aims")
    outlines = {
        tuple(name if name in (CHANCE, SECRET_HELP) else "" for name in levels.names)
        for levels in _line_ups(spec)
    }
    if len(outlines) > 1:
        raise KeyFault(
            "these lists of aims would give students unequal work. "
            "Put chance and secret-help at the same levels in each.",
            "aims",
        )


def _check_given(spec: Spec, tree: Tree, levels: Levels) -> None:
    if len(tree.vectors[0]) != 2:
        raise KeyFault("general-sum needs two payoffs at each leaf. For more, use maxn.", "tree")
    if _has_single_numbers(spec) != levels.has_secret_helper:
        raise KeyFault(
            "the leaves must be single numbers if an aim is secret-help, and otherwise pairs such "
            "as (3,5). Change tree or aims.",
            "tree",
        )
    for level, (player, name) in enumerate(zip(*levels, strict=True), 1):
        if (player == CHANCE) != (name == CHANCE):
            raise KeyFault(
                f"aims and tree disagree on whether level {level} is chance. "
                'A chance level has braces in tree, and "chance" in aims.',
                "aims",
            )


def _check_levels(spec: Spec, levels: Levels) -> None:
    if levels.names[0] == CHANCE and (spec.request or "move" in spec.asked):
        message = "chance can be at the root only in a given tree, and with no move asked."
        raise KeyFault(f"{message} Start with a player's aim.", "aims")
    if len(levels.names) == 1 and "nodes" in spec.asked:
        raise KeyFault("this tree has no inner node below the root. Do not ask for nodes.", "ask")
    if levels.has_secret_helper:
        if levels.names[0] != OWN or not {OWN, SECRET_HELP}.issuperset(levels.names):
            message = "with secret-help, the first aim must be own, and no other aim can be used."
            raise KeyFault(f'{message} Write aims = ["own", "secret-help"].', "aims")
        if spec.turns not in (None, "A,B"):
            raise KeyFault("with secret-help, aims says who moves. Remove turns.", "turns")
    is_decided = shared_wish(levels.aims) or are_opposed(levels.aims)
    if CAN_PRUNE in spec.asked and (levels.has_secret_helper or not is_decided):
        raise KeyFault(
            f"can-prune cannot be asked for the aims {', '.join(levels.names)}. It needs aims that "
            "one pair could all please, or else just two opposite aims and no chance. "
            "Change aims, or do not ask it.",
            "ask",
        )


def _check_traps(spec: Spec) -> None:
    check_given_rates(spec)
    for trap in spec.rates:
        if spec.asked == (CAN_PRUNE,):
            raise KeyFault(f"{trap} cannot spoil can-prune. Ask for another part too.", "traps")
        if not all(trap in mistaken_aims(levels) for levels in _line_ups(spec)):
            raise KeyFault(f"{trap} needs {TRAP_NEEDS[trap]}. Change aims, or the trap.", "traps")


# The variants.


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Give a tree its aims. Of a generated tree, only the shape is kept."""
    tree, line_ups = case.required_tree, _line_ups(spec)
    if spec.request is None:
        needs = _needs(spec, line_ups[0], seed)
        if needs.unmet_traps(tree, back_up_pairs(tree, needs.aims, spec.rules.order)):
            return None
        return Case(tree, {"aims": needs.levels.names})

    can_prune = None
    if CAN_PRUNE in spec.asked:
        opposed = [levels for levels in line_ups if are_opposed(levels.aims)]
        can_prune = bool(opposed and seed.turn(CAN_PRUNE, 2))
        line_ups = opposed if can_prune else line_ups
    levels = line_ups[seed.turn("aims", len(line_ups))]
    shape = levels.seated_in(tree.shape)
    move = seed.turn("best move", len(shape.children[0]))
    needs = _needs(spec, levels, seed, can_prune)
    found = find_tree(shape, needs, spec.request.values, move, seed.stream("pairs"))
    if found is None:
        raise RequestError(
            f"no tree was found for the aims {', '.join(levels.names)} that has no ties and sets "
            "the traps as asked. Enlarge the tree, widen the values, or drop a trap."
        )
    return Case(found, {"aims": levels.names})


def _needs(spec: Spec, levels: Levels, seed: VariantSeed, can_prune: bool | None = None) -> Needs:
    """Return one variant's needs. If no trap is named, a generated tree makes its aims matter."""
    traps = {trap: bool(spec.wants(trap, seed)) for trap in spec.rates}
    if not traps and spec.request and "value" in spec.asked:
        traps = dict.fromkeys(_USUAL_TRAPS, True)
    return Needs(
        levels=levels, rules=spec.rules, asked=spec.asked, traps=traps, can_prune=can_prune
    )


KIND = Kind(
    name="general-sum",
    algorithm="maxn",
    ask={"value": 2, "move": 1},
    pose=general_sum_question,
    # The traps of max-n are about another search, so no part lets them be set.
    parts=dict.fromkeys(("nodes", "value", "move", CAN_PRUNE), ()),
    options=Keys,
    defaults={"branching": [3, 2, 3], "depth": 3, "players": 2, "values": "0..9"},
    mistakes=GENERAL_SUM_MISTAKES,
    select=_select,
    wanted="wrong answers for each of its traps, and different ones",
    read=_read,
    check=_check,
    is_searched=False,
    shares_trees=False,
    description=Description(
        "General-sum games",
        "Leaves are pairs of payoffs, and each level has its own aim.",
        "Chance, and more players",
        {"can-prune": "Whether anything can be pruned"},
    ),
)
