"""The records of `exam.db`, other than the questions."""

from datetime import UTC, datetime
from pathlib import PurePath
from typing import Literal, NamedTuple, TypeAlias

from autograde.record import Record

# Width and height, in points.
PAPER_SIZES = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}

# The version of the scoring rules that new exams are marked by. A change to any rule needs a new
# number, so that a stored exam keeps the marks it had. Papers that are added to an exam, or
# reworked, follow that exam's version. docs/marking.md says how the versions differ.
SCORING_VERSION = 2


class Printing(Record, frozen=True):
    paper: str
    large_print: bool
    duplex: bool
    fonts: tuple[str, ...] = ()
    scannable: bool = False
    id_length: int = 8
    id_alphabet: str = "0123456789"


class Cover(Record, frozen=True):
    """What the head of every paper says."""

    title: str
    subtitle: str
    instructions: str


class ExamRecord(Record, frozen=True):
    """The seed, blueprint and recipes serve to add papers and to rework keys, never to mark."""

    cover: Cover
    printing: Printing
    seed: str
    blueprint: str
    scoring_version: int
    issued: str
    recipes: str = ""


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
    `has_code` is false if the row gave no paper code, and `paper` is just the student's own.
    `is_drawn` is true if a learning system drew these questions for the student from `paper`.
    """

    source: str
    line: int
    student: str
    paper: int | None
    submitted: str | None
    cells: dict[str, str]
    problem: str = ""
    name: str = ""
    has_code: bool = False
    is_drawn: bool = False


class Source(NamedTuple):
    """A file of answers: how many versions were loaded, and the number and time of the last."""

    name: str
    versions: int
    last_load: int
    last_loaded: str

    @property
    def file_name(self) -> str:
        return PurePath(self.name).name


class Override(Record, frozen=True, tag="override"):
    """`share` is the part of the column's points that the student gets for `answer`."""

    student: str
    column: str
    share: str
    answer: str


class Withdraw(Record, frozen=True, tag="withdraw"):
    """Sets aside what the first `loads` loads hold for a student, or took from a `source`.

    A student also loses what is theirs among the first `saves` from the web and `scans`.
    """

    student: str
    loads: int
    source: str = ""
    saves: int = 0
    scans: int = 0


class Accept(Record, frozen=True, tag="accept"):
    """Another right answer: `answer`, or what `mistake` gives. With no `paper`, on all papers."""

    column: str
    answer: str = ""
    mistake: str = ""
    paper: int | None = None


class Reweight(Record, frozen=True, tag="reweight"):
    """New points for a column, or for an item such as `q1.nodes`. With 0 it is dropped."""

    column: str
    points: str


class TieRule(Record, frozen=True, tag="ties"):
    """Its reworked keys are stored beside it, in `revisions`."""

    ties: Literal["prune", "keep"]
    questions: tuple[str, ...]


AttemptRule: TypeAlias = Literal["highest", "latest", "first"]


class AttemptChoice(Record, frozen=True, tag="attempts"):
    """Which of each student's attempts in a learning system counts."""

    rule: AttemptRule


class Settle(Record, frozen=True, tag="settle"):
    """Takes entries off the review list, by their fingerprints. It changes no mark."""

    entries: tuple[str, ...]
    summary: str


class Undo(Record, frozen=True, tag="undo"):
    number: int


Change: TypeAlias = (
    Override | Withdraw | Accept | Reweight | TieRule | AttemptChoice | Settle | Undo
)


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


def undone(history: list[Correction]) -> set[int]:
    """The numbers that are undone. Undoing an undo brings its correction back."""
    numbers: set[int] = set()
    for correction in reversed(history):
        if isinstance(correction.change, Undo) and correction.number not in numbers:
            numbers.add(correction.change.number)
    return numbers


def in_force(history: list[Correction]) -> list[Correction]:
    """The corrections that count, oldest first."""
    gone = undone(history)
    return [c for c in history if c.number not in gone and not isinstance(c.change, Undo)]


def tie_rules(history: list[Correction]) -> dict[int, TieRule]:
    """The changes of the tie rule that count, by their number."""
    return {c.number: c.change for c in in_force(history) if isinstance(c.change, TieRule)}


def withdrawn_students(history: list[Correction]) -> dict[str, Withdraw]:
    """For each student whose answers are withdrawn, the latest withdrawal."""
    changes = (correction.change for correction in in_force(history))
    return {c.student: c for c in changes if isinstance(c, Withdraw) and not c.source}


def withdrawn_sources(history: list[Correction]) -> dict[str, int]:
    """For each file that is withdrawn, how many loads had been made by then."""
    changes = (correction.change for correction in in_force(history))
    return {c.source: c.loads for c in changes if isinstance(c, Withdraw) and c.source}


def withdrawn_saves(history: list[Correction]) -> dict[str, int]:
    return {student: change.saves for student, change in withdrawn_students(history).items()}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
