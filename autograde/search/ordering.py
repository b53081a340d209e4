"""The order of children under which alpha-beta evaluates the fewest leaves."""

from functools import cache
from math import inf
from operator import attrgetter, ge, gt
from typing import Any, NamedTuple, TypeAlias

from autograde.errors import TreeError
from autograde.search.exhaustive import back_up
from autograde.search.rules import Rules
from autograde.search.work import Bound
from autograde.tree.model import MAX, Tree

MAX_BRANCHING = 6
MAX_LEAVES = 128

# The number of leaves that are evaluated, and all the leaves from the left.
Plan: TypeAlias = tuple[int, tuple[int, ...]]


class _Order(NamedTuple):
    """An order of some leaves, and how many of them the search then evaluates."""

    cost: int
    leaves: tuple[int, ...]


def best_order(tree: Tree, rules: Rules) -> Plan:
    """Return the fewest leaves that any order evaluates, and one such order's leaves from the left.

    What a child does to its parent's window depends on its true value alone. So the cost of the
    remaining children depends only on which they are and on the window, and can be memoised.
    """
    shape = tree.shape
    if shape.leaf_count > MAX_LEAVES or max(map(len, shape.children)) > MAX_BRANCHING:
        raise TreeError(
            f"a tree to reorder is over the limit of {MAX_LEAVES} leaves, or of {MAX_BRANCHING} "
            "children for a node. Make it smaller."
        )
    exact: list[Any] = back_up(tree)
    passes = ge if rules.ties == "prune" else gt

    @cache
    def cheapest(children: tuple[int, ...], alpha: Bound, beta: Bound) -> _Order:
        """Order these siblings, the ones that their parent has still to search."""
        if not children or passes(alpha, beta):
            return _Order(0, tuple(leaf for child in children for leaf in shape.under[child]))
        is_max = shape.players[shape.parents[children[0]]] == MAX
        orders = []
        for child in sorted(children, key=exact.__getitem__, reverse=is_max):
            if child >= shape.inner:
                first = _Order(1, (child,))
            else:
                first = cheapest(shape.children[child], alpha, beta)
            others = tuple(other for other in children if other != child)
            rest = cheapest(others, *_narrowed(alpha, beta, exact[child], is_max))
            orders.append(_Order(first.cost + rest.cost, first.leaves + rest.leaves))
        return min(orders, key=attrgetter("cost"))

    cost, leaves = cheapest(shape.children[0], -inf, inf)
    return cost, _from_the_left(leaves, rules)


def worst_best_first(tree: Tree, rules: Rules) -> int:
    """Return the most leaves that a best-first order evaluates, with ties in any order."""
    shape = tree.shape
    exact: list[Any] = back_up(tree)
    passes = ge if rules.ties == "prune" else gt

    @cache
    def dearest(node: int, alpha: Bound, beta: Bound) -> int:
        if passes(alpha, beta):
            return 0
        if node >= shape.inner:
            return 1
        # The first child has the node's own value, so no later one moves the window again.
        later = _narrowed(alpha, beta, exact[node], shape.players[node] == MAX)
        costs = {child: dearest(child, *later) for child in shape.children[node]}
        may_be_first = [child for child in costs if exact[child] == exact[node]]
        extra_for_first = max(dearest(child, alpha, beta) - costs[child] for child in may_be_first)
        return sum(costs.values()) + extra_for_first

    return dearest(0, -inf, inf)


def best_first(tree: Tree, rules: Rules) -> tuple[int, ...]:
    """Return the leaves from the left, with every node's children searched from best to worst."""
    shape = tree.shape
    exact: list[Any] = back_up(tree)

    def leaves(node: int) -> tuple[int, ...]:
        if node >= shape.inner:
            return (node,)
        children = shape.in_order(rules.order)[node]
        ranked = sorted(children, key=exact.__getitem__, reverse=shape.players[node] == MAX)
        return tuple(leaf for child in ranked for leaf in leaves(child))

    return _from_the_left(leaves(0), rules)


def _narrowed(alpha: Bound, beta: Bound, value: Bound, is_max: bool) -> tuple[Bound, Bound]:
    """Return a node's window after a child with this value."""
    return (max(alpha, value), beta) if is_max else (alpha, min(beta, value))


def _from_the_left(searched: tuple[int, ...], rules: Rules) -> tuple[int, ...]:
    return searched if rules.order == "ltr" else searched[::-1]
