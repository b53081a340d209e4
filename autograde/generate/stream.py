"""Random choices that come out the same on every supported Python."""

import json
import secrets
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from math import floor
from random import Random
from typing import NamedTuple, TypeVar

from autograde.time_limit import check_time
from autograde.tree.numbers import Number

T = TypeVar("T")

# Variants take turns among at most this many options. Among more, each draws at random.
_LONGEST_ROUND = 100
# A sample from at most this many numbers lists them all, which is faster.
_SHORT_RANGE = 200
_SEED_BYTES = 16


def new_seed() -> str:
    """Return a seed that a student cannot guess."""
    return secrets.token_hex(10)


class _SparsePool(dict[int, int]):
    """The numbers from `low` up, by position, holding only those that have been replaced."""

    def __init__(self, low: int) -> None:
        self.low = low

    def __missing__(self, position: int) -> int:
        return self.low + position


class Stream:
    """A source of random choices, fixed by names such as a seed, a student and a question.

    `fraction()` gives a number from 0 up to 1. Only `Random.random` is promised to be stable
    between versions, so all else is built on it.
    """

    def __init__(self, *names: str | int) -> None:
        check_time()
        digest = sha256(json.dumps(names).encode()).digest()
        self.fraction = Random(int.from_bytes(digest[:_SEED_BYTES])).random

    def below(self, count: int) -> int:
        """Draw a whole number from 0 to `count - 1`."""
        return int(self.fraction() * count)

    def between(self, low: int, high: int) -> int:
        """Draw a whole number from `low` to `high`, both included."""
        return low + int(self.fraction() * (high - low + 1))

    def choice(self, items: Sequence[T]) -> T:
        """Draw one of the items."""
        return items[floor(self.fraction() * len(items))]

    def sample(self, low: int, high: int, count: int) -> list[int]:
        """Draw `count` different numbers from `low` to `high`, in random order."""
        fraction, size, chosen = self.fraction, high - low + 1, []
        # A Fisher-Yates shuffle, stopped early: the last number left fills each gap.
        pool = list(range(low, high + 1)) if count <= size <= _SHORT_RANGE else _SparsePool(low)
        for left in range(size, size - count, -1):
            pick = floor(fraction() * left)
            chosen.append(pool[pick])
            pool[pick] = pool[left - 1]
        return chosen

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """Return the items in random order."""
        return [items[index] for index in self.sample(0, len(items) - 1, len(items))]


def dealt(names: tuple[str, ...], number: int, count: int) -> int:
    """Return an option below `count` for variant `number`.

    Each round of `count` variants gets every option once, in an order that `names` decide.
    """
    round_number, place = divmod(number, count)
    return _round(names, round_number, count)[place]


@lru_cache(maxsize=256)
def _round(names: tuple[str, ...], round_number: int, count: int) -> tuple[int, ...]:
    return tuple(Stream(*names, round_number).sample(0, count - 1, count))


class VariantSeed(NamedTuple):
    """Everything that fixes the random choices of one variant.

    `names` starts with the student. `number` is the variant's place in its class, if it has one.
    A `redraw` asks for another variant, and an `attempt` for another try at the same one.
    """

    seed: str
    names: tuple[str, ...]
    number: int | None = None
    redraw: int = 0
    attempt: int = 0

    @property
    def shared_names(self) -> tuple[str, ...]:
        """The names after the student's, which the whole class shares."""
        return self.names[1:]

    def stream(self, purpose: str) -> Stream:
        """Return this variant's stream for one purpose, which no other purpose disturbs."""
        return Stream(self.seed, *self.names, self.redraw, self.attempt, purpose)

    def turn(self, purpose: str, count: int) -> int:
        """Return a number below `count` that no redraw changes. Numbered variants take turns."""
        if self.number is None or count > _LONGEST_ROUND:
            return Stream(self.seed, *self.names, "turn", purpose).below(count)
        return dealt((self.seed, "turn", purpose, *self.shared_names), self.number, count)

    def falls_within(self, purpose: str, rate: Number) -> bool:
        """Tell whether this variant is among the share `rate` that is chosen for a purpose."""
        return self.turn(purpose, rate.denominator) < rate.numerator
