"""The errors that the library raises. Each message names the place, the cause and the remedy."""

import errno
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from autograde.remedies import Message, Remedy

# Told why a step may be a slip, before anything is stored. It stops the step by raising.
Confirm: TypeAlias = Callable[[list[str]], object]


class AutogradeError(Exception):
    """Base of every refusal. The message is fit to show to an instructor as it stands.

    `keys` lead to the key of a blueprint that is at fault, as far as that is known.
    """

    def __init__(self, *args: object, keys: tuple[str | int, ...] = ()) -> None:
        super().__init__(*args)
        self.keys = keys

    @property
    def message(self) -> str:
        """The message, which unlike `str(error)` still knows the remedies in it."""
        if self.args and isinstance(self.args[0], Message):
            return self.args[0]
        return str(self)


class TreeError(AutogradeError):
    """A tree is badly written, or cannot be searched in the way that was asked."""


class RequestError(AutogradeError):
    """No tree meets the constraints."""


class BlueprintError(AutogradeError):
    """A blueprint cannot be used."""


class TableError(AutogradeError):
    """A roster or an answers table cannot be read."""


class ExamError(AutogradeError):
    """An exam folder cannot be made, opened or changed."""


class CourseError(AutogradeError):
    """A course folder cannot be used, or cannot be changed in that way."""


class BusyError(AutogradeError):
    """Something else has a lock. The same step may well work shortly."""


class ScanError(AutogradeError):
    """A file of scans cannot be read."""


class DrawingError(AutogradeError):
    """Something cannot be drawn legibly."""


# What can stop a job through no fault of the program: a refusal, the disk or the database.
FAILURES = (AutogradeError, OSError, sqlite3.OperationalError)

# Comparing a longer word with the known ones would be slow, and could find nothing more.
_LONGEST_COMPARED = 100

_SYSTEM_REMEDIES: dict[int, str | Remedy] = {
    errno.ENOENT: Remedy.CHECK_PATH,
    errno.ENOSPC: "Free some space and try again; nothing that was stored is lost.",
    errno.EACCES: "Close it in any other program, and check its permissions.",
    errno.EISDIR: "It must be a file, not a folder.",
}


def system_message(error: OSError) -> str:
    """Word an error of the operating system as the file, the cause and the remedy."""
    place = f"{error.filename}: " if error.filename else ""
    cause, remedy = f"{place}{error.strerror or error}.", _SYSTEM_REMEDIES.get(error.errno or 0)
    return Message(cause, " ", remedy) if remedy else cause


def message_of(error: Exception) -> str:
    """Return what to tell a user about one of the `FAILURES`."""
    if isinstance(error, AutogradeError):
        return error.message
    return system_message(error) if isinstance(error, OSError) else str(error)


@contextmanager
def after(done: str, remedy: str) -> Iterator[None]:
    """Wrap the last steps of a job, so that a failure in them also says what is already `done`."""
    try:
        yield
    except FAILURES as error:
        cause = message_of(error)
        full_stop = "" if cause.endswith(".") else "."
        raise ExamError(
            Message(done, ", but the rest of the job failed: ", cause, f"{full_stop} ", remedy)
        ) from None


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put `place` in front of the message of any refusal raised inside."""
    try:
        yield
    except AutogradeError as error:
        placed = type(error)(Message(place, ": ", error.message))
        placed.keys = error.keys
        raise placed from None


@contextmanager
def about(key: str) -> Iterator[None]:
    """Note that any refusal raised inside is about this key of a question."""
    try:
        yield
    except AutogradeError as error:
        error.keys = error.keys or (key,)
        raise


def nearest(word: str, known: Iterable[str]) -> str:
    """Return the one of `known` that the word seems to be a slip for, or "" if none is near."""
    from difflib import get_close_matches

    return "".join(get_close_matches(word.lower()[:_LONGEST_COMPARED], list(known), n=1))


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest of `known`, or lists them if none is near."""
    names = list(known)
    if near := nearest(word, names):
        return f"Did you mean '{near}'?"
    return f"Choose from: {', '.join(names)}."


def quote(text: str, most: int = 40) -> str:
    """Return a user's text for a message: quoted, on one line, and cut to `most` characters."""
    shown = "".join(c if c.isprintable() else " " for c in text[:most])
    return f"'{shown}…'" if len(text) > most else f"'{shown}'"
