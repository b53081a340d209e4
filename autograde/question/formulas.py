"""Reading a formula, and telling whether two are the same.

Typed text is parsed by a grammar of our own and never reaches `sympify`. It is worked out in
sympy's exact numbers, one operation at a time, so that a huge power is refused before it is tried.
"""

import operator
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product
from typing import Any

import sympy
from lark import Lark, Tree, UnexpectedInput

from autograde.question.model import FormulaField
from autograde.question.typed import CannotRead, tidied, typed_number

MAX_LENGTH = 200
_MAX_BITS = 2000
_MAX_ROOT_BITS = 200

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
_SIGNS = str.maketrans({"×": "*", "·": "*", "⋅": "*", "²": "^2", "³": "^3", "ᵈ": "^d", "$": ""})
_LATEX = {"lceil": "⌈", "rceil": "⌉", "lfloor": "⌊", "rfloor": "⌋", "cdot": "*", "times": "*"}


class Undefined(Exception):
    """A formula has no value here, or one too large to be right."""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


@lru_cache(maxsize=8192)
def parse_formula(text: str, letters: str, example: str) -> Any:
    """The parse tree of tidied text. Raises `CannotRead`."""
    if len(text) > MAX_LENGTH:
        raise CannotRead(f"is over the limit of {MAX_LENGTH} characters for a formula")
    try:
        tree = _parser().parse(text)
    except UnexpectedInput:
        tree = None
    found = set() if tree is None else {str(n.children[0]) for n in tree.find_data("letter")}
    if tree is None or not found <= set(letters) or re.search(r"[\d.] [\d.]", text):
        raise CannotRead(f"is not a formula in {' and '.join(letters)}, such as {example}")
    for node in tree.find_data("number"):
        typed_number(str(node.children[0]))
    return tree


def read_formula(text: str, field: FormulaField) -> str:
    """The formula, tidied. Raises `CannotRead`."""
    text = re.sub(r"\\([a-z]+)", lambda m: _LATEX.get(m[1], m[0]), text.translate(_SIGNS))
    text = re.sub(r"^[a-z]+(\([a-z, ]+\))? ?= ?", "", tidied(text)).replace("**", "^")
    if re.match(r"[oθ] ?\(", text):
        raise CannotRead("is an order of growth, not an exact count")
    if re.search(r"\^ ?(\w|\([^()/]*\)) ?/", text):
        raise CannotRead("could divide the power or its exponent: add brackets, as in b^(d/2)")
    if re.search(r"\^ ?[\d.]+ ?[a-z]", text):
        raise CannotRead("does not show where its exponent ends: add brackets, as in b^(d/2)")
    if "^" not in text and re.search(rf"{field.letters[0]}[({field.letters[-1]}⌈⌊]", text):
        raise CannotRead("may have lost a superscript: write a power with ^, as in b^(d/2)")
    _parsed(text, field)
    return text


def _parsed(text: str, field: FormulaField) -> Any:
    return parse_formula(text, field.letters, f"2*{field.letters[0]}^({field.letters[-1]}/2)")


def value_of(node: Tree[Any], at: Mapping[str, Any]) -> Any:
    """The exact value where each letter is a sympy number. Raises `Undefined`."""
    if node.data == "number":
        number = typed_number(str(node.children[0]))
        return sympy.Rational(number.numerator, number.denominator)
    if node.data == "letter":
        return at[str(node.children[0])]
    if node.data in ("min", "max"):
        [listing] = node.children
        return (min if node.data == "min" else max)(value_of(c, at) for c in listing.children)
    values = [value_of(child, at) for child in node.children]
    if node.data == "sqrt":
        return _power(values[0], sympy.Rational(1, 2))
    if node.data == "power":
        return _power(*values)
    if node.data in ("ceil", "floor"):
        return (sympy.ceiling if node.data == "ceil" else sympy.floor)(values[0])
    if node.data in ("truediv", "floordiv") and (not values[1].is_Rational or values[1] == 0):
        return _over_root(values[0], values[1], node.data == "floordiv")
    return sympy.expand(getattr(operator, node.data)(*values))


def _over_root(top: Any, bottom: Any, floored: bool) -> Any:
    if bottom == 0 or bottom.is_Add or floored:
        raise Undefined
    return sympy.expand(top / bottom)


def _power(base: Any, exponent: Any) -> Any:
    """Only whole powers and square roots can make a count, so no other is worked out."""
    if not exponent.is_Rational or exponent.q > 2 or base.is_Add or base == 0:
        raise Undefined
    bits = max(max(abs(n.p), n.q).bit_length() for n in base.atoms(sympy.Rational))
    if bits * abs(exponent.p) > _MAX_BITS:
        raise Undefined
    if exponent.q == 2 and (not base.is_Rational or base < 0 or bits > _MAX_ROOT_BITS):
        raise Undefined
    return base**exponent


@lru_cache(maxsize=8192)
def is_same_formula(given: str, right: str, field: FormulaField) -> bool:
    """Whether they are exactly equal at every point of the field."""
    theirs, ours = _parsed(given, field), _parsed(right, field)
    try:
        for point in product(*field.values):
            at = dict(zip(field.letters, map(sympy.Integer, point), strict=True))
            if value_of(theirs, at) != value_of(ours, at):
                return False
    except Undefined:
        return False
    return True
