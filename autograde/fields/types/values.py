"""The answer type for a value at each leaf of a tree."""

import re
from collections.abc import Iterator
from typing import ClassVar

from autograde.fields.base import Field, Setting, TreeRole
from autograde.fields.text_field import USUAL_LENGTH, TextField, doubtful_dash, split_into
from autograde.fields.typed_names import in_ids
from autograde.language import say
from autograde.parsing.typed_text import CannotRead, tidied, typed_number
from autograde.parsing.typed_words import IN_NUMBERS, in_english
from autograde.tree.figure import Figure
from autograde.tree.numbers import plain

_LEAF_ID = r"\bl(\d{1,6}) ?[=:] ?"


class ValuesField(TextField, frozen=True, tag="values"):
    """A number for each of the `count` leaves, from the left, spelt `3, 12, 8`."""

    can_be_nearly_right: ClassVar[bool] = True

    count: int

    def read_text(self, typed: str, tidy: str, figure: Figure | None) -> str:
        if figure:
            tidy = tidied(in_ids(typed, figure, before=" ?[=:]"))
        tidy = in_english(tidy, IN_NUMBERS)
        all_leaves = list(range(1, self.count + 1))
        leaves = [int(leaf) for leaf in re.findall(_LEAF_ID, tidy)] or all_leaves
        entries = split_into(re.sub(_LEAF_ID, "", tidy), self.count)
        if not entries or sorted(leaves) != all_leaves:
            raise CannotRead(
                say("is not {count} numbers, one for each leaf from the left", count=self.count)
            )
        from_the_left = sorted(zip(leaves, entries, strict=True))
        return ", ".join(plain(typed_number(entry)) for _, entry in from_the_left)

    def second_reading(self, text: str, figure: Figure | None) -> str:
        return doubtful_dash(text)

    def answer_length(self) -> int:
        return max(USUAL_LENGTH, 4 * self.count + 2)

    def tree_role(self, item: str) -> TreeRole:
        return "values"

    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        """Yield the key with two values swapped, neighbours first."""
        values = right.split(", ")
        for gap in range(1, len(values)):
            for left in range(len(values) - gap):
                swapped = list(values)
                swapped[left], swapped[left + gap] = values[left + gap], values[left]
                yield ", ".join(swapped)


FIELD: type[Field] = ValuesField
