"""Which exams are on the students' pages. None is until an instructor puts it there."""

from collections import defaultdict
from typing import Literal, TypeAlias

from msgspec.structs import replace

from autograde.course.exams import CourseExam
from autograde.course.seats import bring_in_step
from autograde.course.store import Course
from autograde.errors import Confirm
from autograde.exam.records import now
from autograde.exam.store import open_store
from autograde.workflow.schedule import schedule

# With `feedback`, the exam is sat on paper: it takes no answers online.
Offer: TypeAlias = Literal["off", "online", "feedback"]

OFFER_NAMES: dict[Offer, str] = {
    "off": "Not on students' pages",
    "online": "Online",
    "feedback": "Feedback only",
}


def offers_of(course: Course) -> defaultdict[int, Offer]:
    """Return how each exam is offered, by its number. Any number can be looked up."""
    return defaultdict(lambda: "off", course.db.execute("SELECT exam, offer FROM offers"))


def set_offer(course: Course, exam: CourseExam, offer: Offer, confirm: Confirm) -> None:
    """Put an exam on the students' pages, or take it off.

    `confirm` is asked first if students would at once see what has been kept from them.
    """
    if offer == offers_of(course)[exam.number]:
        return
    if doubts := _shown_at_once(exam, offer):
        confirm(doubts)
    bring_in_step(course, exam)
    # The schedule comes first, so that an exam for paper is never offered while it takes answers.
    if offer != "off":
        schedule(exam.folder, on_paper=offer == "feedback")
    course.db.execute("INSERT OR REPLACE INTO offers VALUES (?, ?)", (exam.number, offer))
    bring_in_step(course, exam)


def _shown_at_once(exam: CourseExam, offer: Offer) -> list[str]:
    with open_store(exam.folder) as store:
        plan, moment = store.sittings.schedule(), now()
    if offer == "off" or moment < plan.opens:
        return []
    if offer == "online":
        return [
            "Students can see their questions as soon as you do this. To have them wait, first "
            "set an opening time in the schedule."
        ]
    if replace(plan, on_paper=True).has_released_feedback(moment):
        return [
            "The schedule has released the feedback, so students can see their marks and the "
            "solutions as soon as you do this. To have them wait, first hold the feedback."
        ]
    return []
