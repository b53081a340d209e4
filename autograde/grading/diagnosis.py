"""Naming the mistake behind a wrong answer, or else finding where the work first goes astray."""

from collections.abc import Mapping

from autograde.grading.credit import credit
from autograde.question.answers import Answer, plainest, read_stored
from autograde.question.model import Item, Key, Prediction, SubsetField


def fitting(
    key: Key, items: Mapping[str, Item], answers: Mapping[str, Answer], right: Mapping[str, bool]
) -> list[tuple[Prediction, list[str]]]:
    """Each mistake that no answer contradicts, with the wrong parts that it explains."""
    positions = {part: position for position, part in enumerate(items)}
    # Wrong answers rule most mistakes out at once, so they are tried first.
    ordered = sorted(answers, key=right.__getitem__)
    found = []
    for prediction in key.predictions:
        explained = []
        for part in ordered:
            if not (predicted := prediction.answers[positions[part]]):
                continue
            options = tuple(predicted.split("|"))
            if right[part] and any(option in key.accepted[part] for option in options):
                continue
            if credit(answers[part], options, items[part]) < 1:
                break
            if not right[part]:
                explained.append(part)
        else:
            if explained:
                found.append((prediction, explained))
    return found


def first_error(
    key: Key, items: Mapping[str, Item], answers: Mapping[str, Answer], right: Mapping[str, bool]
) -> tuple[str, str]:
    """The first wrong part in the order of the search, and the node or leaf that it concerns."""
    part = next(part for part in key.steps if not right.get(part, True))
    item, answer = items[part], answers[part]
    if isinstance(item.field, SubsetField):
        correct = read_stored(key.accepted[part][0], item.field)
        assert isinstance(correct, frozenset) and isinstance(answer, frozenset)
        return part, f"L{(min if key.order == 'ltr' else max)(answer ^ correct)}"
    if part == "value":
        return part, key.dropped.get(plainest(answer, item.field), "N1")
    return part, part if item.nodes else "N1"
