"""The forms on the Students pages that say whose a paper is."""

from flask import Blueprint, abort, request

from autograde.course.exams import CourseExam
from autograde.course.roster import MAX_STUDENTS, member_numbered
from autograde.course.seats import bring_all_in_step, seating_of, take_onto_roster
from autograde.course.seats_in_doubt import settle_paper, untie_paper
from autograde.errors import CourseError
from autograde.studio.service import current_course, studio
from autograde.web.forms import Outcome, acting
from autograde.words import counted

pages = Blueprint("papers", __name__)


def _exam_of_form() -> CourseExam:
    for exam in studio().course.shelf().exams:
        if exam.number == request.form.get("from_exam", type=int):
            return exam
    raise CourseError("that exam is no longer in the course.")


@pages.post("/students/take")
@acting("studio.roster.overview")
def take() -> Outcome:
    """Take the students of one exam onto the roster."""
    exam = _exam_of_form()
    with current_course() as course:
        added = counted(len(take_onto_roster(course, exam).new), "student")
        notices = bring_all_in_step(course)
        if in_doubt := seating_of(course, exam).strangers:
            papers = counted(in_doubt, "paper is", "papers are")
            notices.append(f"{papers} in doubt. Say below whose each is.")
    return Outcome(f"Added {added} to the roster from “{exam.label}”.", notices)


@pages.post("/students/whose")
@acting("studio.roster.overview")
def settle() -> Outcome:
    """Say whose a paper in doubt is: a student's on the roster, or someone's who is `new`."""
    exam, paper = _exam_of_form(), request.form.get("paper", 0, int)
    owner = None if request.form.get("owner") == "new" else request.form.get("owner", 0, int)
    with current_course() as course:
        member = settle_paper(course, exam, paper, owner)
        notices = bring_all_in_step(course)
    added = ", who is added to the roster" if owner is None else ""
    return Outcome(f"That paper of “{exam.label}” belongs to student {member.id}{added}.", notices)


@pages.post(f"/students/<int(max={MAX_STUDENTS}):number>/untie")
@acting("studio.roster.student")
def untie(number: int) -> Outcome:
    """Take back the word that a paper is this student's."""
    exam = _exam_of_form()
    with current_course() as course:
        member = member_numbered(course, number) or abort(404, "The roster has no such student.")
        untie_paper(course, exam, member)
        notices = bring_all_in_step(course)
    return Outcome(f"That paper of “{exam.label}” no longer belongs to {member.id}.", notices)
