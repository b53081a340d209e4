"""Putting a student's rows in the order in which they were submitted."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

_SLASHED = re.compile(r"\s*(\d\d?)[/.-](\d\d?)[/.-]\d{2,4}")


def day_orders(stamps: Iterable[str]) -> set[bool]:
    """The readings that a file's dates allow: True for day first, False for month first."""
    orders = {True, False}
    for stamp in stamps:
        if match := _SLASHED.match(stamp):
            orders -= {False} if int(match[1]) > 12 else {True} if int(match[2]) > 12 else set()
    return orders or {True, False}


def time_order(stamps: Sequence[str], orders: set[bool]) -> list[int] | None:
    """The positions of `stamps`, earliest first; None if that is unreadable or ambiguous."""
    results = []
    for day_first in sorted(orders):
        try:
            times = [_seconds(stamp, day_first) for stamp in stamps]
        except (ValueError, OverflowError, ArithmeticError):
            return None
        results.append(sorted(range(len(stamps)), key=times.__getitem__))
    return results[0] if results[0] == results[-1] else None


def _seconds(stamp: str, day_first: bool) -> float:
    from dateutil.parser import parse

    if re.fullmatch(r"\d{5,13}([.,]\d+)?", stamp):
        return float(stamp.replace(",", "."))  # A spreadsheet's day number, or Unix time.
    moment = parse(
        stamp[:100],
        default=datetime(2000, 1, 1),
        dayfirst=day_first and bool(_SLASHED.match(stamp)),
        tzinfos=lambda name, offset: offset or 0,
    )
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
