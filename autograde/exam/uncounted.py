"""What `exam.db` keeps of the answers that were entered online and do not count."""

import sqlite3
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from autograde.exam.records import now

MAX_UNCOUNTED = 1000

# Why an answer does not count. The last three are the states of a paper that takes no answers.
Why: TypeAlias = Literal["collision", "merged", "stale", "limit", "early", "submitted", "closed"]


class Uncounted(NamedTuple):
    """An answer that a student entered at `time`, and that is kept but does not count."""

    column: str
    text: str
    time: str
    why: Why
    number: int = 0
    is_acknowledged: bool = False


class UncountedAnswers:
    """Reads and appends to the tables of those answers, and of their students' acknowledgements."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def add(self, paper: int, entries: Iterable[Uncounted]) -> bool:
        """Keep answers that do not count. Return False if the paper has no room for them all.

        An answer that is sent again is kept once, unless it was acknowledged in between.
        """
        unread = (old for old in self.of(paper) if not old.is_acknowledged)
        known = {(old.column, old.text, old.why) for old in unread}
        new = [entry for entry in entries if (entry.column, entry.text, entry.why) not in known]
        query = "SELECT count(*) FROM uncounted WHERE paper = ?"
        room = max(0, MAX_UNCOUNTED - self._number(query, paper))
        saves = self._number("SELECT max(number) FROM saves")
        for entry in new[:room]:
            row = (now(), paper, saves, entry.column, entry.text, entry.time, entry.why)
            self._db.execute("INSERT INTO uncounted VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)
        return len(new) <= room

    def of(self, paper: int) -> list[Uncounted]:
        """List the answers that were entered on a paper and do not count, oldest first.

        One that was later saved again, and so came to count after all, is left out.
        """
        query = """SELECT number, saves, name, text, entered, why FROM uncounted
            WHERE paper = ? ORDER BY number"""
        if not (rows := self._db.execute(query, (paper,)).fetchall()):
            return []
        query = """SELECT key, value, max(number) FROM saves, json_each(cells)
            WHERE paper = ? GROUP BY key, value"""
        saves = self._db.execute(query, (paper,))
        last_save = {(column, text): number for column, text, number in saves}
        read = self._acknowledged(paper)
        return [
            Uncounted(column, text, time, why, number, is_acknowledged=number <= read)
            for number, saves_before, column, text, time, why in rows
            if last_save.get((column, text), 0) <= saves_before
        ]

    def papers(self) -> list[int]:
        """List the papers on which an answer was ever set aside."""
        return [paper for (paper,) in self._db.execute("SELECT DISTINCT paper FROM uncounted")]

    def _acknowledged(self, paper: int) -> int:
        query = "SELECT max(up_to) FROM acknowledgements WHERE paper = ?"
        return self._number(query, paper)

    def add_acknowledgement(self, paper: int, up_to: int) -> None:
        """Record that the student has read about their uncounted answers, up to this number."""
        query = "INSERT INTO acknowledgements VALUES (NULL, ?, ?, ?)"
        self._db.execute(query, (now(), paper, up_to))

    def _number(self, query: str, *values: object) -> int:
        [number] = self._db.execute(query, values).fetchone()
        return int(number or 0)
