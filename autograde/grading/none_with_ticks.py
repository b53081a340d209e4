"""The rule for "None" together with other ticks: it contradicts itself, and earns nothing.

The tick boxes of a learning system allow it, and the exports score it so where they can.
"""

import re

from autograde.exam.marks import PartMark
from autograde.fields.typed_answers import read_answer
from autograde.question.model import Posed

_NONE = re.compile(r"(?<![^\s,;])none(?![^\s,;])", re.IGNORECASE)
_REMARK = "“None” with any other tick earns nothing."


def settle_none_with_ticks(posed: Posed, marks: dict[str, PartMark]) -> dict[str, PartMark]:
    """Return a question's marks, with each such answer wrong instead of unreadable."""
    for item in posed.items:
        if not item.picks_many:
            continue
        mark = marks[item.name]
        if mark.status == "unreadable" and _NONE.search(mark.answer):
            others = read_answer(_NONE.sub("", mark.answer).strip(" ,;"), item.field, posed.figure)
            if isinstance(others, frozenset) and others:
                mark.status, mark.cause, mark.remark = "wrong", "", _REMARK
    return marks
