"""What the fields share whose answer is kept as text: lists, ranges, functions and formulas."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from itertools import product

from autograde.fields.answers import Answer
from autograde.fields.base import Field
from autograde.fields.closeness import Precision
from autograde.fields.nearby_numbers import NUMBER, renumbered
from autograde.language import say
from autograde.parsing.typed_text import tidied
from autograde.parsing.typed_words import has_decimal_comma
from autograde.tree.figure import Figure
from autograde.tree.numbers import Number, exact

# The characters that a box is wide enough for, if nothing says that it needs more.
USUAL_LENGTH = 30
_SPACED_DASH = re.compile(r"[\w∞] - [\w∞]")


class TextField(Field, frozen=True):
    """A field whose answer is text, in a spelling that reads back as itself."""

    @abstractmethod
    def read_text(self, typed: str, tidy: str, figure: Figure | None) -> str:
        """Read an answer that is not blank, given both as it was typed and tidied."""

    def likeness(self, given: str, right: str) -> Number:
        """Return the share of the points for an answer that is not spelt as the key is."""
        return 0

    def read(self, text: str, figure: Figure | None) -> str | None:
        tidy = tidied(text)
        return self.read_text(text, tidy, figure) if tidy else None

    def read_stored(self, text: str) -> str:
        return text

    def spelling(self, answer: Answer) -> str:
        assert isinstance(answer, str)
        return answer

    def credit(self, answer: Answer, accepted: tuple[str, ...], precision: Precision) -> Number:
        assert isinstance(answer, str)
        if answer in accepted:
            return 1
        return max(self.likeness(answer, right) for right in accepted)

    def answer_length(self) -> int:
        return USUAL_LENGTH


def split_into(text: str, count: int) -> list[str]:
    """Split a list by the first separator that gives `count` entries. Return none if none does."""
    text = re.sub(r"(?<![\w.])([+-]) ", r"\1", re.sub(r"[()\[\]{}<>]", " ", text))
    text = " ".join(text.split()).strip(" ,;")
    for separator in separators_in(text, (r" ?; ?", r" ?, ?", r" ?, ", r" ", r"[ ,;]+")):
        if len(entries := re.split(separator, text)) == count:
            return entries
    return []


def separators_in(text: str, usual: tuple[str, ...]) -> tuple[str, ...]:
    """Return the patterns that may part a list of numbers, in the order in which to try them."""
    if not (has_decimal_comma() and re.search(r"\d,\d", text)):
        return usual
    if ";" in text:
        return (r" ?; ?",)
    return usual if ", " in text else (" ", *usual)


def doubtful_dash(text: str) -> str:
    """Return the second reading of a list of numbers such as `-inf - 18`, if it has one."""
    if _SPACED_DASH.search(tidied(text)):
        return say("has a dash that could be a minus sign, or could only part the numbers")
    return ""


def form_without_numbers(text: str) -> str:
    """Return a range or a function without its numbers and its direction."""
    return NUMBER.sub("", text).replace(">", "<")


def with_other_ends(right: str, letter: str, numbers: list[str]) -> Iterator[str]:
    """Yield a range or a function with one end moved to another of `numbers`, then simple ones."""
    for text in renumbered(right, numbers):
        ends = [exact(number) for number in NUMBER.findall(text)]
        if ends == sorted(set(ends)):
            yield text
    for number, form in product(numbers, ("{0} <= {1}", "{0} > {1}", "min({0}, {1})")):
        yield form.format(letter, number)
