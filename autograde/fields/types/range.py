"""The answer type for a set of values of an unknown, such as `x <= 2`.

Its parser is imported on first use, since most exams never need it.
"""

import re
from collections.abc import Iterator
from random import Random
from typing import ClassVar

from autograde.fields.base import Field, Setting
from autograde.fields.nearby_numbers import leaf_numbers, one_of
from autograde.fields.text_field import TextField, form_without_numbers, with_other_ends
from autograde.language import say
from autograde.parsing.typed_text import CannotRead
from autograde.parsing.typed_words import (
    IN_RANGES,
    as_typed,
    has_decimal_comma,
    in_english,
    with_decimal_points,
)
from autograde.tree.figure import Figure
from autograde.tree.intervals import write_range
from autograde.tree.numbers import Number, exact

_MIRROR = str.maketrans("<>", "><")
_OTHER_AT_A_TIE = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


class RangeField(TextField, frozen=True, tag="range"):
    """A set of values of `letter`, which is real or an `integer`."""

    needs_exact_values: ClassVar[bool] = True
    can_be_nearly_right: ClassVar[bool] = True
    needs_options_of_one_length: ClassVar[bool] = True

    letter: str
    integer: bool = False

    def read_text(self, typed: str, tidy: str, figure: Figure | None) -> str:
        from autograde.parsing.ranges import read_range

        tidy = in_english(tidy, IN_RANGES, self.letter)
        if not self.integer:
            if has_decimal_comma() and re.search(r"\{ ?[+-]?\d+,\d+ ?\}", tidy):
                raise CannotRead(say("could be two values or one with a decimal comma"))
            tidy = with_decimal_points(tidy)
        return write_range(read_range(tidy, self.letter, self.integer), self.letter)

    def with_names(self, text: str, figure: Figure | None) -> str:
        if text == f"any {self.letter}" and as_typed("all") != "all":
            return as_typed("all")
        return re.sub(r"\b(none|or)\b", lambda word: as_typed(word[0]), text)

    def likeness(self, given: str, right: str) -> Number:
        from autograde.parsing.ranges import likeness

        return likeness(given, right, self.letter, self.integer)

    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        yield re.sub("[<>]=?", lambda sign: _OTHER_AT_A_TIE[sign[0]], right, count=1)
        yield right.translate(_MIRROR)
        yield from with_other_ends(right, self.letter, leaf_numbers(setting.figure))

    def form_of(self, text: str) -> str:
        return form_without_numbers(text)

    def rivals(self, right: str, figure: Figure | None, count: int, rng: Random) -> list[str]:
        """For a key such as `x >= 5`, cross two signs with a few neighbouring leaves' values.

        Near misses would each share the key's sign or its number, and so single it out.
        """
        found = re.fullmatch(r"(\w) ([<>]=?) (\S+)", right)
        if self.integer or not (found and figure):
            return []
        letter, sign, end = found.groups()
        values, size = sorted(set(figure.leaves) - {letter}, key=exact), count // 2
        runs = (values[start : start + size] for start in range(len(values) - size + 1))
        if not (runs_with_the_end := [run for run in runs if end in run]):
            return []
        # Most keys include their end, so a choice between ≥ and > is offered less often.
        mirrored = sign.translate(_MIRROR)
        other_sign = one_of([mirrored, mirrored, _OTHER_AT_A_TIE[sign]], rng)
        ends = one_of(runs_with_the_end, rng)
        return [f"{letter} {each} {number}" for each in (sign, other_sign) for number in ends]


FIELD: type[Field] = RangeField
