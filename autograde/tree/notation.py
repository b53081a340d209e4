"""A tree to and from text: `[[3, 5], {1/2: 2, 1/2: 9}]`, `[(7,3,0), (2,0,8)]`, and other forms.

`parse_tree` reads every form. It tells them apart, has `nested.py`, `outline.py` or
`flat_leaves.py` make a draft, and checks what holds for them all.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from autograde.errors import TreeError, quote
from autograde.remedies import Message, Remedy
from autograde.tree.brackets import Group, read_items, unexpected
from autograde.tree.drafts import MAX_DENOMINATOR_DIGITS as MAX_DENOMINATOR_DIGITS
from autograde.tree.drafts import MAX_DEPTH as MAX_DEPTH
from autograde.tree.drafts import MAX_TEXT as MAX_TEXT
from autograde.tree.drafts import Draft, Source, limit_denominators
from autograde.tree.flat_leaves import Branching, nested_leaves
from autograde.tree.model import (
    CHANCE,
    LETTERS,
    MAX,
    MIN,
    Branch,
    Shape,
    Tree,
    flatten,
    player_name,
)
from autograde.tree.names import check_names
from autograde.tree.nested import nested_draft, two_of_one_name
from autograde.tree.numbers import Number, Value
from autograde.tree.outline import is_outline, outline_draft

MAX_NODES = 100_000

_Odds: TypeAlias = tuple[tuple[Number | str, ...], ...]


class _Reading(NamedTuple):
    """A tree, with 0 for any unknown, and the drafts of its leaves and its inner nodes in order."""

    tree: Tree
    leaves: list[Draft]
    inner: list[Draft]


class Lettered(NamedTuple):
    """A tree with at most one unknown, whose `letter` is otherwise empty.

    `positions` are those of its unknown leaves, which hold 0. `edges` holds the nodes that chance
    reaches with the unknown probability, for which the tree has 1/2.
    """

    tree: Tree
    letter: str
    positions: frozenset[int]
    edges: frozenset[int]


def parse_tree(
    text: str, turns: str | None = None, *, branching: Branching | None = None, first_line: int = 1
) -> Tree:
    """Read a tree in any notation, with the names that it gives its nodes.

    `turns` is the repeating order of the deciding players, as in `max,min`. With `branching`, the
    text holds only the leaves. A refusal counts lines from `first_line`.
    """
    source = Source.of(text, first_line)
    tree, leaves = _read_with_known_odds(source, turns, branching)
    for leaf in leaves:
        if leaf.letter:
            raise TreeError(
                Message(
                    f"{quote(leaf.letter)} at {source.place(leaf.start)} is an unknown leaf. "
                    "Quote it if it is a name, put a number in its place, or ",
                    Remedy.ASK_RANGE,
                    ".",
                )
            )
    return tree


def parse_with_unknown(
    text: str, turns: str | None = None, *, branching: Branching | None = None, first_line: int = 1
) -> tuple[Tree, str, frozenset[int]]:
    """Read a tree that has one letter in place of some leaves.

    Return the tree with 0 for the letter, the letter, and the positions of its leaves. Capitals
    are names of nodes if the tree then has an unknown, and are otherwise unknowns themselves.
    """

    def read(*, has_capitals: bool) -> tuple[Tree, dict[str, frozenset[int]]]:
        source = Source.of(text, first_line, has_capitals=has_capitals)
        tree, leaves = _read_with_known_odds(source, turns, branching)
        return tree, _positions_of_letters(leaves)

    try:
        tree, unknowns = read(has_capitals=False)
    except TreeError as with_names:
        try:
            tree, unknowns = read(has_capitals=True)
        except TreeError:
            raise with_names from None
    if not unknowns:
        with suppress(TreeError):
            lettered, capitals = read(has_capitals=True)
            if len(capitals) == 1:
                tree, unknowns = lettered, capitals
    if len(unknowns) != 1:
        raise not_one_unknown(len(unknowns))
    [(letter, positions)] = unknowns.items()
    return tree, letter, positions


def parse_with_unknowns(
    text: str, turns: str | None = None, *, branching: Branching | None = None, first_line: int = 1
) -> tuple[Tree, dict[str, frozenset[int]]]:
    """Read a tree that has any letters, of either case, in place of some leaves.

    Return the tree with 0 for them, and the positions of each letter's leaves, leftmost first.
    """
    source = Source.of(text, first_line, has_capitals=True)
    tree, leaves = _read_with_known_odds(source, turns, branching)
    return tree, _positions_of_letters(leaves)


def parse_lettered(text: str, turns: str | None = None) -> Lettered:
    """Read a tree that may have one letter, either at leaves or as in `{p: 3, 1-p: 9}`."""
    tree, leaves, inner = _read(Source.of(text), turns, None)
    at_leaves, on_edges = _positions_of_letters(leaves), dict[str, set[int]]()
    for draft, children in zip(inner, tree.shape.children, strict=True):
        for written, child in zip(draft.unknown_odds, children, strict=False):
            if written.isalpha():
                on_edges.setdefault(written, set()).add(child)
    letters = [*at_leaves, *on_edges]
    if len(letters) > 1:
        raise not_one_unknown(len(letters))
    letter = "".join(letters)
    positions, edges = at_leaves.get(letter, ()), on_edges.get(letter, ())
    return Lettered(tree, letter, frozenset(positions), frozenset(edges))


def not_one_unknown(count: int) -> TreeError:
    """Return the refusal of a tree that should have one unknown, and has this many."""
    return TreeError(f"the tree has {count} unknowns. Write one, as in [2,[x,1]].")


def _positions_of_letters(leaves: list[Draft]) -> dict[str, frozenset[int]]:
    positions: dict[str, set[int]] = {}
    for position, leaf in enumerate(leaves):
        if leaf.letter:
            positions.setdefault(leaf.letter, set()).add(position)
    return {letter: frozenset(places) for letter, places in positions.items()}


def _read_with_known_odds(
    source: Source, turns: str | None, branching: Branching | None
) -> tuple[Tree, list[Draft]]:
    tree, leaves, inner = _read(source, turns, branching)
    for draft in inner:
        if draft.unknown_odds:
            raise TreeError(
                f"the chance node at {source.place(draft.start)} has an unknown probability. "
                "Put numbers in its place, or set the tree in a question of the kind unknown."
            )
    return tree, leaves


def _read(source: Source, turns: str | None, branching: Branching | None) -> _Reading:
    _limit_nodes(_least_nodes(source.text))
    root = read_draft(source, branching)
    if not root.children:
        raise TreeError("this is a single leaf. Put the root's children in brackets, as in [3,5].")
    inner = [root]
    for draft in inner:
        inner += [child for child in draft.children if child.children]
    leaves: list[Draft] = []
    nested = _nested(root, leaves)
    _limit_nodes(len(inner) + len(leaves))
    assert isinstance(nested, Branch)
    tree = flatten(nested, read_turns(turns, _payoff_count(leaves)))
    payoffs = [n for leaf in tree.vectors for n in leaf] if tree.has_vectors else tree.numbers
    limit_denominators([*payoffs, *(chance for odds in tree.odds for chance in odds)])
    drafts = inner + leaves
    _check_players(tree.shape, drafts, source)
    return _Reading(replace(tree, labels=_labels(tree.shape, drafts, source)), leaves, inner)


def _least_nodes(text: str) -> int:
    """Count the nodes of a tree that has no names, so that a huge one need not be read first."""
    if re.search(r"[^\W\d]|['\"]", text):
        return 0
    # Outside vectors, every node but the root follows a comma or an opening bracket.
    without_vectors = re.sub(r"\([^()]*\)", "", text)
    return 1 + sum(without_vectors.count(sign) for sign in ",[{")


def _limit_nodes(count: int) -> None:
    if count > MAX_NODES:
        raise TreeError(f"the tree is over the limit of {MAX_NODES:,} nodes.")


def read_draft(source: Source, branching: Branching | None) -> Draft:
    """Return the root of a tree in any notation, before the tree is checked as a whole."""
    if branching is not None:
        return nested_draft(nested_leaves(source, branching), source)
    if is_outline(source):
        return outline_draft(source)
    root, *others = read_items(source, *source.span)
    if others and isinstance(root, Group):
        raise unexpected(source, others[0].start, "nothing more")
    if others:
        raise TreeError(
            f"the row that starts at {source.place(root.start)} has no shape. "
            "Give its branching, or put each node's children in brackets, as in [[3,5],[2,9]]."
        )
    return nested_draft(root, source)


def _nested(draft: Draft, leaves: list[Draft]) -> Branch | Value:
    """Return a draft in the form that `flatten` takes, and add its leaves to `leaves`."""
    if not draft.children:
        leaves.append(draft)
        return draft.value
    return Branch(tuple([_nested(child, leaves) for child in draft.children]), draft.odds)


def _payoff_count(leaves: list[Draft]) -> int:
    """Return how many numbers each leaf holds, which must be the same for all."""
    sizes = [len(leaf.value) if isinstance(leaf.value, tuple) else 1 for leaf in leaves]
    for position, size in enumerate(sizes):
        if size != sizes[0]:
            first, other = leaves[0].name or "L1", leaves[position].name or f"L{position + 1}"
            raise TreeError(
                f"{first} and {other} hold different numbers of payoffs ({sizes[0]} and {size}). "
                "Give every leaf one number, or one payoff for each player."
            )
    if sizes[0] > len(LETTERS):
        raise TreeError(f"a leaf has {sizes[0]} payoffs. The limit is {len(LETTERS)} players.")
    return sizes[0]


def _check_players(shape: Shape, drafts: list[Draft], source: Source) -> None:
    """Refuse a node at which the text names one player, and the turns give another."""
    for draft, player in zip(drafts, shape.players, strict=False):
        if draft.player not in ("", player):
            remedy = "Give turns that agree with the tree, such as min,max."
            if CHANCE in (draft.player, player):
                remedy = "Only a chance node has braces or probabilities, as in {1/2: 3, 1/2: 5}."
            raise TreeError(
                f"the node at {source.place(draft.start)} is called {player_name(draft.player)}, "
                f"but would be searched as {player_name(player)}. {remedy}"
            )


def _labels(shape: Shape, drafts: list[Draft], source: Source) -> tuple[str, ...]:
    """Return every node's name, or none if the text gives none. A node with none keeps its id."""
    starts: dict[str, int] = {}
    for draft in drafts:
        if draft.name and starts.setdefault(draft.name, draft.start) != draft.start:
            raise two_of_one_name(draft.name, source, *sorted((starts[draft.name], draft.start)))
    if not starts:
        return ()
    labels = tuple(draft.name or own_id for draft, own_id in zip(drafts, shape.ids, strict=True))
    check_names(shape, labels, ())
    return labels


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
    """Return the notation that `parse_tree` reads back. It holds no turns and no names."""
    leaves: tuple[object, ...] = tree.leaves
    if tree.has_vectors:
        leaves = tuple(map(_leaf_text, tree.leaves))
    return _template(tree.shape, tree.odds) % leaves


