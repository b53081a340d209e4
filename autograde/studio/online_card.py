"""The card on an exam's Class page that puts the exam on the students' pages, or puts it away."""

from functools import partial
from typing import NamedTuple, cast

from flask import Blueprint, request

from autograde.course.offers import OFFER_NAMES, Offer, leaves_practice_on, offers_of, set_offer
from autograde.course.put_away import bring_back, exams_out_of_term, exams_put_away, put_away
from autograde.course.seats import (
    Seating,
    bring_in_step,
    seating_of,
)
from autograde.errors import CourseError
from autograde.exam.records import now
from autograde.studio.service import current_course, named_exam
from autograde.web.forms import Outcome, Unconfirmed, acting, ask_first, is_confirmed
from autograde.web.served_exam import ServedExam
from autograde.web.service import current_exam
from autograde.workflow.schedule import schedule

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


class Place(NamedTuple):
    """Where an exam stands in the course."""

    offer: Offer
    is_put_away: bool
    is_in_term: bool


@pages.app_template_global()
def exam_place() -> Place:
    """Return where the request's exam stands."""
    number = named_exam().number
    with current_course() as course:
        is_in_term = number not in exams_out_of_term(course)
        return Place(offers_of(course)[number], number in exams_put_away(course), is_in_term)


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
            raise Unconfirmed(doubts, ways_to_go_on(current_exam(), chosen))

    if chosen == "online" and "without_practice" in request.form:
        schedule(exam.folder, practice="closed")
    with current_course() as course:
        set_offer(course, exam, chosen, confirm)
    return Outcome(_DONE[chosen].format(exam.label))


def ways_to_go_on(exam: ServedExam, chosen: Offer) -> dict[str, dict[str, str]]:
    """Return the buttons that answer the doubts about an offer, as `Unconfirmed` takes them."""
    if chosen != "online":
        return {"Offer only its feedback": {}}
    ways: dict[str, dict[str, str]] = {"Put it online now": {}}
    with exam.reading() as store:
        if leaves_practice_on(store.sittings.schedule()):
            ways["Put it online, with practice off while it is open"] = {"without_practice": "yes"}
    return ways


@pages.post("/exams/<exam>/put-away")
@acting("overview")
def shelve() -> Outcome:
    """Put the exam away."""
    confirm = partial(ask_first, button="Put it away anyway")
    with current_course() as course:
        put_away(course, named_exam(), confirm, is_in_term="in_term" in request.form)
    return Outcome(f"“{named_exam().label}” is put away. Nothing is deleted.")


@pages.post("/exams/<exam>/bring-back")
@acting("overview")
def restore() -> Outcome:
    """Bring the exam back."""
    with current_course() as course:
        bring_back(course, named_exam())
    return Outcome(f"“{named_exam().label}” is back. Choose below whether students see it.")
