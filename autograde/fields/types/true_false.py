"""The answer type for whether a statement is true or false."""

from collections.abc import Iterator
from typing import ClassVar

from autograde.fields.answers import Answer
from autograde.fields.base import Field, Member, Pick, Setting
from autograde.fields.closeness import Precision
from autograde.language import say, say_as
from autograde.parsing.typed_text import CannotRead, tidied
from autograde.parsing.typed_words import in_english
from autograde.tree.figure import Figure
from autograde.tree.numbers import Number

# How a key spells each answer. They are the members 1 and 2 of the pick.
TRUE, FALSE = "true", "false"
_IDS = (TRUE, FALSE)
# A spreadsheet may turn TRUE and FALSE into 1 and 0.
_FOR_TRUE = (TRUE, "t", "yes", "y", "right", "correct", "1", "✓", "✔")
_FOR_FALSE = (FALSE, "f", "no", "n", "wrong", "incorrect", "0")


class TrueFalseField(Field, frozen=True, tag="true-false"):
    """A pick of `true` or `false`. Both together, as from two filled bubbles, are wrong."""

    is_true_or_false: ClassVar[bool] = True

    def read(self, text: str, figure: Figure | None) -> frozenset[int] | None:
        if not (tidy := tidied(text)):
            return None
        if tidy in (TRUE, FALSE, f"{TRUE} {FALSE}"):
            return self.read_stored(tidy)
        for word in (in_english(tidy, (TRUE, FALSE)), in_english(tidy, ("yes", "no"))):
            if word in _FOR_TRUE or word in _FOR_FALSE:
                return self.read_stored(TRUE if word in _FOR_TRUE else FALSE)
        raise CannotRead(say("is neither true nor false: write one of those two words"))

    def read_stored(self, text: str) -> frozenset[int]:
        return frozenset(_IDS.index(word) + 1 for word in text.split())

    def spelling(self, answer: Answer) -> str:
        assert isinstance(answer, frozenset)
        return " ".join(_IDS[number - 1] for number in sorted(answer))

    def with_names(self, text: str, figure: Figure | None) -> str:
        names = {member.id: member.name for member in self.members(figure)}
        return " ".join(names.get(word, word) for word in text.split())

    def credit(self, answer: Answer, accepted: tuple[str, ...], precision: Precision) -> Number:
        return 1 if self.spelling(answer) in accepted else 0

    def answer_length(self) -> int:
        return 10

    @property
    def pick(self) -> Pick:
        return Pick(len(_IDS), many=False, noun="answers")

    def members(self, figure: Figure | None) -> list[Member]:
        true, false = say_as("of a statement", "True"), say_as("of a statement", "False")
        return [Member(1, TRUE, true, true), Member(2, FALSE, false, false)]

    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        yield FALSE if right == TRUE else TRUE


FIELD: type[Field] = TrueFalseField
