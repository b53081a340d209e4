"""What `exam.db` keeps for scanning: the maps of printed pages, scans, and notes on them.

A sheet is one page of one paper, as it was printed. A scan is one picture, which may show a sheet.
A note is what a person said about a scan. Sheets and scans are numbered from 1.
"""

import sqlite3
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.json import decode, encode

from autograde.exam.page_maps import ID_COLUMN, PageCode, PageMap
from autograde.exam.records import now
from autograde.exam.schema import FILING_GUARD
from autograde.exam.student_ids import loose
from autograde.record import Record

FOLDER = "scans"
# The `cause` of a scan that has no ink on it.
BLANK = "it is blank"
# What a person can note on a scan beside its answers: which sheet it is, that it is set aside,
# and by how many degrees clockwise it is to be shown turned.
PAGE = "@page"
SET_ASIDE = "@aside"
TURN = "@turn"


class Read(Record, frozen=True):
    """What handwriting seems to say: such as `-12` or `X`, or nothing if the box is empty.

    `confidence` is from 0 to 1. With a `doubt`, such as a crossing-out, the text is only a guess.
    """

    text: str
    confidence: float
    doubt: str = ""


class Scan(Record, frozen=True):
    """What was read on one scanned page, which is page `index` of `file`.

    Its picture is `digest`.jpg, and is squared up if `is_aligned`. With no `sheet`, the page is
    unidentified, and `cause` says why. `cells` holds the answers that were read for sure, and
    `doubts` why each other column of bubbles was not. `written` lists the columns whose boxes seem
    to have ink in them. `reads` has what each box of handwriting seems to say. Only a read that
    counts by itself is also in `cells`.
    """

    digest: str
    file: str
    index: int
    sheet: int = 0
    is_aligned: bool = False
    cause: str = ""
    cells: dict[str, str] = msgspec.field(default_factory=dict)
    doubts: dict[str, str] = msgspec.field(default_factory=dict)
    written: list[str] = msgspec.field(default_factory=list)
    reads: dict[str, Read] = msgspec.field(default_factory=dict)


class StoredScan(NamedTuple):
    """A scan with its number. `loads` is how many files of answers had been loaded before it."""

    number: int
    loads: int
    scan: Scan


class PrintedSheet(NamedTuple):
    """A printed page: the number of its paper, its number in that paper, and its map."""

    paper: int
    page: int
    map: PageMap


def picture_path(folder: Path, digest: str) -> Path:
    """Return where in an exam's folder the picture of the scan with this digest is kept."""
    return folder / FOLDER / f"{digest}.jpg"


