"""What `exam.db` keeps for scanning: the maps of printed pages, scans, and notes on them."""

import sqlite3
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.json import decode, encode

from autograde.exam.page_maps import PageCode, PageMap
from autograde.exam.records import now
from autograde.record import Record

FOLDER = "scans"
BLANK = "it is blank"
# What a person can note on a scan beside its answers: which page it is, and that it is set aside.
PAGE = "@page"
SET_ASIDE = "@aside"


class Scan(Record, frozen=True):
    """One scanned page. Its picture is `digest`.jpg, and is squared up if `is_aligned`.

    With no `sheet`, the page is unidentified for that `cause`. `cells` holds what was read for
    sure, and `doubts` why each other column of bubbles was not. `written` boxes seem to have ink.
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


def picture_path(folder: Path, digest: str) -> Path:
    return folder / FOLDER / f"{digest}.jpg"


class Scans:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._map = lru_cache(maxsize=256)(self._read_map)

    def add_sheets(self, printed: Iterable[tuple[PageCode, PageMap]]) -> None:
        for code, page_map in printed:
            record = encode(page_map)
            digest = sha256(record).digest()
            self._db.execute("INSERT OR IGNORE INTO maps VALUES (?, ?)", (digest, record))
            query = """INSERT OR IGNORE INTO sheets
                SELECT NULL, number, ?, ?, ? FROM papers WHERE code = ?"""
            self._db.execute(query, (code.page, code.tag, digest, code.paper))

    def find_sheet(self, code: PageCode) -> int:
        """The number of the printed page that has this code, or 0."""
        query = """SELECT sheets.number FROM sheets JOIN papers ON papers.number = paper
            WHERE code = ? AND page = ? AND tag = ?"""
        row = self._db.execute(query, code).fetchone()
        return int(row[0]) if row else 0

    def has_sheet(self, number: int) -> bool:
        return bool(
            0
            < number
            <= self._db.execute("SELECT coalesce(max(number), 0) FROM sheets").fetchone()[0]
        )

    def printings_of(self, paper: int, page: int) -> list[int]:
        query = "SELECT number FROM sheets WHERE paper = ? AND page = ? ORDER BY number"
        return [number for (number,) in self._db.execute(query, (paper, page))]

    def sheet(self, number: int) -> tuple[int, int, PageMap]:
        """A printed page's paper, its number in that paper, and its map."""
        query = "SELECT paper, page, map FROM sheets WHERE number = ?"
        paper, page, digest = self._db.execute(query, (number,)).fetchone()
        return paper, page, self._map(digest)

    def _read_map(self, digest: bytes) -> PageMap:
        row = self._db.execute("SELECT record FROM maps WHERE digest = ?", (digest,)).fetchone()
        return decode(row[0], type=PageMap)

    def number_of(self, digest: str) -> int:
        row = self._db.execute("SELECT number FROM scans WHERE digest = ?", (digest,)).fetchone()
        return int(row[0]) if row else 0

    def count(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(number), 0) FROM scans").fetchone()[0])

    def extent(self) -> tuple[object, ...]:
        """The latest scan and the latest note. Nothing is ever removed, so they show any change."""
        scan = self._db.execute("SELECT * FROM scans ORDER BY number DESC").fetchone()
        note = self._db.execute("SELECT * FROM scan_notes ORDER BY number DESC").fetchone()
        return scan, note

    def add(self, scan: Scan) -> None:
        query = "INSERT OR IGNORE INTO scans VALUES (NULL, ?, (SELECT count(*) FROM loads), ?, ?)"
        self._db.execute(query, (now(), scan.digest, encode(scan)))

    def scan(self, number: int) -> Scan | None:
        row = self._db.execute("SELECT record FROM scans WHERE number = ?", (number,)).fetchone()
        return decode(row[0], type=Scan) if row else None

    def all(self) -> Iterable[tuple[int, int, Scan]]:
        """Each scan's number, how many files of answers had been loaded before it, and itself."""
        rows = self._db.execute("SELECT number, loads, record FROM scans ORDER BY number")
        return ((number, loads, decode(record, type=Scan)) for number, loads, record in rows)

    def add_notes(self, scan: int, notes: Mapping[str, str]) -> None:
        rows = [(now(), scan, column, text) for column, text in notes.items()]
        self._db.executemany("INSERT INTO scan_notes VALUES (NULL, ?, ?, ?, ?)", rows)

    def notes(self) -> dict[int, dict[str, str]]:
        """For each scan, the latest text that a person gave for each column."""
        found: dict[int, dict[str, str]] = {}
        for scan, column, text in self._db.execute(
            "SELECT scan, name, text FROM scan_notes ORDER BY number"
        ):
            found.setdefault(scan, {})[column] = text
        return found
