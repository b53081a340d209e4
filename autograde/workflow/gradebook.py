"""Writing a class's marks for a learning system's gradebook."""

import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

from autograde.errors import ExamError, quote, suggest
from autograde.exam.folder import refuse_own_file
from autograde.exam.marks import mark_text
from autograde.exam.store import open_store
from autograde.files import AnyPath
from autograde.grading.marker import Marker
from autograde.remedies import Message, Remedy
from autograde.search.rules import read_exact
from autograde.tables.csv_output import write_csv
from autograde.tables.gradebooks import SYSTEMS, Entry, System, keys_for
from autograde.tables.model import header_key
from autograde.tables.roster import Roster, Student, read_roster
from autograde.tree.numbers import Number
from autograde.words import listed
from autograde.workflow.answer_files import source_of
from autograde.workflow.grade import open_work


def write_gradebook(
    folder: AnyPath,
    format: str,
    *,
    out: AnyPath | None = None,
    column: str | None = None,
    roster: AnyPath | None = None,
    key: str | None = None,
    out_of: object = None,
) -> tuple[Path, int, list[str]]:
    """Returns the file, how many students it has, and notices. A student with no mark is left out.

    `roster` is the system's own download, which gives its ids and its header for the column.
    `key` is the roster's column to match by, or that, `=`, and the system's name for it.
    """
    if format not in SYSTEMS:
        raise ExamError(f"there is no gradebook {quote(format)}. {suggest(format, SYSTEMS)}")
    system, notices = SYSTEMS[format], list[str]()
    path = Path(folder, f"gradebook-{format}.csv") if out is None else Path(out)
    refuse_own_file(path)
    with open_store(Path(folder)) as store, store.transaction(writes=False):
        is_roster = roster is not None and path.resolve() == Path(roster).resolve()
        if is_roster or source_of(path, store) in store.latest_digests():
            raise ExamError(Message(f"{path} holds a roster or answers. ", Remedy.OTHER_OUT))
        marker, title = Marker(store), " ".join((column or store.exam.cover.title).split())
        marks = {m.student: (m.name, m.score, m.max) for m in marker.students()}
        notices += marker.attempt_warnings()
        awaiting = marker.awaiting_ids()
    if not (most := max((mark[2] for mark in marks.values()), default=0)):
        raise ExamError(Message(f"{folder} has no marks yet. ", Remedy.GRADE_FIRST))
    own = {paper.student: paper.identifiers for paper in marker.papers if not paper.is_open}
    students = [Student(s, name, _identifiers(s, own)) for s, (name, _, _) in marks.items()]
    listing = Roster([], []) if roster is None else read_roster(Path(roster))
    if roster is not None:
        students = _as_listed(students, listing, notices)

    header = _existing_header(system, title, listing)
    scaled = _maximum(most, out_of, header, listing)
    keys = _keys(system, format, students, key, notices)
    entries = [
        Entry(s.name, keys[s.id], mark_text(Fraction(marks[s.id][1] * scaled, most)))
        for s in students
        if keys[s.id]
    ]
    if not header and format == "blackboard" and not re.search(r"\|\d+$", title):
        notices.append(
            Message(
                "Blackboard will make a new text column worth 0 points. To fill one of your own, "
                "create it, download the Grade Center, and give that as ",
                Remedy.ROSTER,
                ".",
            )
        )
    elif not header and roster is not None:
        notices.append(f"{roster} has no column called {title}, so this will be a new one.")
    if format == "moodle":
        notices.append(_moodle_scale(mark_text(scaled)))
    notices += open_work(marker.findings, awaiting)
    rows = system.rows(entries, header or title, mark_text(scaled), bool(header))
    write_csv(path, rows, quote_all=system.quotes_all)
    return path, len(entries), notices


def _moodle_scale(most: str) -> str:
    """Moodle's file cannot hold a maximum, and its import never scales a mark."""
    return Message(
        f"The marks are out of {most}, and Moodle does not scale them. Before you import, set the "
        f"item's Maximum grade to {most}, or give ",
        Remedy.OUT_OF,
        " the maximum that it "
        "has: a new grade item is out of 100, and a quiz out of 10, unless that was changed.",
    )


def _identifiers(student: str, own: dict[str, dict[str, str]]) -> dict[str, str]:
    if student not in own:
        return {"email": student} if "@" in student else {}
    if own[student]:
        return own[student]
    # A student who was added by id alone has the kind of id that the roster went by.
    for other, identifiers in own.items():
        for title, text in identifiers.items():
            if text == other:
                return dict.fromkeys(identifiers, "") | {title: student}
    return {}


