"""What the web service keeps in `exam.db`: links, the schedule, saved answers and submissions."""

import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import Literal

import msgspec

from autograde.exam.records import Response, now
from autograde.exam.schedule import Progress, Schedule

SOURCE = "the web"
TOKEN_BYTES = 24

_CELLS = msgspec.json.Decoder(dict[str, str])
_SCHEDULE = msgspec.json.Decoder(Schedule)


def _digest(token: str) -> bytes:
    """Links are looked up by this, so that how long it takes says nothing of any token."""
    return sha256(token.encode(errors="replace")).digest()


class Sittings:
    """Every table is append-only. Of a paper's links, and of the schedules, the latest counts."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def tokens(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT paper, token FROM links ORDER BY number"))

    def add_link(self, paper: int) -> str:
        """A new token for the paper, which ends any earlier one."""
        token = secrets.token_urlsafe(TOKEN_BYTES)
        row = (now(), paper, token, _digest(token))
        self._db.execute("INSERT INTO links VALUES (NULL, ?, ?, ?, ?)", row)
        return token

    def paper_of(self, token: str) -> int | None:
        query = """SELECT paper FROM links AS link WHERE digest = ?
            AND number = (SELECT max(number) FROM links WHERE paper = link.paper)"""
        row = self._db.execute(query, (_digest(token),)).fetchone()
        return row[0] if row else None

    def schedule(self) -> Schedule:
        row = self._db.execute("SELECT record FROM schedules ORDER BY number DESC").fetchone()
        return _SCHEDULE.decode(row[0]) if row else Schedule()

    def set_schedule(self, schedule: Schedule) -> None:
        query = "INSERT INTO schedules VALUES (NULL, ?, ?)"
        self._db.execute(query, (now(), msgspec.json.encode(schedule)))

    def add_event(self, paper: int, event: Literal["submit", "reopen", "key", "extend"]) -> None:
        self._db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?)", (now(), paper, event))

    def progress(self, paper: int) -> Progress:
        query = "SELECT event FROM events WHERE paper = ? ORDER BY number"
        events = [event for (event,) in self._db.execute(query, (paper,))]
        query = "SELECT made FROM saves WHERE paper = ? ORDER BY number DESC"
        saved = self._db.execute(query, (paper,)).fetchone()
        submissions = events.count("submit")
        is_submitted = submissions > events.count("reopen")
        has_seen_key = [event for event in events if event in ("key", "extend")][-1:] == ["key"]
        return Progress(submissions, is_submitted, has_seen_key, saved[0] if saved else "")

    def add_save(self, paper: int, cells: Mapping[str, str]) -> None:
        """It notes how many files have been loaded, which places it among their answers."""
        query = """INSERT INTO saves (made, paper, loads, cells)
            VALUES (?, ?, (SELECT count(*) FROM loads), ?)"""
        self._db.execute(query, (now(), paper, msgspec.json.encode(cells).decode()))

    def latest(self, paper: int, column: str) -> str:
        """The last text that was saved in a column, even if it is withdrawn."""
        query = """SELECT value FROM saves, json_each(cells) WHERE paper = ? AND key = ?
            ORDER BY number DESC LIMIT 1"""
        row = self._db.execute(query, (paper, column)).fetchone()
        return str(row[0]) if row else ""

    def save_count(self, paper: int | None = None) -> int:
        if paper is None:
            return int(self._db.execute("SELECT coalesce(max(number), 0) FROM saves").fetchone()[0])
        query = "SELECT count(*) FROM saves WHERE paper = ?"
        return int(self._db.execute(query, (paper,)).fetchone()[0])

    def saved(
        self, withdrawn: Mapping[str, int], student: str | None = None
    ) -> Iterator[tuple[int, Response]]:
        """Each student's saves between two loads as one row, after the number of loads before it.

        `withdrawn` gives, for some students, the number of the last save that no longer counts.
        """
        query = """SELECT saves.number, student, paper, loads, cells FROM saves
            JOIN papers ON papers.number = paper {} ORDER BY saves.number"""
        where, values = ("", ()) if student is None else ("WHERE student = ?", (student,))
        rows: dict[tuple[str, int], Response] = {}
        for number, who, paper, loads, cells in self._db.execute(query.format(where), values):
            if number > withdrawn.get(who, 0):
                if (who, loads) not in rows:
                    rows[who, loads] = Response(SOURCE, 0, who, paper, None, {}, has_code=True)
                rows[who, loads].cells.update(_CELLS.decode(cells))
        return ((loads, row) for (_, loads), row in rows.items())
