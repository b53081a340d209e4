"""The question that real games share: a position, the top of its tree, and its values."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from autograde.authoring.assembly import ItemDraft, PredictionDraft, assemble, bare_figure, one
from autograde.authoring.explanations import best_play, marks_of
from autograde.authoring.spec import Case, Spec
from autograde.errors import RequestError
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.generate.stream import VariantSeed
from autograde.question.model import Backup, Explanation, Question
from autograde.search.games import Game
from autograde.search.mistakes import MISTAKES
from autograde.search.solution import solve_tree
from autograde.tree.model import MAX, MIN, Branch, flatten
from autograde.tree.numbers import Value, plain

GAME_PARTS = dict.fromkeys(("nodes", "value", "move"), ())
MAX_DRAWN = 120


class Position(NamedTuple):
    state: str
    is_max: bool


# The positions to deal from, by their value, their number of moves and their best move.
Deck = dict[int, dict[int, dict[int, list[Position]]]]


def deck_of(game: Game, positions: Iterable[Position], asked: Sequence[str]) -> Deck:
    """A position whose moves are all equally good is dealt only if its value is asked."""
    deck: Deck = {}
    one_best = "move" in asked
    for position in positions:
        best, count = game.best_moves(*position), len(game.moves(*position))
        if count > 1 and not (one_best and best[1:]) and (len(best) < count or "value" in asked):
            by_count = deck.setdefault(game.value(*position), {})
            by_count.setdefault(count, {}).setdefault(best[0] * one_best, []).append(position)
    if not deck:
        raise RequestError(
            "no such position has a choice with one best move. Make the game larger."
        )
    return deck


def deal_from(deck: Deck, lot: VariantSeed) -> Position:
    """Each value is equally likely, and so is each place for the best move."""
    stream = lot.stream("position")
    by_count = deck[sorted(deck)[lot.turn("value", len(deck))]]
    # Where some move is never the best, the others would be good guesses.
    counts = [count for count in sorted(by_count) if len(by_count[count]) == count]
    by_move = by_count[stream.choice(counts or sorted(by_count))]
    return stream.choice(by_move[sorted(by_move)[lot.turn("move", len(by_move))]])


def case_of(game: Game, position: Position, plies: int) -> Case:
    """The tree from a position, down to `plies`. Each leaf holds the value of its position."""
    levels: list[list[str]] = []
    leaves: list[str] = []

    def grow(state: str, is_max: bool, depth: int) -> Branch | Value:
        if depth == plies or not (afters := game.moves(state, is_max)):
            leaves.append(state)
            if len(leaves) > MAX_DRAWN:
                raise RequestError(
                    f"the tree is over the limit of {MAX_DRAWN} leaves. Lower plies."
                )
            return game.value(state, is_max)
        levels.extend([[]] if depth == len(levels) else [])
        levels[depth].append(state)
        return Branch(tuple(grow(after, not is_max, depth + 1) for after in afters))

    if not isinstance(root := grow(*position, 0), Branch):
        raise RequestError("this game is already over. Give a position with a move to make.")
    tree = flatten(root, (MAX, MIN) if position.is_max else (MIN, MAX))
    return Case(tree, {"states": (*(state for level in levels for state in level), *leaves)})


def game_question(
    spec: Spec, case: Case, game: Game, title: str, rules: Sequence[str], *, one_best: bool
) -> Question:
    tree, shape, states = case.tree, case.tree.shape, case.details["states"]
    solution, is_max = solve_tree(tree, spec.rules, traced=True), shape.players[0] == MAX
    values, labels = tuple(map(plain, solution.exact)), shape.ids
    turns = [is_max == (depth % 2 == 0) for depth in shape.depths]
    notes = [best_play(solution)]
    for leaf in shape.under[0]:
        if play := game.best_play(states[leaf], turns[leaf]):
            notes.append(f"{labels[leaf]} is worth {values[leaf]}. Best play: {'; '.join(play)}.")
    backups = {
        labels[node] if node else "value": Backup(player, tuple(labels[c] for c in children))
        for node, (player, children) in enumerate(zip(shape.players, shape.children, strict=True))
    }
    negated = [plain(-value) for value in solution.exact]  # type: ignore[operator]
    return assemble(
        spec,
        case,
        title=title,
        task="Solve this position with minimax.",
        conventions=[
            *rules,
            "A position's value is its outcome under best play"
            + (", which may take more moves than are drawn." if notes[1:] else "."),
        ],
        figure=replace(bare_figure(tree), states=states, room=3),
        parts={
            "nodes": ItemDraft(
                "Write the value of each position below the root in its box.",
                NumberField(),
                [(value,) for value in values[1:]],
                labels[1:],
                tuple(range(1, shape.size)),
            ),
            "value": one("What is the value of the root, N1?", NumberField(), values[0]),
            "move": one(
                "Which move is best at the root?" + " If moves tie, give one." * (not one_best),
                ChoiceField(len(shape.children[0])),
                *map(str, solution.best_moves),
            ),
        },
        explanation=Explanation(
            replace(marks_of(solution), values=values),
            tuple(notes),
            solution.trace,
            work=game.reach(states[0], is_max),
        ),
        guesses=[
            PredictionDraft(
                "swapped",
                {"nodes": negated[1:], "value": negated[:1]},
                lambda: (
                    f"A student with this mistake {MISTAKES['swapped'].habit}, and so scores "
                    "every position for the wrong side. A win for MAX is +1, whoever is to move."
                ),
            )
        ],
        backups=backups | {"move": backups["value"]},
    )
