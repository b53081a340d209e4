"""Questions that no shipped kind makes: one with no figure, and one whose nodes have names."""

from msgspec.structs import replace

from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.fields.types.subset import SubsetField
from autograde.question.model import Explanation, Item, Key, Paragraph, Posed, Prompt, Question
from autograde.tree.figure import NO_OVERLAY

from support.exams import AIMA, variants

NAMES = ("Top", "B", "C", "D", "e", "f", "g", "h", "i", "j", "k", "m", "n")


def without_a_figure(question_id="q"):
    def item(name, question, field, digits=0):
        return Item(name, question, field, "1", (name,), digits=digits, prompt=Prompt(question))

    items = (
        item("count", "How many leaves has it?", NumberField(), digits=2),
        item("faster", "Can pruning skip some?", ChoiceField(2, ("Yes", "No"))),
        item("even", "Which are even?", SubsetField(3, ("The depth", "The leaves", "The nodes"))),
    )
    text = Paragraph("A tree has branching 2 and depth 4.", on_screen="")
    posed = Posed(question_id, "counting", "Counting", (text,), items)
    key = Key(
        {"count": ("16",), "faster": ("A",), "even": ("A B",)}, {}, (), (), "ltr", scoring_version=2
    )
    return Question("", posed, key, Explanation(NO_OVERLAY, ("It has 2⁴ = 16 leaves.",), ()))


def with_names():
    """The textbook's alpha-beta tree. Its pruned leaves, L5 and L6, are called i and j."""
    ask = "{ nodes = 1, value = 1, move = 1, pruned = 1 }"
    [question] = variants(f'kind = "alphabeta"\ntree = "{AIMA}"\nask = {ask}', 1)
    *texts, figure = question.posed.blocks
    posed = replace(question.posed, blocks=(*texts, replace(figure, labels=NAMES)))
    return question._replace(posed=posed)
