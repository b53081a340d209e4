"""Which items are answered with whole numbers, and how many cells those need on paper.

On a tree it goes by what a student is shown, so the cells tell nothing of the key. A `number`
question goes by all its possible answers.
"""

import re
from typing import NamedTuple

from autograde.question.model import Item
from autograde.tree.figure import Figure

_LEAST_DIGITS = 2
# For a count of what is drawn, and for one that is worked out, such as of strategies.
_COUNT_DIGITS = 3
_WORKED_OUT_DIGITS = 5
_WHOLE = re.compile(r"-?\d+")


class NumberForm(NamedTuple):
    """The cells for a whole number. If it `takes_x`, an X says that a node is never reached."""

    digits: int
    has_sign: bool = True
    takes_x: bool = False

    def holds(self, stored: str) -> bool:
        """Return whether an answer from a key can be written in these cells."""
        if stored == "pruned":
            return self.takes_x
        if not _WHOLE.fullmatch(stored) or (stored.startswith("-") and not self.has_sign):
            return False
        return len(stored.removeprefix("-")) <= self.digits


def number_form(item: Item, figure: Figure | None, leaf_digits: int = 0) -> NumberForm | None:
    """Return the cells for each part of an item, or None if an answer might not be whole.

    `leaf_digits` is the most digits that a leaf has in any variant of the question, if known.
    """
    field = item.field
    if not field.is_one_number:
        return None
    if field.is_always_whole and item.digits:
        # A wrong answer may be longer than any right one.
        return NumberForm(item.digits + 1)
    if item.is_own or item.places or item.tolerance != "0" or item.may_be_a_fraction:
        return None
    if figure is None:
        return NumberForm(item.digits, has_sign=False) if item.digits and not item.symbols else None
    if item.is_count:
        return NumberForm(_count_digits(item, figure), has_sign=False)
    shown = " ".join([*figure.leaves, *figure.estimates])
    if figure.odds or item.symbols or re.search(r"[./]|inf", shown):
        return None
    longest = max(_LEAST_DIGITS, leaf_digits, _longest_number(shown))
    if not item.is_node_value:
        # It may be the sum of two values, or lie just beyond one.
        longest += 1
    return NumberForm(max(longest, item.digits), takes_x=field.may_be_unreached)


def _count_digits(item: Item, figure: Figure) -> int:
    """Return enough digits for any count that a student could reach."""
    if figure.has_tallies:
        return max(_COUNT_DIGITS, _longest_number(" ".join(figure.states)) + 1)
    if item.is_leaf_count or item.has_boxes:
        return max(_COUNT_DIGITS, len(str(figure.shape.size)))
    return max(_WORKED_OUT_DIGITS, item.digits)


def _longest_number(text: str) -> int:
    return max(map(len, re.findall(r"\d+", text)), default=0)
