"""Drawing a pattern: an order of the leaves under which alpha-beta prunes a chosen number.

The counts in `pattern_counts.py` decide each node's outcome. Each leaf is then ranked against the
leaves that set α and β, so that it has its outcome. `pattern_values.py` gives the leaves values.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from autograde.generate.pattern_counts import EXACT, LOW, State, Subtree, root_state, table
from autograde.generate.stream import Stream
from autograde.tree.model import Shape

# While a pattern is drawn, α and β are the leaves that set them. This stands for an infinite one.
_NO_LEAF = -1


class PatternLink(NamedTuple):
    """A rule of a pattern: leaf `below` must be at least `gap` under leaf `above`."""

    below: int
    above: int
    gap: int


# The same few links come up in every tree, and finding one is faster than making it.
_link = lru_cache(maxsize=4096)(PatternLink)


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
    """Draw a pattern in which `move` is best and `pruned`, one of `possible_counts`, are pruned."""
    draft = _PatternDraft(shape, order, ties, stream)
    root, state = table(shape, order, lean), root_state(shape, order, move)
    best = draft.walk(0, root, state, pruned, _NO_LEAF, _NO_LEAF)
    ranking = draft.ranking
    # A pruned leaf can go anywhere.
    for leaf in sorted(set(range(shape.leaf_count)).difference(ranking)):
        ranking.insert(stream.below(len(ranking) + 1), leaf)
    return Pattern(ranking, draft.links, draft.tests, best)


class _PatternDraft:
    """A pattern that grows leaf by leaf, in the order that the search reads them."""

    def __init__(self, shape: Shape, order: str, ties: str, stream: Stream) -> None:
        self.children, self.inner, self.stream = shape.in_order(order), shape.inner, stream
        # If a tie prunes, a leaf that equals a bound is outside the window. Otherwise it is inside.
        self.gap_inside, self.gap_outside = (1, 0) if ties == "prune" else (0, 1)
        self.ranking: list[int] = []
        self.links: list[PatternLink] = []
        self.tests: list[tuple[int, int]] = []

    def walk(
        self, node: int, subtree: Subtree, state: State, to_prune: int, alpha: int, beta: int
    ) -> int:
        """Rank the leaves that are read below `node`. Return the one that gives its exact value."""
        source = _NO_LEAF
        for position, child in enumerate(self.children[node]):
            outcome, pruned_in_child, following = subtree.choose(state, to_prune, self.stream)
            if child < self.inner:
                below = subtree.children[position]
                start = (0, alpha != _NO_LEAF, beta != _NO_LEAF, below.goals[outcome])
                leaf = self.walk(child, below, start, pruned_in_child, alpha, beta)
            else:
                leaf = child - self.inner
                if outcome == EXACT:
                    self.rank(leaf, alpha, beta, self.gap_inside)
                elif outcome == LOW:
                    self.rank(leaf, _NO_LEAF, alpha, self.gap_outside)
                else:
                    self.rank(leaf, beta, _NO_LEAF, self.gap_outside)
            if following is None:
                break
            if outcome == EXACT:
                source = leaf
                if subtree.is_max:
                    alpha = leaf
                else:
                    beta = leaf
            state = following
            to_prune -= pruned_in_child
        return source

    def rank(self, leaf: int, lower: int, upper: int, gap: int) -> None:
        """Put a leaf at random between two others, to be at least `gap` from each."""
        ranking = self.ranking
        first, last = 0, len(ranking)
        if lower != _NO_LEAF:
            first = ranking.index(lower) + 1
            self.links.append(_link(lower, leaf, gap))
            if gap == 0:
                self.tests.append((leaf, lower))
        if upper != _NO_LEAF:
            last = ranking.index(upper)
            self.links.append(_link(leaf, upper, gap))
            if gap == 0:
                self.tests.append((leaf, upper))
        ranking.insert(self.stream.between(first, last), leaf)
