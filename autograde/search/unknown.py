"""How a search depends on the value of an unknown leaf."""

from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from itertools import groupby, pairwise
from math import inf
from typing import Any, TypeVar

from autograde.errors import TreeError
from autograde.search.alphabeta import alphabeta
from autograde.search.exhaustive import back_up
from autograde.search.rules import Rules
from autograde.search.work import Bound
from autograde.tree.intervals import Interval as Interval
from autograde.tree.model import Tree
from autograde.tree.numbers import Number

MAX_LEAVES = 1024

T = TypeVar("T")


def filled_in(tree: Tree, unknown: Collection[int], value: Any) -> Tree:
    """The tree with `value` in the leaves at the positions `unknown`."""
    return Tree(tree.shape, tuple(value if n in unknown else v for n, v in enumerate(tree.leaves)))


def sweep(tree: Tree, unknown: Collection[int]) -> Iterator[tuple[Interval, Tree]]:
    """The real line in pieces, each with a tree that stands for all its values.

    A search only compares leaves, so its path can change only where the unknown passes a known
    one. One tree at each of those values, and one in each gap, is therefore exact.
    """
    if len(tree.leaves) > MAX_LEAVES:
        raise TreeError(f"a tree with an unknown is over the limit of {MAX_LEAVES:,} leaves.")
    known = sorted({leaf for position, leaf in enumerate(tree.numbers) if position not in unknown})
    for low, high in pairwise([None, *known, None]):
        yield Interval(low, high, False, False), filled_in(tree, unknown, _between(low, high))
        if high is not None:
            yield Interval(high, high, True, True), filled_in(tree, unknown, high)


def merged(outcomes: Iterable[tuple[Interval, T]]) -> Iterator[tuple[Interval, T]]:
    """The pieces of a sweep, with neighbours that have the same outcome joined."""
    for outcome, group in groupby(outcomes, key=lambda pair: pair[1]):
        run = [piece for piece, _ in group]
        yield Interval(run[0].low, run[-1].high, run[0].low_closed, run[-1].high_closed), outcome


def where(tests: Iterable[tuple[Interval, bool]]) -> list[Interval]:
    return [interval for interval, holds in merged(tests) if holds]


def pruning_range(tree: Tree, rules: Rules, unknown: Collection[int], node: int) -> list[Interval]:
    """The real values, given to the leaves at the positions `unknown`, for which `node` is cut."""
    if not rules.is_alphabeta or tree.has_vectors:
        raise TreeError("an unknown leaf needs alphabeta on plain numbers, with no chance nodes.")
    return where(
        (piece, alphabeta(filled, rules).values[node] is None)
        for piece, filled in sweep(tree, unknown)
    )


def value_limits(tree: Tree, unknown: Collection[int]) -> list[tuple[Bound, Bound]]:
    """The least and the most that each node can be worth. In between, it equals the unknown."""
    ends: list[Any] = [back_up(filled_in(tree, unknown, end)) for end in (-inf, inf)]
    return list(zip(*ends, strict=True))


def _between(low: Number | None, high: Number | None) -> Number:
    if low is None:
        return 0 if high is None else high - 1
    return low + 1 if high is None else Fraction(low + high, 2)
