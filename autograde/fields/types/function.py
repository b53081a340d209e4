"""The answer type for a function of an unknown, such as `max(3, min(x, 7))`.

Its parser is imported on first use, since most exams never need it.
"""

import re
from collections.abc import Iterator
from typing import ClassVar

from autograde.fields.base import Field, Setting
from autograde.fields.nearby_numbers import leaf_numbers
from autograde.fields.text_field import TextField, form_without_numbers, with_other_ends
from autograde.parsing.typed_text import tidied
from autograde.parsing.typed_words import IN_FUNCTIONS, as_typed, in_english
from autograde.tree.figure import Figure
from autograde.tree.numbers import Number

_LINE_BREAK = re.compile(r"(?:[,;]|(?<!\s))\s*\n\s*")


class FunctionField(TextField, frozen=True, tag="function"):
    """A function of `letter` that is made of min, max, cases and numbers."""

    needs_exact_values: ClassVar[bool] = True
    needs_options_of_one_length: ClassVar[bool] = True

    letter: str
    integer: bool = False

    def read_text(self, typed: str, tidy: str, figure: Figure | None) -> str:
        from autograde.parsing.formulas import without_decimal_commas
        from autograde.parsing.functions import read_function

        on_one_line = tidied(_LINE_BREAK.sub("; ", typed.strip()))
        text = without_decimal_commas(in_english(on_one_line, IN_FUNCTIONS, self.letter))
        read_function(text, self)
        return text

    def with_names(self, text: str, figure: Figure | None) -> str:
        return re.sub(r"\b(if|else)\b", lambda word: as_typed(word[0]), text)

    def likeness(self, given: str, right: str) -> Number:
        from autograde.parsing.functions import likeness

        return likeness(given, right, self)

    def option_label(self, text: str) -> str:
        """Write `max(3, min(x, 7))` without commas, as `3 if x < 3 else 7 if x > 7 else x`."""
        cases = []
        if floor := re.search(r"max\(([^,]+),", text):
            cases.append(f"{floor[1]} if {self.letter} < {floor[1]}")
        if ceiling := re.search(r"min\(\w, ([^)]+)\)", text):
            cases.append(f"{ceiling[1]} if {self.letter} > {ceiling[1]}")
        return " else ".join([*cases, self.letter]) if cases else text

    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        return with_other_ends(right, self.letter, leaf_numbers(setting.figure))

    def form_of(self, text: str) -> str:
        return form_without_numbers(text)


FIELD: type[Field] = FunctionField
