"""Paranoid against max-n: both searches on one tree, and the price of caution."""

import dataclasses
from collections.abc import Iterator

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import (
    ItemDraft,
    PredictionDraft,
    assemble,
    figure_of,
    is_fixed_source,
    one,
)
from autograde.authoring.explanations import best_play, explain_for, solved_view
from autograde.authoring.search_questions import (
    SEARCH_ITEMS,
    backups,
    predictions_for,
    search_items,
)
from autograde.authoring.spec import Case, Kind, Spec
from autograde.errors import RequestError
from autograde.fields.types.number import NumberField
from autograde.generate.request_checks import torn_players
from autograde.generate.stream import VariantSeed
from autograde.question.model import Backup, Question
from autograde.search.solution import Solution, merits, solve_tree
from autograde.tree.figure import Figure
from autograde.tree.model import Tree
from autograde.tree.numbers import plain

_LEAST_PLAYERS = 3
# The items that are asked of each search, and what their labels call the searches.
_LABELS = {
    "nodes": "What value does {search} give each inner node?",
    "value": "What value does {search} give {root}?",
    "move": "Which move does {search} pick?",
}
_SEARCH_NAMES = {"paranoid": "paranoid search", "maxn": "max-n"}


def _player_count(spec: Spec) -> int:
    if spec.request:
        return spec.request.payoffs
    tree = spec.given_tree
    return len(tree.vectors[0]) if tree and tree.has_vectors else 1


def _check(spec: Spec) -> None:
    if _player_count(spec) < _LEAST_PLAYERS or spec.rules.payoff != "own" or spec.rules.prunes:
        raise RequestError(
            "paranoid-maxn needs a payoff for each of three or more players, and takes neither "
            "payoff nor pruned. Change these keys."
        )


def _solve_with_maxn(spec: Spec, tree: Tree) -> Solution:
    return solve_tree(tree, dataclasses.replace(spec.rules, algorithm="maxn"))


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Keep a tree on which each search has one best move, and the two moves differ."""
    tree = case.required_tree
    paranoid, maxn = solve_tree(tree, spec.rules), _solve_with_maxn(spec, tree)
    if len(paranoid.best_moves) != 1 or len(maxn.best_moves) != 1:
        return None
    if paranoid.best_moves == maxn.best_moves:
        return None
    return case if spec.is_given or not torn_players(maxn) else None


def _name_in(search: str, name: str) -> str:
    """Return what an item or a node's part is called in one search: `maxn-move`, `N2-maxn`."""
    return f"{search}-{name}" if name in _LABELS else f"{name}-{search}"


def _items(spec: Spec, search: str, solution: Solution, figure: Figure) -> dict[str, ItemDraft]:
    """Return the items of one search. Both share the figure, so nodes get a row of boxes."""
    items = {}
    for name, label in _LABELS.items():
        draft = SEARCH_ITEMS[name].part(spec, solution)
        items[_name_in(search, name)] = draft._replace(
            label=label.format(search=_SEARCH_NAMES[search], root=figure.names[0]),
            columns=tuple(_name_in(search, node_id) for node_id in draft.columns),
            nodes=(),
            captions=draft.columns,
        )
    return items


def _backups(search: str, solution: Solution) -> dict[str, Backup]:
    renamed = {}
    for part, backup in backups(solution).items():
        sources = tuple(
            source if is_fixed_source(source) else _name_in(search, source)
            for source in backup.sources
        )
        renamed[_name_in(search, part)] = Backup(backup.player, sources)
    return renamed


def _predictions(search: str, solution: Solution) -> Iterator[PredictionDraft]:
    for draft in predictions_for(solution, search_items(*_LABELS)):
        answers = {_name_in(search, name): texts for name, texts in draft.answers.items()}
        yield draft._replace(answers=answers)


def _conventions(spec: Spec, tree: Tree) -> list[str]:
    first = tree.shape.players[0]
    conventions = [
        wording.payoffs(tree),
        f"In paranoid search a value is {first}'s payoff, which {first} maximises and every "
        "other player minimises. In max-n each player picks the child that is best for them, "
        "and its whole vector moves up.",
    ]
    if spec.is_given:
        conventions.append(wording.maxn_ties(spec.rules))
    return conventions


def _pose(spec: Spec, case: Case) -> Question:
    tree = case.required_tree
    first = tree.shape.players[0]
    paranoid, maxn = solve_tree(tree, spec.rules, traced=True), _solve_with_maxn(spec, tree)
    [cautious_move], [bold_move] = paranoid.best_moves, maxn.best_moves
    payoffs = merits(maxn)
    bold_payoff = payoffs[0]
    cautious_payoff = payoffs[tree.shape.children[0][cautious_move - 1]]
    cost = plain(bold_payoff - cautious_payoff)
    cost_item = one(
        f"Suppose that all play max-n below the root. How much does {first} lose by making "
        "the paranoid move instead of the max-n move?",
        NumberField(),
        cost,
    )

    explanation, view = explain_for(paranoid, spec), solved_view("Max-n", maxn)
    paranoid_play, *trap_notes = explanation.notes
    notes = (
        f"Paranoid search, on the first tree: {paranoid_play}",
        f"Max-n: {best_play(maxn)}",
        f"Against rivals who seek their own payoffs, move {cautious_move} gives {first} "
        f"{plain(cautious_payoff)} and move {bold_move} gives {plain(bold_payoff)}, so caution "
        f"costs {cost}.",
        *trap_notes,
    )
    figure = figure_of(tree, view.marks.values)
    items = _items(spec, "paranoid", paranoid, figure) | _items(spec, "maxn", maxn, figure)
    return assemble(
        spec,
        case,
        title="Paranoid against max-n",
        task="Solve this game twice: with paranoid search and with max-n.",
        conventions=_conventions(spec, tree),
        figure=figure,
        parts=items | {"cost": cost_item},
        explanation=replace(explanation, notes=notes, views=(view,)),
        guesses=[*_predictions("paranoid", paranoid), *_predictions("maxn", maxn)],
        backups=_backups("paranoid", paranoid) | _backups("maxn", maxn),
    )


KIND = Kind(
    name="paranoid-maxn",
    algorithm="paranoid",
    ask={"paranoid-value": 1, "paranoid-move": 1, "maxn-value": 1, "maxn-move": 1, "cost": 1},
    pose=_pose,
    parts={
        "paranoid-nodes": ("nodes",),
        "paranoid-value": ("value",),
        "paranoid-move": ("move",),
        "maxn-nodes": (),
        "maxn-value": (),
        "maxn-move": (),
        "cost": (),
    },
    select=_select,
    wanted="one best move for paranoid search and another for max-n",
    check=_check,
)
