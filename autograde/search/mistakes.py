"""The named mistakes. Each is a faulty solver; a trap is a tree on which one goes wrong."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from autograde.search.exhaustive import back_up, best_moves, paranoid_view, score
from autograde.search.faulty import Fault, faulty_alphabeta
from autograde.search.node_text import accepted, written
from autograde.search.rules import Rules
from autograde.search.solution import Solution, search, solve_tree
from autograde.search.work import Work
from autograde.tree.model import CHANCE, LETTERS, MAX, MIN, Shape, Tree, shape_of
from autograde.tree.numbers import Number

PARTS = ("nodes", "value", "move", "pruned", "evaluated")


class FaultyRun(NamedTuple):
    """What a student with one mistake hands in. None means that the mistake does not say."""

    work: Work | None
    moves: tuple[int, ...]
    pruned: list[int] | None


Solver: TypeAlias = Callable[[Solution], list[FaultyRun]]


@dataclass(frozen=True, slots=True)
class Mistake:
    """`attempts` gives one attempt for each way in which the habit can be read.

    `habit` says what the student does. `shows_on` lists the parts that the mistake
    can get wrong, and `aims_at` those that a trap prefers it to.
    """

    name: str
    habit: str
    attempts: Solver
    applies: Callable[[Rules, Tree], bool]
    needs: str
    shows_on: tuple[str, ...] = PARTS
    aims_at: tuple[str, ...] = ("value", "move")


def merits(solution: Solution) -> list[Number]:
    """The exact value of every node as one number: with vectors, the root player's payoff."""
    values: list[Any] = solution.exact
    if not solution.game.has_vectors:
        return values
    own = LETTERS.index(solution.game.shape.players[0])
    return [value[own] for value in values]


def _handed_in(game: Tree, work: Work, rules: Rules, *, chosen: tuple[int, ...] = ()) -> FaultyRun:
    moves = chosen or best_moves(game, work.values)
    if rules.prunes and not chosen:
        # A later move that only looks tied is a mistake of its own: bound-as-value.
        moves = moves[:1] if rules.order == "ltr" else moves[-1:]
    return FaultyRun(work, moves, work.pruned)


def _on(game: Tree, rules: Rules) -> list[FaultyRun]:
    return [_handed_in(game, search(game, rules), rules)]


def _misread(reading: Callable[[Shape], list[str]]) -> Solver:
    """A solver that takes the players for what `reading` says, and is otherwise right."""

    @lru_cache(maxsize=64)
    def misread(shape: Shape) -> Shape:
        return shape_of(shape.children, tuple(reading(shape)))

    def solver(truth: Solution) -> list[FaultyRun]:
        game = truth.game
        return _on(Tree(misread(game.shape), game.leaves, game.odds), truth.rules)

    return solver


def _all_max(shape: Shape) -> list[str]:
    root = shape.players[0]
    return [root if root in LETTERS else MAX] * shape.inner


def _swapped(shape: Shape) -> list[str]:
    return [{MAX: MIN, MIN: MAX}.get(player, player) for player in shape.players]


def _alternating(shape: Shape) -> list[str]:
    players = list(shape.players)
    for node in range(1, shape.inner):
        above = shape.parents[node]
        while above and players[above] == CHANCE:
            above = shape.parents[above]
        if players[node] == players[above] == MIN:
            players[node] = MAX
    return players


def _chance_as_min(shape: Shape) -> list[str]:
    worst = MAX if shape.players[0] == MIN else MIN
    return [worst if player == CHANCE else player for player in shape.players]


def _faulty(*faults: Fault) -> Solver:
    def solver(truth: Solution) -> list[FaultyRun]:
        game, rules = truth.game, truth.rules
        last = (len(game.shape.children[0]) if rules.order == "ltr" else 1,)
        return [
            _handed_in(
                game,
                faulty_alphabeta(game, rules, fault),
                rules,
                chosen=last if fault == "overwrite" else (),
            )
            for fault in faults
        ]

    return solver


def move_means(truth: Solution) -> list[Fraction]:
    shape, leaves = truth.game.shape, merits(truth)
    spans = [shape.under[child] for child in shape.children[0]]
    return [Fraction(sum(leaves[span.start : span.stop]), len(span)) for span in spans]


