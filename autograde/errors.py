"""The errors that the library raises. Each message names the place, the cause and the remedy."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class AutogradeError(Exception):
    """Base of every refusal. The message is fit to show to an instructor as it stands."""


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


class ScanError(AutogradeError):
    """A file of scans cannot be read."""


class DrawingError(AutogradeError):
    """Something cannot be drawn legibly."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put `place` in front of the message of any refusal raised inside."""
    try:
        yield
    except AutogradeError as error:
        raise type(error)(f"{place}: {error}") from None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of `known`, or lists them if none is near."""
    names = list(known)
    if near := get_close_matches(word.lower()[:100], names, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(names)}."


def quote(text: str, most: int = 40) -> str:
    """User text for a message: quoted, on one line, and cut to `most` characters."""
    shown = "".join(c if c.isprintable() else " " for c in text[:most])
    return f"'{shown}…'" if len(text) > most else f"'{shown}'"