def write_with_texts(
    shape: Shape, leaves: Sequence[str], odds: tuple[tuple[str, ...], ...] = ()
) -> str:
    """Return the notation of a tree whose leaves and probabilities are texts, such as letters."""
    return _template(shape, odds) % tuple(leaves)


def write_named_tree(tree: Tree) -> str:
    """Return the notation with any names of nodes in it, as in `("A",[("B",3),("C",5)])`."""
    if not tree.labels:
        return write_tree(tree)
    shape = tree.shape
    texts = [""] * shape.inner + [_leaf_text(leaf) for leaf in tree.leaves]
    for node in reversed(range(shape.size)):
        if node < shape.inner:
            texts[node] = _inner_text(node, texts, shape, tree.odds)
        if tree.labels[node] != shape.ids[node]:
            texts[node] = f"({json.dumps(tree.labels[node], ensure_ascii=False)},{texts[node]})"
    return texts[0]


def _leaf_text(leaf: Value) -> str:
    return f"({','.join(map(str, leaf))})" if isinstance(leaf, tuple) else str(leaf)


def _inner_text(node: int, texts: list[str], shape: Shape, odds: _Odds) -> str:
    """Return the notation of an inner node, given that of its children among `texts`."""
    children = [texts[child] for child in shape.children[node]]
    if odds and odds[node]:
        pairs = zip(odds[node], children, strict=True)
        return "{" + ", ".join(f"{chance}: {child}" for chance, child in pairs) + "}"
    return f"[{','.join(children)}]"


@lru_cache(maxsize=64)
def _template(shape: Shape, odds: _Odds) -> str:
    """Return the notation with `%s` for each leaf. A class's trees often share it."""
    texts = ["%s"] * shape.size
    for node in reversed(range(shape.inner)):
        texts[node] = _inner_text(node, texts, shape, odds)
    return texts[0]
