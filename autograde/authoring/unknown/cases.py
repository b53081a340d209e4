"""Reading, checking and choosing the cases of the kind `unknown`.

A case has the details `letter` and `unknown`, which lists the positions of the unknown leaves. For
each range that is asked it also has the subject: a leaf's node for `when-pruned`, or a move for
`when-best`. With an unknown probability, `edges` lists the nodes that chance reaches with it. The
subject of `interval` is a chance node, and `after` is then the last leaf that has been read.
"""

from collections.abc import Sequence
from typing import Annotated, Literal

from autograde.authoring.descriptions import labelled
from autograde.authoring.spec import Case, Implied, Options, Spec, Written
from autograde.authoring.unknown.chance_cases import (
    check_with_chance,
    no_subject,
    select_with_chance,
    traps_asked,
)
from autograde.authoring.unknown.chance_sweep import game_of, has_chance
from autograde.authoring.unknown.sweep import RANGES, Outcomes, Sweep, has_an_end, range_in
from autograde.errors import RequestError, quote
from autograde.generate.stream import Stream, VariantSeed
from autograde.search.unknown import filled_in, value_limits
from autograde.tree.intervals import whole_numbers
from autograde.tree.model import CHANCE, Shape, Tree
from autograde.tree.names import named
from autograde.tree.notation import not_one_unknown, parse_lettered
from autograde.tree.numbers import Number
from autograde.words import listed

_NO_SUBJECT = 0


class Keys(Options, frozen=True, kw_only=True):
    """Whether the unknown is an integer, and what to ask about on a given tree.

    Each leaf, move and node may be given by its name. `unknown` says what a generated tree hides.
    """

    integer: Annotated[
        bool, labelled("The unknown is a whole number", "Otherwise it is any real number.")
    ] = False
    leaf: Annotated[
        str | None,
        labelled(
            "Leaf to ask about", "Its name, such as L4.", usual="chosen for you", source="given"
        ),
    ] = None
    move: Annotated[
        int | str | None,
        labelled(
            "Move to ask about", "Its number or name.", usual="chosen for you", source="given"
        ),
    ] = None
    node: Annotated[
        str | None,
        labelled(
            "Chance node to ask about",
            "The one whose range is asked.",
            usual="chosen for you",
            source="given",
        ),
    ] = None
    after: Annotated[
        str | None,
        labelled(
            "Last leaf read",
            "The range of the chance node is asked after this leaf.",
            usual="chosen for you",
            source="given",
        ),
    ] = None
    unknown: Annotated[
        Literal["leaf", "probability"] | None,
        labelled(
            "What is unknown",
            "A probability needs a search with chance.",
            usual="leaf",
            source="generated",
        ),
    ] = None


def read_case(text: str, turns: str | None) -> Case:
    """Return the case of a tree in the notation, with no subject chosen yet."""
    tree, letter, positions, edges = parse_lettered(text, turns)
    if edges:
        return Case(tree, {"letter": (letter,), "edges": tuple(map(str, sorted(edges)))})
    # The 0 that stands in for the unknown may lie outside the bounds, which no known leaf does.
    known = [leaf for position, leaf in enumerate(tree.leaves) if position not in positions]
    if known:
        tree = filled_in(tree, positions, known[0])
    return Case(tree, {"letter": (letter,), "unknown": tuple(map(str, sorted(positions)))})


def tree_at(case: Case, number: Number) -> Tree:
    """Return the tree of a case with this number for its unknown leaf or probability."""
    if "edges" in case.details:
        return game_of(case).at(number)
    return filled_in(case.required_tree, set(map(int, case.details.get("unknown", ()))), number)


def implied_by_chance(written: Written) -> Implied | None:
    """Return the search and the usual parts for a question with chance, or None for another."""
    keys: Keys = written.options
    given = written.given
    is_probability = "edges" in given.details if given else keys.unknown == "probability"
    has_odds = bool(given and given.required_tree.odds)
    if not (has_odds or is_probability or written.algorithm == "expectiminimax"):
        return None
    if given and not given.detail("letter") and written.has_bounds:
        return Implied("expectiminimax", {"interval": 2})
    has_moves = not given or given.required_tree.shape.players[0] != CHANCE
    ask = {}
    if not is_probability and (written.has_bounds or keys.leaf is not None or not has_moves):
        ask["when-pruned"] = 2
    if has_moves:
        ask["when-best"] = 2
    if keys.node is not None or keys.after is not None:
        ask["interval"] = 2
    # With nothing to ask, the check on when-best says why.
    return Implied("expectiminimax", ask or {"when-best": 2})


