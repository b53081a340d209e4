"""Random choices that come out the same on every supported Python."""

import json
import secrets
from collections.abc import Sequence
from hashlib import sha256
from random import Random
from typing import NamedTuple, TypeVar

from autograde.tree.numbers import Number

T = TypeVar("T")

_LONGEST_ROUND = 100


def new_seed() -> str:
    """A seed that a student cannot guess."""
    return secrets.token_hex(10)


class Stream:
    """The choices for one list of names, such as a seed, a student and a question.

    Only `Random.random` is promised to be stable between versions, so all else is built on it.
    """

    def __init__(self, *names: str | int) -> None:
        digest = sha256(json.dumps(names).encode()).digest()
        self.fraction = Random(int.from_bytes(digest[:16])).random

    def below(self, count: int) -> int:
        return int(self.fraction() * count)

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int(self.fraction() * (high - low + 1))

    def choice(self, items: Sequence[T]) -> T:
        return items[int(self.fraction() * len(items))]

    def sample(self, low: int, high: int, count: int) -> list[int]:
        """`count` different numbers from `low` to `high`, in random order."""
        fraction, moved, chosen = self.fraction, dict[int, int](), []
        for last in range(high - low, high - low - count, -1):
            pick = int(fraction() * (last + 1))
            chosen.append(low + moved.get(pick, pick))
            moved[pick] = moved.get(last, last)
        return chosen

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return [items[index] for index in self.sample(0, len(items) - 1, len(items))]


class VariantSeed(NamedTuple):
    """Names one variant: `names` starts with its student, and numbered ones have a `number`.

    A `redraw` asks for another variant, and an `attempt` for another try at the same one.
    """

    seed: str
    names: tuple[str, ...]
    number: int | None = None
    redraw: int = 0
    attempt: int = 0

    def stream(self, purpose: str) -> Stream:
        return Stream(self.seed, *self.names, self.redraw, self.attempt, purpose)

    def turn(self, purpose: str, count: int) -> int:
        """A number below `count` that no redraw changes. Numbered variants take each in turn."""
        if self.number is None or count > _LONGEST_ROUND:
            return Stream(self.seed, *self.names, "turn", purpose).below(count)
        deal = Stream(self.seed, "turn", purpose, *self.names[1:], self.number // count)
        return deal.shuffled(range(count))[self.number % count]

    def falls_within(self, purpose: str, rate: Number) -> bool:
        """True for the share `rate` of variants."""
        return self.turn(purpose, rate.denominator) < rate.numerator
