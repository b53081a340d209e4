"""Connecting to `exam.db`, and bringing it up to the current format."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from autograde.errors import ExamError
from autograde.exam import schema


@contextmanager
def connected(path: Path, mode: str, wait_seconds: float) -> Iterator[sqlite3.Connection]:
    """Open a connection, and turn whatever goes wrong in the database into a plain refusal."""
    address = f"{path.resolve().as_uri()}?mode={mode}"
    try:
        with closing(
            sqlite3.connect(
                address,
                uri=True,
                timeout=wait_seconds,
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
def up_to_date(path: Path, connection: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """Give a connection to an exam in the current format, migrating it if it is older.

    For an older exam that cannot be written, the connection is to a temporary, read-only copy.
    """
    [application_id] = connection.execute("PRAGMA application_id").fetchone()
    if application_id != schema.APPLICATION_ID:
        raise ExamError(f"{path} is not an exam database. Restore it from a backup.")
    found = schema.format_of(connection)
    if found > len(schema.MIGRATIONS):
        raise ExamError(f"{path} was made by a newer autograde. Upgrade autograde to open it.")
    if found == len(schema.MIGRATIONS) or _migrate_if_writable(connection):
        yield connection
        return
    with closing(sqlite3.connect("", isolation_level=None, check_same_thread=False)) as copy:
        connection.backup(copy)
        schema.migrate(copy)
        copy.execute("PRAGMA query_only = ON")
        yield copy


def _migrate_if_writable(connection: sqlite3.Connection) -> bool:
    """Migrate a database wholly or not at all, and return whether it could be written."""
    try:
        connection.execute("BEGIN IMMEDIATE")
        schema.migrate(connection)
        connection.commit()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            return False
        raise
    finally:
        connection.rollback()
    return True
