"""Changing one number in an answer to another that the tree shows, to make a near miss."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import TypeVar

from autograde.tree.figure import Figure
from autograde.tree.numbers import exact

T = TypeVar("T")

NUMBER = re.compile(r"-?\d+(?:[./]\d+)?")
# A game's leaves may be hidden, and are then a loss, a draw or a win.
GAME_VALUES = ("-1", "0", "1")


def leaf_numbers(figure: Figure | None) -> list[str]:
    """Return each number on the leaves once, from the lowest up."""
    leaves = figure.leaves if figure else ()
    numbers = {text for leaf in leaves for text in NUMBER.findall(leaf)}
    return sorted(numbers or GAME_VALUES, key=exact)


def renumbered(text: str, numbers: list[str]) -> Iterator[str]:
    """Yield the text with one of its numbers replaced, by the nearest of `numbers` first."""
    changes = []
    for old in NUMBER.findall(text):
        whole_number = re.compile(rf"(?<![\d./-]){re.escape(old)}(?![\d./])")
        changes += [(abs(exact(new) - exact(old)), whole_number.sub(new, text)) for new in numbers]
    for _, changed in sorted(changes):
        yield changed


def one_of(things: Sequence[T], rng: Random) -> T:
    """Draw one, using only `Random.random`, so that a seed gives the same on any Python."""
    return things[int(rng.random() * len(things))]
