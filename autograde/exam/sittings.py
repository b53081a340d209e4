"""What the web service keeps in `exam.db`: links, the schedule, saved answers and submissions."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec

from autograde.exam.records import Response, now
from autograde.exam.schedule import Schedule, SittingProgress, Standing
from autograde.record import Record

SOURCE = "the web"
TOKEN_BYTES = 24
_REVISION_LENGTH = 16
_TABLES_BEHIND_MARKS = ("corrections", "loads", "scans", "scan_notes")
_IS_THE_STUDENT = "student = (SELECT student FROM papers WHERE number = ?1)"
_LATEST_OF_THE_STUDENT = (
    f"(SELECT max(number) FROM markings WHERE {_IS_THE_STUDENT})",
    f"(SELECT max(number) FROM appeals WHERE {_IS_THE_STUDENT})",
    f"""(SELECT max(replies.number) FROM replies JOIN appeals ON appeals.number = appeal
        WHERE {_IS_THE_STUDENT})""",
)

# The student started their clock, submitted, began another attempt or asked for the key, or was
# given an extension.
Event: TypeAlias = Literal["start", "submit", "reopen", "key", "extend"]
# The events of a mock's palette share the table. Only they hold a space.
IS_OF_PAPER = "(instr(event, ' ') = 0)"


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


_CELLS = msgspec.json.Decoder(dict[str, str])
_SCHEDULE = msgspec.json.Decoder(Schedule)
_ORIGIN = msgspec.json.Decoder(Origin)


def stamp(seconds: float) -> str:
    """Return a time in seconds since 1970 in the form that `now` gives."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def token_digest(token: str) -> bytes:
    """Return what a link is looked up by, so that the time taken says nothing of any token."""
    return sha256(token.encode(errors="replace")).digest()


def progress_from(events: Iterable[tuple[Event, str]], saved: str) -> SittingProgress:
    """Return what a paper's events come to. Each has its time, and they are oldest first."""
    submissions = reopenings = 0
    has_seen_key, started = False, ""
    for event, made in events:
        if event == "start":
            started = made
        elif event == "submit":
            submissions += 1
        elif event == "reopen":
            reopenings, started = reopenings + 1, ""
        elif event in ("key", "extend"):
            has_seen_key = event == "key"
    return SittingProgress(submissions, submissions > reopenings, has_seen_key, saved, started)


