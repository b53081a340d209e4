"""How the answers of a `number` question are stored, rounded and bubbled in.

All of it is settled from every possible answer together, so it gives no single answer away.
"""

from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from autograde.authoring.bubble_grid import Grid
from autograde.authoring.own_arithmetic import NoValue, Real, magnitude
from autograde.authoring.precision import LEAST_PLACES
from autograde.errors import RequestError
from autograde.tree.numbers import DECIMAL_PLACES, Number, plain

# Spreadsheets and learning systems keep this many digits of a number.
MAX_DIGITS = 15
MAX_PLACES = 8
# Marking allows for a spreadsheet's error in the ninth place, which would swamp a smaller answer.
_SMALLEST = Fraction(1, 10**6)
# A key that cannot be exact has this many decimal places.
_KEY_PLACES = 10
_LONGEST_FRACTION = 15
# Rows come in threes, and all have both signs, so that a grid says little about a fixed answer.
_ROWS_AT_A_TIME = 3
_SYMBOLS = "./"


class Marking(NamedTuple):
    """The `tolerance`, `places` and bubble `grid` of an item, as `Item` describes them.

    `are_whole` is true if no possible answer has decimals.
    """

    tolerance: Number
    places: int
    grid: Grid
    are_whole: bool


def check_answer(answer: Real) -> None:
    """Raise `NoValue` for an answer that is too large or too small to be marked reliably."""
    size = magnitude(answer.number)
    if size >= 10**MAX_DIGITS:
        raise NoValue(f"is too large: it has over {MAX_DIGITS} digits")
    if 0 < size < _SMALLEST:
        raise NoValue(f"is too small: it lies within {plain(_SMALLEST)} of 0")


def key_text(answer: Real) -> str:
    """Return an answer as a key holds it: exactly, unless it is irrational or a long fraction."""
    if answer.is_exact:
        text = plain(answer.number)
        if "/" not in text or len(text) <= _LONGEST_FRACTION:
            return text
    return _decimal(answer.number, _KEY_PLACES)


def marking_for(answers: Collection[Real], tolerance: Number, places: int | None) -> Marking:
    """Return how to mark a question with these possible answers, given the blueprint's keys."""
    if tolerance and places is not None:
        raise RequestError("tolerance and places both say how near is right. Remove one.")
    if tolerance and tolerance < Fraction(1, 10**MAX_PLACES):
        raise RequestError(f"tolerance must be 0, or at least 0.{1:0{MAX_PLACES}}.")
    if places is not None and not 1 <= places <= MAX_PLACES:
        raise RequestError(
            f"places must be from 1 to {MAX_PLACES}. For a whole number, use round(...) in answer."
        )
    are_whole = all(answer.number.denominator == 1 for answer in answers)
    if tolerance:
        return Marking(tolerance, 0, _grid(answers, _places_to_show(tolerance)), are_whole)
    if places is None and not all(map(_is_short_decimal, answers)):
        # Enough for two significant figures of every answer, so that 0 is never a right rounding.
        smallest = min(magnitude(answer.number) for answer in answers if answer.number)
        places = max(LEAST_PLACES, _places_to_show(smallest) + 1)
    return Marking(0, places or 0, _grid(answers, places or DECIMAL_PLACES), are_whole)


def _is_short_decimal(answer: Real) -> bool:
    return answer.is_exact and 10**DECIMAL_PLACES % answer.number.denominator == 0


def _places_to_show(size: Number) -> int:
    """Return the decimal place in which a positive number has its first digit, or else 0."""
    places = 0
    while size * 10**places < 1:
        places += 1
    return places


def _decimal(number: Number, places: int) -> str:
    """Return a number rounded to so many places, with no zeros at the end of them."""
    text = f"{Decimal(f'{round(number * 10**places)}e-{places}'):f}"
    return text.rstrip("0").removesuffix(".") if places else text


def _grid(answers: Collection[Real], places: int) -> Grid:
    """Return a grid that holds every answer, rounded to `places`. A minus sign takes no row."""
    longest = max(len(_decimal(magnitude(answer.number), places)) for answer in answers)
    return Grid(ceil(longest / _ROWS_AT_A_TIME) * _ROWS_AT_A_TIME, _SYMBOLS)
