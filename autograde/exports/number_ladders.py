"""Numbers to offer beside the key of an instructor's own number, where it cannot be typed.

Such a key may have any sign, size and precision, so a tree's small slips would not hide it.
"""

from decimal import Decimal
from fractions import Fraction
from random import Random

from autograde.question.model import Item
from autograde.tree.numbers import exact, rounded


def ladder(right: str, item: Item, count: int, rng: Random) -> list[str]:
    """Return `count` evenly spaced numbers, of which just one is a right answer.

    All have as many decimal places, and the key is on any rung that keeps them on its side of 0.
    """
    places = _places_shown(right, item)
    key = Fraction(right if places is None else rounded(exact(right), places))
    step = Fraction(1, key.denominator) if places is None else _last_digit(key, places)
    while step <= 2 * exact(item.tolerance):
        step *= 10
    rungs_below = int(rng.random() * min(count, abs(key) // step + 1))
    direction = -1 if key < 0 else 1
    numbers = sorted(key + direction * step * (rung - rungs_below) for rung in range(count))
    return [_written(number, places) for number in numbers]


def _places_shown(right: str, item: Item) -> int | None:
    """Return the decimal places of a right answer, or None if it must be an exact fraction."""
    if tolerance := exact(item.tolerance):
        places = 0
        while tolerance * 10**places < 1:
            places += 1
        return places
    return item.places or (None if "/" in right else len(right.partition(".")[2]))


def _last_digit(key: Fraction, places: int) -> Fraction:
    """Return the unit of the last digit that is not 0, so that a round key does not stand out."""
    unit = Fraction(1, 10**places)
    while key and key % (10 * unit) == 0:
        unit *= 10
    return unit


def _written(number: Fraction, places: int | None) -> str:
    if places is None:
        return str(number)
    return f"{Decimal(int(number * 10**places)).scaleb(-places):f}"
