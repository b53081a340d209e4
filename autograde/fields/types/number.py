"""The answer type for one number, or for a bound on one."""

import re
from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import ClassVar

from autograde.fields.amount_field import AmountField
from autograde.fields.answers import Amount
from autograde.fields.base import Field, Setting
from autograde.fields.nearby_numbers import leaf_numbers, renumbered
from autograde.language import say
from autograde.parsing.typed_text import CannotRead, typed_number
from autograde.parsing.typed_words import has_decimal_comma
from autograde.tree.figure import Figure, required
from autograde.tree.numbers import Number, Value, plain, simplest

_ABOUT = re.compile(r"^\s*[≈≃≅~∼]=?(?=\s*\S)")
_SIGNS = {
    **dict.fromkeys(("<=", "=<", "< =", "at most"), "<="),
    **dict.fromkeys((">=", "=>", "> =", "at least"), ">="),
}


class NumberField(AmountField, frozen=True, tag="number"):
    """A number. With `searched`, it may also be a bound, or that the node is never reached.

    With `whole`, no right answer has decimals, so `15,625` can only have its digits in groups.
    With `negated`, it is the value of a leaf, or minus that.
    With a `letter`, it is the value of that unknown, and may be typed as in `x = 5`.
    With `approximate`, the key is rounded, so an answer may start with `≈` or `~`.
    """

    is_one_number: ClassVar[bool] = True

    searched: bool = False
    whole: bool = False
    negated: bool = False
    letter: str = ""
    approximate: bool = False

    def read(self, text: str, figure: Figure | None) -> Amount | None:
        return super().read(_ABOUT.sub("", text) if self.approximate else text, figure)

    def read_value(self, tidy: str) -> Amount:
        if self.letter:
            tidy = re.sub(rf"^{re.escape(self.letter.lower())}(?: ?[=:] ?| is )", "", tidy)
        if self.whole and _is_in_groups(tidy):
            tidy = re.sub("[ ,.']", "", tidy)
        tidy = re.sub(r"^(.*) or (?:less|lower|below)$", r"<=\1", tidy)
        tidy = re.sub(r"^(.*) or (?:more|higher|above)$", r">=\1", tidy)
        for spelling, sign in _SIGNS.items():
            if tidy.startswith(spelling):
                return Amount(typed_number(tidy.removeprefix(spelling).strip()), sign)
        if tidy.startswith(("<", ">")):
            raise CannotRead(say("is a strict bound, and a search proves only <= or >="))
        return Amount(typed_number(tidy))

    def second_reading(self, text: str, figure: Figure | None) -> str:
        found = None if figure else re.fullmatch(r"-?[1-9]\d{0,2}([.,])\d{3}", text.strip())
        mark = found[1] if found else ""
        if mark == "." and (self.whole or has_decimal_comma()):
            return say("has a point that could be a decimal one, or could mark the thousands")
        if mark == "," and self.whole and has_decimal_comma():
            return say("could have a decimal comma or a thousands comma: write it with neither")
        return ""

    def answer_length(self) -> int:
        return 10

    @property
    def is_always_whole(self) -> bool:
        return self.whole

    @property
    def may_be_unreached(self) -> bool:
        return self.searched

    @property
    def may_be_a_bound(self) -> bool:
        return self.searched

    @property
    def may_be_negated(self) -> bool:
        return self.negated

    def can_hold_leaves(self, figure: Figure) -> bool:
        return not figure.leaves[0].startswith("(")

    def values_near(self, right: str, value: Value, setting: Setting) -> Iterator[str]:
        assert not isinstance(value, tuple)
        if setting.is_node_value and setting.figure and not setting.figure.odds:
            yield from renumbered(right, leaf_numbers(setting.figure))
        yield from map(plain, _neighbours(value, setting))


def _is_in_groups(tidy: str) -> bool:
    """Whether a number has its digits in threes, parted by anything but the decimal mark."""
    signs = " '." if has_decimal_comma() else " ',"
    return bool(re.fullmatch(rf"-?[1-9]\d{{0,2}}([{signs}])\d{{3}}(\1\d{{3}})*", tidy))


def _neighbours(number: Number, setting: Setting) -> list[Number]:
    """Return the numbers up to three steps away, in the same unit.

    A count of leaves stays between 1 and their number. Only a node's value may be negative.
    """
    unit = Fraction(1, 10 if "." in plain(number) else number.denominator)
    near = [simplest(number + step * unit) for step in (1, -1, 2, -2, 3, -3)]
    if setting.is_node_value:
        return near
    least, most = (1, len(required(setting.figure).leaves)) if setting.is_leaf_count else (0, inf)
    return [other for other in near if least <= other <= most]


FIELD: type[Field] = NumberField
