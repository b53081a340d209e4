"""What a kind is, and what it is told about one question of a blueprint."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct

from autograde.exam.records import SCORING_VERSION
from autograde.generate.request import Request
from autograde.generate.stream import VariantSeed
from autograde.question.model import Question, Rule
from autograde.search.mistakes import PARTS
from autograde.search.rules import Algorithm, Rules
from autograde.tree.model import Tree
from autograde.tree.notation import parse_tree
from autograde.tree.numbers import Number

SEARCH_PARTS = {part: (part,) for part in PARTS}


class Options(Struct, frozen=True, kw_only=True, rename="kebab"):
    """Base of a kind's own blueprint keys. Each needs a default."""


class Case(NamedTuple):
    """One variant before it is worded: a tree, and whatever else was chosen for it."""

    tree: Tree
    details: Mapping[str, tuple[str, ...]] = {}


class KindMistake(NamedTuple):
    """A mistake that belongs to one kind. `rate` is how often it is a trap by default."""

    text: str
    rate: Number | None = None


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
    """One question of a blueprint.

    `source` is the tree for everyone, or what to generate; None if the kind deals its own.
    Every variant sets the `traps`. `rates` are for the other traps, and for the kind's own.
    `spoils` lists the parts of the search that the asked parts depend on.
    `scoring_version` is older than the current one for a question of a stored exam.
    """

    id: str
    kind: str
    title: str | None
    text: str | None
    asks: tuple[Ask, ...]
    rules: Rules
    traps: tuple[str, ...]
    turns: str | None
    source: Case | Request | None
    spoils: tuple[str, ...] = ()
    rates: Mapping[str, Number] = field(default_factory=dict)
    options: Any = None
    credit: str = ""
    scoring_version: int = SCORING_VERSION

    @cached_property
    def asked(self) -> tuple[str, ...]:
        return tuple(ask.name for ask in self.asks)

    @property
    def is_given(self) -> bool:
        return isinstance(self.source, Case)

    @property
    def is_version_1(self) -> bool:
        """Whether to keep the wording and the keys of scoring version 1, as its exam has them."""
        return self.scoring_version == 1

    def wants(self, trap: str, lot: VariantSeed) -> bool | None:
        """Whether this variant must set the trap or must not; None if it may do either."""
        if trap in self.traps:
            return True
        return lot.falls_within(trap, self.rates[trap]) if trap in self.rates else None


def _as_it_is(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    return case


def _plain_tree(text: str, turns: str | None) -> Case:
    return Case(parse_tree(text, turns))


@dataclass(frozen=True, kw_only=True)
class Kind:
    """A form of question. `pose` turns one case into one stored question.

    - `parts` has each name that `ask` may use, with the parts of the search that it depends on.
      A trap must spoil one of those.
    - `options` are the kind's own keys, and `defaults` its values for the common ones.
    - `select` completes a drawn or given tree into a case, or turns it down with None.
      `wanted` says what it looks for. `read` takes a given tree from the notation.
    - `deal` makes the cases of a kind that has no use for generated trees.
    - `check` refuses a spec that the kind cannot serve.
    - With `is_scarce`, there may be fewer variants than students, and they then repeat.
    - Without `is_searched`, the work does not depend on what the drawn tree's values prune.
    """

    name: str
    algorithm: Algorithm
    ask: dict[str, int]
    pose: Callable[[Spec, Case], Question]
    parts: Mapping[str, tuple[str, ...]] = field(default_factory=lambda: SEARCH_PARTS)
    options: type[Options] = Options
    defaults: Mapping[str, Any] = field(default_factory=dict)
    other_algorithms: tuple[Algorithm, ...] = ()
    rule: Rule = "partial"
    mistakes: Mapping[str, KindMistake] = field(default_factory=dict)
    select: Callable[[Spec, Case, VariantSeed], Case | None] = _as_it_is
    wanted: str = ""
    read: Callable[[str, str | None], Case] = _plain_tree
    deal: Callable[[Spec, VariantSeed], Case] | None = None
    check: Callable[[Spec], None] | None = None
    is_scarce: bool = False
    is_searched: bool = True
