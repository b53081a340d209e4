"""Reading a function of one unknown: `max(3, min(x, 7))`, or `3 if x < 3; x otherwise`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import floor, inf
from typing import Any, NamedTuple, Protocol

from autograde.language import cached_by_language, say
from autograde.parsing.formulas import parse_formula
from autograde.parsing.ranges import MAX_CLAUSES, read_range
from autograde.parsing.typed_text import CannotRead, typed_number
from autograde.tree.intervals import Interval
from autograde.tree.numbers import Number, simplest

# An interval such as ]1;2] is set aside whole, since its brackets need not pair up.
_ASIDE = re.compile(r"[\[\](][^\[\](){},;:<>]+[,;][^\[\](){},;:<>]+[\[\])]")
# The groups that never give text back, `(?>…)` and `*+`, keep a long answer from taking seconds.
_CASES = (
    r"(?:else )?(?:if|when|for) (?P<when>(?>.*[<>]|.).*?)(?: then | ?: ?| ?, ?)(?P<value>[^<>]+)",
    r"(?:else )?(?P<value>.+?),? (?:if|for|when|where|on) (?P<when>.+)",
    r"(?P<when>.+?) ?(?::|->|→|⇒) ?(?P<value>.+)",
    r"(?P<value>[^<>=]+), ?(?P<when>[^<>=]*+[<>=].*)",
    r"(?P<value>[^<>=]+) \((?P<when>[^<>=]*+[<>=].*)\)",
)
_OTHERWISE = re.compile(r",? ?\b(otherwise|else)\b ?[:,]? ?")
_NAME = re.compile(r"^(f|v|n1|root|value|root value)( ?\([a-z]\))? ?= ?")


class Unknown(Protocol):
    """The letter that a function depends on, and whether it takes only whole values."""

    @property
    def letter(self) -> str: ...

    @property
    def integer(self) -> bool: ...

    def __hash__(self) -> int: ...


class FunctionCase(NamedTuple):
    """One case of a function: a formula, and the values of the unknown for which it holds.

    `where` is None for the values that no other piece covers.

    A piece that comes after "else" holds only where no earlier one does.
    """

    formula: Any
    where: tuple[Interval, ...] | None
    is_after_else: bool = False


class _Clamp(NamedTuple):
    """The unknown kept within two limits, which is what any formula of min and max comes to.

    A constant has equal limits, and a missing limit is an infinity.
    """

    low: Number | float
    high: Number | float


class _Function(NamedTuple):
    """The pieces with a clamp for each, and every number that the text mentions."""

    pieces: tuple[FunctionCase, ...]
    clamps: tuple[_Clamp, ...]
    mentioned: frozenset[Number]

    @property
    def corners(self) -> set[Number]:
        """Every number at which the function can bend or jump."""
        limits = {end for clamp in self.clamps for end in clamp if not isinstance(end, float)}
        return limits | _ends(self.pieces)


def _split(text: str, separator: str) -> list[str]:
    """The text in parts, at each separator that is outside all brackets."""
    masked, depth, cuts = _ASIDE.sub(lambda found: "_" * len(found[0]), text), 0, [-1]
    for place, character in enumerate(masked):
        if character in "({":
            depth += 1
        elif character in ")}":
            depth -= 1
        elif character == separator and not depth:
            cuts.append(place)
    parts = (text[start + 1 : end].strip() for start, end in pairwise([*cuts, len(text)]))
    return [part for part in parts if part]


def read_function(text: str, field: Unknown) -> tuple[FunctionCase, ...]:
    """The pieces of tidied text. Raises `CannotRead`."""
    return _function(text, field).pieces


@cached_by_language(maxsize=8192)
def _function(text: str, field: Unknown) -> _Function:
    text = _NAME.sub("", text)
    text = text[1:].removesuffix("}") if text.startswith("{") else text
    cases = _split(text, ";")
    if len(cases) == 1:
        cases = _split(re.sub(r"(?<!,) else ", ", else ", text), ",")
    if not 1 <= len(cases) <= MAX_CLAUSES:
        raise CannotRead(say("does not have from 1 to {most} cases", most=MAX_CLAUSES))
    pieces = tuple(_piece(case, field, len(cases) == 1) for case in cases)
    if sum(piece.where is None for piece in pieces) > 1:
        raise CannotRead(say("has two cases that do not say when they hold"))
    mentioned = _ends(pieces)
    clamps = tuple(_clamp(piece.formula, field.letter, mentioned) for piece in pieces)
    function = _Function(pieces, clamps, frozenset(mentioned))
    if any(len(values) > 1 for values in _values(function, _points(function.corners, field))):
        raise CannotRead(say("has cases that overlap and differ: write “else” between them"))
    return function


def _piece(text: str, field: Unknown, is_alone: bool) -> FunctionCase:
    letter = field.letter
    # Translators: two examples of a typed answer. Use the words listed for "if" and "else".
    example = say("max(1, {x}), or 1 if {x} < 1; {x} otherwise", x=letter)
    found = next(filter(None, (re.fullmatch(case, text) for case in _CASES)), None)
    if found and not _OTHERWISE.fullmatch(found["when"]):
        value, where = found["value"], read_range(found["when"].strip(), letter, False)
    elif is_alone or _OTHERWISE.search(text):
        value, where = _OTHERWISE.sub("", text), None
    else:
        raise CannotRead(
            say(
                "has a case that does not say when it holds: write as in {example}", example=example
            )
        )
    formula = parse_formula(_NAME.sub("", value.strip()), letter, example)
    return FunctionCase(formula, where, text.startswith("else "))


def _ends(pieces: Sequence[FunctionCase]) -> set[Number]:
    intervals = [interval for piece in pieces for interval in piece.where or ()]
    return {end for i in intervals for end in (i.low, i.high) if end is not None}


def _clamp(node: Any, letter: str, mentioned: set[Number]) -> _Clamp:
    """What a formula comes to. The value of each constant in it is added to `mentioned`."""
    if node.data == "letter":
        return _Clamp(-inf, inf)
    if node.data in ("min", "max"):
        [listing] = node.children
        clamps = [_clamp(child, letter, mentioned) for child in listing.children]
        best = min if node.data == "min" else max
        return _Clamp(best(clamp.low for clamp in clamps), best(clamp.high for clamp in clamps))
    if node.data == "number":
        value = typed_number(str(node.children[0]))
    elif node.data == "neg":
        value = -_constant(node.children[0], letter, mentioned)
    elif node.data == "truediv":
        top, bottom = (_constant(child, letter, mentioned) for child in node.children)
        if not bottom:
            raise CannotRead(say("has 0 in a divisor"))
        value = simplest(Fraction(top, bottom))
    else:
        raise _has_arithmetic(letter)
    mentioned.add(value)
    return _Clamp(value, value)


def _has_arithmetic(letter: str) -> CannotRead:
    return CannotRead(say("has arithmetic: use only numbers, {x}, min, max and cases", x=letter))


def _constant(node: Any, letter: str, mentioned: set[Number]) -> Number:
    low, high = _clamp(node, letter, mentioned)
    if isinstance(low, float) or low != high:
        raise _has_arithmetic(letter)
    return low


def _points(corners: set[Number], field: Unknown) -> list[Number]:
    """The values of the unknown at which to try a function, in order.

    Between two corners a function is a constant or the unknown, so two points settle it.
    """
    ends = sorted({0, *corners})
    if field.integer:
        return sorted({floor(end) + step for end in ends for step in range(-2, 4)})
    points = [ends[0] - 2, ends[0] - 1]
    for start, stop in pairwise([*ends, ends[-1] + 3]):
        third = Fraction(stop - start, 3)
        points += [start, start + third, stop - third]
    return points


def _covered(piece: FunctionCase, points: list[Number]) -> list[int]:
    """The positions of the points at which a piece's condition holds."""
    positions: list[int] = []
    for low, high, low_closed, high_closed in piece.where or ():
        start, stop = 0, len(points)
        if low is not None:
            start = bisect_left(points, low) if low_closed else bisect_right(points, low)
        if high is not None:
            stop = bisect_right(points, high) if high_closed else bisect_left(points, high)
        positions += range(start, stop)
    return positions


