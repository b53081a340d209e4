"""The wording of items that several kinds ask."""

from autograde.authoring.phrases import Label, Sentence
from autograde.language import cached_by_language, say
from autograde.tree.model import Tree


def root_value_label(tree: Tree) -> str:
    """Ask for the value of the root."""
    return say("What is the value of the root, {root}?", root=tree.names[0])


def move_label(tree: Tree, question: str, on_ties: str = "") -> Label:
    """Return the label of a `question` whose answer is one of the moves at the root."""
    return _move_label(question, on_ties, has_names=bool(tree.moves))


@cached_by_language(maxsize=64)
def _move_label(question: str, on_ties: str, *, has_names: bool) -> Label:
    if has_names:
        # Translators: follows a question such as "Which move is best at the root?"
        instruction = say("Write the name on its edge.")
    else:
        # Translators: follows a question such as "Which move is best at the root?"
        instruction = say("Write the number on its edge.")
    return Label(question, on_ties=on_ties, instruction=instruction)


@cached_by_language(maxsize=8)
def if_moves_tie() -> Sentence:
    """Say what to answer if several moves are best."""
    return Sentence(say("If moves tie, give one."), say("If moves tie, choose one."))


def one_option_label(question: str) -> Label:
    """Return the label of a `question` whose answer is one of its lettered options."""
    return Label(question, instruction=say("Write the letter of your choice."))
