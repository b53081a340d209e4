"""Drawing trees that meet a request, with the best move spread evenly."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from itertools import product

from autograde.errors import RequestError
from autograde.generate.leaves import draw_tree, from_scores, nudge, swap_moves
from autograde.generate.pattern_values import value_pattern
from autograde.generate.patterns import draw_pattern, possible_counts
from autograde.generate.refusals import refuse_impossible, sides
from autograde.generate.request import Request
from autograde.generate.request_checks import shortfalls
from autograde.generate.shapes import draw_shape, fullest, is_fixed
from autograde.generate.stream import Stream, VariantSeed
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import Shape, Tree
from autograde.tree.notation import write_tree
from autograde.tree.numbers import Number
from autograde.words import counted, listed

# The probe's effort for one position of the best move, in leaves searched.
_PROBE_EFFORT = 60_000
# A position that the probe reached once gets this many times the probe's tries, so that running
# out of tries later is as good as impossible.
_PATIENCE = 200
# For this many tries a trap is held to the parts that it aims at.
_AIMED_TRIES = 150
_PLAIN_TRIES = 12
_LEANS = (1, 1, 3, 10, 100, 10_000)
_FULLNESS = (0, 0, 0.5, 0.8, 0.9, 0.97)
MAX_REDRAWS = 1000


def fingerprint(notation: str) -> bytes:
    """A short stand-in for a tree, to tell repeats among many thousands."""
    return blake2b(notation.encode(), digest_size=12).digest()


class Generator:
    """Making one refuses an impossible request, and finds where the best move can be.

    `slots` maps each possible number of moves at the root to the moves that can be best.
    A trap with a rate is set on that share of the trees, and is absent from the others.
    """

    def __init__(self, request: Request) -> None:
        self.request = request
        self._finders: dict[tuple[bool, ...], _Finder] = {}
        self.slots: dict[int, list[int]] = {}
        for choices in product((True, False), repeat=len(request.rates)):
            rated = list(zip((trap for trap, _ in request.rates), choices, strict=True))
            traps = (*request.traps, *(trap for trap, is_set in rated if is_set))
            shunned = (*request.shunned, *(trap for trap, is_set in rated if not is_set))
            finder = _Finder(replace(request, traps=traps, shunned=shunned, rates=()))
            self._finders[choices] = finder
            for width, moves in finder.slots.items():
                self.slots[width] = sorted({*moves, *self.slots.get(width, ())})

    def draw(
        self, seed: str, *names: str, number: int | None = None, redraw: int = 0, attempt: int = 0
    ) -> Tree:
        """The tree for this seed and these names. The arguments are those of a `VariantSeed`."""
        lot = VariantSeed(seed, names, number, redraw, attempt)
        choices = tuple(lot.falls_within(trap, rate) for trap, rate in self.request.rates)
        return self._finders[choices].draw(lot)

    def draw_unseen(
        self, seen: set[bytes], seed: str, *names: str, number: int | None = None
    ) -> Tree:
        """As `draw`, but redrawn until its `fingerprint` is not in `seen`, which then gains it."""
        for redraw in range(MAX_REDRAWS):
            tree = self.draw(seed, *names, number=number, redraw=redraw)
            if (mark := fingerprint(write_tree(tree))) not in seen:
                seen.add(mark)
                return tree
        raise too_few(len(seen), self.request)

    def variants(self, seed: str, count: int) -> Iterator[Tree]:
        """`count` trees that differ from one another."""
        seen: set[bytes] = set()
        for number in range(count):
            yield self.draw_unseen(seen, seed, str(number), number=number)


def too_few(count: int, request: Request) -> RequestError:
    return RequestError(
        f"these constraints gave only {counted(count, 'different tree')}. "
        f"Widen the values ({request.values}), enlarge the tree, or ask for fewer."
    )


class _Finder:
    """The search for the trees of a request that has no rates."""

    def __init__(self, request: Request) -> None:
        refuse_impossible(request)
        self.request = request
        self._shape = fullest(request) if is_fixed(request) else None
        # Max-n and chance have no table of patterns; they are reached by small changes instead.
        self._climbs = request.rules.algorithm in ("maxn", "expectiminimax")
        widths = range(request.branching[0].low, request.branching[0].high + 1)
        effort = _PROBE_EFFORT * 3 // max(3, sum(widths))
        self._tries = max(60, effort // (fullest(request).leaf_count + 15))
        self._reached: set[int] = set()
        self.slots: dict[int, list[int]] = {}
        missed: Counter[str] = Counter()
        for width in widths:
            for move in range(1, width + 1):
                if self._find(Stream("probe", width, move), width, move, self._tries, missed):
                    self.slots.setdefault(width, []).append(move)
        if not self.slots:
            raise RequestError(self._why_not(missed))

    def draw(self, lot: VariantSeed) -> Tree:
        """Numbered variants take the best moves in turn. A new attempt keeps the best move."""
        seed, names, number = lot.seed, lot.names, lot.number
        stream = Stream(seed, *names, lot.redraw)
        width = stream.choice(list(self.slots))
        moves = self.slots[width]
        move = stream.choice(moves)
        if number is not None and lot.redraw < 20:
            deal = Stream(seed, "deal", *names[1:], number // len(moves))
            move = deal.shuffled(moves)[number % len(moves)]
        missed: Counter[str] = Counter()
        stream = lot.stream("tree") if lot.attempt else stream
        if tree := self._find(stream, width, move, self._tries * _PATIENCE, missed):
            return tree
        raise RequestError(self._why_not(missed))

    def _find(
        self, stream: Stream, width: int, move: int, tries: int, missed: Counter[str]
    ) -> Tree | None:
        request = self.request
        if (
            self._shape
            and request.pruned
            and not self._climbs
            and not self._counts(self._shape, move)
        ):
            return None
        attempt = spent = 0
        while spent < tries:
            attempt += 1
            spent += 1
            fullness = _FULLNESS[attempt // _PLAIN_TRIES % len(_FULLNESS)]
            shape = self._shape or draw_shape(request, stream, width, fullness)
            solution = shape and self._propose(shape, move, attempt, stream, missed)
            if not shape and request.leaves:
                missed[f"leaves = {request.leaves}"] += 1
            if not solution:
                continue
            aimed = spent <= min(_AIMED_TRIES, self._tries // 2)
            if self._climbs and attempt > _PLAIN_TRIES:
                solution, steps = self._climb(solution, move, stream, aimed, tries - spent)
                spent += steps
            if self._climbs:
                self._reached.add(len(solution.work.pruned))
            miss = next(shortfalls(solution, request, move, aimed=aimed), None)
            if miss is None:
                return solution.tree
            missed[miss[0]] += 1
        return None

    def _counts(self, shape: Shape, move: int, lean: int = 1) -> list[int]:
        low, high = self.request.pruned or (0, shape.leaf_count)
        if not self.request.rules.prunes:
            low, high = 0, shape.leaf_count
        counts = possible_counts(sides(shape), self.request.rules.order, move, lean)
        return [count for count in counts if low <= count <= high]

    def _propose(
        self, shape: Shape, move: int, attempt: int, stream: Stream, missed: Counter[str]
    ) -> Solution | None:
        request, rules = self.request, self.request.rules
        # Plain random leaves look most natural, so they come first where they can serve.
        can_be_plain = request.pruned is None or not rules.prunes
        if self._climbs or (can_be_plain and (attempt <= _PLAIN_TRIES or attempt % 4 == 0)):
            solution = solve_tree(draw_tree(shape, request, stream), rules)
            if self._shape and move not in solution.best_moves:
                return solve_tree(swap_moves(solution.tree, move, solution.best_moves[0]), rules)
            return solution
        is_tight = request.scores.size < shape.leaf_count + request.margin - 1
        lean = _LEANS[attempt // _PLAIN_TRIES % len(_LEANS)] if is_tight else 1
        if not (counts := self._counts(shape, move, lean)):
            missed[f"pruned = {request.pruned}"] += 1
            return None
        count = stream.choice(counts)
        pattern = draw_pattern(sides(shape), rules.order, rules.ties, move, count, lean, stream)
        if (scores := value_pattern(pattern, shape, move, request, stream)) is None:
            has_trap = "high-leaf" in request.traps and not is_tight
            missed["the high-leaf trap" if has_trap else f"values {request.values}"] += 1
            return None
        return solve_tree(from_scores(shape, scores, request, stream), rules)

    def _climb(
        self, solution: Solution, move: int, stream: Stream, aimed: bool, most: int
    ) -> tuple[Solution, int]:
        """Keep each small change that misses the request by no more. Also gives the steps taken."""
        request = self.request

        def distance(candidate: Solution) -> Number:
            return sum(gap for _, gap in shortfalls(candidate, request, move, aimed=aimed))

        best, steps = distance(solution), 0
        while best and steps < min(most, 25 * len(solution.tree.leaves), self._tries):
            steps += 1
            candidate = solve_tree(nudge(solution.tree, request, stream), request.rules)
            if (gap := distance(candidate)) <= best:
                solution, best = candidate, gap
        return solution, steps

    def _why_not(self, missed: Counter[str]) -> str:
        request = self.request
        hardest = [name for name, _ in missed.most_common(3)] or [f"pruned = {request.pruned}"]
        message = (
            f"found no tree that meets all the constraints; the tries failed on {listed(hardest)}. "
        )
        if self._climbs and request.pruned and self._reached:
            least, most = min(self._reached), max(self._reached)
            message += f"The trees that were tried prune {least} to {most} leaves. "
        return message + "Loosen one of these, widen the values, or enlarge the tree."
