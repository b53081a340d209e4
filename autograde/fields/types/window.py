"""The answer type for a node's window: its α and β."""

import re
from collections.abc import Iterator
from typing import ClassVar

from autograde.fields.answers import NEVER_REACHED
from autograde.fields.base import Field, Setting
from autograde.fields.nearby_numbers import leaf_numbers
from autograde.fields.text_field import TextField, doubtful_dash, split_into
from autograde.language import say
from autograde.parsing.typed_text import INFINITY, CannotRead, says_unreached, typed_number
from autograde.parsing.typed_words import IN_NUMBERS, as_typed, in_english
from autograde.tree.figure import Figure
from autograde.tree.numbers import exact, plain

_NAME_OF_END = r"(?:α|β|\balpha|\bbeta|\ba|\bb) ?[=:] ?"


class WindowField(TextField, frozen=True, tag="window"):
    """Alpha and beta, spelt `(-inf, 3)`, or that the node is never reached."""

    needs_exact_values: ClassVar[bool] = True
    repeats_itself: ClassVar[bool] = True

    def read_text(self, typed: str, tidy: str, figure: Figure | None) -> str:
        if (english := in_english(tidy, (*IN_NUMBERS, "pruned"))) != tidy:
            tidy = english.replace("minus ", "-")
        if says_unreached(tidy):
            return NEVER_REACHED
        found = re.findall(_NAME_OF_END, tidy)
        names = ["beta" if name.startswith(("b", "β")) else "alpha" for name in found]
        ends = split_into(re.sub(_NAME_OF_END, "", tidy), 2)
        if not ends or sorted(names) not in ([], ["alpha", "beta"]):
            raise CannotRead(say("is not α then β, such as (-inf, 3), or X"))
        if names == ["beta", "alpha"]:
            ends.reverse()
        alpha, beta = map(_read_end, ends)
        return f"({alpha}, {beta})"

    def with_names(self, text: str, figure: Figure | None) -> str:
        return as_typed("pruned") if text == NEVER_REACHED else text

    def second_reading(self, text: str, figure: Figure | None) -> str:
        return doubtful_dash(text)

    def answer_length(self) -> int:
        return 13

    def option_label(self, text: str) -> str:
        alpha, beta = _ends(text)
        return f"α={alpha} β={beta}"

    @property
    def may_be_unreached(self) -> bool:
        return True

    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        alpha, beta = ("-inf", "inf") if right == NEVER_REACHED else _ends(right)
        windows = [(alpha, "inf"), ("-inf", beta)]
        for number in leaf_numbers(setting.figure):
            windows += [(number, beta), (alpha, number)]
        yield NEVER_REACHED
        # A node is never entered with an empty window, though it may end with one.
        is_on_entry = setting.item == "windows"
        for low, high in windows:
            if not is_on_entry or "inf" in low + high or exact(low) < exact(high):
                yield f"({low}, {high})"


def _read_end(text: str) -> str:
    if re.fullmatch(f"-{INFINITY}", text):
        return "-inf"
    if re.fullmatch(rf"\+?{INFINITY}", text):
        return "inf"
    return plain(typed_number(text))


def _ends(stored: str) -> list[str]:
    return stored.strip("()").split(", ")


FIELD: type[Field] = WindowField
