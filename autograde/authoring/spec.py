"""What a kind of question is, and what it is told about one question of a blueprint."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, get_args

from msgspec import Struct

from autograde.authoring.descriptions import Description
from autograde.catalogues import Language
from autograde.errors import RequestError
from autograde.exam.records import SCORING_VERSION
from autograde.generate.request import Request
from autograde.generate.stream import VariantSeed
from autograde.language import ENGLISH
from autograde.question.lesson import Lesson
from autograde.question.model import Question, Rule
from autograde.search.mistakes import PARTS
from autograde.search.rules import Algorithm, Rules
from autograde.tree.model import Tree
from autograde.tree.names import NO_NAMING, Naming
from autograde.tree.notation import parse_tree
from autograde.tree.numbers import Number

# The `Kind.parts` of a kind whose items are just the results of its search.
SEARCH_PARTS = {part: (part,) for part in PARTS}


class Options(Struct, frozen=True, kw_only=True, rename="kebab"):
    """Base class for a kind's own blueprint keys. Each key is a field with a default."""


class Case(NamedTuple):
    """One variant before it is worded: its tree, if it has one, and all else that was chosen.

    The `details` are stored with the key, so they are text.
    """

    tree: Tree | None = None
    details: Mapping[str, tuple[str, ...]] = {}

    @classmethod
    def of(cls, **details: object) -> "Case":
        """Return a case with no tree, in which each detail is one value, kept as text."""
        return cls(None, {name: (str(value),) for name, value in details.items()})

    def detail(self, name: str) -> str:
        """Return a detail that is one value."""
        [value] = self.details[name]
        return value

    def within(self, bounds: tuple[Number, Number] | None) -> "Case":
        """Return the case with any stand-in for an unknown leaf moved inside the bounds.

        The detail `unknown` lists the positions of such leaves.
        """
        if not (bounds and "unknown" in self.details) or self.required_tree.has_vectors:
            return self
        low, high = bounds
        tree, positions = self.required_tree, set(map(int, self.details["unknown"]))
        leaves = [
            min(max(leaf, low), high) if position in positions else leaf
            for position, leaf in enumerate(tree.numbers)
        ]
        return self._replace(tree=tree.with_leaves(leaves))

    @property
    def required_tree(self) -> Tree:
        """The tree, for a kind that always has one."""
        if self.tree is None:
            raise ValueError("this needs a case with a tree")
        return self.tree


class KindMistake(NamedTuple):
    """A mistake that belongs to one kind.

    `text` completes "A student with this mistake ...". `rate` is the share of variants that set it
    as a trap, unless the blueprint says otherwise. Without a `lesson`, feedback has only the `why`
    of its prediction. Unless it `is_trap`, it is only recognised, and no blueprint can ask for it.
    """

    text: str
    rate: Number | None = None
    lesson: Lesson | None = None
    is_trap: bool = True


@dataclass(frozen=True, kw_only=True)
class Ask:
    """One entry of a question's `ask` table: an item to include, and how it is scored."""

    name: str
    points: Number
    label: str | None
    rule: Rule
    follow_through: Number
    tolerance: Number
    guess_penalty: Number = 0


