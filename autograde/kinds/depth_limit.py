"""A depth limit: estimates at inner nodes lead a shallow search to a move that is refuted."""

from math import ceil, floor
from typing import Any

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import PredictionDraft, assemble, figure_of, one
from autograde.authoring.explanations import explain_for, solved_view
from autograde.authoring.search_questions import READINGS, guesses, move_part
from autograde.authoring.spec import Case, Kind, KindMistake, Options, Spec
from autograde.errors import RequestError
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.generate.request import Request
from autograde.generate.stream import VariantSeed
from autograde.question.model import Question
from autograde.search.exhaustive import back_up, best_moves
from autograde.search.rules import read_exact
from autograde.search.solution import solve_tree
from autograde.tree.figure import Overlay
from autograde.tree.model import MAX, Shape, Tree
from autograde.tree.numbers import Number, plain, read_number
from autograde.words import counted, listed

_HABIT = "takes the estimates at the depth limit for true values"
_TRIES = 40


class Keys(Options, frozen=True, kw_only=True):
    limit: int | None = None
    estimates: tuple[int | str, ...] = ()


def _limit(spec: Spec) -> int:
    source = spec.source
    assert source
    depth = source.depth.high if isinstance(source, Request) else max(source.tree.shape.depths)
    limit: int = min(2, depth - 1) if spec.options.limit is None else spec.options.limit
    if not 1 <= limit < depth:
        raise RequestError(f"limit must be at least 1, and less than the depth, which is {depth}.")
    return limit


def _frontier(spec: Spec, shape: Shape) -> list[int]:
    limit = _limit(spec)
    return [node for node in range(shape.inner) if shape.depths[node] == limit]


def _check(spec: Spec) -> None:
    _limit(spec)
    if isinstance(spec.source, Case):
        count = len(_frontier(spec, spec.source.tree.shape))
        if len(spec.options.estimates) not in (0, count):
            raise RequestError(f"give {count} estimates: one for each inner node at the limit.")
    elif spec.options.estimates:
        raise RequestError("estimates go with a given tree. Remove them, or give tree.")


def _shallow(tree: Tree, estimates: dict[int, Number]) -> list[Any]:
    """The value of each node when the search stops at the estimates. None for those below."""
    shape = tree.shape
    values: list[Any] = [None] * shape.inner + list(tree.leaves)
    limit = shape.depths[next(iter(estimates))]
    for node in reversed(range(shape.inner)):
        if shape.depths[node] < limit:
            best = max if shape.players[node] == MAX else min
            values[node] = best(values[child] for child in shape.children[node])
        else:
            values[node] = estimates.get(node)
    return values


