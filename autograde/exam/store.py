"""Reading and appending to `exam.db`. Questions are kept as JSON, compressed with zlib."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.json import Decoder, encode

from autograde.errors import ExamError
from autograde.exam import schema
from autograde.exam.folder import FILE_NAME
from autograde.exam.receipts import Receipts
from autograde.exam.records import (
    Change,
    Correction,
    ExamRecord,
    MarkChange,
    Paper,
    Response,
    Source,
    tie_rules,
)
from autograde.exam.records import now as now
from autograde.exam.scans import Scans
from autograde.exam.sittings import Sittings
from autograde.question.model import Explanation, Key, Posed, Question
from autograde.remedies import Message, Remedy

WAIT_SECONDS = 120

_POSED, _KEY, _EXPLANATION = Decoder(Posed), Decoder(Key), Decoder(Explanation)
_TEXTS = Decoder(dict[str, str])


class Packed(NamedTuple):
    """A question as its row holds it."""

    tree: str
    posed: bytes
    key: bytes
    explanation: bytes


def _squeeze(record: Any) -> bytes:
    return zlib.compress(encode(record), 1)


def pack(question: Question) -> Packed:
    tree, posed, key, explanation = question
    return Packed(tree, _squeeze(posed), _squeeze(key), _squeeze(explanation))


def _paper(number: int, code: str, student: str, name: str, ids: str, is_open: int) -> Paper:
    return Paper(number, code, student, name, _TEXTS.decode(ids), bool(is_open))


def _unpack(tree: str, posed: bytes, key: bytes, explanation: bytes) -> Question:
    return Question(
        tree,
        _POSED.decode(zlib.decompress(posed)),
        _KEY.decode(zlib.decompress(key)),
        _EXPLANATION.decode(zlib.decompress(explanation)),
    )


@contextmanager
def _connected(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    """A connection, with whatever goes wrong in the database turned into a plain refusal."""
    address = f"{path.resolve().as_uri()}?mode={mode}"
    try:
        with closing(
            sqlite3.connect(
                address,
                uri=True,
                timeout=WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        ) as connection:
            connection.execute("PRAGMA synchronous = FULL")
            yield connection
    except sqlite3.OperationalError as error:
        raise ExamError(
            f"{path} cannot be used: {error}. What it held is unchanged. Check that the disk has "
            "room, that the folder can be written and that no other command is running."
        ) from None
    except (sqlite3.DatabaseError, zlib.error, msgspec.DecodeError) as error:
        raise ExamError(f"{path} is damaged: {error}. Restore it from a backup.") from None


@contextmanager
def create_store(path: Path, record: ExamRecord) -> Iterator["Store"]:
    with _connected(path, "rwc") as connection:
        store = Store(path, connection)
        with store.transaction():
            schema.migrate(connection)
            connection.execute("INSERT INTO exam VALUES (?)", (encode(record),))
        yield store


@contextmanager
def open_store(folder: Path) -> Iterator["Store"]:
    path = folder / FILE_NAME
    if not path.is_file():
        raise ExamError(Message(f"{folder} has no {FILE_NAME}. ", Remedy.GIVE_BUILT_FOLDER))
    with _connected(path, "rw") as connection, ExitStack() as stack:
        if connection.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
            raise ExamError(f"{path} is not an exam database. Restore it from a backup.")
        store, found = Store(path, connection), schema.format_of(connection)
        if found > len(schema.MIGRATIONS):
            raise ExamError(f"{path} was made by a newer autograde. Upgrade autograde to open it.")
        if found < len(schema.MIGRATIONS):
            try:
                with store.transaction():
                    schema.migrate(connection)
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
                    raise
                store = Store(path, stack.enter_context(_migrated_copy(connection)))
        yield store


def _migrated_copy(original: sqlite3.Connection) -> closing[sqlite3.Connection]:
    """A temporary, up-to-date copy of an older exam that cannot be written. Nor can the copy."""
    copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    original.backup(copy)
    schema.migrate(copy)
    copy.execute("PRAGMA query_only = ON")
    return closing(copy)


class Store:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._db = connection
        self._revised: list[int] | None = None
        self._drafted: int | None = None
        self.sittings, self.scans = Sittings(connection), Scans(connection)
        self.receipts = Receipts(connection)

    @property
    def is_shared(self) -> bool:
        """Whether it keeps a write-ahead log, so that readers and a writer never wait."""
        return bool(self._db.execute("PRAGMA journal_mode").fetchone()[0] == "wal")

    def share(self, wanted: bool) -> None:
        """Start the log, or fold it back into the one file if nothing else has the exam open."""
        if wanted:
            self._db.execute("PRAGMA journal_mode = WAL")
            return
        self._db.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.OperationalError):
            self._db.execute("PRAGMA journal_mode = DELETE")

    def copy_to(self, path: Path) -> None:
        """A whole and consistent copy, even while others write."""
        with closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def check(self) -> None:
        """Read the whole exam, so that damage anywhere in it is refused."""
        with self.transaction(writes=False):
            [fault] = self._db.execute("PRAGMA integrity_check(1)").fetchone()
            [page_size] = self._db.execute("PRAGMA page_size").fetchone()
            if fault != "ok":
                raise sqlite3.DatabaseError(fault.splitlines()[-1])
            if self.path.stat().st_size % page_size:
                raise sqlite3.DatabaseError("the file is cut short")
            # SQLite checks its own pages, and zlib's checksums cover the questions in them.
            for table in ("variants", "revisions"):
                for row in self._db.execute(f"SELECT posed, key, explanation FROM {table}"):
                    for packed in row:
                        zlib.decompress(packed)
            for _ in self.loads():
                pass

    @contextmanager
    def transaction(self, *, writes: bool = True, keep: bool = True) -> Iterator[None]:
        """All or nothing, on one unchanging view. A writer waits for any other to finish."""
        self._db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        self._revised = None
        try:
            yield
            if keep:
                self._db.commit()
        finally:
            self._db.rollback()
            self._revised = None

    @cached_property
    def exam(self) -> ExamRecord:
        row = self._db.execute("SELECT record FROM exam").fetchone()
        return msgspec.json.decode(row[0], type=ExamRecord)

    def trees(self) -> Iterator[tuple[int, int, str]]:
        """The paper, the question's position and the notation of every issued tree."""
        return self._db.execute("SELECT paper, position, tree FROM variants ORDER BY 1, 2")

    def papers(self) -> list[Paper]:
        return [_paper(*row) for row in self._db.execute("SELECT * FROM papers ORDER BY number")]

    def paper(self, number: int) -> Paper:
        return _paper(
            *self._db.execute("SELECT * FROM papers WHERE number = ?", (number,)).fetchone()
        )

    def paper_count(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(number), 0) FROM papers").fetchone()[0])

    def add_paper(self, paper: Paper, questions: Iterable[Packed]) -> None:
        row = (*paper[:4], encode(paper.identifiers).decode(), paper.is_open)
        self._db.execute("INSERT INTO papers VALUES (?, ?, ?, ?, ?, ?)", row)
        self._db.executemany(
            "INSERT INTO variants VALUES (?, ?, ?, ?, ?, ?)",
            [(paper.number, position, *packed) for position, packed in enumerate(questions)],
        )

    def add_batch(self, columns: list[str]) -> None:
        """Record that papers were issued, and the answer columns that all papers now need."""
        query = "INSERT INTO batches VALUES (NULL, ?, ?)"
        self._db.execute(query, (now(), encode(columns).decode()))

    def columns(self) -> list[str]:
        row = self._db.execute("SELECT columns FROM batches ORDER BY number DESC").fetchone()
        return msgspec.json.decode(row[0], type=list[str]) if row else []

    def earlier_columns(self) -> list[str]:
        """The answer columns before the latest papers were added."""
        query = "SELECT columns FROM batches ORDER BY number DESC LIMIT 1 OFFSET 1"
        row = self._db.execute(query).fetchone()
        return msgspec.json.decode(row[0], type=list[str]) if row else []

    def issued(self, paper: int) -> list[Posed]:
        """A paper's questions as they were printed, with no answers."""
        query = "SELECT posed FROM variants WHERE paper = ? ORDER BY position"
        return [_POSED.decode(zlib.decompress(row[0])) for row in self._db.execute(query, (paper,))]

    def _current(
        self, paper: int, columns: str, revisions: Iterable[int] | None, only: int | None = None
    ) -> list[Any]:
        """A paper's rows, or `only` one, each replaced by its latest reworking in `revisions`."""
        where = "paper = ?1 AND position = coalesce(?2, position)"
        query = f"SELECT position, {columns} FROM variants WHERE {where} ORDER BY position"
        rows = {position: row for position, *row in self._db.execute(query, (paper, only))}
        if self._revised is None:
            self._revised = list(tie_rules(self.corrections()))
        for correction in self._revised if revisions is None else revisions:
            table = "temp.drafts" if correction == self._drafted else "revisions"
            query = f"SELECT position, {columns} FROM {table} WHERE {where} AND correction = ?3"
            rows |= {n: row for n, *row in self._db.execute(query, (paper, only, correction))}
        return list(rows.values())

    def posed(self, paper: int) -> list[Posed]:
        """A paper's questions under the tie rules that are in force, with no answers."""
        return [
            _POSED.decode(zlib.decompress(row[0])) for row in self._current(paper, "posed", None)
        ]

    def keys(self, paper: int, revisions: Iterable[int] | None = None) -> list[tuple[Posed, Key]]:
        """What marking needs, under the tie rules that are in force or under `revisions`."""
        return [
            (_POSED.decode(zlib.decompress(posed)), _KEY.decode(zlib.decompress(key)))
            for posed, key in self._current(paper, "posed, key", revisions)
        ]

    def questions(self, paper: int) -> list[Question]:
        return [_unpack(*row) for row in self._current(paper, ", ".join(Packed._fields), None)]

    def question(self, paper: int, position: int) -> Question:
        return _unpack(*self._current(paper, ", ".join(Packed._fields), None, position)[0])

    def latest_digests(self) -> dict[str, str]:
        """For each source of answers, the digest of what was last loaded from it."""
        return dict(self._db.execute("SELECT source, digest FROM loads ORDER BY number"))

    def sources(self) -> list[Source]:
        """Every file that answers were loaded from, the one loaded longest ago first."""
        query = """SELECT source, count(*), max(number), made FROM loads
            GROUP BY source ORDER BY max(number)"""
        return [Source(*row) for row in self._db.execute(query)]

    def shared_questions(self) -> list[str]:
        """The ids of the questions for which two papers have the same tree."""
        query = "SELECT DISTINCT position FROM variants GROUP BY position, tree HAVING count(*) > 1"
        questions = self.issued(1)
        return [questions[position].id for (position,) in sorted(self._db.execute(query))]

    def has_guests(self) -> bool:
        """Whether an open paper has been sat under an id other than its own."""
        query = """SELECT 1 FROM responses JOIN papers ON papers.number = paper
            WHERE is_open AND NOT is_drawn AND responses.student != papers.student LIMIT 1"""
        return self._db.execute(query).fetchone() is not None

    def load_count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM loads").fetchone()[0])

    def old_load_count(self) -> int:
        """How many loads were made before format 3, by a reader that saw less of a row's time."""
        return int(self._db.execute("SELECT count(*) FROM loads WHERE format < 3").fetchone()[0])

    def add_load(self, source: str, digest: str, responses: Iterable[Response]) -> None:
        query = "INSERT INTO loads VALUES (NULL, ?, ?, ?, ?)"
        load = self._db.execute(query, (now(), source, digest, len(schema.MIGRATIONS))).lastrowid
        self._db.executemany(
            "INSERT INTO responses VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((load, *row[1:5], encode(row.cells).decode(), *row[6:]) for row in responses),
        )

    def loads(self, only: str | None = None) -> Iterator[tuple[str, list[Response]]]:
        """Each load's source and rows, oldest first; or the rows of `only` one student."""
        where, values = ("", ()) if only is None else ("WHERE student = ?", (only,))
        rows = self._db.execute(f"SELECT * FROM responses {where} ORDER BY number", values)
        row = rows.fetchone()
        for load, source in self._db.execute("SELECT number, source FROM loads ORDER BY number"):
            responses = []
            while row and row[1] == load:
                line, student, paper, time, text, problem, name, *flags = row[2:]
                cells = _TEXTS.decode(text)
                responses.append(
                    Response(
                        source, line, student, paper, time, cells, problem, name, *map(bool, flags)
                    )
                )
                row = rows.fetchone()
            yield source, responses

    def corrections(self) -> list[Correction]:
        rows = self._db.execute("SELECT number, made, change, reason FROM corrections ORDER BY 1")
        decoder: Decoder[Change] = Decoder(Change)
        return [Correction(n, made, decoder.decode(change), why) for n, made, change, why in rows]

    def mark_changes(self, correction: int) -> list[MarkChange]:
        query = "SELECT marks FROM corrections WHERE number = ?"
        stored = self._db.execute(query, (correction,)).fetchone()[0]
        return msgspec.json.decode(zlib.decompress(stored), type=list[MarkChange])

    def add_correction(self, correction: Correction, marks: list[MarkChange]) -> None:
        number, made, change, reason = correction
        row = (number, made, encode(change).decode(), reason, _squeeze(marks))
        self._db.execute("INSERT INTO corrections VALUES (?, ?, ?, ?, ?)", row)
        self._revised = None

    def add_revision(self, correction: int, paper: int, position: int, question: Packed) -> None:
        """Store a revision at once. Kept for programs; a correction goes through drafts."""
        query = "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._db.execute(query, (correction, paper, position, *question))

    def start_drafts(self, correction: int) -> None:
        """Begin the revisions of a correction that is not stored yet.

        Drafts are seen by this connection alone, and writing them takes no lock on the exam.
        """
        self._db.execute("DROP TABLE IF EXISTS temp.drafts")
        self._db.execute("CREATE TEMP TABLE drafts AS SELECT * FROM revisions LIMIT 0")
        self._db.execute("CREATE INDEX temp.drafts_by_paper ON drafts (paper)")
        self._drafted = correction

    def add_draft(self, paper: int, position: int, question: Packed) -> None:
        query = "INSERT INTO temp.drafts VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._db.execute(query, (self._drafted, paper, position, *question))

    def end_drafts(self, *, keep: bool) -> None:
        """Store any drafts as revisions, or abandon them."""
        if keep and self._drafted is not None:
            self._db.execute("INSERT INTO revisions SELECT * FROM temp.drafts")
        self._drafted = None
