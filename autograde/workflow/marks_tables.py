"""Working out what the tables of marks in one command change. Each becomes one correction.

A file may be loaded many times, and only the cells that have changed in it are new. So loading it
again never undoes a mark that was given since, on the marking page or in another file.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from autograde.exam import records
from autograde.exam.markings import Marking, Slot, as_stored_with, text_digest
from autograde.exam.records import Correction, ManyMarks, MarkChange, Response, in_force, now
from autograde.exam.store import Store
from autograde.grading.corrected_keys import issued_points
from autograde.grading.given_marks import GivenMarks, header_of
from autograde.grading.marker import Marker
from autograde.remedies import Message, Remedy
from autograde.responses.row_order import Load
from autograde.words import counted, listed
from autograde.workflow.answer_file_slips import clears_too_much
from autograde.workflow.correction_effects import changed_marks
from autograde.workflow.outdated_feedback import feedback_notices
from autograde.workflow.table_markings import TableMarkings

_NOUNS = {
    "mark": ("mark", "marks"),
    "comment": ("comment", "comments"),
    "bonus": ("bonus", "bonuses"),
    "penalty": ("late penalty", "late penalties"),
}


class MarksTable(NamedTuple):
    """The cells of one file that people's marks are in. `rows` have them by plainest header."""

    source: str
    rows: list[Response]
    has_decimal_commas: bool


class PendingCorrection(NamedTuple):
    """A correction that is not stored yet, with its markings and the marks that it changes."""

    entry: Correction
    markings: list[Marking]
    marks: list[MarkChange]


@dataclass
class PendingMarks:
    """What tables of marks will add to the store, once it holds the `loads` of answers too.

    Use it in one transaction. `doubts` say why a file may have been given by mistake.
    """

    store: Store
    loads: Sequence[Load]
    corrections: list[PendingCorrection] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def history(self) -> list[Correction]:
        return [*self.store.corrections(), *(pending.entry for pending in self.corrections)]

    @property
    def markings(self) -> list[Marking]:
        return [marking for pending in self.corrections for marking in pending.markings]

    def marker(self) -> Marker:
        """Return a marker for the exam as it will be."""
        return Marker(self.store, self.loads, self.history, markings=self.markings)

    def summaries(self, verb: str) -> list[str]:
        """Return a sentence on each correction, with `is` or `would be` for its verb."""
        changes = {pending.entry.number: pending.entry.change for pending in self.corrections}
        return [
            f"{change.summary}: this {verb} correction {number}."
            for number, change in changes.items()
            if isinstance(change, ManyMarks)
        ]

    def add(self, table: MarksTable) -> bool:
        """Add the correction that a table makes, and return whether it has anything new."""
        history, before, source = self.history, self.marker(), table.source
        # A withdrawal changes nothing in the file, so the same file must not bring its marks back.
        unwithdrawn = [c for c in history if not isinstance(c.change, records.Withdraw)]
        earlier = GivenMarks([*self.store.markings.all(), *self.markings], unwithdrawn)
        read = TableMarkings(
            before, earlier, source, table.rows, has_decimal_commas=table.has_decimal_commas
        )
        self._note_cells_gone(source, read, before.given)
        edited = [
            student
            for student, cells in read.cells.items()
            if _differences(cells, earlier.from_source(student, source))
        ]
        has_new_answers = any(loaded == source for loaded, _ in self.loads)
        if is_withdrawn(source, history) and (edited or has_new_answers):
            edited = list(read.cells)
        changes = [
            marking
            for student in edited
            for marking in _differences(
                read.cells[student], before.given.from_source(student, source)
            )
        ]
        digest = _digest(read)
        has_same_problems = _as_said(read.problems) == _as_said(earlier.problems_in(source))
        if (not changes and has_same_problems) or _is_a_copy(source, digest, history):
            return False
        name, number = PurePath(source).name, len(history) + 1
        change = ManyMarks(f"Load {_in_words(changes, read.problems)} from {name}", source, digest)
        entry, known = Correction(number, now(), change, ""), self.store.markings.count()
        markings = as_stored_with(number, changes + read.problems, known + len(self.markings))
        pending = PendingCorrection(entry, markings, [])
        self.corrections.append(pending)
        after = self.marker()
        pending.marks.extend(changed_marks(before, after, change, students=edited))
        self._note_effects(name, changes, before, after)
        self._doubt_if_another_file(source, changes, before.given)
        self._note_if_undone(name, digest, history)
        self.notices += feedback_notices(self.store, pending.marks)
        return True

    def _note_cells_gone(self, source: str, read: TableMarkings, given: GivenMarks) -> None:
        """Add a notice of what a file gave under an id or a header that it no longer has."""
        in_review = {problem.student for problem in read.problems}
        gone = [
            marking
            for marking in given.counting_from(source)
            if marking.student not in in_review
            and marking.slot not in read.cells.get(marking.student, ())
        ]
        if gone:
            self.notices.append(
                f"{PurePath(source).name} no longer gives {listed(_places(gone), most=5)}; what it "
                "gave before still counts. To take that back, keep the cell, and empty it."
            )

    def _note_effects(
        self, name: str, changes: list[Marking], before: Marker, after: Marker
    ) -> None:
        """Add a notice of each effect that the table's author may not expect."""
        marks = [marking for marking in changes if marking.kind == "mark" and marking.value]
        students = list(dict.fromkeys(marking.student for marking in changes if marking.value))
        marked = set(after.marked_ids())
        unanswered = [student for student in students if not after.has_answers(student)]
        effects = {
            "these take the place of what was given elsewhere": _places(
                marking for marking in changes if _replaces_another(marking, before.given)
            ),
            "these marks are out of the corrected points, not the printed ones": _places(
                marking for marking in marks if _is_reweighted(marking, after)
            ),
            "these marks are overridden, and stay as they are": _places(
                marking for marking in marks if after.is_overridden(marking.student, marking.column)
            ),
            "these students have marks but no answers, so their other parts count as blank": [
                student for student in unanswered if student in marked
            ],
            "these students have no answers, so they get no bonus, penalty or comment yet": [
                student for student in unanswered if student not in marked
            ],
        }
        for effect, places in effects.items():
            if places:
                self.notices.append(f"{name}: {effect}: {listed(places, most=5)}.")

    def _doubt_if_another_file(
        self, source: str, changes: list[Marking], given: GivenMarks
    ) -> None:
        name = PurePath(source).name
        cleared = Counter(header_of(marking) for marking in changes if not marking.value)
        if clears_too_much(cleared, held=Counter(map(header_of, given.counting_from(source)))):
            self.doubts.append(
                Message(
                    f"{name} is taken for a new version of the earlier file of that name, but its "
                    f"empty cells take back {cleared.total():,} of that one's marks and comments. "
                    "If it is another marker's file, ",
                    Remedy.KEEP_APART,
                    ".",
                )
            )

    def _note_if_undone(self, name: str, digest: str, history: list[Correction]) -> None:
        undone = [history[number - 1] for number in sorted(records.undone(history))]
        same = [c for c in undone if isinstance(c.change, ManyMarks) and c.change.digest == digest]
        if same:
            self.notices.append(
                f"{name}: its marks count again, though correction {same[-1].number} is undone."
            )


