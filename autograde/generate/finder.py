"""The search for one tree that meets a request: propose a tree, check it, and try again."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from autograde.errors import RequestError
from autograde.generate.even_ranks import with_even_ranks
from autograde.generate.leaves import draw_tree, from_scores, nudge, swap_moves
from autograde.generate.pattern_counts import possible_counts
from autograde.generate.pattern_values import value_pattern
from autograde.generate.patterns import draw_pattern
from autograde.generate.refusals import refuse_impossible, sides
from autograde.generate.request import Pair, Request, Span
from autograde.generate.request_checks import shortfalls
from autograde.generate.shapes import draw_shape, fullest, is_fixed
from autograde.generate.stream import Stream, VariantSeed, dealt
from autograde.generate.telling_apart import pairs_of_traps, pairs_with_lookalikes
from autograde.search.exhaustive import back_up, best_moves
from autograde.search.solution import Solution, searched_game, solve_tree
from autograde.time_limit import check_time
from autograde.tree.model import Shape, Tree
from autograde.tree.numbers import Number
from autograde.words import listed

# A finder first probes each position of the best move. This is the effort for one position, in
# leaves searched. With more than `_PROBED_POSITIONS`, they share the effort of that many.
_PROBE_EFFORT = 60_000
_PROBED_POSITIONS = 3
# What a try costs beyond its leaves, in the same unit.
_EFFORT_PER_TRY = 15
_FEWEST_PROBE_TRIES = 60
# A position that the probe reached once gets this many times the probe's tries, so that running
# out of tries later is as good as impossible.
_PATIENCE = 200
# For this many tries a trap is held to the parts that it aims at.
_AIMED_TRIES = 150
# Tries come in rounds. The first round uses plain random leaves where they can serve, and later
# rounds do so on one try in `_PLAIN_EVERY`.
_ROUND = 12
_PLAIN_EVERY = 4
# Round by round: the lean of the patterns (see `Subtree`) and the fullness of the shapes.
_LEANS = (1, 1, 3, 10, 100, 10_000)
_FULLNESS = (0, 0, 0.5, 0.8, 0.9, 0.97)
_CLIMBING_STEPS_PER_LEAF = 25
# Mistakes are told apart where each of a few searches, with this share of a probe's tries, finds a
# tree that does so. If such trees are rarer than that, a class would take too long to build.
_SEARCHES_TO_TELL_APART = 2
_SHARE_TO_TELL_APART = 1 / 4
# After this many redraws, a variant no longer has to take its turn at the best move.
_DEALT_REDRAWS = 20
_CONSTRAINTS_TO_NAME = 3


class _Slot(NamedTuple):
    """The trees with `width` moves, of which `move` is best, and the `request` that they meet."""

    width: int
    move: int
    request: Request

    def is_met_by(self, solution: Solution, *, aimed: bool) -> bool:
        return not any(shortfalls(solution, self.request, self.move, aimed=aimed))


def _pairs_told_apart(slot: _Slot) -> tuple[int, int]:
    """Rank a slot by the pairs of traps that it tells apart, and then by all pairs."""
    of_traps = set(slot.request.told_apart) & set(pairs_of_traps(slot.request))
    return len(of_traps), len(slot.request.told_apart) if of_traps else 0


class TreeFinder:
    """The search for the trees of a request that has no rates.

    `slots` maps each possible number of moves at the root to the moves that can be best.
    """

    def __init__(self, request: Request) -> None:
        refuse_impossible(request)
        self.request = request
        self._fixed_shape = fullest(request) if is_fixed(request) else None
        # Max-n and chance have no table of patterns; they are reached by small changes instead.
        self._climbs = request.rules.algorithm in ("maxn", "expectiminimax")
        self._pruned_counts_seen: set[int] = set()

        fewest, most = request.branching[0]
        widths = range(fewest, most + 1)
        effort = _PROBE_EFFORT * _PROBED_POSITIONS // max(_PROBED_POSITIONS, sum(widths))
        effort_per_try = fullest(request).leaf_count + _EFFORT_PER_TRY
        self._probe_tries = max(_FEWEST_PROBE_TRIES, effort // effort_per_try)

        possible: list[_Slot] = []
        missed: Counter[str] = Counter()
        for width in widths:
            for move in range(1, width + 1):
                slot, stream = _Slot(width, move, request), Stream("probe", width, move)
                if self._find(stream, slot, self._probe_tries, missed):
                    possible.append(self._telling_most_apart(slot))
        if not possible:
            raise RequestError(self._why_not(missed))

        most_apart = max(map(_pairs_told_apart, possible))
        self._slots = {
            (slot.width, slot.move): slot
            for slot in possible
            if request.asks_move or _pairs_told_apart(slot) == most_apart
        }
        self.slots: dict[int, list[int]] = {}
        for width, move in self._slots:
            self.slots.setdefault(width, []).append(move)

    @property
    def told_apart(self) -> tuple[Pair, ...]:
        """The pairs of mistakes that every one of its trees tells apart."""
        first, *others = [slot.request.told_apart for slot in self._slots.values()]
        return tuple(pair for pair in first if all(pair in other for other in others))

    def draw(self, variant: VariantSeed) -> Tree:
        """Return a variant's tree.

        Numbered variants take the best moves in turn. A new attempt keeps the best move.
        """
        stream = Stream(variant.seed, *variant.names, variant.redraw)
        width = stream.choice(list(self.slots))
        moves = self.slots[width]
        move = stream.choice(moves)
        if variant.number is not None and variant.redraw < _DEALT_REDRAWS:
            names = (variant.seed, "deal", *variant.shared_names)
            move = moves[dealt(names, variant.number, len(moves))]
        if variant.attempt:
            stream = variant.stream("tree")
        missed: Counter[str] = Counter()
        slot = self._slots[width, move]
        tree = self._find(stream, slot, self._probe_tries * _PATIENCE, missed)
        if tree is None:
            raise RequestError(self._why_not(missed))
        if not self.request.rated:
            return tree
        # If the traps could not be held to the parts that they aim at, no change can be either.
        aimed = slot.is_met_by(solve_tree(tree, self.request.rules), aimed=True)
        return with_even_ranks(tree, self.request, stream, partial(slot.is_met_by, aimed=aimed))

    def _telling_most_apart(self, slot: _Slot) -> _Slot:
        """Return the slot, held to as many pairs of mistakes as its trees can tell apart."""
        traps, lookalikes = pairs_of_traps(slot.request), pairs_with_lookalikes(slot.request)
        if not (traps or lookalikes):
            return slot
        if with_all := self._also_telling_apart(slot, (*traps, *lookalikes)):
            return with_all
        if len(traps) + len(lookalikes) > 1:
            for pair in (*traps, *lookalikes):
                slot = self._also_telling_apart(slot, (pair,)) or slot
        return slot

    def _also_telling_apart(self, slot: _Slot, pairs: tuple[Pair, ...]) -> _Slot | None:
        """Return the slot with these further pairs, or None if its trees seldom tell them apart."""
        told_apart = (*slot.request.told_apart, *pairs)
        harder = slot._replace(request=replace(slot.request, told_apart=told_apart))
        tries = max(_FEWEST_PROBE_TRIES, int(self._probe_tries * _SHARE_TO_TELL_APART))
        for search in range(_SEARCHES_TO_TELL_APART):
            stream = Stream("apart", slot.width, slot.move, search)
            if not self._find(stream, harder, tries, Counter()):
                return None
        return harder

    def _find(self, stream: Stream, slot: _Slot, tries: int, missed: Counter[str]) -> Tree | None:
        """Look for a tree for a slot.

        Each proposal and each step of a climb uses up one of the `tries`. The constraint that a
        proposal fails on is counted in `missed`.
        """
        (width, move, request), fixed = slot, self._fixed_shape
        if fixed and request.pruned and not self._climbs and not self._counts(fixed, move):
            return None
        aimed_tries = min(_AIMED_TRIES, self._probe_tries // 2)
        proposal = spent = 0
        while spent < tries:
            check_time()
            proposal += 1
            spent += 1
            fullness = _FULLNESS[proposal // _ROUND % len(_FULLNESS)]
            shape = fixed or draw_shape(request, stream, width, fullness)
            if shape is None:
                if request.leaves:
                    missed[f"leaves = {request.leaves}"] += 1
                continue
            tree: Tree | None
            if self._uses_plain_leaves(proposal):
                tree = self._propose_plain(shape, move, stream)
            else:
                tree = self._propose_pattern(shape, move, proposal, stream, missed)
            if tree is None:
                continue
            solution = solve_tree(tree, request.rules)
            aimed = spent <= aimed_tries
            if self._climbs:
                if proposal > _ROUND:
                    solution, steps = self._climb(solution, slot, stream, aimed, tries - spent)
                    spent += steps
                self._pruned_counts_seen.add(len(solution.work.pruned))
            miss = next(shortfalls(solution, request, move, aimed=aimed), None)
            if miss is None:
                return solution.tree
            missed[miss.constraint] += 1
        return None

    def _uses_plain_leaves(self, proposal: int) -> bool:
        """Plain random leaves look most natural, so they come first where they can serve."""
        if self._climbs:
            return True
        can_serve = self.request.pruned is None or not self.request.rules.prunes
        return can_serve and (proposal <= _ROUND or proposal % _PLAIN_EVERY == 0)

    def _propose_plain(self, shape: Shape, move: int, stream: Stream) -> Tree:
        """Draw random leaves. In a fixed shape, swap the best subtree into place."""
        tree, rules = draw_tree(shape, self.request, stream), self.request.rules
        if not self._fixed_shape:
            return tree
        game = searched_game(tree, rules)
        best = best_moves(game, back_up(game, rules.order))
        return tree if move in best else swap_moves(tree, move, best[0])

    def _propose_pattern(
        self, shape: Shape, move: int, proposal: int, stream: Stream, missed: Counter[str]
    ) -> Tree | None:
        """Draw how alpha-beta is to pass through the shape, and then leaves that make it do so."""
        request, rules = self.request, self.request.rules
        has_few_values = request.scores.size < shape.leaf_count + request.margin - 1
        lean = _LEANS[proposal // _ROUND % len(_LEANS)] if has_few_values else 1
        if not (counts := self._counts(shape, move, lean)):
            missed[f"pruned = {request.pruned}"] += 1
            return None
        count = stream.choice(counts)
        pattern = draw_pattern(sides(shape), rules.order, rules.ties, move, count, lean, stream)
        if (scores := value_pattern(pattern, shape, move, request, stream)) is None:
            blames_trap = "high-leaf" in request.traps and not has_few_values
            missed["the high-leaf trap" if blames_trap else f"values {request.values}"] += 1
            return None
        return from_scores(shape, scores, request, stream)

    def _counts(self, shape: Shape, move: int, lean: int = 1) -> tuple[int, ...]:
        """Return the numbers of pruned leaves that both the shape and the request allow."""
        rules = self.request.rules
        wanted = self.request.pruned if rules.prunes else None
        return _counts_within(wanted, shape, rules.order, move, lean)

    def _climb(
        self, solution: Solution, slot: _Slot, stream: Stream, aimed: bool, most: int
    ) -> tuple[Solution, int]:
        """Keep each small change that misses the request by no more. Also gives the steps taken."""
        _, move, request = slot

        def distance(candidate: Solution) -> Number:
            return sum(miss.distance for miss in shortfalls(candidate, request, move, aimed=aimed))

        most = min(most, _CLIMBING_STEPS_PER_LEAF * len(solution.tree.leaves), self._probe_tries)
        nearest, steps = distance(solution), 0
        while nearest > 0 and steps < most:
            check_time()
            steps += 1
            candidate = solve_tree(nudge(solution.tree, request, stream), request.rules)
            if (gap := distance(candidate)) <= nearest:
                solution, nearest = candidate, gap
        return solution, steps

    def _why_not(self, missed: Counter[str]) -> str:
        request = self.request
        commonest = missed.most_common(_CONSTRAINTS_TO_NAME)
        hardest = [name for name, _ in commonest] or [f"pruned = {request.pruned}"]
        message = (
            f"found no tree that meets all the constraints; the tries failed on {listed(hardest)}. "
        )
        if self._climbs and request.pruned and self._pruned_counts_seen:
            least, most = min(self._pruned_counts_seen), max(self._pruned_counts_seen)
            message += f"The trees that were tried prune {least} to {most} leaves. "
        return message + "Loosen one of these, widen the values, or enlarge the tree."


@lru_cache(maxsize=256)
def _counts_within(
    wanted: Span | None, shape: Shape, order: str, move: int, lean: int
) -> tuple[int, ...]:
    counts = possible_counts(sides(shape), order, move, lean)
    return tuple(count for count in counts if wanted is None or wanted.low <= count <= wanted.high)
