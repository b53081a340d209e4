"""What the corrections that accept an answer, or change a part's points, do to one question."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec.structs import replace

from autograde.exam.records import Accept, Reweight
from autograde.question.model import Key, Posed
from autograde.tree.numbers import exact


def parts_named(column: str, posed: Posed) -> tuple[str, ...]:
    """Return the parts of this question that a column, or an item such as `q1.nodes`, names."""
    question, _, name = column.partition(".")
    if question != posed.id:
        return ()
    for item in posed.items:
        if name == item.name:
            return item.parts
        if name in item.parts:
            return (name,)
    return ()


def new_points(reweights: Iterable[Reweight], posed: Posed) -> dict[str, Fraction]:
    """Return the points of those parts of a question that corrections have changed."""
    points: dict[str, Fraction] = {}
    for change in reweights:
        if named := parts_named(change.column, posed):
            points |= dict.fromkeys(named, Fraction(exact(change.points), len(named)))
    return points


def accepting(accept: Accept, posed: Posed, key: Key) -> Key:
    """Return a key that also accepts a correction's answer, or what its mistake would answer."""
    accepted = dict(key.accepted)
    for part in parts_named(accept.column, posed):
        position = posed.parts.index(part)
        answers = [accept.answer]
        for prediction in key.predictions:
            if prediction.mistake == accept.mistake:
                answers += prediction.answers[position].split("|")
        accepted[part] += tuple(answer for answer in answers if answer)
    return replace(key, accepted=accepted)
