"""The course's database, which holds all that belongs to no single exam."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Literal, TypeAlias

from autograde.course.schema import APPLICATION_ID, MIGRATIONS
from autograde.errors import BusyError, CourseError
from autograde.exam.connection import connected
from autograde.exam.folder import FILE_NAME as EXAM_FILE
from autograde.exam.receipts import Receipts
from autograde.exam.schema import format_of
from autograde.exam.store import WAIT_SECONDS
from autograde.files import locked

FILE_NAME = "course.db"
_SECRET_BYTES = 32
_OWNER_ONLY = 0o600

# `secret` signs the staff's cookies. `address` is where students reach the studio.
Setting: TypeAlias = Literal["title", "secret", "address"]


class Course:
    """An open course. Each module of this package reads and writes its own tables through `db`."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder, self.db = folder, connection
        self.receipts = Receipts(connection)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Wait for any other writer, then keep all of a block's writes or none."""
        self.db.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.db.commit()
        finally:
            self.db.rollback()

    def lock(self, name: str, patience: float) -> AbstractContextManager[object]:
        """Take one of the course's named locks, or raise `BusyError` after so many seconds."""
        locks = self.folder / ".locks"
        locks.mkdir(exist_ok=True)
        try:
            return locked(locks / name, patience)
        except sqlite3.OperationalError:
            raise BusyError("The course is busy. Try again shortly.") from None

    def setting(self, name: Setting) -> str:
        """Return a setting, or nothing if it is not set."""
        row = self.db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def change_setting(self, name: Setting, value: str) -> None:
        """Store a setting, in place of any earlier value."""
        self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    @property
    def title(self) -> str:
        """What the course is called. Until it is named, that is its folder's name."""
        return self.setting("title") or self.folder.resolve().name


def is_course(folder: Path) -> bool:
    """Whether a folder holds a course."""
    return (folder / FILE_NAME).is_file()


@contextmanager
def open_course(folder: Path) -> Iterator[Course]:
    """Open the course in a folder, and bring its database up to the current format."""
    path = folder / FILE_NAME
    if not is_course(folder):
        raise CourseError(f"{folder} has no {FILE_NAME}. Give the folder of a course.")
    with connected(path, "rw", WAIT_SECONDS) as connection:
        course = Course(folder, connection)
        _check_format(path, connection)
        if format_of(connection) < len(MIGRATIONS):
            _migrate(course)
        yield course


def start_course(folder: Path) -> None:
    """Make a course of a folder, unless it is one. What the folder holds stays as it is."""
    if (folder / EXAM_FILE).exists():
        raise CourseError(
            f"{folder} is an exam. Move it into a folder for the course, and give that folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    # It holds every student's link, so only its owner may read it.
    os.close(os.open(folder / FILE_NAME, os.O_RDONLY | os.O_CREAT, _OWNER_ONLY))
    with open_course(folder) as course:
        course.db.execute("PRAGMA journal_mode = WAL")
        with course.transaction():
            if not course.setting("secret"):
                course.change_setting("secret", secrets.token_urlsafe(_SECRET_BYTES))


def _check_format(path: Path, connection: sqlite3.Connection) -> None:
    [application_id] = connection.execute("PRAGMA application_id").fetchone()
    [tables] = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
    if tables and application_id != APPLICATION_ID:
        raise CourseError(f"{path} is not a course's database. Restore it from a backup.")
    if format_of(connection) > len(MIGRATIONS):
        raise CourseError(f"{path} was made by a newer autograde. Upgrade autograde to open it.")


def _migrate(course: Course) -> None:
    with course.transaction():
        for statements in MIGRATIONS[format_of(course.db) :]:
            for statement in statements:
                course.db.execute(statement)
        course.db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
