"""What single papers, such as make-ups, have in place of the exam's title, date and time."""

import sqlite3

from msgspec.json import decode, encode
from msgspec.structs import replace

from autograde.exam.records import Cover, now
from autograde.record import Record


class OwnCover(Record, frozen=True):
    """A paper's own title, date and time allowed. Where one is empty, it has the exam's."""

    title: str = ""
    date: str = ""
    time_allowed: str = ""

    def over(self, cover: Cover) -> Cover:
        """Return the exam's cover with these texts in it."""
        header = replace(
            cover.header,
            date=self.date or cover.header.date,
            time_allowed=self.time_allowed or cover.header.time_allowed,
        )
        return replace(cover, title=self.title or cover.title, header=header)


class Covers:
    """Reads and appends to the table of papers' own covers. A paper's latest one counts."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def add(self, paper: int, own: OwnCover) -> None:
        """Store a cover for the paper with this number."""
        self._db.execute("INSERT INTO covers VALUES (NULL, ?, ?, ?)", (now(), paper, encode(own)))

    def own(self, paper: int) -> OwnCover | None:
        """Return what the paper with this number was last given, if anything."""
        query = "SELECT record FROM covers WHERE paper = ? ORDER BY number DESC LIMIT 1"
        row = self._db.execute(query, (paper,)).fetchone()
        return decode(row[0], type=OwnCover) if row else None

    def over(self, cover: Cover, paper: int) -> Cover:
        """Return the cover of the paper with this number, given the exam's `cover`."""
        own = self.own(paper)
        return own.over(cover) if own else cover

    def last_change(self, paper_count: int) -> int:
        """Return a number that grows whenever one of the first so many papers gets a cover."""
        query = "SELECT coalesce(max(number), 0) FROM covers WHERE paper <= ?"
        [number] = self._db.execute(query, (paper_count,)).fetchone()
        return int(number)
