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
    """Return the readings that a file's dates allow: True for day first, False for month first."""
    shown = {order for order in map(day_first_in, stamps) if order is not None}
    return shown or {True, False}


def same_time(first: str | None, second: str | None) -> bool:
    """Whether two timestamps are written alike, but for their spaces."""
    return (first or "").split() == (second or "").split()


def is_earlier(first: Stamp, second: Stamp) -> bool:
    """Whether `first` is before `second` however the two are read."""
    if first.orders == second.orders:
        readings = [(order, order) for order in first.orders]
    else:
        readings = list(product(first.orders, second.orders))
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
    """Return the positions of `stamps` by when each starts, or None if that cannot be told.

    Stamps that overlap are put in order too, so check what matters with `is_earlier`.
    """
    by_month_first = _order_by_start(stamps, prefers_day_first=False)
    by_day_first = _order_by_start(stamps, prefers_day_first=True)
    return by_month_first if by_month_first == by_day_first else None


def _order_by_start(stamps: Sequence[Stamp], *, prefers_day_first: bool) -> list[int] | None:
    """Sort the positions of `stamps`, reading each the preferred way if its file allows that."""
    moments = []
    for stamp in stamps:
        day_first = any(stamp.orders) if prefers_day_first else all(stamp.orders)
        moment = read_moment(stamp.text, day_first)
        if moment is None:
            return None
        moments.append(moment)
    if len({moment.scale for moment in moments}) > 1:
        return None
    return sorted(range(len(moments)), key=lambda position: moments[position].start)


def time_order(stamps: Sequence[str], orders: set[bool]) -> list[int] | None:
    """Return the positions of `stamps`, earliest first, or None if that cannot be told.

    Stamps that are written alike keep their order.
    """
    read = [Stamp(text, orders) for text in stamps]
    order = likely_order(read)
    if order is None:
        return None
    steps = pairwise(read[position] for position in order)
    is_certain = all(earlier == later or is_earlier(earlier, later) for earlier, later in steps)
    return order if is_certain else None
