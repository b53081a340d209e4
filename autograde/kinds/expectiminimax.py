"""Expectiminimax: games with chance nodes."""

from autograde.authoring import wording
from autograde.authoring.search_questions import search_question
from autograde.authoring.spec import Kind, Spec
from autograde.tree.model import Tree


def describe(spec: Spec, tree: Tree) -> tuple[str, list[str]]:
    """Return the task, and the sentences that state the conventions of expectiminimax."""
    conventions = [wording.TWO_SIDES, wording.CHANCE_NODES]
    if spec.rules.prunes:
        conventions.append(wording.bounded_rule(spec.rules))
    return "Solve this game with expectiminimax.", conventions


KIND = Kind(
    name="expectiminimax",
    algorithm="expectiminimax",
    ask={"nodes": 3, "value": 1, "move": 1},
    pose=search_question("Expectiminimax", describe),
)
