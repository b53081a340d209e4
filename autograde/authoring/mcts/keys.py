"""The blueprint keys of `mcts`: reading them, and refusing those that cannot be served."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Annotated, Literal

from autograde.authoring.descriptions import labelled
from autograde.authoring.key_faults import KeyFault, fault_of
from autograde.authoring.spec import Options, Spec
from autograde.errors import TreeError, quote
from autograde.generate.request import Span, SpanLike, read_span
from autograde.search.mcts import (
    DECIMALS,
    Expansion,
    FinalRule,
    Logarithm,
    Search,
    Stores,
    TieBreak,
)
from autograde.search.rules import read_exact
from autograde.tree.numbers import Number, plain
from autograde.tree.tallies import Path, Tally

MAX_ITERATIONS = 10
MAX_GENERATED_LEAVES = 18
MAX_CHILDREN = 6
MAX_LEAF_VISITS = 200
MAX_CONSTANT = 100
MAX_REWARD = 10_000
ROOT_OF_TWO = "√2"
RESULTS: dict[str, Number] = {"max": 1, "draw": Fraction(1, 2), "min": 0}

_RANGES = {"new_children": (1, 4), "places": (2, 6), "log_factor": (1, 2)}
_KEYS_FOR_GENERATING = ("branching", "leaf_visits", "unvisited")


class Keys(Options, frozen=True, kw_only=True):
    """The conventions of the search, its playouts, where it is asked about, and the trees to make.

    `selected` is a path that takes the place of selection, as child numbers from 1. `boxes` says
    at which nodes the counts are asked, and `scores_at` in which iteration the scores are.
    `unvisited` is the number of leaves that have no visit.
    """

    constant: Annotated[
        int | str,
        labelled("Exploration constant", "C: a number above 0, or sqrt(2).", is_main=True),
    ] = "1.4"
    log_factor: Annotated[
        int, labelled("Factor of the logarithm", "1 for ln N, or 2 for 2 ln N.")
    ] = 1
    logarithm: Annotated[
        Logarithm,
        labelled(
            "Logarithm",
            "The one in the UCB1 score.",
            choices={"ln": "Natural", "log2": "Base 2", "log10": "Base 10"},
        ),
    ] = "ln"
    stores: Annotated[
        Stores,
        labelled(
            "A node counts",
            "What w is in its tally.",
            choices={
                "mover": "Wins of who moved into it",
                "signed": "Their wins minus losses",
                "root": "MAX's wins",
                "single": "One player's reward",
            },
        ),
    ] = "mover"
    expansion: Annotated[
        Expansion,
        labelled(
            "Expansion",
            "What a visited leaf gets in an iteration.",
            choices={"one": "One child", "all": "All its children", "none": "Nothing"},
        ),
    ] = "one"
    new_children: Annotated[
        int, labelled("Moves at a leaf", "How many an expanded leaf has, from 1 to 4.")
    ] = 2
    tie_break: Annotated[
        TieBreak, labelled("Tie break", "Which of several equal children is selected.")
    ] = "leftmost"
    final_rule: Annotated[
        FinalRule, labelled("Final move", "How it is chosen after the last iteration.")
    ] = "most-visits"
    places: Annotated[
        int, labelled("Decimal places", "What students are told to work to, from 2 to 6.")
    ] = 3
    iterations: Annotated[
        int | None,
        labelled("Iterations", "Up to 10.", is_main=True, usual="1, or one for each playout"),
    ] = None
    playouts: Annotated[
        tuple[int | str, ...],
        labelled(
            "Playouts",
            "Each one's winner (max, min or draw) or reward, with commas.",
            usual="random",
        ),
    ] = ()
    selected: Annotated[
        tuple[int, ...],
        labelled(
            "Selected path",
            "Child numbers to back up in place of UCB1's choice, such as 1, 2, 2.",
            source="given",
        ),
    ] = ()
    scores_at: Annotated[
        int, labelled("Iteration of the scores", "The one whose scores are asked.")
    ] = 1
    boxes: Annotated[
        Literal["path", "moves", "tree"] | None,
        labelled(
            "Where counts are asked",
            "The nodes whose wins and visits students give.",
            usual="by the iterations",
            choices={
                "path": "Along the last path",
                "moves": "At the root's children",
                "tree": "In the whole tree",
            },
        ),
    ] = None
    branching: Annotated[
        int | str | tuple[int | str, ...] | None,
        labelled(
            "Branching",
            "The children at each level, from 2 to 6.",
            is_main=True,
            usual="3, 2",
            source="generated",
        ),
    ] = None
    leaf_visits: Annotated[
        SpanLike | None,
        labelled("Visits of a leaf", "A range, up to 200.", usual="2..15", source="generated"),
    ] = None
    unvisited: Annotated[
        int | None,
        labelled(
            "Unvisited leaves", "At most one under each parent.", usual="0", source="generated"
        ),
    ] = None

    @property
    def rounds(self) -> int:
        """The number of iterations."""
        return (len(self.playouts) or 1) if self.iterations is None else self.iterations

    @property
    def counted_nodes(self) -> str:
        """The `boxes`, or their default."""
        return self.boxes or ("path" if self.rounds == 1 else "moves")

    @property
    def levels(self) -> tuple[int, ...]:
        """The number of children at each level of a generated tree."""
        return _levels((3, 2) if self.branching is None else self.branching)

    @property
    def visit_span(self) -> Span:
        """The `leaf_visits`, or their default."""
        given = "2..15" if self.leaf_visits is None else self.leaf_visits
        return _visit_span(tuple(given) if isinstance(given, list) else given)

    @property
    def selected_path(self) -> Path:
        return tuple(number - 1 for number in self.selected)

    @property
    def constant_text(self) -> str:
        """The constant as the sheet has it."""
        if str(self.constant).replace(" ", "") in (ROOT_OF_TWO, "sqrt(2)", "sqrt2"):
            return ROOT_OF_TWO
        try:
            return plain(read_exact("constant", self.constant))
        except TreeError as error:
            raise KeyFault(f'{error} Give a number such as 1.4, or "sqrt(2)".') from None


@lru_cache(maxsize=64)
def _visit_span(given: object) -> Span:
    return read_span("leaf-visits", given, 1, MAX_LEAF_VISITS)


@lru_cache(maxsize=64)
def _levels(given: int | str | tuple[int | str, ...]) -> tuple[int, ...]:
    """Read a `branching`. One number outside a list is for two levels."""
    entries = given if isinstance(given, tuple) else tuple(str(given).split(","))
    if len(entries) == 1 and not isinstance(given, tuple):
        entries *= 2
    spans = [read_span("branching", entry, 2, MAX_CHILDREN) for entry in entries]
    if any(span.size > 1 for span in spans):
        raise KeyFault("branching cannot be a range in mcts. Give a number for each level.")
    levels = tuple(span.low for span in spans)
    if not levels or prod(levels) > MAX_GENERATED_LEAVES:
        raise KeyFault(
            f"branching must give from 2 to {MAX_GENERATED_LEAVES} leaves, as in [3, 2]."
        )
    return levels


@lru_cache(maxsize=64)
def search_of(spec: Spec) -> Search:
    """Return the search that a question's keys describe."""
    keys: Keys = spec.options
    return Search(
        constant=_constant(keys),
        log_factor=keys.log_factor,
        logarithm=keys.logarithm,
        stores=keys.stores,
        expansion=keys.expansion,
        new_children=keys.new_children,
        tie_break=keys.tie_break,
        final_rule=keys.final_rule,
    )


