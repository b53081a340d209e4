"""The records of `exam.db`, other than the questions."""

from typing import NamedTuple, TypeAlias

from autograde.question.model import Record

# Width and height, in points.
PAPER_SIZES = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}

# The version of the scoring rules that new exams are marked by. A change to any rule needs a new
# number, so that a stored exam keeps the marks it had.
SCORING_VERSION = 1


class Printing(Record, frozen=True):
    paper: str
    large_print: bool
    duplex: bool


class Cover(Record, frozen=True):
    """What the head of every paper says."""

    title: str
    subtitle: str
    instructions: str


class ExamRecord(Record, frozen=True):
    """The seed and the blueprint serve to add papers and to rework keys, never to mark."""

    cover: Cover
    printing: Printing
    seed: str
    blueprint: str
    scoring_version: int
    issued: str


class Paper(NamedTuple):
    """`number` counts from 1 in roster order. An open paper may be sat by any student.

    `identifiers` keeps every column of the roster that identifies the student.
    """

    number: int
    code: str
    student: str
    name: str
    identifiers: dict[str, str]
    is_open: bool


class Response(NamedTuple):
    """One row of answers as it was typed. With a `problem`, it is kept but not marked.

    Each column names its question, so `paper` and the column together name the variant.
    """

    source: str
    line: int
    student: str
    paper: int | None
    submitted: str | None
    cells: dict[str, str]
    problem: str = ""


class Override(Record, frozen=True, tag="override"):
    """`share` is the part of the column's points that the student gets."""

    student: str
    column: str
    share: str


class Withdraw(Record, frozen=True, tag="withdraw"):
    """Sets aside what the first `loads` loads hold for a student."""

    student: str
    loads: int


class Accept(Record, frozen=True, tag="accept"):
    """Another right answer: on one paper, or with no `paper` on all."""

    column: str
    answer: str
    paper: int | None = None


class Reweight(Record, frozen=True, tag="reweight"):
    """New points for a column, or for an item such as `q1.nodes`. With 0 it is dropped."""

    column: str
    points: str


class TieRule(Record, frozen=True, tag="ties"):
    """Its reworked keys are stored beside it, in `revisions`."""

    ties: str
    questions: tuple[str, ...]


class Undo(Record, frozen=True, tag="undo"):
    number: int


Change: TypeAlias = Override | Withdraw | Accept | Reweight | TieRule | Undo


class MarkChange(Record, frozen=True, array_like=True):
    student: str
    column: str
    before: str
    after: str


class Correction(NamedTuple):
    number: int
    made: str
    change: Change
    reason: str


def in_force(history: list[Correction]) -> list[Correction]:
    """The corrections that count, oldest first. Undoing an undo brings its correction back."""
    undone: set[int] = set()
    standing = []
    for correction in reversed(history):
        if correction.number in undone:
            continue
        if isinstance(correction.change, Undo):
            undone.add(correction.change.number)
        else:
            standing.append(correction)
    return standing[::-1]
