"""Holding a solved tree to a request. Every tree that is handed out has passed through here."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import Any

from autograde.generate.request import Request
from autograde.search.mistakes import MISTAKES, goes_wrong, merits
from autograde.search.solution import Solution
from autograde.tree.model import LETTERS
from autograde.tree.numbers import Number


def shortfalls(
    solution: Solution, request: Request, move: int, *, aimed: bool = False
) -> Iterator[tuple[str, Number]]:
    """Each constraint that the tree misses, cheapest to check first, and by roughly how much.

    With `aimed`, a trap must show on the parts that it aims at, where those are asked.
    """
    if move not in solution.best_moves or (request.single_best and len(solution.best_moves) > 1):
        yield "a single best move", 2
    if request.pruned is not None:
        count = len(solution.work.pruned)
        if (miss := max(request.pruned.low - count, count - request.pruned.high)) > 0:
            yield f"pruned = {request.pruned}", miss
    yield from _repeats(solution, request)
    for trap in request.traps:
        if trap == "high-leaf" and (
            gap := high_leaf_shortfall(solution, request.high_leaves, request.margin)
        ):
            yield "the high-leaf trap", 1 + Fraction(gap) / request.scores.size
        elif not catches(solution, trap, request.parts, aimed=aimed):
            yield f"the {trap} trap", 1
    for trap in request.shunned:
        if not escapes(solution, trap, request.parts):
            yield f"leaving out the {trap} trap", 1


def _repeats(solution: Solution, request: Request) -> Iterator[tuple[str, Number]]:
    game = solution.game
    repeats = len(game.leaves) - len(set(game.leaves))
    if request.distinct is False:
        if not repeats:
            yield "equal leaves", 1
        return
    has_room = request.scores.size >= len(game.leaves) and not game.has_vectors
    must_differ = request.distinct or (has_room and not request.needs_ties)
    # Under bounds the most pruning can need leaves at the bounds, again and again.
    if repeats and must_differ and (request.distinct or not request.rules.bounds):
        yield "distinct leaves", repeats
    if game.has_vectors and request.values.size > 2 and (torn := torn_players(solution)):
        yield "no ties for any player", torn


def torn_players(solution: Solution) -> int:
    """The number of max-n nodes at which the rule for ties would decide the value."""
    shape, torn = solution.game.shape, 0
    values: list[Any] = solution.exact
    for node in range(1, shape.inner):
        own, best = LETTERS.index(shape.players[node]), values[node]
        torn += any(values[c][own] == best[own] and values[c] != best for c in shape.children[node])
    return torn


def catches(solution: Solution, trap: str, parts: Collection[str], *, aimed: bool = False) -> bool:
    """Whether the mistake, however it is read, gives a wrong answer to one of `parts`."""
    mistake = MISTAKES[trap]
    parts = (aimed and [part for part in mistake.aims_at if part in parts]) or parts
    return all(goes_wrong(attempt, solution, parts) for attempt in mistake.attempts(solution))


def sets_trap(solution: Solution, trap: str, parts: Collection[str]) -> bool:
    is_missing = trap == "high-leaf" and high_leaf_shortfall(solution, 1, 0)
    return not is_missing and catches(solution, trap, parts)


def escapes(solution: Solution, trap: str, parts: Collection[str]) -> bool:
    """Whether the mistake gets away with it: on the move if it is a way to choose one."""
    mistake = MISTAKES[trap]
    if trap in ("high-leaf", "high-average"):
        return set(mistake.attempts(solution)[0].moves) <= set(solution.best_moves)
    parts = [part for part in mistake.aims_at if part in parts] or parts
    return not any(goes_wrong(attempt, solution, parts) for attempt in mistake.attempts(solution))


def high_leaf_shortfall(solution: Solution, count: int, margin: Number) -> Number:
    """0 if the top leaf is unique, and the top `count` lie under losing moves and beat the
    value by `margin`."""
    shape, values = solution.game.shape, merits(solution)
    winning: list[Number] = []
    losing: list[Number] = []
    for move, child in enumerate(shape.children[0], 1):
        span = shape.under[child]
        (winning if move in solution.best_moves else losing).extend(values[span.start : span.stop])
    if len(losing) < count:
        return count * (1 + max(values) - min(values))
    losing.sort(reverse=True)
    ceiling = max(winning)
    miss: Number = int(losing[:1] == losing[1:2])
    for leaf in losing[:count]:
        miss += max(0, values[0] + margin - leaf, ceiling - leaf + (leaf <= ceiling))
    return miss
