"""Sets of numbers, as intervals that are sorted and do not touch."""

from collections.abc import Iterable, Sequence
from math import ceil, floor, inf
from typing import Any, NamedTuple

from autograde.tree.numbers import Number, plain


class Interval(NamedTuple):
    """The numbers between two ends. A closed end is included, and None is unbounded."""

    low: Number | None
    high: Number | None
    low_closed: bool
    high_closed: bool

    def as_json(self) -> dict[str, Any]:
        """Return the fields, with exact numbers as text."""
        low, high = (None if end is None else str(end) for end in (self.low, self.high))
        return self._asdict() | {"low": low, "high": high}

    def describe(self, letter: str) -> str:
        """Write the interval as a condition: `x ≤ 2`, `1 < x < 4`, `x = 3` or `any x`."""
        below = "≤" if self.low_closed else "<"
        above = "≤" if self.high_closed else "<"
        if self.low is None:
            return f"any {letter}" if self.high is None else f"{letter} {above} {plain(self.high)}"
        if self.high is None:
            return f"{letter} {'≥' if self.low_closed else '>'} {plain(self.low)}"
        if self.low == self.high:
            return f"{letter} = {plain(self.low)}"
        return f"{plain(self.low)} {below} {letter} {above} {plain(self.high)}"

    def holds(self, number: Number) -> bool:
        """Tell whether the number lies in the interval."""
        low, high = self.low, self.high
        is_above_low = low is None or low < number or (low == number and self.low_closed)
        is_below_high = high is None or number < high or (high == number and self.high_closed)
        return is_above_low and is_below_high


EVERY_NUMBER = Interval(None, None, low_closed=False, high_closed=False)


def _start(interval: Interval) -> tuple[Number | float, bool]:
    """Sorts intervals by where they start. A closed end starts before an open one."""
    return -inf if interval.low is None else interval.low, not interval.low_closed


def _stop(interval: Interval) -> tuple[Number | float, bool]:
    """Sorts intervals by where they stop. It is above `_start` unless the interval is empty."""
    return inf if interval.high is None else interval.high, interval.high_closed


def union(intervals: Iterable[Interval]) -> list[Interval]:
    """Return the numbers in any of the intervals, which may be empty, overlap or be unsorted."""
    merged: list[Interval] = []
    for interval in sorted(intervals, key=_start):
        if _start(interval) >= _stop(interval):
            continue
        if not merged or _stop(merged[-1]) < _start(interval):
            merged.append(interval)
        elif _stop(merged[-1]) < _stop(interval):
            merged[-1] = merged[-1]._replace(high=interval.high, high_closed=interval.high_closed)
    return merged


def intersection(first: Sequence[Interval], second: Sequence[Interval]) -> list[Interval]:
    """Return the numbers that are in both sets."""
    common = []
    in_first = in_second = 0
    while in_first < len(first) and in_second < len(second):
        one, other = first[in_first], second[in_second]
        later, sooner = max(one, other, key=_start), min(one, other, key=_stop)
        if _start(later) < _stop(sooner):
            common.append(Interval(later.low, sooner.high, later.low_closed, sooner.high_closed))
        if sooner is one:
            in_first += 1
        else:
            in_second += 1
    return common


def whole_numbers(intervals: Iterable[Interval]) -> list[Interval]:
    """Return the integers in a set, as closed intervals with no two adjacent."""
    runs: list[Interval] = []
    for interval in intervals:
        first, last = _first_integer(interval), _last_integer(interval)
        if first is not None and last is not None and first > last:
            continue
        run = Interval(first, last, first is not None, last is not None)
        if runs and first is not None and runs[-1].high == first - 1:
            runs[-1] = runs[-1]._replace(high=run.high, high_closed=run.high_closed)
        else:
            runs.append(run)
    return runs


def _first_integer(interval: Interval) -> int | None:
    if interval.low is None:
        return None
    return ceil(interval.low) if interval.low_closed else floor(interval.low) + 1


def _last_integer(interval: Interval) -> int | None:
    if interval.high is None:
        return None
    return floor(interval.high) if interval.high_closed else ceil(interval.high) - 1


def write_range(intervals: Iterable[Interval], letter: str) -> str:
    """Write a set as keys do, such as `x <= 2 or x > 5`, or `none`."""
    text = " or ".join(interval.describe(letter) for interval in intervals)
    return text.replace("≤", "<=").replace("≥", ">=") or "none"
