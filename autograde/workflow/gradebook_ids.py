"""Finding the ids by which a learning system's gradebook knows each student."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from autograde.errors import ExamError, quote, suggest
from autograde.exam.records import Paper
from autograde.remedies import Message, Remedy
from autograde.tables.gradebooks import SYSTEMS, keys_for
from autograde.tables.model import header_key
from autograde.tables.roster import Roster, Student
from autograde.words import listed

# One student's ids, each under the header of its column.
Ids: TypeAlias = dict[str, str]

# The header under which the exam's own id of a student is compared with a roster's columns.
_EXAM_ID = ""


def with_roster_ids(names: Mapping[str, str], papers: Sequence[Paper]) -> list[Student]:
    """Return the students in `names`, each with the ids that the exam's roster gave them."""
    enrolled = {paper.student: paper.identifiers for paper in papers if not paper.is_open}
    return [
        Student(student, name, _roster_ids(student, enrolled)) for student, name in names.items()
    ]


def _roster_ids(student: str, enrolled: Mapping[str, Ids]) -> Ids:
    if student not in enrolled:
        return {"email": student} if "@" in student else {}
    if enrolled[student]:
        return enrolled[student]
    # A student who was added by id alone has the kind of id that the roster went by.
    for other, ids in enrolled.items():
        for header, text in ids.items():
            if text == other:
                return dict.fromkeys(ids, "") | {header: student}
    return {}


def as_listed(students: Sequence[Student], download: Roster) -> tuple[list[Student], list[str]]:
    """Return the students with the ids that the system's own download gives them, and notices.

    The two lists are joined on the one pair of columns that matches the most students.
    """
    rows = _rows_by_id(download)
    matches = Counter(
        (our_header, their_header)
        for student in students
        for our_header, text in _folded_ids(student).items()
        for their_header in rows.get(text, {})
    )
    if not matches:
        raise ExamError("none of the students is in that roster. Give this course's own download.")
    our_header, their_header = max(matches, key=lambda headers: matches[headers])
    kept, left_out = [], []
    for student in students:
        text = _folded_ids(student).get(our_header, "")
        match rows.get(text, {}).get(their_header, []):
            case [row] if may_be_one_person(student.name, row.name):
                kept.append(Student(student.id, row.name or student.name, row.identifiers))
            case _:
                left_out.append(student.id)
    if not left_out:
        return kept, []
    notice = (
        f"Left out, since the roster's column '{their_header}' lacks them or has another name for "
        f"them: {listed(left_out, most=10)}."
    )
    return kept, [notice]


def _rows_by_id(download: Roster) -> dict[str, dict[str, list[Student]]]:
    """Index a roster's rows by each id in lower case, and then by the header of its column."""
    rows: dict[str, dict[str, list[Student]]] = {}
    for row in download.students:
        for header, text in row.identifiers.items():
            rows.setdefault(text.casefold(), {}).setdefault(header, []).append(row)
    return rows


def _folded_ids(student: Student) -> Ids:
    ids = {_EXAM_ID: student.id} | student.identifiers
    return {header: text.casefold() for header, text in ids.items()}


def may_be_one_person(name: str, other_name: str) -> bool:
    """Whether two names share a word, or one of them is missing."""
    words, other_words = set(header_key(name).split()), set(header_key(other_name).split())
    return not words or not other_words or not words.isdisjoint(other_words)


def system_ids(
    format: str, students: Sequence[Student], key: str | None
) -> tuple[dict[str, Ids], list[str]]:
    """Return each student's ids under the headers that the system matches by, and notices.

    `key` is the roster's column to take them from, or that, `=`, and the system's header for it.
    """
    system = SYSTEMS[format]
    wanted = listed(list(system.keys), "or")
    found = {student.id: keys_for(system, student.identifiers) for student in students}
    if key is not None:
        found = _from_chosen_column(format, students, key, found)
    if format != "canvas":
        found = _in_fullest_column(found, list(system.keys))
    if not any(found.values()):
        raise ExamError(
            Message(
                f"{format.title()} matches students by {wanted}, which the roster does not give. ",
                "Give ",
                Remedy.ROSTER,
                " its own download, or ",
                Remedy.KEY,
                " the roster's column that holds it.",
            )
        )
    notices = []
    if lacking := [student for student, ids in found.items() if not ids]:
        notices.append(f"Left out for want of their {wanted}: {listed(lacking, most=10)}.")
    used = [header for header in system.keys if any(header in ids for ids in found.values())]
    notices.append(f"Students are matched by {listed(used, 'or')}.")
    return found, notices


def _from_chosen_column(
    format: str, students: Sequence[Student], key: str, usual: Mapping[str, Ids]
) -> dict[str, Ids]:
    """Return the ids in the column that `key` names. `usual` has those found without it."""
    title, _, given_header = (piece.strip() for piece in key.partition("="))
    texts = _roster_column(students, title)
    headers = list(SYSTEMS[format].keys)
    if given_header:
        fitting = [header for header in headers if header_key(header) == header_key(given_header)]
    else:
        # The header is the one that this column fills anyway, or the only one that there is.
        filled = {
            header
            for student, ids in usual.items()
            for header, text in ids.items()
            if text == texts[student]
        }
        fitting = list(filled) or headers
    if len(fitting) != 1:
        raise ExamError(
            Message(
                f"say what {title} is to {format.title()}: ",
                Remedy.KEY,
                f" '{title}=HEADER', with {listed(headers, 'or')}.",
            )
        )
    [header] = fitting
    return {student: {header: text} if text else {} for student, text in texts.items()}


def _roster_column(students: Sequence[Student], title: str) -> dict[str, str]:
    """Return what each student has in the roster's column with this title."""
    rows = {}
    for student in students:
        cells = {header_key(header): text for header, text in student.identifiers.items()}
        rows[student.id] = {"student": student.id} | cells
    known = {column for row in rows.values() for column in row}
    if header_key(title) not in known:
        raise ExamError(
            f"the roster has no id column {quote(title)}. {suggest(title, sorted(known))}"
        )
    return {student: row.get(header_key(title), "") for student, row in rows.items()}


def _in_fullest_column(found: Mapping[str, Ids], headers: Sequence[str]) -> dict[str, Ids]:
    """Keep only the id that most students have, for a system that matches all by one column."""
    best = max(headers, key=lambda header: sum(header in ids for ids in found.values()))
    return {student: {best: ids[best]} if best in ids else {} for student, ids in found.items()}
