"""The pages for inviting and removing staff, for giving out parts, and for a marker's own work."""

from typing import NamedTuple

from flask import Blueprint, render_template, request

from autograde.course import staff
from autograde.course.exams import CourseExam
from autograde.course.given_parts import EVERY_PART, Given, give_parts, given_to
from autograde.course.invitations import (
    INVITATION_LASTS,
    invite,
    open_invitations,
    revoke_invitation,
)
from autograde.course.staff import StaffMember, staff_of
from autograde.course.store import Course
from autograde.errors import CourseError, ExamError
from autograde.exam.store import open_store
from autograde.exam.written_parts import WrittenParts
from autograde.studio.service import current_course, named_exam, studio
from autograde.studio.signed_in import current_member, current_sign_in
from autograde.studio.student_links import address_of
from autograde.web.forms import Outcome, Unconfirmed, acting, is_confirmed
from autograde.web.service import current_exam
from autograde.words import listed
from autograde.workflow.marking_page import PartProgress, parts_to_mark

_AS_A = {"instructor": "an instructor", "marker": "a marker"}

pages = Blueprint("staff", __name__)


class _Work(NamedTuple):
    """The parts that someone may mark in one exam. They are None if it cannot be read."""

    exam: CourseExam
    parts: list[PartProgress] | None


def _chosen(course: Course) -> StaffMember:
    """Return the member whom the form names. The number is only compared."""
    for member in staff_of(course):
        if str(member.number) == request.form.get("member"):
            return member
    raise CourseError("that person is no longer on the staff.")


def _colleague(course: Course) -> StaffMember:
    """Return the member whom the form names, so long as that is not its sender."""
    member = _chosen(course)
    if member.number == current_member().number and not member.is_owner:
        raise CourseError("that is you. Ask another instructor to do it.")
    return member


@pages.get("/staff")
def overview() -> str:
    """List the staff, with the form for inviting another."""
    with current_course() as course:
        members = staff_of(course)
        invitations = open_invitations(course, current_sign_in())
        given = {member.number: given_to(course, member) for member in members}
        address = address_of(course)
    return render_template(
        "studio/staff.html",
        staff=members,
        invitations=invitations,
        given=given,
        address=address,
        exams=studio().course.shelf().exams,
        longest_name=staff.MAX_NAME,
        days=INVITATION_LASTS.days,
    )


@pages.post("/staff/invite")
@acting("studio.staff.overview")
def add() -> Outcome:
    """Add someone to the staff, with a link by which they choose their password."""
    name, role = request.form.get("name", ""), request.form.get("role", "")
    with current_course() as course, course.transaction():
        member = staff.add_staff(course, name, role)
        invite(course, member, current_sign_in())
    message = f"There is an invitation for {member.signature}, as {_AS_A[role]}."
    return Outcome(message, query={"invited": str(member.number)})


@pages.post("/staff/link")
@acting("studio.staff.overview")
def new_link() -> Outcome:
    """Make a member a new link, which also serves if they have forgotten their password."""
    with current_course() as course, course.transaction():
        member = _colleague(course)
        invite(course, member, current_sign_in())
    message = f"There is a new link for {member.signature}. Any earlier one no longer works."
    return Outcome(message, query={"invited": str(member.number)})


@pages.post("/staff/revoke")
@acting("studio.staff.overview")
def revoke() -> Outcome:
    """Stop a member's link from working."""
    with current_course() as course, course.transaction():
        member = _chosen(course)
        revoke_invitation(course, member)
    return Outcome(f"The link for {member.signature} no longer works.")


@pages.post("/staff/role")
@acting("studio.staff.overview")
def change_role() -> Outcome:
    """Make a marker an instructor, or an instructor a marker."""
    role = request.form.get("role", "")
    with current_course() as course, course.transaction():
        member = _colleague(course)
        staff.change_role(course, member, role)
        if role == "instructor" and not is_confirmed():
            doubt = f"As an instructor, {member.signature} can see and change every key and mark."
            raise Unconfirmed([doubt], {"Make them an instructor": {}})
    return Outcome(f"The role of {member.signature} is {role} now.")


@pages.post("/staff/remove")
@acting("studio.staff.overview")
def remove() -> Outcome:
    """Take someone off the staff, at once."""
    with current_course() as course, course.transaction():
        member = _colleague(course)
        staff.remove_staff(course, member)
        if not is_confirmed():
            doubt = (
                f"This signs {member.signature} out at once, and ends any links that they made "
                "for staff. The marks that they gave stay."
            )
            raise Unconfirmed([doubt], {"Remove them": {}})
    return Outcome(f"Removed {member.signature} from the staff.")


@pages.app_template_global()
def markers_of_exam() -> list[tuple[StaffMember, Given]]:
    """List every marker, with what they have of this request's exam."""
    with current_course() as course:
        markers = [member for member in staff_of(course) if not member.is_instructor]
        exam = named_exam().number
        return [(marker, given_to(course, marker).get(exam, Given())) for marker in markers]


@pages.post("/exams/<exam>/markers")
@acting("marking.overview")
def give() -> Outcome:
    """Give a marker some of an exam's written parts, or all, in place of what they had."""
    ticked = request.form.getlist("part")
    with current_exam().reading() as store:
        parts = [column for column in WrittenParts(store).columns if column in ticked]
    if set(ticked) - {*parts, EVERY_PART}:
        raise CourseError("this exam has no such written part. Choose again.")
    with current_course() as course, course.transaction():
        member = _chosen(course)
        given = [EVERY_PART] if EVERY_PART in ticked else parts
        give_parts(course, member, named_exam().number, given)
    what = "every written part" if EVERY_PART in ticked else listed(parts) if parts else "nothing"
    return Outcome(f"In this exam, {member.signature} now has {what} to mark.")


@pages.get("/marking")
def own_work() -> str:
    """List what the member has been given to mark, the latest exam first."""
    with current_course() as course:
        given = given_to(course, current_member())
    exams = [exam for exam in studio().course.shelf().exams if exam.number in given]
    work = [_work_in(exam, given[exam.number]) for exam in reversed(exams)]
    return render_template("studio/own_work.html", work=work)


def _work_in(exam: CourseExam, given: Given) -> _Work:
    try:
        with open_store(exam.folder) as store:
            parts = parts_to_mark(store)
    except ExamError:
        return _Work(exam, None)
    return _Work(exam, [part for part in parts if given.includes(part.column)])
