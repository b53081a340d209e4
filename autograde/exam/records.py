"""The records of `exam.db`, other than the questions."""

from datetime import UTC, datetime
from pathlib import PurePath
from typing import Literal, NamedTuple, TypeAlias

from autograde.catalogues import Language
from autograde.language import ENGLISH
from autograde.markup.text import as_written
from autograde.record import Record

# Width and height, in points.
PAPER_SIZES = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}

# The version of the scoring rules that new exams are marked by. A change to any rule needs a new
# number, so that a stored exam keeps the marks it had. Papers that are added to an exam, or
# reworked, follow that exam's version. docs/marking.md says how the versions differ.
SCORING_VERSION = 3


class CellNeeds(Record, frozen=True):
    """What a question's cells must allow for, so that all its variants get the same ones.

    `leaf_digits` is the most digits that a generated value can have. If it `asks_for_bounds`, a
    cut node's answer needs ≤ or ≥, which no cell takes.
    """

    question: str
    leaf_digits: int = 0
    asks_for_bounds: bool = False


class Printing(Record, frozen=True):
    """An exam's print settings.

    `paper` is a key of `PAPER_SIZES`, and `fonts` has the paths of further fonts. On a `scannable`
    spare, students fill in their id on a grid of `id_length` rows of `id_alphabet`. With
    `handwriting`, whole numbers are written in cells, from which they are read. `cell_needs` then
    has an entry for each question.
    """

    paper: str
    large_print: bool
    duplex: bool
    fonts: tuple[str, ...] = ()
    scannable: bool = False
    id_length: int = 8
    id_alphabet: str = "0123456789"
    handwriting: bool = False
    cell_needs: tuple[CellNeeds, ...] = ()


class Header(Record, frozen=True):
    """What an institution puts on its papers, beside the title.

    `lines` stand above the title, and `logo` names one of the exam's pictures. `fields` are the
    captions of further boxes for students to fill in. A `marks_table` has a cell for each question.
    """

    lines: tuple[str, ...] = ()
    logo: str = ""
    fields: tuple[str, ...] = ()
    marks_table: bool = False
    date: str = ""
    time_allowed: str = ""


class Cover(Record, frozen=True):
    """What the head of every paper says. With `is_markdown`, all its texts are Markdown."""

    title: str
    subtitle: str
    instructions: str
    header: Header = Header()
    is_markdown: bool = False

    def shown(self, text: str) -> str:
        """Return one of its texts, ready to be shown."""
        return as_written(text, self.is_markdown)


class ExamRecord(Record, frozen=True):
    """What is stored once for a whole exam. `issued` is the time of its build.

    The seed, blueprint and recipes serve to add papers and to rework keys, never to mark.
    """

    cover: Cover
    printing: Printing
    seed: str
    blueprint: str
    scoring_version: int
    issued: str
    recipes: str = ""
    language: Language = ENGLISH


class Paper(NamedTuple):
    """Whose paper it is, and its code. Its questions are stored apart.

    `number` counts from 1 in roster order. An open paper may be sat by any student: it is a spare,
    or a numbered paper of an exam with no roster. Its `student` is then a stand-in, such as `7`.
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
    `is_drawn` is true if a learning system picked these questions at random from `paper`.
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
    """A file of answers: how many versions were loaded, and the number and time of the last.

    A file of just marks has 0 for its `last_load`.
    """

    name: str
    versions: int
    last_load: int
    last_loaded: str

    @property
    def file_name(self) -> str:
        return PurePath(self.name).name


class Override(Record, frozen=True, tag="override"):
    """A correction that sets one student's mark for one part.

    `share` is the fraction of the column's points that is given. `answer` is what the student had
    answered at the time. If that changes, the override still counts, and is listed for review.
    """

    student: str
    column: str
    share: str
    answer: str


class Withdraw(Record, frozen=True, tag="withdraw"):
    """A correction that sets aside the answers of a student, or those from a `source`.

    It covers what was stored when it was made: the first `loads` loads and `markings` markings,
    and for a student also the first `saves` saves from the web and the first `scans` scans.
    """

    student: str
    loads: int
    source: str = ""
    saves: int = 0
    scans: int = 0
    markings: int = 0


class Accept(Record, frozen=True, tag="accept"):
    """A correction that accepts another answer: `answer`, or what `mistake` gives.

    With no `paper`, it applies to all papers, or in a pool to all that have the `member`.
    It may instead name an `option` by its text. Or it names a `statement` of the question in
    `column`, for which true and false then both count.
    """

    column: str
    answer: str = ""
    mistake: str = ""
    paper: int | None = None
    option: str = ""
    statement: str = ""
    member: str = ""


class Flip(Record, frozen=True, tag="flip"):
    """A correction that makes `answer` the key of a statement, wherever a question has it."""

    question: str
    statement: str
    answer: str
    member: str = ""


class Reweight(Record, frozen=True, tag="reweight"):
    """A correction of the points for a column, an item or a whole question. 0 drops it."""

    column: str
    points: str


class TieRule(Record, frozen=True, tag="ties"):
    """A correction of whether these questions prune on a tie.

    Their reworked keys are stored beside it, as revisions.
    """

    ties: Literal["prune", "keep"]
    questions: tuple[str, ...]


AttemptRule: TypeAlias = Literal["highest", "latest", "first"]


class AttemptChoice(Record, frozen=True, tag="attempts"):
    """A correction that says which of each student's attempts in a learning system counts."""

    rule: AttemptRule


