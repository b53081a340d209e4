"""Reading an answer as a student types it.

Every spelling of one answer reads to one value. What could mean two things is `Unreadable`.
"""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from autograde.question.model import ChoiceField, Field, Figure, NumberField, VectorField
from autograde.tree.numbers import Number, Value, Vector, plain, read_number, simplest

MAX_ANSWER_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class Unreadable:
    """`cause` finishes a sentence that starts with the answer."""

    cause: str


class Amount(NamedTuple):
    """A value or a bound on it. `sign` is empty, `<=` or `>=`. No value: never reached."""

    value: Value | None
    sign: str = ""


# A set holds moves, or leaves counted from 1. None is a blank.
Answer: TypeAlias = Amount | frozenset[int]
Reading: TypeAlias = Answer | Unreadable | None

NOT_REACHED = Amount(None)


class _CannotRead(Exception):
    pass


_LOOK_ALIKES = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒―﹣", "-"),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
        **dict.fromkeys("≤⩽≦", "<="),
        **dict.fromkeys("≥⩾≧", ">="),
        **dict.fromkeys("⁄∕÷", "/"),
        **dict.fromkeys("×✗✘✕", "x"),
        **dict.fromkeys("‘’“”", "'"),
        **dict.fromkeys("،、", ","),
        **dict.fromkeys("⟨〈", "("),
        **dict.fromkeys("⟩〉", ")"),
        **{chr(code): " " + chr(code) for code in (*range(0xBC, 0xBF), *range(0x2150, 0x215F))},
        "٫": ".",
    }
)
_MONTHS = "jan|feb|mar|mär|apr|may|mai|jun|jul|aug|sep|oct|okt|nov|dec|dez"
_DATE = re.compile(
    rf"\d{{4}}-\d\d?-\d\d?([ t][\d:.]+)?|\d\d?([/.-])\d\d?\2(\d\d|\d{{4}})( [\d:]+( ?[ap]m)?)?"
    rf"|\d{{4}}/\d\d?/\d\d?|\d\d?[-./ ]+({_MONTHS})[a-z]*([-./ ]+\d+)?|({_MONTHS})[a-z]*[-./ ]+\d+"
)
_NOTHING = re.compile(
    r"(none|nothing|nil|no|no leaf|no leaves|no nodes?|zero leaves)( (is |are |was |were |gets? )?"
    r"(pruned|cut|skipped))?|no pruning|no cut-?offs?|none of (them|these|the above)"
    r"|(the )?empty( set)?|null|∅|ø|φ|\{ ?\}|\[ ?\]|\( ?\)"
)
_SKIPPED = re.compile(
    r"pruned?|x|cut( off)?|skip(ped)?|none|(not |never |un)(visited|reached|evaluated|searched)"
)
_NO_CONTENT = re.compile(r"-+|n/?a|\?+")
_NAMED = re.compile(r"(?:(?:the )?(?:root )?value|root|v|n\d+|answer)(?: ?[=:] ?| is | ?(?=[<>]))")
_SIGNS = {
    **dict.fromkeys(("<=", "=<", "< =", "at most"), "<="),
    **dict.fromkeys((">=", "=>", "> =", "at least"), ">="),
}
_SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_MOVE_FILLER = re.compile(r"\b(the|best|is|move|action|branch|option|child|strategy|no|number)s?\b")
_SEPARATORS = re.compile(r"[\s,;&+|/]+|\band\b|\bor\b")


def _tidy(text: str) -> str:
    """Lower case, plain digits and signs, single spaces, and no quotes or final full stop."""
    if not text.isascii():
        # Superscripts would otherwise flatten, and 2² would read as 22.
        text = re.sub("[²³¹⁰-⁹]", "^", text.translate(_LOOK_ALIKES))
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
        text = "".join(str(unicodedata.decimal(c)) if c.isdecimal() else c for c in text)
    text = " ".join(text.lower().split()).lstrip("=") if text[:2] not in ("=<", "=>") else text
    return text.lower().strip("'\"` ").removesuffix(".").strip()


def read_answer(text: str, field: Field, figure: Figure) -> Reading:
    """What `text` says as an answer in `field`, about the tree `figure`."""
    if isinstance(field, NumberField | VectorField):
        return read_amount(text, field)
    try:
        if not (tidy := _checked(text)):
            return None
        if isinstance(field, ChoiceField):
            return _moves(tidy, figure)
        return _leaves(tidy, figure)
    except _CannotRead as error:
        return Unreadable(str(error))


