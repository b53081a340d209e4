"""Exams that are put away: kept whole, but out of everyone's way until they are brought back."""

from autograde.course.exams import CourseExam
from autograde.course.store import Course
from autograde.errors import Confirm
from autograde.exam.reading import read_store
from autograde.exam.records import now
from autograde.online.class_list import has_marks, headcount


def exams_put_away(course: Course) -> set[int]:
    """Return the numbers of the exams that are put away."""
    return {number for (number,) in course.db.execute("SELECT exam FROM put_away")}


def exams_out_of_term(course: Course) -> set[int]:
    """Return the numbers of those that were not kept in the term when they were put away."""
    query = "SELECT exam FROM put_away WHERE NOT is_in_term"
    return {number for (number,) in course.db.execute(query)}


def put_away(course: Course, exam: CourseExam, confirm: Confirm, *, is_in_term: bool) -> None:
    """Put an exam away, and take it off the students' pages.

    `confirm` is asked first if that could change totals, or someone may be sitting it.
    """
    if doubts := _doubts(exam, is_in_term=is_in_term):
        confirm(doubts)
    with course.transaction():
        course.db.execute("UPDATE offers SET offer = 'off' WHERE exam = ?", (exam.number,))
        query = "INSERT OR REPLACE INTO put_away VALUES (?, ?)"
        course.db.execute(query, (exam.number, is_in_term))


def bring_back(course: Course, exam: CourseExam) -> None:
    """List an exam again. It stays off the students' pages until it is offered."""
    course.db.execute("DELETE FROM put_away WHERE exam = ?", (exam.number,))


def _doubts(exam: CourseExam, *, is_in_term: bool) -> list[str]:
    with read_store(exam.folder) as store:
        plan, count = store.sittings.schedule(), headcount(store)
        is_marked = has_marks(store, store.papers())
    doubts = []
    if count.unsubmitted and not (plan.on_paper or plan.has_closed_for_all(now())):
        doubts.append("It has not closed, and some students have begun it but not submitted.")
    if is_marked and not is_in_term:
        doubts.append("It has marks, which will no longer count in the term's totals.")
    return doubts
