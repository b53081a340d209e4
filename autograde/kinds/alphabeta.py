"""Alpha-beta: the same value, from fewer leaves."""

from autograde.authoring import wording
from autograde.authoring.cut_nodes import with_one_reading
from autograde.authoring.descriptions import Description
from autograde.authoring.search_questions import search_question
from autograde.authoring.spec import Kind, Spec
from autograde.language import say, translatable
from autograde.tree.model import Tree

TITLE = translatable("Alpha-beta pruning")


def describe(spec: Spec, tree: Tree) -> tuple[str, list[str]]:
    """Return the task, and the sentences that state the conventions of alpha-beta."""
    conventions = [say(wording.TWO_SIDES), wording.alphabeta_rule(spec.rules)]
    return say("Search this tree with alpha-beta pruning."), conventions


KIND = Kind(
    name="alphabeta",
    algorithm="alphabeta",
    ask={"value": 1, "pruned": 4},
    pose=search_question(TITLE, describe),
    select=with_one_reading,
    description=Description(
        "Alpha-beta", "Find the value, and the leaves that are pruned.", "Two players"
    ),
)
