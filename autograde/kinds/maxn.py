"""Max-n: every player seeks their own payoff."""

from autograde.authoring import wording
from autograde.authoring.descriptions import Description
from autograde.authoring.phrases import NEW_PARAGRAPH
from autograde.authoring.search_questions import search_question
from autograde.authoring.spec import Kind, Spec
from autograde.language import say, translatable
from autograde.tree.model import Tree

TITLE = translatable("Max-n")


def describe(spec: Spec, tree: Tree) -> tuple[str, list[str]]:
    """Return the task, and the sentences that state the conventions of max-n."""
    conventions = [
        wording.payoffs(tree),
        say("Each player picks the child that is best for them, and its whole vector moves up."),
        wording.maxn_ties(spec.rules),
    ]
    if tree.odds:
        conventions.append(say(wording.CHANCE_NODES))
    if spec.rules.prunes:
        conventions += [NEW_PARAGRAPH, wording.shallow_rule(spec.rules)]
    return say("Solve this game with max-n."), conventions


KIND = Kind(
    name="maxn",
    algorithm="maxn",
    ask={"value": 1, "move": 1},
    pose=search_question(TITLE, describe),
    description=Description(
        "Max-n", "Three or more players each seek their own payoff.", "Chance, and more players"
    ),
)
