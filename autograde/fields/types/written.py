"""The answer type for a student's own words, which a person marks."""

from collections.abc import Iterator
from typing import ClassVar

from autograde.fields.answers import Answer
from autograde.fields.base import Field, Setting
from autograde.fields.closeness import Precision
from autograde.tree.figure import Figure
from autograde.tree.numbers import Number

MAX_WRITTEN_LENGTH = 20_000
_CHARACTERS_PER_LINE = 70


class WrittenField(Field, frozen=True, tag="written"):
    """Any text, with room for so many `lines` on paper. It earns nothing until it is marked."""

    is_marked_by_people: ClassVar[bool] = True
    longest_answer: ClassVar[int] = MAX_WRITTEN_LENGTH

    lines: int

    def read(self, text: str, figure: Figure | None) -> str | None:
        return text.strip() or None

    def read_stored(self, text: str) -> str:
        return text

    def spelling(self, answer: Answer) -> str:
        assert isinstance(answer, str)
        return answer

    def credit(self, answer: Answer, accepted: tuple[str, ...], precision: Precision) -> Number:
        return 0

    def answer_length(self) -> int:
        return self.lines * _CHARACTERS_PER_LINE

    @property
    def writing_lines(self) -> int:
        return self.lines

    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        return iter(())


FIELD: type[Field] = WrittenField
