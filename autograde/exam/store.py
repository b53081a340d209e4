"""The store: reading `exam.db`, and appending to it. No row is ever changed or removed."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec.json import Decoder, encode

from autograde.exam import schema
from autograde.exam.appeals import Appeals
from autograde.exam.attendance import Attendance
from autograde.exam.connection import connected, up_to_date
from autograde.exam.covers import Covers
from autograde.exam.flips import flipped, flipped_key
from autograde.exam.folder import database_in
from autograde.exam.markings import Markings
from autograde.exam.packing import (
    Packed,
    compressed,
    unpack,
    unpack_key,
    unpack_posed,
    unpack_solution,
)
from autograde.exam.palettes import Palettes
from autograde.exam.pictures import Pictures
from autograde.exam.receipts import Receipts
from autograde.exam.records import (
    Change,
    Correction,
    ExamRecord,
    Flip,
    MarkChange,
    Paper,
    Response,
    Source,
    flips,
    marks_tables,
    now,
    tie_rules,
)
from autograde.exam.rows import (
    PAPER_COLUMNS,
    RESPONSE_COLUMNS,
    read_paper,
    read_response,
    response_row,
)
from autograde.exam.scans import Scans
from autograde.exam.sittings import Sittings
from autograde.exam.uncounted import UncountedAnswers
from autograde.question.model import Key, Posed, Question

# How long a command waits for another to finish writing.
WAIT_SECONDS = 120

_PACKED_COLUMNS = ", ".join(Packed._fields)


@contextmanager
def create_store(path: Path, record: ExamRecord) -> Iterator["Store"]:
    """Create the database of a new exam, with no papers yet."""
    with connected(path, "rwc", WAIT_SECONDS) as connection:
        store = Store(path, connection)
        with store.transaction():
            schema.migrate(connection)
            connection.execute("INSERT INTO exam VALUES (?)", (encode(record),))
        yield store


@contextmanager
def open_store(folder: Path) -> Iterator["Store"]:
    """Open the exam in a folder, and bring its database up to the current format."""
    path = database_in(folder)
    with connected(path, "rw", WAIT_SECONDS) as found, up_to_date(path, found) as connection:
        yield Store(path, connection)


class Store:
    """An open exam: its papers, the answers that were loaded from files, and its corrections.

    Answers from the web are in `sittings`, scanned pages in `scans`, and the marks that people
    gave in `markings`. A paper goes by its number, from 1, and a question by its position on the
    paper, from 0. A correction of the tie rule stores a revision of each question that it changes,
    beside the question as it was issued.
    """

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._db = connection
        # The numbers of the corrections whose revisions are in force, once they have been read.
        self._revised: list[int] | None = None
        # The flips in force, which are read along with those.
        self._flips: list[Flip] = []
        # The number of the correction whose revisions are still drafts.
        self._drafted: int | None = None
        self.sittings, self.scans = Sittings(connection), Scans(connection)
        self.receipts, self.pictures = Receipts(connection), Pictures(connection)
        self.markings, self.covers = Markings(connection), Covers(connection)
        self.appeals, self.attendance = Appeals(connection), Attendance(connection)
        self.uncounted, self.palettes = UncountedAnswers(connection), Palettes(connection)

    def _value(self, query: str, *parameters: object) -> Any:
        """Return the single value that a query selects."""
        [value] = self._db.execute(query, parameters).fetchone()
        return value

    @property
    def is_shared(self) -> bool:
        """Whether it keeps a write-ahead log, so that readers and a writer never wait."""
        return bool(self._value("PRAGMA journal_mode") == "wal")

    def share(self, wanted: bool) -> None:
        """Turn the write-ahead log on, or fold it back in if nothing else has the exam open."""
        if wanted:
            self._db.execute("PRAGMA journal_mode = WAL")
            return
        self._db.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.OperationalError):
            self._db.execute("PRAGMA journal_mode = DELETE")

    def copy_to(self, path: Path) -> None:
        """Write a whole and consistent copy of the database, even while others write to it."""
        with closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def check(self) -> None:
        """Read the whole exam, so that damage anywhere in it is refused."""
        with self.transaction(writes=False):
            fault = self._value("PRAGMA integrity_check(1)")
            page_size = self._value("PRAGMA page_size")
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
        """Run a block on one unchanging view of the exam, and keep all of its writes or none.

        One that `writes` waits for any other writer to finish. Without `keep` it is rolled back.
        """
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
        """The exam's cover, print settings, seed and blueprint."""
        return msgspec.json.decode(self._value("SELECT record FROM exam"), type=ExamRecord)

    # Papers.

    def papers(self) -> list[Paper]:
        """Return every paper, in the order in which they were issued."""
        rows = self._db.execute(f"SELECT {PAPER_COLUMNS} FROM papers ORDER BY number")
        return [read_paper(row) for row in rows]

    def paper(self, number: int) -> Paper:
        """Return the paper with this number, which must exist."""
        query = f"SELECT {PAPER_COLUMNS} FROM papers WHERE number = ?"
        return read_paper(self._db.execute(query, (number,)).fetchone())

    def paper_count(self) -> int:
        """Return how many papers there are, which is also the number of the last."""
        return int(self._value("SELECT coalesce(max(number), 0) FROM papers"))

    def codes(self) -> set[str]:
        """Return the codes that papers already have."""
        return {code for (code,) in self._db.execute("SELECT code FROM papers")}

    def add_paper(self, paper: Paper, questions: Iterable[Packed]) -> None:
        """Store a paper with its variant of each question, in order."""
        identifiers = encode(paper.identifiers).decode()
        self._db.execute(
            "INSERT INTO papers VALUES (?, ?, ?, ?, ?, ?)",
            (paper.number, paper.code, paper.student, paper.name, identifiers, paper.is_open),
        )
        self._db.executemany(
            "INSERT INTO variants VALUES (?, ?, ?, ?, ?, ?)",
            [(paper.number, position, *packed) for position, packed in enumerate(questions)],
        )

    def add_batch(self, columns: list[str]) -> None:
        """Record that papers were issued, and the answer columns that all papers now need."""
        query = "INSERT INTO batches VALUES (NULL, ?, ?)"
        self._db.execute(query, (now(), encode(columns).decode()))

    def columns(self) -> list[str]:
        """Return the answer columns: one for each part that any paper has."""
        return self._batch_columns(batches_back=0)

    def earlier_columns(self) -> list[str]:
        """Return the answer columns as they were before the latest papers were added."""
        return self._batch_columns(batches_back=1)

    def _batch_columns(self, batches_back: int) -> list[str]:
        query = "SELECT columns FROM batches ORDER BY number DESC LIMIT 1 OFFSET ?"
        row = self._db.execute(query, (batches_back,)).fetchone()
        if row is None:
            return []
        [columns] = row
        return msgspec.json.decode(columns, type=list[str])

    # Questions.

    def trees(self) -> Iterator[tuple[int, int, str]]:
        """Yield the paper, the position and the tree of every variant. With no figure it is ""."""
        query = "SELECT paper, position, tree FROM variants ORDER BY paper, position"
        return self._db.execute(query)

    def issued(self, paper: int) -> list[Posed]:
        """Return a paper's questions as they were printed, with no answers."""
        query = "SELECT posed FROM variants WHERE paper = ? ORDER BY position"
        return [unpack_posed(posed) for (posed,) in self._db.execute(query, (paper,))]

    def issued_at(self, paper: int, position: int) -> Posed:
        """Return one of a paper's `issued` questions."""
        query = "SELECT posed FROM variants WHERE paper = ? AND position = ?"
        return unpack_posed(self._value(query, paper, position))

    def posed(self, paper: int) -> list[Posed]:
        """Return a paper's questions under the tie rules that are in force, with no answers."""
        return [unpack_posed(posed) for (posed,) in self._current(paper, "posed")]

    def keys(self, paper: int, revisions: Iterable[int] | None = None) -> list[tuple[Posed, Key]]:
        """Return what marking needs, under the tie rules and flips in force.

        With `revisions`, it is under the tie rules of just those corrections, and no flips.
        """
        rows = self._current(paper, "posed, key", revisions)
        return [self._with_key(*row, is_flipped=revisions is None) for row in rows]

    def key_at(self, paper: int, position: int) -> tuple[Posed, Key]:
        """Return one of a paper's `keys`."""
        [row] = self._current(paper, "posed, key", only=position)
        return self._with_key(*row, is_flipped=True)

    def _with_key(self, packed: bytes, packed_key: bytes, *, is_flipped: bool) -> tuple[Posed, Key]:
        posed, key = unpack_posed(packed), unpack_key(packed_key)
        return posed, flipped_key(self._flips, posed, key) if is_flipped else key

    def questions(self, paper: int, *, with_flips: bool = True) -> list[Question]:
        """Return a paper's whole questions, under the tie rules and flips that are in force."""
        questions = [unpack(*row) for row in self._current(paper, _PACKED_COLUMNS)]
        return [flipped(self._flips, each) for each in questions] if with_flips else questions

    def solutions(self, paper: int) -> list[Question]:
        """Return only what a printed key shows of a paper's `questions`, which is read faster."""
        rows = self._current(paper, _PACKED_COLUMNS)
        return [flipped(self._flips, unpack_solution(*row)) for row in rows]

    def question(self, paper: int, position: int) -> Question:
        """Return one of a paper's `questions`."""
        [row] = self._current(paper, _PACKED_COLUMNS, only=position)
        return flipped(self._flips, unpack(*row))

    def _current(
        self,
        paper: int,
        columns: str,
        revisions: Iterable[int] | None = None,
        only: int | None = None,
    ) -> list[Any]:
        """Return these columns of each of a paper's questions, or of the one at position `only`.

        A question is replaced by its latest revision among the corrections in `revisions`, which
        by default are those in force.
        """
        where = "paper = ?1 AND position = coalesce(?2, position)"
        query = f"SELECT position, {columns} FROM variants WHERE {where} ORDER BY position"
        rows = {position: row for position, *row in self._db.execute(query, (paper, only))}
        if self._revised is None:
            history = self.corrections(only="")
            self._revised, self._flips = list(tie_rules(history)), flips(history)
        for correction in self._revised if revisions is None else revisions:
            table = "temp.drafts" if correction == self._drafted else "revisions"
            query = f"SELECT position, {columns} FROM {table} WHERE {where} AND correction = ?3"
            for position, *row in self._db.execute(query, (paper, only, correction)):
                rows[position] = row
        return list(rows.values())

    def shared_questions(self) -> list[str]:
        """Return the ids of the questions of which two papers have the same variant.

        That is the same tree, or for a question with no figure the same wording.
        """
        query = """SELECT DISTINCT position FROM variants
            GROUP BY position, CASE tree WHEN '' THEN posed ELSE tree END HAVING count(*) > 1"""
        questions = self.issued(1)
        return [questions[position].id for (position,) in sorted(self._db.execute(query))]

    # Answers from files. A load is one version of one file, which is its source.

    def latest_digests(self) -> dict[str, str]:
        """Return, for each source of answers, the fingerprint of what was last loaded from it."""
        return dict(self._db.execute("SELECT source, digest FROM loads ORDER BY number"))

    def sources(self) -> list[Source]:
        """Return every file of answers, the one loaded longest ago first, then those of marks."""
        query = """SELECT source, count(*), max(number), made FROM loads
            GROUP BY source ORDER BY max(number)"""
        of_answers = {name: Source(name, *row) for name, *row in self._db.execute(query)}
        of_marks: dict[str, Source] = {}
        history = self.corrections(only="")
        made = {correction.number: correction.made for correction in history}
        for number, table in marks_tables(history).items():
            if table.source not in of_answers:
                earlier = of_marks[table.source].versions if table.source in of_marks else 0
                of_marks[table.source] = Source(table.source, earlier + 1, 0, made[number])
        return [*of_answers.values(), *of_marks.values()]

    def has_guests(self) -> bool:
        """Return whether an open paper has been sat under an id other than its own."""
        query = """SELECT 1 FROM responses JOIN papers ON papers.number = paper
            WHERE is_open AND NOT is_drawn AND responses.student != papers.student LIMIT 1"""
        return self._db.execute(query).fetchone() is not None

    def load_count(self) -> int:
        """Return how many loads there have been, from all sources."""
        return int(self._value("SELECT count(*) FROM loads"))

    def old_load_count(self) -> int:
        """Count the loads made before format 3, by a reader that saw less of a row's time."""
        return int(self._value("SELECT count(*) FROM loads WHERE format < 3"))

    def was_loaded_before_marks(self, source: str) -> bool:
        """Whether a file was loaded before format 5, when columns such as `bonus` were ignored."""
        return bool(
            self._value("SELECT count(*) FROM loads WHERE source = ? AND format < 5", source)
        )

    def add_load(self, source: str, digest: str, responses: Iterable[Response]) -> None:
        """Store the rows of one version of a file. `digest` is the fingerprint of that version."""
        query = "INSERT INTO loads VALUES (NULL, ?, ?, ?, ?)"
        load = self._db.execute(query, (now(), source, digest, len(schema.MIGRATIONS))).lastrowid
        self._db.executemany(
            f"""INSERT INTO responses (load, {RESPONSE_COLUMNS})
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            ((load, *response_row(response)) for response in responses),
        )

    def loads(self, only: str | None = None) -> Iterator[tuple[str, list[Response]]]:
        """Yield each load's source and rows, oldest first; with `only`, that student's rows."""
        where, values = ("", ()) if only is None else ("WHERE student = ?", (only,))
        query = f"SELECT load, {RESPONSE_COLUMNS} FROM responses {where} ORDER BY number"
        rows = ((load, row) for load, *row in self._db.execute(query, values))
        # The rows come load by load, so both tables are walked in step.
        no_more_rows: tuple[None, list[Any]] = (None, [])
        load_of_row, row = next(rows, no_more_rows)
        for load, source in self._db.execute("SELECT number, source FROM loads ORDER BY number"):
            responses = []
            while load_of_row == load:
                responses.append(read_response(source, row))
                load_of_row, row = next(rows, no_more_rows)
            yield source, responses

    # Corrections.

    def corrections(self, only: str | None = None) -> list[Correction]:
        """Return the history of corrections, oldest first, with those that are undone.

        With `only`, the overrides of all other students are left out.
        """
        where, values = "", []
        if only is not None:
            where, values = f"WHERE {schema.OVERRIDDEN_STUDENT} IN ('', ?)", [only]
        query = f"SELECT number, made, change, reason FROM corrections {where} ORDER BY number"
        decoder: Decoder[Change] = Decoder(Change)
        return [
            Correction(number, made, decoder.decode(change), reason)
            for number, made, change, reason in self._db.execute(query, values)
        ]

    def mark_changes(self, correction: int) -> list[MarkChange]:
        """Return the marks that a correction changed when it was made."""
        stored = self._value("SELECT marks FROM corrections WHERE number = ?", correction)
        return msgspec.json.decode(zlib.decompress(stored), type=list[MarkChange])

    def add_correction(self, correction: Correction, marks: list[MarkChange]) -> None:
        """Store a correction, with the marks that it changes."""
        change = encode(correction.change).decode()
        row = (correction.number, correction.made, change, correction.reason, compressed(marks))
        self._db.execute("INSERT INTO corrections VALUES (?, ?, ?, ?, ?)", row)
        self._revised = None

    def add_revision(self, correction: int, paper: int, position: int, question: Packed) -> None:
        """Store a revision at once, without making it a draft first."""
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
        """Add a revision to the drafts that `start_drafts` began."""
        query = "INSERT INTO temp.drafts VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._db.execute(query, (self._drafted, paper, position, *question))

    def end_drafts(self, *, keep: bool) -> None:
        """Store any drafts as revisions, or abandon them."""
        if keep and self._drafted is not None:
            self._db.execute("INSERT INTO revisions SELECT * FROM temp.drafts")
        self._drafted = None
