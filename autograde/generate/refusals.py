"""Requests that can be seen to be impossible without trying, each with what is possible."""

from collections.abc import Callable, Collection
from itertools import cycle, islice

from autograde.errors import RequestError, about
from autograde.generate.pattern_counts import possible_counts
from autograde.generate.request import MAX_DEPTH, Request, Span
from autograde.generate.shapes import fullest, is_fixed
from autograde.search.exhaustive import two_sides
from autograde.search.mistakes import MISTAKES, PARTS
from autograde.search.rules import Rules
from autograde.search.window_text import WINDOW_PARTS
from autograde.tree.model import CHANCE, MAX, MIN, Shape, Tree, shape_of
from autograde.words import counted, listed

# The traps that consist in missing or misplacing a cutoff, so that need one.
_NEED_A_CUT = (
    *("deep-cutoff", "root-alpha", "no-window", "stale-bound", "latest-bound", "loosened-bound"),
    *("no-pruning", "alpha-only", "beta-only", "no-leaf-cut", "leaf-cut-only", "first-test-only"),
    *("late-cut", "skip-one", "parent-cut", "trigger-pruned", "bound-as-value", "whole-node"),
    *("direct-leaves", "true-values"),
)
# The traps that show only at a third child.
_NEED_THREE_CHILDREN = ("stale-bound", "latest-bound", "first-test-only", "skip-one")


def _has_opponent(levels: list[str]) -> bool:
    return len(set(levels)) > 1


def _has_distant_opponent(levels: list[str]) -> bool:
    """Tell whether someone other than the last level's player moves two or more levels above."""
    return any(player != levels[-1] for player in levels[:-2])


def _comes_above(upper: str, lower: str, levels: list[str]) -> bool:
    return upper in levels and lower in levels[levels.index(upper) :]


def _has_inner_cut(levels: list[str]) -> bool:
    """Tell whether a node whose children are not leaves can be cut."""
    return _has_opponent(levels[:-1])


def _ends_with_two_opponents(levels: list[str]) -> bool:
    deciding = [player for player in levels if player != CHANCE]
    return deciding[-2:] == [MIN, MIN]


# What the players of the levels, from the root down, must look like for a trap to show.
_LEVEL_TESTS: dict[str, Callable[[list[str]], bool]] = {
    "high-leaf": lambda levels: set(levels) != {MAX},
    "high-average": lambda levels: len(levels) > 1 or levels[0] == MIN,
    "deep-cutoff": _has_distant_opponent,
    "alpha-only": lambda levels: _comes_above(MIN, MAX, levels),
    "early-bound": lambda levels: _comes_above(MAX, MIN, levels),
    "alternating-turns": _ends_with_two_opponents,
    "loosened-bound": _has_distant_opponent,
    "all-min": lambda levels: MAX in levels,
    "min-below-root": lambda levels: MAX in levels[1:],
    "max-below-alpha": lambda levels: levels.count(MAX) > 1,
    "min-above-beta": lambda levels: levels.count(MIN) > 1,
    "outside-window": lambda levels: len(levels) > len(set(levels)),
    "beta-only": lambda levels: _comes_above(MAX, MIN, levels),
    "one-sided-tie": lambda levels: _comes_above(MAX, MIN, levels),
    **dict.fromkeys(("sibling-bound", "leaf-cut-only", "direct-leaves"), _has_inner_cut),
}
_NEED_AN_OPPONENT = (
    *_NEED_A_CUT,
    *("reversed-test", "untested-cut", "own-bound-test", "crossed-updates", "global-bounds"),
    *("swapped-window", "returned-bound", "value-before-cut", "shifted-levels", "summed-children"),
    *("averaged-opponent", "maxn-for-paranoid", "paranoid-for-maxn", "rivals-minimise-own"),
)


def sides(shape: Shape) -> Shape:
    """Return the shape with MAX and MIN for players, as the root's player sees it."""
    if shape.players[0] in (MAX, MIN):
        return shape
    return shape_of(shape.children, two_sides(shape.players))


