"""The text form of a tree: `[[3, 5], {1/2: 2, 1/2: 9}]`, `[(7,3,0), (2,0,8)]`."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from math import lcm
from typing import TYPE_CHECKING, Any, cast

from autograde.errors import TreeError, quote
from autograde.remedies import Message, Remedy
from autograde.tree.model import LETTERS, MAX, MIN, Branch, Shape, Tree, flatten
from autograde.tree.numbers import Number, Value, read_number

if TYPE_CHECKING:
    from lark import Lark, Token, UnexpectedInput

MAX_TEXT = 1_000_000
MAX_DEPTH = 50
MAX_NODES = 100_000
MAX_DENOMINATOR_DIGITS = 60
_QUOTED_LENGTH = 12

_GRAMMAR = r"""
?start: node
?node: decision | chance | vector | number | unknown
decision: "[" node ("," node)* ","? "]"
chance: OPEN number ":" node ("," number ":" node)* ","? "}"
vector: "(" number ("," number)+ ")"
number: NUMBER
unknown: /[a-z]/
OPEN: "{"
NUMBER: /[+-]?([0-9]+\/[0-9]+|[0-9]+\.?[0-9]*|\.[0-9]+)/
%ignore /\s+/
"""
_EXPECTED = {
    "NUMBER": "a number",
    "LSQB": "'['",
    "COMMA": "','",
    "COLON": "':'",
    "RSQB": "']'",
    "RBRACE": "'}'",
    "RPAR": "')'",
}
# A letter that is a whole leaf, so not the x of 2x or -x.
_UNKNOWN = re.compile(r"(?<=[\[,:\s])[a-z](?=\s*[,\]}])")
_MINUS_SIGNS = str.maketrans("−–－", "---")


class _Builder:
    """Lark calls these as it completes each rule of the grammar."""

    def decision(self, items: list[Branch | Value]) -> Branch:
        return Branch(tuple(items))

    def chance(self, items: list[Any]) -> Branch:
        opening_brace, *alternating = items
        odds, outcomes = tuple(alternating[::2]), tuple(alternating[1::2])
        place = f"the chance node at character {opening_brace.start_pos + 1}"
        if min(odds) <= 0:
            raise TreeError(f"{place} has a probability of {min(odds)}. Each must be above 0.")
        _limit_denominators(odds)
        if sum(odds) != 1:
            raise TreeError(
                f"the probabilities of {place} add up to {sum(odds)}. "
                "Make them add up to 1; write a third as 1/3."
            )
        return Branch(outcomes, odds)

    def vector(self, items: list[Number]) -> Value:
        return tuple(items)

    def number(self, items: list["Token"]) -> Number:
        [token] = items
        try:
            return read_number(str(token))
        except ValueError as error:
            raise TreeError(f"{_place(token)} cannot be used: {error}.") from None

    def unknown(self, items: list["Token"]) -> Value:
        [token] = items
        raise TreeError(
            Message(
                f"{_place(token)} is an unknown leaf. Put a number in its place, or ",
                Remedy.ASK_RANGE,
                ".",
            )
        )


def _place(token: "Token") -> str:
    return f"{quote(token)} at character {(token.start_pos or 0) + 1}"


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", transformer=cast(Any, _Builder()))


def parse_tree(text: str, turns: str | None = None) -> Tree:
    """Read a tree. `turns` is the repeating order of the deciding players, as in `max,min`."""
    root = _read(text.translate(_MINUS_SIGNS))
    # Who can play depends on the leaves, so look at those first, with any player.
    tree = flatten(root, (MAX,))
    payoff_count = _payoff_count(tree)
    payoffs = [n for leaf in tree.vectors for n in leaf] if tree.has_vectors else tree.numbers
    _limit_denominators([*payoffs, *(chance for odds in tree.odds for chance in odds)])
    return flatten(root, read_turns(turns, payoff_count))


def _payoff_count(tree: Tree) -> int:
    """Return how many numbers each leaf holds, which must be the same for all."""
    sizes = [len(leaf) if isinstance(leaf, tuple) else 1 for leaf in tree.leaves]
    for leaf, size in enumerate(sizes):
        if size != sizes[0]:
            raise TreeError(
                f"L1 and L{leaf + 1} hold different numbers of payoffs ({sizes[0]} and {size}). "
                "Give every leaf one number, or one payoff for each player."
            )
    if sizes[0] > len(LETTERS):
        raise TreeError(f"a leaf has {sizes[0]} payoffs. The limit is {len(LETTERS)} players.")
    return sizes[0]


def parse_with_unknown(text: str, turns: str | None = None) -> tuple[Tree, str, frozenset[int]]:
    """Read a tree that has one letter in place of some leaves.

    Return the tree with 0 for the letter, the letter, and the positions of its leaves.
    """
    letters = sorted(set(_UNKNOWN.findall(text)))
    # The unknown's leaves are those that differ when it is read as 0 and as 1.
    zero, one = (parse_tree(_UNKNOWN.sub(digit, text), turns) for digit in "01")
    if len(letters) != 1:
        raise TreeError(f"the tree has {len(letters)} unknowns. Write one, as in [2,[x,1]].")
    pairs = enumerate(zip(zero.leaves, one.leaves, strict=True))
    return zero, letters[0], frozenset(position for position, (a, b) in pairs if a != b)


def _read(text: str) -> Branch:
    from lark import UnexpectedInput

    _limit_size(text)
    try:
        root: object = _parser().parse(text)
    except UnexpectedInput as error:
        raise _syntax_error(text, error) from None
    if not isinstance(root, Branch):
        raise TreeError("this is a single leaf. Put the root's children in brackets, as in [3,5].")
    return root


def _syntax_error(text: str, error: "UnexpectedInput") -> TreeError:
    """Say where Lark stopped and what it expected. Its errors differ in what they hold."""
    allowed = getattr(error, "accepts", None) or getattr(error, "allowed", None) or ()
    wanted = " or ".join(word for name, word in _EXPECTED.items() if name in allowed)
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        fault = "ends too soon"
    else:
        position = error.pos_in_stream or 0
        fault = f"has {quote(text[position:], _QUOTED_LENGTH)} at character {position + 1}"
    return TreeError(
        f"the tree {fault}; expected {wanted or 'nothing more'}. "
        "A tree looks like [[3,12,8],[2,4,6]]."
    )


def _limit_size(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise TreeError(f"the tree is over the limit of {MAX_TEXT:,} characters.")
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", text):
        depth += 1 if bracket.group() in "[{" else -1
        if depth > MAX_DEPTH:
            raise TreeError(f"the tree is deeper than the limit of {MAX_DEPTH} levels.")
    # Outside vectors, every node but the root follows a comma or an opening bracket.
    without_vectors = re.sub(r"\([^()]*\)", "", text)
    nodes = 1 + sum(without_vectors.count(symbol) for symbol in ",[{")
    if nodes > MAX_NODES:
        raise TreeError(f"the tree is over the limit of {MAX_NODES:,} nodes.")


def _limit_denominators(numbers: Sequence[Number]) -> None:
    common = 1
    for denominator in {number.denominator for number in numbers}:
        common = lcm(common, denominator)
        if common > 10**MAX_DENOMINATOR_DIGITS:
            raise TreeError(
                "the common denominator of the fractions is over the limit of "
                f"{MAX_DENOMINATOR_DIGITS} digits. Use simpler fractions."
            )


def read_turns(text: str | None, payoffs: int) -> tuple[str, ...]:
    """Read the order of play for leaves of `payoffs` numbers each. None gives the usual order."""
    known = (MAX, MIN) if payoffs == 1 else tuple(LETTERS[:payoffs])
    if text is None:
        return known
    by_spelling = {name.lower(): name for name in known}
    names = [name.strip() for name in text.split(",")]
    for name in names:
        if name.lower() not in by_spelling:
            leaves = "one number" if payoffs == 1 else f"{payoffs} payoffs"
            raise TreeError(
                f"turns names the player {quote(name)}, but with {leaves} at each leaf the "
                f"players are {', '.join(known)}. Write turns such as {','.join(known)}."
            )
    return tuple(by_spelling[name.lower()] for name in names)


def write_tree(tree: Tree) -> str:
    """Return the notation that `parse_tree` reads back. It does not hold the turns."""
    leaves: tuple[object, ...] = tree.leaves
    if tree.has_vectors:
        leaves = tuple([f"({','.join(map(str, vector))})" for vector in tree.vectors])
    return _template(tree.shape, tree.odds) % leaves


@lru_cache(maxsize=64)
def _template(shape: Shape, odds: tuple[tuple[Number, ...], ...]) -> str:
    """Return the notation with `%s` for each leaf. A class's trees often share it."""
    texts = ["%s"] * shape.size
    for node in reversed(range(shape.inner)):
        children = [texts[child] for child in shape.children[node]]
        if odds and odds[node]:
            pairs = zip(odds[node], children, strict=True)
            texts[node] = "{" + ", ".join(f"{chance}: {child}" for chance, child in pairs) + "}"
        else:
            texts[node] = f"[{','.join(children)}]"
    return texts[0]
