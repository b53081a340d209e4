"""Fail-soft alpha-beta, extended through chance nodes when the leaves are bounded."""

from fractions import Fraction
from math import inf
from operator import ge, gt
from typing import Any, Literal, TypeAlias

from autograde.search.rules import Rules
from autograde.search.work import MINUS_INF, Bound, Cutoff, Work, bound_text, cutoff_after
from autograde.tree.model import CHANCE, MAX, Tree
from autograde.tree.numbers import Number, simplest
from autograde.tree.trace import NO_CHILD, Event, Step, step_from

# The nodes that return α or β in place of their own value: none, those that skip a child, or all
# at which the cutoff test holds, even after the last child.
ReturnsBound: TypeAlias = Literal["never", "on-skipping", "on-test"]


def alphabeta(
    tree: Tree,
    rules: Rules,
    trace: list[Step] | None = None,
    *,
    returns_bound: ReturnsBound = "never",
) -> Work:
    """Search a tree of plain numbers, appending each step to `trace` if one is given.

    A node that is cut returns its own running value. `returns_bound` gives the other textbook
    reading, which can prune less under `ties = keep`.

    With `rules.bounds` the window starts at the bounds, and a chance node stops once the best or
    the worst that its remaining outcomes allow falls outside its window (Ballard's Star1).
    """
    search = _Search(tree, rules, trace, returns_bound)
    alpha, beta = rules.bounds or (MINUS_INF, inf)
    search.visit(0, alpha, beta)
    return Work(tree.shape, search.values, search.cutoffs, search.windows)


class _Search:
    """One run of alpha-beta, with what it has found so far."""

    def __init__(
        self, tree: Tree, rules: Rules, trace: list[Step] | None, returns_bound: ReturnsBound
    ) -> None:
        shape = tree.shape
        self.tree, self.rules, self.returns_bound = tree, rules, returns_bound
        self.trace = None if trace is None else _Tracer(trace)
        self.inner, self.players, self.leaves = shape.inner, shape.players, tree.leaves
        self.children = shape.in_order(rules.order)
        self.values: list[Any] = [None] * shape.size
        self.cutoffs: list[Cutoff] = []
        self.windows: dict[int, tuple[Bound, Bound]] = {}

    def visit(self, node: int, alpha: Any, beta: Any) -> Any:
        """Search below an inner node, and return its value."""
        player, values, inner, trace = self.players[node], self.values, self.inner, self.trace
        self.windows[node] = (alpha, beta)
        if trace is not None:
            trace.note("enter", node, NO_CHILD, None, alpha, beta)
        if player == CHANCE:
            values[node] = self.weigh_outcomes(node, alpha, beta)
            return values[node]

        is_max = player == MAX
        best: Any = MINUS_INF if is_max else inf
        for child in self.children[node]:
            if child < inner:
                value = self.visit(child, alpha, beta)
            else:
                value = values[child] = self.leaves[child - inner]
            if is_max:
                if value > best:
                    best = value
                    if best > alpha:
                        alpha = best
            elif value < best:
                best = value
                if best < beta:
                    beta = best
            if trace is not None:
                trace.note("update", node, child, best, alpha, beta)
            # The cutoff test: α ≥ β, or α > β if a tie does not prune.
            if alpha >= beta and (alpha > beta or self.rules.ties == "prune"):
                cutoff = self.cut(node, child, best, is_max, alpha, beta)
                if self.returns_bound == "on-test" or (
                    self.returns_bound == "on-skipping" and cutoff.skipped
                ):
                    best = cutoff.bound
                break
        if trace is not None:
            trace.note("return", node, NO_CHILD, best, alpha, beta)
        values[node] = best
        return best

    def weigh_outcomes(self, node: int, alpha: Any, beta: Any) -> Number:
        """Return a chance node's weighted sum, or the bound on it that stopped the search."""
        assert self.rules.bounds
        low, high = self.rules.bounds
        passes = ge if self.rules.ties == "prune" else gt
        odds = dict(zip(self.tree.shape.children[node], self.tree.odds[node], strict=True))
        total: Number = 0
        unseen: Number = 1  # The probability of the outcomes that are still to come.
        for child in self.children[node]:
            chance = odds[child]
            unseen -= chance
            if child < self.inner:
                # The child's values that can still leave this node inside its own window.
                floor = Fraction(alpha - total - unseen * high) / chance
                ceiling = Fraction(beta - total - unseen * low) / chance
                value = self.visit(child, max(floor, low), min(ceiling, high))
            else:
                value = self.values[child] = self.leaves[child - self.inner]
            total += chance * value
            if self.trace is not None:
                self.trace.note("update", node, child, total, alpha, beta)
            most, least = total + unseen * high, total + unseen * low
            is_high = passes(least, beta)
            if is_high or passes(alpha, most):
                total = least if is_high else most
                self.cut(node, child, total, is_high, alpha, beta)
                break
        if self.trace is not None:
            self.trace.note("return", node, NO_CHILD, total, alpha, beta)
        return simplest(total)

    def cut(
        self, node: int, child: int, value: Bound, is_high: bool, alpha: Bound, beta: Bound
    ) -> Cutoff:
        """Record that the cutoff test held at `node` after `child`."""
        cutoff = cutoff_after(self.children[node], node, child, is_high, beta if is_high else alpha)
        self.cutoffs.append(cutoff)
        if cutoff.skipped and self.trace is not None:
            above, below = ("≥", "≤") if self.rules.ties == "prune" else (">", "<")
            sign = above if is_high else below
            self.trace.note("cutoff", node, child, value, alpha, beta, sign)
        return cutoff


class _Tracer:
    """The writer of a search's steps."""

    def __init__(self, steps: list[Step]) -> None:
        self.steps, self.texts = steps, _Texts({None: ""})

    def note(
        self,
        event: Event,
        node: int,
        child: int,
        value: Bound | None,
        alpha: Bound,
        beta: Bound,
        sign: str = "",
    ) -> None:
        texts = self.texts
        self.steps.append(
            step_from((event, node, child, texts[value], texts[alpha], texts[beta], sign))
        )


class _Texts(dict[Bound | None, str]):
    """The text of each number in a search, which is written out only once."""

    def __missing__(self, bound: Bound) -> str:
        text = self[bound] = bound_text(bound)
        return text