@lru_cache(maxsize=8192)
def read_amount(text: str, field: NumberField | VectorField) -> Amount | Unreadable | None:
    try:
        if not (tidy := _checked(text)):
            return None
        if field.searched and (_SKIPPED.fullmatch(tidy) or re.fullmatch(r"n/?a", tidy)):
            return NOT_REACHED
        if _NO_CONTENT.fullmatch(tidy):
            raise _CannotRead(
                "could mean no answer, or a node that was pruned: write X for that"
                if field.searched
                else "is not a value"
            )
        if named := _NAMED.match(tidy):
            tidy = tidy[named.end() :]
        if isinstance(field, VectorField):
            return Amount(_vector(tidy, field.size))
        tidy = re.sub(r"(.*) or (?:less|lower|below)$", r"<=\1", tidy)
        tidy = re.sub(r"(.*) or (?:more|higher|above)$", r">=\1", tidy)
        for spelling, sign in _SIGNS.items():
            if tidy.startswith(spelling):
                return Amount(_number(tidy.removeprefix(spelling).strip()), sign)
        if tidy.startswith(("<", ">")):
            raise _CannotRead("is a strict bound, and a search proves only <= or >=")
        return Amount(_number(tidy))
    except _CannotRead as error:
        return Unreadable(str(error))


def _checked(text: str) -> str:
    if len(text) > MAX_ANSWER_LENGTH:
        raise _CannotRead(f"is over the limit of {MAX_ANSWER_LENGTH:,} characters")
    tidy = _tidy(text)
    if _DATE.fullmatch(tidy):
        raise _CannotRead(
            "looks like a date that a spreadsheet made of a set or a fraction: "
            "format the column as text and type the answer again"
        )
    if re.match(r"#(name|value|ref|div|num|n/a)|err:\d", tidy):
        raise _CannotRead("is a spreadsheet's error: format the column as text and type it again")
    if text.strip() and not tidy:
        raise _CannotRead("holds no answer")
    return tidy


def _number(text: str) -> Number:
    text = re.sub(r"^(minus|negative) ?|^([\d.,]+)-$", r"-\2", text)
    text = re.sub(r" ?/ ?", "/", re.sub(r"^([+-]) ", r"\1", text))
    text = text.removesuffix(" leaves").removesuffix(" leaf")
    if re.fullmatch(r"\(\s*[\d.,/]+\s*\)", text):
        raise _CannotRead("has brackets, which a spreadsheet uses for a negative number")
    if re.fullmatch(r"\([+-].*\)", text):
        text = text[1:-1].strip()
    if text.lstrip("-") in _SMALL:
        text = text.replace(text.lstrip("-"), str(_SMALL.index(text.lstrip("-"))))
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise _CannotRead("could have a decimal comma or a thousands comma: write it with neither")
    if re.fullmatch(r"[+-]?\d*,\d+", text):
        text = text.replace(",", ".")
    try:
        if mixed := re.fullmatch(r"([+-]?)(\d+) (\d+/\d+)", text):
            size = read_number(mixed[2]) + read_number(mixed[3])
            return -size if mixed[1] == "-" else size
        if scientific := re.fullmatch(r"([+-]?[\d.]+)e([+-]?)(\d\d?)", text):
            scale = 10 ** int(scientific[3])
            return read_number(scientific[1]) * read_number(
                f"1/{scale}" if scientific[2] == "-" else str(scale)
            )
        return read_number(text)
    except ValueError as error:
        raise _CannotRead(f"cannot be read: {error}") from None


def _vector(text: str, size: int) -> Vector:
    inside = re.sub(r"(?<![\w.])([+-]) ", r"\1", text.strip("()[]<>{} "))
    names = re.findall(r"\b([a-h]) ?[=:]", inside)
    if names and "".join(sorted(names)) != "abcdefgh"[:size]:
        raise _CannotRead("does not name each player once")
    inside = re.sub(r"\b[a-h] ?[=:] ?", "", inside)
    for separator in (r" ?; ?", r" ?, ?", r", ", r" ", r"[ ,;]+"):
        payoffs = re.split(separator, inside.rstrip(",; "))
        if len(payoffs) == size:
            named = sorted(zip(names or range(size), payoffs, strict=True))
            return tuple(_number(payoff) for _, payoff in named)
    raise _CannotRead(f"is not {size} payoffs, such as ({', '.join('0' * size)})")


