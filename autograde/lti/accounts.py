"""The students' accounts in a platform, and which student of the roster each one is."""

from contextlib import AbstractContextManager
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias

import msgspec

from autograde.course.roster import Member, is_email, member_numbered
from autograde.course.store import Course
from autograde.lti.messages import Person
from autograde.tables.roster import MAX_NAME_LENGTH, Student, student_fault

# An account is tied to a student who was `matched`, `added` for it, or `chosen` by an instructor.
State: TypeAlias = Literal["matched", "added", "chosen", "waiting", "ignored"]
Doubt: TypeAlias = Literal[
    "", "several", "name only", "other name", "other number", "taken", "rival", "teacher", "undone"
]

_MADE_ID_LENGTH = 10
_SELECT = """SELECT issuer, sub, name, email, student_number, state, doubt, claims, number,
    coalesce(student, 0) FROM lti_accounts LEFT JOIN lti_users USING (issuer, sub)"""


class Account(NamedTuple):
    """A user as their platform describes them. `student` is the number of theirs, or 0.

    One that waits has a `doubt`, and `claims` numbers the students whom its ids could mean.
    """

    issuer: str
    sub: str
    name: str
    email: str
    student_number: str
    state: State = "waiting"
    doubt: Doubt = ""
    claims: tuple[int, ...] = ()
    number: int = 0
    student: int = 0

    @property
    def ids(self) -> list[str]:
        """What the roster may know them by. `sub` is not among them, since it can be any number."""
        return [text for text in (self.student_number, self.email) if text]

    @property
    def made_id(self) -> str:
        """An id for a student who has no other."""
        digest = sha256(repr((self.issuer, self.sub)).encode()).hexdigest()
        return f"lms-{digest[:_MADE_ID_LENGTH]}"

    @property
    def label(self) -> str:
        """What staff see the account called."""
        return next(text for text in (self.name, *self.ids, self.made_id) if text)


def account_from(issuer: str, person: Person) -> Account:
    """Return a person's account, without any detail that the roster could not hold."""
    name = " ".join(person.name.split())[:MAX_NAME_LENGTH]
    email, number = person.email.strip(), person.student_number.strip()
    # A variable that a platform cannot fill in arrives as its own name.
    is_number = not number.startswith("$") and not student_fault(Student(number))
    return Account(
        issuer, person.sub, name, email if is_email(email) else "", number if is_number else ""
    )


def account_of(course: Course, issuer: str, sub: str) -> Account | None:
    """Return a user's account, if they have been seen."""
    return next(iter(_accounts(course, "WHERE issuer = ? AND sub = ?", issuer, sub)), None)


def account_numbered(course: Course, number: int) -> Account | None:
    """Return the account with this number, if there is one."""
    return next(iter(_accounts(course, "WHERE number = ?", number)), None)


def accounts_in(course: Course, *states: State) -> list[Account]:
    """List the accounts that are in any of these states, oldest first."""
    clause = "WHERE state IN (SELECT value FROM json_each(?)) ORDER BY number"
    return _accounts(course, clause, msgspec.json.encode(states).decode())


def count_accounts(course: Course, *states: State) -> int:
    """Count the accounts that are in any of these states."""
    query = "SELECT count(*) FROM lti_accounts WHERE state IN (SELECT value FROM json_each(?))"
    return int(course.db.execute(query, (msgspec.json.encode(states).decode(),)).fetchone()[0])


def accounts_tied_to(course: Course, student: int) -> list[Account]:
    """List a student's accounts. They have at most one with each issuer."""
    return _accounts(course, "WHERE student = ?", student)


def student_of(course: Course, issuer: str, sub: str) -> Member | None:
    """Return the student to whom a user is tied, if any."""
    query = "SELECT student FROM lti_users WHERE issuer = ? AND sub = ?"
    row = course.db.execute(query, (issuer, sub)).fetchone()
    return member_numbered(course, row[0]) if row else None


def store_account(course: Course, account: Account) -> None:
    """Store an account, and tie it to its student or to nobody. Call it inside a transaction."""
    query = """INSERT INTO lti_accounts VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
        ON CONFLICT (issuer, sub) DO UPDATE SET name = ?3, email = ?4, student_number = ?5,
        state = ?6, doubt = ?7, claims = ?8"""
    user, details = (account.issuer, account.sub), (account.name, account.email)
    standing = (account.state, account.doubt, msgspec.json.encode(account.claims).decode())
    course.db.execute(query, (*user, *details, account.student_number, *standing))
    course.db.execute("DELETE FROM lti_users WHERE issuer = ? AND sub = ?", user)
    if account.student:
        course.db.execute("INSERT INTO lti_users VALUES (?, ?, ?)", (*user, account.student))


def changing_accounts(course: Course, patience: float) -> AbstractContextManager[object]:
    """Take the lock under which accounts are matched, or raise `BusyError` after some seconds."""
    return course.lock("lti-accounts", patience)


def _accounts(course: Course, clause: str, *values: object) -> list[Account]:
    rows = course.db.execute(f"{_SELECT} {clause}", values)
    return [
        Account._make((*details, msgspec.json.decode(claims, type=tuple[int, ...]), number, tied))
        for *details, claims, number, tied in rows
    ]
