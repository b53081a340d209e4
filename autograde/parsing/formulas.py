"""Reading a formula, and telling whether two are the same.

Typed text is parsed by a grammar of our own and worked out in exact numbers, one operation at a
time. Each operation is charged for before it is tried, so no formula can take long.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from math import prod
from typing import Any, NamedTuple, Protocol

from lark import Lark, Tree, UnexpectedInput

from autograde.language import all_of, say, translatable
from autograde.parsing import surds
from autograde.parsing.latex import from_latex
from autograde.parsing.surds import Exact, Surd
from autograde.parsing.typed_text import CannotRead, tidied, typed_number
from autograde.parsing.typed_words import has_doubtful_comma, with_decimal_points

MAX_LENGTH = 200
_MAX_BITS = 2000
_MAX_ROOT_BITS = 200
# What a formula may cost at all its points together, counted in operations on small whole numbers.
# It is a count and not a time, so that an answer gets the same mark on every machine.
_MAX_COST = 12_000
_FRACTION_COST = 3
_ROOT_COST = 4
_BITS_PER_COST = 200
_TOO_INTRICATE = translatable("is too intricate to work out: simplify it")

_GRAMMAR = r"""
?start: sum
?sum: product | sum "+" product -> add | sum "-" product -> sub
?product: signed | product "*" signed -> mul | product power -> mul
    | product "/" signed -> truediv | product "//" signed -> floordiv
?signed: power | "-" signed -> neg | "+" signed
?power: atom | atom "^" signed -> power
?atom: NUMBER -> number | LETTER -> letter | "(" sum ")" | "{" sum "}"
    | "⌈" sum "⌉" -> ceil | ("ceil" | "ceiling") "(" sum ")" -> ceil
    | "⌊" sum "⌋" -> floor | "floor" "(" sum ")" -> floor
    | "√" atom -> sqrt | "sqrt" "(" sum ")" -> sqrt
    | "min" arguments -> min | "max" arguments -> max
_arguments: sum (("," | ";") sum)+
?arguments: "(" _arguments ")" | "{" _arguments "}"
NUMBER: /\d*\.?\d+/
LETTER: /[a-z]/
%ignore " "
"""
_SIGNS = str.maketrans({"×": "*", "·": "*", "⋅": "*", "²": "^2", "³": "^3", "ᵈ": "^d"})


class Letters(Protocol):
    """The letters of a formula, and for each the values at which formulas are compared."""

    @property
    def letters(self) -> str: ...

    @property
    def values(self) -> tuple[tuple[int, ...], ...]: ...

    def __hash__(self) -> int: ...


class Undefined(Exception):
    """A formula has no value here, or one too large to be right."""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


@lru_cache(maxsize=8192)
def parse_formula(text: str, letters: str, example: str) -> Any:
    """The parse tree of tidied text. Raises `CannotRead`."""
    if len(text) > MAX_LENGTH:
        raise CannotRead(
            say("is over the limit of {most} characters for a formula", most=MAX_LENGTH)
        )
    try:
        tree = _parser().parse(text)
    except UnexpectedInput:
        tree = None
    found = set() if tree is None else {str(n.children[0]) for n in tree.find_data("letter")}
    if tree is None or not found <= set(letters) or re.search(r"[\d.] [\d.]", text):
        raise CannotRead(
            say(
                "is not a formula in {letters}, such as {example}",
                letters=all_of(letters),
                example=example,
            )
        )
    for node in tree.find_data("number"):
        typed_number(str(node.children[0]))
    return tree


def without_decimal_commas(tidy: str) -> str:
    """A formula or a function with points for decimal commas. Raises `CannotRead`."""
    if has_doubtful_comma(tidy):
        raise CannotRead(say("has a comma that could be a decimal one: part the numbers with “;”"))
    return with_decimal_points(tidy)


def read_formula(text: str, field: Letters) -> str:
    """The formula, tidied. Raises `CannotRead`."""
    text = from_latex(text, is_formula=True).translate(_SIGNS)
    text = re.sub(r"^[a-z]+(\([a-z, ]+\))? ?= ?", "", tidied(text)).replace("**", "^")
    text = without_decimal_commas(text)
    if re.match(r"[oθ] ?\(", text):
        raise CannotRead(say("is an order of growth, not an exact count"))
    if re.search(r"\^ ?(\w|\([^()/]*\)) ?/", text):
        raise CannotRead(say("could divide the power or its exponent: add brackets, as in b^(d/2)"))
    if re.search(r"\^ ?[\d.]+ ?[a-z]", text):
        raise CannotRead(say("does not show where its exponent ends: add brackets, as in b^(d/2)"))
    if "^" not in text and re.search(rf"{field.letters[0]}[({field.letters[-1]}⌈⌊]", text):
        raise CannotRead(say("may have lost a superscript: write a power with ^, as in b^(d/2)"))
    _values(text, field)
    return text


def value_of(node: Tree[Any], at: Mapping[str, Any]) -> Any:
    """The exact value where each letter is a rational number.

    Raises `Undefined`, or `CannotRead` if it is too much work.
    """
    [value] = _Working([{letter: Fraction(number) for letter, number in at.items()}]).values(node)
    return value


def is_same_formula(given: str, right: str, field: Letters) -> bool:
    """Whether they are exactly equal at every point of the field."""
    try:
        theirs, ours = _values(given, field), _values(right, field)
    except CannotRead:
        return False
    return theirs is not None and theirs == ours


@lru_cache(maxsize=1024)
def _values(text: str, field: Letters) -> list[Exact] | None:
    """A formula's value at each point of the field; None if it is undefined at any."""
    example = f"2*{field.letters[0]}^({field.letters[-1]}/2)"
    points = [dict(zip(field.letters, point, strict=True)) for point in product(*field.values)]
    try:
        return _Working(points).values(parse_formula(text, field.letters, example))
    except Undefined:
        return None