class SameTree(NamedTuple):
    """Says that a question is on the trees that are generated for an earlier `question`.

    It puts chance in place of the players at `chance_levels`, with equal odds or drawn ones.
    """

    question: str
    chance_levels: tuple[int, ...] = ()
    has_drawn_odds: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Spec:
    """One question of a blueprint, checked and with its defaults filled in.

    - `source` is the tree for everyone, or what to generate; None if the kind deals its own cases.
    - `traps` are set by every variant. `rates` are for the other traps, and for the kind's own.
      Of those, the `default_traps` are not named by the blueprint.
    - `spoils` lists the results of the search that the asked items depend on.
    - `options` holds the kind's own keys, and `credit` says where a given tree comes from.
    - `scoring_version` may be older than the current one for a question of a stored exam.
    - With `is_markdown`, all that the instructor wrote for it is Markdown.
    - `conventions_text`, if given, is printed in place of the kind's conventions.
    - `further_parts` are the instructor's own questions that follow its items.
    - Each student gets one of a `pool`, whose specs have the same id and their own `member` name.
      The spec that holds the pool is otherwise like the first of them.
    - With `is_drill` just one item is wanted, even of a part that is usually numbered into several.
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
    default_traps: tuple[str, ...] = ()
    options: Any = None
    credit: str = ""
    scoring_version: int = SCORING_VERSION
    language: Language = ENGLISH
    is_markdown: bool = False
    conventions_text: str | None = None
    naming: Naming = NO_NAMING
    topic: str = ""
    same_tree: SameTree | None = None
    further_parts: tuple["Spec", ...] = ()
    pool: tuple["Spec", ...] = ()
    member: str = ""
    is_drill: bool = False

    @cached_property
    def asked(self) -> tuple[str, ...]:
        """The names of the asked items, in order."""
        return tuple(ask.name for ask in self.asks)

    @property
    def is_given(self) -> bool:
        """Whether the blueprint gives one tree for everyone."""
        return isinstance(self.source, Case)

    @property
    def given_tree(self) -> Tree | None:
        """The tree that the blueprint gives for everyone, if it does."""
        return self.source.tree if isinstance(self.source, Case) else None

    @property
    def greatest_depth(self) -> int:
        """How deep its trees go at most. They must be given or generated, and not dealt."""
        if self.given_tree:
            return max(self.given_tree.shape.depths)
        assert self.request
        return self.request.depth.high

    @property
    def request(self) -> Request | None:
        """What the trees must be like, if they are generated."""
        return self.source if isinstance(self.source, Request) else None

    @property
    def is_version_1(self) -> bool:
        """Whether to keep the wording and the keys of scoring version 1, as its exam has them."""
        return self.scoring_version == 1

    def wants(self, trap: str, lot: VariantSeed) -> bool | None:
        """Return whether this variant must set the trap or must not; None if it may do either."""
        if trap in self.traps:
            return True
        return lot.falls_within(trap, self.rates[trap]) if trap in self.rates else None


class Written(NamedTuple):
    """What a question says before any default is filled in. `given` is its tree, if it has one."""

    options: Any
    given: Case | None
    algorithm: str | None
    has_bounds: bool


class Implied(NamedTuple):
    """The search and the parts that suit what is `Written`, in place of the kind's usual ones."""

    algorithm: Algorithm
    ask: dict[str, int]


@dataclass(frozen=True)
class BatchPose:
    """A kind's `pose` that takes each of its steps for many cases at once, which is faster."""

    pose_all: Callable[[Spec, Sequence[Case]], list[Question]]

    def __call__(self, spec: Spec, case: Case) -> Question:
        [question] = self.pose_all(spec, [case])
        return question


