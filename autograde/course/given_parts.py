"""Which of an exam's written parts each marker is given."""

from collections.abc import Collection
from typing import NamedTuple

from autograde.course.staff import StaffMember
from autograde.course.store import Course
from autograde.errors import CourseError

# Stands for every written part, even one that only a paper added later has.
EVERY_PART = "*"


class Given(NamedTuple):
    """What one marker has of one exam: its columns, or `EVERY_PART`."""

    parts: frozenset[str] = frozenset()

    @property
    def is_everything(self) -> bool:
        return EVERY_PART in self.parts

    def includes(self, column: str) -> bool:
        return self.is_everything or column in self.parts


def given_to(course: Course, member: StaffMember) -> dict[int, Given]:
    """Return what a marker has, by the number of each exam of which they have anything."""
    parts: dict[int, set[str]] = {}
    query = "SELECT exam, part FROM given_parts WHERE member = ?"
    for exam, part in course.db.execute(query, (member.number,)):
        parts.setdefault(exam, set()).add(part)
    return {exam: Given(frozenset(own)) for exam, own in parts.items()}


def give_parts(course: Course, member: StaffMember, exam: int, parts: Collection[str]) -> None:
    """Give a marker just these parts of an exam. Call it inside a transaction."""
    if member.is_instructor:
        raise CourseError(f"{member.signature} is an instructor now, and so can mark every part.")
    query = "DELETE FROM given_parts WHERE member = ? AND exam = ?"
    course.db.execute(query, (member.number, exam))
    rows = [(member.number, exam, part) for part in set(parts)]
    course.db.executemany("INSERT INTO given_parts VALUES (?, ?, ?)", rows)