def _select(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    tree, stream = case.tree, lot.stream("estimates")
    shape, frontier = tree.shape, _frontier(spec, tree.shape)
    exact: list[Any] = back_up(tree)
    best, is_misled = best_moves(tree, exact), spec.wants("horizon", lot)
    if spec.options.estimates:
        given = [read_exact("an estimate", text) for text in spec.options.estimates]
        chosen = best_moves(tree, _shallow(tree, dict(zip(frontier, given, strict=True))))
        is_fit = not chosen[1:] and is_misled in (None, chosen[0] not in best)
        return Case(tree, {"estimates": tuple(map(plain, given))}) if is_fit else None
    moves = range(1, len(shape.children[0]) + 1)
    if not (targets := [move for move in moves if (move in best) == (is_misled is False)]):
        return None
    # Each round of best moves is shifted by one amount, so the shallow move is as evenly spread.
    rounds = lot._replace(number=lot.number and lot.number // len(moves))
    targets.sort(key=lambda move: (move - best[0]) % len(moves))
    target = (targets[rounds.turn("shallow", len(targets))],)
    for attempt in range(_TRIES):
        # An estimate is believable if it lies among the leaves below. Later tries stray further.
        estimates: dict[int, Number] = {}
        for node in frontier:
            span = shape.under[node if attempt < _TRIES // 4 else 0]
            below = tree.numbers[span.start - shape.inner : span.stop - shape.inner]
            estimates[node] = stream.between(floor(min(below)), ceil(max(below)))
        values = _shallow(tree, estimates)
        # A move is refuted only if it looked better than it is.
        gap = values[0] - exact[shape.children[0][target[0] - 1]]
        is_refuted = gap > 0 if shape.players[0] == MAX else gap < 0
        if best_moves(tree, values) == target and (is_refuted or is_misled is False):
            return Case(tree, {"estimates": tuple(map(plain, estimates.values()))})
    return None


def _pose(spec: Spec, case: Case) -> Question:
    tree, shape, limit = case.tree, case.tree.shape, _limit(spec)
    texts = dict(zip(_frontier(spec, shape), case.details["estimates"], strict=True))
    values = _shallow(tree, {node: read_number(text) for node, text in texts.items()})
    full = solve_tree(tree, spec.rules, traced=True)
    [move] = best_moves(tree, values)
    worth: Any = full.move_values[move - 1]
    line = [0]
    while line[-1] < shape.inner and line[-1] not in texts:
        line.append(next(c for c in shape.children[line[-1]] if values[c] == values[line[-1]]))
    shown = tuple("" if value is None else plain(value) for value in values[: shape.inner])
    seen = listed([plain(values[child]) for child in shape.children[0]])
    verdict = (
        "which is also best"
        if move in full.best_moves
        else f"and best play gives {plain(full.value)}"
    )
    story = (
        f"At the limit the moves look worth {seen}, so the shallow search picks move {move}. "
        f"Its true value is {plain(worth)}, {verdict}."
    )
    explanation, plies = explain_for(full, spec), counted(limit, "ply", "plies")
    figure = figure_of(tree, explanation.marks.values + tuple(texts.values()))
    shallow = "the search that stops at the limit"
    return assemble(
        spec,
        case,
        title="A depth limit",
        task="Solve this game with minimax twice: to the depth limit, and in full.",
        conventions=[
            wording.TWO_SIDES,
            f"The limit is {plies} below the root. A search that stops there uses the shaded "
            "estimate at each node. The full search ignores the estimates.",
        ],
        figure=replace(figure, estimates=tuple(texts.get(n, "") for n in range(shape.inner))),
        parts={
            "shallow-value": one(f"What value does {shallow} give N1?", NumberField(), shown[0]),
            "shallow-move": one(
                f"Which move does {shallow} pick?", ChoiceField(len(shape.children[0])), str(move)
            ),
            "value": one(
                "What value does the full search give N1?", NumberField(), plain(full.value)
            ),
            "move": move_part(spec, full, "Which move does the full search pick?"),
            "loss": one(
                "By how much is the shallow search's move truly worse than the best move?",
                NumberField(),
                plain(abs(full.value - worth)),
            ),
        },
        explanation=replace(
            explanation,
            marks=Overlay(shown, tuple(line[1:]), ()),
            notes=(story, *explanation.notes),
            views=(solved_view("The full search", full),),
        ),
        guesses=[
            *guesses(full, {name: READINGS[name] for name in ("value", "move")}),
            PredictionDraft(
                "horizon",
                {"value": [shown[0]], "move": [str(move)], "loss": ["0"]},
                lambda: f"A student with this mistake {_HABIT}. {story}",
            ),
        ],
    )


KIND = Kind(
    name="depth-limit",
    algorithm="minimax",
    ask={"shallow-value": 1, "shallow-move": 1, "value": 1, "move": 1},
    pose=_pose,
    parts={
        "shallow-value": (),
        "shallow-move": (),
        "value": ("value",),
        "move": ("move",),
        "loss": (),
    },
    options=Keys,
    defaults={"branching": [3, 2, 2], "depth": 3},
    mistakes={"horizon": KindMistake(_HABIT, 1)},
    select=_select,
    wanted="estimates under which the shallow search picks one move, refuted as horizon asks",
    check=_check,
)
