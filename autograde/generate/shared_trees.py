"""Drawing one tree that meets the requests of several questions at once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from autograde.generate.even_ranks import with_even_ranks
from autograde.generate.generator import Generator
from autograde.generate.leaves import draw_odds, nudge
from autograde.generate.request import Request
from autograde.generate.request_checks import Shortfall, shortfalls
from autograde.generate.stream import Stream, VariantSeed
from autograde.search.solution import Solution, solve_tree
from autograde.time_limit import check_time
from autograde.tree.model import CHANCE, Tree, shape_of
from autograde.tree.numbers import Number

# So many trees are tried as they are drawn, since those look most natural. Later ones are improved.
_PLAIN_DRAWS = 12
_CLIMBING_STEPS_PER_LEAF = 15
# After so many draws the traps may give the same answers, since the other demands come first.
_DRAWS_TO_TELL_APART = 16
# After so many draws the best move may change, in case nothing can be made of it.
_DRAWS_PER_MOVE = 60
# A step of this size goes past any redraw that callers ask for.
_REDRAW_STEP = 1000


class Demand(NamedTuple):
    """What one question asks of the tree, once chance is put in at its `chance_levels`."""

    question: str
    request: Request
    chance_levels: tuple[int, ...] = ()
    has_drawn_odds: bool = False


def with_chance_at(levels: Sequence[int], tree: Tree, stream: Stream | None = None) -> Tree:
    """Return the tree with chance nodes at these levels, counting the root as level 1.

    Their probabilities are drawn from `stream`, or are equal if there is none.
    """
    if not levels:
        return tree
    depths = tree.shape.depths
    players = tuple(
        CHANCE if depths[node] + 1 in levels else player
        for node, player in enumerate(tree.shape.players)
    )
    shape = shape_of(tree.shape.children, players)
    if stream:
        return replace(tree, shape=shape, odds=draw_odds(shape, stream))
    odds = tuple(
        (Fraction(1, len(children)),) * len(children) if player == CHANCE else ()
        for children, player in zip(shape.children, players, strict=True)
    )
    return replace(tree, shape=shape, odds=odds)


class SharedTrees:
    """The source of the trees that some questions share.

    Trees are drawn for the demand that is hardest to meet by luck, which is called the lead, and
    are then held to all of them. `missed` counts the constraints that the draws have failed on.
    """

    def __init__(self, demands: Sequence[Demand]) -> None:
        if any(demand.request.needs_ties for demand in demands):
            demands = [_allowing_ties(demand) for demand in demands]
        if any(demand.request.asks_move for demand in demands):
            # No question may keep a move from being the best, if another asks which one is.
            demands = [d._replace(request=replace(d.request, asks_move=True)) for d in demands]
        self._demands = demands
        on_the_tree_itself = [demand for demand in demands if not demand.chance_levels]
        self._lead = max(_with_least_max_sum(on_the_tree_itself), key=_hardness)
        self._generators = {demand.question: Generator(demand.request) for demand in demands}
        self.missed: Counter[str] = Counter()

    def draws(self, variant: VariantSeed) -> Iterator[list[Tree] | None]:
        """Yield, without end, each question's view of a tree that suits all, or None for a miss."""
        demands = [
            demand._replace(request=self._generators[demand.question].settled(variant))
            for demand in self._demands
        ]
        for attempt in count():
            if attempt == _DRAWS_TO_TELL_APART:
                demands = [d._replace(request=replace(d.request, told_apart=())) for d in demands]
            redraw = variant.redraw + _REDRAW_STEP * (attempt // _DRAWS_PER_MOVE)
            tree = self._generators[self._lead.question].draw(
                variant.seed, *variant.names, number=variant.number, redraw=redraw, attempt=attempt
            )
            trial = _Trial(demands, self._lead, tree, variant._replace(attempt=attempt))
            if attempt >= _PLAIN_DRAWS:
                trial.climb()
            self.missed.update(miss.constraint for miss in trial.misses)
            yield None if trial.misses else trial.views(trial.with_even_ranks())


def _allowing_ties(demand: Demand) -> Demand:
    """One question's need of equal leaves outweighs the others' liking for different ones."""
    if demand.request.distinct is None:
        return demand._replace(request=replace(demand.request, distinct=False))
    return demand


def _with_least_max_sum(demands: list[Demand]) -> list[Demand]:
    """Only the lead's `max-sum` shapes the leaves, and pruning is wrong if they break any other."""
    sums = [demand.request.rules.max_sum for demand in demands]
    least = min((each for each in sums if each is not None), default=None)
    return [demand for demand in demands if demand.request.rules.max_sum == least]


def _hardness(demand: Demand) -> tuple[bool, int]:
    request = demand.request
    return request.pruned is not None, len(request.traps) + len(request.rates)


class _Trial:
    """One drawn tree, with the constraints that it misses. The lead's best move stays as drawn."""

    def __init__(
        self, demands: Sequence[Demand], lead: Demand, tree: Tree, variant: VariantSeed
    ) -> None:
        self._demands, self._lead, self._variant = demands, lead, variant
        self._move = solve_tree(tree, lead.request.rules).best_moves[0]
        # Each question's shape and probabilities, into which any leaves can be put.
        self._frames = [self._frame(demand, tree) for demand in demands]
        self.tree = tree
        self.misses = self._misses_of(tree)

    def _frame(self, demand: Demand, tree: Tree) -> Tree | None:
        if not demand.chance_levels:
            return None
        # Questions that draw odds for the same levels get the same ones.
        stream = self._variant.stream("shared odds") if demand.has_drawn_odds else None
        return with_chance_at(demand.chance_levels, tree, stream)

    def views(self, tree: Tree) -> list[Tree]:
        """Return the tree as each question shows it."""
        return [replace(frame, leaves=tree.leaves) if frame else tree for frame in self._frames]

    def _misses_of(self, tree: Tree) -> list[Shortfall]:
        misses = []
        for demand, view in zip(self._demands, self.views(tree), strict=True):
            solution = solve_tree(view, demand.request.rules)
            move = self._move if demand.question == self._lead.question else solution.best_moves[0]
            for miss in shortfalls(solution, demand.request, move):
                misses.append(miss._replace(constraint=f"{miss.constraint} in {demand.question}"))
        return misses

    def with_even_ranks(self) -> Tree:
        """Return its tree, with the best move hidden for each question that asks for it."""
        tree, stream = self.tree, self._variant.stream("ranks")
        for demand in self._demands:
            if not demand.chance_levels:
                tree = with_even_ranks(tree, demand.request, stream, self._is_met_by)
        return tree

    def _is_met_by(self, solution: Solution) -> bool:
        return not self._misses_of(solution.tree)

    def climb(self) -> None:
        """Keep each small change to the tree that misses the demands by no more."""
        stream = self._variant.stream("climb")
        for _ in range(_CLIMBING_STEPS_PER_LEAF * len(self.tree.leaves)):
            if not self.misses:
                return
            check_time()
            changed = nudge(self.tree, self._lead.request, stream)
            misses = self._misses_of(changed)
            if _distance(misses) <= _distance(self.misses):
                self.tree, self.misses = changed, misses


def _distance(misses: Sequence[Shortfall]) -> Number:
    return sum(miss.distance for miss in misses)
