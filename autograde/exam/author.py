"""Who is changing an exam, so that the code that stores a change can record it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_author = ContextVar("author", default="")


@contextmanager
def acting_as(name: str) -> Iterator[None]:
    """Have the corrections that are made in a block recorded as this person's."""
    earlier = _author.set(name)
    try:
        yield
    finally:
        _author.reset(earlier)


def author() -> str:
    """Return who is acting. Outside the studio nobody is named."""
    return _author.get()
