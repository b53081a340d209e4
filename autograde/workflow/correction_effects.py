"""What a new correction does to the marks, and which marks it cannot move."""

from collections.abc import Sequence
from typing import NamedTuple

from autograde.errors import quote
from autograde.exam import records
from autograde.exam.author import author
from autograde.exam.markings import MAX_COMMENT, Marking
from autograde.exam.marks import PartMark, StudentMarks, mark_text
from autograde.exam.records import Change, Correction, MarkChange, in_force
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.responses.counted_answers import question_of
from autograde.words import listed


class Extent(NamedTuple):
    """How much the exam holds of each thing that a correction's effect depends on."""

    corrections: int
    loads: int
    papers: int


def extent_of(store: Store) -> Extent:
    """Return the exam's extent. If it grows, a correction must be worked out again."""
    return Extent(len(store.corrections()), store.load_count(), store.paper_count())


def store_correction(
    store: Store, entry: Correction, markings: Sequence[Marking], marks: list[MarkChange]
) -> None:
    """Store a correction with its markings and its effect. The folder's files are then behind."""
    store.add_correction(entry, marks)
    store.markings.add(markings)
    store.receipts.add("correction stored", str(entry.number), author())


def changed_marks(
    before: Marker, after: Marker, change: Change, *, students: Sequence[str] | None = None
) -> list[MarkChange]:
    """Return the marks that differ between the two markers, one without `change` and one with it.

    Each student who is affected has a row for each changed part, then one for their total.
    `students` are the only ones who can be, if that is known.
    """
    if isinstance(change, records.Settle):
        return []
    marked_before, marked_after = before.marked_ids(), after.marked_ids()
    if isinstance(change, records.Override | records.Withdraw) and change.student:
        students = [change.student]
    elif students is None:
        students = list(dict.fromkeys(marked_before + marked_after))
    had_marks, have_marks = set(marked_before), set(marked_after)
    rows = []
    for student in students:
        old = before.mark(student) if student in had_marks else None
        new = after.mark(student) if student in have_marks else None
        parts = _changed_parts(old, new) if old and new else []
        if parts or _shown(old) != _shown(new):
            rows += [*parts, MarkChange(student, "total", _shown(old), _shown(new))]
    return rows


def _changed_parts(old: StudentMarks, new: StudentMarks) -> list[MarkChange]:
    rows = []
    for column, part in new.parts.items():
        before, after = _shown(old.parts.get(column)), _shown(part)
        if before != after:
            rows.append(MarkChange(new.student, column, before, after))
    before_by_name, after_by_name = _beside_the_parts(old), _beside_the_parts(new)
    for name in {**before_by_name, **after_by_name}:
        before, after = before_by_name.get(name, "none"), after_by_name.get(name, "none")
        if before != after:
            rows.append(MarkChange(new.student, name, before, after))
    return rows


def _beside_the_parts(marks: StudentMarks) -> dict[str, str]:
    """Return a student's comments, bonus and late penalty, as far as they have any."""
    comments = {f"{column}.comment": part.comment for column, part in marks.parts.items()}
    comments["comment"] = marks.comment
    amounts = {"bonus": marks.bonus, "penalty": marks.late_penalty}
    shown = {name: quote(text, MAX_COMMENT) for name, text in comments.items() if text}
    return shown | {name: mark_text(points) for name, points in amounts.items() if points}


def _shown(mark: PartMark | StudentMarks | None) -> str:
    if mark is None:
        return "no mark"
    if isinstance(mark, PartMark) and mark.status == "awaiting":
        return "awaiting"
    return f"{mark_text(mark.score)} of {mark_text(mark.max)}"


def override_notices(
    change: Change, history: list[Correction], marker: Marker | None = None
) -> list[str]:
    """Return a notice if the change bears on marks that are overridden, and so do not move.

    With a `marker`, that includes the marks that tables gave in place of a key's.
    """
    questions = _questions_with_new_keys(change)
    changes = [correction.change for correction in in_force(history)]
    overridden = [
        f"{earlier.column} of {earlier.student}"
        for earlier in changes
        if isinstance(earlier, records.Override) and question_of(earlier.column) in questions
    ]
    if marker and questions:
        overridden += [
            f"{column} of {student}"
            for student in marker.given.students()
            for column in marker.given.of(student, "mark")
            if question_of(column) in questions
            and column not in marker.written.columns
            and not marker.is_overridden(student, column)
        ]
    if not overridden:
        return []
    return [f"these marks are overridden, and stay as they are: {listed(overridden, most=5)}."]


def _questions_with_new_keys(change: Change) -> tuple[str, ...]:
    if isinstance(change, records.Accept):
        return (question_of(change.column),)
    if isinstance(change, records.Flip):
        return (change.question,)
    if isinstance(change, records.TieRule):
        return change.questions
    return ()
