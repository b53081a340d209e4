"""The `gradebook` job: a class's marks as a file that a learning system imports."""

import re
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from autograde.errors import ExamError, TreeError, quote, suggest
from autograde.exam.folder import refuse_own_file
from autograde.exam.marks import mark_text
from autograde.exam.store import open_store
from autograde.files import AnyPath
from autograde.grading.marker import Marker
from autograde.remedies import Message, Remedy
from autograde.search.rules import read_exact
from autograde.tables.csv_output import write_csv
from autograde.tables.gradebooks import SYSTEMS, Entry, System
from autograde.tables.model import header_key
from autograde.tables.roster import Roster, Student, read_roster
from autograde.tree.numbers import Number
from autograde.words import listed
from autograde.workflow.answer_files import source_of
from autograde.workflow.grade import open_work
from autograde.workflow.gradebook_ids import as_listed, system_ids, with_roster_ids

# Blackboard and Brightspace put a column's maximum in its header.
_MAXIMUM_IN_HEADER = re.compile(r"(?:Total Pts: |MaxPoints:)([\d.]+)")
_DECIMAL = re.compile(r"\d{1,9}(\.\d{1,9})?")
# The header of a column that Blackboard already has ends in that column's number.
_BLACKBOARD_COLUMN_NUMBER = re.compile(r"\|\d+$")


class _Totals(NamedTuple):
    """Each marked student's name and score, and the most that any of them could score."""

    names: dict[str, str]
    scores: dict[str, Number]
    most: Number


class GradebookColumn(NamedTuple):
    """One column of a gradebook: its students, their `scores` by id, and what those are out of."""

    title: str
    students: list[Student]
    scores: dict[str, Number]
    most: Number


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
    """Write the marks for one system. Return the file, how many students it has, and notices.

    A student with no mark is left out. `roster` is the system's own download, which gives its ids
    and its header for the `column`. `key` is the roster's column to match by, or that, `=`, and
    the system's name for it. `out_of` scales the marks to another maximum.
    """
    check_system(format)
    path = Path(folder, f"gradebook-{format}.csv") if out is None else Path(out)
    refuse_own_file(path)
    with open_store(Path(folder)) as store, store.transaction(writes=False):
        is_roster = roster is not None and path.resolve() == Path(roster).resolve()
        if is_roster or source_of(path, store) in [each.name for each in store.sources()]:
            raise ExamError(Message(f"{path} holds a roster or answers. ", Remedy.OTHER_OUT))
        title = " ".join((column or store.exam.cover.title).split())
        marker = Marker(store)
        totals = _totals(marker)
        notices = list(marker.attempt_warnings())
        awaiting = marker.awaiting_ids()
    if not totals.most:
        raise ExamError(Message(f"{folder} has no marks yet. ", Remedy.GRADE_FIRST))

    students = with_roster_ids(totals.names, marker.papers)
    marks = GradebookColumn(title, students, totals.scores, totals.most)
    count, of_file = write_column(path, format, marks, roster=roster, key=key, out_of=out_of)
    notices += of_file
    if above := [student for student, score in totals.scores.items() if score > totals.most]:
        notices.append(
            f"A bonus takes {listed(above, most=5)} above the maximum. The file has the whole "
            "score, which the gradebook may refuse or cut down."
        )
    return path, count, notices + open_work(marker.findings, awaiting)


def check_system(format: str) -> None:
    """Refuse the name of a learning system that is not known."""
    if format not in SYSTEMS:
        raise ExamError(f"there is no gradebook {quote(format)}. {suggest(format, SYSTEMS)}")


