"""Reading each connected context's roster from its platform. It never takes anyone off ours."""

from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

import msgspec

from autograde.course.roster import MAX_STUDENTS
from autograde.course.seats import bring_all_in_step
from autograde.course.sign_ins import time_in
from autograde.course.store import Course
from autograde.errors import AutogradeError, CourseError
from autograde.exam.store import WAIT_SECONDS
from autograde.lti import outbound, scopes
from autograde.lti.accounts import account_from, changing_accounts
from autograde.lti.contexts import Context, contexts_of
from autograde.lti.enrolments import enrolled_in, note_teachers, set_enrolled
from autograde.lti.matching import enter_accounts
from autograde.lti.messages import Person
from autograde.lti.people import role_among
from autograde.lti.platforms import Platform, platforms_of
from autograde.parallel import Progress, no_progress
from autograde.words import counted

READ_EVERY = timedelta(hours=1)
TRIED_AGAIN_AFTER = timedelta(minutes=10)
_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


class Listing(NamedTuple):
    """When a roster was last asked for and last read, and what was wrong the last time."""

    tried: str = ""
    worked: str = ""
    fault: str = ""


class _Context(msgspec.Struct):
    id: str | int | None = None


class _Page(msgspec.Struct):
    members: list[Any]
    context: _Context | None = None


class _Member(msgspec.Struct):
    user_id: str | int
    roles: list[str]
    status: str | None = None
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None
    lis_person_sourcedid: str | int | None = None


def connected_contexts(course: Course) -> list[tuple[Context, Platform]]:
    """List the contexts that are connected, each with its platform, if that is still approved."""
    platforms = {platform.number: platform for platform in platforms_of(course)}
    return [
        (context, platforms[context.platform])
        for context in contexts_of(course)
        if context.state == "connected" and context.platform in platforms
    ]


def listing_of(course: Course, context: Context) -> Listing:
    """Say how the reading of a context's roster last went."""
    query = "SELECT tried, worked, fault FROM lti_listings WHERE context = ?"
    return Listing(*course.db.execute(query, (context.number,)).fetchone() or ())


def sync_due(course: Course) -> None:
    """Read each roster that is newly connected or has not been read lately. Faults are recorded."""
    for context, platform in connected_contexts(course):
        if context.roster_url and _is_due(listing_of(course, context)):
            with suppress(AutogradeError):
                sync(course, context, platform, patience=0)


def sync(
    course: Course,
    context: Context,
    platform: Platform,
    progress: Progress = no_progress,
    patience: float = WAIT_SECONDS,
) -> list[str]:
    """Read a context's roster now, and return any notices. If a page fails, nothing changes."""
    # Taking turns, so that an older listing never follows a newer one.
    with course.lock(f"lti-roster-{context.number}", patience):
        query = """INSERT INTO lti_listings (context, tried) VALUES (?, ?)
            ON CONFLICT (context) DO UPDATE SET tried = excluded.tried"""
        course.db.execute(query, (context.number, time_in()))
        try:
            warning = _read_and_store(course, context, platform, progress)
        except AutogradeError as error:
            query = "UPDATE lti_listings SET fault = ? WHERE context = ?"
            course.db.execute(query, (str(error), context.number))
            raise
        query = "UPDATE lti_listings SET worked = ?, fault = ? WHERE context = ?"
        course.db.execute(query, (time_in(), warning, context.number))
    return ([warning] if warning else []) + bring_all_in_step(course)


def _is_due(listing: Listing) -> bool:
    has_failed = listing.worked < listing.tried or listing.fault
    return listing.tried <= time_in(-(TRIED_AGAIN_AFTER if has_failed else READ_EVERY))


def _read_and_store(
    course: Course, context: Context, platform: Platform, progress: Progress
) -> str:
    """Enter the students of a whole listing. Return a warning if some rows could not be read."""
    # Someone who first launches while the pages are being read may be missing from them.
    enrolled = enrolled_in(course, context.number)
    people, unread = _listed(course, context, platform, progress)
    students = [person for person in people if person.role == "student"]
    teachers = {person.sub for person in people if person.role == "teacher"}
    listed = {person.sub for person in students}
    progress("Matching students", 0, 0)
    with changing_accounts(course, WAIT_SECONDS):
        if context.number not in {each.number for each, _ in connected_contexts(course)}:
            raise CourseError("That course is no longer connected.")
        enter_accounts(course, [account_from(platform.issuer, person) for person in students])
        with course.transaction():
            note_teachers(course, platform.issuer, teachers - listed)
            set_enrolled(course, context.number, listed - enrolled, is_active=True)
            if not unread:
                set_enrolled(course, context.number, enrolled - listed, is_active=False)
    if not unread:
        return ""
    return (
        f"{counted(unread, 'entry', 'entries')} of the class list could not be read, so it is not "
        "known who has gone. Tell the learning system's administrator."
    )


def _listed(
    course: Course, context: Context, platform: Platform, progress: Progress
) -> tuple[list[Person], int]:
    """Return a context's people, and the number of rows that could not be read."""
    people: list[Person | None] = []
    url = context.roster_url
    for page in outbound.pages(course, platform, url, [scopes.ROSTER], accept=_MEDIA_TYPE):
        people += map(_person, _rows(page, context))
        if len(people) > MAX_STUDENTS:
            raise CourseError(f"The class list is over the limit of {MAX_STUDENTS:,} people.")
        progress("Reading the class list", len(people), 0)
    return [each for each in people if each], people.count(None)


def _rows(json: object, context: Context) -> list[Any]:
    with suppress(msgspec.ValidationError):
        page = msgspec.convert(json, _Page)
        if page.context is None or str(page.context.id or context.id) == context.id:
            return page.members
    raise CourseError(
        "The learning system sent something other than this course's class list. Tell its "
        "administrator."
    )


def _person(row: object) -> Person | None:
    """Return a row's person, or None if it cannot be read. One who is not active has no role."""
    try:
        member = msgspec.convert(row, _Member)
    except msgspec.ValidationError:
        return None
    if not (sub := str(member.user_id)):
        return None
    is_active = (member.status or "Active").casefold() == "active"
    return Person(
        sub,
        role_among(member.roles) if is_active else "other",
        member.name or " ".join(filter(None, (member.given_name, member.family_name))),
        member.email or "",
        str(member.lis_person_sourcedid or ""),
    )
