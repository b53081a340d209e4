"""The number of decimal places to which a question lets an answer be rounded."""

import re
from fractions import Fraction
from itertools import pairwise

from autograde.tree.figure import Figure

LEAST_PLACES = 2
_NUMBER = re.compile(r"-?[\d./]+")


def places_for(figure: Figure | None) -> int:
    """Return `Item.places` for a question's values, or 0 if none of them can need rounding.

    It depends only on what is printed, so it does not reveal whether an answer is a fraction.
    There are enough places to tell any two of the printed values apart.
    """
    if figure is None:
        return LEAST_PLACES
    printed = " ".join(figure.leaves + figure.estimates)
    if "." not in printed and "/" not in printed:
        return LEAST_PLACES if figure.odds else 0
    numbers = sorted({Fraction(text) for text in _NUMBER.findall(printed)})
    fit_the_least_places = all(10**LEAST_PLACES % number.denominator == 0 for number in numbers)
    if fit_the_least_places and not figure.odds:
        return 0
    smallest_gap = min((high - low for low, high in pairwise(numbers)), default=1)
    places = LEAST_PLACES
    while smallest_gap * 10**places < 1:
        places += 1
    return places