def write_column(
    path: Path,
    format: str,
    marks: GradebookColumn,
    *,
    roster: AnyPath | None,
    key: str | None,
    out_of: object,
) -> tuple[int, list[str]]:
    """Write one column of marks for a system. Return how many students it has, and notices."""
    system, (title, students, scores, most) = SYSTEMS[format], marks
    download, notices = Roster([], []), list[str]()
    if roster is not None:
        download = read_roster(Path(roster))
        students, notices = as_listed(students, download)
    header = _existing_header(system, title, download)
    if out_of is None:
        _refuse_another_maximum(most, header, download)
    maximum = most if out_of is None else read_maximum(out_of)
    ids, matching_notices = system_ids(format, students, key)
    notices += matching_notices
    if not header:
        notices += _new_column_notices(format, title, roster)
    if format == "moodle":
        notices.append(_moodle_scale_notice(mark_text(maximum)))

    scale = Fraction(maximum, most)
    entries = [
        Entry(student.name, ids[student.id], mark_text(scores[student.id] * scale))
        for student in students
        if ids[student.id]
    ]
    rows = system.rows(entries, header or title, mark_text(maximum), bool(header))
    write_csv(path, rows, quote_all=system.quotes_all)
    return len(entries), notices


def _totals(marker: Marker) -> _Totals:
    names, scores, maxima = {}, {}, []
    for marks in marker.students():
        names[marks.student] = marks.name
        scores[marks.student] = marks.score
        maxima.append(marks.max)
    return _Totals(names, scores, max(maxima, default=0))


def _existing_header(system: System, title: str, download: Roster) -> str:
    """Return the whole header of the download's column with this title, or "" if it has none."""
    found = [
        header
        for header in download.header
        if (named := re.fullmatch(system.existing, header))
        and header_key(title) in (header_key(named[1]), header_key(header))
    ]
    if len(found) > 1:
        raise ExamError(
            Message(
                f"the roster has two columns called {title}. ", Remedy.COLUMN, " a whole header."
            )
        )
    return found[0] if found else ""


def read_maximum(out_of: object) -> Number:
    """Read the maximum that marks are to be scaled to."""
    try:
        # The name of the setting, which starts a refusal, is each edge's to give.
        maximum = read_exact("", out_of)
    except TreeError as error:
        raise TreeError(Message(Remedy.OUT_OF, error.message)) from None
    if maximum <= 0:
        raise ExamError(Message(Remedy.OUT_OF, " must be above 0."))
    return maximum


def _refuse_another_maximum(most: Number, header: str, download: Roster) -> None:
    """Stop marks from going unscaled into a column that is out of something else."""
    in_header = _MAXIMUM_IN_HEADER.search(header)
    stated = in_header[1] if in_header else download.maxima.get(header, "").replace(",", ".")
    if _DECIMAL.fullmatch(stated) and Fraction(stated) not in (0, most):
        theirs, ours = mark_text(Fraction(stated)), mark_text(most)
        raise ExamError(
            Message(
                f"that column is out of {theirs}, and the exam out of {ours}. Give ",
                Remedy.OUT_OF,
                f" {theirs} to scale the marks, or ",
                Remedy.OUT_OF,
                f" {ours} to keep them.",
            )
        )


def _new_column_notices(format: str, title: str, roster: AnyPath | None) -> list[str]:
    if format == "blackboard" and not _BLACKBOARD_COLUMN_NUMBER.search(title):
        notice = Message(
            "Blackboard will make a new text column worth 0 points. To fill one of your own, "
            "create it, download the Grade Center, and give that as ",
            Remedy.ROSTER,
            ".",
        )
        return [notice]
    if roster is not None:
        return [f"{roster} has no column called {title}, so this will be a new one."]
    return []


def _moodle_scale_notice(most: str) -> str:
    """Warn that Moodle's file cannot hold a maximum, and that its import never scales a mark."""
    return Message(
        f"The marks are out of {most}, and Moodle does not scale them. Before you import, set the "
        f"item's Maximum grade to {most}, or give ",
        Remedy.OUT_OF,
        " the maximum that it has: a new grade item is out of 100, and a quiz out of 10, unless "
        "that was changed.",
    )
