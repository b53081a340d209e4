"""The staff's pages about who is who: class lists, students who wait, and every match."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from flask import Blueprint, render_template, request

from autograde.course.jobs.tasks import Result, Step, Task, Work
from autograde.course.roster import Member, member_numbered, member_with_id, members_of
from autograde.course.seats import bring_all_in_step
from autograde.course.store import Course
from autograde.errors import CourseError, quote
from autograde.lti import settling
from autograde.lti.accounts import Account, accounts_in, count_accounts
from autograde.lti.contexts import Context
from autograde.lti.enrolments import enrolled_in, no_longer_listed
from autograde.lti.roster_sync import Listing, connected_contexts, listing_of, sync
from autograde.lti.settling import Case
from autograde.studio.jobs import Started, start_job, starting_job
from autograde.studio.service import current_course
from autograde.web.forms import (
    Outcome,
    acting,
    ask_first,
    page_of,
    typed,
)
from autograde.words import counted

pages = Blueprint("people", __name__)
_ask_before_matching = partial(ask_first, button="Match it anyway")

_OVERVIEW, _MATCHES = "studio.lti.overview", "studio.lti.people.matches"
_BACK = Step("Back to learning systems", _OVERVIEW)
_LARGEST_NUMBER = 2**63 - 1


class ReadRoster(Task, frozen=True):
    """Reads the roster of the context with this number."""

    context: int

    def turn(self, exam: int | None) -> str:
        return f"class list {self.context}"

    def ways_out(self) -> Sequence[Step]:
        return [_BACK]

    def run(self, work: Work) -> Result:
        for context, platform in connected_contexts(work.course):
            if context.number == self.context and context.roster_url:
                notices = sync(work.course, context, platform, work.progress)
                students = counted(len(enrolled_in(work.course, context.number)), "student")
                if waiting := count_accounts(work.course, "waiting"):
                    notices.append(f"{counted(waiting, 'student waits', 'students wait')} for you.")
                return Result(f"The class list is read. It has {students}.", notices, [_BACK])
        raise CourseError("That course is no longer connected, or gives no class list.")


class _ClassList(NamedTuple):
    context: Context
    listing: Listing
    students: int
    unlisted: list[Member]


class _Card(NamedTuple):
    lists: list[_ClassList]
    waiting: list[Case]
    likely: list[Case]
    has_settled: bool


@pages.app_template_global("lti_people")
def _card() -> _Card:
    with current_course() as course:
        lists = [
            _ClassList(
                context,
                listing_of(course, context),
                len(enrolled_in(course, context.number)),
                no_longer_listed(course, context.number, platform.issuer),
            )
            for context, platform in connected_contexts(course)
        ]
        waiting = settling.cases_of(course, accounts_in(course, "waiting"))
        settled = count_accounts(course, "matched", "added", "chosen", "ignored")
        return _Card(lists, waiting, settling.likely_cases(course, waiting), settled > 0)


@pages.get("/people")
def matches() -> str:
    """List the accounts that are tied to a student, and those that are ignored."""
    wanted = request.args.get("find", "").strip()
    with current_course() as course:
        members = {member.number: member for member in members_of(course)}
        accounts = accounts_in(course, "matched", "added", "chosen", "ignored")
    rows = [(account, members.get(account.student)) for account in accounts]
    found = [row for row in rows if wanted.casefold() in _searched_text(*row)]
    return render_template("lti/matches.html", rows=page_of(found), found=len(found), wanted=wanted)


def _searched_text(account: Account, member: Member | None) -> str:
    on_roster = (member.id, member.name) if member else ("ignored",)
    return "\n".join((account.label, *account.ids, *on_roster)).casefold()


@pages.post("/people/read")
@starting_job(_OVERVIEW)
def read() -> Started:
    """Read a course's class list now."""
    return start_job("Read the class list", ReadRoster(_number("context")))


@pages.post("/people/settle")
@acting(_OVERVIEW)
def settle() -> Outcome:
    """Say who an account is: a student on the roster, someone `new`, or someone to `ignore`."""
    number, answer = _number("account"), request.form.get("answer")
    with current_course() as course:
        if answer == "ignore":
            return Outcome(f"The account of {settling.ignore(course, number).label} is ignored.")
        if answer == "new":
            member = settling.add_as_new(course, number)
            notices = bring_all_in_step(course)
            return Outcome(f"Student {member.id} is added to the roster.", notices)
        member = _student(course, "answer")
        account, notices = settling.tie(course, number, member, _ask_before_matching)
    return Outcome(f"The account of {account.label} belongs to student {member.id}.", notices)


@pages.post("/people/settle-by-id")
@acting(_OVERVIEW)
def settle_by_id() -> Outcome:
    """Tie an account to the student whose id is typed."""
    student_id = typed("id") or ""
    with current_course() as course:
        if (member := member_with_id(course, student_id)) is None:
            raise CourseError(f"nobody has the id {quote(student_id)}. Copy it from Students.")
        number = _number("account")
        account, notices = settling.tie(course, number, member, _ask_before_matching)
    return Outcome(f"The account of {account.label} belongs to student {member.id}.", notices)


@pages.post("/people/likely")
@acting(_OVERVIEW)
def settle_likely() -> Outcome:
    """Tie each account that has the name of just one student to that student."""
    accounts = counted(_number("count"), "account")
    doubt = f"This matches {accounts} by name. Users may be able to change their own name."
    ask_first([doubt], "Match them")
    with current_course() as course:
        settling.tie_likely(course, _number("last"), _number("count"))
    return Outcome(f"Matched {accounts} by name.")


@pages.post("/people/undo")
@acting(_MATCHES)
def undo() -> Outcome:
    """Take back a match, so that the account waits again."""
    with current_course() as course:
        member = _student(course, "student")
        ask_first(
            [
                f"The links to the papers of student {member.id} will be replaced, so a paper that "
                "is open stops saving. Saved answers stay, and so do marks already sent."
            ],
            "Undo the match",
        )
        account, notices = settling.untie(course, _number("account"), member)
    if account.state == "added":
        notices.append(f"Student {member.id} stays on the roster. Mark them as left if need be.")
    return Outcome(f"The account of {account.label} now waits to be matched.", notices)


@pages.post("/people/reconsider")
@acting(_MATCHES)
def reconsider() -> Outcome:
    """Have an account that was ignored wait again."""
    with current_course() as course:
        account = settling.reconsider(course, _number("account"))
    return Outcome(f"The account of {account.label} now waits to be matched.")


def _number(field: str) -> int:
    number = request.form.get(field, 0, int)
    if not 0 < number <= _LARGEST_NUMBER:
        raise CourseError(settling.CHANGED)
    return number


def _student(course: Course, field: str) -> Member:
    if (member := member_numbered(course, _number(field))) is None:
        raise CourseError(settling.CHANGED)
    return member
