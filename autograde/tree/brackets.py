"""The numbers, names and brackets in a tree's text, with no regard yet to what they mean."""

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from autograde.errors import TreeError, quote
from autograde.tree.drafts import MAX_DEPTH, Source, too_deep
from autograde.tree.numbers import INFINITY, Number, read_number

_QUOTED_LENGTH = 12
_EVEN = Fraction(1, 2)
_CLOSER = {"[": "]", "(": ")", "{": "}"}
# A level can take two brackets, as in ('A', [...]), and so can a leaf, as in ('D', (1, 2)).
_MOST_BRACKETS = 2 * (MAX_DEPTH + 1)

_INFINITY = r"[+-]?(?:∞|\\infty|(?:(?:math|np|numpy)\.)?(?i:infinity|inf)\b)"
NUMBER = rf"{_INFINITY}|[+-]?(?:[0-9]+/[0-9]+|[0-9]+\.?[0-9]*|\.[0-9]+)"
_TOKEN = re.compile(
    rf"""(?P<sign>[][(){{}},:])
    | (?P<infinity>[+-]?float\(['"]{_INFINITY}['"]\) | '{_INFINITY}' | "{_INFINITY}")
    | (?P<complement>1[ ]*-[ ]*[a-z](?=\s*:))
    | (?P<number>{NUMBER})
    | (?P<quoted>"(?:[^"\\\n]|\\.)*" | '[^'\n]*' | ‘[^’\n]*’ | “[^”\n]*”)
    | (?P<word>[^\W\d]\w*'*)
    | (?P<comment>\#.*)
    | (?P<other>\S)""",
    re.VERBOSE,
)


class Numeral(NamedTuple):
    """A number, which may be infinite. Like each item, it runs from `start` to `end`.

    An unknown probability has its text, `p` or `1-p`, as `unknown`, and the value 1/2.
    """

    start: int
    end: int
    value: Number
    unknown: str = ""


class Word(NamedTuple):
    """A name, with or without quotes, or the letter of an unknown."""

    start: int
    end: int
    text: str
    is_quoted: bool
    is_letter: bool = False


class Group(NamedTuple):
    """What a pair of brackets holds. Without commas, its items have spaces between them."""

    start: int
    end: int
    opener: str
    items: list["Item"]
    has_commas: bool


class Pair(NamedTuple):
    """`key: value`, where the key is a probability or a name."""

    start: int
    end: int
    key: Numeral | Word
    value: "Item"


Item: TypeAlias = Numeral | Word | Group | Pair


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def read_items(source: Source, start: int, end: int) -> list[Item]:
    """Return the items in a stretch of the text. There is at least one."""
    return _Parser(source, start, end).items_until("")[0]


def comments_in(text: str) -> list[str]:
    """Return each comment, from its `#` to the end of its line."""
    return [found[0] for found in _TOKEN.finditer(text) if found.lastgroup == "comment"]


def unexpected(source: Source, offset: int, wanted: str) -> TreeError:
    """Return the refusal of what stands at `offset`, where `wanted` should."""
    rest = source.text[offset:].partition("\n")[0]
    fault = f"has {quote(rest, _QUOTED_LENGTH)}" if rest else "ends too soon,"
    return TreeError(
        f"the tree {fault} at {source.place(offset)}; expected {wanted}. "
        "A tree looks like [[3,12,8],[2,4,6]]."
    )


def _tokens(text: str, start: int, end: int) -> Iterator[_Token]:
    """Yield the tokens, and last an empty one where they stop."""
    stop = start
    for found in _TOKEN.finditer(text, start, end):
        if found.lastgroup != "comment":
            stop = found.end()
            yield _Token(found.lastgroup or "", found[0], found.start(), stop)
    yield _Token("end", "", stop, stop)


