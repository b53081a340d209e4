"""A tree as it was written, in the form that a drawing of it is edited in."""

import re
from contextlib import suppress
from typing import NamedTuple

from autograde.errors import TreeError
from autograde.record import Record
from autograde.tree.brackets import comments_in
from autograde.tree.drafts import Draft, Source
from autograde.tree.flat_leaves import Branching
from autograde.tree.notation import read_draft
from autograde.tree.numbers import Number, Value, plain
from autograde.tree.outline import is_outline


class SketchNode(Record, frozen=True):
    """A leaf with its `value`, or a node with `children`. All its numbers are text.

    Each child of a chance node has its `probability`. `player` is who the text says moves
    here, if it says, as in `B (MIN)`. The node begins at the character `start`.
    """

    start: int
    name: str
    player: str
    probability: str
    value: str
    children: list["SketchNode"]

    @property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    @property
    def leaf_count(self) -> int:
        return sum(child.leaf_count for child in self.children) or 1


class Sketch(NamedTuple):
    """A tree, with what stands around it: an `assignment` such as `tree = `, and `comments`.

    `payoffs` is how many numbers its fullest leaf holds.
    """

    root: SketchNode
    payoffs: int
    assignment: str
    comments: list[str]


def sketches_of(text: str, branching: Branching | None = None) -> list[Sketch]:
    """Return the ways to read a text: with capitals as names, and then as unknowns.

    A reading need not be a valid tree as a whole. A text that cannot be read has none.
    """
    sketches = []
    for has_capitals in (False, True):
        with suppress(TreeError):
            source = Source.of(text, has_capitals=has_capitals)
            root = read_draft(source, branching)
            if root.children:
                assignment = source.text[: source.span[0]].lstrip()
                sketches.append(Sketch(_node(root), _payoffs(root), assignment, _comments(source)))
    return sketches


def _node(draft: Draft, probability: str = "") -> SketchNode:
    odds = draft.unknown_odds or tuple(map(_probability_text, draft.odds))
    pairs = zip(draft.children, odds or [""] * len(draft.children), strict=True)
    children = [_node(child, chance) for child, chance in pairs]
    value = "" if children else draft.letter or _value_text(draft.value)
    return SketchNode(draft.start, draft.name, draft.player, probability, value, children)


def _probability_text(chance: Number) -> str:
    return min(str(chance), plain(chance), key=len)


def _value_text(value: Value) -> str:
    """Write a value so that it reads back: a decimal can pass the limit on a number's length."""
    if isinstance(value, tuple):
        return f"({', '.join(map(_value_text, value))})"
    decimal = plain(value)
    return decimal if len(decimal) <= len(str(value)) + 1 else str(value)


def _payoffs(draft: Draft) -> int:
    own = len(draft.value) if isinstance(draft.value, tuple) else 1
    return max([own, *map(_payoffs, draft.children)])


def _comments(source: Source) -> list[str]:
    found = re.findall("#.*", source.text) if is_outline(source) else comments_in(source.text)
    return [comment.rstrip() for comment in found]
