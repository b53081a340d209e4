"""Counting and drawing the ways in which alpha-beta can pass through a shape.

Each visited node ends low, exact or high against its window. For the player at a node, a child is
then *worse* (it changes nothing), exact (it tightens the player's bound) or *better* (it cuts the
rest). Counting these patterns by the leaves that they prune tells which counts are possible, and
lets one be drawn with no retry. A pattern fixes only the order of the leaves, not their values.
"""

from bisect import bisect
from dataclasses import dataclass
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
    outcome: int
    pruned_in_child: int
    following: State | None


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
        if (outcome == LOW and not has_alpha) or (outcome == HIGH and not has_beta):
            return {}
        if not self.children:
            return {0: 1 if outcome == EXACT else self.lean}
        return self.counts((0, has_alpha, has_beta, self.goals[outcome]))

    def counts(self, state: State) -> Counts:
        if (known := self._counts.get(state)) is not None:
            return known
        total: Counts = {}
        if state[0] == len(self.children):
            total = {0: 1} if state[3] in (ALL_WORSE, NO_CUT) else {}
        else:
            for _, _, here, rest in self._ways(state):
                for pruned, ways in here.items():
                    for more, other_ways in rest.items():
                        total[pruned + more] = total.get(pruned + more, 0) + ways * other_ways
        self._counts[state] = total
        return total

    def _ways(self, state: State) -> list[tuple[int, State | None, Counts, Counts]]:
        """Each outcome for the next child: the state after it, its counts and the rest's."""
        index, has_alpha, has_beta, goal = state
        after: dict[int, State | None] = {}
        if goal != index:
            after[self.worse] = (index + 1, has_alpha, has_beta, goal)
        if goal != ALL_WORSE:
            then = ALL_WORSE if goal == index else NO_CUT if goal == SOME_EXACT else goal
            after[EXACT] = (index + 1, has_alpha or self.is_max, has_beta or not self.is_max, then)
        if goal == CUT:
            after[self.better] = None
        cut = {sum(child.leaves for child in self.children[index + 1 :]): 1}
        return [
            (outcome, following, here, self.counts(following) if following else cut)
            for outcome, following in after.items()
            if (here := self.children[index].ending(outcome, has_alpha, has_beta))
        ]

    def choose(self, state: State, pruned: int, stream: Stream) -> Choice:
        """One step of a pattern that prunes `pruned` from here, in proportion to its weight."""
        if (known := self._choices.get((state, pruned))) is None:
            weighted = [
                (ways * rest[pruned - inside], Choice(outcome, inside, following))
                for outcome, following, here, rest in self._ways(state)
                for inside, ways in sorted(here.items())
                if pruned - inside in rest
            ]
            sums = list(accumulate(weight for weight, _ in weighted))
            known = [part / sums[-1] for part in sums], [choice for _, choice in weighted]
            self._choices[state, pruned] = known
        return known[1][bisect(known[0], stream.fraction())]


_shared_subtree = lru_cache(maxsize=1024)(Subtree)


@lru_cache(maxsize=16)
def table(shape: Shape, order: str, lean: int) -> Subtree:
    """The counts for a shape of MAX and MIN nodes."""
    subtrees = [_shared_subtree(True, (), lean)] * shape.size
    for node in reversed(range(shape.inner)):
        children = tuple(subtrees[child] for child in shape.in_order(order)[node])
        subtrees[node] = _shared_subtree(shape.players[node] == MAX, children, lean)
    return subtrees[0]


def _start(shape: Shape, order: str, move: int | None) -> State:
    if move is None:
        return (0, False, False, SOME_EXACT)
    return (0, False, False, move - 1 if order == "ltr" else len(shape.children[0]) - move)


def possible_counts(shape: Shape, order: str, move: int | None = None, lean: int = 1) -> list[int]:
    """Every number of leaves that alpha-beta can prune here, with `move` best if one is given."""
    return sorted(table(shape, order, lean).counts(_start(shape, order, move)))


class PatternLink(NamedTuple):
    """Leaf `below` must be at least `gap` under leaf `above`."""

    below: int
    above: int
    gap: int


@dataclass(slots=True)
class Pattern:
    """The order that the leaves, numbered from 0, must be in for the search to take one path.

    `ranking` is one order, lowest first, that meets all the `links`. `tests` pairs each leaf with
    a bound that it may equal without changing the path. `best` is the leaf that the root backs up.
    """

    ranking: list[int]
    links: list[PatternLink]
    tests: list[tuple[int, int]]
    best: int


def draw_pattern(
    shape: Shape, order: str, ties: str, move: int, pruned: int, lean: int, stream: Stream
) -> Pattern:
    """A pattern in which `move` is best and `pruned`, one of `possible_counts`, are pruned."""
    ordered, inner, fraction = shape.in_order(order), shape.inner, stream.fraction
    pattern = Pattern([], [], [], -1)
    ranking, links, tests = pattern.ranking, pattern.links, pattern.tests
    inside = 1 if ties == "prune" else 0

    def place(leaf: int, outcome: int, alpha: int, beta: int) -> None:
        floor, ceiling, gap = alpha, beta, inside
        if outcome != EXACT:
            floor, ceiling, gap = (-1, alpha, 1 - gap) if outcome == LOW else (beta, -1, 1 - gap)
        first, last = 0, len(ranking)
        if floor >= 0:
            first = ranking.index(floor) + 1
            links.append(PatternLink(floor, leaf, gap))
        if ceiling >= 0:
            last = ranking.index(ceiling)
            links.append(PatternLink(leaf, ceiling, gap))
        if not gap:
            tests.extend([(leaf, bound) for bound in (floor, ceiling) if bound >= 0])
        ranking.insert(first + int(fraction() * (last - first + 1)), leaf)

    def walk(node: int, subtree: Subtree, start: State, left: int, alpha: int, beta: int) -> int:
        """Place the leaves below `node`. A bound is the leaf that set it, or -1."""
        source, state = -1, start
        for child, below in zip(ordered[node], subtree.children, strict=True):
            outcome, in_child, following = subtree.choose(state, left, stream)
            if child >= inner:
                found = child - inner
                place(found, outcome, alpha, beta)
            else:
                begin = (0, state[1], state[2], below.goals[outcome])
                found = walk(child, below, begin, in_child, alpha, beta)
            if following is None:
                break
            if outcome == EXACT:
                source = found
                alpha, beta = (found, beta) if subtree.is_max else (alpha, found)
            state, left = following, left - in_child
        return source

    pattern.best = walk(0, table(shape, order, lean), _start(shape, order, move), pruned, -1, -1)
    for leaf in sorted(set(range(shape.leaf_count)).difference(ranking)):
        ranking.insert(stream.below(len(ranking) + 1), leaf)
    return pattern