def refuse_impossible(request: Request) -> None:
    """Raise a `RequestError` if it is plain without trying that no tree meets the request."""
    shape = fullest(request)
    # Whether a mistake applies depends only on the kind of leaves, and on there being chance.
    leaf = 0 if request.payoffs == 1 else (0,) * request.payoffs
    odds = ((1,),) if request.chance_levels else ()
    stand_in = Tree(shape, (leaf,), odds)
    with about("traps"):
        for trap in request.traps:
            check_trap_fits(trap, request.rules, stand_in, request.parts)
            if not _may_show_in_windows(trap, request):
                _check_depth(trap, request)
                _check_width(trap, shape)
        for trap in request.shunned:
            check_trap_fits(trap, request.rules, stand_in, MISTAKES[trap].shows_on)
    wanted, most = request.leaves, shape.leaf_count
    if wanted and (wanted.low > most or (is_fixed(request) and wanted.high < most)):
        has = "has" if is_fixed(request) else "can have at most"
        raise RequestError(
            f"leaves = {wanted} is impossible: this shape {has} {most} leaves.", keys=("leaves",)
        )
    with about("values"):
        _check_values(request, shape)
    with about("pruned"):
        _check_pruned(request, shape)
    if "high-leaf" in request.traps:
        _check_high_leaf(request, shape)


def check_trap_fits(trap: str, rules: Rules, tree: Tree, parts: Collection[str]) -> None:
    """Refuse a trap that this search, or these parts, can never show."""
    mistake = MISTAKES[trap]
    if not mistake.applies(rules, tree):
        raise RequestError(f"{trap} needs {mistake.needs}. Change the kind or drop the trap.")
    if not set(parts) & set(mistake.shows_on):
        # Only alphabeta-full asks for windows, so those are named only if nothing else will do.
        usual = [part for part in mistake.shows_on if part in PARTS]
        remedy = listed(usual or mistake.shows_on, "or") + ("" if usual else " in alphabeta-full")
        raise RequestError(f"{trap} changes none of the parts that are asked. Ask for {remedy}.")
    if trap == "returned-bound" and rules.ties == "prune" and "nodes" not in parts:
        raise RequestError(
            "returned-bound changes the pruning only with ties = keep. Set that, or ask for nodes."
        )
    if trap == "bound-as-value" and rules.ties == "keep":
        raise RequestError(
            "bound-as-value needs ties = prune: under keep, a bound never equals the best value."
        )


def _may_show_in_windows(trap: str, request: Request) -> bool:
    """Tell whether a trap is left to windows, which go wrong in smaller trees than pruning does."""
    mistake, asked = MISTAKES[trap], set(request.parts)
    is_aimed_elsewhere = not asked.isdisjoint(mistake.aims_at)
    return not is_aimed_elsewhere and not asked.isdisjoint({*WINDOW_PARTS} & {*mistake.shows_on})


def _check_width(trap: str, shape: Shape) -> None:
    if trap in _NEED_THREE_CHILDREN and max(map(len, shape.children)) < 3:
        raise RequestError(f"{trap} needs a node with 3 children. Raise the branching.")


def _check_depth(trap: str, request: Request) -> None:
    """Refuse a trap that needs more levels, or other turns, than the request has."""
    # Under bounds or max-sum, a search can prune with no opponent.
    is_bounded = request.rules.prunes and not request.rules.is_alphabeta
    needs_opponent = trap in _NEED_AN_OPPONENT and not (is_bounded and trap in _NEED_A_CUT)
    if trap not in _LEVEL_TESTS and not needs_opponent:
        return
    can_show = _LEVEL_TESTS.get(trap, _has_opponent)
    turns = request.turns if request.payoffs == 1 else two_sides(request.turns)
    levels = list(islice(cycle(turns), MAX_DEPTH))
    for level in sorted(set(request.chance_levels)):
        levels.insert(level - 1, CHANCE)
    depths = range(1, MAX_DEPTH + 1)
    least = next((depth for depth in depths if can_show(levels[:depth])), None)
    if least is None:
        needs = "two opponents in a row" if trap == "alternating-turns" else "an opponent"
        example = "max,min,min" if trap == "alternating-turns" else "max,min"
        raise RequestError(f"{trap} needs {needs}, as with turns {example}.")
    if least > request.depth.high:
        raise RequestError(f"{trap} needs depth {least}, and this tree has depth {request.depth}.")