class Sittings:
    """The tables of an online exam, in which a paper goes by its number.

    Every table is append-only. Of a paper's links, and of the schedules, the latest counts.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        # The schedule that was last read, with the number of its row.
        self._schedule = (0, Schedule())
        self._has_set_schedule = False

    def _first_value(self, query: str, *values: object) -> Any:
        """Return the first row of a query for one column, or None if there is no row."""
        row = self._db.execute(query, values).fetchone()
        return row[0] if row else None

    def tokens(self) -> dict[int, str]:
        """Return the token of each paper that has a link."""
        return dict(self._db.execute("SELECT paper, token FROM links ORDER BY number"))

    def token_of(self, paper: int) -> str | None:
        """Return the token of a paper's link, or None if it has no link yet."""
        query = "SELECT token FROM links WHERE paper = ? ORDER BY number DESC"
        token: str | None = self._first_value(query, paper)
        return token

    def add_link(self, paper: int) -> str:
        """Make and return a new token for the paper, which ends any earlier one."""
        token = secrets.token_urlsafe(TOKEN_BYTES)
        row = (now(), paper, token, token_digest(token))
        self._db.execute("INSERT INTO links VALUES (NULL, ?, ?, ?, ?)", row)
        return token

    def paper_of(self, token: str) -> int | None:
        """Return the paper that a token opens, or None if it is unknown or was replaced."""
        query = """SELECT paper FROM links AS link WHERE digest = ?
            AND number = (SELECT max(number) FROM links WHERE paper = link.paper)"""
        number: int | None = self._first_value(query, token_digest(token))
        return number

    def schedule(self) -> Schedule:
        """Return the schedule in force. Until one is set, the exam is always open."""
        number = self._first_value("SELECT coalesce(max(number), 0) FROM schedules")
        # A row of our own may be rolled back, and its number then given to another.
        if number != self._schedule[0] or self._has_set_schedule:
            record = self._first_value("SELECT record FROM schedules WHERE number = ?", number)
            self._schedule = (number, _SCHEDULE.decode(record) if record else Schedule())
        return self._schedule[1]

    def set_schedule(self, schedule: Schedule) -> None:
        """Put a schedule in force, in place of the whole of the last."""
        self._has_set_schedule = True
        query = "INSERT INTO schedules VALUES (NULL, ?, ?)"
        self._db.execute(query, (now(), msgspec.json.encode(schedule)))

    def add_event(self, paper: int, event: Event, made: str = "") -> None:
        """Record that this happened to a paper at the time `made`, or now."""
        self._db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?)", (made or now(), paper, event))

    def progress(self, paper: int, *, key_seen_by: str | None = None) -> SittingProgress:
        """Return what a student has done. A solution opened after `key_seen_by` is left out."""
        query = f"""SELECT event, made FROM events WHERE paper = ? AND {IS_OF_PAPER}
            AND (event != 'key' OR made <= coalesce(?, made)) ORDER BY number"""
        events = self._db.execute(query, (paper, key_seen_by)).fetchall()
        query = "SELECT made FROM saves WHERE paper = ? ORDER BY number DESC LIMIT 1"
        return progress_from(events, self._first_value(query, paper) or "")

    def add_save(
        self, paper: int, cells: Mapping[str, str], origin: Origin | None = None, made: str = ""
    ) -> None:
        """Store answers that count, as saved at the time `made`, or now.

        It notes how many files have been loaded, which places it among their answers.
        """
        query = """INSERT INTO saves (made, paper, loads, cells, origin)
            VALUES (?, ?, (SELECT count(*) FROM loads), ?, ?)"""
        cells_json = msgspec.json.encode(cells).decode()
        origin_json = msgspec.json.encode(origin or Origin()).decode()
        self._db.execute(query, (made or now(), paper, cells_json, origin_json))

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
        """Return the last text that was saved in a column, even if it is withdrawn."""
        return self.last_saved(paper, column).text

    def revision(self, paper: int, place: Standing) -> str:
        """Return a text that changes whenever a student's page may have, except by their typing."""
        own_tables = ["uncounted", "acknowledgements"]
        if place.state != "open":
            own_tables.append("saves")
        latest = [f"(SELECT max(number) FROM {table} WHERE paper = ?1)" for table in own_tables]
        latest.append(f"(SELECT max(number) FROM events WHERE paper = ?1 AND {IS_OF_PAPER})")
        if place.shows != "nothing":
            latest += [f"(SELECT max(number) FROM {table})" for table in _TABLES_BEHIND_MARKS]
            latest += _LATEST_OF_THE_STUDENT
        numbers = self._db.execute(f"SELECT {', '.join(latest)}", (paper,)).fetchone()
        return sha256(repr(numbers).encode()).hexdigest()[:_REVISION_LENGTH]

    def save_count(self, paper: int | None = None) -> int:
        """Return the number of saves of one paper, or of all."""
        if paper is None:
            return int(self._first_value("SELECT coalesce(max(number), 0) FROM saves"))
        return int(self._first_value("SELECT count(*) FROM saves WHERE paper = ?", paper))

    def last_submission(self, paper: int) -> int:
        """Return the number of the empty save that marks a paper's last submission, or 0."""
        query = "SELECT coalesce(max(number), 0) FROM saves WHERE paper = ? AND cells = '{}'"
        return int(self._first_value(query, paper))

    def saved(
        self, withdrawn: Mapping[str, int], student: str | None = None, up_to: int | None = None
    ) -> Iterator[tuple[int, Response]]:
        """Yield the saves of the class, or of one student, as rows of answers.

        A student's saves between two loads of files make one row, which comes with the number of
        loads before it. `withdrawn` gives, for some students, the number of the last save that no
        longer counts. Saves after the number `up_to` are left out.
        """
        query = """SELECT saves.number, student, paper, loads, cells FROM saves
            JOIN papers ON papers.number = paper WHERE {} ORDER BY saves.number"""
        conditions = {"student = ?": student, "saves.number <= ?": up_to}
        given = {condition: value for condition, value in conditions.items() if value is not None}
        where, values = " AND ".join(given) or "TRUE", list(given.values())
        rows: dict[tuple[str, int], Response] = {}
        for number, who, paper, loads, cells in self._db.execute(query.format(where), values):
            if number > withdrawn.get(who, 0):
                if (who, loads) not in rows:
                    rows[who, loads] = Response(
                        SOURCE, 0, who, paper, submitted=None, cells={}, has_code=True
                    )
                rows[who, loads].cells.update(_CELLS.decode(cells))
        return ((loads, row) for (_, loads), row in rows.items())
