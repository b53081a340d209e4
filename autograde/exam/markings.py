"""What `exam.db` keeps of the marks that people give, and of who is marking which answer."""

import sqlite3
from collections.abc import Iterable
from hashlib import sha256
from pathlib import PurePath
from typing import Literal, TypeAlias

from msgspec.json import Decoder, encode
from msgspec.structs import replace

from autograde.exam.records import now
from autograde.record import Record

MAX_COMMENT = 5000
_DIGEST_LENGTH = 16

MarkingKind: TypeAlias = Literal["mark", "comment", "bonus", "penalty"]
# What a student can be given one of: a column, or "" for the whole paper, and a kind.
Slot: TypeAlias = tuple[str, MarkingKind]


class SeenAnswer(Record, frozen=True, array_like=True):
    """What an answer was when it was marked: its paper, a hash of its text, and its scans."""

    paper: int
    digest: str
    scans: tuple[int, ...] = ()


def text_digest(text: str) -> str:
    """Return the short hash by which a text is recognised."""
    return sha256(text.encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]


class Marking(Record, frozen=True):
    """One thing that a person gave a student: a mark, a comment, a bonus or a late penalty.

    `column` is a part, or for a comment also a question. It is empty for the whole paper.
    The `value` of a mark is its share of the part's points. That of a bonus or a penalty is points,
    or a percentage with its sign. An empty `value` takes back what was given before.
    `met` has the positions of the criteria that are met, if the mark was given by the rubric.

    One from a table has the `source` of its file, its `line`, and the `cell` in its plainest
    spelling. With a `problem` it gives nothing, and goes to review. One that was stored with a
    `correction` counts while that does. One that `takes_back` others, by their numbers, only makes
    it as if they had never been given. `number` and `made` are set when it is read.
    """

    student: str
    column: str
    kind: MarkingKind
    value: str = ""
    met: tuple[int, ...] | None = None
    answer: SeenAnswer | None = None
    marker: str = ""
    correction: int = 0
    source: str = ""
    line: int = 0
    cell: str = ""
    problem: str = ""
    takes_back: tuple[int, ...] = ()
    number: int = 0
    made: str = ""

    @property
    def slot(self) -> Slot:
        return self.column, self.kind

    @property
    def as_typed(self) -> str:
        """What a table's cell said, in its plainest spelling."""
        return self.cell or self.value

    @property
    def given_by(self) -> str:
        """The marker's name, or else the table's, or else the correction's."""
        return self.marker or PurePath(self.source).name or f"correction {self.correction}"

    def is_outdated_by(self, present: SeenAnswer) -> bool:
        """Whether the answer has changed.

        To scan a sheet that was marked on paper is no change. But a 0 that is not from a table may
        have been given because there was nothing to see.
        """
        if self.answer is None:
            return False
        rests_on_scans = bool(self.answer.scans) or (self.value == "0" and not self.source)
        is_rescanned = rests_on_scans and self.answer.scans != present.scans
        is_same = (self.answer.paper, self.answer.digest) == (present.paper, present.digest)
        return is_rescanned or not is_same


def as_stored_with(correction: int, markings: Iterable[Marking], after: int) -> list[Marking]:
    """Return markings as part of a correction, and numbered on from `after`."""
    return [
        replace(marking, correction=correction, number=number)
        for number, marking in enumerate(markings, after + 1)
    ]


_MARKING = Decoder(Marking)


class Markings:
    """Reads and appends to the tables of markings and claims. Write inside a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def add(self, markings: Iterable[Marking]) -> None:
        made = now()
        rows = ((made, each.student, encode(each)) for each in markings)
        self._db.executemany("INSERT INTO markings VALUES (NULL, ?, ?, ?)", rows)

    def count(self) -> int:
        """Return how many markings there are, which is also the number of the last."""
        [count] = self._db.execute("SELECT coalesce(max(number), 0) FROM markings").fetchone()
        return int(count)

    def all(self, only: str | None = None, *, after: int = 0) -> list[Marking]:
        """Return the markings after the one numbered `after`, of the class or of one student."""
        where, values = ("", ()) if only is None else ("AND student = ?", (only,))
        query = f"SELECT number, made, record FROM markings WHERE number > ? {where} ORDER BY 1"
        return [
            replace(_MARKING.decode(record), number=number, made=made)
            for number, made, record in self._db.execute(query, (after, *values))
        ]

    def claim(self, column: str, student: str, marker: str, at: float) -> None:
        """Record that a marker turned to an answer, at a time in seconds since 1970."""
        query = "INSERT INTO claims VALUES (NULL, ?, ?, ?, ?)"
        self._db.execute(query, (at, column, student, marker))

    def claims(self, column: str, since: float) -> dict[str, str]:
        """Return the student to whose answer each marker last turned, if it was after `since`."""
        query = "SELECT marker, student FROM claims WHERE name = ? AND made > ? ORDER BY number"
        return dict(self._db.execute(query, (column, since)))
