"""The order in which rows loaded before format 3 of `exam.db` were marked.

It misreads some times. It is kept so that a stored exam keeps its marks; where the true order gives
other answers, the student goes to review. What it does must never change.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from autograde.responses.row_order import Orders, TimedRow, by_arrival

_SLASHED = re.compile(r"\s*(?P<first>\d\d?)[/.-](?P<second>\d\d?)[/.-]\d{2,4}")
_MONTHS = 12
_LONGEST_STAMP = 100


def released_day_orders(stamps: Iterable[str]) -> set[bool]:
    """Return the readings that a file's dates allowed: True for day first, False for month."""
    orders = {True, False}
    for date in filter(None, map(_SLASHED.match, stamps)):
        if int(date["first"]) > _MONTHS:
            orders.discard(False)
        elif int(date["second"]) > _MONTHS:
            orders.discard(True)
    return orders or {True, False}


def in_released_order(entries: list[TimedRow], orders: Orders) -> list[TimedRow]:
    """Sort entries by timestamp if every row has one, and otherwise load by load."""
    if all(entry.row.submitted for entry in entries):
        return _by_time(entries, orders)
    return [entry for run in by_arrival(entries) for entry in _by_time(run, orders)]


def _by_time(entries: list[TimedRow], orders: Orders) -> list[TimedRow]:
    """Sort entries by timestamp, or leave them as they are if that cannot be done."""
    stamps = [entry.row.submitted for entry in entries if entry.row.submitted]
    if len(stamps) < len(entries) or len(set(stamps)) < 2:
        return entries
    readings = {reading for entry in entries for reading in orders[entry.row.source]}
    order = _time_order(stamps, readings)
    return [entries[position] for position in order] if order else entries


def _time_order(stamps: Sequence[str], orders: set[bool]) -> list[int] | None:
    """Return the positions of `stamps`, earliest first, if every reading gives the same."""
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
        stamp[:_LONGEST_STAMP],
        default=datetime(2000, 1, 1),
        dayfirst=day_first and bool(_SLASHED.match(stamp)),
        tzinfos=lambda name, offset: offset or 0,
    )
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
