"""Writing files so that a kill or a full disk never leaves half of one."""

import errno
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from autograde.errors import AutogradeError
from autograde.remedies import Message, Remedy

AnyPath: TypeAlias = str | os.PathLike[str]

# The file in a scratch folder that is locked for as long as the folder is needed.
_LOCK = "in-use"
# How much of a name goes into that of its draft, which must stay within 255 bytes too.
_DRAFT_NAME_LENGTH = 50


def _sync(path: Path) -> None:
    """Wait until a file or a folder is on the disk."""
    # Windows cannot open a folder, and syncs only what is open for writing.
    with suppress(PermissionError):
        descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give the path of a draft, which takes the place of `path` only if the block ends well."""
    draft = path.with_name(f".{path.name[:_DRAFT_NAME_LENGTH]}.{secrets.token_hex(4)}.partial")
    try:
        yield draft
        _sync(draft)
        draft.replace(path)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """Give a hidden folder next to `beside`, and remove it afterwards."""
    prefix = f".{beside.name[:_DRAFT_NAME_LENGTH]}.partial-"
    _remove_abandoned(beside.parent, prefix)
    folder = beside.with_name(prefix + secrets.token_hex(4))
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        try:
            folder.mkdir()
            with writing_database(beside):
                stack.enter_context(locked(folder / _LOCK))
        except OSError as error:
            error.filename = str(beside)
            raise
        yield folder


def _remove_abandoned(parent: Path, prefix: str) -> None:
    """Remove the scratch folders that killed processes left, which nobody has locked."""
    for folder in parent.iterdir():
        if folder.name.startswith(prefix) and (folder / _LOCK).exists():
            with suppress(sqlite3.Error):
                with locked(folder / _LOCK):
                    pass
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Give an empty folder to fill. It becomes `path` only if the block ends well.

    An error names `path` in place of the draft, which is gone by the time that it is read.
    """
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target) as scratch:
        draft = scratch / "draft"
        try:
            draft.mkdir()
            yield draft
            publish(draft, target)
        except OSError as error:
            error.filename = str(error.filename or draft).replace(str(draft), str(path))
            raise
        except AutogradeError as error:
            if str(draft) not in str(error):
                raise
            cause = _with_path_replaced(error.message, draft, path)
            raise type(error)(Message(f"{path} was not made. ", cause)) from None


def _with_path_replaced(message: str, old: Path, new: Path) -> Message:
    """Return a message that names `new` in place of `old`, and still has its remedies."""
    pieces = [
        piece if isinstance(piece, Remedy) else piece.replace(str(old), str(new))
        for piece in Message(message).pieces
    ]
    return Message(*pieces)


@contextmanager
def writing_database(path: Path) -> Iterator[None]:
    """Turn SQLite's failure to write into the `OSError` that any other file at `path` gives."""
    try:
        yield
    except sqlite3.OperationalError as error:
        cause = f"{error}. Check that the disk has room and that the folder can be written"
        raise OSError(errno.EIO, cause, str(path)) from None


def locked(path: Path, patience: float = 0) -> closing[sqlite3.Connection]:
    """Take the lock named by `path`, and hold it to the end of a `with` block.

    It waits up to `patience` seconds, then raises `sqlite3.OperationalError`. The lock is SQLite's,
    which is portable, ends with the process that holds it, and is the one that earlier releases
    take.
    """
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
