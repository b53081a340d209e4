"""Marking an answer that is right if it works: values that prune given leaves, or a best order.

The pruning test is part of the scoring rules. It shares nothing with the solvers, so that no
change to them can alter the marks of a stored exam.
"""

from fractions import Fraction
from math import inf
from typing import Any

from autograde.language import all_of, say, say_counted
from autograde.question.model import Check
from autograde.tree.figure import Figure
from autograde.tree.model import CHANCE, MAX, Tree, reordered
from autograde.tree.numbers import Number, exact


def fault_in(answer: str, check: Check, figure: Figure, order: str) -> str:
    """Why the answer does not work, as a sentence for the student; empty if it does."""
    shape = figure.shape
    if check.is_of_values:
        values = tuple(map(exact, answer.split(", ")))
        if check.distinct and len(set(values)) < len(values):
            return say("Some of your values are equal.")
        pruned = unread_leaves(Tree(shape, values), check.ties, order)
        if tuple(pruned) == figure.shaded:
            return ""
        if not pruned:
            return say("Your values prune nothing.")
        names = all_of([figure.names[leaf] for leaf in pruned])
        return say("Your values prune {leaves}.", leaves=names)
    leaves = [shape.ids.index(label) for label in answer.split()]
    tree = reordered(Tree(shape, tuple(map(exact, figure.leaves))), leaves)
    if tree is None:
        return say(
            "Your order parts the leaves of a subtree, which no reordering of children does."
        )
    count = shape.leaf_count - len(unread_leaves(tree, check.ties, order))
    if count <= check.evaluated:
        return ""
    return say_counted(
        "Your order evaluates {count} leaf; the best, {best}.",
        "Your order evaluates {count} leaves; the best, {best}.",
        count,
        best=check.evaluated,
    )


def unread_leaves(
    tree: Tree, ties: str, order: str, bounds: tuple[Number, Number] | None = None
) -> list[int]:
    """The leaves at which the true values of the earlier subtrees leave an empty window.

    A tree with chance nodes needs the `bounds` of its leaves.
    """
    shape, unread = tree.shape, []

    def is_empty(low: Any, high: Any) -> bool:
        return bool(low > high or (low == high and ties == "prune"))

    def worth(node: int, low: Any, high: Any) -> Any:
        if node >= shape.inner:
            if is_empty(low, high):
                unread.append(node)
            return tree.leaves[node - shape.inner]
        if shape.players[node] == CHANCE:
            return mean(node, low, high)
        is_max, seen = shape.players[node] == MAX, list[Any]()
        for child in shape.in_order(order)[node]:
            window = (max([low, *seen]), high) if is_max else (low, min([high, *seen]))
            seen.append(worth(child, *window))
        return max(seen) if is_max else min(seen)

    def mean(node: int, low: Any, high: Any) -> Any:
        assert bounds
        least, most = bounds
        odds = dict(zip(shape.children[node], tree.odds[node], strict=True))
        total, rest = Fraction(0), Fraction(1)
        for child in shape.in_order(order)[node]:
            rest -= odds[child]
            floor = (low - total - rest * most) / odds[child]
            ceiling = (high - total - rest * least) / odds[child]
            window = (low, high) if is_empty(low, high) else (max(floor, least), min(ceiling, most))
            total += odds[child] * worth(child, *window)
        return total

    worth(0, *(bounds or (-inf, inf)))
    return sorted(unread)
