"""Putting a student's rows in the order in which they were submitted."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from autograde.exam.records import Response
from autograde.responses.timestamps import Stamp, is_earlier, likely_order

# A row, after the number of the load that brought it.
Entry: TypeAlias = tuple[int, Response]
# The `day_orders` of each file.
Orders: TypeAlias = Mapping[str, set[bool]]


class Rivals(NamedTuple):
    """Two rows with different answers, of which neither is known to be the later."""

    counted: Response
    other: Response


def in_order(entries: list[Entry], orders: Orders) -> tuple[list[Entry], Rivals | None]:
    """The rows, earliest first, and two whose order matters and is not known, if there are such.

    `entries` are in the order loaded, which holds where a row has no time.
    """
    if len({(load, row.line) for load, row in entries}) == 1:
        return entries, None
    if not any(row.submitted for _, row in entries):
        return entries, None
    ordered = _by_time(entries, orders)
    if not _rivals(ordered, orders):
        return ordered, None
    # Mending or deleting a row and loading its file again must settle the matter.
    replaced, current = _replaced_and_current(entries)
    ordered = _by_time(current, orders)
    return replaced + ordered, _rivals(ordered, orders)


def is_known_earlier(first: Response, second: Response, orders: Orders) -> bool:
    """Whether both rows have times, which show that `first` came before `second`."""
    if not (first.submitted and second.submitted):
        return False
    return is_earlier(_stamp(first, orders), _stamp(second, orders))


def _stamp(row: Response, orders: Orders) -> Stamp:
    return Stamp(row.submitted or "", orders[row.source])


def _by_time(entries: list[Entry], orders: Orders) -> list[Entry]:
    """In order of time as a whole if that can be done, and otherwise load by load."""
    if whole := _sorted(entries, orders):
        return whole
    loads = (list(group) for _, group in groupby(entries, key=lambda entry: entry[0]))
    return [entry for load in loads for entry in _sorted(load, orders) or load]


def _sorted(entries: Sequence[Entry], orders: Orders) -> list[Entry] | None:
    """A row with no time stays after all that were loaded before it."""
    timed = [position for position, (_, row) in enumerate(entries) if row.submitted]
    order = likely_order([_stamp(row, orders) for _, row in entries if row.submitted])
    if order is None:
        return None
    rank_of = {timed[index]: rank for rank, index in enumerate(order)}
    ranks, highest = [], -1
    for position in range(len(entries)):
        ranks.append(rank_of.get(position, highest))
        highest = max(highest, ranks[position])
    return [entries[position] for position in sorted(range(len(entries)), key=ranks.__getitem__)]


def _replaced_and_current(entries: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """A row is replaced if its file, as last loaded, has no row with its time."""
    last_load = {row.source: load for load, row in entries}
    kept = {(row.source, row.submitted) for load, row in entries if load == last_load[row.source]}
    return (
        [(load, row) for load, row in entries if (row.source, row.submitted) not in kept],
        [(load, row) for load, row in entries if (row.source, row.submitted) in kept],
    )


def _rivals(ordered: list[Entry], orders: Orders) -> Rivals | None:
    """A row that counts for some column, and another with a claim to that column."""
    counted: dict[str, Entry] = {}
    for load, row in ordered:
        for column, text in row.cells.items():
            if text or column not in counted or _can_clear(row, counted[column][1]):
                counted[column] = load, row
    for entry in reversed(ordered):
        _, row = entry
        for column, text in row.cells.items():
            _, winner = counted[column]
            differs = (text, row.paper) != (winner.cells[column], winner.paper)
            has_claim = differs and (text or _can_clear(row, winner))
            if has_claim and not _gives_way(entry, counted[column], orders):
                return Rivals(winner, row)
    return None


def _can_clear(row: Response, other: Response) -> bool:
    """Whether an empty cell of `row`, if it were the later, would take away the other's answer."""
    return row.source == other.source or (row.is_drawn and other.is_drawn)


def _gives_way(entry: Entry, winning: Entry, orders: Orders) -> bool:
    """Whether it is certain that the winning row comes after the other."""
    (load, row), (winning_load, winner) = entry, winning
    if not (row.submitted or winner.submitted):
        return True
    if load != winning_load:
        # The same submission in another file, or in the same file again, has been mended.
        is_mended = row.submitted == winner.submitted
        if is_mended:
            return True
        if not (row.submitted and winner.submitted):
            # An older version of a file has no claim against a newer one.
            return row.source != winner.source or load < winning_load
    elif row.line == winner.line:
        return True
    return is_known_earlier(row, winner, orders)
