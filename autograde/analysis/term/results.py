"""The results of a term."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from autograde.analysis.term.mistakes import ClassMistake, StudentMistake
from autograde.exam.marks import json_number
from autograde.tree.numbers import Number

ExamState: TypeAlias = Literal["counts", "open", "not sat", "no points"]
MarkStatus: TypeAlias = Literal["marked", "absent", "no paper", "open", "not sat", "no points"]
Doubt: TypeAlias = Literal[
    "awaiting marking", "in review", "open", "not sat", "similar id", "paper in doubt"
]


class TermExam(NamedTuple):
    """An exam of a term, with a unique `name` for settings and a unique `label` for people.

    `share` is what it has of the term when every exam counts and none is dropped. `own_ids`
    has the exam's id for each student whom the term knows by another.
    """

    name: str
    label: str
    folder: Path
    state: ExamState
    max: Number
    group: str
    share: Fraction
    own_ids: dict[str, str]


class TermMark(NamedTuple):
    """A student's mark in one exam. `score` is None unless it is `marked`.

    `doubts` are the reasons for which it may yet change.
    """

    status: MarkStatus
    score: Number | None = None
    max: Number = 0
    doubts: tuple[Doubt, ...] = ()
    is_dropped: bool = False

    @property
    def share(self) -> Fraction | None:
        """The share of the exam's points that was earned, if it is marked and has any."""
        return None if self.score is None or not self.max else Fraction(self.score, self.max)


@dataclass(frozen=True, slots=True)
class TermStudent:
    """A student's term. `total` and `groups` are exact percentages, or None where nothing counts.

    `marks` is by the exams' names, in order. With any `doubts`, the total is not final.
    """

    student: str
    name: str
    identifiers: dict[str, str]
    marks: dict[str, TermMark]
    groups: dict[str, Fraction | None]
    total: Fraction | None
    doubts: tuple[Doubt, ...]
    mistakes: list[StudentMistake]

    def as_json(self) -> dict[str, Any]:
        """The line that `autograde term --json` prints."""
        exams = {
            name: {
                "status": mark.status,
                "score": _json_or_null(mark.score),
                "max": json_number(mark.max),
                "dropped": mark.is_dropped,
                "provisional": list(mark.doubts),
            }
            for name, mark in self.marks.items()
        }
        mistakes = {
            name: {"trend": trend, "exams": dict(zip(self.marks, signs, strict=True))}
            for name, trend, signs in self.mistakes
        }
        return {
            "student": self.student,
            "name": self.name,
            "total": _json_or_null(self.total),
            "provisional": list(self.doubts),
            "groups": {name: _json_or_null(share) for name, share in self.groups.items()},
            "exams": exams,
            "mistakes": mistakes,
        }


@dataclass(frozen=True)
class Term:
    """Several exams as one: each student by id, and the class's mistakes.

    `groups` has each group's share of the term, by name.
    """

    exams: list[TermExam]
    groups: dict[str, Fraction]
    students: dict[str, TermStudent]
    mistakes: list[ClassMistake]
    notices: list[str]


def _json_or_null(number: Number | None) -> int | float | None:
    return None if number is None else json_number(number)
