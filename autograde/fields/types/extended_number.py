"""The answer type for a value in a tree that has ∞ or -∞ among its leaves."""

import re
from collections.abc import Iterator
from typing import ClassVar

from autograde.fields.answers import Amount
from autograde.fields.base import Field, Setting
from autograde.fields.types.number import NumberField
from autograde.language import say
from autograde.parsing import typed_text
from autograde.tree.figure import required
from autograde.tree.numbers import INFINITY, Value, is_infinite

_INFINITY = re.compile(rf"(?<![a-z]){typed_text.INFINITY}(?![a-z])")
_PLUS_IN_WORDS = re.compile(r"\b(plus|positive) ")


class ExtendedNumberField(NumberField, frozen=True, tag="extended-number"):
    """A number, `∞` or `-∞`. No bubble grid or system's box for numbers can hold it."""

    is_one_number: ClassVar[bool] = False

    def read_value(self, tidy: str) -> Amount:
        if not _INFINITY.search(tidy):
            return super().read_value(tidy)
        if any(character.isdigit() for character in tidy):
            raise typed_text.CannotRead(say("holds both a number and infinity"))
        # With 1 in its place, a sign or a bound is read as it is before any number.
        unit = super().read_value(_INFINITY.sub("1", _PLUS_IN_WORDS.sub("+", tidy)))
        if unit.value not in (1, -1):
            raise typed_text.CannotRead(say("is not a value"))
        return Amount(INFINITY if unit.value == 1 else -INFINITY, unit.sign)

    def values_near(self, right: str, value: Value, setting: Setting) -> Iterator[str]:
        sign = self.read_stored(right).sign
        yield from (sign + leaf for leaf in required(setting.figure).leaves)
        if not is_infinite(value):
            yield from super().values_near(right, value, setting)


FIELD: type[Field] = ExtendedNumberField
