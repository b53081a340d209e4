"""A depth limit: estimates at inner nodes lead a shallow search to a move that is refuted.

The frontier is the inner nodes at the limit. The detail `estimates` has a value for each of them.
"""

from typing import Annotated, Any

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, assemble, figure_of, one
from autograde.authoring.depth_limit_mistakes import DEPTH_LIMIT_MISTAKES, depth_limit_predictions
from autograde.authoring.descriptions import Description, labelled
from autograde.authoring.estimates import (
    Estimates,
    drawn_estimates,
    frontier_of,
    shallow_tree,
    shallow_values,
)
from autograde.authoring.explanations import best_play, explain_for, solved_view
from autograde.authoring.labels import move_label
from autograde.authoring.search_questions import move_item
from autograde.authoring.spec import Case, Kind, Options, Spec
from autograde.authoring.teaching_notes import on_asked_items, with_notes_on
from autograde.errors import RequestError
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.generate.stream import VariantSeed
from autograde.language import all_of, say, say_counted
from autograde.markup.text import join_texts
from autograde.question.model import Question
from autograde.search.exhaustive import back_up, best_moves
from autograde.search.rules import read_exact
from autograde.search.solution import Solution, solve_tree
from autograde.tree.figure import Overlay
from autograde.tree.mentions import move_mention
from autograde.tree.model import Shape, Tree
from autograde.tree.numbers import plain, read_number

_DEFAULT_LIMIT = 2


class Keys(Options, frozen=True, kw_only=True):
    """The depth at which the shallow search stops, and the estimates there for a given tree."""

    limit: Annotated[
        int | None,
        labelled(
            "Depth limit",
            "Where the shallow search stops.",
            is_main=True,
            usual="2, or 1 at depth 2",
        ),
    ] = None
    estimates: Annotated[
        tuple[int | str, ...],
        labelled(
            "Estimates",
            "Those of the nodes at the limit, from the left, with commas.",
            is_main=True,
            source="given",
        ),
    ] = ()


def _limit(spec: Spec) -> int:
    keys: Keys = spec.options
    return min(_DEFAULT_LIMIT, spec.greatest_depth - 1) if keys.limit is None else keys.limit


