"""Finding each placed exam's columns in a gradebook. None is ever created: an activity has one."""

from collections.abc import Callable
from typing import NamedTuple

from autograde.course.store import Course
from autograde.lti.contexts import Context
from autograde.lti.gradebook import Gradebook, LineItem
from autograde.lti.outbound import PlatformError
from autograde.lti.placements import Placement

# A duplicated activity is found by looking again. That is sooner while an exam has no column.
_SECONDS_BETWEEN_LOOKS = 3600
_SECONDS_WHILE_LACKING = 300
_SECONDS_AFTER_A_FAULT = 60
_LONGEST_LABEL = 200
_GONE = (404, 410)


class Column(NamedTuple):
    """A line item that gets an exam's marks. `fault` is what last went wrong with all of it.

    Nothing is sent before `send_at`, or read back before `check_at`. It was last read back at the
    time `checked`. One that `is_unreadable` takes scores, but gives no results.
    """

    number: int
    context: int
    url: str
    exam: int
    label: str
    fault: str
    send_at: float
    check_at: float
    is_check_wanted: bool
    checked: float
    is_unreadable: bool


class Lookup(NamedTuple):
    """The last look at a context's line items, which was `made` for these `placements`."""

    placements: str = ""
    made: float = 0
    next_at: float = 0
    fault: str = ""


def columns_of(course: Course, context: int) -> list[Column]:
    """List the columns of a context that are in use."""
    query = f"""SELECT {", ".join(Column._fields)} FROM lti_columns
        WHERE context = ? AND exam IS NOT NULL ORDER BY number"""
    return [Column._make(row) for row in course.db.execute(query, (context,))]


def change_column(course: Course, column: Column, **values: object) -> None:
    """Store some of a column's fields."""
    settings = ", ".join(f"{name} = ?" for name in values)
    query = f"UPDATE lti_columns SET {settings} WHERE number = ?"
    course.db.execute(query, (*values.values(), column.number))


def lookup_of(course: Course, context: int) -> Lookup:
    """Return the last look at a context's line items, which is empty if there has been none."""
    query = "SELECT placements, made, next_at, fault FROM lti_lookups WHERE context = ?"
    return Lookup(*course.db.execute(query, (context,)).fetchone() or ())


def look_up(
    course: Course,
    gradebook: Gradebook,
    context: Context,
    placements: list[Placement],
    clock: Callable[[], float],
) -> None:
    """Find the columns for a context's placements.

    After a passing fault the known ones stay, unless an activity may have another exam by now.
    """
    try:
        items, fault = _line_items(gradebook, context, placements)
    except PlatformError as error:
        next_at = clock() + max(_SECONDS_AFTER_A_FAULT, error.retry_after)
        with course.transaction():
            if lookup_of(course, context.number).placements != repr(placements):
                _give_up_columns(course, context)
            _keep(course, context, Lookup(repr(placements), clock(), next_at, error.message))
        return
    # Timed from its end, or a slow look would never be fresh enough to send by.
    now = clock()
    identities = dict(course.db.execute("SELECT identity, number FROM exams"))
    rows = [
        (context.number, item.id, exam, (item.label or "")[:_LONGEST_LABEL])
        for item in items
        if (exam := _exam_of(item, placements, identities))
    ]
    is_lacking = {placement.exam for placement in placements} - {exam for _, _, exam, _ in rows}
    next_at = now + (_SECONDS_WHILE_LACKING if is_lacking else _SECONDS_BETWEEN_LOOKS)
    query = """INSERT INTO lti_columns (context, url, exam, label) VALUES (?, ?, ?, ?)
        ON CONFLICT (context, url) DO UPDATE SET exam = excluded.exam, label = excluded.label"""
    with course.transaction():
        _give_up_columns(course, context)
        course.db.executemany(query, rows)
        _keep(course, context, Lookup(repr(placements), now, next_at, fault))


def _give_up_columns(course: Course, context: Context) -> None:
    course.db.execute("UPDATE lti_columns SET exam = NULL WHERE context = ?", (context.number,))


def _keep(course: Course, context: Context, lookup: Lookup) -> None:
    query = "INSERT OR REPLACE INTO lti_lookups VALUES (?, ?, ?, ?, ?)"
    course.db.execute(query, (context.number, *lookup))


def _line_items(
    gradebook: Gradebook, context: Context, placements: list[Placement]
) -> tuple[list[LineItem], str]:
    """Return the line items that are listed or that a launch named, and any refusal of the list."""
    items, fault = [], ""
    try:
        items = gradebook.line_items(context.line_items_url) if context.line_items_url else []
    except PlatformError as error:
        if error.is_temporary:
            raise
        fault = error.message
    # Without a list, a column that is gone looks just like one that gives no results.
    has_list = context.line_items_url and not fault
    for placement in placements:
        url = placement.line_item_url
        is_new = url and not any(_is_of(item, placement) for item in items)
        if is_new and not (has_list and _is_deleted(gradebook, url)):
            items.append(LineItem(url))
    return items, fault


def _is_deleted(gradebook: Gradebook, url: str) -> bool:
    try:
        gradebook.results(url)
    except PlatformError as error:
        if error.is_temporary:
            raise
        return error.status in _GONE
    return False


def _is_of(item: LineItem, placement: Placement) -> bool:
    link = str(item.resource_link_id or "")
    return item.id == placement.line_item_url or (bool(link) and link == placement.resource_link)


def _exam_of(item: LineItem, placements: list[Placement], identities: dict[str, int]) -> int | None:
    """Return the placed exam that a line item is for, unless it and its activity disagree."""
    launched = [placement.exam for placement in placements if _is_of(item, placement)]
    named = identities.get(str(item.resource_id))
    if launched:
        return launched[-1] if named in (None, launched[-1]) else None
    return named if any(placement.exam == named for placement in placements) else None
