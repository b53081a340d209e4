"""A game tree as flat tables.

Nodes are numbered in the order of their ids: the inner nodes level by level (`N1` is 0), then the
leaves from left to right. A child's number is always above its parent's, so a loop over
`reversed(range(shape.inner))` meets children first.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import TypeAlias, cast

from autograde.tree.numbers import Number, Value, Vector, is_infinite

MAX = "max"
MIN = "min"
CHANCE = "chance"
# The players of a game that has a payoff for each player at each leaf.
LETTERS = "ABCDEFGH"

# For each inner node, the numbers of its children from left to right.
Children: TypeAlias = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Shape:
    """A tree without its leaf values: each inner node's children and player.

    Get one from `shape_of`, so that the tables below are shared.
    """

    children: Children
    players: tuple[str, ...]

    @cached_property
    def inner(self) -> int:
        """The number of inner nodes, which is also the node number of `L1`."""
        return len(self.children)

    @cached_property
    def size(self) -> int:
        """The number of nodes, leaves included."""
        return 1 + sum(map(len, self.children))

    @cached_property
    def leaf_count(self) -> int:
        return self.size - self.inner

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """Each node's id, such as `N1` or `L5`, as keys and columns have it."""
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
        """Each node's distance from the root."""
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
        """Return each inner node's children in the order that a search meets them."""
        return self.children if order == "ltr" else self._mirrored

    def finishing_order(self, order: str) -> list[int]:
        """Return the inner nodes as a depth-first search finishes them, the root last."""
        return list(_finishing_order(self.in_order(order)))

    def move_to(self, node: int) -> int:
        """Return the move at the root, from 1, under which `node` lies."""
        while self.parents[node] != 0:
            node = self.parents[node]
        return self.children[0].index(node) + 1


@lru_cache(maxsize=64)
def _finishing_order(children: Children) -> tuple[int, ...]:
    # Taking each node before its children, and the last child first, gives the order backwards.
    waiting, backwards = [0], []
    while waiting:
        node = waiting.pop()
        backwards.append(node)
        waiting += [child for child in children[node] if child < len(children)]
    return tuple(reversed(backwards))


@lru_cache(maxsize=256)
def shape_of(children: Children, players: tuple[str, ...]) -> Shape:
    """Return a shared `Shape`, so that its derived tables are worked out once for a whole class."""
    return Shape(children, players)


@dataclass(frozen=True, slots=True)
class Tree:
    """A game tree: a shape, its leaf values, and the probabilities at its chance nodes.

    `odds` has an entry for each inner node, which is `()` where a player decides. It is empty
    when there is no chance node. `labels` and `moves`, if given, hold the name of every node and of
    every move at the root; read them through `names` and `move_name`.
    """

    shape: Shape
    leaves: tuple[Value, ...]
    odds: tuple[tuple[Number, ...], ...] = ()
    labels: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """What each node is called wherever people see it. Keys and columns use `Shape.ids`."""
        return self.labels or self.shape.ids

    def move_name(self, move: int) -> str:
        """Return what a move at the root, from 1, is called. By default it is its number."""
        return self.moves[move - 1] if self.moves else str(move)

    @property
    def has_vectors(self) -> bool:
        """Whether each leaf holds a payoff for each player, in place of one number."""
        return isinstance(self.leaves[0], tuple)

    @property
    def has_infinity(self) -> bool:
        """Whether some leaf, or some payoff in one, is ∞ or -∞."""
        payoffs = chain.from_iterable(self.vectors) if self.has_vectors else self.numbers
        return any(map(is_infinite, payoffs))

    @property
    def numbers(self) -> tuple[Number, ...]:
        """The leaves of a tree that has no vectors."""
        return cast(tuple[Number, ...], self.leaves)

    @property
    def vectors(self) -> tuple[Vector, ...]:
        """The leaves of a tree that has vectors."""
        return cast(tuple[Vector, ...], self.leaves)

    def with_leaves(self, leaves: Iterable[Value]) -> "Tree":
        """Return the tree with other leaf values, and the same probabilities and names."""
        return Tree(self.shape, tuple(leaves), self.odds, self.labels, self.moves)

    def with_players(self, players: tuple[str, ...]) -> "Tree":
        """Return the tree with other players at its inner nodes, and all else the same."""
        shape = shape_of(self.shape.children, players)
        return Tree(shape, self.leaves, self.odds, self.labels, self.moves)


