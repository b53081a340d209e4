"""Which exams are on the students' pages. None is until an instructor puts it there."""

from collections import defaultdict
from typing import Literal, TypeAlias

from autograde.course.exams import CourseExam
from autograde.course.put_away import exams_put_away
from autograde.course.seats import bring_in_step
from autograde.course.store import Course
from autograde.errors import Confirm, CourseError
from autograde.exam.records import now
from autograde.exam.schedule import Schedule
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

    `confirm` is asked first if that would at once show students anything, or could change marks.
    """
    if exam.number in exams_put_away(course):
        raise CourseError("this exam is put away. Bring it back first.")
    if offer != offers_of(course)[exam.number] and (doubts := _doubts(exam, offer)):
        confirm(doubts)
    bring_in_step(course, exam, afresh=True)
    # The schedule comes first, so that an exam for paper is never offered while it takes answers.
    if offer != "off":
        schedule(exam.folder, on_paper=offer == "feedback")
    course.db.execute("INSERT OR REPLACE INTO offers VALUES (?, ?)", (exam.number, offer))
    bring_in_step(course, exam)


def leaves_practice_on(plan: Schedule) -> bool:
    """Whether students could use the stepper while they answer under this schedule."""
    return plan.practice == "on" and not plan.has_closed_for_all(now())


def _doubts(exam: CourseExam, offer: Offer) -> list[str]:
    with open_store(exam.folder) as store:
        plan, moment = store.sittings.schedule(), now()
        has_files, is_answered_online = store.load_count() > 0, store.sittings.save_count() > 0
    doubts = []
    if offer == "online" and moment >= plan.opens:
        doubts.append(
            "Students can open their papers as soon as you do this. To have them wait, first set "
            "an opening time in the schedule."
        )
    if offer == "online" and leaves_practice_on(plan):
        doubts.append(
            "This exam's schedule leaves practice on, and the stepper solves any tree that a "
            "student pastes in."
        )
    is_sat_elsewhere = has_files or plan.on_paper
    if offer == "online" and is_sat_elsewhere and not plan.has_closed_for_all(moment):
        doubts.append(
            "What a student saves online replaces the answer that they gave on paper. For an exam "
            "that was sat on paper, choose “Feedback only”."
        )
    if offer == "feedback" and moment >= plan.opens and plan.has_released_feedback(moment):
        doubts.append(
            "The schedule has released the feedback, so students can see their marks and the "
            "solutions as soon as you do this. To have them wait, first hold the feedback."
        )
    if offer == "feedback" and is_answered_online and not plan.has_closed_for_all(moment):
        doubts.append("Students have saved answers online, and could then save no more.")
    return doubts