def _as_listed(students: list[Student], listing: Roster, notices: list[str]) -> list[Student]:
    """The students with the ids that `listing` gives them, joined on one pair of columns."""
    rows: dict[str, dict[str, list[Student]]] = {}
    for row in listing.students:
        for title, text in row.identifiers.items():
            rows.setdefault(text.casefold(), {}).setdefault(title, []).append(row)

    def ids(student: Student) -> dict[str, str]:
        return {
            title: text.casefold()
            for title, text in ({"": student.id} | student.identifiers).items()
        }

    pairs = Counter(
        (ours, theirs)
        for s in students
        for ours, text in ids(s).items()
        for theirs in rows.get(text, {})
    )
    if not pairs:
        raise ExamError("none of the students is in that roster. Give this course's own download.")
    [((ours, theirs), _)] = pairs.most_common(1)
    kept, lost = [], []
    for student in students:
        found = rows.get(ids(student).get(ours, ""), {}).get(theirs, [])
        names = [set(header_key(person.name).split()) for person in (student, *found)]
        if len(found) == 1 and (not all(names) or names[0] & names[1]):
            kept.append(Student(student.id, found[0].name or student.name, found[0].identifiers))
        else:
            lost.append(student.id)
    if lost:
        notices.append(
            f"Left out, since the roster's column '{theirs}' lacks them or has another name for "
            f"them: {listed(lost, most=10)}."
        )
    return kept


def _existing_header(system: System, title: str, listing: Roster) -> str:
    found = [
        header
        for header in listing.header
        if (named := re.fullmatch(system.existing, header))
        and header_key(title) in (header_key(named[1]), header_key(header))
    ]
    if len(found) > 1:
        raise ExamError(
            Message(
                f"the roster has two columns called {title}. ", Remedy.COLUMN, " a whole header."
            )
        )
    return "".join(found)


def _maximum(most: Number, out_of: object, header: str, listing: Roster) -> Number:
    if out_of is not None:
        if (scaled := read_exact(Message(Remedy.OUT_OF), out_of)) <= 0:
            raise ExamError(Message(Remedy.OUT_OF, " must be above 0."))
        return scaled
    stated = re.search(r"(?:Total Pts: |MaxPoints:)([\d.]+)", header)
    theirs = stated[1] if stated else listing.maxima.get(header, "").replace(",", ".")
    if re.fullmatch(r"\d{1,9}(\.\d{1,9})?", theirs) and Fraction(theirs) not in (0, most):
        theirs, ours = mark_text(Fraction(theirs)), mark_text(most)
        raise ExamError(
            Message(
                f"that column is out of {theirs}, and the exam out of {ours}. Give ",
                Remedy.OUT_OF,
                f" {theirs} to scale the marks, or ",
                Remedy.OUT_OF,
                f" {ours} to keep them.",
            )
        )
    return most


def _keys(
    system: System, name: str, students: list[Student], key: str | None, notices: list[str]
) -> dict[str, dict[str, str]]:
    """For each student, their ids under the system's headers."""
    wanted = listed(list(system.keys), "or")
    keys = {student.id: keys_for(system, student.identifiers) for student in students}
    if key is not None:
        title, _, header = (piece.strip() for piece in key.partition("="))
        columns = {
            s.id: {"student": s.id} | {header_key(t): v for t, v in s.identifiers.items()}
            for s in students
        }
        known = {column for found in columns.values() for column in found}
        if header_key(title) not in known:
            raise ExamError(
                f"the roster has no id column {quote(title)}. {suggest(title, sorted(known))}"
            )
        texts = {student: found.get(header_key(title), "") for student, found in columns.items()}
        # The header is the one that this column fills anyway, or the only one that there is.
        usual = {h for s, found in keys.items() for h, text in found.items() if text == texts[s]}
        fitting = (
            [h for h in system.keys if header_key(h) == header_key(header)]
            if header
            else [*usual] or [*system.keys]
        )
        if len(fitting) != 1:
            raise ExamError(
                Message(
                    f"say what {title} is to {name.title()}: ",
                    Remedy.KEY,
                    f" '{title}=HEADER', with {wanted}.",
                )
            )
        keys = {student: {fitting[0]: text} if text else {} for student, text in texts.items()}
    if name != "canvas":
        # These match every row by one column, so the fullest is chosen.
        best = max(system.keys, key=lambda header: sum(header in found for found in keys.values()))
        keys = {s: {h: t for h, t in found.items() if h == best} for s, found in keys.items()}
    if not any(keys.values()):
        raise ExamError(
            Message(
                f"{name.title()} matches students by {wanted}, which the roster does not give. "
                f"Give ",
                Remedy.ROSTER,
                " its own download, or ",
                Remedy.KEY,
                " the roster's column that holds it.",
            )
        )
    if lacking := [student for student, found in keys.items() if not found]:
        notices.append(f"Left out for want of their {wanted}: {listed(lacking, most=10)}.")
    headers = [header for header in system.keys if any(header in found for found in keys.values())]
    notices.append(f"Students are matched by {listed(headers, 'or')}.")
    return keys
