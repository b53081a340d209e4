"""Sign-ins, and the owner's link. Each is a row, so that ending one ends it in every process."""

import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from autograde.course.staff import OWNER, StaffMember, make_owner, staff_numbered
from autograde.course.store import Course
from autograde.errors import CourseError

SIGN_IN_LASTS = timedelta(days=30)
OWNER_LINK_LASTS = timedelta(minutes=30)
_TOKEN_BYTES = 32


class SignIn(NamedTuple):
    """A member's sign-in in one browser.

    It `may_reset` their password, without the present one, just after the owner's link made it.
    """

    token: str
    member: StaffMember
    may_reset: bool


def digest_of(token: str) -> str:
    """Return what is stored of a token. It cannot be turned back into one."""
    return sha256(token.encode(errors="replace")).hexdigest()


def time_in(span: timedelta = timedelta()) -> str:
    """Return the time so long from now, as it is stored."""
    return (datetime.now(UTC) + span).isoformat(timespec="seconds")


def start_sign_in(course: Course, member: StaffMember, *, is_by_link: bool = False) -> SignIn:
    """Make a sign-in for a member. It is void if their password has changed meanwhile."""
    token = secrets.token_urlsafe(_TOKEN_BYTES)
    course.db.execute("DELETE FROM sign_ins WHERE made <= ?", (time_in(-SIGN_IN_LASTS),))
    query = """INSERT INTO sign_ins SELECT ?, number, ?, ? FROM members
        WHERE number = ? AND password_hash = ? AND NOT is_removed"""
    values = (digest_of(token), time_in(), is_by_link, member.number, member.password_hash)
    course.db.execute(query, values)
    return SignIn(token, member, may_reset=is_by_link)


def sign_in_with(course: Course, token: str) -> SignIn | None:
    """Return the sign-in that has this token, unless it has ended."""
    query = "SELECT member, is_by_link AND made > ? FROM sign_ins WHERE digest = ? AND made > ?"
    values = (time_in(-OWNER_LINK_LASTS), digest_of(token), time_in(-SIGN_IN_LASTS))
    for number, may_reset in course.db.execute(query, values).fetchall():
        # They may have been removed between the two readings.
        with suppress(CourseError):
            return SignIn(token, staff_numbered(course, number), bool(may_reset))
    return None


def end_sign_in(course: Course, token: str) -> None:
    """End one sign-in, for every copy of its cookie."""
    course.db.execute("DELETE FROM sign_ins WHERE digest = ?", (digest_of(token),))


def new_owner_link(course: Course) -> str:
    """Return the token of a link that signs the owner in once. The first call makes the owner."""
    token = secrets.token_urlsafe(_TOKEN_BYTES)
    with course.transaction():
        make_owner(course)
        course.db.execute("DELETE FROM owner_links WHERE expires <= ?", (time_in(),))
        values = (digest_of(token), time_in(OWNER_LINK_LASTS))
        course.db.execute("INSERT INTO owner_links VALUES (?, ?)", values)
    return token


def use_owner_link(course: Course, token: str) -> StaffMember | None:
    """Use up an owner's link and return the owner, or None if the link does not work."""
    query = "DELETE FROM owner_links WHERE digest = ? AND expires > ?"
    is_good = course.db.execute(query, (digest_of(token), time_in())).rowcount
    return staff_numbered(course, OWNER) if is_good else None
