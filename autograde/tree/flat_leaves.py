"""A tree as a row of leaves and a branching: `3 5 2 9` with 2 is `[[3,5],[2,9]]`."""

import re
from collections.abc import Sequence
from math import prod
from typing import TypeAlias

from autograde.errors import TreeError, quote
from autograde.tree.brackets import Group, Item, Word, read_items
from autograde.tree.drafts import MAX_DEPTH, Source, too_deep
from autograde.words import counted

# The children of every inner node, or of those on each level from the root down: 2, or "3,2,2".
Branching: TypeAlias = int | str | Sequence[int | str]


def nested_leaves(source: Source, branching: Branching) -> Group:
    """Return the leaves in a text, grouped as if it had been written with its brackets."""
    row = _leaves(source)
    for width in reversed(_widths(branching, len(row))):
        families = [row[start : start + width] for start in range(0, len(row), width)]
        row = [Group(each[0].start, each[-1].end, "[", each, True) for each in families]
    [root] = row
    assert isinstance(root, Group)
    return root


def nested_notation(text: str, branching: Branching) -> str:
    """Return a row of leaves as nested lists, for a reader that takes no branching."""
    source = Source.of(text)

    def written(item: Item) -> str:
        if isinstance(item, Group) and item.opener == "[":
            return f"[{','.join(map(written, item.items))}]"
        return source.text[item.start : item.end]

    return written(nested_leaves(source, branching))


def _leaves(source: Source) -> list[Item]:
    items = read_items(source, *source.span)
    if len(items) == 1 and isinstance(items[0], Group):
        items = items[0].items
    for item in items:
        if isinstance(item, Word) and not item.is_letter:
            raise TreeError(
                f"{quote(item.text)} at {source.place(item.start)} is no leaf. "
                "With a branching, give only the leaves' values, as in 3 5 2 9."
            )
        if isinstance(item, Group) and not (item.opener == "(" and item.has_commas):
            raise TreeError(
                f"the brackets at {source.place(item.start)} already give the tree a shape. "
                "Leave out the branching, or give only the leaves, as in 3 5 2 9."
            )
    return items


def _widths(branching: Branching, leaf_count: int) -> list[int]:
    """Return how many children the nodes on each level have, from the root down."""
    given = branching if isinstance(branching, int | str) else ",".join(map(str, branching))
    pieces = [piece.strip() for piece in str(given).split(",")]
    if pieces == ["1"] or not all(re.fullmatch("[1-9][0-9]{0,5}", piece) for piece in pieces):
        raise TreeError(
            f"the branching of a given tree cannot be {quote(str(given))}. "
            "Give a number from 2 up, or one for each level, as in 3,2,2."
        )
    if len(pieces) > MAX_DEPTH:
        raise too_deep()
    widths = [int(piece) for piece in pieces]
    needed = f"{prod(widths):,}"
    if len(widths) == 1:
        while prod(widths) < leaf_count:
            widths.append(widths[0])
        needed = f"{prod(widths[1:]):,} or {prod(widths):,}" if widths[1:] else needed
    if prod(widths) != leaf_count:
        raise TreeError(
            f"the tree has {counted(leaf_count, 'leaf', 'leaves')}, but a branching of {given} "
            f"needs {needed}. Check the leaves, or give each level's branching, as in 3,2,2."
        )
    return widths
