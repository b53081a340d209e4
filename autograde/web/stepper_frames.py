"""A search as the frames that the stepper plays."""

from collections.abc import Mapping
from typing import TypedDict, cast

from flask import url_for

from autograde.authoring.assembly import figure_of
from autograde.authoring.explanations import best_play, overlay_of
from autograde.blueprint.recipes import Recipe
from autograde.drawing.figure import minus
from autograde.errors import TreeError
from autograde.question.model import Question
from autograde.search.rules import Order, Rules, Ties, rules_for_tree
from autograde.search.solution import solve_tree
from autograde.tree.figure import Figure
from autograde.tree.model import MAX, MIN, Shape, Tree
from autograde.tree.notation import parse_tree
from autograde.tree.trace import Step, sentence
from autograde.workflow.practice import spec_of

MAX_TEXT = 4000
MAX_NODES = 200
DEFAULTS = {"tree": "[[3,12,8],[2,4,6],[14,5,2]]", "turns": "", "ties": "prune", "order": "ltr"}
# The algorithms and kinds whose search is the plain alpha-beta that the stepper shows.
_PLAIN_ALPHA_BETA = ("alphabeta", "alphabeta-full", "construct")


class Frame(TypedDict):
    """A `Step` as the page needs it: with ids for nodes, those that it skips, and its `text`."""

    event: str
    node: str
    child: str | None
    value: str
    alpha: str
    beta: str
    skipped: list[str]
    text: str


def address_for(question: Question, recipe: Recipe) -> str:
    """Return the stepper's address for an exercise's tree, or nothing if it cannot show it."""
    if recipe.keys.get("algorithm", recipe.kind) not in _PLAIN_ALPHA_BETA:
        return ""
    spec = spec_of(recipe.name)
    return url_for(
        "practice.stepper",
        tree=question.tree,
        turns=spec.turns,
        ties=spec.rules.ties,
        order=spec.rules.order,
    )


def steps_of(given: Mapping[str, str]) -> tuple[Figure, list[Frame]]:
    """Search a tree, and return its figure and the frames. `given` has the keys of `DEFAULTS`."""
    tree = _read_tree(given["tree"], given["turns"])
    rules = rules_for_tree(
        Rules(ties=cast(Ties, given["ties"]), order=cast(Order, given["order"])), tree
    )
    solution, shape = solve_tree(tree, rules, traced=True), tree.shape
    skipped_at = {cutoff.node: cutoff.skipped for cutoff in solution.work.cutoffs}
    frames = []
    for step in solution.trace:
        sentences, skipped = [sentence(step, shape, rules.order)], []
        if step is solution.trace[-1]:
            sentences.append(best_play(solution))
        if step.event == "cutoff":
            sentences.append(_reason_for_cutoff(step, shape))
            skipped = [shape.ids[child] for child in skipped_at[step.node]]
        frame = Frame(
            event=step.event,
            node=shape.ids[step.node],
            child=shape.ids[step.child] if step.child >= 0 else None,
            value=minus(step.value),
            alpha=minus(step.alpha),
            beta=minus(step.beta),
            skipped=skipped,
            text=minus(" ".join(sentences)),
        )
        frames.append(frame)
    return figure_of(tree, overlay_of(solution).values), frames


def _read_tree(notation: str, turns: str) -> Tree:
    if len(notation) > MAX_TEXT or len(turns) > MAX_TEXT:
        raise TreeError(f"the tree is over the limit of {MAX_TEXT:,} characters.")
    tree = parse_tree(notation, turns.strip() or None)
    if tree.shape.size > MAX_NODES:
        raise TreeError(f"the tree is over the limit of {MAX_NODES} nodes. Try a part of it.")
    return tree


def _reason_for_cutoff(step: Step, shape: Shape) -> str:
    # A tree in the notation has no names, so its nodes are called by their ids.
    name, player = shape.ids[step.node], shape.players[step.node]
    if player == MIN:
        return (
            f"MAX can already get {step.alpha} elsewhere, and MIN can hold {name} to {step.value} "
            "or less. Nothing more here can be better for MAX."
        )
    if player == MAX:
        return (
            f"MIN can already hold the game to {step.beta} elsewhere, and MAX can get {step.value} "
            f"or more at {name}. Nothing more here can be better for MIN."
        )
    return ""
