"""The students who are to get papers, whether they are given one by one or in a roster."""

from collections.abc import Sequence
from pathlib import Path

from autograde.errors import ExamError, quote
from autograde.files import AnyPath
from autograde.tables.roster import Student, read_roster, student_fault


def given_students(
    students: Sequence[Student], roster: AnyPath | None, id_column: str | None, encoding: str | None
) -> tuple[list[Student], list[str]]:
    """Return the students who were given one by one, then those of the roster, and notices."""
    for student in students:
        if fault := student_fault(student):
            raise ExamError(f"cannot add {quote(student.id)}: {fault}.")
    if roster is None:
        return list(students), []
    listing = read_roster(Path(roster), id_column=id_column, encoding=encoding)
    return [*students, *listing.students], listing.notices
