"""What `exam.db` keeps of appeals: requests for a second look at a part, and their replies."""

import sqlite3
from typing import NamedTuple

from autograde.exam.records import now

_IS_WAITING = "NOT EXISTS (SELECT 1 FROM replies WHERE appeal = appeals.number)"


class Reply(NamedTuple):
    """What a member of staff wrote back. The `author` is empty where staff have no names."""

    made: str
    author: str
    text: str


class Appeal(NamedTuple):
    """A request about the mark in one `column`. It waits until it has a reply."""

    number: int
    made: str
    student: str
    column: str
    reason: str
    replies: list[Reply]


class Appeals:
    """Reads and appends to the tables of appeals, oldest first. Write inside a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def add(self, student: str, column: str, reason: str) -> None:
        query = "INSERT INTO appeals VALUES (NULL, ?, ?, ?, ?)"
        self._db.execute(query, (now(), student, column, reason))

    def add_reply(self, appeal: int, author: str, text: str) -> None:
        query = "INSERT INTO replies VALUES (NULL, ?, ?, ?, ?)"
        self._db.execute(query, (now(), appeal, author, text))

    def of(self, student: str) -> list[Appeal]:
        """Return one student's appeals."""
        return self._select("student = ?", student)

    def numbered(self, number: int) -> Appeal | None:
        """Return the appeal with this number, or None."""
        return next(iter(self._select("number = ?", number)), None)

    def numbers(self, *, waiting: bool) -> list[int]:
        """Return the numbers of the appeals that wait, or of those that are answered."""
        query = f"SELECT number FROM appeals WHERE ({_IS_WAITING}) = ? ORDER BY number"
        return [number for (number,) in self._db.execute(query, (waiting,))]

    def waiting_count(self) -> int:
        """Return how many appeals have no reply."""
        [count] = self._db.execute(f"SELECT count(*) FROM appeals WHERE {_IS_WAITING}").fetchone()
        return int(count)

    def _select(self, condition: str, value: object) -> list[Appeal]:
        query = f"SELECT * FROM appeals WHERE {condition} ORDER BY number"
        return [
            Appeal(number, made, student, column, reason, self._replies_to(number))
            for number, made, student, column, reason in self._db.execute(query, (value,))
        ]

    def _replies_to(self, appeal: int) -> list[Reply]:
        query = "SELECT made, author, text FROM replies WHERE appeal = ? ORDER BY number"
        return [Reply(*row) for row in self._db.execute(query, (appeal,))]
