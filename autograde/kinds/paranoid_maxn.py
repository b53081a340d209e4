"""Paranoid against max-n: both searches on one tree, and the price of caution."""

from dataclasses import replace
from typing import Any

from msgspec.structs import replace as changed

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, PredictionDraft, assemble, figure_of, one
from autograde.authoring.explanations import best_play, explain_for, solved_view
from autograde.authoring.search_questions import READINGS, backups, guesses
from autograde.authoring.spec import Case, Kind, Spec
from autograde.errors import RequestError
from autograde.fields.types.number import NumberField
from autograde.generate.request import Request
from autograde.generate.request_checks import torn_players
from autograde.generate.stream import VariantSeed
from autograde.question.model import Backup, Question
from autograde.search.mistakes import merits
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import Tree
from autograde.tree.numbers import plain

_LABELS = {
    "nodes": "What value does {} give each inner node?",
    "value": "What value does {} give N1?",
    "move": "Which move does {} pick?",
}
_NAMES = {"paranoid": "paranoid search", "maxn": "max-n"}


def _check(spec: Spec) -> None:
    source: Any = spec.source
    if isinstance(source, Request):
        players = source.payoffs
    else:
        players = len(source.tree.vectors[0]) if source.tree.has_vectors else 1
    if players < 3 or spec.rules.payoff != "own" or spec.rules.prunes:
        raise RequestError(
            "paranoid-maxn needs a payoff for each of three or more players, and takes neither "
            "payoff nor pruned. Change these keys."
        )


def _both(spec: Spec, tree: Tree, *, traced: bool = False) -> dict[str, Solution]:
    return {
        "paranoid": solve_tree(tree, spec.rules, traced=traced),
        "maxn": solve_tree(tree, replace(spec.rules, algorithm="maxn")),
    }


def _select(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    cautious, selfish = _both(spec, case.tree).values()
    moves = cautious.best_moves + selfish.best_moves
    is_clear = spec.is_given or not torn_players(selfish)
    return case if len(moves) == len(set(moves)) == 2 and is_clear else None


def _column(name: str, model: str) -> str:
    if name.startswith("="):
        return name
    return f"{model}-{name}" if name in _LABELS else f"{name}-{model}"


def _pose(spec: Spec, case: Case) -> Question:
    tree, solutions = case.tree, _both(spec, case.tree, traced=True)
    cautious, selfish = solutions.values()
    first, [move], [bold] = tree.shape.players[0], cautious.best_moves, selfish.best_moves
    best, after = merits(selfish)[0], merits(selfish)[tree.shape.children[0][move - 1]]
    parts: dict[str, ItemDraft] = {
        "cost": one(
            f"Suppose that all play max-n below the root. How much does {first} lose by making "
            "the paranoid move instead of the max-n move?",
            NumberField(),
            plain(best - after),
        )
    }
    rules: dict[str, Backup] = {}
    wrong: list[PredictionDraft] = []
    for model, solution in solutions.items():
        for name, label in _LABELS.items():
            part = READINGS[name].part(spec, solution)
            parts[_column(name, model)] = part._replace(
                label=label.format(_NAMES[model]),
                columns=tuple(_column(column, model) for column in part.columns),
                nodes=(),
                captions=part.columns,
            )
        for name, backup in backups(solution).items():
            sources = tuple(_column(source, model) for source in backup.sources)
            rules[_column(name, model)] = Backup(backup.player, sources)
        wrong += [
            guess._replace(answers={_column(n, model): a for n, a in guess.answers.items()})
            for guess in guesses(solution, {name: READINGS[name] for name in _LABELS})
        ]
    explanation, view = explain_for(cautious, spec), solved_view("Max-n", selfish)
    notes = (
        f"Paranoid search, on the first tree: {explanation.notes[0]}",
        f"Max-n: {best_play(selfish)}",
        f"Against rivals who seek their own payoffs, move {move} gives {first} {plain(after)} and "
        f"move {bold} gives {plain(best)}, so caution costs {plain(best - after)}.",
    )
    return assemble(
        spec,
        case,
        title="Paranoid against max-n",
        task="Solve this game twice: with paranoid search and with max-n.",
        conventions=[
            wording.payoffs(tree),
            f"In paranoid search a value is {first}'s payoff, which {first} maximises and every "
            "other player minimises. In max-n each player picks the child that is best for them, "
            "and its whole vector moves up.",
            *[wording.maxn_ties(spec.rules)] * spec.is_given,
        ],
        figure=figure_of(tree, view.marks.values),
        parts=parts,
        explanation=changed(explanation, notes=notes + explanation.notes[1:], views=(view,)),
        guesses=wrong,
        backups=rules,
    )


KIND = Kind(
    name="paranoid-maxn",
    algorithm="paranoid",
    ask={"paranoid-value": 1, "paranoid-move": 1, "maxn-value": 1, "maxn-move": 1, "cost": 1},
    pose=_pose,
    parts={f"paranoid-{name}": (name,) for name in _LABELS}
    | {f"maxn-{name}": () for name in _LABELS}
    | {"cost": ()},
    select=_select,
    wanted="one best move for paranoid search and another for max-n",
    check=_check,
)
