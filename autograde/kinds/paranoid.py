"""Paranoid search: every other player is against the first."""

from autograde.authoring import wording
from autograde.authoring.cut_nodes import with_one_reading
from autograde.authoring.descriptions import Description
from autograde.authoring.search_questions import search_question
from autograde.authoring.spec import Kind, Spec
from autograde.language import say, translatable
from autograde.tree.model import Tree

TITLE = translatable("Paranoid search")


def describe(spec: Spec, tree: Tree) -> tuple[str, list[str]]:
    """Return the task, and the sentences that state the conventions of paranoid search."""
    conventions = [wording.payoffs(tree)] if tree.has_vectors else []
    conventions.append(wording.paranoid_rule(tree, spec.rules))
    if spec.rules.prunes:
        conventions += [say("Use alpha-beta pruning."), wording.alphabeta_rule(spec.rules)]
    return say("Solve this game with paranoid search."), conventions


KIND = Kind(
    name="paranoid",
    algorithm="paranoid",
    ask={"value": 1, "move": 1},
    pose=search_question(TITLE, describe),
    select=with_one_reading,
    description=Description(
        "Paranoid search",
        "One player assumes that all the others are against them.",
        "Chance, and more players",
    ),
)
