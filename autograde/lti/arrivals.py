"""The queue of launches that need a place on the roster or a paper.

Whichever of them takes the lock serves all who wait for that exam, so a crowd shares the work. A
row stays until it has been served, so if that process is killed the next one finishes.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from autograde.course.exams import CourseExam
from autograde.course.latecomers import seat_latecomers
from autograde.course.roster import Member
from autograde.course.store import Course
from autograde.errors import BusyError
from autograde.lti.accounts import account_from, changing_accounts, student_of
from autograde.lti.enrolments import set_enrolled
from autograde.lti.matching import enter_accounts
from autograde.lti.messages import Person

# A launch that waits longer is told to come back, since it keeps a worker from other pages.
PATIENCE_SECONDS = 10
_SECONDS_BETWEEN_LOOKS = 0.004
# Students' saves wait while so many papers are stored.
_MOST_AT_ONCE = 100


def arrive(course: Course, context: int, issuer: str, person: Person, exam: CourseExam) -> None:
    """Enrol a student and give them a paper, as far as either can be done without a doubt.

    It raises `BusyError` if their turn does not come in time.
    """
    row = (exam.number, issuer, msgspec.json.encode(person))
    with _unsynced(course), course.transaction():
        set_enrolled(course, context, [person.sub], is_active=True)
        own = course.db.execute("INSERT INTO lti_arrivals VALUES (NULL, ?, ?, ?)", row).lastrowid
    deadline = time.monotonic() + PATIENCE_SECONDS
    try:
        while _is_queued(course, own):
            with suppress(BusyError), changing_accounts(course, patience=0):
                if _is_queued(course, own):
                    _serve(course, exam)
                continue
            if time.monotonic() >= deadline:
                raise BusyError("Papers are being added just now.")
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    except Exception:
        # A row that cannot be served must not stop those who come later.
        course.db.execute("DELETE FROM lti_arrivals WHERE number = ?", (own,))
        raise


@contextmanager
def _unsynced(course: Course) -> Iterator[None]:
    """Write without waiting for the disk. After a power cut, nobody is in the queue anyway."""
    course.db.execute("PRAGMA synchronous = NORMAL")
    try:
        yield
    finally:
        course.db.execute("PRAGMA synchronous = FULL")


def _is_queued(course: Course, number: int | None) -> bool:
    query = "SELECT 1 FROM lti_arrivals WHERE number = ?"
    return bool(course.db.execute(query, (number,)).fetchone())


def _serve(course: Course, exam: CourseExam) -> None:
    query = "SELECT number, issuer, person FROM lti_arrivals WHERE exam = ? ORDER BY number LIMIT ?"
    rows = course.db.execute(query, (exam.number, _MOST_AT_ONCE)).fetchall()
    accounts = [
        account_from(issuer, msgspec.json.decode(person, type=Person)) for _, issuer, person in rows
    ]

    def enrol() -> list[Member]:
        enter_accounts(course, accounts)
        members = (student_of(course, account.issuer, account.sub) for account in accounts)
        return list({member.number: member for member in members if member}.values())

    seat_latecomers(course, exam, enrol)
    query = "DELETE FROM lti_arrivals WHERE exam = ? AND number <= ?"
    with _unsynced(course):
        course.db.execute(query, (exam.number, rows[-1][0]))
