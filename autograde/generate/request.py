"""What the trees must be like: the options as users write them, and the checked request."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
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

SpanLike: TypeAlias = int | str | list[int]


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
    """The options of `autograde generate`. A span is a number, `"LO..HI"` or `[LO, HI]`.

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
    """Constraints with every default filled in. `parts` are what a trap may show on.

    `distinct` is None when the leaves should differ as far as the range and the traps allow.
    Every tree sets the `traps` and none the `shunned`; `rates` are for traps that only some set.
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

    @property
    def scores(self) -> Span:
        """The range of the numbers that the search compares."""
        if self.rules.payoff == "own":
            return self.values
        (low, high), others = self.values, self.payoffs - 1
        return Span(low - others * high, high - others * low)

    @property
    def needs_ties(self) -> bool:
        """Whether some leaves must be equal. Chance and max-sum can tie without that."""
        tied = {"tie-cutoff", "bound-as-value"} & set(self.traps)
        return self.distinct is False or (bool(tied) and self.rules.is_alphabeta)


def read_span(key: str, given: object, least: int, most: int) -> Span:
    low, high = read_ends(key, given)
    if not (isinstance(low, int) and isinstance(high, int)):
        raise RequestError(f"{key} takes whole numbers, not {quote(str(given))}.")
    if low < least or high > most:
        raise RequestError(f"{key} must be from {least:,} to {most:,}, not {Span(low, high)}.")
    return Span(low, high)


def read_traps(traps: Iterable[str], others: Iterable[str] = ()) -> dict[str, Number]:
    """The rate of each trap. `others` are names that may be used beside the usual ones."""
    known, rates = [*MISTAKES, *others], dict[str, Number]()
    for trap in traps:
        name, has_rate, written = (piece.strip() for piece in trap.partition("="))
        check_trap_names((name,), known)
        rate = read_exact(f"the rate of {name}", written.removesuffix("%")) if has_rate else 1
        rate = simplest(Fraction(rate, 100)) if written.endswith("%") else rate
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
        shunned=tuple(trap for trap, rate in rates.items() if not rate),
        high_leaves=given.high_leaves or 1,
        margin=given.margin or 1,
        leaves=None if given.leaves is None else read_span("leaves", given.leaves, 1, MAX_LEAVES),
    )


def _levels(given: Constraints, rules: Rules) -> tuple[tuple[Span, ...], Span]:
    usual = (3, 2) if rules.algorithm in ("minimax", "alphabeta") else (2, 3)
    written = usual[0] if given.branching is None else given.branching
    entries = written if isinstance(written, list) else str(written).split(",")
    levels = tuple(read_span("branching", entry, 1, MAX_BRANCHING) for entry in entries)
    default_depth = len(levels) if len(levels) > 1 else usual[1]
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
            "Lower the branching or the depth."
        )
    if depth.size > 1 and all(level.high == 1 for level in levels[: depth.high - 1]):
        raise RequestError("a ragged tree needs a branching of at least 2 above its last level.")
    return levels, depth


def _payoffs(given: Constraints, rules: Rules) -> int:
    names = {name.strip().upper() for name in (given.turns or "A").split(",")}
    two_sided = rules.algorithm == "paranoid" and rules.payoff == "own" and names <= {"MAX", "MIN"}
    if rules.algorithm not in ("paranoid", "maxn") or two_sided:
        if given.players is not None:
            raise RequestError("players applies to payoff vectors: use maxn or paranoid.")
        return 1
    if given.players is not None:
        return read_span("players", given.players, 2, len(LETTERS)).low
    return max([3, *(number for number, letter in enumerate(LETTERS, 1) if letter in names)])


def _chance_levels(given: Constraints, rules: Rules, depth: Span) -> tuple[int, ...]:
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
    promised = rules.bounds or (None if rules.max_sum is None else (0, rules.max_sum))
    allowed = promised and Span(ceil(promised[0]), floor(promised[1]))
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
    if rules.algorithm in ("paranoid", "maxn") and leaves <= 9:
        return Span(0, 9)
    if leaves <= 16:
        return Span(-9, 20) if rules.algorithm in ("minimax", "alphabeta") else Span(0, 20)
    return Span(1, 50 if leaves <= 32 else 99 if leaves <= 99 else 999 if leaves <= 999 else 9999)


def check_trap_names(traps: tuple[str, ...], known: Sequence[str] = tuple(MISTAKES)) -> None:
    for trap in traps:
        if trap not in known:
            raise RequestError(f"there is no trap {quote(trap)}. {suggest(trap, known)}")