def _accept_any(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    return case


def _read_plain_tree(text: str, turns: str | None) -> Case:
    return Case(parse_tree(text, turns))


@dataclass(frozen=True, kw_only=True)
class Kind:
    """A form of question, such as `minimax`: how its variants are chosen and worded.

    Every kind has these:

    - `ask` gives the items that are asked by default, with their points.
    - `pose` turns one case into one stored question, usually by calling `assemble`.
    - `parts` has each item that may be asked, with the results of the search that it depends on.
      A trap must spoil one of those. It defaults to a search's items, or else to those of `ask`.
    - `options` declares the kind's own blueprint keys, and `defaults` its values for common ones.
    - `mistakes` are its own named mistakes, and `rule` its default scoring rule.
    - `check` refuses a spec that the kind cannot serve, by raising an `AutogradeError`.
    - `description` has its name, its purpose and its parts in plain words, for the editor.
    - `forms` are other kinds of the same name and keys, whose parts need other trees.

    Its cases come in one of two ways. Either `deal` makes them, with or without a tree, or they
    are trees for the `algorithm`, generated or given. A kind with no `algorithm` must deal.
    For generated and given trees:

    - `select` completes a tree into a case, or turns it down with None. `wanted` says what it
      looks for. `read` takes a given tree from the notation.
    - `other_algorithms` may be chosen by the blueprint in place of `algorithm`.
    - `implied` may return other defaults for `algorithm` and `ask`, to suit the other keys.
    - `shares_trees` is false if it hides or replaces the leaves, and so cannot have `same-tree`.
    - `is_searched` is false if a student's work does not depend on what the tree's values prune.

    With `is_scarce` there may be fewer variants than students, and they then repeat. That holds
    for every kind that deals. With `is_own` the instructor writes the whole question, so it is no
    fault if many students have the same variant. With `reads_trees`, a kind that deals may also be
    given a `tree`, which goes through `read` and `select`.
    """

    name: str
    algorithm: Algorithm | None = None
    ask: dict[str, int]
    pose: Callable[[Spec, Case], Question]
    parts: Mapping[str, tuple[str, ...]] = field(default_factory=lambda: SEARCH_PARTS)
    options: type[Options] = Options
    defaults: Mapping[str, Any] = field(default_factory=dict)
    other_algorithms: tuple[Algorithm, ...] = ()
    rule: Rule = "partial"
    mistakes: Mapping[str, KindMistake] = field(default_factory=dict)
    select: Callable[[Spec, Case, VariantSeed], Case | None] = _accept_any
    wanted: str = ""
    read: Callable[[str, str | None], Case] = _read_plain_tree
    deal: Callable[[Spec, VariantSeed], Case] | None = None
    check: Callable[[Spec], None] | None = None
    forms: tuple["Kind", ...] = ()
    implied: Callable[[Written], Implied | None] | None = None
    is_scarce: bool = False
    is_searched: bool = True
    is_own: bool = False
    reads_trees: bool = False
    shares_trees: bool = True
    description: Description = field(default_factory=Description)

    @property
    def traps(self) -> dict[str, KindMistake]:
        """Those of its `mistakes` that a blueprint may set as traps."""
        return {name: mistake for name, mistake in self.mistakes.items() if mistake.is_trap}

    def for_items(self, items: Collection[str]) -> "Kind":
        """Return the form of this kind that asks these items. Refuse items of different forms."""
        asked = [
            (form, own[0])
            for form in (self, *self.forms)
            if (own := [item for item in items if item in form.parts])
        ]
        if len(asked) > 1:
            (_, first), (_, second), *_ = asked
            raise RequestError(
                f"{first} and {second} need different trees. Ask them in two questions."
            )
        return asked[0][0] if asked else self

    def __post_init__(self) -> None:
        if self.algorithm is None and self.deal is None:
            raise ValueError(f"the kind {self.name} needs an algorithm, or a deal function")
        if self.algorithm not in (None, *get_args(Algorithm)):
            raise ValueError(f"the algorithm must be one of {', '.join(get_args(Algorithm))}")
        if not isinstance(self.ask, dict):
            raise ValueError(f"the ask of the kind {self.name} must give each item's points")
        if not all(isinstance(mistake, KindMistake) for mistake in self.mistakes.values()):
            raise ValueError(f"each mistake of the kind {self.name} must be a KindMistake")
        if not issubclass(self.options, Options):
            raise ValueError(f"the options of the kind {self.name} must be a subclass of Options")
        # The class is frozen, so the defaults that depend on other fields are set in this way.
        asks_of_a_search = self.algorithm is not None and self.ask.keys() <= SEARCH_PARTS.keys()
        if self.parts is SEARCH_PARTS and not asks_of_a_search:
            object.__setattr__(self, "parts", dict.fromkeys(self.ask, ()))
        if self.deal:
            object.__setattr__(self, "is_scarce", True)
