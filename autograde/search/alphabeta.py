"""Fail-soft alpha-beta, extended through chance nodes when the leaves are bounded."""

from fractions import Fraction
from math import inf
from operator import ge, gt
from typing import Any, Literal, TypeAlias

from autograde.search.rules import Rules
from autograde.search.work import Bound, Cutoff, Work, bound_text
from autograde.tree.model import CHANCE, MAX, Tree
from autograde.tree.numbers import Number, simplest
from autograde.tree.trace import Step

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
    shape, leaves = tree.shape, tree.numbers
    inner, players, ordered = shape.inner, shape.players, shape.in_order(rules.order)
    passes = ge if rules.ties == "prune" else gt
    work = Work.blank(shape)
    values, windows = work.values, work.windows

    def note(
        event: Any, node: int, child: int, value: Bound, *window: Bound, sign: str = ""
    ) -> None:
        if trace is not None:
            alpha, beta = map(bound_text, window)
            shown = "" if event == "enter" else bound_text(value)
            trace.append(Step(event, node, child, shown, alpha, beta, sign))

    def cut(node: int, child: int, value: Bound, high: bool, alpha: Bound, beta: Bound) -> None:
        skipped = ordered[node][ordered[node].index(child) + 1 :]
        work.cutoffs.append(Cutoff(node, child, skipped, high, beta if high else alpha))
        if skipped and trace is not None:
            signs = "≤≥" if rules.ties == "prune" else "<>"
            note("cutoff", node, child, value, alpha, beta, sign=signs[high])

    def visit(node: int, alpha: Bound, beta: Bound) -> Number:
        windows[node] = (alpha, beta)
        if trace is not None:
            note("enter", node, -1, 0, alpha, beta)
        search_node = weigh if players[node] == CHANCE else decide
        value = values[node] = search_node(node, alpha, beta)
        return value

    def decide(node: int, alpha: Bound, beta: Bound) -> Number:
        is_max = players[node] == MAX
        best: Any = -inf if is_max else inf
        for child in ordered[node]:
            if child < inner:
                value = visit(child, alpha, beta)
            else:
                value = values[child] = leaves[child - inner]
            if value > best if is_max else value < best:
                best = value
                if is_max:
                    alpha = value if value > alpha else alpha
                else:
                    beta = value if value < beta else beta
            if trace is not None:
                note("update", node, child, best, alpha, beta)
            if passes(alpha, beta):
                cut(node, child, best, is_max, alpha, beta)
                skips = child != ordered[node][-1]
                if returns_bound == "on-test" or (returns_bound == "on-skipping" and skips):
                    best = beta if is_max else alpha
                break
        if trace is not None:
            note("return", node, -1, best, alpha, beta)
        return best  # type: ignore[no-any-return]

    def weigh(node: int, alpha: Any, beta: Any) -> Number:
        assert rules.bounds
        low, high = rules.bounds
        odds = dict(zip(shape.children[node], tree.odds[node], strict=True))
        total: Number = 0
        rest: Number = 1
        for child in ordered[node]:
            chance = odds[child]
            rest -= chance
            if child < inner:
                floor = Fraction(alpha - total - rest * high) / chance
                ceiling = Fraction(beta - total - rest * low) / chance
                value = visit(child, max(floor, low), min(ceiling, high))
            else:
                value = values[child] = leaves[child - inner]
            total += chance * value
            note("update", node, child, total, alpha, beta)
            most, least = total + rest * high, total + rest * low
            if passes(alpha, most) or passes(least, beta):
                is_high = passes(least, beta)
                total = least if is_high else most
                cut(node, child, total, is_high, alpha, beta)
                break
        note("return", node, -1, total, alpha, beta)
        return simplest(total)

    visit(0, *(rules.bounds or (-inf, inf)))
    return work
