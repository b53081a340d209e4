"""Checks on an uploaded class list beyond the reader's, since an id on the roster is for good."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from autograde.course.roster import is_email
from autograde.errors import quote
from autograde.exam.student_ids import loose
from autograde.issuing.names import name_keys
from autograde.tables import vocabulary
from autograde.tables.roster import LeftOut, Roster, Student


class SharedId(NamedTuple):
    """A value that several rows have, in an id column other than the one that is used."""

    column: str
    text: str
    students: list[Student]


def shared_ids(roster: Roster) -> list[SharedId]:
    """List the ids that would be repeats if another column were used. Emails are not listed."""
    rows: dict[tuple[str, str], list[Student]] = defaultdict(list)
    for student in roster.students:
        for column, text in student.identifiers.items():
            if column != roster.id_column and not vocabulary.is_among(column, vocabulary.EMAILS):
                rows[column, loose(text)].append(student)
    return [
        SharedId(column, students[0].identifiers[column], students)
        for (column, _), students in rows.items()
        if len(students) > 1
    ]


def checked(roster: Roster) -> Roster:
    """Leave out each row that repeats a student, or whose id should be an email and is not."""
    faults = _repeated_students(roster) | _false_emails(roster)
    left_out = [
        LeftOut(roster.lines[student.id], student.name or student.id, faults[student.id])
        for student in roster.students
        if student.id in faults
    ]
    students = [student for student in roster.students if student.id not in faults]
    return replace(roster, students=students, left_out=sorted(roster.left_out + left_out))


def _false_emails(roster: Roster) -> dict[str, str]:
    """Give the fault of each id that is no address, in a column of emails where most are."""
    odd = [student.id for student in roster.students if not is_email(student.id)]
    is_headed = vocabulary.is_among(roster.id_column, vocabulary.EMAILS)
    if not is_headed or 2 * len(odd) > len(roster.students):
        return {}
    return {id_: f"its id would be {quote(id_)}, which is not an email address" for id_ in odd}


def _repeated_students(roster: Roster) -> dict[str, str]:
    """Give the fault of each row that has an earlier row's name, and one of its other ids."""
    faults, unusable = {}, _false_emails(roster)
    for column, text, students in shared_ids(roster):
        # Without a digit it may only stand for a missing id, as `n/a` does.
        if not any(map(str.isdigit, text)):
            continue
        first_lines: dict[object, int] = {}
        for student in students:
            keys = name_keys(student.name)
            if earlier := [first_lines[words] for words in keys if words in first_lines]:
                faults[student.id] = f"line {min(earlier)} has this name and the same “{column}”"
            elif student.id not in unusable:
                first_lines |= dict.fromkeys(keys, roster.lines[student.id])
    return faults
