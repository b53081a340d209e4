"""The course's staff: their names, emails, roles and passwords.

Call whatever writes inside a transaction.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from typing import Literal, NamedTuple, TypeAlias

from werkzeug.security import check_password_hash, generate_password_hash

from autograde.course.store import Course
from autograde.errors import CourseError

Role: TypeAlias = Literal["instructor", "marker"]
ROLES: tuple[Role, ...] = ("marker", "instructor")

# The number of the member whom the first start makes.
OWNER = 1
MAX_STAFF = 1000
MAX_NAME = 200
MAX_EMAIL = 254
SHORTEST_PASSWORD = 12
LONGEST_PASSWORD = 200
# With a number after it, a name of this length still fits in a marking.
_SIGNED_LENGTH = 52
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_SELECT = "SELECT number, name, signature, email, role, password_hash, is_removed FROM members"


class StaffMember(NamedTuple):
    """One of the staff. Until they choose a password, its hash is empty.

    Their `signature` is their name as their work is recorded, with a number if another has had it.
    """

    number: int
    name: str
    signature: str
    email: str
    role: Role
    password_hash: str
    is_removed: bool

    @property
    def is_owner(self) -> bool:
        return self.number == OWNER

    @property
    def is_instructor(self) -> bool:
        return self.role == "instructor"

    @property
    def has_password(self) -> bool:
        return bool(self.password_hash)


def staff_of(course: Course, *, with_removed: bool = False) -> list[StaffMember]:
    """List the staff: the owner, and then the others by name."""
    rows = course.db.execute(f"{_SELECT} WHERE ? OR NOT is_removed", (with_removed,))
    return sorted(
        map(StaffMember._make, rows), key=lambda m: (not m.is_owner, m.signature.casefold())
    )


def staff_numbered(course: Course, number: int) -> StaffMember:
    """Return one of the present staff, or else refuse."""
    row = course.db.execute(f"{_SELECT} WHERE number = ? AND NOT is_removed", (number,)).fetchone()
    if row is None:
        raise CourseError("that person is no longer on the staff.")
    return StaffMember._make(row)


def staff_with_email(course: Course, typed: str) -> StaffMember | None:
    """Return whoever on the present staff has this email."""
    query = f"{_SELECT} WHERE email = ? AND email != '' AND NOT is_removed"
    row = course.db.execute(query, (plain_email(typed),)).fetchone()
    return StaffMember._make(row) if row else None


def member_signing(course: Course, signature: str) -> int | None:
    """Return the number of whoever has, or once had, a signature."""
    query = "SELECT max(member) FROM signatures WHERE plain = ?"
    number: int | None = course.db.execute(query, (_plain(signature),)).fetchone()[0]
    return number


def plain_email(typed: str) -> str:
    """Return an email as it is stored and compared."""
    return typed.strip().lower()


def make_owner(course: Course) -> None:
    """Give the course its owner, with no password, unless it has one."""
    if not staff_of(course):
        add_staff(course, "Owner", "instructor")


def add_staff(course: Course, name: str, role: str) -> StaffMember:
    """Add someone who has no way to sign in yet."""
    if len(staff_of(course)) >= MAX_STAFF:
        raise CourseError(f"a course can have {MAX_STAFF:,} staff. Remove someone first.")
    query = "INSERT INTO members (name, role) VALUES ('', ?) RETURNING number"
    [[number]] = course.db.execute(query, (_known_role(role),)).fetchall()
    return change_details(course, staff_numbered(course, number), name, "")


def change_details(course: Course, member: StaffMember, name: str, email: str) -> StaffMember:
    """Store a member's name and email, and return them as they then are."""
    name, email = _checked_name(name), plain_email(email)
    if email and not (_EMAIL.fullmatch(email) and email.isprintable() and len(email) <= MAX_EMAIL):
        raise CourseError("that is not an email address. Give one such as name@example.edu.")
    if member.has_password and not email:
        raise CourseError("give an email address, since you sign in with it.")
    if (other := staff_with_email(course, email)) and other.number != member.number:
        raise CourseError("someone else on the staff has that email address. Give another.")
    course.db.execute(
        "UPDATE members SET name = ?, signature = ?, email = ? WHERE number = ?",
        (name, _claim_signature(course, member, name), email, member.number),
    )
    return staff_numbered(course, member.number)


