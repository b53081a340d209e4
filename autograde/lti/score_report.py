"""How an exam's marks are getting on, and what an instructor can ask of the sender."""

from collections import Counter
from typing import NamedTuple

from autograde.course.store import Course
from autograde.lti.columns import Column, change_column, columns_of, lookup_of
from autograde.lti.contexts import Context, contexts_of
from autograde.lti.placements import placements_of
from autograde.lti.platforms import platforms_of
from autograde.lti.score_queue import (
    Entry,
    Obstacle,
    Place,
    State,
    change_entry,
    entries_at,
    entry_of,
)

_NO_COLUMN = (
    "The gradebook has no column for this exam. Check that its activity is saved, takes a grade, "
    "and was not first made for another exam."
)


class Target(NamedTuple):
    """A context in which an exam is placed, with one of its columns there, if it has any."""

    context: Context
    place: Place
    column: Column | None
    fault: str


class Row(NamedTuple):
    """A student's entry. One who is in none of the contexts has no `target`."""

    target: Target | None
    entry: Entry


def placed_exams(course: Course) -> set[int]:
    """Return the numbers of the exams that are placed anywhere."""
    return {placement.exam for placement in placements_of(course)}


def targets_of(course: Course, exam: int) -> list[Target]:
    """List where an exam's marks go, or would."""
    issuers = {platform.number: platform.issuer for platform in platforms_of(course)}
    placed = {placement.context for placement in placements_of(course) if placement.exam == exam}
    targets = []
    for context in contexts_of(course):
        if context.number not in placed or context.platform not in issuers:
            continue
        place = Place(issuers[context.platform], context.number, exam, 0)
        columns = [each for each in columns_of(course, context.number) if each.exam == exam]
        is_connected = context.state == "connected"
        for column in columns:
            fault = column.fault if is_connected else ""
            targets.append(Target(context, place._replace(column=column.number), column, fault))
        if not columns:
            lookup = lookup_of(course, context.number)
            fault = (lookup.fault or _NO_COLUMN) if is_connected and lookup.made else ""
            targets.append(Target(context, place, None, fault))
    return targets


def rows_of(course: Course, exam: int) -> list[Row]:
    """List each student of each target, and then those with a paper who are in none."""
    rows = [
        Row(target, entry)
        for target in targets_of(course, exam)
        for entry in _entries_of(course, target)
    ]
    listed = {row.entry.id for row in rows}
    query = """SELECT students.id, name FROM seats JOIN students ON number = student
        WHERE exam = ? AND NOT has_left ORDER BY number"""
    seated = course.db.execute(query, (exam,))
    return rows + [
        Row(None, Entry("", id_, name, "outside")) for id_, name in seated if id_ not in listed
    ]


def _entries_of(course: Course, target: Target) -> list[Entry]:
    entries = entries_at(course, target.place)
    is_connected = target.context.state == "connected"
    if is_connected and target.column:
        return entries
    hold: Obstacle = "no column" if is_connected else "unconnected"
    return [each._replace(hold=hold) if each.state == "queued" else each for each in entries]


def tally(rows: list[Row]) -> Counter[State]:
    """Count the rows in each state."""
    return Counter(row.entry.state for row in rows)


def has_failures(course: Course, exam: int) -> bool:
    """Whether any of an exam's marks is refused, or cannot reach its column. It is quick if not."""
    query = "SELECT 1 FROM lti_scores WHERE line_item = ? AND fault != '' AND stopped != ''"
    for target in targets_of(course, exam):
        # An activity may have been deleted on purpose, or be meant to take no grade.
        if target.fault not in ("", _NO_COLUMN):
            return True
        is_suspect = course.db.execute(query, (target.place.column,)).fetchone()
        if is_suspect and any(each.state == "failed" for each in _entries_of(course, target)):
            return True
    return False


def has_another_s_grade(course: Course, issuer: str, sub: str) -> bool:
    """Whether any gradebook may hold, for a user, the mark of a paper that is not theirs."""
    places = [target.place for exam in placed_exams(course) for target in targets_of(course, exam)]
    entries = (entry_of(course, place, sub) for place in places if place.issuer == issuer)
    return any(entry.has_another_s_grade for entry in entries if entry)


def try_again(course: Course, exam: int) -> None:
    """End every wait, and queue the marks that were refused."""
    query = """UPDATE lti_scores SET stopped = '', fault = '', tries = 0, retry_at = stamp + 1
        WHERE line_item = ? AND fault != ''"""
    with course.transaction():
        for target in targets_of(course, exam):
            course.db.execute(query, (target.place.column,))
            _hurry(course, target, send_at=0)


def ask_for_check(course: Course, exam: int) -> None:
    """Have the exam's columns looked up again, and read back."""
    with course.transaction():
        for target in targets_of(course, exam):
            _hurry(course, target, is_check_wanted=True)


def _hurry(course: Course, target: Target, **values: object) -> None:
    query = "UPDATE lti_lookups SET next_at = 0 WHERE context = ?"
    course.db.execute(query, (target.context.number,))
    if target.column:
        change_column(course, target.column, check_at=0, **values)


def send_anyway(course: Course, rows: list[Row]) -> None:
    """Have these marks sent once, whatever the gradebook holds."""
    with course.transaction():
        for target, entry in rows:
            if target:
                change_entry(course, target.place.column, entry.sub, is_forced=True, stopped="")
