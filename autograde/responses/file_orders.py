"""Whether each file of answers writes its dates with the day or the month first.

A date such as 01/02/2026 does not show that, but another student's row in the same file may.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from autograde.exam.store import Store
from autograde.responses.moments import read_moment
from autograde.responses.released_order import released_day_orders
from autograde.responses.row_order import Load
from autograde.responses.timestamps import day_orders


@dataclass
class FileOrders:
    """The `day_orders` of each file as it was last loaded, and its `released_day_orders`."""

    current: dict[str, set[bool]] = field(default_factory=dict)
    released: dict[str, set[bool]] = field(default_factory=dict)

    def note(self, load: Load) -> None:
        source, rows = load
        stamps = {row.submitted for row in rows if row.submitted}
        self.current[source] = day_orders(stamps)
        self.released[source] = released_day_orders(stamps)


def orders_for_one_student(
    store: Store, own: Sequence[Load], extra: Sequence[Load] = ()
) -> FileOrders | None:
    """Return the orders that the whole class's rows show, or None if this student needs none.

    `own` holds the student's rows, and `extra` any loads that are not stored.
    """
    stamps = {(source, row.submitted) for source, rows in own for row in rows if row.submitted}
    if len(stamps) < 2:
        return None
    # Rows from before format 3 are read by other rules, which may see two readings elsewhere.
    if not (any(_reads_two_ways(stamp) for _, stamp in stamps) or store.old_load_count()):
        return None
    if extra:
        return _orders_of(chain(store.loads(), extra))
    return _stored_orders(store)


def _reads_two_ways(stamp: str) -> bool:
    return read_moment(stamp, day_first=True) != read_moment(stamp, day_first=False)


def _orders_of(loads: Iterable[Load]) -> FileOrders:
    orders = FileOrders()
    for load in loads:
        orders.note(load)
    return orders


# The last result of `_stored_orders`, under all that it depends on.
_latest: dict[object, FileOrders] = {}


def _stored_orders(store: Store) -> FileOrders:
    """Return the orders of the stored files, reading them again only after another is loaded."""
    state = (store.path, store.exam, store.load_count(), tuple(store.latest_digests().items()))
    orders = _latest.get(state)
    if orders is None:
        orders = _orders_of(store.loads())
        _latest.clear()
        _latest[state] = orders
    return orders
