"""What the web service keeps in `exam.db`: links, the schedule, saved answers and submissions."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias

import msgspec

from autograde.exam.records import Response, now
from autograde.exam.schedule import Schedule, SittingProgress, Standing
from autograde.record import Record

SOURCE = "the web"
TOKEN_BYTES = 24
MAX_UNCOUNTED = 1000

# Why an answer does not count. The last three are the states of a paper that takes no answers.
Why: TypeAlias = Literal["collision", "merged", "stale", "limit", "early", "submitted", "closed"]


class Origin(Record, frozen=True):
    """Where a save came from: a page, its place among that page's saves, and when it was typed.

    `entered` has seconds since 1970 for each column, by the server's clock. `sent` has what the
    page itself held, where a merge made the saved text differ.
    """

    page: str = ""
    sequence: int = 0
    entered: dict[str, float] = msgspec.field(default_factory=dict)
    sent: dict[str, str] = msgspec.field(default_factory=dict)


class Saved(NamedTuple):
    """One column of one save. `number` is the save's, and is 0 if the column was never saved."""

    number: int = 0
    text: str = ""
    entered: float = 0.0
    page: str = ""
    sequence: int = 0
    sent: str | None = None


class Uncounted(NamedTuple):
    """An answer that a student entered at `time`, and that is kept but does not count."""

    column: str
    text: str
    time: str
    why: Why
    number: int = 0
    is_acknowledged: bool = False


_CELLS = msgspec.json.Decoder(dict[str, str])
_SCHEDULE = msgspec.json.Decoder(Schedule)
_ORIGIN = msgspec.json.Decoder(Origin)


def stamp(seconds: float) -> str:
    """Return a time in seconds since 1970 in the form that `now` gives."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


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

    def progress(self, paper: int, *, key_seen_by: str | None = None) -> SittingProgress:
        """Return what a student has done. A solution opened after `key_seen_by` is left out."""
        query = """SELECT event FROM events WHERE paper = ?
            AND (event != 'key' OR made <= coalesce(?, made)) ORDER BY number"""
        events = [event for (event,) in self._db.execute(query, (paper, key_seen_by))]
        query = "SELECT made FROM saves WHERE paper = ? ORDER BY number DESC"
        saved = self._db.execute(query, (paper,)).fetchone()
        submissions = events.count("submit")
        is_submitted = submissions > events.count("reopen")
        has_seen_key = [event for event in events if event in ("key", "extend")][-1:] == ["key"]
        return SittingProgress(submissions, is_submitted, has_seen_key, saved[0] if saved else "")

    def add_save(
        self, paper: int, cells: Mapping[str, str], origin: Origin | None = None, made: str = ""
    ) -> None:
        """It notes how many files have been loaded, which places it among their answers."""
        query = """INSERT INTO saves (made, paper, loads, cells, origin)
            VALUES (?, ?, (SELECT count(*) FROM loads), ?, ?)"""
        texts = [msgspec.json.encode(record).decode() for record in (cells, origin or Origin())]
        self._db.execute(query, (made or now(), paper, *texts))

    def last_saved(self, paper: int, column: str) -> Saved:
        """Return the last save of a column, even if it is withdrawn."""
        query = """SELECT number, value, made, origin FROM saves, json_each(cells)
            WHERE paper = ? AND key = ? ORDER BY number DESC LIMIT 1"""
        if not (row := self._db.execute(query, (paper, column)).fetchone()):
            return Saved()
        number, text, made, record = row
        origin = _ORIGIN.decode(record)
        entered = origin.entered.get(column) or datetime.fromisoformat(made).timestamp()
        return Saved(number, text, entered, origin.page, origin.sequence, origin.sent.get(column))

    def latest(self, paper: int, column: str) -> str:
        """The last text that was saved in a column, even if it is withdrawn."""
        return self.last_saved(paper, column).text

    def add_uncounted(self, paper: int, entries: Iterable[Uncounted]) -> bool:
        """Keep answers that do not count. Return False if the paper has no room for them all.

        An answer that is sent again is kept once, unless it was acknowledged in between.
        """
        unread = (old for old in self.uncounted(paper) if not old.is_acknowledged)
        known = {(old.column, old.text, old.why) for old in unread}
        new = [entry for entry in entries if (entry.column, entry.text, entry.why) not in known]
        query = "SELECT count(*) FROM uncounted WHERE paper = ?"
        room = max(0, MAX_UNCOUNTED - self._db.execute(query, (paper,)).fetchone()[0])
        saves = self.save_count()
        self._db.executemany(
            "INSERT INTO uncounted VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [(now(), paper, saves, e.column, e.text, e.time, e.why) for e in new[:room]],
        )
        return len(new) <= room

    def uncounted(self, paper: int) -> list[Uncounted]:
        """List the answers that were entered on a paper and do not count, oldest first.

        One that was later saved again, and so came to count after all, is left out.
        """
        query = """SELECT number, saves, name, text, entered, why FROM uncounted
            WHERE paper = ? ORDER BY number"""
        if not (rows := self._db.execute(query, (paper,)).fetchall()):
            return []
        query = """SELECT key, value, max(number) FROM saves, json_each(cells)
            WHERE paper = ? GROUP BY key, value"""
        last_save = {(c, text): save for c, text, save in self._db.execute(query, (paper,))}
        read = self._acknowledged(paper)
        return [
            Uncounted(column, text, time, why, number, is_acknowledged=number <= read)
            for number, saves_before, column, text, time, why in rows
            if last_save.get((column, text), 0) <= saves_before
        ]

    def papers_with_uncounted(self) -> list[int]:
        return [paper for (paper,) in self._db.execute("SELECT DISTINCT paper FROM uncounted")]

    def _acknowledged(self, paper: int) -> int:
        query = "SELECT coalesce(max(up_to), 0) FROM acknowledgements WHERE paper = ?"
        return int(self._db.execute(query, (paper,)).fetchone()[0])

    def acknowledge(self, paper: int, up_to: int) -> None:
        """Record that the student has read about their uncounted answers, up to this number."""
        unread = [entry.number for entry in self.uncounted(paper) if not entry.is_acknowledged]
        if read := [number for number in unread if number <= up_to]:
            query = "INSERT INTO acknowledgements VALUES (NULL, ?, ?, ?)"
            self._db.execute(query, (now(), paper, max(read)))

    def revision(self, paper: int, place: Standing) -> str:
        """Return a text that changes whenever a student's page may have, except by their typing."""
        own = ["events", "uncounted", "acknowledgements"]
        if place.state != "open":
            own.append("saves")
        shared = [] if place.shows == "nothing" else ["corrections", "loads", "scans", "scan_notes"]
        latest = [f"(SELECT max(number) FROM {table} WHERE paper = ?1)" for table in own]
        latest += [f"(SELECT max(number) FROM {table})" for table in shared]
        numbers = self._db.execute(f"SELECT {', '.join(latest)}", (paper,)).fetchone()
        return sha256(repr(numbers).encode()).hexdigest()[:16]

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