class Scans:
    """Reads and appends to the tables for scanning. Write inside a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._map = lru_cache(maxsize=256)(self._read_map)
        connection.create_function(FILING_GUARD, 0, lambda: None)

    def _number(self, query: str, *values: object) -> int:
        """Return the one number that a query finds, or 0 if it finds none."""
        [number] = self._db.execute(query, values).fetchone() or [0]
        return int(number or 0)

    # Sheets.

    def add_sheets(self, printed: Iterable[tuple[PageCode, PageMap]]) -> None:
        """Record pages that are being printed. One that was printed before keeps its number."""
        for code, page_map in printed:
            record = encode(page_map)
            digest = sha256(record).digest()
            self._db.execute("INSERT OR IGNORE INTO maps VALUES (?, ?)", (digest, record))
            query = """INSERT OR IGNORE INTO sheets
                SELECT NULL, number, ?, ?, ? FROM papers WHERE code = ?"""
            self._db.execute(query, (code.page, code.tag, digest, code.paper))

    def find_sheet(self, code: PageCode) -> int:
        """Return the number of the sheet that has this code, or 0."""
        query = """SELECT sheets.number FROM sheets JOIN papers ON papers.number = paper
            WHERE code = ? AND page = ? AND tag = ?"""
        return self._number(query, code.paper, code.page, code.tag)

    def has_sheet(self, number: int) -> bool:
        return 1 <= number <= self._number("SELECT max(number) FROM sheets")

    def printings_of(self, paper: int, page: int) -> list[int]:
        """Return the sheets that were printed as this page of this paper, oldest first."""
        query = "SELECT number FROM sheets WHERE paper = ? AND page = ? ORDER BY number"
        return [number for (number,) in self._db.execute(query, (paper, page))]

    def sheet(self, number: int) -> PrintedSheet:
        query = "SELECT paper, page, map FROM sheets WHERE number = ?"
        paper, page, digest = self._db.execute(query, (number,)).fetchone()
        return PrintedSheet(paper, page, self._map(digest))

    def _read_map(self, digest: bytes) -> PageMap:
        [record] = self._db.execute(
            "SELECT record FROM maps WHERE digest = ?", (digest,)
        ).fetchone()
        return decode(record, type=PageMap)

    # Scans.

    def add(self, scan: Scan) -> None:
        """Store a scan, unless one with its digest is already stored."""
        query = "INSERT OR IGNORE INTO scans VALUES (NULL, ?, (SELECT count(*) FROM loads), ?, ?)"
        added = self._db.execute(query, (now(), scan.digest, encode(scan)))
        if added.rowcount:
            self._file(self.number_of(scan.digest), scan.sheet, scan.cells.get(ID_COLUMN, ""))

    def number_of(self, digest: str) -> int:
        """Return the number of the scan with this digest, or 0."""
        return self._number("SELECT number FROM scans WHERE digest = ?", digest)

    def count(self) -> int:
        return self._number("SELECT max(number) FROM scans")

    def extent(self) -> tuple[object, ...]:
        """Return the latest scan and note. Nothing is ever removed, so they show any change."""
        scan = self._db.execute("SELECT * FROM scans ORDER BY number DESC").fetchone()
        note = self._db.execute("SELECT * FROM scan_notes ORDER BY number DESC").fetchone()
        return scan, note

    def scan(self, number: int) -> Scan | None:
        stored = self.stored(number)
        return stored.scan if stored else None

    def stored(self, number: int) -> StoredScan | None:
        query = "SELECT number, loads, record FROM scans WHERE number = ?"
        row = self._db.execute(query, (number,)).fetchone()
        return _stored_scan(*row) if row else None

    def all(self) -> Iterable[StoredScan]:
        """Return every scan, oldest first."""
        rows = self._db.execute("SELECT number, loads, record FROM scans ORDER BY number")
        return (_stored_scan(*row) for row in rows)

    # Notes.

    def add_notes(self, scan: int, notes: Mapping[str, str]) -> None:
        """Store a person's text for each of some columns, or for `PAGE`, `SET_ASIDE` or `TURN`."""
        rows = [(now(), scan, column, text) for column, text in notes.items()]
        self._db.executemany("INSERT INTO scan_notes VALUES (NULL, ?, ?, ?, ?)", rows)
        self._file(scan, int(notes.get(PAGE) or 0), notes.get(ID_COLUMN, ""))

    def notes(self) -> dict[int, dict[str, str]]:
        """Return, for each scan that has notes, the latest text for each column."""
        found: dict[int, dict[str, str]] = {}
        query = "SELECT scan, name, text FROM scan_notes ORDER BY number"
        for scan, column, text in self._db.execute(query):
            found.setdefault(scan, {})[column] = text
        return found

    def notes_on(self, scan: int) -> dict[str, str]:
        """Return the latest text for each column of one scan."""
        query = "SELECT name, text FROM scan_notes WHERE scan = ? ORDER BY number"
        return dict(self._db.execute(query, (scan,)))

    # Finding some scans without reading the rest. A later note takes nothing out of these lists.

    def _file(self, scan: int, sheet: int, student: str) -> None:
        """File a scan under a sheet and under an id, if it has them."""
        if sheet:
            self._db.execute("INSERT OR IGNORE INTO scan_sheets VALUES (?, ?)", (sheet, scan))
        if student:
            self._db.execute("INSERT OR IGNORE INTO scan_ids VALUES (?, ?)", (loose(student), scan))

    def scans_of(self, paper: int) -> set[int]:
        """Return the scans that were ever taken for a page of this paper."""
        query = "SELECT scan FROM sheets JOIN scan_sheets ON sheet = number WHERE paper = ?"
        return {scan for (scan,) in self._db.execute(query, (paper,))}

    def ids_on(self, paper: int) -> set[str]:
        """Return the `loose` spelling of each id that was ever read or typed on those scans."""
        query = """SELECT loose_id FROM sheets JOIN scan_sheets ON sheet = number
            JOIN scan_ids USING (scan) WHERE paper = ?"""
        return {loose_id for (loose_id,) in self._db.execute(query, (paper,))}

    def papers_with(self, loose_id: str) -> set[int]:
        """Return the papers for which `ids_on` gives this id."""
        query = """SELECT paper FROM scan_ids JOIN scan_sheets USING (scan)
            JOIN sheets ON sheet = number WHERE loose_id = ?"""
        return {paper for (paper,) in self._db.execute(query, (loose_id,))}


def _stored_scan(number: int, loads: int, record: bytes) -> StoredScan:
    return StoredScan(number, loads, decode(record, type=Scan))