class _Worked(NamedTuple):
    """The value of a piece of a formula at each point, and the letters that it depends on."""

    values: list[Exact]
    letters: frozenset[str]


class _Working:
    """Works a formula out at several points, and stops when that has cost too much."""

    def __init__(self, points: Sequence[Mapping[str, Exact]]) -> None:
        self._points = points
        self._cost = 0
        self._views: dict[frozenset[str], list[tuple[Exact, ...]]] = {}

    def values(self, node: Tree[Any]) -> list[Exact]:
        return self._work(node).values

    def _work(self, node: Tree[Any]) -> _Worked:
        if node.data == "number":
            return _Worked([typed_number(str(node.children[0]))] * len(self._points), frozenset())
        if node.data == "letter":
            letter = str(node.children[0])
            return _Worked([point[letter] for point in self._points], frozenset([letter]))
        if node.data not in ("min", "max"):
            return self._apply(node.data, *map(self._work, node.children))
        [listing] = node.children
        best, *others = map(self._work, listing.children)
        for other in others:
            best = self._apply(node.data, best, other)
        return best

    def _apply(self, name: str, *operands: _Worked) -> _Worked:
        """An operation at every point. Points that agree in its letters share one result."""
        letters = frozenset(letter for operand in operands for letter in operand.letters)
        if letters not in self._views:
            self._views[letters] = [tuple(p[letter] for letter in letters) for p in self._points]
        views = self._views[letters]
        arguments = zip(*(operand.values for operand in operands), strict=True)
        distinct = dict(zip(views, arguments, strict=True))
        results = {view: self._result(name, given) for view, given in distinct.items()}
        return _Worked([results[view] for view in views], letters)

    def _result(self, name: str, arguments: tuple[Exact, ...]) -> Exact:
        self._charge(prod(map(_cost_of, arguments)))
        try:
            result = _OPERATIONS[name](*arguments)
        except surds.TooClose:
            raise CannotRead(say(_TOO_INTRICATE)) from None
        if name in _COSTLY:
            self._charge(_FRACTION_COST + _cost_of(result))
        return result

    def _charge(self, cost: int) -> None:
        self._cost += cost
        if self._cost > _MAX_COST:
            raise CannotRead(say(_TOO_INTRICATE))


def _bits(value: Exact) -> int:
    """The length of the longest whole number in a value."""
    longest = 0
    for root, factor in surds.terms_of(value):
        longest = max(longest, root, abs(factor.numerator), factor.denominator)
    return longest.bit_length()


def _cost_of(value: Exact) -> int:
    """About how many times as long it takes to work with as a small whole number."""
    if isinstance(value, int):
        return 1 + value.bit_length() // _BITS_PER_COST
    cost = _ROOT_COST * len(value.terms) if isinstance(value, Surd) else _FRACTION_COST
    return cost * (1 + _bits(value) // _BITS_PER_COST)


def _only_term(value: Exact) -> surds.Term:
    """A divisor or the base of a power. A sum of roots there makes no count, and nor does 0."""
    term, *others = surds.terms_of(value)
    if others or value == 0:
        raise Undefined
    return term


def _divide(top: Exact, bottom: Exact) -> Exact:
    return surds.multiply(top, surds.whole_power(_only_term(bottom), -1))


def _floor_divide(top: Exact, bottom: Exact) -> Exact:
    if isinstance(bottom, Surd):
        raise Undefined
    return surds.floor(_divide(top, bottom))


def _power(base: Exact, exponent: Exact) -> Exact:
    """Only whole powers and square roots can make a count, so no other is worked out."""
    term, bits = _only_term(base), _bits(base)
    if isinstance(exponent, Surd) or exponent.denominator > 2:
        raise Undefined
    if bits * abs(exponent.numerator) > _MAX_BITS:
        raise Undefined
    if exponent.denominator == 2:
        if isinstance(base, Surd) or base < 0 or bits > _MAX_ROOT_BITS:
            raise Undefined
        term = surds.square_root(base)
    return surds.whole_power(term, exponent.numerator)


_OPERATIONS: dict[str, Callable[..., Exact]] = {
    "add": surds.add,
    "sub": surds.subtract,
    "mul": surds.multiply,
    "neg": surds.negate,
    "truediv": _divide,
    "floordiv": _floor_divide,
    "power": _power,
    "sqrt": lambda value: _power(value, Fraction(1, 2)),
    "floor": surds.floor,
    "ceil": lambda value: -surds.floor(surds.negate(value)),
    "min": lambda one, other: other if surds.is_less(other, one) else one,
    "max": lambda one, other: other if surds.is_less(one, other) else one,
}
# These take longer than their operands suggest, so they are charged for their results as well.
_COSTLY = ("truediv", "floordiv", "power", "sqrt")
