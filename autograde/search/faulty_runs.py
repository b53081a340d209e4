"""The faulty solvers. Each takes the right solution, and gives what a mistaken student finds.

`mistakes.py` names them and says where they apply.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Any, NamedTuple, TypeAlias

from autograde.search.exhaustive import back_up, best_moves, paranoid_view, score
from autograde.search.faulty import Fault, faulty_alphabeta
from autograde.search.rules import Rules
from autograde.search.solution import Solution, merits, search
from autograde.search.work import Work
from autograde.tree.model import CHANCE, LETTERS, MAX, MIN, Shape, Tree, shape_of
from autograde.tree.numbers import INFINITY, Number, is_infinite


class FaultyRun(NamedTuple):
    """What a student with one mistake hands in. None means that the mistake does not say."""

    work: Work | None
    moves: tuple[int, ...]
    pruned: list[int] | None


# A solver gives one run for each way in which its mistake can be read.
Solver: TypeAlias = Callable[[Solution], list[FaultyRun]]


def _handed_in(game: Tree, work: Work, rules: Rules) -> FaultyRun:
    """Read the best moves and the pruned leaves off a student's work."""
    moves = best_moves(game, work.values)
    if len(moves) > 1 and rules.prunes:
        # A later move that only looks tied is a mistake of its own: bound-as-value.
        moves = (moves[0] if rules.order == "ltr" else moves[-1],)
    return FaultyRun(work, moves, work.pruned)


def _searched_rightly(game: Tree, rules: Rules) -> list[FaultyRun]:
    """Run a sound search, for a student who has only the game or the rules wrong."""
    return [_handed_in(game, search(game, rules), rules)]


def _unharmed(truth: Solution) -> list[FaultyRun]:
    """Hand in the right search, for a mistake that can change nothing on this tree."""
    return [_handed_in(truth.game, truth.work, truth.rules)]


# Misreading who moves.


def misreading(players_of: Callable[[Shape], list[str]]) -> Solver:
    """Return a solver that takes each node's player from `players_of`, and is otherwise right."""

    @lru_cache(maxsize=64)
    def misread(shape: Shape) -> Shape:
        return shape_of(shape.children, tuple(players_of(shape)))

    def solver(truth: Solution) -> list[FaultyRun]:
        game = truth.game
        shape = misread(game.shape)
        if shape.players == game.shape.players:
            return _unharmed(truth)
        misread_game = Tree(shape, game.leaves, game.odds, game.labels, game.moves)
        return _searched_rightly(misread_game, truth.rules)

    return solver


def all_max(shape: Shape) -> list[str]:
    """Put MAX at every node, or in a game of several players the root's player."""
    root = shape.players[0]
    return [root if root in LETTERS else MAX] * shape.inner


def swapped(shape: Shape) -> list[str]:
    """Put MIN in place of MAX, and MAX in place of MIN."""
    return [{MAX: MIN, MIN: MAX}.get(player, player) for player in shape.players]


def alternating(shape: Shape) -> list[str]:
    """Put MAX in place of a MIN that follows another MIN, looking through chance nodes."""
    players = list(shape.players)
    for node in range(1, shape.inner):
        above = shape.parents[node]
        while above != 0 and players[above] == CHANCE:
            above = shape.parents[above]
        if players[node] == players[above] == MIN:
            players[node] = MAX
    return players


def chance_as_min(shape: Shape) -> list[str]:
    """Put the opponent of the root's player in place of chance."""
    opponent = MAX if shape.players[0] == MIN else MIN
    return [opponent if player == CHANCE else player for player in shape.players]


# Doing a step of alpha-beta wrongly.


def with_faults(*faults: Fault) -> Solver:
    """Return a solver that runs alpha-beta once with each of these faults."""

    def solver(truth: Solution) -> list[FaultyRun]:
        game, rules = truth.game, truth.rules
        return [_handed_in(game, faulty_alphabeta(game, rules, fault), rules) for fault in faults]

    return solver


def overwrite(truth: Solution) -> list[FaultyRun]:
    """Keep the latest child's value at every node, and so choose the move searched last."""
    game, rules = truth.game, truth.rules
    work = faulty_alphabeta(game, rules, "overwrite")
    last_move = len(game.shape.children[0]) if rules.order == "ltr" else 1
    return [FaultyRun(work, (last_move,), work.pruned)]


# Using the other convention.


def other_tie_rule(truth: Solution) -> list[FaultyRun]:
    """Prune on a tie where the rules keep searching, or the other way round."""
    # In plain alpha-beta, α and β start infinite and then come from two leaves. So they tie only
    # if two of these are equal.
    sources = (*truth.game.leaves, -INFINITY, INFINITY)
    if truth.rules.is_alphabeta and len(set(sources)) == len(sources):
        return _unharmed(truth)
    return _searched_rightly(truth.game, _with_other_ties(truth.rules))