def _high_average(truth: Solution) -> list[FaultyRun]:
    means = move_means(truth)
    top = max(means)
    return [FaultyRun(None, tuple(move for move, mean in enumerate(means, 1) if mean == top), None)]


@lru_cache(maxsize=64)
def _other_ties(rules: Rules) -> Rules:
    return replace(rules, ties="keep" if rules.ties == "prune" else "prune")


@lru_cache(maxsize=64)
def _other_order(rules: Rules) -> Rules:
    return replace(rules, order="rtl" if rules.order == "ltr" else "ltr")


def _trigger_pruned(truth: Solution) -> list[FaultyRun]:
    work, shape = truth.work, truth.game.shape
    ordered, listed = shape.in_order(truth.rules.order), set(work.pruned)
    for cutoff in work.cutoffs:
        if cutoff.skipped:
            node = cutoff.child
            while node < shape.inner:
                seen = [child for child in ordered[node] if work.values[child] is not None]
                node = next((c for c in seen if work.values[c] == work.values[node]), seen[-1])
            listed.add(node)
    return [FaultyRun(work, truth.best_moves, sorted(listed))]


def _bound_as_value(truth: Solution) -> list[FaultyRun]:
    work = truth.work
    looks_best = best_moves(truth.game, work.values)
    worse = tuple(move for move in looks_best if move not in truth.best_moves)
    unmarked = Work(work.shape, work.values, work.cutoffs, {})
    inequality = truth.rules.bounds_style == "inequality"
    return [FaultyRun(unmarked if inequality else work, worse or truth.best_moves, work.pruned)]


def _maxn_for_paranoid(truth: Solution) -> list[FaultyRun]:
    tree, rules = truth.tree, truth.rules
    vectors: list[Any] = back_up(tree, rules.order)
    scores: list[Any] = [score(vector, tree.shape.players[0], rules.payoff) for vector in vectors]
    return [FaultyRun(Work(truth.game.shape, scores, [], {}), best_moves(tree, vectors), None)]


def _paranoid_for_maxn(truth: Solution) -> list[FaultyRun]:
    tree, shape = truth.tree, truth.tree.shape
    view = solve_tree(paranoid_view(tree, "own"), Rules(algorithm="minimax"))
    vectors: list[Any] = list(truth.exact)
    for node in reversed(range(shape.inner)):
        children = shape.in_order(truth.rules.order)[node]
        vectors[node] = next(vectors[c] for c in children if view.exact[c] == view.exact[node])
    return [FaultyRun(Work(shape, vectors, [], {}), view.best_moves, None)]


def _unweighted(truth: Solution) -> list[FaultyRun]:
    game = truth.game
    even = tuple(tuple(Fraction(1, len(odds)) for _ in odds) for odds in game.odds)
    return _on(Tree(game.shape, game.leaves, even), truth.rules)


def _decided(rules: Rules, tree: Tree) -> bool:
    return tree.shape.players[0] != CHANCE


def _two_sided(rules: Rules, tree: Tree) -> bool:
    return rules.algorithm != "maxn"


def _alphabeta(rules: Rules, tree: Tree) -> bool:
    return rules.is_alphabeta


def _prunes(rules: Rules, tree: Tree) -> bool:
    return rules.prunes


def _has_chance(rules: Rules, tree: Tree) -> bool:
    return bool(tree.odds) and not tree.has_vectors


_CUTS = ("pruned", "evaluated")
_SEARCH_PATH = ("nodes", *_CUTS)
_ALPHABETA = "alphabeta, or paranoid with its pruning asked for"
_PRUNING = "a search that prunes"
_NOT_MAXN = "MAX and MIN, so not maxn"

