"""Naming the mistake behind a wrong answer, or else finding where the work first goes astray."""

from collections.abc import Mapping

from autograde.fields.answers import Answer
from autograde.grading.credit import credit
from autograde.question.model import Item, Key, Prediction
from autograde.tree.model import Shape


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
    shape: Shape,
    key: Key,
    items: Mapping[str, Item],
    answers: Mapping[str, Answer],
    right: Mapping[str, bool],
) -> tuple[str, str]:
    """The first wrong part in the order of the search, and the node or leaf that it concerns."""
    wrong = [part for part in key.steps if not right.get(part, True)]
    first, is_ltr = wrong[0], key.order == "ltr"
    for part in wrong:
        field = items[part].field
        theirs = field.leaves_in(answers[part], shape)
        ours = field.leaves_in(field.read_stored(key.accepted[part][0]), shape)
        if theirs is not None and ours is not None:
            leaf = min(theirs ^ ours) if is_ltr else max(theirs ^ ours)
            # A node is settled only after every leaf under it.
            span = shape.under[shape.ids.index(first) if items[first].nodes else 0]
            if leaf < span.stop if is_ltr else leaf >= span.start:
                return part, shape.ids[leaf]
    if first == "value":
        return first, key.dropped.get(items[first].field.spelling(answers[first]), "N1")
    return first, first if items[first].nodes else "N1"
