"""A student's own page: their open work, what is coming, and their released feedback.

It reads only their own papers, and shows nothing that those papers' pages would not.
"""

from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, current_app, render_template, request
from flask.typing import ResponseReturnValue

from autograde.catalogues import Language
from autograde.course.exams import CourseExam
from autograde.course.offers import Offer, offers_of
from autograde.course.roster import Member, member_with_link
from autograde.course.seats import bring_in_step, is_in_step, paper_of
from autograde.course.shown_papers import is_shown
from autograde.course.store import Course
from autograde.errors import AutogradeError, ExamError
from autograde.exam.records import Cover, Paper
from autograde.exam.schedule import Standing
from autograde.exam.sittings import stamp
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.language import ENGLISH, say, speaking
from autograde.online.attempts import standing_at
from autograde.online.visibility import cover_for
from autograde.studio.service import current_course, studio
from autograde.web.paper_status import TimeOffered, time_offered
from autograde.web.served_exam import ServedExam
from autograde.web.service import EXAM, FAILURES_PER_ADDRESS, PER_LINK, arrival, limit
from autograde.web.totals import Total, total_of

# Marking is most of this page's work, so earlier exams are marked only on request.
MARKS_AT_FIRST = 3

pages = Blueprint("student_home", __name__)


class Work(NamedTuple):
    """One of a student's papers. `sitting` is the time that they would have, if it is timed.

    One that `is_missed` is timed and closed before they started it, so it has no feedback to come.
    """

    cover: Cover
    token: str
    place: Standing
    opens: str
    sitting: TimeOffered | None
    total: Total | None
    is_missed: bool
    issued: str


@pages.get("/s/<token>")
def overview(token: str) -> ResponseReturnValue:
    """Show the page of the student whose link this is."""
    with current_course() as course:
        offers, exams = offers_of(course), studio().course.shelf().exams
        offered = [exam for exam in exams if offers[exam.number] != "off"]
        with speaking(shared_language(offered or exams)):
            if (member := member_with_link(course, token)) is None:
                return _refusal()
            limit(PER_LINK, "student", str(member.number))
            works, is_whole = _works(course, member, offered, offers)
            # A link that was replaced meanwhile must not give away the papers' new ones.
            if member_with_link(course, token) is None:
                return _refusal()
            return render_template(
                "studio/student_home.html",
                title=course.title,
                member=member,
                works=works,
                is_whole=is_whole,
                has_practice=_has_practice(),
            )


@pages.before_app_request
def _bring_extra_time() -> None:
    """Give an exam the course's extra time before a paper is shown, if no page has done so yet."""
    served: ServedExam | None = request.environ.get(EXAM)
    if request.endpoint != "students.page" or served is None:
        return
    with suppress(AutogradeError), current_course() as course:
        for exam in studio().course.shelf().exams:
            if exam.folder == served.folder:
                _keep_in_step(course, exam, served)


def _refusal() -> ResponseReturnValue:
    limit(FAILURES_PER_ADDRESS)
    message = say("This link does not open a page. Check that it is whole, or ask for a new one.")
    return render_template("error.html", status=404, message=message), 404


def shared_language(exams: list[CourseExam]) -> Language:
    """Return the language of these exams, or English if they differ."""
    languages = {}
    for exam in exams:
        with suppress(ExamError):
            language = studio().course.served(exam).language
            languages[language.code] = language
    return languages.popitem()[1] if len(languages) == 1 else ENGLISH


def _has_practice() -> bool:
    try:
        return studio().allows_practice()
    except ExamError:
        return False


def _keep_in_step(course: Course, exam: CourseExam, served: ServedExam) -> None:
    with served.reading() as store:
        is_behind = not is_in_step(course, exam, store)
    if is_behind:
        bring_in_step(course, exam)


def _works(
    course: Course, member: Member, exams: list[CourseExam], offers: dict[int, Offer]
) -> tuple[list[Work], bool]:
    """List a student's work, the latest exam first, and say whether every exam could be read."""
    works: list[Work] = []
    is_whole = True
    for exam in reversed(exams):
        marked = sum(work.total is not None for work in works)
        wants_mark = marked < MARKS_AT_FIRST or "marks" in request.args
        try:
            served = studio().course.served(exam)
            _keep_in_step(course, exam, served)
            with served.reading() as store:
                paper = paper_of(course, member, exam, store)
                work = paper and _work(served, store, paper, offers[exam.number], wants_mark)
        except AutogradeError as error:
            current_app.logger.error("A student's page lacks %s: %s", exam.name, error)
            is_whole = False
        else:
            works += [work] if work else []
    return works, is_whole


def _work(
    served: ServedExam, store: Store, paper: Paper, offer: Offer, wants_mark: bool
) -> Work | None:
    """Return what a student's page shows of a paper, or None if it shows nothing."""
    plan, place = store.sittings.schedule(), standing_at(store, paper, arrival())
    if not is_shown(store, paper, offer, place, served.papers):
        return None
    total = None
    if place.shows != "nothing" and wants_mark:
        marker = Marker(store, only=paper.student, papers=served.papers(store))
        total = total_of(marker.mark(paper.student))
    if (token := store.sittings.token_of(paper.number)) is None:
        raise ExamError("a paper has no link. Choose again how the exam is offered.")
    start = max(plan.opens, stamp(arrival()))
    is_to_start = plan.minutes and place.state in ("early", "ready")
    sitting = time_offered(plan, paper.student, start) if is_to_start else None
    is_missed = place.state == "closed" and place.is_sealed and not plan.on_paper
    cover, issued = cover_for(store, paper), store.exam.issued
    return Work(cover, token, place, plan.opens, sitting, total, is_missed, issued)