def _check_values(request: Request, shape: Shape) -> None:
    values, max_sum = request.values, request.rules.max_sum
    if max_sum is not None and values.low * request.payoffs > max_sum:
        raise RequestError(
            f"{request.payoffs} payoffs of at least {values.low} total more than max-sum. "
            "Lower the values or raise max-sum."
        )
    if values.size == 1 and request.single_best and request.branching[0].low > 1:
        raise RequestError(f"a single best move needs more than the one value {values}.")
    if "zero-start" in request.traps and request.scores.low >= 0:
        raise RequestError("zero-start needs negative leaves. Give values such as -20..20.")
    if not request.distinct:
        return
    if request.needs_ties:
        raise RequestError("the traps about ties need equal leaves. Drop distinct.")
    is_maxn = request.rules.algorithm == "maxn"
    room = values.size**request.payoffs if is_maxn else request.scores.size
    if room < shape.leaf_count and is_fixed(request):
        raise RequestError(
            f"values {values} cannot give {shape.leaf_count} distinct leaves. Widen them, as in "
            f"{values.low}..{values.low + shape.leaf_count - 1}, or drop distinct."
        )


def _check_pruned(request: Request, shape: Shape) -> None:
    rules, wanted = request.rules, request.pruned
    if wanted is None:
        return
    if not rules.prunes:
        if wanted.low > 0:
            advice = {"maxn": "Give max-sum", "expectiminimax": "Give bounds"}
            raise RequestError(
                f"{rules.algorithm} prunes nothing as it stands. "
                f"{advice.get(str(rules.algorithm), 'Use alphabeta')}, or drop pruned."
            )
        return
    if rules.is_alphabeta:
        counts = possible_counts(sides(shape), rules.order)
        if not is_fixed(request):
            counts = list(range(counts[-1] + 1))
        if not any(wanted.low <= count <= wanted.high for count in counts):
            raise RequestError(
                f"pruned = {wanted} is impossible: this shape prunes {_runs(counts)} leaves."
            )
    elif wanted.low >= shape.leaf_count:
        raise RequestError(
            f"pruned = {wanted} is impossible: this shape has {shape.leaf_count} leaves, "
            "and the search must read at least one."
        )
    if "alpha-only" in request.traps and is_fixed(request):
        _check_cut_at_max(sides(shape), wanted.high)
    for trap in request.traps:
        needs_cut = trap in _NEED_A_CUT or (trap == "tie-cutoff" and rules.ties == "prune")
        if needs_cut and wanted.high == 0 and not _may_show_in_windows(trap, request):
            raise RequestError(f"{trap} needs a cutoff. Set pruned to 1 or more.")


def _check_cut_at_max(shape: Shape, most: int) -> None:
    """Refuse if even the smallest cutoff at a MAX node prunes more than `most` leaves."""
    sizes = [
        len(shape.under[children[-1]])
        for node, children in enumerate(shape.children)
        if shape.players[node] == MAX and MIN in shape.players[:node] and len(children) > 1
    ]
    if most < (least := min(sizes, default=0)):
        raise RequestError(
            f"alpha-only needs a cutoff at a MAX node, which here prunes at least "
            f"{counted(least, 'leaf', 'leaves')}. Set pruned to {least} or more."
        )


def _runs(counts: list[int]) -> str:
    """Write sorted counts as `0 to 4`, or `0, 2 or 4 to 6`."""
    runs: list[Span] = []
    for count in counts:
        if runs and runs[-1].high == count - 1:
            runs[-1] = Span(runs[-1].low, count)
        else:
            runs.append(Span(count, count))
    return listed([str(low) if low == high else f"{low} to {high}" for low, high in runs], "or")


def _check_high_leaf(request: Request, shape: Shape) -> None:
    if request.branching[0].high < 2:
        raise RequestError("high-leaf needs a losing move. Give the root at least 2 children.")
    shape = sides(shape)
    # The fewest leaves that must stay low for a node to be worth less than the best move.
    low = [1] * shape.size
    for node in reversed(range(shape.inner)):
        below = [low[child] for child in shape.children[node]]
        low[node] = sum(below) if shape.players[node] == MAX else min(below)
    # Under MAX, a move loses by holding low leaves. Under MIN, all its leaves may be high.
    needs_low_leaves = shape.players[0] == MAX
    _, *losing = shape.children[0]
    most = sum(len(shape.under[child]) for child in losing)
    if needs_low_leaves:
        most -= sum(low[child] for child in losing)
    if request.high_leaves > most:
        raise RequestError(
            f"high-leaves = {request.high_leaves} is impossible: this shape can put at most "
            f"{counted(most, 'leaf', 'leaves')} out of reach."
        )
    widest = request.scores.size - 1
    if needs_low_leaves and not request.chance_levels:
        widest -= 1  # The lowest value is needed for them, below the root's value.
    if request.margin > widest:
        raise RequestError(
            f"margin = {request.margin} is impossible: values {request.values} allow a margin of "
            f"at most {widest}. Widen the values."
        )