MISTAKES = {
    mistake.name: mistake
    for mistake in (
        Mistake(
            "high-leaf",
            "heads for the highest leaf, as if every node were MAX",
            _misread(_all_max),
            _decided,
            "a player at the root",
        ),
        Mistake(
            "high-average",
            "picks the move whose leaves have the highest mean",
            _high_average,
            _decided,
            "a player at the root",
            ("move",),
        ),
        Mistake("swapped", "swaps MAX and MIN", _misread(_swapped), _two_sided, _NOT_MAXN),
        Mistake(
            "deep-cutoff",
            "compares a node only with its parent's running value, not with bounds from higher up",
            _faulty("deep-cutoff"),
            _alphabeta,
            _ALPHABETA,
            _SEARCH_PATH,
            _CUTS,
        ),
        Mistake(
            "root-alpha",
            "starts each child of the root afresh, with no bounds",
            _faulty("root-alpha"),
            _alphabeta,
            _ALPHABETA,
            _SEARCH_PATH,
            _CUTS,
        ),
        Mistake(
            "alpha-only",
            "never cuts at a MAX node",
            _faulty("alpha-only"),
            _alphabeta,
            _ALPHABETA,
            _SEARCH_PATH,
            _CUTS,
        ),
        Mistake(
            "reversed-test",
            "turns the cutoff test round, cutting MIN above α and MAX below β",
            _faulty("reversed-test"),
            _alphabeta,
            _ALPHABETA,
            aims_at=_CUTS,
        ),
        Mistake(
            "early-bound",
            "raises α to the value of an unfinished MIN node and then cuts it",
            _faulty("early-bound", "early-bound-always"),
            _alphabeta,
            _ALPHABETA,
            aims_at=_CUTS,
        ),
        Mistake(
            "overwrite",
            "lets the latest child replace a node's value instead of keeping the better one",
            _faulty("overwrite"),
            lambda rules, tree: _two_sided(rules, tree) and not (tree.odds or rules.bounds),
            "minimax, alphabeta or paranoid",
        ),
        Mistake(
            "tie-cutoff",
            "uses the other rule for a value that equals the bound",
            lambda truth: _on(truth.game, _other_ties(truth.rules)),
            _prunes,
            _PRUNING,
            _SEARCH_PATH,
            _CUTS,
        ),
        Mistake(
            "wrong-order",
            "searches from the other side",
            lambda truth: _on(truth.game, _other_order(truth.rules)),
            _prunes,
            _PRUNING,
            _SEARCH_PATH,
            _CUTS,
        ),
        Mistake(
            "trigger-pruned",
            "counts the leaf that caused a cutoff as pruned",
            _trigger_pruned,
            _prunes,
            _PRUNING,
            _CUTS,
            _CUTS,
        ),
        Mistake(
            "bound-as-value",
            "takes the bound at a cut node for its true value",
            _bound_as_value,
            _prunes,
            _PRUNING,
            ("move", "nodes"),
        ),
        Mistake(
            "maxn-for-paranoid",
            "lets each rival seek their own payoff, as in max-n",
            _maxn_for_paranoid,
            lambda rules, tree: rules.algorithm == "paranoid" and tree.has_vectors,
            "paranoid with a payoff for each player",
            ("nodes", "value", "move"),
            ("move",),
        ),
        Mistake(
            "paranoid-for-maxn",
            "lets the rivals gang up on the first player, as in paranoid search",
            _paranoid_for_maxn,
            lambda rules, tree: rules.algorithm == "maxn" and not tree.odds,
            "maxn",
            ("nodes", "value", "move"),
            ("move",),
        ),
        Mistake(
            "alternating-turns",
            "makes the second opponent in a row a maximiser",
            _misread(_alternating),
            _two_sided,
            _NOT_MAXN,
        ),
        Mistake(
            "unweighted-chance",
            "averages the outcomes of a chance node without their probabilities",
            _unweighted,
            lambda rules, tree: bool(tree.odds),
            "expectiminimax",
            aims_at=("move",),
        ),
        Mistake(
            "chance-as-min",
            "takes the worst outcome of a chance node",
            _misread(_chance_as_min),
            _has_chance,
            "expectiminimax",
            aims_at=("move",),
        ),
    )
}


def goes_wrong(attempt: FaultyRun, truth: Solution, parts: Collection[str]) -> bool:
    """Whether the attempt is sure to give a wrong answer to one of `parts`."""
    work, moves, pruned = attempt
    if "move" in parts and moves and not set(moves) & set(truth.best_moves):
        return True
    if pruned is not None:
        if "pruned" in parts and pruned != truth.work.pruned:
            return True
        if "evaluated" in parts and len(pruned) != len(truth.work.pruned):
            return True
    if work is None:
        return False
    if "value" in parts and work.values[0] != truth.value:
        return True
    if "nodes" not in parts:
        return False
    style = truth.rules.bounds_style
    pairs = zip(written(work, style)[1:], accepted(truth.work, style)[1:], strict=True)
    return any(text not in right for text, right in pairs)
