"""The course's roster. Nobody is ever removed from it: a student who goes is marked as left."""

import secrets
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from autograde.course.store import Course
from autograde.errors import CourseError, quote
from autograde.exam.sittings import TOKEN_BYTES, token_digest
from autograde.tables import vocabulary
from autograde.tables.roster import Student, student_fault

MAX_STUDENTS = 100_000
MAX_EMAIL_LENGTH = 254

_COLUMNS = "number, id, name, email, identifiers, extra, has_left, token"
_NEXT_VERSION = "(SELECT coalesce(max(changed), 0) + 1 FROM students)"
_IDENTIFIERS = msgspec.json.Decoder(dict[str, str])


class Member(NamedTuple):
    """A student on the roster. `extra` is as `read_extra` gives it, and `token` is their link's."""

    number: int
    id: str
    name: str
    email: str
    identifiers: dict[str, str]
    extra: str
    has_left: bool
    token: str

    @property
    def student(self) -> Student:
        return Student(self.id, self.name, self.identifiers)


def students_of(course: Course) -> list[Student]:
    """List the students who have not left, in the order in which they were added."""
    return [member.student for member in members_of(course) if not member.has_left]


def members_of(course: Course) -> list[Member]:
    """List everyone on the roster, with those who have left."""
    return _members(course, "ORDER BY number")


def student_count(course: Course) -> int:
    """Count the students who have not left."""
    return int(course.db.execute("SELECT count(*) FROM students WHERE NOT has_left").fetchone()[0])


def member_numbered(course: Course, number: int) -> Member | None:
    """Return the student with this number, if there is one."""
    return next(iter(_members(course, "WHERE number = ?", number)), None)


def members_numbered(course: Course, numbers: Iterable[int]) -> list[Member]:
    """List the students who have these numbers, in the roster's order."""
    clause = "WHERE number IN (SELECT value FROM json_each(?)) ORDER BY number"
    return _members(course, clause, msgspec.json.encode(list(numbers)).decode())


def members_changed_after(course: Course, version: int, up_to: int) -> list[Member]:
    """List the students whose last change lies between two versions of the roster."""
    return _members(course, "WHERE changed > ? AND changed <= ?", version, up_to)


def member_with_id(course: Course, student_id: str) -> Member | None:
    """Return the student who has exactly this id, if there is one."""
    return next(iter(_members(course, "WHERE id = ?", student_id)), None)


def member_with_link(course: Course, token: str) -> Member | None:
    """Return the student whose page a token opens. It opens none once they have left."""
    found = _members(course, "WHERE digest = ? AND NOT has_left", token_digest(token))
    return next(iter(found), None)


def roster_version(course: Course) -> int:
    """Return a number that grows with every change to a student, other than to their link."""
    return int(course.db.execute("SELECT coalesce(max(changed), 0) FROM students").fetchone()[0])


def add_students(course: Course, students: Iterable[Student]) -> list[int]:
    """Put students at the end of the roster, each with a link, and return their numbers.

    Call it inside a transaction. Only an id that is taken exactly is refused. `roster_changes`
    finds those that look alike.
    """
    numbers = []
    query = f"INSERT INTO students VALUES (NULL, ?, ?, ?, ?, '', 0, ?, ?, {_NEXT_VERSION})"
    for student in students:
        if fault := student_fault(student):
            raise CourseError(f"that student cannot be added: {fault}.")
        token = secrets.token_urlsafe(TOKEN_BYTES)
        identifiers = msgspec.json.encode(student.identifiers).decode()
        row = (student.id, student.name, email_of(student), identifiers, token, token_digest(token))
        try:
            number = course.db.execute(query, row).lastrowid or 0
        except sqlite3.IntegrityError:
            raise CourseError(f"the id {quote(student.id)} is on the roster already.") from None
        if number > MAX_STUDENTS:
            raise CourseError(f"a roster holds at most {MAX_STUDENTS:,} students. Nobody is added.")
        numbers.append(number)
    return numbers


def store_member(course: Course, member: Member) -> None:
    """Store a student's details. Their id and their link stay as they are."""
    if fault := student_fault(member.student):
        raise CourseError(f"that cannot be stored: {fault}.")
    query = f"""UPDATE students SET name = ?, email = ?, identifiers = ?, extra = ?, has_left = ?,
        changed = {_NEXT_VERSION} WHERE number = ?"""
    identifiers = msgspec.json.encode(member.identifiers).decode()
    row = (member.name, member.email, identifiers, member.extra, member.has_left, member.number)
    course.db.execute(query, row)


def renew_token(course: Course, member: Member) -> None:
    """Give a student a new token, which ends the old one."""
    token = secrets.token_urlsafe(TOKEN_BYTES)
    query = "UPDATE students SET token = ?, digest = ? WHERE number = ?"
    course.db.execute(query, (token, token_digest(token), member.number))


def email_column(identifiers: dict[str, str]) -> str:
    """Return the header of a student's email: one that says so, or else one over an address."""
    headed = [title for title in identifiers if vocabulary.is_among(title, vocabulary.EMAILS)]
    holding = [title for title, text in identifiers.items() if is_email(text)]
    return next(iter(headed + holding), "")


def email_of(student: Student) -> str:
    """Return a student's email, or nothing."""
    return student.identifiers.get(email_column(student.identifiers), "")


def with_email(identifiers: dict[str, str], email: str) -> dict[str, str]:
    """Return identifiers with a typed email in place of any other. A login is left as it is."""
    if email and not is_email(email):
        raise CourseError(f"{quote(email)} is not an email address such as name@example.edu.")
    headed = [title for title in identifiers if vocabulary.is_among(title, vocabulary.EMAILS)]
    changed = identifiers | dict.fromkeys(headed[:1] or ["email"], email)
    return {title: text for title, text in changed.items() if text}


def is_email(text: str) -> bool:
    """Whether a text has the form of an email address."""
    name, _, host = text.rpartition("@")
    is_one_word = text.isprintable() and " " not in text
    return bool(name and host) and is_one_word and len(text) <= MAX_EMAIL_LENGTH


def _members(course: Course, clause: str, *values: object) -> list[Member]:
    rows = course.db.execute(f"SELECT {_COLUMNS} FROM students {clause}", values)
    return [
        Member(number, id_, name, email, _IDENTIFIERS.decode(known_as), extra, bool(left), token)
        for number, id_, name, email, known_as, extra, left, token in rows
    ]
