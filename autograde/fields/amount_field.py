"""What the fields for a number and for a payoff vector share."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from autograde.fields.answers import NEVER_REACHED, NOT_REACHED, Amount, Answer, stored_amount
from autograde.fields.base import Field, Setting, TreeRole
from autograde.fields.closeness import Precision, is_close
from autograde.fields.nearby_numbers import leaf_numbers
from autograde.language import cached_by_language, say
from autograde.parsing.typed_text import NO_CONTENT, CannotRead, says_unreached, tidied
from autograde.parsing.typed_words import IN_AMOUNTS, as_typed, in_english
from autograde.tree.figure import Figure
from autograde.tree.numbers import Number, Value

_NAMED = re.compile(r"(?:(?:the )?(?:root )?value|root|v|n\d+|answer)(?: ?[=:] ?| is | ?(?=[<>]))")


class AmountField(Field, frozen=True):
    """A field whose answer is an `Amount`."""

    can_be_rounded: ClassVar[bool] = True

    @abstractmethod
    def read_value(self, tidy: str) -> Amount:
        """Read a tidied text that is not blank and has no `value =` or the like in front."""

    @abstractmethod
    def values_near(self, right: str, value: Value, setting: Setting) -> Iterator[str]:
        """Yield the near misses of a key that has this value."""

    def read(self, text: str, figure: Figure | None) -> Amount | None:
        return _read_amount(text, self)

    def read_stored(self, text: str) -> Amount:
        return stored_amount(text)

    def spelling(self, answer: Answer) -> str:
        assert isinstance(answer, Amount)
        return answer.spelling

    def with_names(self, text: str, figure: Figure | None) -> str:
        return as_typed("pruned") if text == NEVER_REACHED else text

    def credit(self, answer: Answer, accepted: tuple[str, ...], precision: Precision) -> Number:
        assert isinstance(answer, Amount)
        for text in accepted:
            if is_close(answer, stored_amount(text), precision.tolerance, precision.places):
                return 1
        return 0

    def tree_role(self, item: str) -> TreeRole:
        return "root" if item == "value" else ""

    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        value = stored_amount(right).value
        if value is not None:
            yield from self.values_near(right, value, setting)
        elif setting.figure:
            yield from setting.figure.leaves
            yield from leaf_numbers(setting.figure)


@cached_by_language(maxsize=8192)
def _read_amount(text: str, field: AmountField) -> Amount | None:
    """Cached, because a class types the same few numbers again and again."""
    if not (tidy := in_english(tidied(text), IN_AMOUNTS)):
        return None
    if field.may_be_unreached and says_unreached(tidy):
        return NOT_REACHED
    if NO_CONTENT.fullmatch(tidy):
        if field.may_be_unreached:
            raise CannotRead(
                say("could mean no answer, or a node that was pruned: write X for that")
            )
        raise CannotRead(say("is not a value"))
    if named := _NAMED.match(tidy):
        tidy = tidy.removeprefix(named[0])
    return field.read_value(tidy)
