"""Putting a student's rows in the order in which they were submitted."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from autograde.exam.records import Response
from autograde.responses.timestamps import Stamp, is_earlier, likely_order

# One loading of a file of answers: the file's name, and its rows.
Load: TypeAlias = tuple[str, list[Response]]
# The `day_orders` of each file.
Orders: TypeAlias = Mapping[str, set[bool]]


class Arrival(NamedTuple):
    """When a row reached the store: after how many loads, and whether as part of the next one.

    A row that is not from a file was saved on the web or scanned. Arrivals sort by time.
    """

    loads_before: int
    is_from_file: bool


class TimedRow(NamedTuple):
    """A row, and when it reached the store."""

    arrival: Arrival
    row: Response


class Rivals(NamedTuple):
    """Two rows with different answers, of which neither is known to be the later."""

    counted: Response
    other: Response


def in_order(entries: list[TimedRow], orders: Orders) -> tuple[list[TimedRow], Rivals | None]:
    """Return the entries, earliest first, and any two rows whose order matters but is unknown.

    `entries` are in the order of arrival, which holds where a row has no time.
    """
    is_one_line = len({(arrival, row.line) for arrival, row in entries}) == 1
    if is_one_line or not any(entry.row.submitted for entry in entries):
        return entries, None
    ordered = _by_time(entries, orders)
    if not _rivals(ordered, orders):
        return ordered, None
    # Mending or deleting a row and loading its file again must settle the matter.
    replaced, current = _replaced_and_current(entries)
    ordered = _by_time(current, orders)
    return replaced + ordered, _rivals(ordered, orders)


def by_arrival(entries: list[TimedRow]) -> list[list[TimedRow]]:
    """Split entries into the runs that arrived together."""
    return [list(run) for _, run in groupby(entries, key=lambda entry: entry.arrival)]


def is_known_earlier(first: Response, second: Response, orders: Orders) -> bool:
    """Whether both rows have times, which show that `first` came before `second`."""
    if not (first.submitted and second.submitted):
        return False
    return is_earlier(_stamp(first, orders), _stamp(second, orders))


def _stamp(row: Response, orders: Orders) -> Stamp:
    return Stamp(row.submitted or "", orders[row.source])


def _by_time(entries: list[TimedRow], orders: Orders) -> list[TimedRow]:
    """Sort the entries by time as a whole if that can be done, and otherwise load by load."""
    if whole := _sorted(entries, orders):
        return whole
    ordered = []
    for run in by_arrival(entries):
        ordered += _sorted(run, orders) or run
    return ordered


def _sorted(entries: Sequence[TimedRow], orders: Orders) -> list[TimedRow] | None:
    """Sort entries by time, or return None if their times cannot be compared.

    A row with no time stays after all that arrived before it.
    """
    timed = [position for position, entry in enumerate(entries) if entry.row.submitted]
    order = likely_order([_stamp(entries[position].row, orders) for position in timed])
    if order is None:
        return None
    rank_of = {timed[index]: rank for rank, index in enumerate(order)}
    highest_so_far = -1
    for position in range(len(entries)):
        rank = rank_of.setdefault(position, highest_so_far)
        highest_so_far = max(highest_so_far, rank)
    return [entries[position] for position in sorted(range(len(entries)), key=rank_of.__getitem__)]


def _replaced_and_current(entries: list[TimedRow]) -> tuple[list[TimedRow], list[TimedRow]]:
    """Split off the rows whose file, as last loaded, has no row with their time."""
    last_arrival = {row.source: arrival for arrival, row in entries}
    kept = {
        (row.source, row.submitted)
        for arrival, row in entries
        if arrival == last_arrival[row.source]
    }
    replaced, current = [], []
    for entry in entries:
        if (entry.row.source, entry.row.submitted) in kept:
            current.append(entry)
        else:
            replaced.append(entry)
    return replaced, current


def _rivals(ordered: list[TimedRow], orders: Orders) -> Rivals | None:
    """Find a row that counts for some column, and another with a claim to that column."""
    winners: dict[str, TimedRow] = {}
    for entry in ordered:
        for column, text in entry.row.cells.items():
            if text or column not in winners or _can_clear(entry.row, winners[column].row):
                winners[column] = entry
    for entry in reversed(ordered):
        row = entry.row
        for column, text in row.cells.items():
            winner = winners[column]
            differs = text != winner.row.cells[column] or row.paper != winner.row.paper
            has_claim = differs and (text or _can_clear(row, winner.row))
            if has_claim and not _gives_way(entry, winner, orders):
                return Rivals(winner.row, row)
    return None


def _can_clear(row: Response, other: Response) -> bool:
    """Whether an empty cell of `row`, if it were the later, would take away the other's answer."""
    return row.source == other.source or (row.is_drawn and other.is_drawn)


def _gives_way(entry: TimedRow, winning: TimedRow, orders: Orders) -> bool:
    """Whether it is certain that the winning row comes after the other."""
    row, winner = entry.row, winning.row
    if not (row.submitted or winner.submitted):
        return True
    if entry.arrival == winning.arrival:
        return row.line == winner.line or is_known_earlier(row, winner, orders)
    if row.submitted == winner.submitted:
        # The same submission in another file, or in the same file again, has been mended.
        return True
    if not (row.submitted and winner.submitted):
        # An older version of a file has no claim against a newer one.
        return row.source != winner.source or entry.arrival < winning.arrival
    return is_known_earlier(row, winner, orders)