def other_order(truth: Solution) -> list[FaultyRun]:
    """Search from the other side."""
    return _searched_rightly(truth.game, _with_other_order(truth.rules))


@lru_cache(maxsize=64)
def _with_other_ties(rules: Rules) -> Rules:
    return replace(rules, ties="keep" if rules.ties == "prune" else "prune")


@lru_cache(maxsize=64)
def _with_other_order(rules: Rules) -> Rules:
    return replace(rules, order="rtl" if rules.order == "ltr" else "ltr")


# Searching rightly, and misreading the result.


def trigger_pruned(truth: Solution) -> list[FaultyRun]:
    """List the leaf that caused each cutoff among the pruned ones."""
    work = truth.work
    listed = set(work.pruned)
    for cutoff in work.cutoffs:
        if cutoff.skipped:
            listed.add(_source_leaf(cutoff.child, work, truth.rules.order))
    return [FaultyRun(work, truth.best_moves, sorted(listed))]


def _source_leaf(node: int, work: Work, order: str) -> int:
    """Follow a node's value down to its leaf. Where no child has it, take the last one read."""
    shape, values = work.shape, work.values
    while node < shape.inner:
        read = [child for child in shape.in_order(order)[node] if values[child] is not None]
        sources = [child for child in read if values[child] == values[node]]
        node = sources[0] if sources else read[-1]
    return node


def bound_as_value(truth: Solution) -> list[FaultyRun]:
    """Choose a cut move whose bound equals the best value, and write bounds with no sign."""
    work = truth.work
    looks_best = best_moves(truth.game, work.values)
    worse = tuple([move for move in looks_best if move not in truth.best_moves])
    if truth.rules.bounds_style == "inequality":
        # Work that has no windows is written as bare values.
        work = Work(work.shape, work.values, work.cutoffs, {})
    return [FaultyRun(work, worse or truth.best_moves, work.pruned)]


# Using another algorithm.


def move_means(truth: Solution) -> list[Fraction]:
    """Return the mean of the leaves under each move."""
    return [Fraction(sum(leaves), len(leaves)) for leaves in _leaves_by_move(truth)]


def _leaves_by_move(truth: Solution) -> list[list[Number]]:
    shape, values = truth.game.shape, merits(truth)
    spans = [shape.under[child] for child in shape.children[0]]
    return [values[span.start : span.stop] for span in spans]


def high_average(truth: Solution) -> list[FaultyRun]:
    """Choose the moves whose leaves have the highest mean."""
    groups = _leaves_by_move(truth)
    # The means are compared over a common denominator, because making fractions is slow.
    denominator = lcm(*map(len, groups))
    means = [sum(leaves) * (denominator // len(leaves)) for leaves in groups]
    if any(map(is_infinite, means)):
        # There is no telling how a student would average an infinite leaf.
        return [FaultyRun(None, (), None)]
    highest = max(means)
    moves = tuple([move for move, mean in enumerate(means, 1) if mean == highest])
    return [FaultyRun(None, moves, None)]


def maxn_for_paranoid(truth: Solution) -> list[FaultyRun]:
    """Back up vectors as max-n does, and write the root player's score at each node."""
    tree, rules = truth.tree, truth.rules
    vectors: list[Any] = back_up(tree, rules.order)
    scores: list[Any] = [score(vector, tree.shape.players[0], rules.payoff) for vector in vectors]
    return [FaultyRun(Work(truth.game.shape, scores, [], {}), best_moves(tree, vectors), None)]


def paranoid_for_maxn(truth: Solution) -> list[FaultyRun]:
    """Choose as paranoid search does, and write the chosen child's vector at each node."""
    shape, view = truth.tree.shape, paranoid_view(truth.tree, "own")
    scores = back_up(view)
    vectors: list[Any] = list(truth.exact)
    for node in reversed(range(shape.inner)):
        children = shape.in_order(truth.rules.order)[node]
        chosen = next(child for child in children if scores[child] == scores[node])
        vectors[node] = vectors[chosen]
    return [FaultyRun(Work(shape, vectors, [], {}), best_moves(view, scores), None)]


def unweighted_chance(truth: Solution) -> list[FaultyRun]:
    """Give every outcome of a chance node the same probability."""
    game = truth.game
    even = tuple(tuple(Fraction(1, len(odds)) for _ in odds) for odds in game.odds)
    return _searched_rightly(replace(game, odds=even), truth.rules)
