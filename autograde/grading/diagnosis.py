"""Naming the mistake behind a wrong answer, or else finding where the work first goes astray."""

from collections.abc import Mapping

from autograde.grading.credit import credit
from autograde.question.answers import Answer, plainest, read_stored
from autograde.question.model import Item, Key, Prediction, SubsetField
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
        if isinstance(field := items[part].field, SubsetField):
            correct, answer = read_stored(key.accepted[part][0], field), answers[part]
            assert isinstance(correct, frozenset) and isinstance(answer, frozenset)
            leaf = shape.under[0][(min if is_ltr else max)(answer ^ correct) - 1]
            # A node is settled only after every leaf under it.
            span = shape.under[shape.labels.index(first) if items[first].nodes else 0]
            if leaf < span.stop if is_ltr else leaf >= span.start:
                return part, shape.labels[leaf]
    if first == "value":
        return first, key.dropped.get(plainest(answers[first], items[first].field), "N1")
    return first, first if items[first].nodes else "N1"