def _moves(text: str, figure: Figure) -> frozenset[int]:
    shape = figure.shape
    count = len(shape.children[0])
    names = {shape.labels[child].lower(): move for move, child in enumerate(shape.children[0], 1)}
    names |= {word: move for move, word in enumerate(_ORDINALS[:count], 1)}
    names |= {word: move for move, word in enumerate(_SMALL[1 : count + 1], 1)}
    names |= {"leftmost": 1, "rightmost": count, "last": count}
    if count <= 3:
        names |= {"left": 1, "right": count}
    if count == 3:
        names |= dict.fromkeys(("middle", "centre", "center", "mid"), 2)
    text = re.sub(r"\b(\d+)[.,]0+\b|\bn1 ?-?>", r"\1", text)
    text = re.sub(r"(left|right|middle|mid|centre|center|most|st|second|rd|th) one\b", r"\1", text)
    text = _MOVE_FILLER.sub(" ", re.sub(r"[()\[\]{}#:=]|(?<=[a-z])\.", " ", text))
    moves = set()
    for word in filter(None, _SEPARATORS.split(text)):
        numbered = re.fullmatch(r"(?:move|m|a)?(\d{1,3})(?:st|nd|rd|th)?", word)
        move = int(numbered[1]) if numbered else names.get(word, 0)
        if not 1 <= move <= count:
            raise _CannotRead(f"is not one of the moves 1 to {count}")
        moves.add(move)
    if not moves:
        raise _CannotRead(f"is not one of the moves 1 to {count}")
    return frozenset(moves)


def _leaves(text: str, figure: Figure) -> frozenset[int]:
    shape = figure.shape
    if _NOTHING.fullmatch(text):
        return frozenset()
    if _NO_CONTENT.fullmatch(text):
        raise _CannotRead("could mean no answer or no leaves: write none for no leaves")
    text = re.sub(r"[()\[\]{}'\":]|\b(are|is|pruned|only)\b", " ", text)
    text = re.sub(r"\b(?:leaf|leaves|l)[ _-]?(?=\d)|(?<=\d)l(?=\d)", " l", text)
    text = re.sub(r"\b(?:nodes?|n)[ _-]?(?=\d)", " n", text)
    text = re.sub(r"\b(leaf|leaves|nodes?)\b", " ", text)
    text = re.sub(r"\b(l\d{1,6}) *(?:-|\.\.\.?|to|through) *l?(\d)", r"\1-\2", text)
    leaves: set[int] = set()
    bare: list[str] = []
    for word in filter(None, _SEPARATORS.split(text)):
        if span := re.fullmatch(r"l(\d{1,6})(?:-(\d{1,6}))?", word):
            first, last = int(span[1]), int(span[2] or span[1])
            if not 1 <= first <= last <= shape.leaf_count:
                raise _CannotRead(
                    f"names {word.upper()}, but the leaves are L1 to L{shape.leaf_count}"
                )
            leaves.update(range(first, last + 1))
        elif re.fullmatch(r"n\d{1,6}", word) and 1 <= int(word[1:]) <= shape.inner:
            leaves.update(leaf - shape.inner + 1 for leaf in shape.under[int(word[1:]) - 1])
        elif re.fullmatch(r"-?\d{1,9}", word):
            bare.append(str(int(word)))
        else:
            raise _CannotRead("is not a list of leaves such as L5 L6, or none")
    if not (leaves or bare):
        raise _CannotRead("is not a list of leaves such as L5 L6, or none")
    return frozenset(leaves | _bare_leaves(bare, figure))


def _bare_leaves(numbers: list[str], figure: Figure) -> set[int]:
    """Leaves that are given by plain numbers, if labels and values cannot mean different ones."""
    leaves = figure.leaves
    if numbers == ["0"]:
        raise _CannotRead("could mean no leaves or a leaf worth 0: write none, or a label")
    meanings = []
    if all(1 <= int(number) <= len(leaves) for number in numbers):
        meanings.append({int(number) for number in numbers})
    if all(number in leaves for number in numbers):
        by_value = {leaf for leaf, value in enumerate(leaves, 1) if value in numbers}
        if len(by_value) != len(numbers):
            raise _CannotRead("could be labels or values that repeat: write labels such as L5")
        meanings.append(by_value)
    if not meanings:
        raise _CannotRead("is neither labels nor values of leaves: write labels such as L5 L6")
    if meanings[0] != meanings[-1]:
        raise _CannotRead("could be leaf labels or leaf values, which differ here: write L5 L6")
    return meanings[0]


def read_stored(text: str, field: Field) -> Answer:
    """An answer from a key, which is always in its plainest spelling."""
    if isinstance(field, NumberField | VectorField):
        return stored_amount(text)
    return frozenset([int(word.lstrip("L")) for word in text.split() if word != "none"])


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
    prefix = "" if isinstance(field, ChoiceField) else "L"
    return " ".join(f"{prefix}{member}" for member in sorted(answer)) or "none"