def _values(function: _Function, points: list[Number]) -> list[list[Number | float]]:
    """The different values that the pieces give at each point: none in a gap, two in a clash."""
    values: list[list[Number | float]] = [[] for _ in points]
    pieces = function.pieces
    default_last = sorted(range(len(pieces)), key=lambda index: pieces[index].where is None)
    for index in default_last:
        piece, clamp = pieces[index], function.clamps[index]
        is_default = piece.where is None
        first_free, last_free = bisect_left(points, clamp.low), bisect_right(points, clamp.high) - 1
        for position in range(len(points)) if is_default else _covered(piece, points):
            if values[position] and (is_default or piece.is_after_else):
                continue
            if position < first_free:
                value = clamp.low
            else:
                value = clamp.high if position > last_free else points[position]
            if value not in values[position]:
                values[position].append(value)
    return values


@cached_by_language(maxsize=8192)
def likeness(given: str, right: str, field: Unknown) -> Number:
    """Return the share of the points that a function earns against the key.

    It is 1 for the same function, a half if it only leaves out the ends of its cases, and else 0.
    """
    theirs, ours = _function(given, field), _function(right, field)
    points = _points(theirs.corners | ours.corners, field)
    share: Number = 1
    for point, values, wanted in zip(
        points, _values(theirs, points), _values(ours, points), strict=True
    ):
        if not values and (point in theirs.mentioned or point in ours.mentioned):
            share = Fraction(1, 2)
        elif values != wanted:
            return 0
    return share
