"""Exact arithmetic on sums of square roots, such as 1 + 2√3, for working out formulas."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, isqrt
from typing import TypeAlias

from autograde.tree.numbers import Number, simplest

# The square factors that are taken out of a root. A count of leaves has no larger prime in a power.
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31)
# The binary places to which roots are worked out, to round a sum of them or to compare two.
_PLACES = 128

# A whole number under a root, and what that root is multiplied by. The root of 1 is rational.
Term: TypeAlias = tuple[int, Number]


class TooClose(Exception):
    """A sum of roots is too near a whole number to tell on which side it lies."""


@dataclass(frozen=True, slots=True)
class Surd:
    """An irrational number, as terms sorted by root, so that equal numbers have equal terms."""

    terms: tuple[Term, ...]


Exact: TypeAlias = Number | Surd


def terms_of(value: Exact) -> tuple[Term, ...]:
    """Return a value's terms. A rational number has one, under the root of 1."""
    return value.terms if isinstance(value, Surd) else ((1, value),)


def _collected(terms: Iterable[Term]) -> Exact:
    """The sum of the terms, as a plain number if no root is left."""
    sums: dict[int, Number] = {}
    for root, factor in terms:
        sums[root] = sums[root] + factor if root in sums else factor
    kept = {root: simplest(factor) for root, factor in sorted(sums.items()) if factor}
    return kept.get(1, 0) if kept.keys() <= {1} else Surd(tuple(kept.items()))


def add(one: Exact, other: Exact) -> Exact:
    """Return the exact sum."""
    if isinstance(one, Surd) or isinstance(other, Surd):
        return _collected([*terms_of(one), *terms_of(other)])
    return simplest(one + other)


def negate(value: Exact) -> Exact:
    """Return the value with its sign changed."""
    if isinstance(value, Surd):
        return Surd(tuple((root, -factor) for root, factor in value.terms))
    return -value


def subtract(one: Exact, other: Exact) -> Exact:
    """Return the exact difference."""
    return add(one, negate(other))


def multiply(one: Exact, other: Exact) -> Exact:
    """Return the exact product."""
    if not (isinstance(one, Surd) or isinstance(other, Surd)):
        return simplest(one * other)
    products = []
    for root, factor in terms_of(one):
        for other_root, other_factor in terms_of(other):
            common = gcd(root, other_root)
            products.append((root * other_root // common**2, factor * (other_factor * common)))
    return _collected(products)


def whole_power(term: Term, exponent: int) -> Exact:
    """One term to a whole power, which may be negative. The term must not be zero."""
    root, factor = term
    pairs, odd = divmod(exponent, 2)
    if exponent >= 0:
        size = factor**exponent * root**pairs
    else:
        size = Fraction(1, factor**-exponent * root**-pairs)
    return Surd(((root, simplest(size)),)) if odd and root > 1 else simplest(size)


def square_root(number: Number) -> Term:
    """The root of a positive number."""
    rest, outside, inside = number.numerator * number.denominator, 1, 1
    for prime in _PRIMES:
        if rest % prime == 0:
            # The highest power of the prime that divides it, found without a loop.
            power = gcd(rest, prime ** rest.bit_length())
            rest //= power
            if isqrt(power) ** 2 != power:
                inside *= prime
                power //= prime
            outside *= isqrt(power)
    if isqrt(rest) ** 2 == rest:
        outside, rest = outside * isqrt(rest), 1
    factor = outside if number.denominator == 1 else simplest(Fraction(outside, number.denominator))
    return inside * rest, factor


def floor(value: Exact) -> int:
    """The greatest whole number that is not above the value. Raises `TooClose`."""
    if not isinstance(value, Surd):
        return value.numerator // value.denominator
    scaled = 0
    for root, factor in value.terms:
        size = isqrt((root * factor.numerator**2) << 2 * _PLACES) // factor.denominator
        scaled += size if factor.numerator > 0 else -size
    # Each term is out by less than one in the last place.
    low, high = (scaled - len(value.terms)) >> _PLACES, (scaled + len(value.terms)) >> _PLACES
    if low != high:
        raise TooClose
    return low


def is_less(one: Exact, other: Exact) -> bool:
    """Whether `one` is below `other`. Raises `TooClose`."""
    return floor(subtract(one, other)) < 0
