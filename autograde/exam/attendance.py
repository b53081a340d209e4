"""How far a whole class has got online. No query here takes longer as the saves grow."""

import sqlite3
from collections import defaultdict
from typing import NamedTuple

from autograde.exam.schedule import SittingProgress
from autograde.exam.sittings import IS_OF_PAPER, Event, progress_from


class Extent(NamedTuple):
    """The number of the last row in each table that bears on the class's marks, or 0."""

    papers: int
    schedules: int
    saves: int
    markings: int
    corrections: int
    loads: int
    scans: int
    scan_notes: int


class Attendance:
    """Reads the saves and events of all papers at once."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def progress(self) -> dict[int, SittingProgress]:
        """Return what has been done on each paper, by its number."""
        events: dict[int, list[tuple[Event, str]]] = defaultdict(list)
        query = f"SELECT paper, event, made FROM events WHERE {IS_OF_PAPER} ORDER BY number"
        for paper, event, made in self._db.execute(query):
            events[paper].append((event, made))
        query = """SELECT number, (SELECT made FROM saves WHERE paper = papers.number
            ORDER BY saves.number DESC LIMIT 1) FROM papers"""
        return {
            paper: progress_from(events[paper], saved or "")
            for paper, saved in self._db.execute(query)
        }

    def last_save(self, paper: int) -> int:
        """Return the number of a paper's last save, or 0."""
        return self._number("SELECT max(number) FROM saves WHERE paper = ?", paper)

    def started_count(self) -> int:
        """Return how many students have started a clock, saved or submitted."""
        return self._number(
            """SELECT count(*) FROM papers
            WHERE EXISTS (SELECT 1 FROM saves WHERE paper = papers.number)
            OR EXISTS (SELECT 1 FROM events WHERE paper = papers.number
                AND event IN ('start', 'submit'))"""
        )

    def submitted_count(self) -> int:
        """Return how many students have submitted their latest attempt."""
        return self._number(
            f"""SELECT count(*) FROM (SELECT 1 FROM events WHERE {IS_OF_PAPER} GROUP BY paper
            HAVING sum(event = 'submit') > sum(event = 'reopen'))"""
        )

    def extent(self) -> Extent:
        """Return how much is stored. Nothing is ever removed, so it shows any change."""
        return Extent(*(self._number(f"SELECT max(number) FROM {name}") for name in Extent._fields))

    def extent_of_marks(self) -> Extent:
        """Return numbers that change whenever anything but a save may have changed a mark."""
        return self.extent()._replace(saves=0, schedules=0)

    def _number(self, query: str, *values: object) -> int:
        [number] = self._db.execute(query, values).fetchone()
        return int(number or 0)
