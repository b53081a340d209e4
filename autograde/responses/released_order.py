"""The order in which rows loaded before format 3 of `exam.db` were marked.

It misreads some times. It is kept so that a stored exam keeps its marks; where the true order gives
other answers, the student goes to review. Nothing here may change.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import groupby

from autograde.responses.row_order import Entry, Orders

_SLASHED = re.compile(r"\s*(\d\d?)[/.-](\d\d?)[/.-]\d{2,4}")


def released_day_orders(stamps: Iterable[str]) -> set[bool]:
    """The readings that a file's dates allowed: True for day first, False for month first."""
    orders = {True, False}
    for match in filter(None, map(_SLASHED.match, stamps)):
        if int(match[1]) > 12:
            orders.discard(False)
        elif int(match[2]) > 12:
            orders.discard(True)
    return orders or {True, False}


def in_released_order(entries: list[Entry], orders: Orders) -> list[Entry]:
    """By timestamp where every row has one, and otherwise load by load."""
    groups = [entries]
    if not all(row.submitted for _, row in entries):
        groups = [list(group) for _, group in groupby(entries, key=lambda entry: entry[0])]
    ordered = []
    for group in groups:
        stamps = [row.submitted for _, row in group if row.submitted]
        if len(stamps) == len(group) and len(set(stamps)) > 1:
            readings = set[bool]().union(*(orders[row.source] for _, row in group))
            if order := _time_order(stamps, readings):
                group = [group[position] for position in order]
        ordered += group
    return ordered


def _time_order(stamps: Sequence[str], orders: set[bool]) -> list[int] | None:
    results = []
    for day_first in sorted(orders):
        try:
            times = [_seconds(stamp, day_first) for stamp in stamps]
        except (ValueError, ArithmeticError):
            return None
        results.append(sorted(range(len(stamps)), key=times.__getitem__))
    return results[0] if results[0] == results[-1] else None


def _seconds(stamp: str, day_first: bool) -> float:
    from dateutil.parser import parse

    if re.fullmatch(r"\d{5,13}([.,]\d+)?", stamp):
        return float(stamp.replace(",", "."))
    moment = parse(
        stamp[:100],
        default=datetime(2000, 1, 1),
        dayfirst=day_first and bool(_SLASHED.match(stamp)),
        tzinfos=lambda name, offset: offset or 0,
    )
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
