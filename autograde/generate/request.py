"""What the trees must be like: the options as users write them, and the checked request."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, prod
from typing import NamedTuple, TypeAlias

from autograde.errors import RequestError, quote, suggest
from autograde.search.mistakes import MISTAKES
from autograde.search.rules import Rules, read_ends, read_exact
from autograde.tree.model import LETTERS
from autograde.tree.notation import read_turns
from autograde.tree.numbers import Number, simplest

MAX_LEAVES = 1024
MAX_BRANCHING = 32
MAX_DEPTH = 12
MAX_VALUE = 1_000_000
MAX_RATED_TRAPS = 4

# By default the leaves of a large tree run from 1 to a round number that lets them all differ.
# For each size of tree: the most leaves, and the highest value.
_HIGHEST_VALUES = ((32, 50), (99, 99), (999, 999), (MAX_LEAVES, 9999))
_USUAL_PLAYERS = 3

SpanLike: TypeAlias = int | str | list[int]
# The names of two mistakes.
Pair: TypeAlias = tuple[str, str]


class Span(NamedTuple):
    """Whole numbers from `low` to `high`, both included."""

    low: int
    high: int

    @property
    def size(self) -> int:
        return self.high - self.low + 1

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}..{self.high}"


@dataclass(frozen=True, kw_only=True)
class Constraints:
    """What a user asks of generated trees. A span is a number, `"LO..HI"` or `[LO, HI]`.

    A trap is a mistake's name, or `"NAME=RATE"` to set it on only that share of the trees.
    """

    branching: int | str | list[int | str] | None = None
    depth: SpanLike | None = None
    values: SpanLike | None = None
    distinct: bool | None = None
    pruned: SpanLike | None = None
    single_best: bool = True
    traps: tuple[str, ...] = ()
    high_leaves: int | None = None
    margin: int | None = None
    turns: str | None = None
    players: int | None = None
    chance_levels: tuple[int, ...] | None = None
    leaves: SpanLike | None = None


@dataclass(frozen=True, kw_only=True)
class Request:
    """Checked constraints, with every default filled in.

    `parts` are what a trap may show on, and `payoffs` is how many numbers each leaf holds.
    `distinct` is None when the leaves should differ as far as the range and the traps allow.
    Every tree sets the `traps` and none the `shunned`; `rates` are for traps that only some set.
    Once those are settled for one tree, `rated` names them.
    The two mistakes of each pair in `told_apart` give different answers. With `asks_move`,
    that is not bought by keeping some move from ever being the best.
    """

    rules: Rules
    parts: tuple[str, ...]
    branching: tuple[Span, ...]
    depth: Span
    chance_levels: tuple[int, ...]
    turns: tuple[str, ...]
    payoffs: int
    values: Span
    distinct: bool | None
    pruned: Span | None
    single_best: bool
    traps: tuple[str, ...]
    high_leaves: int
    margin: int
    rates: tuple[tuple[str, Number], ...] = ()
    shunned: tuple[str, ...] = ()
    leaves: Span | None = None
    told_apart: tuple[Pair, ...] = ()
    asks_move: bool = False
    rated: tuple[str, ...] = ()

    @cached_property
    def scores(self) -> Span:
        """The range of the numbers that the search compares."""
        if self.rules.payoff == "own":
            return self.values
        (low, high), others = self.values, self.payoffs - 1
        return Span(low - others * high, high - others * low)

    @cached_property
    def needs_ties(self) -> bool:
        """Whether some leaves must be equal. Chance and max-sum can tie without that."""
        tied = {"tie-cutoff", "one-sided-tie", "bound-as-value"} & set(self.traps)
        return self.distinct is False or (bool(tied) and self.rules.is_alphabeta)


def read_span(key: str, given: object, least: int, most: int) -> Span:
    """Read the setting `key` as a span, which must lie from `least` to `most`."""
    low, high = read_ends(key, given)
    if not (isinstance(low, int) and isinstance(high, int)):
        raise RequestError(f"{key} takes whole numbers, not {quote(str(given))}.")
    if low < least or high > most:
        raise RequestError(f"{key} must be from {least:,} to {most:,}, not {Span(low, high)}.")
    return Span(low, high)


def read_traps(traps: Iterable[str], others: Iterable[str] = ()) -> dict[str, Number]:
    """Read `NAME` or `NAME=RATE` for each trap. `others` are allowed beside the usual names."""
    known, rates = [*MISTAKES, *others], dict[str, Number]()
    for trap in traps:
        name, has_rate, written = (piece.strip() for piece in trap.partition("="))
        check_trap_names((name,), known)
        rate = read_exact(f"the rate of {name}", written.removesuffix("%")) if has_rate else 1
        if written.endswith("%"):
            rate = simplest(Fraction(rate, 100))
        if not 0 <= rate <= 1:
            raise RequestError(f"the rate of {name} must be from 0 to 1, as in 0.5 or 2/3.")
        if rates.setdefault(name, rate) != rate:
            raise RequestError(f"{name} is given two rates. Keep one.")
    if sum(0 < rate < 1 for rate in rates.values()) > MAX_RATED_TRAPS:
        raise RequestError(f"at most {MAX_RATED_TRAPS} traps can have a rate. Drop one.")
    return rates


def make_request(given: Constraints, rules: Rules, parts: tuple[str, ...]) -> Request:
    """Fill in the defaults, and refuse options that are malformed or past a limit."""
    rates = read_traps(given.traps)
    branching, depth = _levels(given, rules)
    payoffs = _payoffs(given, rules)
    for key, number in (("high-leaves", given.high_leaves), ("margin", given.margin)):
        if number is not None and "high-leaf" not in rates:
            raise RequestError(f"{key} belongs to the high-leaf trap. Ask for that trap too.")
        if number is not None and number < 1:
            raise RequestError(f"{key} must be at least 1.")
    return Request(
        rules=rules,
        parts=parts,
        branching=branching,
        depth=depth,
        chance_levels=_chance_levels(given, rules, depth),
        turns=read_turns(given.turns, payoffs),
        payoffs=payoffs,
        values=_values(given, rules, prod(level.high for level in branching)),
        distinct=given.distinct,
        pruned=None if given.pruned is None else read_span("pruned", given.pruned, 0, MAX_VALUE),
        single_best=given.single_best,
        traps=tuple(trap for trap, rate in rates.items() if rate == 1),
        rates=tuple((trap, rate) for trap, rate in rates.items() if 0 < rate < 1),
        shunned=tuple(trap for trap, rate in rates.items() if rate == 0),
        high_leaves=given.high_leaves or 1,
        margin=given.margin or 1,
        leaves=None if given.leaves is None else read_span("leaves", given.leaves, 1, MAX_LEAVES),
        asks_move="move" in parts,
    )


def _levels(given: Constraints, rules: Rules) -> tuple[tuple[Span, ...], Span]:
    """Return the branching of each level, and the depth."""
    if rules.algorithm in ("minimax", "alphabeta"):
        usual_branching, usual_depth = 3, 2
    else:
        usual_branching, usual_depth = 2, 3
    written = usual_branching if given.branching is None else given.branching
    entries = written if isinstance(written, list) else str(written).split(",")
    levels = tuple(read_span("branching", entry, 1, MAX_BRANCHING) for entry in entries)
    default_depth = len(levels) if len(levels) > 1 else usual_depth
    depth = read_span("depth", default_depth if given.depth is None else given.depth, 1, MAX_DEPTH)
    if len(levels) == 1:
        levels *= depth.high
    if len(levels) != depth.high:
        raise RequestError(
            f"branching lists {len(levels)} levels but depth is {depth}. Give one entry for each "
            "level, or write a range as LO..HI."
        )
    if (leaves := prod(level.high for level in levels)) > MAX_LEAVES:
        raise RequestError(
            f"this shape can have {leaves:,} leaves, over the limit of {MAX_LEAVES:,}. "
            "Lower the branching or the depth.",
            keys=("branching",),
        )
    if depth.size > 1 and all(level.high == 1 for level in levels[: depth.high - 1]):
        raise RequestError("a ragged tree needs a branching of at least 2 above its last level.")
    return levels, depth


def _payoffs(given: Constraints, rules: Rules) -> int:
    """Return how many numbers each leaf holds."""
    names = {name.strip().upper() for name in (given.turns or "A").split(",")}
    two_sided = rules.algorithm == "paranoid" and rules.payoff == "own" and names <= {"MAX", "MIN"}
    if rules.algorithm not in ("paranoid", "maxn") or two_sided:
        if given.players is not None:
            raise RequestError("players applies to payoff vectors: use maxn or paranoid.")
        return 1
    if given.players is not None:
        return read_span("players", given.players, 2, len(LETTERS)).low
    named = [number for number, letter in enumerate(LETTERS, 1) if letter in names]
    return max([_USUAL_PLAYERS, *named])


def _chance_levels(given: Constraints, rules: Rules, depth: Span) -> tuple[int, ...]:
    """Return the levels that hold chance nodes, counting the root as level 1."""
    if rules.algorithm != "expectiminimax":
        if given.chance_levels is not None:
            raise RequestError("chance-levels applies to expectiminimax. Leave it out.")
        return ()
    if depth.high < 2:
        raise RequestError("expectiminimax needs depth 2: a player's move, then a chance node.")
    levels = given.chance_levels or tuple(range(2, depth.high + 1, 2))
    if not all(2 <= level <= depth.high for level in levels):
        raise RequestError(f"chance-levels must be from 2 to {depth.high}; the root is level 1.")
    return levels


def _values(given: Constraints, rules: Rules, leaves: int) -> Span:
    """Return the range of the leaves, for a tree that has at most this many."""
    allowed = _promised_values(rules)
    key = "bounds" if rules.bounds else "max-sum"
    if given.values is not None:
        values = read_span("values", given.values, -MAX_VALUE, MAX_VALUE)
        if allowed and (values.low < allowed.low or values.high > allowed.high):
            raise RequestError(f"values {values} go outside {key}. Keep them within {allowed}.")
        return values
    if allowed is not None:
        if allowed.size < 1:
            raise RequestError(f"{key} leaves no whole number for a leaf. Widen it.")
        return read_span(key, list(allowed), -MAX_VALUE, MAX_VALUE)
    return _usual_values(rules, leaves)


def _promised_values(rules: Rules) -> Span | None:
    """Return the whole numbers that `bounds` or `max_sum` allow, if either is set."""
    if rules.bounds:
        low, high = rules.bounds
        return Span(ceil(low), floor(high))
    if rules.max_sum is not None:
        return Span(0, floor(rules.max_sum))
    return None


def _usual_values(rules: Rules, leaves: int) -> Span:
    """Return the default range of the leaves. A small tree gets small numbers."""
    if rules.algorithm in ("paranoid", "maxn") and leaves <= 9:
        return Span(0, 9)
    if leaves <= 16:
        return Span(-9, 20) if rules.algorithm in ("minimax", "alphabeta") else Span(0, 20)
    return Span(1, next(highest for most, highest in _HIGHEST_VALUES if leaves <= most))


def check_trap_names(traps: tuple[str, ...], known: Sequence[str] = tuple(MISTAKES)) -> None:
    """Refuse a trap that is not `known`, suggesting one that is."""
    for trap in traps:
        if trap not in known:
            raise RequestError(f"there is no trap {quote(trap)}. {suggest(trap, known)}")
