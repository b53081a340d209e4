"""The headers that an exam gives a meaning to: its parts, and the marks that people give."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from autograde.tables.model import header_key

BONUS, PENALTY, COMMENT, MARKS = "bonus", "penalty", "comment", "marks"

_ON_THE_PAPER = {
    "bonus": BONUS,
    "bonus points": BONUS,
    "penalty": PENALTY,
    "late penalty": PENALTY,
    "comment": COMMENT,
}
_ON_A_PART = re.compile(r"(?P<subject>.*[^\W_])[\W_]+(?P<word>mark|comment)s?\W*", re.IGNORECASE)
_LONGEST_HEADER = 200
# How alike a word must be to pass for a slip, from 0 to 1. Two swapped letters in five give this.
_LIKENESS = 0.8


def mark_header(column: str, word: str) -> str:
    """Return the header for a part's `MARKS` or `COMMENT`: `q6.marks`, or `q1.why.marks`."""
    return f"{column.removesuffix('.answer')}.{word}"


def headers_like(title: str, columns: Iterable[str]) -> list[str]:
    """Return the headers for the columns' marks or comments, if a title ends much as those do."""
    subject, _, ending = title.rpartition(".")
    close = get_close_matches(ending.lower(), (MARKS, COMMENT), n=1, cutoff=_LIKENESS)
    return [mark_header(column, word) for word in close for column in columns] if subject else []


class ExamHeaders:
    """The exam's columns, by the ways in which a header may spell them."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.columns = columns
        spellings: dict[str, set[str]] = {}
        self._questions: dict[str, str] = {}
        for column in columns:
            question, _, part = column.partition(".")
            self._questions[question.lower()] = question
            for spelling in (column, part):
                spellings.setdefault(_squeezed(spelling), set()).add(column)
        self._loose = {key: found.pop() for key, found in spellings.items() if len(found) == 1}
        self._exact = {column.lower(): column for column in columns}

    def part(self, title: str) -> str | None:
        """Return the column whose answers a header stands over."""
        return self._exact.get(title.lower()) or self._loose.get(_squeezed(title))

    def given(self, title: str) -> str | None:
        """Return the plainest spelling of a header over marks, comments, a bonus or a penalty.

        That is `BONUS`, `PENALTY` or `COMMENT`, or else a question or a column, a dot, and `MARKS`
        or `COMMENT`.
        """
        if len(title) > _LONGEST_HEADER or title.lower() in self._exact:
            return None
        if on_the_paper := _ON_THE_PAPER.get(header_key(title)):
            return None if self.part(title) or title.lower() in self._questions else on_the_paper
        if not (found := _ON_A_PART.fullmatch(title)):
            return None
        subject = self._questions.get(found["subject"].lower()) or self.part(found["subject"])
        word = MARKS if found["word"].lower() == "mark" else COMMENT
        return f"{subject}.{word}" if subject else None


def _squeezed(title: str) -> str:
    return header_key(title).replace(" ", "")
