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
from autograde.course.roster_matches import Candidates, as_paper, updated
from autograde.course.store import Course
from autograde.errors import Confirm, CourseError, quote
from autograde.exam.records import Paper
from autograde.exam.student_ids import loose
from autograde.issuing.names import may_be_one_name
from autograde.issuing.newcomers import each_once
from autograde.tables.roster import Student
from autograde.words import listed

_MOST_NAMED = 3


class Update(NamedTuple):
    """A student on the roster, before and after taking their row, in which their id is `row_id`."""

    before: Member
    after: Member
    row_id: str


class Doubt(NamedTuple):
    """A row that may or may not be someone who is on the roster.

    `candidates` are those whom it could be, less any whom another row certainly is.
    """

    student: Student
    why: str
    candidates: list[Member]


@dataclass
class Changes:
    """A list of students, set against the roster at one `version`.

    The `renamed` have their own id with quite another name. The `returning` had left, and are also
    in one of the other lists. `repeats` are rows for someone whom an earlier row gave. The
    `merged` were doubtful, until `roster_choices.settled` was told who they are.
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
    merged: list[Update] = field(default_factory=list)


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
    candidates = Candidates(members.values(), once)
    matches = [candidates.by_id(student) for student in once]
    claims = Counter(member.number for own in matches for member in own)
    doubts, found = [], set()
    for student, own in zip(once, matches, strict=True):
        if not own and not (namesakes := candidates.by_name(student)):
            changes.new.append(student)
        elif not own:
            doubts.append((student, f"has the name of {_named(namesakes)}"))
        elif own[0].id == student.id or is_certain(student, list(map(as_paper, own)), claims):
            _enter(changes, own[0], student)
            found.add(own[0].number)
        else:
            doubts.append((student, f"could be {_named(own)}"))
    for student, why in doubts:
        free = [member for member in candidates.of(student) if member.number not in found]
        changes.doubtful.append(Doubt(student, why, free))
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
    """Add the new students and update the changed and merged. Call it inside a transaction.

    `chosen` names the other lists to act on: `renamed`, `returning` and `missing`.
    """
    updates = changes.changed + changes.merged + (changes.renamed if "renamed" in chosen else [])
    after = {update.after.number: update.after for update in updates}
    if "returning" in chosen:
        for member in changes.returning:
            after[member.number] = after.get(member.number, member)._replace(has_left=False)
    if "missing" in chosen:
        after |= {member.number: member._replace(has_left=True) for member in changes.missing}
    for member in after.values():
        store_member(course, member)
    add_students(course, changes.new)


def add_by_hand(course: Course, student_id: str, name: str, email: str, confirm: Confirm) -> None:
    """Add one student. `confirm` is asked first if they may be on the roster already."""
    student = Student(student_id, name, with_email({}, email))
    with course.transaction():
        members = members_of(course)
        if taken := next((member for member in members if member.id == student_id), None):
            who = quote(taken.name) if taken.name else "a student"
            has_left = ", who has left. Bring them back from their page" if taken.has_left else ""
            raise CourseError(f"the id {quote(student_id)} already belongs to {who}{has_left}.")
        if alike := Candidates(members, [student]).of(student):
            confirm([f"This could be {_named(alike)}, who is on the roster already."])
        add_students(course, [student])


def shared_emails(students: Sequence[Student]) -> list[str]:
    """List the emails that several students have, each of whose links would go to one person."""
    counts = Counter(loose(email) for student in students if (email := email_of(student)))
    return [email for email, count in counts.items() if count > 1]


def _enter(changes: Changes, member: Member, row: Student) -> None:
    """List a student under what their row would do. An empty cell never clears anything."""
    after = updated(member, row)
    update = Update(member, after, row.id)
    if not may_be_one_name(member.name, row.name):
        changes.renamed.append(update)
    elif after == member:
        changes.same.append(update)
    else:
        changes.changed.append(update)
    if member.has_left:
        changes.returning.append(member)


def _named(members: list[Member]) -> str:
    names = [f"{member.id} ({member.name})" if member.name else member.id for member in members]
    return listed(names, "or", _MOST_NAMED)
