"""The class's answers in one written column, in the order in which people mark them."""

from typing import NamedTuple

from autograde.errors import ExamError, quote, suggest
from autograde.exam.markings import text_digest
from autograde.exam.store import Store
from autograde.exam.written_parts import written_columns
from autograde.grading.marker import Marker
from autograde.question.model import Key, Posed
from autograde.responses.counted_answers import question_of


class ListedAnswer(NamedTuple):
    """One answer in the list of a column.

    It `is_blank` if the student answered only online, and wrote nothing here. It `has_changed` if
    it is no longer the answer that was marked. `marker` is who marked it, or the table's name.
    """

    handle: str
    member: str
    is_blank: bool
    is_marked: bool
    has_changed: bool
    marker: str

    @property
    def needs_marking(self) -> bool:
        return self.has_changed or not self.is_marked


def handle_of(store: Store, column: str, student: str) -> str:
    """Return the name of an answer. It differs from column to column, and from exam to exam."""
    return text_digest(f"answer\0{store.exam.seed}\0{column}\0{student}")


def known_column(marker: Marker, typed: str) -> str:
    """Return the written column that was typed, whatever its case, or else refuse.

    A question's id stands for its `answer`.
    """
    for column in marker.written.columns:
        if typed.strip().lower() in (column.lower(), column.lower().removesuffix(".answer")):
            return column
    raise _not_written(marker, typed)


def _not_written(marker: Marker, typed: str) -> ExamError:
    columns = marker.written.columns
    advice = suggest(typed, columns) if columns else "This exam has none."
    return ExamError(f"{quote(typed)} is not a part that people mark. {advice}")


def variant_of(marker: Marker, column: str, paper: int) -> tuple[Posed, Key]:
    """Return the question that a column belongs to on one paper, with its key."""
    return marker.keys(paper)[marker.written.position(question_of(column))]


def answers_by_student(store: Store, marker: Marker, column: str) -> dict[str, ListedAnswer]:
    """Return the answer of each student who has this column, in order of member and handle."""
    if column not in marker.written.columns:
        raise _not_written(marker, column)
    answers = {
        student: answer
        for student in marker.marked_ids()
        if (answer := listed_answer(store, marker, student, column))
    }
    return dict(sorted(answers.items(), key=lambda pair: (pair[1].member, pair[1].handle)))


def listed_answer(store: Store, marker: Marker, student: str, column: str) -> ListedAnswer | None:
    """Return a marked student's answer in a written column, unless their paper lacks that."""
    question, script = question_of(column), marker.script(student)
    posed = marker.written.like(question, script.paper_of(question))
    if column not in written_columns(posed):
        return None
    marking = marker.given.of(student, "mark").get(column)
    is_overridden = marker.is_overridden(student, column)
    is_outdated = marking is not None and marking.is_outdated_by(script.seen(column))
    return ListedAnswer(
        handle_of(store, column, student),
        posed.member,
        is_blank=script.is_all_online and not script.text(column).strip(),
        is_marked=marking is not None or is_overridden,
        has_changed=is_outdated and not is_overridden,
        marker=marking.given_by if marking else "",
    )
