"""Refusals that say which key of a question is at fault, so that its line can be given."""

from collections.abc import Iterator
from contextlib import contextmanager

from autograde.errors import AutogradeError


class KeyFault(AutogradeError):
    """A fault in one key of a question. `keys` lead to it from the question's table."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message, keys=keys)


@contextmanager
def fault_of(key: str) -> Iterator[None]:
    """Turn any refusal that is raised inside into a fault in this key."""
    try:
        yield
    except AutogradeError as error:
        raise KeyFault(error.message, key) from None
