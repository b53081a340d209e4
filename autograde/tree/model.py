"""A game tree as flat tables.

Nodes are numbered as they are labelled: the inner nodes level by level (`N1` is 0), then the
leaves from left to right. A child's number is always above its parent's, so a loop over
`reversed(range(shape.inner))` meets children first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeAlias, cast

from autograde.tree.numbers import Number, Value, Vector

MAX = "max"
MIN = "min"
CHANCE = "chance"
LETTERS = "ABCDEFGH"

Children: TypeAlias = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Shape:
    """Who has which children, and who moves, for each inner node. Get one from `shape_of`."""

    children: Children
    players: tuple[str, ...]

    @cached_property
    def inner(self) -> int:
        """The number of inner nodes, which is also the node number of `L1`."""
        return len(self.children)

    @cached_property
    def size(self) -> int:
        return 1 + sum(map(len, self.children))

    @cached_property
    def leaf_count(self) -> int:
        return self.size - self.inner

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """`N1`, `N2`, … and `L1`, `L2`, …, as keys and columns have them. See `Figure.names`."""
        inner = [f"N{node + 1}" for node in range(self.inner)]
        return (*inner, *(f"L{leaf + 1}" for leaf in range(self.leaf_count)))

    @cached_property
    def leaf_ids(self) -> tuple[str, ...]:
        return tuple(self.ids[leaf] for leaf in self.under[0])

    @cached_property
    def parents(self) -> tuple[int, ...]:
        """Each node's parent; -1 for the root."""
        parents = [-1] * self.size
        for node, children in enumerate(self.children):
            for child in children:
                parents[child] = node
        return tuple(parents)

    @cached_property
    def depths(self) -> tuple[int, ...]:
        depths = [0] * self.size
        for node in range(1, self.size):
            depths[node] = depths[self.parents[node]] + 1
        return tuple(depths)

    @cached_property
    def under(self) -> tuple[range, ...]:
        """The node numbers of the leaves under each node."""
        under = [range(node, node + 1) for node in range(self.size)]
        for node in reversed(range(self.inner)):
            children = self.children[node]
            under[node] = range(under[children[0]].start, under[children[-1]].stop)
        return tuple(under)

    @cached_property
    def _mirrored(self) -> Children:
        return tuple(children[::-1] for children in self.children)

    def in_order(self, order: str) -> Children:
        """Each inner node's children in the order that a search meets them."""
        return self.children if order == "ltr" else self._mirrored

    def finishing_order(self, order: str) -> list[int]:
        """The inner nodes as a depth-first search in `order` finishes them, the root last."""
        children, waiting, nodes = self.in_order(order), [0], []
        while waiting:
            nodes.append(node := waiting.pop())
            waiting += [child for child in children[node] if child < self.inner]
        return nodes[::-1]

    def move_to(self, node: int) -> int:
        """The move at the root, from 1, under which `node` lies."""
        while self.parents[node]:
            node = self.parents[node]
        return self.children[0].index(node) + 1


@lru_cache(maxsize=256)
def shape_of(children: Children, players: tuple[str, ...]) -> Shape:
    """A shared `Shape`, so that its derived tables are worked out once for a whole class."""
    return Shape(children, players)


@dataclass(frozen=True, slots=True)
class Tree:
    """A shape with its leaves, and for each inner node the odds of its children.

    `odds` is empty when there is no chance node, and holds `()` for a deciding node.
    """

    shape: Shape
    leaves: tuple[Value, ...]
    odds: tuple[tuple[Number, ...], ...] = ()

    @property
    def has_vectors(self) -> bool:
        return isinstance(self.leaves[0], tuple)

    @property
    def numbers(self) -> tuple[Number, ...]:
        """The leaves of a tree that has no vectors."""
        return cast(tuple[Number, ...], self.leaves)

    @property
    def vectors(self) -> tuple[Vector, ...]:
        """The leaves of a tree that has vectors."""
        return cast(tuple[Vector, ...], self.leaves)


@dataclass(frozen=True, slots=True)
class Branch:
    """An inner node of a tree in nested form. A chance node has `odds`."""

    children: tuple["Branch | Value", ...]
    odds: tuple[Number, ...] = ()


def flatten(root: Branch, turns: Sequence[str]) -> Tree:
    """Number a nested tree, and deal `turns` in rotation down each path. Chance takes no turn."""
    queue = [(root, 0)]
    for branch, turn in queue:
        following = turn if branch.odds else turn + 1
        queue.extend((child, following) for child in branch.children if isinstance(child, Branch))
    first_inner = [1]
    for branch, _ in queue:
        first_inner.append(first_inner[-1] + sum(isinstance(c, Branch) for c in branch.children))

    leaves: list[Value] = []
    children: list[list[int]] = [[] for _ in queue]

    def number(node: int) -> None:
        following = first_inner[node]
        for child in queue[node][0].children:
            if isinstance(child, Branch):
                children[node].append(following)
                number(following)
                following += 1
            else:
                children[node].append(len(queue) + len(leaves))
                leaves.append(child)

    number(0)
    players = tuple(CHANCE if branch.odds else turns[turn % len(turns)] for branch, turn in queue)
    odds = tuple(branch.odds for branch, _ in queue) if CHANCE in players else ()
    return Tree(shape_of(tuple(map(tuple, children)), players), tuple(leaves), odds)


def player_name(player: str) -> str:
    """`MAX`, `MIN`, `Chance` or a letter, as printed."""
    return "Chance" if player == CHANCE else player.upper()


def reordered(tree: Tree, leaves: Sequence[int]) -> Tree | None:
    """The tree with its children moved so that these nodes are its leaves from the left.

    None if no moving of children does that. It must have no chance node.
    """
    shape, places = tree.shape, {leaf: place for place, leaf in enumerate(leaves)}
    spans = [sorted(places[leaf] for leaf in under) for under in shape.under]
    if any(span[-1] - span[0] >= len(span) for span in spans):
        return None
    order, children = [0], []
    numbers = {leaf: shape.inner + place for leaf, place in places.items()}
    for node in order:
        moved = sorted(shape.children[node], key=lambda child: spans[child][0])
        for child in moved:
            if child < shape.inner:
                numbers[child] = len(order)
                order.append(child)
        children.append(tuple(numbers[child] for child in moved))
    moved_shape = shape_of(tuple(children), tuple(shape.players[node] for node in order))
    return Tree(moved_shape, tuple(tree.leaves[leaf - shape.inner] for leaf in leaves))
