"""The record of who changed what in a course."""

import re
from datetime import timedelta
from typing import NamedTuple

from autograde.course.sign_ins import time_in
from autograde.course.store import Course

LONGEST_MESSAGE = 1000
# In place of a member's number, for a teacher in a learning system. The message names them.
NO_MEMBER = 0
# Doing the same again within this time, as a draft's autosave does, adds to the last entry.
_SAME_SPELL = timedelta(minutes=30)
_LINK = re.compile(r"https?://\S+|/(?:p|s|studio/join|studio/enter)/[\w-]+")
_MATCHES = "(:member IS NULL OR member = :member) AND (:exam IS NULL OR exam = :exam)"


class Entry(NamedTuple):
    """Something that a member did a number of `times`, between `first` and `last`."""

    member: int
    exam: int | None
    message: str
    first: str
    last: str
    times: int


class Wanted(NamedTuple):
    """Whose entries to list, and of which exam. None stands for all."""

    member: int | None = None
    exam: int | None = None


def add_entry(course: Course, member: int, message: str, exam: int | None = None) -> None:
    """Record what a member did, with any link in the message left out."""
    message = _LINK.sub("(link not kept)", message)
    if len(message) > LONGEST_MESSAGE:
        message = message[: LONGEST_MESSAGE - 1] + "…"
    repeat = """UPDATE activity SET last = ?, times = times + 1
        WHERE number = (SELECT max(number) FROM activity WHERE member = ?)
        AND exam IS ? AND message = ? AND last > ?"""
    now, since = time_in(), time_in(-_SAME_SPELL)
    with course.transaction():
        if not course.db.execute(repeat, (now, member, exam, message, since)).rowcount:
            query = "INSERT INTO activity VALUES (NULL, ?, ?, ?, ?, ?, 1)"
            course.db.execute(query, (member, exam, message, now, now))


def count_entries(course: Course, wanted: Wanted) -> int:
    """Return how many entries there are."""
    query = f"SELECT count(*) FROM activity WHERE {_MATCHES}"
    return int(course.db.execute(query, wanted._asdict()).fetchone()[0])


def latest_entries(course: Course, wanted: Wanted, *, skip: int, most: int) -> list[Entry]:
    """List some of the entries, the latest first."""
    query = f"""SELECT member, exam, message, first, last, times FROM activity WHERE {_MATCHES}
        ORDER BY last DESC, number DESC LIMIT :most OFFSET :skip"""
    rows = course.db.execute(query, wanted._asdict() | {"skip": skip, "most": most})
    return [Entry._make(row) for row in rows]
