"""The `history` job: an exam's corrections in words, each with the marks that it changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, assert_never

from msgspec.structs import asdict

from autograde.errors import quote
from autograde.exam import records
from autograde.exam.marks import mark_text
from autograde.exam.records import Change, Correction, MarkChange
from autograde.exam.store import Store
from autograde.words import counted, listed

_LONGEST_QUOTED = 80


@dataclass(frozen=True)
class Corrected:
    """One correction, as it is shown to the instructor.

    `change` says in words what it does, and `made` is its time in UTC. `marks` has a row for each
    mark that it changed, and one with the column `total` for each student affected. `keys` lists
    the keys that a new tie rule changed. The history keeps neither `keys` nor `notices`, so only
    the call that makes the correction returns them. The history also says whom it was `made_by`,
    if that was in a studio.
    """

    number: int
    made: str
    change: str
    reason: str
    undone: bool
    marks: list[MarkChange]
    keys: Sequence[MarkChange] = ()
    notices: Sequence[str] = ()
    made_by: str = ""

    @property
    def students(self) -> int:
        """How many students' marks it changed."""
        return len({row.student for row in self.marks})

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "students": self.students,
            "marks": [asdict(row) for row in self.marks],
            "keys": [asdict(row) for row in self.keys],
        }


def describe_history(store: Store) -> list[Corrected]:
    """Return every stored correction, oldest first, including those that are undone."""
    history = store.corrections()
    undone = records.undone(history)
    return [describe_stored(entry, store, is_undone=entry.number in undone) for entry in history]


def page_marks_note(store: Store, *, since: str = "") -> str:
    """Return what to say of the marks from the marking page after a time, if there are any."""
    given = (each for each in store.markings.all() if each.marker and each.made > since)
    if not (answers := {(each.student, each.column) for each in given}):
        return ""
    return (
        f"{counted(len(answers), 'answer was', 'answers were')} marked on the marking page. Those "
        "marks are not corrections: each answer's page has its history, and lets a marker take "
        "back their last marking."
    )


def describe_stored(entry: Correction, store: Store, *, is_undone: bool) -> Corrected:
    """Return a stored correction in words, with the marks that it changed when it was made."""
    marks = store.mark_changes(entry.number)
    return Corrected(
        number=entry.number,
        made=entry.made,
        change=describe(entry.change, store, marks),
        reason=entry.reason,
        undone=is_undone,
        marks=marks,
        made_by=store.receipts.text("correction stored", str(entry.number)) or "",
    )


def describe(change: Change, store: Store, marks: Sequence[MarkChange] = ()) -> str:
    """Return a change in words, such as "Drop q1.N2". `marks` are those that it changed."""
    match change:
        case records.Override(student=student, column=column, share=share):
            for mark in marks:
                if (mark.student, mark.column) == (student, column) and mark.after:
                    unit = "point" if mark.after.endswith(" of 1") else "points"
                    return f"Override {column} for {student} to {mark.after} {unit}"
            per_cent = mark_text(100 * Fraction(share))
            return f"Override {column} for {student} to {per_cent}% of its points"
        case records.Withdraw(student=student, source=source):
            if source:
                return f"Withdraw the answers in {Path(source).name}"
            return f"Withdraw the answers of {student}"
        case records.Accept(column=column, paper=paper):
            where = "every paper" if paper is None else f"paper {store.paper(paper).code}"
            return f"Accept {_accepted(change)} for {_of_member(column, change.member)} on {where}"
        case records.Flip(question=question, statement=statement, answer=answer):
            where = _of_member(question, change.member)
            return f"Make {quote(statement, _LONGEST_QUOTED)} {answer} in the key of {where}"
        case records.Reweight(column=column, points=points):
            worth = Fraction(points)
            return f"Make {column} worth {mark_text(worth)}" if worth else f"Drop {column}"
        case records.TieRule(ties=ties, questions=questions):
            return f"Mark {listed(questions)} under ties = {ties}"
        case records.AttemptChoice(rule=rule):
            return f"Count each student's {rule} attempt"
        case records.Settle(summary=summary):
            return f"Settle the review of {summary}"
        case records.ManyMarks(summary=summary):
            return summary
        case records.CriterionChange(column=column, position=position, points=points):
            where = _of_member(column, change.member)
            earned = (
                f"{mark_text(Fraction(points))} {'point' if points in ('1', '-1') else 'points'}"
            )
            text = f", and word it {quote(change.text, _LONGEST_QUOTED)}" if change.text else ""
            return f"Make criterion {position + 1} of {where} earn {earned}{text}"
        case records.Undo(number=number):
            return f"Undo correction {number}"
    assert_never(change)


def _accepted(change: records.Accept) -> str:
    if change.statement:
        return f"either answer to {quote(change.statement, _LONGEST_QUOTED)}"
    if change.option:
        return f"the option {quote(change.option, _LONGEST_QUOTED)}"
    return change.answer or f"the {change.mistake} answer"


def _of_member(column: str, member: str) -> str:
    return f"{column} ({member})" if member else column
