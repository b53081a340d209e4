"""Giving papers at once to students who arrive at an online exam without one."""

from collections.abc import Callable

from msgspec.structs import replace

from autograde.course.exams import CourseExam
from autograde.course.roster import Member, members_changed_after, roster_version
from autograde.course.seats import (
    bring_in_step,
    held_in_step,
    note_in_step,
    paper_of,
    seats_of,
)
from autograde.course.store import Course
from autograde.exam.records import Paper, now
from autograde.exam.schedule import Schedule, has_passed
from autograde.exam.store import Store
from autograde.issuing.newcomers import Enrolled
from autograde.workflow.late_papers import storing
from autograde.workflow.online_papers import issue_online


def has_closed_for(plan: Schedule, member: Member) -> bool:
    """Whether it is too late for a student who has no paper, even with their extra time."""
    with_extra = replace(plan, course_extra={member.id: member.extra})
    return has_passed(with_extra.closes_for(member.id), now())


def seat_latecomers(course: Course, exam: CourseExam, enrol: Callable[[], list[Member]]) -> None:
    """Give a paper to each of the students whom `enrol` returns, and may first put on the roster.

    Nobody gets one who may have one already. The exam is left in step, as a rule without going
    through the whole class. If `add` is storing papers just now, it raises `BusyError`.
    """
    with storing(exam.folder, patience=0), held_in_step(course, exam) as (store, in_step_at):
        members = enrol()
        version = roster_version(course)
        free = _unseated_papers(course, exam, store)
        unowned = Enrolled(free, ())
        late = [
            member
            for member in members
            if _needs_paper(course, exam, store, member) and not _may_own(member, unowned)
        ]
        extra = {member.id: member.extra for member in late if member.extra}
        papers = issue_online(store, [member.student for member in late], extra) if late else []
        # Only a change to someone who has or may have a paper could put the exam out of step.
        is_upset = any(
            paper_of(course, member, exam, store) or _may_own(member, unowned)
            for member in members_changed_after(course, in_step_at, version)
        )
        with course.transaction():
            for member, paper in zip(late, papers, strict=True):
                row = (member.number, exam.number, paper.number, paper.student)
                course.db.execute("INSERT INTO seats VALUES (?, ?, ?, ?)", row)
            if not is_upset:
                note_in_step(course, exam, store, version, sum(not p.is_open for p in free))
    if is_upset:
        bring_in_step(course, exam)


def _unseated_papers(course: Course, exam: CourseExam, store: Store) -> list[Paper]:
    """Return the papers of an exam in step that are nobody's. As a rule they are its last."""
    query = "SELECT count(*), coalesce(max(paper), 0) FROM seats WHERE exam = ?"
    count, last = course.db.execute(query, (exam.number,)).fetchone()
    first, seats = (last + 1, {}) if count == last else (1, seats_of(course, exam))
    return [store.paper(n) for n in range(first, store.paper_count() + 1) if n not in seats]


def _needs_paper(course: Course, exam: CourseExam, store: Store, member: Member) -> bool:
    """Whether a student has no paper, could still sit one, and has an id that no other's has."""
    plan = store.sittings.schedule()
    if member.has_left or plan.on_paper or has_closed_for(plan, member):
        return False
    query = "SELECT 1 FROM seats WHERE exam = ? AND id = ?"
    is_id_taken = course.db.execute(query, (exam.number, member.id)).fetchone()
    return not is_id_taken and paper_of(course, member, exam, store) is None


def _may_own(member: Member, unowned: Enrolled) -> bool:
    return bool(unowned.papers_of(member.student) or unowned.namesakes_of(member.student))
