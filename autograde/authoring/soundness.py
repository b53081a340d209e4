"""Checking that a question from another package's kind can be stored and marked."""

from msgspec import json

from autograde.fields.pick_field import OPTION_LETTERS
from autograde.fields.typed_answers import read_answer
from autograde.question.model import Item, Question
from autograde.tree.figure import Figure


def checked(question: Question) -> Question:
    """Return the question as it would be read back from the store, or raise what is wrong with it.

    A fault that got into the store would show only when the class is marked.
    """
    question = json.decode(json.encode(question), type=Question)
    posed = question.posed
    for position, (part, item) in enumerate(posed.item_of.items()):
        pick = item.field.pick
        if pick and pick.options and not pick.count == len(pick.options) <= len(OPTION_LETTERS):
            raise ValueError(f"{part} must count its options, up to {len(OPTION_LETTERS)}")
        if not question.key.accepted[part]:
            raise ValueError(f"{part} has no right answer")
        predicted = "|".join(each.answers[position] for each in question.key.predictions)
        for text in (*question.key.accepted[part], *filter(None, predicted.split("|"))):
            if not _reads_as_stored(text, item, posed.figure):
                raise ValueError(f"{text!r} is not how an answer to {part} is written in a key")
    return question


def _reads_as_stored(text: str, item: Item, figure: Figure | None) -> bool:
    """Whether a student who typed this text would give the answer that the key means by it."""
    try:
        return read_answer(text, item.field, figure) == item.field.read_stored(text)
    except ValueError:
        return False
