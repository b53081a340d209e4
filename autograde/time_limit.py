"""A limit on the processor time that generating may take, for callers who must answer soon."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import thread_time

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class OutOfTime(BaseException):
    """The time is up. Like an interrupt, it passes through the handlers of ordinary errors."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Make `check_time` raise once this thread has worked for so long inside the block."""
    token = _deadline.set(thread_time() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    """Raise `OutOfTime` if a limit is set and has passed. Every loop of tries calls this."""
    deadline = _deadline.get()
    if deadline is not None and thread_time() > deadline:
        raise OutOfTime
