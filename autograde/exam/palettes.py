"""What `exam.db` keeps of each mock's palette, among the events of its paper."""

import sqlite3
from typing import Literal, NamedTuple, TypeAlias

from autograde.exam.records import now
from autograde.exam.sittings import IS_OF_PAPER

# In a mock, they visited a question, marked it for review, or took that mark off. It is stored with
# a space and the question's id, by which SQL tells it from an event of the whole paper.
QuestionEvent: TypeAlias = Literal["visit", "review", "unreview"]


class Palette(NamedTuple):
    """The ids of the questions of a mock that a student has visited, and marked for review."""

    visited: list[str]
    review: list[str]


class Palettes:
    """Reads and appends to the events of questions. Write inside a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def of(self, paper: int) -> Palette:
        """Return what a student has visited and marked for review, in the order first visited."""
        query = f"SELECT event FROM events WHERE paper = ? AND NOT {IS_OF_PAPER} ORDER BY number"
        latest: dict[str, str] = {}
        for (stored,) in self._db.execute(query, (paper,)):
            event, _, question = stored.partition(" ")
            latest[question] = event
        return Palette(list(latest), [each for each, event in latest.items() if event == "review"])

    def add(self, paper: int, event: QuestionEvent, question: str) -> None:
        """Record that a student has just done this to the question with this id."""
        row = (now(), paper, f"{event} {question}")
        self._db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?)", row)

    def change_count(self, paper: int) -> int:
        """Return how many changes a paper's palette has had."""
        query = f"SELECT count(*) FROM events WHERE paper = ? AND NOT {IS_OF_PAPER}"
        return int(self._db.execute(query, (paper,)).fetchone()[0])
