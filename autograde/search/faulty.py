"""Alpha-beta with one step done wrongly. Compare it with `alphabeta.py`."""

from collections.abc import Callable
from math import inf
from operator import ge, gt, le, lt
from typing import Any, Literal, TypeAlias

from autograde.search.rules import Rules
from autograde.search.work import MINUS_INF, Bound, Cutoff, Work, cutoff_after
from autograde.tree.model import MAX, Tree

Fault: TypeAlias = Literal[
    "deep-cutoff",  # A child's window comes from its parent's running value alone.
    "root-alpha",  # Each child of the root starts with no bounds.
    "alpha-only",  # A MAX node is never cut.
    "reversed-test",  # MAX is cut below β, and MIN above α.
    "early-bound",  # MIN is cut after its first child, once there is an α.
    "early-bound-always",  # MIN is cut after its first child, even with no α.
    "overwrite",  # Each child's value replaces the node's, better or not.
]

# Whether a node stops, given its running value and its opponent's bound. None if it never does.
_CutoffTest: TypeAlias = Callable[[Any, Any], bool] | None


def faulty_alphabeta(tree: Tree, rules: Rules, fault: Fault) -> Work:
    """Search a tree of MAX and MIN nodes as a student with this fault does."""
    search = _FaultySearch(tree, rules, fault)
    search.visit(0, MINUS_INF, inf)
    return Work(tree.shape, search.values, search.cutoffs, search.windows)


def _cutoff_tests(rules: Rules, fault: Fault) -> tuple[_CutoffTest, _CutoffTest]:
    """Return the test that the student uses at MAX nodes, and the one at MIN nodes."""
    if not rules.prunes:
        return None, None
    at_max, at_min = (ge, le) if rules.ties == "prune" else (gt, lt)
    if fault == "alpha-only":
        return None, at_min
    if fault == "reversed-test":
        return lambda best, beta: best < beta < inf, lambda best, alpha: best > alpha > MINUS_INF
    if fault == "early-bound":
        return at_max, lambda best, alpha: alpha > MINUS_INF
    if fault == "early-bound-always":
        return at_max, lambda best, alpha: True
    return at_max, at_min


class _FaultySearch:
    """One faulty run of alpha-beta, with what it has found so far."""

    def __init__(self, tree: Tree, rules: Rules, fault: Fault) -> None:
        shape = tree.shape
        self.inner, self.players, self.leaves = shape.inner, shape.players, tree.leaves
        self.children = shape.in_order(rules.order)
        self.max_test, self.min_test = _cutoff_tests(rules, fault)
        self.forgets_ancestors = fault == "deep-cutoff"
        self.forgets_root = fault == "root-alpha"
        self.overwrites = fault == "overwrite"
        self.values: list[Any] = [None] * shape.size
        self.cutoffs: list[Cutoff] = []
        self.windows: dict[int, tuple[Bound, Bound]] = {}

    def visit(self, node: int, alpha: Any, beta: Any) -> Any:
        """Search below an inner node, and return its value."""
        values, inner, overwrites = self.values, self.inner, self.overwrites
        self.windows[node] = (alpha, beta)
        is_max, children = self.players[node] == MAX, self.children[node]
        if is_max:
            best, bound, stops = MINUS_INF, beta, self.max_test
        else:
            best, bound, stops = inf, alpha, self.min_test
        first = children[0]
        for child in children:
            value: Any
            if child >= inner:
                value = values[child] = self.leaves[child - inner]
            elif self.forgets_ancestors:
                window = (best, inf) if is_max else (MINUS_INF, best)
                value = self.visit(child, *window)
            elif self.forgets_root and node == 0:
                value = self.visit(child, MINUS_INF, inf)
            else:
                value = self.visit(child, alpha, beta)

            # The first child counts even if it is as infinite as the value that `best` starts at.
            if is_max and (overwrites or value > best or child == first):
                if overwrites or value > alpha:
                    alpha = value
            elif not is_max and (overwrites or value < best or child == first):
                if overwrites or value < beta:
                    beta = value
            else:
                continue  # Nothing has changed, so the cutoff test would fail again.
            best = value
            if stops is not None and stops(best, bound):
                # A faulty test can hold against a bound not yet set, which nobody would write down.
                is_unset = bound == (inf if is_max else MINUS_INF)
                shown = best if is_unset else bound
                self.cutoffs.append(cutoff_after(children, node, child, is_max, shown))
                break
        values[node] = best
        return best