def check_spec(spec: Spec) -> None:
    """Refuse keys that do not suit the tree, or one another."""
    leaf, move = spec.options.leaf, spec.options.move
    if spec.is_given and spec.options.unknown is not None:
        raise RequestError("a given tree shows its own unknown. Remove the key unknown.")
    if has_chance(spec):
        check_with_chance(spec)
    else:
        _check_without_chance(spec)
    is_interval_chosen = spec.options.node is not None or spec.options.after is not None
    if is_interval_chosen and not (spec.is_given and "interval" in spec.asked):
        raise RequestError("node and after go with interval on a given tree. Remove them.")
    if not isinstance(spec.source, Case):
        if leaf is not None or move is not None:
            raise RequestError("leaf and move go with a given tree. Remove them, or give tree.")
        return
    if not spec.source.detail("letter") and spec.asked != ("interval",):
        raise not_one_unknown(0)
    _instructors_subjects(spec)
    if spec.source.detail("letter") in ("r", "z", "u"):
        raise RequestError("r, u and z have other meanings in a range. Call the unknown x.")


def _check_without_chance(spec: Spec) -> None:
    needy = traps_asked(spec)
    if "interval" in spec.asked:
        needy.append("interval")
    if spec.options.unknown == "probability":
        needy.append("an unknown probability")
    if needy:
        raise RequestError(f'{needy[0]} needs chance nodes. Add algorithm = "expectiminimax".')


def select_case(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Choose the unknown leaf and the subjects, so that every answer depends on the unknown."""
    if has_chance(spec):
        return select_with_chance(spec, case, seed, _instructors_subjects(spec))
    tree, stream = case.required_tree, seed.stream("unknown")
    if not case.details:
        position = stream.below(tree.shape.leaf_count)
        case = Case(tree, {"letter": ("x",), "unknown": (str(position),)})
    low, high = value_limits(tree, set(map(int, case.details["unknown"])))[0]
    if "function" in spec.asked and low == high and not spec.is_given:
        return None
    outcomes = Sweep(spec, case).outcomes
    details, chosen = dict(case.details), _instructors_subjects(spec)
    if spec.is_given:
        chosen["no-pruning"] = _NO_SUBJECT
    for item in spec.asked:
        if item not in RANGES:
            continue
        subject = chosen.get(item)
        if subject is None:
            subject = _drawn_subject(spec, tree.shape, item, outcomes, stream)
        if subject is None:
            return None
        details[item] = (str(subject),)
    return Case(tree, details)


def _instructors_subjects(spec: Spec) -> dict[str, int]:
    """Return what the blueprint chooses, by the name of its detail. Refuse what the tree lacks."""
    if spec.given_tree is None:
        return {}
    keys: Keys = spec.options
    tree, chosen = named(spec.given_tree, spec.naming), {}
    if keys.leaf is not None:
        chosen["when-pruned"] = leaf_called("leaf", keys.leaf, tree)
    if keys.move is not None:
        chosen["when-best"] = _move_called(keys.move, tree)
    if keys.node is not None:
        chosen["interval"] = _chance_node_called(keys.node, tree)
    if keys.after is not None:
        chosen["after"] = leaf_called("after", keys.after, tree)
    return chosen


def _chance_node_called(name: str, tree: Tree) -> int:
    nodes = [node for node, player in enumerate(tree.shape.players) if player == CHANCE]
    for node in nodes:
        if name.casefold() in (tree.shape.ids[node].casefold(), tree.names[node].casefold()):
            return node
    known = listed([tree.names[node] for node in nodes], most=6) if nodes else "none"
    raise RequestError(f"node cannot be {quote(name)}. The chance nodes are: {known}.")


def leaf_called(key: str, name: str, tree: Tree) -> int:
    """Return the leaf that a blueprint's `key` gives by its id or name, or refuse it."""
    leaves = tree.shape.under[0]
    for leaf in leaves:
        if name.casefold() in (tree.shape.ids[leaf].casefold(), tree.names[leaf].casefold()):
            return leaf
    first, last = tree.names[leaves[0]], tree.names[leaves[-1]]
    raise RequestError(f"{key} cannot be {quote(name)}. The leaves are {first} to {last}.")


def _move_called(name: int | str, tree: Tree) -> int:
    count = len(tree.shape.children[0])
    for move in range(1, count + 1):
        if str(name).casefold() in (str(move), tree.move_name(move).casefold()):
            return move
    names = f", or {listed(tree.moves, 'or')}" if tree.moves else ""
    raise RequestError(f"move must be from 1 to {count}{names}.")


def _drawn_subject(
    spec: Spec, shape: Shape, item: str, outcomes: Outcomes, stream: Stream
) -> int | None:
    """Draw a subject whose range has an end, or return None if there is no such subject."""
    candidates: dict[str, Sequence[int]] = {
        "when-pruned": shape.under[0],
        "no-pruning": [_NO_SUBJECT],
        "when-best": range(1, len(shape.children[0]) + 1),
    }
    ranges = {subject: range_in(outcomes, item, subject) for subject in candidates[item]}
    if spec.options.integer:
        ranges = {subject: whole_numbers(intervals) for subject, intervals in ranges.items()}
    telling = [subject for subject, intervals in ranges.items() if has_an_end(intervals)]
    if telling:
        return stream.choice(telling)
    if spec.is_given:
        raise no_subject(item)
    return None
