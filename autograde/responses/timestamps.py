"""Telling which of two timestamps is the later, and when that cannot be told."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from autograde.responses.moments import TIME_OF_DAY, Moment, day_first_in, read_moment

# No two clocks on earth are further apart.
_WIDEST_ZONE_GAP = 26 * 3600


class Stamp(NamedTuple):
    """A timestamp as it was written, with the `day_orders` of its file."""

    text: str
    orders: set[bool]


def day_orders(stamps: Iterable[str]) -> set[bool]:
    """The readings that a file's dates allow: True for day first, False for month first."""
    shown = {order for order in map(day_first_in, stamps) if order is not None}
    return shown or {True, False}


def is_earlier(first: Stamp, second: Stamp) -> bool:
    """Whether `first` is before `second` however the two are read."""
    readings = list(product(first.orders, second.orders))
    if first.orders == second.orders:
        readings = [(order, order) for order in first.orders]
    return all(
        _ends_before(read_moment(first.text, ours), read_moment(second.text, theirs))
        for ours, theirs in readings
    )


def _ends_before(first: Moment | None, second: Moment | None) -> bool:
    if first is None or second is None or first.scale != second.scale:
        return False
    margin = 0 if first.zone == second.zone else _WIDEST_ZONE_GAP
    is_apart = first.end + margin <= second.start and first.start < second.start
    return is_apart and first.scale != TIME_OF_DAY


def likely_order(stamps: Sequence[Stamp]) -> list[int] | None:
    """The positions of `stamps` by when each starts; None if that is unreadable or ambiguous.

    Stamps that overlap are put in order too, so check what matters with `is_earlier`.
    """
    results = []
    for choose in (min, max):
        read = (read_moment(stamp.text, choose(stamp.orders)) for stamp in stamps)
        moments = [moment for moment in read if moment is not None]
        if len(moments) < len(stamps) or len({moment.scale for moment in moments}) > 1:
            return None
        starts = [moment.start for moment in moments]
        results.append(sorted(range(len(stamps)), key=starts.__getitem__))
    return results[0] if results[0] == results[-1] else None


def time_order(stamps: Sequence[str], orders: set[bool]) -> list[int] | None:
    """The positions of `stamps`, earliest first; None if that is unreadable or ambiguous.

    Stamps that are written alike keep their order.
    """
    read = [Stamp(text, orders) for text in stamps]
    order = likely_order(read)
    steps = pairwise(read[position] for position in order or ())
    return order if all(a == b or is_earlier(a, b) for a, b in steps) else None
