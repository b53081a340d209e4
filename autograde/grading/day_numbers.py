"""Noticing the day number that a spreadsheet makes of a fraction: 46144 for 5/2, the 2nd of May.

Such an answer is still read and marked as the number that it is. If it were unreadable it would
count as a blank, and that would change the follow-through marks of the parts around it.
"""

import re
from datetime import date
from fractions import Fraction

from autograde.language import translatable
from autograde.question.model import Posed

_DAY_ZERO = date(1899, 12, 30)
# 5/2 becomes a day of the present year, and 7/32 becomes July 1932.
_DAYS = range((date(1930, 1, 1) - _DAY_ZERO).days, (date(2100, 1, 1) - _DAY_ZERO).days)
_FIVE_DIGITS = re.compile(r"(\d{5})(?:[.,]0+)?")
_MAGNITUDE = re.compile(r"\d+(?:[./]\d+)?")
# Slips such as adding the children up stay well within this many times the largest leaf.
_MARGIN = 10

CAUSE = translatable(
    "looks like the day number of a date that a spreadsheet made of a fraction: "
    "format the column as text and type the answer again"
)


def is_day_number(text: str, posed: Posed) -> bool:
    """Whether the text is a day number that no work on this tree gives. It is given no key."""
    found = _FIVE_DIGITS.fullmatch(text.strip())
    if not found or int(found[1]) not in _DAYS:
        return False
    figure = posed.figure
    shown = _MAGNITUDE.findall(" ".join([*figure.leaves, *figure.estimates])) if figure else []
    if not shown:
        # With no values on the tree the question is about counts, which can be this large.
        return False
    largest = max(map(Fraction, shown))
    if posed.kind == "rescale":
        largest **= 3
    return int(found[1]) > _MARGIN * largest
