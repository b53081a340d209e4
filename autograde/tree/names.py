"""Instructors' own names for the nodes of a tree, and for the moves at its root."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, islice, product
from string import ascii_uppercase
from typing import Literal, NamedTuple

from autograde.errors import TreeError, quote
from autograde.tree.model import Shape, Tree
from autograde.words import counted

MAX_NAME_LENGTH = 20


class Naming(NamedTuple):
    """How a question names its trees. Where it gives no names, a tree keeps those that it has.

    `labels` lists the inner nodes level by level, and then perhaps the leaves.
    """

    labels: Literal["letters"] | tuple[str, ...] = ()
    moves: tuple[str, ...] = ()


NO_NAMING = Naming()


def named(tree: Tree, naming: Naming) -> Tree:
    """Return a tree under these names. Raise `TreeError` if they do not suit it."""
    if not any(naming):
        return tree
    labels = _labels(tree.shape, naming.labels) if naming.labels else tree.labels
    moves = naming.moves or tree.moves
    check_names(tree.shape, labels, moves)
    return replace(tree, labels=labels, moves=moves)


@lru_cache(maxsize=64)
def _labels(shape: Shape, given: Literal["letters"] | tuple[str, ...]) -> tuple[str, ...]:
    if given == "letters":
        words = (word for length in count(1) for word in product(ascii_uppercase, repeat=length))
        return tuple(islice(map("".join, words), shape.size))
    if len(given) not in (shape.inner, shape.size):
        leaves = counted(shape.leaf_count, "leaf", "leaves")
        raise TreeError(
            f"labels has {counted(len(given), 'name')}, but the tree has "
            f"{counted(shape.inner, 'inner node')} and {leaves}. "
            f"Give {shape.inner} or {shape.size} names: the inner nodes level by level, "
            "then the leaves."
        )
    return (*given, *shape.ids[len(given) :])


@lru_cache(maxsize=64)
def check_names(shape: Shape, labels: tuple[str, ...], moves: tuple[str, ...]) -> None:
    """Refuse names that cannot be printed, or that would let a typed answer mean two things.

    `labels` has a name for every node or for none, and `moves` likewise for the root's moves.
    """
    children = shape.children[0]
    if moves and len(moves) != len(children):
        raise TreeError(
            f"moves has {counted(len(moves), 'name')}, but the root has "
            f"{counted(len(children), 'move')}. Give one name for each."
        )
    _check_distinct(labels, "nodes")
    _check_distinct(moves, "moves")
    ids = {node_id.casefold(): node_id for node_id in shape.ids}
    for name, own_id in zip(labels, shape.ids, strict=False):
        if ids.get(name.casefold(), own_id) != own_id:
            raise TreeError(
                f"{own_id} cannot be called {quote(name)}, which is the id of another node, "
                "and answers may use ids. Choose another name."
            )
    # A move may be answered by its name, its number, or the node that it leads to.
    for move, child in enumerate(children, 1):
        spellings = {
            str(move),
            shape.ids[child].casefold(),
            (labels or shape.ids)[child].casefold(),
        }
        for other, name in enumerate(moves, 1):
            if other != move and name.casefold() in spellings:
                raise TreeError(
                    f"move {other} cannot be called {quote(name)}, which in an answer means "
                    f"move {move}. Choose another name."
                )


def _check_distinct(names: Sequence[str], what: str) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if not (name and name == name.strip() and name.isprintable()):
            raise TreeError(f"{quote(name)} cannot be a name. Write it on one line, unpadded.")
        if len(name) > MAX_NAME_LENGTH:
            raise TreeError(
                f"the name {quote(name)} is over the limit of {MAX_NAME_LENGTH} characters."
            )
        if (earlier := seen.get(name.casefold())) is not None:
            reason = "" if earlier == name else f" and {quote(earlier)}, and answers ignore case"
            raise TreeError(f"two {what} have the name {quote(name)}{reason}. Rename one.")
        seen[name.casefold()] = name