def _check(spec: Spec) -> None:
    depth = spec.greatest_depth
    if not 1 <= _limit(spec) < depth:
        raise RequestError(f"limit must be at least 1, and less than the depth, which is {depth}.")
    if spec.given_tree:
        count = len(frontier_of(spec.given_tree.shape, _limit(spec)))
        if len(spec.options.estimates) not in (0, count):
            raise RequestError(f"give {count} estimates: one for each inner node at the limit.")
    elif spec.options.estimates:
        raise RequestError("estimates go with a given tree. Remove them, or give tree.")


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Add estimates under which the shallow search picks one move, as the horizon trap asks."""
    tree, must_mislead = case.required_tree, spec.wants("horizon", seed)
    if spec.options.estimates:
        estimates = _given_estimates(spec, tree, must_mislead)
    else:
        estimates = drawn_estimates(tree, _limit(spec), must_mislead, seed)
    if estimates is None:
        return None
    return Case(tree, {"estimates": tuple(map(plain, estimates.values()))})


def _given_estimates(spec: Spec, tree: Tree, must_mislead: bool | None) -> Estimates | None:
    given = [read_exact("an estimate", text) for text in spec.options.estimates]
    estimates = dict(zip(frontier_of(tree.shape, _limit(spec)), given, strict=True))
    chosen = best_moves(tree, shallow_values(tree, _limit(spec), estimates))
    if len(chosen) > 1:
        return None
    misleads = chosen[0] not in best_moves(tree, back_up(tree))
    return estimates if must_mislead is None or must_mislead == misleads else None


def _shallow_overlay(shape: Shape, values: list[Any], frontier: list[int]) -> Overlay:
    """Return the values of the shallow search, and its best line down to the frontier."""
    line, node = [], 0
    while node < shape.inner and node not in frontier:
        node = next(child for child in shape.children[node] if values[child] == values[node])
        line.append(node)
    texts = tuple("" if value is None else plain(value) for value in values[: shape.inner])
    return Overlay(values=texts, best_line=tuple(line), cuts=())


def _shallow_note(full: Solution, values: list[Any], move: int) -> str:
    choice = say(
        "At the limit the moves seem to be worth {values}, so the depth-limited search picks "
        "move {move}.",
        values=all_of([plain(values[child]) for child in full.tree.shape.children[0]]),
        move=move_mention(full.tree, move),
    )
    worth = plain(full.move_values[move - 1])
    if move in full.best_moves:
        # Translators: "its" is the move's.
        verdict = say("Its true value is {worth}, and no move is better.", worth=worth)
    else:
        # Translators: "its" is the move's.
        verdict = say(
            "Its true value is {worth}, and best play gives {best}.",
            worth=worth,
            best=plain(full.value),
        )
    return join_texts(choice, verdict)


def _notes(full: Solution, shallow_note: str) -> dict[str, list[str]]:
    at_the_limit = say(
        "For the depth-limited search, treat each shaded estimate as a leaf, and ignore all that "
        "lies below it."
    )
    in_full = join_texts(
        say("For the full search, ignore the estimates and back up from the leaves."),
        best_play(full),
    )
    loss = say("The loss is the gap between the true values of those two moves.")
    return {
        "shallow-value": [at_the_limit, shallow_note],
        "shallow-move": [at_the_limit, shallow_note],
        "value": [in_full],
        "move": [in_full],
        "loss": [shallow_note, in_full, loss],
    }


def _items(
    spec: Spec, full: Solution, shallow_value: str, shallow_move: int
) -> dict[str, ItemDraft]:
    root = full.tree.names[0]
    worth: Any = full.move_values[shallow_move - 1]
    return {
        "shallow-value": one(
            say("What is the value of the root, {root}, in the depth-limited search?", root=root),
            NumberField(),
            shallow_value,
        ),
        "shallow-move": one(
            move_label(full.tree, say("Which move does the depth-limited search pick?")),
            ChoiceField(len(full.move_values)),
            str(shallow_move),
        ),
        "value": one(
            say("What is the value of the root, {root}, in the full search?", root=root),
            NumberField(),
            plain(full.value),
        ),
        "move": move_item(spec, full, say("Which move does the full search pick?")),
        "loss": one(
            say(
                "By the values of the full search, how much worse than the best move is the move "
                "that the depth-limited search picks?"
            ),
            NumberField(),
            plain(abs(full.value - worth)),
        ),
    }


def _conventions(spec: Spec) -> list[str]:
    return [
        say(wording.TWO_SIDES),
        say_counted(
            "The depth-limited search stops {count} ply below the root, and uses the shaded "
            "estimate at each node there.",
            "The depth-limited search stops {count} plies below the root, and uses the shaded "
            "estimate at each node there.",
            _limit(spec),
        ),
        say("The full search ignores the estimates."),
    ]


def _pose(spec: Spec, case: Case) -> Question:
    tree, texts = case.required_tree, case.details["estimates"]
    frontier = frontier_of(tree.shape, _limit(spec))
    estimates = dict(zip(frontier, map(read_number, texts), strict=True))
    values = shallow_values(tree, _limit(spec), estimates)
    [move] = best_moves(tree, values)
    full = solve_tree(tree, spec.rules, traced=True)
    explanation, note = explain_for(full, spec), _shallow_note(full, values, move)

    text_at = dict(zip(frontier, texts, strict=True))
    figure = replace(
        figure_of(tree, explanation.marks.values + texts),
        estimates=tuple(text_at.get(node, "") for node in range(tree.shape.inner)),
    )
    _, *trap_notes = explanation.notes
    solved = replace(
        explanation,
        marks=_shallow_overlay(tree.shape, values, frontier),
        views=(solved_view(say("The full search"), full),),
        notes=tuple(trap_notes),
    )
    shallow = solve_tree(shallow_tree(tree, _limit(spec), values), spec.rules, traced=True)
    return assemble(
        spec,
        case,
        title=say("A depth limit"),
        task=say("Solve this game with minimax twice: with a depth limit, and in full."),
        conventions=_conventions(spec),
        figure=figure,
        parts=_items(spec, full, plain(values[0]), move),
        explanation=with_notes_on(solved, on_asked_items(spec, _notes(full, note))),
        guesses=depth_limit_predictions(spec, shallow, full, note),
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
    mistakes=DEPTH_LIMIT_MISTAKES,
    select=_select,
    wanted="estimates under which the shallow search picks one move, refuted as horizon asks",
    check=_check,
    description=Description(
        "Depth limit",
        "See a shallow search misled by its estimates.",
        "Two players",
        {
            "shallow-value": "The shallow search's value",
            "shallow-move": "The shallow search's move",
            "loss": "How much that move loses",
        },
    ),
)
