"""Looking at an exam without changing its file, and telling whether it has changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from autograde.exam.connection import connected, up_to_date
from autograde.exam.folder import database_in
from autograde.exam.store import WAIT_SECONDS, Store

# No row of these tables changes a mark, or what needs review.
_IDLE_TABLES = ("claims", "receipts", "links")


@contextmanager
def read_store(folder: Path) -> Iterator[Store]:
    """Give one unchanging view of an exam. One of an older format is read from a temporary copy."""
    path = database_in(folder)
    with connected(path, "ro", WAIT_SECONDS) as found, up_to_date(path, found) as connection:
        store = Store(path, connection)
        with store.transaction(writes=False):
            yield store


def identity_of(store: Store) -> str:
    """Return a text that an exam shares only with its copies."""
    record, first = store.exam, store.paper(1)
    return sha256(repr((record.seed, record.issued, record.blueprint, first)).encode()).hexdigest()


def contents_version(folder: Path) -> str:
    """Return a text that changes whenever a mark may have. Its cost does not grow with the class.

    Rows are only ever appended, so each table's last row stands for it.
    """
    version = sha256()
    with connected(database_in(folder), "ro", WAIT_SECONDS) as connection:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name"
        for (table,) in connection.execute(query).fetchall():
            if table not in _IDLE_TABLES:
                name = table.replace('"', '""')
                last = connection.execute(f'SELECT rowid, * FROM "{name}" ORDER BY 1 DESC LIMIT 1')
                version.update(repr((table, last.fetchone())).encode())
    return version.hexdigest()
