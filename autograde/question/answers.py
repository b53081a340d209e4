"""Reading an answer as a student types it.

Every spelling of one answer reads to one value. What could mean two things is `Unreadable`.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from autograde.parsing.typed_text import (
    MAX_ANSWER_LENGTH as MAX_ANSWER_LENGTH,  # Kept for programs.
)
from autograde.parsing.typed_text import NO_CONTENT, SKIPPED, CannotRead, tidied, typed_number
from autograde.question.lists import read_list
from autograde.question.model import (
    OPTION_LETTERS,
    ChoiceField,
    EdgesField,
    Field,
    Figure,
    FormulaField,
    ListField,
    NumberField,
    RangeField,
    SetField,
    SubsetField,
    VectorField,
    options_of,
)
from autograde.question.sets import read_edges, read_leaves, read_moves, read_options
from autograde.tree.intervals import write_range
from autograde.tree.numbers import Value, Vector, plain, simplest


@dataclass(frozen=True, slots=True)
class Unreadable:
    """`cause` finishes a sentence that starts with the answer."""

    cause: str


class Amount(NamedTuple):
    """A value or a bound on it. `sign` is empty, `<=` or `>=`. No value: never reached."""

    value: Value | None
    sign: str = ""


# A set holds moves, options or leaves counted from 1, or the nodes under edges. A list, a range
# or a formula is text, in a spelling that reads back as itself. None is a blank.
Answer: TypeAlias = Amount | frozenset[int] | str
Reading: TypeAlias = Answer | Unreadable | None

NOT_REACHED = Amount(None)
# How the cause begins when reading fails in a way that no reader foresaw.
READER_FAULT = "could not be read, through a fault in autograde"

_LINE_BREAK = re.compile(r"(?:[,;]|(?<!\s))\s*\n\s*")
_NAMED = re.compile(r"(?:(?:the )?(?:root )?value|root|v|n\d+|answer)(?: ?[=:] ?| is | ?(?=[<>]))")
_SIGNS = {
    **dict.fromkeys(("<=", "=<", "< =", "at most"), "<="),
    **dict.fromkeys((">=", "=>", "> =", "at least"), ">="),
}


def read_answer(text: str, field: Field, figure: Figure) -> Reading:
    """What `text` says as an answer in `field`, about the tree `figure`. It never raises."""
    try:
        return _read(text, field, figure)
    except CannotRead as error:
        return Unreadable(str(error))
    except Exception as error:
        return Unreadable(f"{READER_FAULT} ({type(error).__name__})")


def _read(text: str, field: Field, figure: Figure) -> Reading:
    if isinstance(field, NumberField | VectorField):
        return read_amount(text, field)
    if not (tidy := tidied(text)):
        return None
    if options := options_of(field):
        return read_options(tidy, options)
    if isinstance(field, ChoiceField):
        return read_moves(tidy, figure)
    if isinstance(field, SubsetField):
        return read_leaves(tidy, figure)
    if isinstance(field, EdgesField):
        return read_edges(tidy, figure)
    if isinstance(field, ListField):
        return read_list(tidy, field, figure)
    # These bring in a parser, which most exams never need.
    from autograde.parsing import formulas, functions, ranges

    if isinstance(field, RangeField):
        return write_range(ranges.read_range(tidy, field.letter, field.integer), field.letter)
    if isinstance(field, FormulaField):
        return formulas.read_formula(text, field)
    tidy = tidied(_LINE_BREAK.sub("; ", text.strip()))
    functions.read_function(tidy, field)
    return tidy


@lru_cache(maxsize=8192)
def read_amount(text: str, field: NumberField | VectorField) -> Amount | Unreadable | None:
    try:
        if not (tidy := tidied(text)):
            return None
        if field.searched and (SKIPPED.fullmatch(tidy) or re.fullmatch(r"n/?a", tidy)):
            return NOT_REACHED
        if NO_CONTENT.fullmatch(tidy):
            raise CannotRead(
                "could mean no answer, or a node that was pruned: write X for that"
                if field.searched
                else "is not a value"
            )
        if named := _NAMED.match(tidy):
            tidy = tidy[named.end() :]
        if isinstance(field, VectorField):
            return Amount(_vector(tidy, field.size))
        tidy = re.sub(r"^(.*) or (?:less|lower|below)$", r"<=\1", tidy)
        tidy = re.sub(r"^(.*) or (?:more|higher|above)$", r">=\1", tidy)
        for spelling, sign in _SIGNS.items():
            if tidy.startswith(spelling):
                return Amount(typed_number(tidy.removeprefix(spelling).strip()), sign)
        if tidy.startswith(("<", ">")):
            raise CannotRead("is a strict bound, and a search proves only <= or >=")
        return Amount(typed_number(tidy))
    except CannotRead as error:
        return Unreadable(str(error))


def _vector(text: str, size: int) -> Vector:
    inside = re.sub(r"(?<![\w.])([+-]) ", r"\1", text.strip("()[]<>{} "))
    names = re.findall(r"\b([a-h]) ?[=:]", inside)
    if names and "".join(sorted(names)) != "abcdefgh"[:size]:
        raise CannotRead("does not name each player once")
    inside = re.sub(r"\b[a-h] ?[=:] ?", "", inside)
    for separator in (r" ?; ?", r" ?, ?", r", ", r" ", r"[ ,;]+"):
        payoffs = re.split(separator, inside.rstrip(",; "))
        if len(payoffs) == size:
            named = sorted(zip(names or range(size), payoffs, strict=True))
            return tuple(typed_number(payoff) for _, payoff in named)
    raise CannotRead(f"is not {size} payoffs, such as ({', '.join('0' * size)})")


def read_stored(text: str, field: Field) -> Answer:
    """An answer from a key, which is always in its plainest spelling."""
    if isinstance(field, NumberField | VectorField):
        return stored_amount(text)
    if not isinstance(field, SetField):
        return text
    words = [] if text == "none" else text.split()
    if options_of(field):
        return frozenset([OPTION_LETTERS.index(word) + 1 for word in words])
    if isinstance(field, EdgesField):
        return frozenset([int(w[1:]) - 1 + field.inner * w.startswith("L") for w in words])
    return frozenset([int(word.lstrip("L")) for word in words])


@lru_cache(maxsize=8192)
def stored_amount(text: str) -> Amount:
    if text == "pruned":
        return NOT_REACHED
    if text.startswith("("):
        return Amount(tuple(Fraction(payoff) for payoff in text[1:-1].split(", ")))
    number = text.lstrip("<>=")
    return Amount(simplest(Fraction(number)), text.removesuffix(number))


def plainest(answer: Answer, field: Field) -> str:
    """The spelling that keys use, which `read_stored` reads back."""
    if isinstance(answer, Amount):
        return "pruned" if answer.value is None else answer.sign + plain(answer.value)
    if isinstance(answer, str):
        return answer
    return " ".join(member_name(member, field) for member in sorted(answer)) or "none"


def member_name(member: int, field: Field) -> str:
    """How one member of a set is written: `2`, `B`, `L2` or `N3`."""
    if options_of(field):
        return OPTION_LETTERS[member - 1]
    if isinstance(field, EdgesField):
        return f"N{member + 1}" if member < field.inner else f"L{member - field.inner + 1}"
    return str(member) if isinstance(field, ChoiceField) else f"L{member}"
