"""Saying what a request has changed. The studio's activity page shows it, with who did it."""

from flask import g


def record(message: str) -> None:
    """Note a change, once it is made. A form that is `acting` needs no call of its own.

    The same message from the same person is counted, and not listed again. Under `serve`, nothing
    is kept.
    """
    recorded().append(message)


def recorded() -> list[str]:
    """Return what this request has changed so far."""
    messages: list[str] = g.setdefault("changes", [])
    return messages
