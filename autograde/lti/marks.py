"""A mark as a gradebook holds it, and whether two are the same."""

from typing import NamedTuple

from autograde.exam.marks import mark_text
from autograde.tree.numbers import Number

# A gradebook may round to two places. The rest allows for floating point.
_ROUNDING = 0.00501


class Mark(NamedTuple):
    """A score out of a maximum. The course's tables hold it as its `text`."""

    score: float
    max: float

    @classmethod
    def of(cls, score: Number, most: Number) -> "Mark":
        """Round a total as the files of marks do. Gradebooks take nothing below 0."""
        return cls(float(mark_text(max(score, 0))), float(mark_text(most)))

    @classmethod
    def read(cls, text: str) -> "Mark":
        score, most = text.split("/")
        return cls(float(score), float(most))

    @property
    def text(self) -> str:
        return f"{self.score:.12g}/{self.max:.12g}"


def stands_for(found: str, sent: str) -> bool:
    """Whether a gradebook's grade is a mark of ours, once rescaled, rounded and perhaps clamped."""
    if not (found and sent):
        return False
    theirs, ours = Mark.read(found), Mark.read(sent)
    rescaled = ours.score / ours.max * theirs.max
    return any(
        abs(theirs.score - each) <= _ROUNDING for each in (rescaled, min(rescaled, theirs.max))
    )
