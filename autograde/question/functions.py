"""Reading a function of one unknown: `max(3, min(x, 7))`, or `3 if x < 3; x otherwise`."""

import re
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import floor
from typing import Any, NamedTuple

import sympy

from autograde.question.formulas import parse_formula, value_of
from autograde.question.model import FunctionField
from autograde.question.ranges import MAX_CLAUSES, read_range
from autograde.question.typed import CannotRead, typed_number
from autograde.tree.intervals import Interval
from autograde.tree.numbers import Number

# An interval such as ]1;2] is set aside whole, since its brackets need not pair up.
_ASIDE = re.compile(r"[\[\](][^\[\](){},;:<>]+[,;][^\[\](){},;:<>]+[\[\])]")
_CASES = (
    r"(?:else )?(?:if|when|for) (?P<when>.+?)(?: then | ?: ?| ?, ?)(?P<value>[^<>]+)",
    r"(?:else )?(?P<value>.+?),? (?:if|for|when|where|on) (?P<when>.+)",
    r"(?P<when>.+?) ?(?::|->|→|⇒) ?(?P<value>.+)",
    r"(?P<value>[^<>=]+), ?(?P<when>.*[<>=].*)",
    r"(?P<value>[^<>=]+) \((?P<when>.*[<>=].*)\)",
)
_OTHERWISE = re.compile(r",? ?\b(otherwise|else)\b ?[:,]? ?")
_NAME = re.compile(r"^(f|v|n1|root|value|root value)( ?\([a-z]\))? ?= ?")
_LINEAR = {"number", "letter", "min", "max", "arguments"}


class Piece(NamedTuple):
    """`where` is None for the values that no other piece covers.

    A piece that comes after "else" holds only where no earlier one does.
    """

    formula: Any
    where: tuple[Interval, ...] | None
    is_after_else: bool = False


def _split(text: str, separator: str) -> list[str]:
    """The text in parts, at each separator that is outside all brackets."""
    masked, depth, cuts = _ASIDE.sub(lambda found: "_" * len(found[0]), text), 0, [-1]
    for place, character in enumerate(masked):
        depth += (character in "({") - (character in ")}")
        if character == separator and not depth:
            cuts.append(place)
    parts = (text[start + 1 : end].strip() for start, end in pairwise([*cuts, len(text)]))
    return [part for part in parts if part]


@lru_cache(maxsize=8192)
def read_function(text: str, field: FunctionField) -> tuple[Piece, ...]:
    """The pieces of tidied text. Raises `CannotRead`."""
    text = _NAME.sub("", text)
    text = text[1:].removesuffix("}") if text.startswith("{") else text
    cases = _split(text, ";")
    if len(cases) == 1:
        cases = _split(re.sub(r"(?<!,) else ", ", else ", text), ",")
    if not 1 <= len(cases) <= MAX_CLAUSES:
        raise CannotRead(f"does not have from 1 to {MAX_CLAUSES} cases")
    pieces = tuple(_piece(case, field, len(cases) == 1) for case in cases)
    if sum(piece.where is None for piece in pieces) > 1:
        raise CannotRead("has two cases that do not say when they hold")
    for point in _points(_corners(pieces), field.integer):
        if len(_values_at(pieces, field.letter, point)) > 1:
            raise CannotRead("has cases that overlap and differ: write “else” between them")
    return pieces


def _piece(text: str, field: FunctionField, is_alone: bool) -> Piece:
    letter = field.letter
    example = f"max(1, {letter}), or 1 if {letter} < 1; {letter} otherwise"
    found = next(filter(None, (re.fullmatch(case, text) for case in _CASES)), None)
    if found and not _OTHERWISE.fullmatch(found["when"]):
        value, where = found["value"], read_range(found["when"].strip(), letter, False)
    elif is_alone or _OTHERWISE.search(text):
        value, where = _OTHERWISE.sub("", text), None
    else:
        raise CannotRead(f"has a case that does not say when it holds: write as in {example}")
    formula = parse_formula(_NAME.sub("", value.strip()), letter, example)
    for node in formula.iter_subtrees():
        is_constant = node.data in ("neg", "truediv") and not any(node.find_data("letter"))
        if node.data not in _LINEAR and not is_constant:
            raise CannotRead(f"has arithmetic: use only numbers, {letter}, min, max and cases")
    return Piece(formula, where, text.startswith("else "))


def _corners(pieces: tuple[Piece, ...]) -> set[Number]:
    """Every number at which the function can bend or jump."""
    corners: set[Number] = set()
    for formula, where, _ in pieces:
        corners |= {end for interval in where or () for end in interval[:2] if end is not None}
        for node in formula.iter_subtrees():
            if node.data == "truediv" and not all(
                typed_number(str(n.children[0])) for n in node.children[1].find_data("number")
            ):
                raise CannotRead("has 0 in a divisor")
            if node.data != "arguments" and not any(node.find_data("letter")):
                value = value_of(node, {})
                corners.add(Fraction(value.p, value.q))
    return corners


def _points(corners: set[Number], integer: bool) -> list[Number]:
    """Between two corners a function is a constant or the unknown, so two points settle it."""
    ends = sorted({0, *corners})
    points: list[Number] = [floor(end) + step for end in ends for step in range(-2, 4)]
    thirds = [a + Fraction(b - a, 3) * n for a, b in pairwise(ends) for n in (1, 2)]
    return points if integer else [*points, *ends, *thirds]


def _values_at(pieces: tuple[Piece, ...], letter: str, number: Number) -> set[Any]:
    covering = [p for p in pieces if any(interval.holds(number) for interval in p.where or ())]
    covering[1:] = [piece for piece in covering[1:] if not piece.is_after_else]
    at = {letter: sympy.Rational(number.numerator, number.denominator)}
    return {value_of(p.formula, at) for p in covering or [p for p in pieces if p.where is None]}


@lru_cache(maxsize=8192)
def likeness(given: str, right: str, field: FunctionField) -> Number:
    """1 for the same function, a half if it only leaves out the ends of its cases, and else 0."""
    theirs, ours = read_function(given, field), read_function(right, field)
    corners = _corners(theirs) | _corners(ours)
    share: Number = 1
    for point in _points(corners, field.integer):
        values = _values_at(theirs, field.letter, point)
        if not values and point in corners:
            share = Fraction(1, 2)
        elif values != _values_at(ours, field.letter, point):
            return 0
    return share
