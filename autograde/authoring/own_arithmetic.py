"""The operations in an instructor's formula, each of which takes a bounded time.

Rational numbers are exact. sympy works out a root, a logarithm or an exponential to 90 digits, and
a result that agrees with a simple fraction to 70 of them is that fraction. So √2·√2 is 2, and
`floor(log(1000, 10))` is 3.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from autograde.tree.numbers import Number, simplest

# No number on the way to an answer has more bits than this.
MAX_BITS = 4000
_MAX_FACTORIAL = 500
_MAX_EXPONENT = 10**9
_DIGITS = 90
_BITS = 300
_NOISE = Fraction(1, 10**70)
_SIMPLE_DENOMINATOR = 10**12
# Past this size, too few of the digits would lie after the point to recognise a fraction.
_LARGEST_IRRATIONAL = 10**30


class NoValue(Exception):
    """An operation has no usable result. The message finishes a sentence about the formula."""


class Real(NamedTuple):
    """A real number. Unless it `is_exact`, it is irrational, and `number` is very close to it."""

    number: Number
    is_exact: bool = True


class Operation(NamedTuple):
    """A function of numbers. It takes `operands` of them, or with 0 any number from two."""

    function: Callable[..., Number | Real]
    operands: int


_TOO_LARGE = "reaches a number that is too large to work with"
_DIVIDES_BY_ZERO = "divides by zero"


def magnitude(number: Number) -> Number:
    """Return a number without its sign."""
    return -number if number < 0 else number


def bits_of(number: Number) -> int:
    """Return the length of a number's numerator or denominator, whichever is longer."""
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def apply(name: str, operands: list[Real]) -> Real:
    """Return the result of one of the `OPERATIONS`. Raise `NoValue` if it has none."""
    numbers = [operand.number for operand in operands]
    try:
        result = OPERATIONS[name].function(*numbers)
    except ZeroDivisionError:
        raise NoValue(_DIVIDES_BY_ZERO) from None
    if not isinstance(result, Real):
        if all(operand.is_exact for operand in operands):
            result = Real(simplest(result))
        else:
            # What is left when equal numbers cancel is small beside them, and not beside itself.
            scale = (
                max(map(magnitude, numbers)) if name in ("add", "sub", "mod") else magnitude(result)
            )
            result = _recognised(Fraction(result), scale)
    if bits_of(result.number) > MAX_BITS:
        raise NoValue(_TOO_LARGE)
    return result


def _recognised(number: Fraction, scale: Number) -> Real:
    """Return the simple fraction that an approximate number stands for, if there is one."""
    if scale > _LARGEST_IRRATIONAL:
        raise NoValue(_TOO_LARGE)
    simple = number.limit_denominator(_SIMPLE_DENOMINATOR)
    if magnitude(number - simple) <= scale * _NOISE:
        return Real(simplest(simple))
    # Digits past those that are known would only pile up.
    unit = Fraction(2) ** (number.numerator.bit_length() - number.denominator.bit_length() - _BITS)
    return Real(number // unit * unit, is_exact=False)


@lru_cache(maxsize=4096)
def _by_sympy(function: str, *numbers: Number) -> Real:
    """Apply one of sympy's functions to numbers. No text ever reaches it."""
    import sympy  # type: ignore[import-untyped]

    floats = [sympy.Float(n.numerator, _DIGITS) / n.denominator for n in numbers]
    value = sympy.Rational(getattr(sympy, function)(*floats, evaluate=False).evalf(_DIGITS))
    number = Fraction(int(value.p), int(value.q))
    return _recognised(number, magnitude(number))


def _power(base: Number, exponent: Number) -> Number | Real:
    is_whole = exponent.denominator == 1
    if base < 0 and not is_whole:
        raise NoValue("takes a root of a negative number, so it is not real")
    if base == 0 and exponent < 0:
        raise NoValue(_DIVIDES_BY_ZERO)
    if base in (0, 1):
        return base if exponent else 1
    if is_whole and bits_of(base) * magnitude(exponent) <= MAX_BITS:
        return Fraction(base) ** int(exponent)
    if base < 0:
        positive = apply("power", [Real(-base), Real(exponent)])
        return apply("neg", [positive]) if exponent % 2 else positive
    size = math.log2(base.numerator) - math.log2(base.denominator)
    if magnitude(exponent) > _MAX_EXPONENT or abs(size * exponent) > MAX_BITS:
        raise NoValue(_TOO_LARGE)
    return _by_sympy("Pow", base, exponent)


def _exponential(exponent: Number) -> Real:
    if magnitude(exponent) > MAX_BITS:
        raise NoValue(_TOO_LARGE)
    return _by_sympy("exp", exponent)


def _natural_logarithm(number: Number) -> Real:
    if number <= 0:
        raise NoValue("takes the logarithm of a number that is not above 0, so it is not real")
    return _by_sympy("log", number)


def _logarithm(number: Number, base: Number) -> Real:
    return apply("divide", [_natural_logarithm(number), _natural_logarithm(base)])


def _count(number: Number, function: str) -> int:
    if number < 0 or number.denominator != 1:
        raise NoValue(f"gives {function} a number that is negative or not whole")
    return int(number)


def _factorial(number: Number) -> int:
    if number > _MAX_FACTORIAL:
        raise NoValue(_TOO_LARGE)
    return math.factorial(_count(number, "factorial"))


def _binomial(total: Number, chosen: Number) -> int:
    total, chosen = _count(total, "binomial"), _count(chosen, "binomial")
    if min(chosen, total - chosen) * total.bit_length() > 2 * MAX_BITS:
        raise NoValue(_TOO_LARGE)
    return math.comb(total, chosen)


def _round(number: Number) -> int:
    """Round a half away from zero, as marks do."""
    size = math.floor(magnitude(number) + Fraction(1, 2))
    return size if number >= 0 else -size


def constant(name: str) -> Real:
    """Return one of the `CONSTANTS`."""
    return _by_sympy("exp", 1) if name == "e" else _by_sympy("acos", -1)


CONSTANTS = ("pi", "e")
# The functions that a formula may name.
FUNCTIONS: dict[str, Operation] = {
    "floor": Operation(math.floor, 1),
    "ceil": Operation(math.ceil, 1),
    "round": Operation(_round, 1),
    "abs": Operation(magnitude, 1),
    "min": Operation(min, 0),
    "max": Operation(max, 0),
    "mod": Operation(operator.mod, 2),
    "sqrt": Operation(lambda number: _power(number, Fraction(1, 2)), 1),
    "exp": Operation(_exponential, 1),
    "ln": Operation(_natural_logarithm, 1),
    "log": Operation(_logarithm, 2),
    "log2": Operation(lambda number: _logarithm(number, 2), 1),
    "log10": Operation(lambda number: _logarithm(number, 10), 1),
    "factorial": Operation(_factorial, 1),
    "binomial": Operation(_binomial, 2),
}
OPERATIONS: dict[str, Operation] = {
    **FUNCTIONS,
    "add": Operation(operator.add, 2),
    "sub": Operation(operator.sub, 2),
    "mul": Operation(operator.mul, 2),
    "divide": Operation(Fraction, 2),
    "floordiv": Operation(operator.floordiv, 2),
    "neg": Operation(operator.neg, 1),
    "power": Operation(_power, 2),
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
}
