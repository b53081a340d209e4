"""Checking that a question from another package's kind can be stored and marked."""

from collections.abc import Collection

from msgspec import json

from autograde.fields.answers import Amount
from autograde.fields.closeness import numbers_in, written_places
from autograde.fields.pick_field import NONE_PICKED, OPTION_LETTERS
from autograde.fields.typed_answers import read_answer
from autograde.question.model import Item, Question
from autograde.tree.figure import Figure


def checked(question: Question, mistakes: Collection[str]) -> Question:
    """Return the question as it would be read back from the store, or raise what is wrong with it.

    A fault that got into the store would show only when the class is marked. `mistakes` are the
    names that the question may predict.
    """
    if not isinstance(question, Question):
        raise TypeError("pose must return what assemble gives")
    question = json.decode(json.encode(question), type=Question)
    posed, key = question.posed, question.key
    for prediction in key.predictions:
        if prediction.mistake not in mistakes:
            raise ValueError(f"the mistake {prediction.mistake!r} is not among the kind's mistakes")
    for position, (part, item) in enumerate(posed.item_of.items()):
        predicted = [text for each in key.predictions for text in each.answers[position].split("|")]
        for text in (*key.accepted[part], *filter(None, predicted)):
            if not _reads_as_stored(text, item, posed.figure):
                advice = "the letters of options, as in 'A C'" if item.options else "plain text"
                raise ValueError(f"{text!r} is no answer to {part}: write a key as {advice}")
        if fault := _why_unanswerable(item, key.accepted[part]):
            raise ValueError(f"{part} {fault}")
    return question


def _why_unanswerable(item: Item, accepted: tuple[str, ...]) -> str:
    """Return why a student who knows the answer might not get the mark, or an empty text."""
    pick = item.field.pick
    if not accepted:
        return "has no right answer"
    if pick and pick.options:
        if not pick.count == len(pick.options) <= len(OPTION_LETTERS):
            return f"must count its options, up to {len(OPTION_LETTERS)}"
        if NONE_PICKED in accepted:
            return "needs a right option, since a sheet offers no way to pick none"
    right = item.field.read_stored(accepted[0])
    numbers = numbers_in(right.value or 0) if isinstance(right, Amount) else ()
    if not any(item.precision) and None in map(written_places, numbers):
        return "has a key that no decimal gives: say how it may be rounded, with places"
    return ""


def _reads_as_stored(text: str, item: Item, figure: Figure | None) -> bool:
    """Whether a student who typed this text would give the answer that the key means by it."""
    try:
        return read_answer(text, item.field, figure) == item.field.read_stored(text)
    except ValueError:
        return False
