"""The order of children under which alpha-beta evaluates the fewest leaves."""

from functools import cache
from math import inf
from operator import ge, gt
from typing import Any

from autograde.errors import TreeError
from autograde.search.exhaustive import back_up
from autograde.search.rules import Rules
from autograde.search.work import Bound
from autograde.tree.model import MAX, Tree

MAX_BRANCHING = 6
MAX_LEAVES = 128

Plan = tuple[int, tuple[int, ...]]


def best_order(tree: Tree, rules: Rules) -> Plan:
    """The fewest leaves that any order evaluates, and the leaves of one such order from the left.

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
    def cheapest(children: tuple[int, ...], alpha: Bound, beta: Bound) -> Plan:
        if not children or passes(alpha, beta):
            return 0, tuple(leaf for child in children for leaf in shape.under[child])
        is_max, plans = shape.players[shape.parents[children[0]]] == MAX, []
        for child in sorted(children, key=exact.__getitem__, reverse=is_max):
            is_leaf = child >= shape.inner
            cost, first = (1, (child,)) if is_leaf else cheapest(shape.children[child], alpha, beta)
            window = (
                (max(alpha, exact[child]), beta) if is_max else (alpha, min(beta, exact[child]))
            )
            more, rest = cheapest(tuple(c for c in children if c != child), *window)
            plans.append((cost + more, first + rest))
        return min(plans, key=lambda plan: plan[0])

    cost, leaves = cheapest(shape.children[0], -inf, inf)
    return cost, leaves if rules.order == "ltr" else leaves[::-1]


def worst_best_first(tree: Tree, rules: Rules) -> int:
    """The most leaves that a best-first order evaluates. Equal children may come in any order."""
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
        if shape.players[node] == MAX:
            later = max(alpha, exact[node]), beta
        else:
            later = alpha, min(beta, exact[node])
        costs = {child: dearest(child, *later) for child in shape.children[node]}
        firsts = [child for child in costs if exact[child] == exact[node]]
        return sum(costs.values()) + max(dearest(c, alpha, beta) - costs[c] for c in firsts)

    return dearest(0, -inf, inf)


def best_first(tree: Tree, rules: Rules) -> tuple[int, ...]:
    """The leaves from the left when every node's children are searched from best to worst."""
    shape = tree.shape
    exact: list[Any] = back_up(tree)

    def leaves(node: int) -> tuple[int, ...]:
        if node >= shape.inner:
            return (node,)
        children = shape.in_order(rules.order)[node]
        ranked = sorted(children, key=exact.__getitem__, reverse=shape.players[node] == MAX)
        return tuple(leaf for child in ranked for leaf in leaves(child))

    return leaves(0) if rules.order == "ltr" else leaves(0)[::-1]
