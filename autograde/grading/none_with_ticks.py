"""The rule for "None" together with other ticks: it contradicts itself, and earns nothing.

The tick boxes of a learning system allow it, and the exports score it so where they can.
"""

import re

from autograde.exam.marks import PartMark
from autograde.fields.typed_answers import read_answer
from autograde.language import say
from autograde.parsing.typed_words import spellings_of
from autograde.question.model import Posed


def settle_none_with_ticks(posed: Posed, marks: dict[str, PartMark]) -> dict[str, PartMark]:
    """Return a question's marks, with each such answer wrong instead of unreadable."""
    for item in posed.items:
        if not item.picks_many:
            continue
        mark = marks[item.name]
        if mark.status == "unreadable" and (rest := _without_none(mark.answer)) != mark.answer:
            others = read_answer(rest.strip(" ,;"), item.field, posed.figure)
            if isinstance(others, frozenset) and others:
                mark.status, mark.cause = "wrong", ""
                mark.remark = say("“None” with any other tick earns nothing.")
    return marks


def _without_none(text: str) -> str:
    words = "|".join(map(re.escape, ["none", *spellings_of(["none"])]))
    return re.sub(rf"(?<![^\s,;])(?:{words})(?![^\s,;])", "", text, flags=re.IGNORECASE)
