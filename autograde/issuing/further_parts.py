"""Putting an instructor's own questions under another, as further parts of it."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from autograde.markup.text import Markdown, join_texts, source_of
from autograde.question.model import ALL_ITEMS, Item, Prediction, Question, Reason
from autograde.question.prompts import prompt_of

T = TypeVar("T")


def as_further_part(part: Question) -> Question:
    """Return a question with no figure as items alone, which are named after its id.

    Its text goes in front of its first item's label. One item takes the id as its name, and
    several get names such as `facts-S1`.
    """
    posed, key = part.posed, part.key
    if len(posed.items) == 1 and not posed.items[0].field.is_true_or_false:
        names = {posed.items[0].name: posed.id}
    else:
        names = {item.name: f"{posed.id}-{item.name}" for item in posed.items}
    first, *others = [
        replace(item, name=names[item.name], parts=(names[item.name],)) for item in posed.items
    ]
    items = (_introduced(first, [posed.heading, *posed.texts]), *others)
    reasons = dict(part.explanation.reasons)
    if on_all_items := reasons.pop(ALL_ITEMS, None):
        last = posed.items[-1].name
        own = reasons.get(last, Reason())
        reasons[last] = replace(own, text=join_texts(own.text, on_all_items.text, between="\n\n"))
    return part._replace(
        posed=replace(posed, blocks=(), items=items),
        key=replace(
            key, accepted=_renamed(key.accepted, names), rubrics=_renamed(key.rubrics, names)
        ),
        explanation=replace(part.explanation, reasons=_renamed(reasons, names)),
    )


def _renamed(by_part: Mapping[str, T], names: Mapping[str, str]) -> dict[str, T]:
    return {names[part]: value for part, value in by_part.items()}


def _introduced(item: Item, texts: list[str]) -> Item:
    """Return the item with these paragraphs before its wording."""
    text, prompt = join_texts(*texts, between="\n\n"), prompt_of(item)
    between = "\n\n" if item.field.is_true_or_false or "\n" in text else " "
    label = join_texts(text, item.wording, between=between)
    question = join_texts(text, prompt.question, between=between)
    as_choice = join_texts(text, prompt.as_choice, between=between) if prompt.as_choice else ""
    return replace(
        item,
        label=source_of(label),
        prompt=replace(prompt, question=source_of(question), as_choice=source_of(as_choice)),
        is_markdown=item.is_markdown or isinstance(label, Markdown),
    )


def followed_by(question: Question, part: Question) -> Question:
    """Return a question with the items of `part`, from `as_further_part`, after its own."""
    posed, key, explanation = question.posed, question.key, question.explanation
    no_own, no_further = ("",) * len(posed.parts), ("",) * len(part.posed.parts)
    predictions = [replace(each, answers=each.answers + no_further) for each in key.predictions]
    predictions += [replace(each, answers=no_own + each.answers) for each in part.key.predictions]
    return question._replace(
        posed=replace(posed, items=posed.items + part.posed.items),
        key=replace(
            key,
            accepted=key.accepted | part.key.accepted,
            rubrics=key.rubrics | part.key.rubrics,
            predictions=tuple(predictions),
        ),
        explanation=replace(explanation, reasons=explanation.reasons | part.explanation.reasons),
    )


def further_parts_of(question: Question) -> Question:
    """Return only the instructor's own items of a question on a tree, for `followed_by`."""
    posed, key = question.posed, question.key
    further = replace(posed, items=tuple(item for item in posed.items if item.is_own))
    first = len(posed.parts) - len(further.parts)
    predictions = [
        Prediction(each.mistake, each.answers[first:], each.why)
        for each in key.predictions
        if any(each.answers[first:])
    ]
    accepted = {part: key.accepted[part] for part in further.parts}
    return question._replace(
        posed=further, key=replace(key, accepted=accepted, predictions=tuple(predictions))
    )