def _checked_name(typed: str) -> str:
    name = " ".join(typed.split())
    has_controls = any(unicodedata.category(character) == "Cc" for character in name)
    if has_controls or not _plain(name) or len(name) > MAX_NAME:
        raise CourseError(f"give a name, in at most {MAX_NAME} characters.")
    return name


def _plain(name: str) -> str:
    """Return a name without its case, its spaces and whatever cannot be seen."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(each for each in folded if each.isprintable() and not each.isspace())


def _signatures_for(name: str) -> Iterator[str]:
    short = name if len(name) <= _SIGNED_LENGTH else name[: _SIGNED_LENGTH - 1] + "…"
    yield short
    yield from (f"{short} ({number})" for number in count(2))


def _claim_signature(course: Course, member: StaffMember, name: str) -> str:
    """Return the first signature for a name that nobody else has ever had, and reserve it."""
    query = "SELECT plain FROM signatures WHERE member != ?"
    taken = {plain for (plain,) in course.db.execute(query, (member.number,))}
    signature = next(each for each in _signatures_for(name) if _plain(each) not in taken)
    query = "INSERT OR IGNORE INTO signatures VALUES (?, ?)"
    course.db.execute(query, (_plain(signature), member.number))
    return signature


def change_password(course: Course, member: StaffMember, password: str) -> StaffMember:
    """Store a member's password. That ends all their sign-ins, and their link if they have one."""
    if not member.email:
        raise CourseError("give an email address, since you sign in with it.")
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise CourseError(
            f"choose a password of {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters. "
            "A few unrelated words make a good one."
        )
    hashed = generate_password_hash(unicodedata.normalize("NFKC", password))
    course.db.execute(
        "UPDATE members SET password_hash = ? WHERE number = ?", (hashed, member.number)
    )
    _shut_out(course, member)
    return staff_numbered(course, member.number)


def is_password_of(member: StaffMember | None, typed: str) -> bool:
    """Whether this is a member's password. The time taken does not tell if there is a member."""
    password = unicodedata.normalize("NFKC", typed)
    if member is None or not member.has_password:
        generate_password_hash(password)
        return False
    return check_password_hash(member.password_hash, password)


def change_role(course: Course, member: StaffMember, role: str) -> None:
    """Give a member another role. A new marker has nothing to mark yet."""
    if member.is_owner:
        raise CourseError("the owner is always an instructor.")
    if _known_role(role) != member.role:
        course.db.execute("UPDATE members SET role = ? WHERE number = ?", (role, member.number))
        _withdraw_powers(course, member)


def remove_staff(course: Course, member: StaffMember) -> None:
    """Take someone off the staff. Their marks and their activity stay."""
    if member.is_owner:
        raise CourseError("the owner cannot be removed.")
    query = "UPDATE members SET is_removed = 1, password_hash = '' WHERE number = ?"
    course.db.execute(query, (member.number,))
    _shut_out(course, member)
    _withdraw_powers(course, member)


def _shut_out(course: Course, member: StaffMember) -> None:
    course.db.execute("DELETE FROM sign_ins WHERE member = ?", (member.number,))
    course.db.execute("DELETE FROM invitations WHERE member = ?", (member.number,))


def _withdraw_powers(course: Course, member: StaffMember) -> None:
    """End what came with a member's role. A link that they made would be a way back in."""
    course.db.execute("DELETE FROM given_parts WHERE member = ?", (member.number,))
    course.db.execute("DELETE FROM invitations WHERE made_by = ?", (member.number,))


def _known_role(role: str) -> str:
    if role not in ROLES:
        raise CourseError("choose a role: instructor or marker.")
    return role
