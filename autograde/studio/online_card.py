"""The card on an exam's Class page that puts the exam on the students' pages."""

from typing import NamedTuple, cast

from flask import Blueprint, request

from autograde.course.exams import CourseExam
from autograde.course.offers import OFFER_NAMES, Offer, offers_of, set_offer
from autograde.course.seats import (
    Seating,
    bring_all_in_step,
    bring_in_step,
    seating_of,
    take_onto_roster,
)
from autograde.errors import CourseError
from autograde.exam.records import now
from autograde.studio.service import current_course, named_exam
from autograde.web.forms import Outcome, Unconfirmed, acting, is_confirmed
from autograde.web.service import current_exam
from autograde.words import counted

_DONE: dict[Offer, str] = {
    "off": "“{}” is not on students' pages. A link that leads straight to a paper still works.",
    "online": "“{}” is online, on its students' pages.",
    "feedback": "“{}” is for feedback only. Its students see it once its feedback is released.",
}

pages = Blueprint("online", __name__)


class Card(NamedTuple):
    """What the card shows. With `lacks_length`, a percentage of extra time comes to nothing."""

    offer: Offer
    seating: Seating
    is_released: bool
    lacks_length: bool


@pages.app_template_global()
def online_card() -> Card:
    """Return the card of the request's exam."""
    exam = named_exam()
    with current_course() as course:
        bring_in_step(course, exam)
        offer, seating = offers_of(course)[exam.number], seating_of(course, exam)
    with current_exam().reading() as store:
        plan = store.sittings.schedule()
    is_void = any(map(plan.lacks_length, plan.course_extra.values()))
    return Card(offer, seating, plan.has_released_feedback(now()), is_void)


@pages.post("/exams/<exam>/offer")
@acting("overview")
def offer() -> Outcome:
    """Put the exam online, offer only its feedback, or take it off the students' pages."""
    if request.form.get("offer") not in OFFER_NAMES:
        raise CourseError("choose how the exam is offered.")
    exam, chosen = named_exam(), cast(Offer, request.form["offer"])

    def confirm(doubts: list[str]) -> None:
        if not is_confirmed():
            label = "Put it online now" if chosen == "online" else "Offer only its feedback"
            raise Unconfirmed(doubts, {label: {}})

    with current_course() as course:
        set_offer(course, exam, chosen, confirm)
    return Outcome(_DONE[chosen].format(exam.title))


@pages.post("/exams/<exam>/take-students")
@acting("overview")
def take() -> Outcome:
    """Take the exam's students onto the roster."""
    return take_students(named_exam())


def take_students(exam: CourseExam) -> Outcome:
    """Add an exam's students to the roster, and say who was not added and why."""
    with current_course() as course:
        changes = take_onto_roster(course, exam)
        notices = bring_all_in_step(course)
    notices += [
        f"The paper of {student.id} {why}, so nobody was added for it. If it is someone else's, "
        "add them by hand."
        for student, why in changes.doubtful
    ]
    notices += [
        f"The paper of {row_id} is for {after.name}, but the roster has {before.name} under that "
        "id. If they are one person, give the roster the paper's name."
        for before, after, row_id in changes.renamed
    ]
    notices += [
        f"The paper of {student.id} has the name of another, and nearly its id. Nobody was added "
        "for it."
        for student in changes.repeats
    ]
    added = counted(len(changes.new), "student")
    return Outcome(f"Added {added} to the roster from “{exam.title}”.", notices)
