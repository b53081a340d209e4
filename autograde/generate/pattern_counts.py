"""Counting the ways in which alpha-beta can pass through a shape.

Each visited node ends low, exact or high against its window. For the player at a node, a child is
then *worse* (it changes nothing), exact (it tightens the player's bound) or *better* (it cuts the
rest). Counting these patterns by the leaves that they prune tells which counts are possible, and
lets `patterns.py` draw one with no retry.
"""

from bisect import bisect
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from autograde.generate.stream import Stream
from autograde.tree.model import MAX, Shape

LOW, EXACT, HIGH = range(3)

# What the remaining children of a node must do. A goal of 0 or more is the position of the
# last exact child, which is how the best move is placed at the root.
ALL_WORSE, SOME_EXACT, NO_CUT, CUT = range(-4, 0)

# The next child, whether alpha is finite, whether beta is finite, and the goal.
State: TypeAlias = tuple[int, bool, bool, int]
# The number of patterns, by the number of leaves that they prune.
Counts: TypeAlias = dict[int, int]


class Choice(NamedTuple):
    """What one child does in a pattern. `following` is the state after it, or None if it cuts."""

    outcome: int
    pruned_in_child: int
    following: State | None


class _Way(NamedTuple):
    """One outcome for the next child, with the counts inside that child and after it."""

    outcome: int
    following: State | None
    inside: Counts
    after: Counts


class Subtree:
    """The pattern counts of one kind of subtree. Its children are in search order.

    `lean` is the weight of a low or high leaf against an exact one. A high lean favours patterns
    that need few different values.
    """

    def __init__(self, is_max: bool, children: tuple["Subtree", ...], lean: int) -> None:
        self.is_max, self.children, self.lean = is_max, children, lean
        self.leaves: int = sum(child.leaves for child in children) or 1
        self.worse, self.better = (LOW, HIGH) if is_max else (HIGH, LOW)
        self.goals = {self.worse: ALL_WORSE, EXACT: SOME_EXACT, self.better: CUT}
        self._counts: dict[State, Counts] = {}
        self._choices: dict[tuple[State, int], tuple[list[float], list[Choice]]] = {}

    def ending(self, outcome: int, has_alpha: bool, has_beta: bool) -> Counts:
        """Count the patterns in which this subtree has this outcome, given the bounds above it."""
        if (outcome == LOW and not has_alpha) or (outcome == HIGH and not has_beta):
            return {}
        if not self.children:
            return {0: 1 if outcome == EXACT else self.lean}
        return self.counts((0, has_alpha, has_beta, self.goals[outcome]))

    def counts(self, state: State) -> Counts:
        """Count the patterns of the remaining children that reach the state's goal."""
        if (known := self._counts.get(state)) is not None:
            return known
        index, _, _, goal = state
        total: Counts = {}
        if index == len(self.children):
            total = {0: 1} if goal in (ALL_WORSE, NO_CUT) else {}
        else:
            for way in self._ways(state):
                for pruned, ways in way.inside.items():
                    for more, other_ways in way.after.items():
                        total[pruned + more] = total.get(pruned + more, 0) + ways * other_ways
        self._counts[state] = total
        return total

    def _ways(self, state: State) -> list[_Way]:
        """List the outcomes that the next child can have."""
        index, has_alpha, has_beta, goal = state
        next_states: dict[int, State | None] = {}
        if goal != index:
            next_states[self.worse] = (index + 1, has_alpha, has_beta, goal)
        if goal != ALL_WORSE:
            # An exact child gives this node's player a bound.
            bounds = (True, has_beta) if self.is_max else (has_alpha, True)
            next_states[EXACT] = (index + 1, *bounds, _goal_after_exact(goal, index))
        if goal == CUT:
            next_states[self.better] = None
        rest_pruned = {sum(child.leaves for child in self.children[index + 1 :]): 1}
        return [
            _Way(outcome, following, inside, self.counts(following) if following else rest_pruned)
            for outcome, following in next_states.items()
            if (inside := self.children[index].ending(outcome, has_alpha, has_beta))
        ]

    def choose(self, state: State, pruned: int, stream: Stream) -> Choice:
        """Draw the next step of a pattern that prunes `pruned` from here, by its weight."""
        key = (state, pruned)
        if (known := self._choices.get(key)) is None:
            known = self._choices[key] = self._weighted_choices(state, pruned)
        shares, choices = known
        return choices[bisect(shares, stream.fraction())]

    def _weighted_choices(self, state: State, pruned: int) -> tuple[list[float], list[Choice]]:
        """Return the running share of the patterns that the choices lead to, and the choices."""
        weights, choices = [], []
        for way in self._ways(state):
            for in_child, ways in sorted(way.inside.items()):
                if pruned - in_child in way.after:
                    weights.append(ways * way.after[pruned - in_child])
                    choices.append(Choice(way.outcome, in_child, way.following))
        total = sum(weights)
        return [running / total for running in accumulate(weights)], choices


def _goal_after_exact(goal: int, index: int) -> int:
    """Return what the later children must do, once the child at `index` has been exact."""
    if goal == index:
        return ALL_WORSE
    return NO_CUT if goal == SOME_EXACT else goal


# Equal subtrees share one table of counts, within a shape and between shapes.
_shared_subtree = lru_cache(maxsize=1024)(Subtree)


@lru_cache(maxsize=16)
def table(shape: Shape, order: str, lean: int) -> Subtree:
    """Return the pattern counts of a shape of MAX and MIN nodes."""
    leaf = _shared_subtree(True, (), lean)
    subtrees = [leaf] * shape.size
    for node in reversed(range(shape.inner)):
        children = tuple(subtrees[child] for child in shape.in_order(order)[node])
        subtrees[node] = _shared_subtree(shape.players[node] == MAX, children, lean)
    return subtrees[0]


def root_state(shape: Shape, order: str, move: int | None) -> State:
    """Return the state in which a search starts, with `move` best if one is given."""
    if move is None:
        return (0, False, False, SOME_EXACT)
    position = move - 1 if order == "ltr" else len(shape.children[0]) - move
    return (0, False, False, position)


def possible_counts(shape: Shape, order: str, move: int | None = None, lean: int = 1) -> list[int]:
    """List every number of leaves that alpha-beta can prune, with `move` best if it is given."""
    return sorted(table(shape, order, lean).counts(root_state(shape, order, move)))
