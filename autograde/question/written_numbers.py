"""Which items are answered with whole numbers, and how many cells those need on paper.

It goes only by what a student is shown, so the cells tell nothing of the key.
"""

import re
from typing import NamedTuple

from autograde.question.model import Item
from autograde.tree.figure import Figure

_LEAST_DIGITS = 2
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


def number_form(item: Item, figure: Figure | None) -> NumberForm | None:
    """Return the cells for each part of an item, or None if an answer might not be whole."""
    field = item.field
    if not field.is_one_number:
        return None
    if field.is_always_whole and item.digits:
        return NumberForm(item.digits)
    if item.is_own or item.places or item.tolerance != "0":
        return None
    if figure is None:
        return NumberForm(item.digits, has_sign=False) if item.digits and not item.symbols else None
    if item.is_leaf_count:
        return NumberForm(max(_LEAST_DIGITS, len(str(len(figure.leaves)))), has_sign=False)
    shown = " ".join([*figure.leaves, *figure.estimates])
    if figure.odds or item.symbols or re.search(r"[./]|inf", shown):
        return None
    longest = max(map(len, re.findall(r"\d+", shown)), default=0)
    return NumberForm(max(_LEAST_DIGITS, longest, item.digits), takes_x=field.may_be_unreached)
