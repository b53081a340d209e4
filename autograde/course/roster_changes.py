"""What a newer list of students would change in the roster, worked out before anything is stored.

Rows are matched as they are when papers are added, so an id that a spreadsheet has changed still
finds its student. What is in doubt is done only if it is chosen.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autograde.course.roster import (
    Member,
    add_students,
    email_of,
    members_of,
    roster_version,
    store_member,
    with_email,
)
from autograde.course.store import Course
from autograde.errors import Confirm, CourseError, quote
from autograde.exam.records import Paper
from autograde.exam.student_ids import loose
from autograde.issuing.newcomers import Enrolled, each_once, may_be_one_name
from autograde.tables.roster import Student
from autograde.words import listed

_MOST_NAMED = 3


class Update(NamedTuple):
    """A student on the roster, before and after taking their row, in which their id is `row_id`."""

    before: Member
    after: Member
    row_id: str


class Doubt(NamedTuple):
    """A row that may or may not be someone who is on the roster."""

    student: Student
    why: str


@dataclass
class Changes:
    """A list of students, set against the roster at one `version`.

    The `renamed` have their own id with quite another name. The `returning` had left, and are also
    in one of the other lists. `repeats` are rows for someone whom an earlier row gave.
    """

    version: int
    new: list[Student] = field(default_factory=list)
    changed: list[Update] = field(default_factory=list)
    same: list[Update] = field(default_factory=list)
    renamed: list[Update] = field(default_factory=list)
    doubtful: list[Doubt] = field(default_factory=list)
    returning: list[Member] = field(default_factory=list)
    missing: list[Member] = field(default_factory=list)
    repeats: list[Student] = field(default_factory=list)


def compare(course: Course, students: Sequence[Student]) -> Changes:
    """Work out who in a list is new, changed or the same, and who on the roster it lacks."""
    changes = Changes(roster_version(course))
    members = {member.number: member for member in members_of(course)}
    ids = {member.id for member in members.values()}
    # Of two rows for one person, the one with the roster's own id is kept.
    firsts, _ = each_once(sorted(students, key=lambda student: student.id not in ids))
    kept = ids | {student.id for student in firsts}
    once = [student for student in students if student.id in kept]
    changes.repeats = [student for student in students if student.id not in kept]
    enrolled = Enrolled([_as_paper(member) for member in members.values()], once)
    matches = [enrolled.papers_of(student) for student in once]
    claims = Counter(paper.number for own in matches for paper in own)
    for student, own in zip(once, matches, strict=True):
        if not own and not (namesakes := enrolled.namesakes_of(student)):
            changes.new.append(student)
        elif not own:
            changes.doubtful.append(Doubt(student, f"has the name of {_named(namesakes)}"))
        elif is_certain(student, own, claims) or own[0].student == student.id:
            _enter(changes, members[own[0].number], student)
        else:
            changes.doubtful.append(Doubt(student, f"could be {_named(own)}"))
    changes.missing = [m for m in members.values() if not m.has_left and m.number not in claims]
    return changes


def is_certain(student: Student, papers: list[Paper], claims: Counter[int]) -> bool:
    """Whether just one of the papers can be meant, and can be nobody else's.

    `claims` counts, for the number of each paper, the students whose ids could mean it.
    """
    if len(papers) != 1:
        return False
    [paper] = papers
    return claims[paper.number] == 1 and may_be_one_name(student.name, paper.name)


def apply_changes(course: Course, changes: Changes, chosen: Collection[str] = ()) -> None:
    """Add the new students and update the changed. Call it inside a transaction.

    `chosen` names the other lists to act on: `renamed`, `doubtful`, `returning` and `missing`.
    """
    updates = changes.changed + (changes.renamed if "renamed" in chosen else [])
    after = {update.after.number: update.after for update in updates}
    if "returning" in chosen:
        for member in changes.returning:
            after[member.number] = after.get(member.number, member)._replace(has_left=False)
    if "missing" in chosen:
        after |= {member.number: member._replace(has_left=True) for member in changes.missing}
    for member in after.values():
        store_member(course, member)
    add_students(course, changes.new)
    if "doubtful" in chosen:
        add_students(course, [doubt.student for doubt in changes.doubtful])


def add_by_hand(course: Course, student_id: str, name: str, email: str, confirm: Confirm) -> None:
    """Add one student. `confirm` is asked first if they may be on the roster already."""
    student = Student(student_id, name, with_email({}, email))
    with course.transaction():
        members = members_of(course)
        if taken := next((member for member in members if member.id == student_id), None):
            who = quote(taken.name) if taken.name else "a student"
            has_left = ", who has left. Bring them back from their page" if taken.has_left else ""
            raise CourseError(f"the id {quote(student_id)} already belongs to {who}{has_left}.")
        enrolled = Enrolled([_as_paper(member) for member in members], [student])
        if alike := enrolled.papers_of(student) or enrolled.namesakes_of(student):
            confirm([f"This could be {_named(alike)}, who is on the roster already."])
        add_students(course, [student])


def shared_emails(students: Sequence[Student]) -> list[str]:
    """List the emails that several students have, each of whose links would go to one person."""
    counts = Counter(loose(email) for student in students if (email := email_of(student)))
    return [email for email, count in counts.items() if count > 1]


def _enter(changes: Changes, member: Member, row: Student) -> None:
    """List a student under what their row would do. An empty cell never clears anything."""
    identifiers = member.identifiers | row.identifiers
    if row.id != member.id:
        # What a spreadsheet did to the id must not reach the column that gradebooks match by.
        identifiers |= {
            title: text
            for title, text in member.identifiers.items()
            if loose(text) == loose(identifiers[title])
        }
    after = member._replace(
        name=row.name or member.name, email=email_of(row) or member.email, identifiers=identifiers
    )
    update = Update(member, after, row.id)
    if not may_be_one_name(member.name, row.name):
        changes.renamed.append(update)
    elif after == member:
        changes.same.append(update)
    else:
        changes.changed.append(update)
    if member.has_left:
        changes.returning.append(member)


def _as_paper(member: Member) -> Paper:
    """Return a student in the form that `Enrolled` looks people up in."""
    return Paper(member.number, "", member.id, member.name, member.identifiers, is_open=False)


def _named(papers: list[Paper]) -> str:
    names = [f"{paper.student} ({paper.name})" if paper.name else paper.student for paper in papers]
    return listed(names, "or", _MOST_NAMED)
