"""Reading a set of values of an unknown: `x <= 2`, `2 ≥ x`, `(-inf, 2]`, `]-∞;2]`."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import sympy
from lark import Lark, Token, UnexpectedInput

from autograde.question.typed import INFINITY, NOTHING, CannotRead, typed_number
from autograde.tree.intervals import Interval, whole_numbers
from autograde.tree.numbers import Number, simplest

# Set algebra in sympy slows down quickly with the number of pieces.
MAX_CLAUSES = 12
_MAX_NESTING = 20

# By now the unknown is `@`, infinity is `∞`, and the spaces are gone.
_END = r"[+-]?(?:∞|\d*\.?\d+(?:\/\d+)?)"
_COMMA_END = rf"(?:[+-]?\d+,\d+|{_END})"
_SIGN = r"[<>]=?"
INTERVAL = rf"[\[\](](?:{_COMMA_END};{_COMMA_END}|{_END},{_END})[\[\])]"
_GRAMMAR = rf"""
?start: loose
?loose: either ("," either)*
?either: both ("|" both)*
?both: clause ("&" clause)*
?clause: INTERVAL | COMPARISON | OTHER_THAN | MEMBERS | "(" loose ")"
INTERVAL.3: /{INTERVAL}/
COMPARISON.2: /{_COMMA_END}{_SIGN}@({_SIGN}{_COMMA_END})?|@{_SIGN}{_COMMA_END}/
OTHER_THAN.2: /@!={_END}/
MEMBERS: /\{{{_END}([,;]{_END})*\}}|(@=)?{_END}/
"""
_SPELLINGS = (
    (rf"\b(minus |negative )(?={INFINITY})", "-"),
    (rf"(?<![a-z]){INFINITY}", "∞"),
    (r"^((for|when|if|iff|only|all|any) )+(?=.*[<>=])", ""),
    (r"^\{ ?@ ?(?:∈ ?[rz] ?)?[|:](.*)\}$", r"\1"),
    (r"@ ?(∈|is in\b|in\b) ?", ""),
    (r"@ is ", "@ "),
    (r"\bat most\b|=<", "<="),
    (r"\bat least\b|=>", ">="),
    (r"≠|<>|=/=", "!="),
    (r"==", "="),
    (rf"^({_END}) or (less|lower|below)$", r"@<=\1"),
    (rf"^({_END}) or (more|higher|above)$", r"@>=\1"),
    (r"^ ?(?=[<>!])", "@"),
    (rf"({_END}) ?(?:\.\.|to) ?({_END})", r"[\1;\2]"),
    (r"\bor\b|\|\|?|∪|∨|(?<![a-z])u(nion)?(?![a-z])", "|"),
    (r"\band\b|&&?|∩|∧", "&"),
)
_EVERYTHING = re.compile(
    r"(for )?(all|any|every)( (real|integer|whole))?( (numbers?|values?|reals|integers))?"
    r"( of)?( @)?"
    r"|always|(@ ?(∈|in) ?)?[rz]"
)
_NO_VALUE = re.compile(r"never|no( such)? (@|values?( of @)?)|impossible")
_ADVICE = "is not a range such as {0} <= 2, 1 < {0} <= 4, (-inf, 2], any or none"


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


@lru_cache(maxsize=8192)
def read_range(text: str, letter: str, integer: bool) -> tuple[Interval, ...]:
    """The values that tidied text allows. Raises `CannotRead`."""
    text = "?" if "@" in text else re.sub(rf"\b{letter}\b", "@", text)
    if NOTHING.fullmatch(text) or _NO_VALUE.fullmatch(text):
        return ()
    if _EVERYTHING.fullmatch(text):
        return (Interval(None, None, False, False),)
    for spelling, plainer in _SPELLINGS:
        text = re.sub(spelling, plainer, text)
    if len(re.findall(r"[\d.∞]+", text)) > 2 * MAX_CLAUSES or text.count("(") > _MAX_NESTING:
        raise CannotRead(f"is over the limit of {MAX_CLAUSES} intervals")
    if re.search(r"\d \d", text):
        raise CannotRead(_ADVICE.format(letter))
    if re.search(r"(^|=) ?[+-]?\d+,\d+$", text) and not re.search("[<>]", text):
        raise CannotRead("could be two values or one with a decimal comma")
    try:
        values = _evaluate(_parser().parse(text.replace(" ", "")))
    except UnexpectedInput:
        raise CannotRead(_ADVICE.format(letter)) from None
    intervals = _intervals(values)
    return tuple(whole_numbers(intervals) if integer else intervals)


def _evaluate(node: Any) -> Any:
    if isinstance(node, Token):
        return _clause(node.type, str(node))
    sets = [_evaluate(child) for child in node.children]
    if node.data != "loose":
        return (sympy.Union if node.data == "either" else sympy.Intersection)(*sets)
    # A comma may mean "or" or "and". It is clear only if one of them would say nothing.
    union, common = sympy.Union(*sets), sympy.Intersection(*sets)
    if (common == sympy.EmptySet) == (union == sympy.Interval(-sympy.oo, sympy.oo)):
        raise CannotRead("has a comma that could mean “and” or “or”: write the word")
    return union if common == sympy.EmptySet else common


def _end(text: str) -> Any:
    if text.endswith("∞"):
        return -sympy.oo if text.startswith("-") else sympy.oo
    number = typed_number(text)
    return sympy.Rational(number.numerator, number.denominator)


def _clause(kind: str, text: str) -> Any:
    if kind == "INTERVAL":
        low, high = map(_end, text[1:-1].split(";" if ";" in text else ","))
        if low > high:
            raise CannotRead("has an interval that runs backwards")
        return sympy.Interval(low, high, text[0] != "[", text[-1] != "]")
    if kind == "MEMBERS":
        members = re.split("[,;]", text.strip("@={}"))
        if "∞" in text or (";" in text and "," in text):
            raise CannotRead("is not a list of numbers such as {1, 2, 3}")
        return sympy.FiniteSet(*map(_end, members))
    if kind == "OTHER_THAN":
        return sympy.Union(_side("<", text[3:]), _side(">", text[3:]))
    before, after = text.split("@")
    sides = []
    if found := re.fullmatch(rf"(.*?)({_SIGN})", before):
        sides.append(_side(found[2].translate(str.maketrans("<>", "><")), found[1]))
    if found := re.fullmatch(rf"({_SIGN})(.*)", after):
        sides.append(_side(found[1], found[2]))
    return sympy.Intersection(*sides)


def _side(sign: str, end: str) -> Any:
    """The values for which `unknown sign end` holds."""
    if sign[0] == "<":
        return sympy.Interval(-sympy.oo, _end(end), True, sign == "<")
    return sympy.Interval(_end(end), sympy.oo, sign == ">", True)


def _intervals(values: Any) -> list[Interval]:
    def exact(end: Any) -> Number | None:
        return simplest(Fraction(end.p, end.q)) if end.is_finite else None

    found = []
    for piece in values.args if isinstance(values, sympy.Union) else [values]:
        if isinstance(piece, sympy.Interval):
            closed = not piece.left_open, not piece.right_open
            found.append(Interval(exact(piece.start), exact(piece.end), *closed))
        else:
            found += [Interval(exact(point), exact(point), True, True) for point in piece]
    return sorted(found, key=lambda i: (i.low is not None, i.low or 0, not i.low_closed))


def likeness(given: str, right: str, letter: str, integer: bool) -> Number:
    """From 0 to 1. Two ranges of the same form share the marks among their ends.

    An end earns half if it is at the right number but is wrongly open or closed. For integers
    that is an end which is out by one.
    """
    theirs, ours = read_range(given, letter, integer), read_range(right, letter, integer)
    if theirs == ours or len(theirs) != len(ours):
        return int(theirs == ours)
    shares: list[Number] = []
    for one, other in zip(theirs, ours, strict=True):
        for side in (0, 1):
            end, wanted = one[side], other[side]
            if end is None or wanted is None:
                if end != wanted:
                    return 0
            elif end == wanted and one[side + 2] == other[side + 2]:
                shares.append(1)
            else:
                shares.append(Fraction(int(abs(end - wanted) == int(integer)), 2))
    return simplest(Fraction(sum(shares), len(shares)))