@dataclass(frozen=True, slots=True)
class Branch:
    """An inner node of a tree in nested form. A chance node has `odds`."""

    children: tuple["Branch | Value", ...]
    odds: tuple[Number, ...] = ()


def flatten(root: Branch, turns: Sequence[str]) -> Tree:
    """Turn a nested tree into tables. Players take `turns` down each path; chance takes none."""
    # List the inner nodes level by level, each with its turn and its first inner child's number.
    branches, turn_numbers, first_inner = [root], [0], []
    for node, branch in enumerate(branches):
        first_inner.append(len(branches))
        next_turn = turn_numbers[node] if branch.odds else turn_numbers[node] + 1
        for child in branch.children:
            if isinstance(child, Branch):
                branches.append(child)
                turn_numbers.append(next_turn)

    leaves: list[Value] = []
    children: list[list[int]] = [[] for _ in branches]

    def number_children(node: int) -> None:
        """Go depth first, so that the leaves are met from left to right."""
        next_inner = first_inner[node]
        for child in branches[node].children:
            if isinstance(child, Branch):
                children[node].append(next_inner)
                number_children(next_inner)
                next_inner += 1
            else:
                children[node].append(len(branches) + len(leaves))
                leaves.append(child)

    number_children(0)
    players = tuple(
        CHANCE if branch.odds else turns[turn % len(turns)]
        for branch, turn in zip(branches, turn_numbers, strict=True)
    )
    odds = tuple(branch.odds for branch in branches) if CHANCE in players else ()
    return Tree(shape_of(tuple(map(tuple, children)), players), tuple(leaves), odds)


def player_name(player: str) -> str:
    """Return a player as it is printed: `MAX`, `MIN`, `Chance` or a letter."""
    return "Chance" if player == CHANCE else player.upper()


def reordered(tree: Tree, leaves: Sequence[int]) -> Tree | None:
    """Return the tree with its children moved so that these nodes are its leaves from the left.

    Return None if no moving of children does that. The tree must have no chance node. Names that
    were given move with their nodes and moves.
    """
    shape, places = tree.shape, {leaf: place for place, leaf in enumerate(leaves)}
    firsts = []  # For each node, the new place of its leftmost leaf.
    for under in shape.under:
        spread = [places[leaf] for leaf in under]
        are_together = max(spread) - min(spread) + 1 == len(spread)
        if not are_together:
            return None
        firsts.append(min(spread))
    # Number the nodes afresh. `order` gathers the old inner nodes, level by level.
    order, children = [0], []
    numbers = {leaf: shape.inner + place for leaf, place in places.items()}
    for node in order:
        moved = sorted(shape.children[node], key=lambda child: firsts[child])
        for child in moved:
            if child < shape.inner:
                numbers[child] = len(order)
                order.append(child)
        children.append(tuple(numbers[child] for child in moved))
    moved_shape = shape_of(tuple(children), tuple(shape.players[node] for node in order))
    values = tuple(tree.leaves[leaf - shape.inner] for leaf in leaves)
    labels = tuple(tree.labels[node] for node in (*order, *leaves)) if tree.labels else ()
    places_of_moves = [firsts[child] for child in shape.children[0]]
    moves = tuple(name for _, name in sorted(zip(places_of_moves, tree.moves, strict=False)))
    return Tree(moved_shape, values, (), labels, moves)
