"""Whether a number is close enough to the key, under a tolerance or a rule for rounding."""

from fractions import Fraction
from typing import NamedTuple

from autograde.fields.answers import Amount
from autograde.tree.numbers import MAX_NUMBER_LENGTH, Number, Value, Vector, is_infinite

# A spreadsheet turns 7/3 into 2.33333333333333, which is still the same answer.
_SPREADSHEET_ERROR = Fraction(1, 10**9)


class Precision(NamedTuple):
    """How close a number must be. `Item` has the rules for `tolerance` and `places`."""

    tolerance: Number = 0
    places: int = 0


def numbers_in(value: Value) -> Vector:
    """Return a vector's payoffs, or a number as a vector of one."""
    return value if isinstance(value, tuple) else (value,)


def distance(one: Number, other: Number) -> Number:
    """Return how far apart two numbers are."""
    return max(one - other, other - one)


def written_places(number: Number) -> int | None:
    """The decimal places that it takes to write a number; None if no short decimal is exact."""
    if is_infinite(number):
        return None
    for places in range(MAX_NUMBER_LENGTH):
        if 10**places % number.denominator == 0:
            return places
    return None


def rounding_error(given: Number, places: int) -> Number:
    """The most that `given` is out by, if it is a correct rounding to `places` places or more."""
    written = written_places(given) if places else None
    return 0 if written is None else Fraction(1, 2 * 10 ** max(written, places))


def is_close(given: Amount, right: Amount, tolerance: Number, places: int = 0) -> bool:
    """Whether `given` counts as `right`, under an item's `tolerance` and `places`."""
    if given == right:
        return True
    if given.sign != right.sign or given.value is None or right.value is None:
        return False
    for theirs, ours in zip(numbers_in(given.value), numbers_in(right.value), strict=True):
        if is_infinite(theirs) or is_infinite(ours):
            return False
        allowed = tolerance or (_SPREADSHEET_ERROR if ours.denominator > 1 else 0)
        if distance(theirs, ours) > max(allowed, rounding_error(theirs, places)):
            return False
    return True
