"""How much of a part's points one answer earns against one accepted answer."""

from fractions import Fraction
from functools import lru_cache

from autograde.question.answers import Amount, Answer, read_stored
from autograde.question.model import (
    ChoiceField,
    Field,
    FormulaField,
    FunctionField,
    Item,
    RangeField,
    SetField,
)
from autograde.tree.numbers import MAX_NUMBER_LENGTH, Number, Value, Vector, simplest

# A spreadsheet turns 7/3 into 2.33333333333333, which is still the same answer.
_SPREADSHEET_ERROR = Fraction(1, 10**9)


@lru_cache(maxsize=1024)
def exact(text: str) -> Number:
    """A number from a stored record."""
    return simplest(Fraction(text))


def numbers_in(value: Value) -> Vector:
    return value if isinstance(value, tuple) else (value,)


def distance(one: Number, other: Number) -> Number:
    return max(one - other, other - one)


def written_places(number: Number) -> int | None:
    """The decimal places that it takes to write a number; None if no short decimal is exact."""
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
        allowed = tolerance or (_SPREADSHEET_ERROR if ours.denominator > 1 else 0)
        if distance(theirs, ours) > max(allowed, rounding_error(theirs, places)):
            return False
    return True


def credit(answer: Answer, accepted: tuple[str, ...], item: Item) -> Number:
    """The share of the points, from 0 to 1, under the `partial` rule."""
    if isinstance(answer, str):
        return 1 if answer in accepted else max(_likeness(answer, t, item.field) for t in accepted)
    rights = [read_stored(text, item.field) for text in accepted]
    if isinstance(answer, Amount):
        tolerance = exact(item.tolerance)
        amounts = [right for right in rights if isinstance(right, Amount)]
        return int(any(is_close(answer, right, tolerance, item.places) for right in amounts))
    sets = [right for right in rights if isinstance(right, frozenset)]
    if isinstance(item.field, ChoiceField):
        return int(bool(answer) and answer <= frozenset().union(*sets))
    assert isinstance(item.field, SetField)
    return max(_set_credit(answer, right, item.field.count) for right in sets)


def _likeness(given: str, right: str, field: Field) -> Number:
    """Lists have one spelling each. The rest is algebra, which loads its parsers."""
    if isinstance(field, RangeField):
        from autograde.parsing import ranges

        return ranges.likeness(given, right, field.letter, field.integer)
    if isinstance(field, FunctionField):
        from autograde.parsing import functions

        return functions.likeness(given, right, field)
    if isinstance(field, FormulaField):
        from autograde.parsing import formulas

        return int(formulas.is_same_formula(given, right, field))
    return 0


def _set_credit(given: frozenset[int], right: frozenset[int], count: int) -> Number:
    """With k of n in the key, a right mark earns 1/k and a wrong one costs 1/min(k, n - k)."""
    if given == right or not right:
        return int(given == right)
    cost = Fraction(len(given - right), min(len(right), count - len(right)) or 1)
    return max(0, simplest(Fraction(len(given & right), len(right)) - cost))
