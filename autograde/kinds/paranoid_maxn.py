"""Paranoid against max-n: both searches on one tree, and the price of caution."""

import dataclasses
from collections.abc import Iterator
from functools import partial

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
from autograde.authoring.descriptions import Description
from autograde.authoring.explanations import best_play, explain_for, solved_view
from autograde.authoring.labels import move_label
from autograde.authoring.paired_predictions import paired, renamed
from autograde.authoring.search_questions import (
    SEARCH_ITEMS,
    backups,
    predictions_for,
    search_items,
)
from autograde.authoring.spec import Case, Kind, KindMistake, Spec
from autograde.authoring.teaching_notes import on_asked_items, with_notes_on
from autograde.errors import RequestError
from autograde.fields.types.number import NumberField
from autograde.generate.request_checks import torn_players
from autograde.generate.stream import VariantSeed
from autograde.language import say, translatable
from autograde.markup.text import join_texts
from autograde.question.lesson import Lesson
from autograde.question.model import Backup, Question
from autograde.search.exhaustive import backup_steps
from autograde.search.solution import Solution, merits, solve_tree
from autograde.tree.mentions import move_mention
from autograde.tree.model import Tree
from autograde.tree.numbers import plain
from autograde.tree.trace import sentence

_LEAST_PLAYERS = 3
_ASKED_OF_EACH = ("nodes", "value", "move")
_QUESTIONS = {
    "paranoid-nodes": translatable("What is the value of each inner node in paranoid search?"),
    "paranoid-value": translatable("What is the value of the root, {root}, in paranoid search?"),
    "paranoid-move": translatable("Which move does paranoid search pick?"),
    "maxn-nodes": translatable("What is the value of each inner node in max-n?"),
    "maxn-value": translatable("What is the value of the root, {root}, in max-n?"),
    "maxn-move": translatable("Which move does max-n pick?"),
}
_MISTAKES = {
    "mixed-models": KindMistake(
        "works out the cost of caution from the paranoid value",
        lesson=Lesson(
            translatable("Mixing the two searches"),
            translatable("You took the cost as the gap between the values of the two searches."),
            translatable("Where the rivals follow max-n, judge both moves by their max-n values."),
        ),
        is_trap=False,
    ),
}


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
    return f"{search}-{name}" if name in _ASKED_OF_EACH else f"{name}-{search}"


def _items(spec: Spec, search: str, solution: Solution) -> dict[str, ItemDraft]:
    """Return the items of one search. Both share the figure, so nodes get a row of boxes."""
    items, tree = {}, solution.tree
    for name in _ASKED_OF_EACH:
        question = say(_QUESTIONS[_name_in(search, name)], root=tree.names[0])
        draft = SEARCH_ITEMS[name].part(spec, solution)
        items[_name_in(search, name)] = draft._replace(
            label=move_label(tree, question) if name == "move" else question,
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


def _predictions(spec: Spec, search: str, solution: Solution) -> Iterator[PredictionDraft]:
    asked = [name for name in _ASKED_OF_EACH if _name_in(search, name) in spec.asked]
    drafts = predictions_for(solution, search_items(*asked), spec)
    return renamed(drafts, partial(_name_in, search))


def _along_the_best_line(solution: Solution) -> str:
    """Work out the nodes between the root and the leaf that best play reaches, from below."""
    game, order, line = solution.game, solution.rules.order, solution.best_line()
    steps = [step for step in backup_steps(game, solution.exact, order) if step.node in line]
    return join_texts(
        *[sentence(step, game.shape, order, names=solution.tree.names) for step in steps]
    )


def _notes(paranoid: Solution, maxn: Solution, cost_note: str) -> dict[str, list[str]]:
    first = paranoid.tree.shape.players[0]
    how = {
        "paranoid": join_texts(
            say(
                "For paranoid search, keep only player {player}'s payoff at each leaf.",
                player=first,
            ),
            say("Take the highest at that player's nodes, and the lowest at all the others."),
        ),
        "maxn": say(
            "For max-n, compare only the payoffs of the player who moves at a node, and copy up "
            "the whole vector that wins."
        ),
    }
    notes: dict[str, list[str]] = {}
    for search, solution in (("paranoid", paranoid), ("maxn", maxn)):
        note = join_texts(how[search], _along_the_best_line(solution), best_play(solution))
        notes |= {_name_in(search, name): [note] for name in _ASKED_OF_EACH}
    return notes | {"cost": [*notes["paranoid-move"], *notes["maxn-move"], cost_note]}


def _conventions(spec: Spec, tree: Tree) -> list[str]:
    first = tree.shape.players[0]
    conventions = [
        wording.payoffs(tree),
        say(
            "In paranoid search a value is player {player}'s payoff, which that player maximises "
            "and every other player minimises.",
            player=first,
        ),
        say(
            "In max-n each player picks the child that is best for them, and its whole vector "
            "moves up."
        ),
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
        join_texts(
            say("Suppose that every player follows max-n below the root."),
            say(
                "How much does player {player} lose by making the paranoid move instead of the "
                "max-n move?",
                player=first,
            ),
        ),
        NumberField(),
        cost,
    )

    explanation, view = explain_for(paranoid, spec), solved_view(say("Max-n"), maxn)
    _, *trap_notes = explanation.notes
    solved = replace(explanation, notes=tuple(trap_notes), views=(view,))
    cost_note = say(
        "Against rivals who seek their own payoffs, player {player} gets {cautious_payoff} by "
        "move {cautious_move} and {bold_payoff} by move {bold_move}, so caution costs {cost}.",
        player=first,
        cautious_payoff=plain(cautious_payoff),
        cautious_move=move_mention(tree, cautious_move),
        bold_payoff=plain(bold_payoff),
        bold_move=move_mention(tree, bold_move),
        cost=cost,
    )
    notes = on_asked_items(spec, _notes(paranoid, maxn, cost_note))
    mixed_cost = {"cost": [plain(bold_payoff - merits(paranoid)[0])]}
    figure = figure_of(tree, view.marks.values)
    items = _items(spec, "paranoid", paranoid) | _items(spec, "maxn", maxn)
    return assemble(
        spec,
        case,
        title=say("Paranoid against max-n"),
        task=say("Solve this game twice: with paranoid search and with max-n."),
        conventions=_conventions(spec, tree),
        figure=figure,
        parts=items | {"cost": cost_item},
        explanation=with_notes_on(solved, notes),
        guesses=[
            *paired(_predictions(spec, "paranoid", paranoid), _predictions(spec, "maxn", maxn)),
            PredictionDraft("mixed-models", mixed_cost, cost_note),
        ],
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
    mistakes=_MISTAKES,
    select=_select,
    wanted="one best move for paranoid search and another for max-n",
    check=_check,
    description=Description(
        "Paranoid against max-n",
        "Run both searches on one tree, and price the caution.",
        "Chance, and more players",
        {
            "paranoid-nodes": "Paranoid: the inner nodes",
            "paranoid-value": "Paranoid: the value",
            "paranoid-move": "Paranoid: the move",
            "maxn-nodes": "Max-n: the inner nodes",
            "maxn-value": "Max-n: the value",
            "maxn-move": "Max-n: the move",
            "cost": "The cost of the paranoid move",
        },
    ),
)
