"""A question's wording for a learning system, where answers are typed or picked, not written."""

import re

from msgspec.structs import replace

from autograde.question.model import EdgesField, Item, Paragraph, Question

# What the kinds say for paper, and what is said in its place. On screen, ranges and the nodes of a
# search that prunes are always picked.
_IN_TEXTS = (
    (r" ?Write a range as .*? or “none”\.", ""),
    (r" ?In a window, a range or a function, give each number exactly\.", ""),
    (r"(At a node that is cut|a node's value unknown), write ", r"\1, choose "),
    (r"Write X at a node that", "Choose “Never reached” for a node that"),
)
_IN_LABELS = (
    (r" (Give their labels|Name each by|Write both,)[^.]*\.$", ""),
    (r"^Write (the value of each .*) in its box\.", r"Give \1."),
    (r", with min and max or in cases\.$", "."),
    (r"(If moves tie|If those are equal), give one( move)?\.", r"\1, choose one."),
)
_IN_LABELS_OF_PICKS = (
    (r"(^|(?<=\. ))Give ", "Choose "),
    (r"^List the leaves", "Choose the list of the leaves"),
)
_ANY_TIED_MOVE = re.compile(r" (If moves tie|If those are equal), choose one\.")


def _reworded(text: str, changes: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in changes:
        text = re.sub(pattern, replacement, text)
    return text


def for_screen(question: Question) -> Question:
    """Return the question without what it says about writing on paper."""
    posed = question.posed
    blocks = tuple(
        Paragraph(_reworded(block.text, _IN_TEXTS)) if isinstance(block, Paragraph) else block
        for block in posed.blocks
    )
    items = tuple(replace(item, label=_reworded(item.label, _IN_LABELS)) for item in posed.items)
    return question._replace(posed=replace(posed, blocks=blocks, items=items))


def choice_label(item: Item) -> str:
    """The label of a part that is written on paper, and here chosen from a list."""
    label = _reworded(item.label, _IN_LABELS_OF_PICKS)
    if isinstance(item.field, EdgesField):
        label += " Each is named by the node or leaf at its lower end."
    has_boxes = bool(item.nodes or item.captions)
    return label if has_boxes or "Choose " in label else f"{label} Choose one."


def move_label(item: Item, *, may_tie: bool) -> str:
    """A system that allows one right move is told which, on every tree, so that no tie shows."""
    if may_tie:
        return item.label
    return f"{_ANY_TIED_MOVE.sub('', item.label)} If moves tie, choose the lowest-numbered."


def ticks_label(item: Item, *, weighs_ticks: bool) -> str:
    """`weighs_ticks` says that the system can be told what each tick costs."""
    sentences = [item.label]
    if isinstance(item.field, EdgesField):
        sentences.append("Tick only the topmost edge of each part that is cut off.")
    sentences.append("Wrong ticks cost marks." if item.rule == "partial" else "No partial marks.")
    if weighs_ticks:
        sentences.append("“None” with any other tick earns nothing.")
    else:
        sentences.append("Tick “None” only on its own.")
    return " ".join(sentences)
