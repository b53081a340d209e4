"""Writing files so that a kill or a full disk never leaves half of one."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

AnyPath: TypeAlias = str | os.PathLike[str]

_LOCK = "in-use"


def _sync(path: Path) -> None:
    # Windows cannot open a folder, and syncs only what is open for writing.
    with suppress(PermissionError):
        descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write. It takes the place of `path` only if the block ends well."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        yield draft
        _sync(draft)
        draft.replace(path)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A hidden folder next to `beside`, removed afterwards, as is any that a kill left there."""
    prefix = f".{beside.name}.partial-"
    for old in beside.parent.iterdir():
        if old.name.startswith(prefix) and (old / _LOCK).exists():
            with suppress(sqlite3.Error):
                with locked(old / _LOCK):
                    pass
                shutil.rmtree(old, ignore_errors=True)
    folder = beside.with_name(prefix + secrets.token_hex(4))
    folder.mkdir()
    try:
        with locked(folder / _LOCK):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def locked(path: Path, patience: float = 0) -> closing[sqlite3.Connection]:
    """SQLite's lock is used because it is portable and ends with the process that holds it."""
    connection = sqlite3.connect(path, timeout=patience, isolation_level=None)
    try:
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        connection.close()
        raise
    return closing(connection)


def publish(draft: Path, folder: Path) -> None:
    """Rename a finished folder into place. Fails if `folder` has gained any contents."""
    for path in [*draft.iterdir(), draft]:
        _sync(path)
    with suppress(FileNotFoundError):
        folder.rmdir()
    draft.rename(folder)
    _sync(folder.parent)
