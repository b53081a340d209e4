"""The course's first page, with its drafts and exams, and the page of its settings."""

from typing import NamedTuple

from flask import Blueprint, render_template, request

from autograde.course.drafts import drafts_of
from autograde.course.exams import CourseExam
from autograde.course.jobs.records import live_jobs
from autograde.course.offers import Offer, offers_of
from autograde.course.put_away import exams_put_away
from autograde.course.roster import student_count
from autograde.course.seats import Seating, bring_all_in_step, seating_of
from autograde.course.settings import MAX_ADDRESS, MAX_TITLE, change_settings
from autograde.course.store import Course
from autograde.errors import ExamError
from autograde.exam.records import now
from autograde.exam.schedule import Schedule
from autograde.online.class_list import Headcount, headcount
from autograde.studio.service import current_course, studio
from autograde.studio.student_links import address_of, address_warnings
from autograde.web.forms import Outcome, acting

pages = Blueprint("home", __name__)


class _ExamRow(NamedTuple):
    """An exam in the list. With `has_answers`, some came from a file or a scan."""

    exam: CourseExam
    offer: Offer
    schedule: Schedule
    headcount: Headcount
    seating: Seating
    has_answers: bool


def _row(course: Course, exam: CourseExam, offer: Offer) -> _ExamRow:
    with studio().course.served(exam).reading() as store:
        has_answers = bool(store.load_count() or store.scans.count())
        schedule, count = store.sittings.schedule(), headcount(store)
    return _ExamRow(exam, offer, schedule, count, seating_of(course, exam), has_answers)


@pages.get("/")
def overview() -> str:
    """List the drafts and the exams, the latest first. A new course is shown its first steps."""
    shelf = studio().course.shelf()
    rows, faults = [], dict(shelf.faults)
    with current_course() as course:
        notices, offers = bring_all_in_step(course), offers_of(course)
        away = exams_put_away(course)
        for exam in reversed(shelf.exams):
            try:
                rows.append(_row(course, exam, offers[exam.number]))
            except ExamError as error:
                faults[exam.name] = error.message
        return render_template(
            "studio/home.html",
            rows=[row for row in rows if row.exam.number not in away],
            put_away=[row.exam for row in rows if row.exam.number in away],
            faults=faults,
            notices=notices,
            drafts=drafts_of(course.folder),
            jobs=live_jobs(course),
            students=student_count(course),
            is_named=bool(course.setting("title")),
            against_practice=studio().exams_against_practice(),
            now=now(),
        )


@pages.get("/settings")
def settings() -> str:
    """Show the form for the course's name and address."""
    with current_course() as course:
        return render_template(
            "studio/settings.html",
            title=course.setting("title"),
            address=course.setting("address"),
            warnings=address_warnings(address_of(course)),
            longest_title=MAX_TITLE,
            longest_address=MAX_ADDRESS,
        )


@pages.post("/settings")
@acting("studio.home.settings")
def save_settings() -> Outcome:
    """Store the course's name and address."""
    with current_course() as course:
        change_settings(course, request.form.get("title", ""), request.form.get("address", ""))
    return Outcome("The course's settings are saved.")
