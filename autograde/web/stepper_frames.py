"""A search as the frames that the stepper plays."""

from collections.abc import Mapping
from typing import Any, cast

from flask import url_for

from autograde.authoring.assembly import figure_of
from autograde.authoring.explanations import best_play, marks_of
from autograde.blueprint.recipes import Recipe
from autograde.drawing.figure import minus
from autograde.errors import TreeError
from autograde.question.model import Question
from autograde.search.rules import Order, Rules, Ties, settle
from autograde.search.solution import solve_tree
from autograde.tree.figure import Figure
from autograde.tree.model import MAX, MIN, Shape
from autograde.tree.notation import parse_tree
from autograde.tree.trace import Step, sentence
from autograde.workflow.practice import spec_of

MAX_TEXT = 4000
MAX_NODES = 200
DEFAULTS = {"tree": "[[3,12,8],[2,4,6],[14,5,2]]", "turns": "", "ties": "prune", "order": "ltr"}


def address_for(question: Question, recipe: Recipe) -> str:
    """The stepper on an exercise's own tree, if that is searched with plain alpha-beta."""
    if recipe.keys.get("algorithm", recipe.kind) not in (
        "alphabeta",
        "alphabeta-full",
        "construct",
    ):
        return ""
    spec = spec_of(recipe.name)
    return url_for(
        "practice.stepper",
        tree=question.tree,
        turns=spec.turns,
        ties=spec.rules.ties,
        order=spec.rules.order,
    )


def _reason(step: Step, shape: Shape) -> str:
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


def steps_of(given: Mapping[str, str]) -> tuple[Figure, list[dict[str, Any]]]:
    if len(given["tree"]) > MAX_TEXT or len(given["turns"]) > MAX_TEXT:
        raise TreeError(f"the tree is over the limit of {MAX_TEXT:,} characters.")
    tree = parse_tree(given["tree"], given["turns"].strip() or None)
    if tree.shape.size > MAX_NODES:
        raise TreeError(f"the tree is over the limit of {MAX_NODES} nodes. Try a part of it.")
    rules = settle(Rules(ties=cast(Ties, given["ties"]), order=cast(Order, given["order"])), tree)
    solution, shape = solve_tree(tree, rules, traced=True), tree.shape
    skipped = {cutoff.node: cutoff.skipped for cutoff in solution.work.cutoffs}
    steps = []
    for step in solution.trace:
        is_cut, text = step.event == "cutoff", sentence(step, shape, rules.order)
        if step is solution.trace[-1]:
            text += f" {best_play(solution)}"
        steps.append(
            {
                "event": step.event,
                "node": shape.ids[step.node],
                "child": shape.ids[step.child] if step.child >= 0 else None,
                "value": minus(step.value),
                "alpha": minus(step.alpha),
                "beta": minus(step.beta),
                "skipped": [shape.ids[child] for child in skipped[step.node]] if is_cut else [],
                "text": minus(f"{text} {_reason(step, shape)}" if is_cut else text),
            }
        )
    return figure_of(tree, marks_of(solution).values), steps