def _constant(keys: Keys) -> Decimal:
    if keys.constant_text == ROOT_OF_TWO:
        return DECIMALS.sqrt(2)
    number = read_exact("constant", keys.constant)
    if not 0 < number <= MAX_CONSTANT:
        raise KeyFault(f'constant must be above 0 and up to {MAX_CONSTANT}, or "sqrt(2)".')
    return DECIMALS.divide(number.numerator, number.denominator)


def given_results(keys: Keys) -> tuple[Number, ...]:
    """Return the results of the `playouts`, as `Search` takes them."""
    read = _reward if keys.stores == "single" else _winner
    return tuple(map(read, keys.playouts))


def _reward(given: int | str) -> Number:
    reward = read_exact("a playout's reward", given)
    if not -MAX_REWARD <= reward <= MAX_REWARD or 1000 % reward.denominator:
        raise KeyFault(f"a reward can be up to {MAX_REWARD:,} in size, with up to 3 decimals.")
    return reward


def _winner(given: int | str) -> Number:
    if str(given).lower() not in RESULTS:
        raise KeyFault(
            f'a playout cannot be {quote(str(given))}. Give its winner: "max", "min" or "draw". '
            'For rewards, set stores = "single".'
        )
    return RESULTS[str(given).lower()]


def check_keys(spec: Spec, given: Tally | None) -> None:
    """Refuse keys that are out of range, or that do not suit each other or the `given` tree."""
    keys: Keys = spec.options
    if spec.turns:
        raise KeyFault("turns does not apply to mcts, where MAX moves first. Remove it.", "turns")
    for name, (least, most) in _RANGES.items():
        _check_range(name.replace("_", "-"), getattr(keys, name), least, most)
    with fault_of("constant"):
        search_of(spec)
    _check_playouts(keys)
    if given is None:
        _check_generating(keys)
        return
    for name in _KEYS_FOR_GENERATING:
        if getattr(keys, name) is not None:
            key = name.replace("_", "-")
            raise KeyFault(f"{key} is for generated trees. Remove it, or remove tree.", key)
    _check_totals(keys, given)
    if keys.selected:
        _check_selected(spec, given)


