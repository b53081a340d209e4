"""Keeping a table of the marks that are released, for each exam that is placed.

Nothing tells it of a change. It compares each exam's version and the clock with what it last saw.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from autograde.course.exams import CourseExam, shelf_of
from autograde.course.roster import roster_version
from autograde.course.seats import bring_in_step, has_been_offered
from autograde.course.store import Course
from autograde.errors import FAILURES, CourseError
from autograde.exam.reading import contents_version, identity_of, read_store
from autograde.exam.records import Paper
from autograde.exam.schedule import END_OF_TIME, FEEDBACK_WORDS, Schedule, SittingProgress, standing
from autograde.exam.sittings import stamp
from autograde.exam.store import Store
from autograde.lti.marks import Mark
from autograde.lti.placements import placements_of
from autograde.online.totals import Total, Totals

# Why a paper has no mark to send.
Hold: TypeAlias = Literal[
    "", "unoffered", "open", "held", "absent", "awaiting", "review", "pointless"
]

_SECONDS_AFTER_A_FAULT = 60
# Launches write to the same database, so its lock is never held for long.
_ROWS_AT_ONCE = 1000
_LISTED = "SELECT DISTINCT exam FROM lti_marks"


class _Row(NamedTuple):
    paper: int
    id: str
    mark: str
    hold: Hold
    saved: str


class ReleasedMarks:
    """Follows a course's placed exams. Keep it, and nobody is marked twice for the same work."""

    def __init__(self) -> None:
        self._watches: dict[int, _Watch] = {}
        self._not_before: dict[int, float] = {}
        self._is_new = True

    def refresh(self, course: Course, now: float) -> None:
        """Bring the table up to date. An exam that cannot be read has no marks in it."""
        placed = {placement.exam for placement in placements_of(course)}
        # Marks that nobody follows would be out of date if their exam were placed again.
        listed = {number for (number,) in course.db.execute(_LISTED)} if self._is_new else set()
        for number in (listed | self._watches.keys()) - placed:
            self._forget(course, number)
        self._is_new = False
        numbers = [number for number in sorted(placed) if self._not_before.get(number, 0) <= now]
        if new := set(numbers) - self._watches.keys():
            exams = shelf_of(course).exams
            self._watches |= {exam.number: _Watch(exam) for exam in exams if exam.number in new}
        for number in numbers:
            if not self._has_refreshed(course, number, now):
                self._forget(course, number)
                self._not_before[number] = now + _SECONDS_AFTER_A_FAULT

    def _forget(self, course: Course, number: int) -> None:
        course.db.execute("DELETE FROM lti_marks WHERE exam = ?", (number,))
        self._watches.pop(number, None)

    def _has_refreshed(self, course: Course, number: int, now: float) -> bool:
        if number not in self._watches:
            return False
        try:
            self._watches[number].refresh(course, stamp(now))
        except FAILURES:
            return False
        except Exception:
            logging.getLogger("autograde").exception("Exam %d could not be marked", number)
            return False
        return True


class _Watch:
    """One exam. Its rows hold while its `_version` does, from `_since` until `_until`."""

    def __init__(self, exam: CourseExam) -> None:
        self._exam, self._totals = exam, Totals()
        self._version: object = None
        self._since = self._until = ""

    def refresh(self, course: Course, moment: str) -> None:
        exam, is_offered = self._exam, has_been_offered(course, self._exam)
        version = (contents_version(exam.folder), roster_version(course), is_offered)
        if version == self._version and self._since <= moment < self._until:
            return
        self._version = None
        # If someone else is seating the class just now, the next round looks again.
        with suppress(CourseError):
            bring_in_step(course, exam)
            self._version = version
        with read_store(exam.folder) as store:
            query = "SELECT 1 FROM exams WHERE number = ? AND identity = ?"
            if not course.db.execute(query, (exam.number, identity_of(store))).fetchone():
                raise CourseError("Another exam has taken this one's folder.")
            rows = self._rows(store, moment, is_offered=is_offered)
        _store(course, exam.number, rows)

    def _rows(self, store: Store, moment: str, *, is_offered: bool) -> set[_Row]:
        """Return each paper's row, and note when the clock alone may next change one."""
        papers, schedule = store.papers(), store.sittings.schedule()
        everyone, total_of = store.attendance.progress(), self._totals.reader(store, papers)
        rows, times = set(), {END_OF_TIME, schedule.opens, schedule.last_close}
        if schedule.feedback not in FEEDBACK_WORDS:
            times.add(schedule.feedback)
        for paper in (paper for paper in papers if not paper.is_open):
            progress = everyone[paper.number]
            times.add(schedule.deadline_for(paper.student, progress.started))
            mark, hold = _released(schedule, paper, progress, moment, total_of)
            if not is_offered:
                mark, hold = "", "unoffered"
            # The time of a save is kept only with a mark, so that saving writes nothing here.
            rows.add(_Row(paper.number, paper.student, mark, hold, progress.saved if mark else ""))
        self._since, self._until = moment, min(time for time in times if time > moment)
        return rows


def _released(
    schedule: Schedule,
    paper: Paper,
    progress: SittingProgress,
    moment: str,
    total_of: Callable[[Paper, SittingProgress], Total | None],
) -> tuple[str, Hold]:
    """Return a paper's mark, or why it has none. It is marked only if its student may see that."""
    place = standing(schedule, paper.student, progress, moment)
    if place.state not in ("submitted", "closed"):
        return "", "open"
    if not schedule.has_released_feedback(moment):
        return "", "held"
    total = None if place.shows == "nothing" else total_of(paper, progress)
    if total is None:
        return "", "absent"
    if total.is_awaiting:
        return "", "awaiting"
    if total.is_in_review:
        return "", "review"
    mark = Mark.of(total.score, total.max)
    return (mark.text, "") if mark.max > 0 else ("", "pointless")


def _store(course: Course, exam: int, rows: set[_Row]) -> None:
    """Write the rows that have changed. An exam that was restored may have lost papers."""
    query = "SELECT paper, id, mark, hold, saved FROM lti_marks WHERE exam = ?"
    stored = set(map(_Row._make, course.db.execute(query, (exam,))))
    for paper in {row.paper for row in stored} - {row.paper for row in rows}:
        course.db.execute("DELETE FROM lti_marks WHERE exam = ? AND paper = ?", (exam, paper))
    changed = [(exam, *row) for row in sorted(rows - stored)]
    query = "INSERT OR REPLACE INTO lti_marks VALUES (?, ?, ?, ?, ?, ?)"
    for start in range(0, len(changed), _ROWS_AT_ONCE):
        with course.transaction():
            course.db.executemany(query, changed[start : start + _ROWS_AT_ONCE])
