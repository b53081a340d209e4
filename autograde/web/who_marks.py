"""Who is on the marking pages, and how much they may see."""

from collections.abc import Callable
from typing import NamedTuple

from flask import g, session


class WhoMarks(NamedTuple):
    """The person who is marking. Unless they have a sign-in of their own, they type their `name`.

    A studio's marker has `only` some columns, which it tests for. They see nothing of any other.
    """

    name: str
    is_signed_in: bool = False
    only: Callable[[str], bool] | None = None

    @property
    def sees_all(self) -> bool:
        return self.only is None

    def has(self, column: str) -> bool:
        return self.only is None or self.only(column)


def who_marks() -> WhoMarks:
    """Return whom the studio's guard let in, or under `serve` the name that this browser gave."""
    named: WhoMarks | None = g.get("who_marks")
    return named or WhoMarks(str(session.get("marker", "")))
