"""Expectiminimax: games with chance nodes."""

from autograde.authoring import wording
from autograde.authoring.descriptions import Description
from autograde.authoring.phrases import NEW_PARAGRAPH
from autograde.authoring.search_questions import search_question
from autograde.authoring.spec import Kind, Spec
from autograde.language import say, translatable
from autograde.tree.model import Tree

TITLE = translatable("Expectiminimax")


def describe(spec: Spec, tree: Tree) -> tuple[str, list[str]]:
    """Return the task, and the sentences that state the conventions of expectiminimax."""
    conventions = wording.nodes_with_chance(tree)
    if not spec.rules.prunes:
        return say("Solve this game with expectiminimax."), conventions
    conventions += [NEW_PARAGRAPH, wording.bounded_rule(spec.rules)]
    return say("Solve this game with expectiminimax, and prune where you can."), conventions


KIND = Kind(
    name="expectiminimax",
    algorithm="expectiminimax",
    ask={"nodes": 3, "value": 1, "move": 1},
    pose=search_question(TITLE, describe),
    description=Description(
        "Expectiminimax", "Solve a game that has chance nodes.", "Chance, and more players"
    ),
)
