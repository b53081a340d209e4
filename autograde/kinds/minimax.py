"""Minimax: back up every value."""

from autograde.authoring import wording
from autograde.authoring.descriptions import Description
from autograde.authoring.search_questions import search_question
from autograde.authoring.spec import Kind, Spec
from autograde.language import say, translatable
from autograde.tree.model import Tree

TITLE = translatable("Minimax")


def describe(spec: Spec, tree: Tree) -> tuple[str, list[str]]:
    """Return the task, and the sentences that state the conventions of minimax."""
    return say("Solve this game with minimax."), [say(wording.TWO_SIDES)]


KIND = Kind(
    name="minimax",
    algorithm="minimax",
    ask={"nodes": 3, "value": 1, "move": 1},
    pose=search_question(TITLE, describe),
    description=Description(
        "Minimax", "Back up the values of a tree, and find the best move.", "Two players"
    ),
)
