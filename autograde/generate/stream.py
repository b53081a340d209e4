"""Random choices that come out the same on every supported Python."""

import json
import secrets
from collections.abc import Sequence
from hashlib import sha256
from random import Random
from typing import TypeVar

T = TypeVar("T")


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
