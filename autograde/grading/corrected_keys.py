"""What the corrections that accept an answer, or change a part's points, do to one question."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec.structs import replace

from autograde.exam.flips import statement_parts
from autograde.exam.records import Accept, Reweight
from autograde.question.model import Item, Key, Posed
from autograde.responses.counted_answers import question_of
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


def issued_points(posed: Posed) -> dict[str, Fraction]:
    """Return the points that each part of a question was printed with."""
    return {
        part: Fraction(exact(item.points), len(item.parts))
        for item in posed.items
        for part in item.parts
    }


def new_points(reweights: Iterable[Reweight], posed: Posed) -> dict[str, Fraction]:
    """Return the points of those parts of a question that corrections have changed.

    New points for the whole question keep its parts in proportion.
    """
    points: dict[str, Fraction] = {}
    for change in reweights:
        if change.column == posed.id:
            weights = issued_points(posed) | points
            if not any(weights.values()):
                weights = issued_points(posed)
            scale = exact(change.points) / sum(weights.values(), Fraction())
            points = {part: weight * scale for part, weight in weights.items()}
        elif named := parts_named(change.column, posed):
            points |= dict.fromkeys(named, Fraction(exact(change.points), len(named)))
    return points


def accepting(accept: Accept, posed: Posed, key: Key) -> Key:
    """Return a key that also accepts what a correction does."""
    if question_of(accept.column) != posed.id or accept.member not in ("", posed.member):
        return key
    accepted = dict(key.accepted)
    for part in statement_parts(accept.statement, accept.member, posed):
        accepted[part] += ("true", "false")
    for part in parts_named(accept.column, posed):
        position = posed.parts.index(part)
        answers = [accept.answer, *_with_option(accept.option, posed.item_of[part], accepted[part])]
        for prediction in key.predictions:
            if prediction.mistake == accept.mistake:
                answers += prediction.answers[position].split("|")
        accepted[part] += tuple(answer for answer in answers if answer)
    return replace(key, accepted=accepted)


def _with_option(text: str, item: Item, accepted: tuple[str, ...]) -> list[str]:
    """Return the further answers that an option brings, if this paper has it.

    Where several can be ticked, it is right both to tick that one and to leave it.
    """
    field, pick = item.field, item.field.pick
    if not (pick and text in pick.options):
        return []
    option = frozenset([pick.options.index(text) + 1])
    if not pick.many:
        return [field.spelling(option)]
    keys = [field.read_stored(answer) for answer in accepted]
    return [field.spelling(ticks ^ option) for ticks in keys if isinstance(ticks, frozenset)]
