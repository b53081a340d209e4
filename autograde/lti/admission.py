"""What a student's launch opens: their own paper, or else a few words on why not."""

from contextlib import ExitStack
from typing import NamedTuple

from autograde.course.exams import CourseExam
from autograde.course.latecomers import has_closed_for
from autograde.course.offers import Offer, offers_of
from autograde.course.roster import Member
from autograde.course.seats import bring_in_step, is_in_step, paper_of
from autograde.course.shown_papers import is_shown
from autograde.course.store import Course
from autograde.errors import BusyError
from autograde.exam.reading import identity_of, read_store
from autograde.exam.records import Paper, now
from autograde.exam.schedule import standing
from autograde.exam.store import Store
from autograde.language import say
from autograde.lti.accounts import account_of, student_of
from autograde.lti.arrivals import arrive
from autograde.lti.contexts import Context
from autograde.lti.enrolments import is_enrolled, set_enrolled
from autograde.lti.messages import Person
from autograde.lti.platforms import Platform
from autograde.responses.paper_index import IndexedPapers

# The papers of each exam for feedback, by its identity. They are only ever added to.
_papers_read: dict[str, list[Paper]] = {}


class Admission(NamedTuple):
    """The token of a student's paper link, or else the `reason` for none, in their language."""

    token: str = ""
    reason: str = ""


def admit(
    course: Course, context: Context, platform: Platform, person: Person, exam: CourseExam
) -> Admission:
    """Let a student in to their paper. A latecomer is first put on the roster and given one.

    For a student who has a paper it writes nothing. Call it outside any transaction.
    """
    offer = offers_of(course)[exam.number]
    if person.role != "student" or context.state != "connected" or offer == "off":
        return _refusal(say("This exam is not available just now."))
    user = (platform.issuer, person.sub)
    if admission := _as_things_stand(course, user, exam, offer, is_final=False):
        if not is_enrolled(course, context.number, person.sub):
            set_enrolled(course, context.number, [person.sub], is_active=True)
        return admission
    try:
        arrive(course, context.number, platform.issuer, person, exam)
    except BusyError:
        return _refusal(say("Your paper is being prepared."), say("Try again in a minute."))
    admission = _as_things_stand(course, user, exam, offer, is_final=True)
    return admission or _refusal(say("No paper could be found for you."), _ask())


def _as_things_stand(
    course: Course, user: tuple[str, str], exam: CourseExam, offer: Offer, *, is_final: bool
) -> Admission | None:
    """Return a user's admission, or None if they may yet get a place on the roster or a paper."""
    if (member := student_of(course, *user)) is None:
        return _without_student(course, user)
    if member.has_left:
        return _off_the_list()
    with ExitStack() as views:
        store = views.enter_context(read_store(exam.folder))
        if _lacks_something(course, member, exam, store):
            views.close()
            bring_in_step(course, exam)
            store = views.enter_context(read_store(exam.folder))
        if paper := paper_of(course, member, exam, store):
            admission = _to_paper(store, paper, offer)
        elif is_final or is_in_step(course, exam, store):
            return _without_paper(store, member, offer)
        else:
            return None
    # A tie that was undone meanwhile must not give away the paper's new link.
    still = student_of(course, *user)
    return admission if still and still.number == member.number and not still.has_left else None


def _lacks_something(course: Course, member: Member, exam: CourseExam, store: Store) -> bool:
    """Whether a student's paper has no link yet, or not the extra time that the course gives."""
    if (paper := paper_of(course, member, exam, store)) is None:
        return False
    plan = store.sittings.schedule()
    extra = plan.waiting_extra.get(paper.student, plan.course_extra.get(paper.student, ""))
    return extra != member.extra or store.sittings.token_of(paper.number) is None


def _to_paper(store: Store, paper: Paper, offer: Offer) -> Admission | None:
    plan, progress = store.sittings.schedule(), store.sittings.progress(paper.number)
    if not is_shown(store, paper, offer, standing(plan, paper.student, progress, now()), _papers):
        return _on_paper()
    token = store.sittings.token_of(paper.number)
    return Admission(token) if token else None


def _papers(store: Store) -> list[Paper]:
    identity = identity_of(store)
    if len(_papers_read.get(identity, ())) != store.paper_count():
        _papers_read[identity] = IndexedPapers(store.papers())
    return _papers_read[identity]


def _without_student(course: Course, user: tuple[str, str]) -> Admission | None:
    if (account := account_of(course, *user)) is None or account.student:
        return None
    if account.state == "ignored":
        return _off_the_list()
    return _refusal(
        say("Your instructor needs to confirm your place on the class list."),
        say("You have done nothing wrong."),
        say("Let them know that you are waiting, then open this again."),
    )


def _without_paper(store: Store, member: Member, offer: Offer) -> Admission | None:
    plan = store.sittings.schedule()
    if offer == "feedback" or plan.on_paper:
        return _on_paper()
    return _refusal(say("This exam has closed."), _ask()) if has_closed_for(plan, member) else None


def _on_paper() -> Admission:
    return _refusal(say("This exam is sat on paper."), say("There is no feedback for you yet."))


def _off_the_list() -> Admission:
    return _refusal(say("You are not on the class list."), _ask())


def _ask() -> str:
    return say("Ask your instructor.")


def _refusal(*sentences: str) -> Admission:
    return Admission(reason=" ".join(sentences))