def is_withdrawn(source: str, history: list[Correction]) -> bool:
    """Whether a file was withdrawn after its marks were last loaded."""
    changes = (correction.change for correction in reversed(in_force(history)))
    about_files = (each for each in changes if isinstance(each, records.Withdraw | ManyMarks))
    last = next((each for each in about_files if each.source == source), None)
    return isinstance(last, records.Withdraw)


def _differences(cells: dict[Slot, Marking], given: dict[Slot, Marking]) -> list[Marking]:
    """Return those of a student's cells that do not say what their file has `given` so far."""
    return [
        marking
        for slot, marking in cells.items()
        if marking.as_typed != (given[slot].as_typed if slot in given else "")
    ]


def _as_said(markings: Iterable[Marking]) -> list[tuple[object, ...]]:
    """Return what the cells say, whichever lines they are on."""
    return sorted((each.student, each.slot, each.as_typed, each.problem) for each in markings)


def _digest(read: TableMarkings) -> str:
    filled = [each for cells in read.cells.values() for each in cells.values() if each.value]
    return text_digest(repr(_as_said(filled + read.problems)))


def _is_a_copy(source: str, digest: str, history: list[Correction]) -> bool:
    """Whether a file is new only in its name."""
    latest = {table.source: table.digest for table in records.marks_tables(history).values()}
    standing = [own for name, own in latest.items() if not is_withdrawn(name, history)]
    return source not in latest and digest in standing


def _replaces_another(marking: Marking, given: GivenMarks) -> bool:
    present = given.of(marking.student, marking.kind).get(marking.column)
    if not marking.value or present is None or present.source == marking.source:
        return False
    return marking.met is None if present.met is not None else present.value != marking.value


def _is_reweighted(marking: Marking, marker: Marker) -> bool:
    assert marking.answer is not None
    question, _, part = marking.column.partition(".")
    posed = marker.written.like(question, marking.answer.paper)
    return part in posed.parts and marker.points(posed, part) != issued_points(posed)[part]


def _places(markings: Iterable[Marking]) -> list[str]:
    return [
        f"{each.column if each.kind == 'mark' else header_of(each)} of {each.student}"
        for each in markings
    ]


def _in_words(changes: list[Marking], problems: list[Marking]) -> str:
    """Return words such as `25 marks, 3 comments and 1 emptied cell`."""
    given = Counter(marking.kind for marking in changes if marking.value)
    words = [counted(count, *_NOUNS[kind]) for kind, count in given.items()]
    if emptied := len(changes) - given.total():
        words.append(counted(emptied, "emptied cell"))
    if problems:
        words.append(counted(len(problems), "entry for review", "entries for review"))
    return listed(words) or "no new marks"