def _check_range(key: str, number: int, least: int, most: int) -> None:
    if not least <= number <= most:
        raise KeyFault(f"{key} must be from {least} to {most}.", key)


def _check_playouts(keys: Keys) -> None:
    if len(keys.playouts) > MAX_ITERATIONS:
        raise KeyFault(f"playouts is over the limit of {MAX_ITERATIONS}. Give fewer.", "playouts")
    _check_range("iterations", keys.rounds, 1, MAX_ITERATIONS)
    if len(keys.playouts) not in (0, keys.rounds):
        message = "playouts needs one result for each iteration. Remove iterations."
        raise KeyFault(message, "playouts")
    with fault_of("playouts"):
        given_results(keys)
    if not 1 <= keys.scores_at <= keys.rounds:
        message = f"scores-at must be from 1 to the number of iterations, which is {keys.rounds}."
        raise KeyFault(message, "scores-at")


def _check_generating(keys: Keys) -> None:
    if keys.selected:
        raise KeyFault("selected goes with a given tree. Remove it, or give tree.", "selected")
    with fault_of("branching"):
        levels = keys.levels
    # Every parent keeps a visited child, so that all the inner nodes have scores.
    _check_range("unvisited", keys.unvisited or 0, 0, prod(levels[:-1]))
    with fault_of("leaf-visits"):
        span = keys.visit_span
    if span.high < 3:
        raise KeyFault("leaf-visits must reach 3, or the trees are too alike.", "leaf-visits")


def _check_totals(keys: Keys, root: Tally) -> None:
    if keys.stores == "single":
        return
    for _, node in root.walk():
        least = -node.visits if keys.stores == "signed" else 0
        if not least <= node.total <= node.visits:
            raise KeyFault(
                f"the node {node.text} needs a total from {least} to {node.visits}. Correct it, or "
                'set stores to "signed" for sums of +1 and -1, or to "single" for rewards.',
                "tree",
            )


def _check_selected(spec: Spec, root: Tally) -> None:
    keys: Keys = spec.options
    if keys.rounds > 1:
        raise KeyFault("selected is for one iteration. Remove it, or give one playout.", "selected")
    node = root
    for depth, number in enumerate(keys.selected):
        if not 1 <= number <= len(node.children) or (depth and not node.visits):
            message = f"selection cannot go from {node.text} to a child {number}. Correct the path."
            raise KeyFault(message, "selected")
        node = node.children[number - 1]
    if node.children and node.visits:
        message = f"selected stops at {node.text}. Go on to a leaf or an unvisited node."
        raise KeyFault(message, "selected")
    if not set(spec.asked) <= {"wins", "visits", "final-move"}:
        message = "with selected, nothing is scored. Ask only for wins, visits or final-move."
        raise KeyFault(message, "selected")