class Settle(Record, frozen=True, tag="settle"):
    """A correction that takes findings off the review list, and changes no mark.

    `entries` has their fingerprints.
    """

    entries: tuple[str, ...]
    summary: str


class ManyMarks(Record, frozen=True, tag="marks"):
    """A correction that gives many marks at once. They are stored beside it, as markings.

    `summary` says what they are. If they are from a table, `source` is its file, and `digest` the
    fingerprint of that version's marks.
    """

    summary: str
    source: str = ""
    digest: str = ""


class CriterionChange(Record, frozen=True, tag="criterion"):
    """A correction of the criterion at `position`, from 0, in the rubric of a column.

    `share` is the fraction of the part's points that it now earns. An empty `text` leaves its text
    as it is. In a pool, it is the rubric of one `member`. `points` is what that share then came to.
    """

    column: str
    position: int
    share: str
    text: str = ""
    member: str = ""
    points: str = "0"


class Undo(Record, frozen=True, tag="undo"):
    """A correction that takes back the correction with this `number`."""

    number: int


Change: TypeAlias = (
    Override
    | Withdraw
    | Accept
    | Flip
    | Reweight
    | TieRule
    | AttemptChoice
    | Settle
    | ManyMarks
    | CriterionChange
    | Undo
)


class MarkChange(Record, frozen=True, array_like=True):
    """One mark, before and after a correction."""

    student: str
    column: str
    before: str
    after: str


class Correction(NamedTuple):
    """An entry in an exam's history: its number from 1, its time, what it changes, and why."""

    number: int
    made: str
    change: Change
    reason: str


def undone(history: list[Correction]) -> set[int]:
    """Return the numbers of the corrections that are undone. Undoing an undo brings one back."""
    numbers: set[int] = set()
    for correction in reversed(history):
        if isinstance(correction.change, Undo) and correction.number not in numbers:
            numbers.add(correction.change.number)
    return numbers


def in_force(history: list[Correction]) -> list[Correction]:
    """Return the corrections that count, oldest first."""
    gone = undone(history)
    return [c for c in history if c.number not in gone and not isinstance(c.change, Undo)]


def tie_rules(history: list[Correction]) -> dict[int, TieRule]:
    """Return the changes of the tie rule that count, by their number."""
    return {c.number: c.change for c in in_force(history) if isinstance(c.change, TieRule)}


def flips(history: list[Correction]) -> list[Flip]:
    """Return the flips that count, oldest first."""
    return [c.change for c in in_force(history) if isinstance(c.change, Flip)]


def marks_tables(history: list[Correction]) -> dict[int, ManyMarks]:
    """Return the versions of tables of marks that count, oldest first, by their number."""
    changes = {correction.number: correction.change for correction in in_force(history)}
    return {n: c for n, c in changes.items() if isinstance(c, ManyMarks) and c.source}


def withdrawn_students(history: list[Correction]) -> dict[str, Withdraw]:
    """Return the latest withdrawal for each student whose answers are withdrawn."""
    changes = (correction.change for correction in in_force(history))
    return {c.student: c for c in changes if isinstance(c, Withdraw) and not c.source}


def withdrawn_sources(history: list[Correction]) -> dict[str, int]:
    """Return, for each file that is withdrawn, how many loads had been made by then."""
    changes = (correction.change for correction in in_force(history))
    return {c.source: c.loads for c in changes if isinstance(c, Withdraw) and c.source}


def withdrawn_saves(history: list[Correction]) -> dict[str, int]:
    """Return, for each student who is withdrawn, how many saves had been made by then."""
    return {student: change.saves for student, change in withdrawn_students(history).items()}


def now() -> str:
    """Return the time as it is stored: in UTC, to the second."""
    return datetime.now(UTC).isoformat(timespec="seconds")
