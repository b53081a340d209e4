"""What a kind is, and what it is told about one question of a blueprint."""

from collections.abc import Callable
from dataclasses import dataclass

from autograde.generate.request import Request
from autograde.question.model import Question, Rule
from autograde.search.rules import Algorithm, Rules
from autograde.tree.model import Tree
from autograde.tree.numbers import Number


@dataclass(frozen=True, kw_only=True)
class Ask:
    """One entry of a question's `ask` table."""

    name: str
    points: Number
    label: str | None
    rule: Rule
    follow_through: Number
    tolerance: Number


@dataclass(frozen=True, kw_only=True, eq=False)
class Spec:
    """One question of a blueprint. `source` is the tree for everyone, or what to generate."""

    id: str
    kind: str
    title: str | None
    text: str | None
    asks: tuple[Ask, ...]
    rules: Rules
    traps: tuple[str, ...]
    turns: str | None
    source: Tree | Request

    @property
    def asked(self) -> tuple[str, ...]:
        return tuple(ask.name for ask in self.asks)


@dataclass(frozen=True, kw_only=True)
class Kind:
    """`ask` is the default `ask` table, and `pose` turns one tree into one stored question."""

    name: str
    algorithm: Algorithm
    ask: dict[str, int]
    pose: Callable[[Spec, Tree], Question]