class _Parser:
    """Reads items by recursive descent. `token` is the next one to be used."""

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.tokens = _tokens(source.text, start, end)
        self.token = next(self.tokens)
        self.depth = 0

    def take(self) -> _Token:
        taken, self.token = self.token, next(self.tokens)
        return taken

    def items_until(self, closer: str) -> tuple[list[Item], bool]:
        """Read up to a closing bracket, or the end. Also tell whether there were commas."""
        items = [self.entry()]
        has_commas = self.token.text == ","
        while self.token.text != closer:
            if has_commas and self.token.text == ",":
                self.take()
                if self.token.text == closer:
                    break
            elif has_commas or not self.starts_an_item_after(items[-1]):
                raise self.missing_separator(items, closer, has_commas)
            items.append(self.entry())
        return items, has_commas

    def starts_an_item_after(self, item: Item) -> bool:
        """Tell whether a new item begins here with no comma. In `2x` or `3-5`, none does."""
        if self.token.kind in ("sign", "other", "end"):
            return self.token.text in _CLOSER
        return self.token.start > item.end or isinstance(item, Group)

    def missing_separator(self, items: list[Item], closer: str, has_commas: bool) -> TreeError:
        if self.token.text == "," and not has_commas:
            return unexpected(self.source, items[1].start, "',' before it, as after it")
        wanted = f"',' or '{closer}'" if closer else "nothing more"
        return unexpected(self.source, self.token.start, wanted)

    def entry(self) -> Item:
        key = self.item()
        if self.token.text != ":" or not isinstance(key, Numeral | Word):
            return key
        self.take()
        value = self.item()
        return Pair(key.start, value.end, key, value)

    def item(self) -> Item:
        kind, text, start, end = self.token
        if text in _CLOSER:
            return self.group()
        if kind in ("sign", "other", "end"):
            raise unexpected(self.source, start, "a number or '['")
        self.take()
        if kind == "complement":
            return Numeral(start, end, _EVEN, unknown=f"1-{text[-1]}")
        try:
            if kind in ("infinity", "number"):
                return Numeral(start, end, _number(text))
            if kind == "quoted":
                name = json.loads(text) if text.startswith('"') else text[1:-1]
                return Word(start, end, name.strip(), is_quoted=True)
        except ValueError as error:
            cause = "a backslash in it is no JSON escape" if kind == "quoted" else error
            place = self.source.place(start)
            raise TreeError(f"{quote(text)} at {place} cannot be used: {cause}.") from None
        return Word(start, end, text, is_quoted=False, is_letter=self.source.is_letter(text))

    def group(self) -> Group:
        self.depth += 1
        if self.depth > _MOST_BRACKETS:
            raise too_deep()
        opener = self.take()
        items, has_commas = self.items_until(_CLOSER[opener.text])
        self.depth -= 1
        items = self.with_unknown_odds(items)
        return Group(opener.start, self.take().end, opener.text, items, has_commas)

    def with_unknown_odds(self, items: list[Item]) -> list[Item]:
        """Read the letter of `p: 3, 1-p: 9` as a probability. Without `1-p`, it is a name."""
        pairs = [item for item in items if isinstance(item, Pair)]
        for pair in pairs:
            if not (isinstance(pair.key, Numeral) and pair.key.unknown):
                continue
            letter = pair.key.unknown[-1]
            for other in pairs:
                if len(items) == 2 and isinstance(other.key, Word) and other.key.text == letter:
                    key = Numeral(other.key.start, other.key.end, _EVEN, unknown=letter)
                    return [other._replace(key=key) if item is other else item for item in items]
            raise TreeError(
                f"{quote(pair.key.unknown)} at {self.source.place(pair.start)} needs just one "
                f"other outcome, with probability {letter}, as in {{{letter}: 3, 1-{letter}: 9}}."
            )
        return items


def _number(text: str) -> Number:
    if text[-1].isdigit() or text.endswith("."):
        return read_number(text)
    return -INFINITY if text.count("-") == 1 else INFINITY
