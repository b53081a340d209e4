"""Deep linking: a teacher picks an exam or a practice topic for an activity."""

from fractions import Fraction

from flask import abort, make_response, render_template, request
from flask.typing import ResponseReturnValue

from autograde.course.activity import NO_MEMBER, add_entry
from autograde.course.exams import CourseExam
from autograde.course.offers import Offer, offers_of, set_offer
from autograde.course.put_away import exams_put_away
from autograde.course.store import Course
from autograde.errors import AutogradeError
from autograde.exam.marks import json_number, total
from autograde.lti.contexts import connected_context
from autograde.lti.deep_links import Pick, signed_reply
from autograde.lti.messages import Launch
from autograde.lti.placements import identity_of, note_pick
from autograde.studio.lti.framing import posting_to
from autograde.studio.lti.launch_pages import launch_of, launch_routes, launch_url, notice
from autograde.studio.online_card import ways_to_go_on
from autograde.studio.service import current_course, studio
from autograde.web.forms import Unconfirmed, is_confirmed, sentence
from autograde.web.practice import topic_name
from autograde.workflow.practice_recipes import topics
from autograde.workflow.schedule import schedule

_OFFERS: dict[str, Offer] = {"online": "online", "feedback": "feedback"}
_DONE = {"online": "put “{}” online", "feedback": "offered “{}” for feedback only"}

public = launch_routes("picker")


def picker_page(course: Course, ticket: str, refusal: str = "") -> str:
    """List what can be picked."""
    return render_template(
        "lti/picker.html",
        ticket=ticket,
        exams=_exams_to_pick(course),
        offers=offers_of(course),
        topics=topics(),
        refusal=refusal,
    )


@public.post("/open/<ticket>")
def pick(ticket: str) -> ResponseReturnValue:
    """Take a teacher's choice, and return the page that posts it to the platform."""
    with current_course() as course:
        launch = launch_of(course, ticket)
        context = connected_context(course, launch)
        if context is None or launch.picking is None or launch.person.role != "teacher":
            return notice("for teachers", 403)
        try:
            is_topic = "topic" in request.form
            picked = _topic() if is_topic else _exam(course, launch, context.number)
        except Unconfirmed as question:
            return render_template("lti/picker_doubts.html", question=question)
        except AutogradeError as error:
            return picker_page(course, ticket, sentence(error.message)), 400
        reply = signed_reply(course, launch, launch.picking, picked, launch_url(course))
    page = render_template(
        "lti/picked.html", title=picked.title, reply=reply, back=launch.picking.return_url
    )
    return posting_to(make_response(page), launch.platform.origins)


def _exams_to_pick(course: Course) -> list[CourseExam]:
    """List the exams that are not put away, the latest first."""
    away = exams_put_away(course)
    return [exam for exam in reversed(studio().course.shelf().exams) if exam.number not in away]


def _topic() -> Pick:
    if (topic := request.form["topic"]) not in topics():
        abort(400, "There is no such topic. Go back and choose one from the list.")
    return Pick(f"Practice: {topic_name(topic)}", {"topic": topic})


def _exam(course: Course, launch: Launch, context: int) -> Pick:
    exams = {exam.number: exam for exam in _exams_to_pick(course)}
    if (exam := exams.get(request.form.get("number", 0, int))) is None:
        raise AutogradeError("that exam is no longer in the studio, or has been put away.")
    offer = _OFFERS.get(request.form.get("offer", ""))
    # Only the studio's staff may change how an exam is offered once students see it.
    if offer and offers_of(course)[exam.number] == "off":
        _show_to_students(course, launch, exam, offer)
    questions = studio().course.served(exam).issued(1)
    points = total([Fraction(item.points) for posed in questions for item in posed.items])
    note_pick(course, context, exam.number)
    return Pick(exam.title, {"exam": identity_of(course, exam.number)}, json_number(points))


def _show_to_students(course: Course, launch: Launch, exam: CourseExam, offer: Offer) -> None:
    def confirm(doubts: list[str]) -> None:
        if not is_confirmed():
            raise Unconfirmed(doubts, ways_to_go_on(studio().course.served(exam), offer))

    done = _DONE[offer].format(exam.label)
    if offer == "online" and "without_practice" in request.form:
        schedule(exam.folder, practice="closed")
        done += ", with practice off while it is open"
    set_offer(course, exam, offer, confirm)
    where = f"a teacher of “{launch.context_title}” in {launch.platform.name}"
    add_entry(course, NO_MEMBER, f"{launch.person.described}, {where}, {done}.", exam.number)
