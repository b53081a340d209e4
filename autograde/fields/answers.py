"""The values that a typed answer is read into."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from autograde.tree.numbers import Value, exact, plain

# How a key spells the answer for a node that the search never reaches.
NEVER_REACHED = "pruned"


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Text that is no answer, or could be two. `cause` finishes a sentence that starts with it."""

    cause: str


class Amount(NamedTuple):
    """A value or a bound on it. `sign` is empty, `<=` or `>=`. No value means never reached."""

    value: Value | None
    sign: str = ""

    @property
    def spelling(self) -> str:
        """The text that a key holds for this amount."""
        return NEVER_REACHED if self.value is None else self.sign + plain(self.value)


# A set holds the numbers of the members of a pick. A list, a range or a formula is text, in a
# spelling that reads back as itself.
Answer: TypeAlias = Amount | frozenset[int] | str
# What reading a typed text gives. None is a blank.
Reading: TypeAlias = Answer | Unreadable | None

NOT_REACHED = Amount(None)


@lru_cache(maxsize=8192)
def stored_amount(text: str) -> Amount:
    """Read an amount that a key or a figure holds."""
    if text == NEVER_REACHED:
        return NOT_REACHED
    if text.startswith("("):
        return Amount(tuple(Fraction(payoff) for payoff in text.strip("()").split(", ")))
    number = text.lstrip("<>=")
    return Amount(exact(number), text.removesuffix(number))
