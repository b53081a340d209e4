"""Links that let a member choose a password: to join the staff, or after forgetting theirs.

A link's token is worked out from the sign-in of whoever made it. So that browser can show the link
again, though the database cannot.
"""

import hmac
import secrets
from base64 import urlsafe_b64encode
from datetime import timedelta
from typing import NamedTuple

from autograde.course.sign_ins import SignIn, digest_of, time_in
from autograde.course.staff import StaffMember, change_details, change_password, staff_numbered
from autograde.course.store import Course
from autograde.errors import CourseError

INVITATION_LASTS = timedelta(days=7)


class Invitation(NamedTuple):
    """A link that still works. Its `token` is empty to all but the sign-in that made it."""

    expires: str
    token: str


def _token(maker: SignIn, salt: str) -> str:
    signed = hmac.digest(maker.token.encode(), salt.encode(), "sha256")
    return urlsafe_b64encode(signed).decode().rstrip("=")


def invite(course: Course, member: StaffMember, maker: SignIn) -> None:
    """Make a link for a member, in place of any that they have."""
    if member.is_owner:
        raise CourseError("the owner's link is the one that the studio prints when it starts.")
    salt = secrets.token_hex(16)
    digest, expires = digest_of(_token(maker, salt)), time_in(INVITATION_LASTS)
    query = "INSERT OR REPLACE INTO invitations VALUES (?, ?, ?, ?, ?)"
    course.db.execute(query, (member.number, digest, salt, maker.member.number, expires))


def revoke_invitation(course: Course, member: StaffMember) -> None:
    """Stop a member's link from working, or refuse if that is too late."""
    query = "DELETE FROM invitations WHERE member = ?"
    if not course.db.execute(query, (member.number,)).rowcount:
        raise CourseError("that link has been used or revoked already.")


def open_invitations(course: Course, reader: SignIn) -> dict[int, Invitation]:
    """Return the links that still work, by the number of their member."""
    query = "SELECT member, digest, salt, expires FROM invitations WHERE expires > ?"
    found = {}
    for member, digest, salt, expires in course.db.execute(query, (time_in(),)):
        token = _token(reader, salt)
        found[member] = Invitation(expires, token if digest_of(token) == digest else "")
    return found


def invited_by(course: Course, token: str) -> StaffMember | None:
    """Return the member whose link this is, if it still works. That does not use it up."""
    query = "SELECT member FROM invitations WHERE digest = ? AND expires > ?"
    row = course.db.execute(query, (digest_of(token), time_in())).fetchone()
    return staff_numbered(course, row[0]) if row else None


def accept_invitation(
    course: Course, token: str, name: str, email: str, password: str
) -> StaffMember:
    """Use a link up, and store what its member chose. After a refusal the link still works."""
    with course.transaction():
        if (member := invited_by(course, token)) is None:
            raise CourseError("this link no longer works. Ask an instructor for a new one.")
        return change_password(course, change_details(course, member, name, email), password)
