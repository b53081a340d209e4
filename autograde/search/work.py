"""What a search leaves behind, whether it was done rightly or not."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple, TypeAlias

from autograde.tree.model import Shape
from autograde.tree.numbers import Number, Value, plain

# The only floats are the two infinities, which compare exactly with every number.
Bound: TypeAlias = Number | float


class Cutoff(NamedTuple):
    """The cutoff test held at `node` after `child`. `skipped` is empty if that was the last one."""

    node: int
    child: int
    skipped: tuple[int, ...]
    high: bool
    bound: Bound


@dataclass(slots=True)
class Work:
    """The value that each node returned (None where it was never reached), and the cutoffs."""

    shape: Shape
    values: list[Value | None]
    cutoffs: list[Cutoff]
    windows: dict[int, tuple[Bound, Bound]]

    @classmethod
    def blank(cls, shape: Shape) -> "Work":
        return cls(shape, [None] * shape.size, [], {})

    @property
    def pruned(self) -> list[int]:
        """The node numbers of the leaves that were never read, from left to right."""
        if not self.cutoffs:
            return []
        values = self.values
        return [leaf for leaf in self.shape.under[0] if values[leaf] is None]


def bound_text(bound: Bound) -> str:
    if isinstance(bound, float):
        return "∞" if bound == inf else "-∞"
    return plain(bound)
