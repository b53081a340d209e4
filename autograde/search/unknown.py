"""For which values of an unknown leaf alpha-beta prunes a given leaf."""

from collections.abc import Collection
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from autograde.errors import TreeError
from autograde.search.alphabeta import alphabeta
from autograde.search.rules import Rules
from autograde.tree.model import Tree
from autograde.tree.numbers import Number, plain

MAX_LEAVES = 1024


class Interval(NamedTuple):
    """An end that is None is unbounded."""

    low: Number | None
    high: Number | None
    low_closed: bool
    high_closed: bool

    def as_json(self) -> dict[str, Any]:
        low, high = (None if end is None else str(end) for end in (self.low, self.high))
        return self._asdict() | {"low": low, "high": high}

    def describe(self, letter: str) -> str:
        """`x ≤ 2`, `1 < x < 4`, `x = 3` or `any x`."""
        below, above = "<≤"[self.low_closed], "<≤"[self.high_closed]
        if self.low is None:
            return f"any {letter}" if self.high is None else f"{letter} {above} {plain(self.high)}"
        if self.high is None:
            return f"{letter} {'>≥'[self.low_closed]} {plain(self.low)}"
        if self.low == self.high:
            return f"{letter} = {plain(self.low)}"
        return f"{plain(self.low)} {below} {letter} {above} {plain(self.high)}"


def pruning_range(tree: Tree, rules: Rules, unknown: Collection[int], node: int) -> list[Interval]:
    """The real values, given to the leaves at the positions `unknown`, for which `node` is cut.

    Alpha-beta only compares leaves, so its path can change only where the unknown passes a known
    one. One search at each of those values, and one in each gap, is therefore exact.
    """
    if not rules.is_alphabeta or tree.has_vectors:
        raise TreeError("an unknown leaf needs alphabeta on plain numbers, with no chance nodes.")
    if len(tree.leaves) > MAX_LEAVES:
        raise TreeError(f"a tree with an unknown is over the limit of {MAX_LEAVES:,} leaves.")
    known = sorted({leaf for position, leaf in enumerate(tree.numbers) if position not in unknown})
    pieces = []
    for low, high in pairwise([None, *known, None]):
        pieces.append(Interval(low, high, False, False))
        if high is not None:
            pieces.append(Interval(high, high, True, True))

    def is_pruned(piece: Interval) -> bool:
        value = _inside(piece)
        leaves = (value if n in unknown else leaf for n, leaf in enumerate(tree.leaves))
        return alphabeta(Tree(tree.shape, tuple(leaves)), rules).values[node] is None

    runs = [list(run) for holds, run in groupby(pieces, is_pruned) if holds]
    return [
        Interval(run[0].low, run[-1].high, run[0].low_closed, run[-1].high_closed) for run in runs
    ]


def _inside(piece: Interval) -> Number:
    if piece.low is None:
        return 0 if piece.high is None else piece.high - 1
    return piece.low + 1 if piece.high is None else Fraction(piece.low + piece.high, 2)
