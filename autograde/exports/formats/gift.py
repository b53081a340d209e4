"""Moodle's GIFT: a question for each part of each variant, since a question has one answer."""

import re
from collections.abc import Iterator
from fractions import Fraction
from html import escape
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.formats.moodle import category
from autograde.exports.gaps import Abilities, Gap
from autograde.exports.output_files import write_text
from autograde.exports.variants import QuestionGroup, Variant
from autograde.grading.scoring import GATE_PENALTY
from autograde.remedies import Message, Remedy
from autograde.tree.numbers import Number, rounded

# Moodle takes only some shares of the points for a box: a half, a third, and so on down to a
# tenth, and then a twentieth. So at most twenty right boxes can share the whole.
_TENTH, _TWENTIETH = Fraction(1, 10), Fraction(1, 20)
_CAN = Abilities(set_sizes=range(1, 21))
_PLACES_OF_A_PERCENTAGE = 5


def _write(contents: ExportContents, path: Path) -> None:
    questions = (
        question
        for group in contents.groups()
        for variant in group.variants
        for question in _questions(contents, group, variant)
    )
    write_text(path, contents.templates.stream("gift.txt", questions=questions))


def _questions(
    contents: ExportContents, group: QuestionGroup, variant: Variant
) -> Iterator[dict[str, Any]]:
    """Yield what `gift.txt` needs of each part of a variant."""
    source = f"data:image/png;base64,{variant.picture.base64}" if variant.picture else ""
    feedback = _escaped(contents.solution(variant))
    tasks = contents.tasks(variant, _CAN, has_penalties=True)
    if len(variant.question.posed.parts) > 1:
        contents.note(
            Message(
                "each part is a question of its own, worth 1, with the whole solution as its "
                "feedback. If they are drawn at random, ",
                Remedy.MARKING,
                " cannot read them back.",
            ),
            group.id,
        )
    for task in tasks:
        for gap in task.gaps:
            prompt = contents.templates.fragment("gift-part.html", task=task, gap=gap)
            levels = contents.cover.title, f"{group.id} {group.title}", gap.part
            yield {
                "category": Markup(category(*levels)),
                "name": Markup(f"{group.id}.{gap.part} {variant.code}"),
                "id": Markup(f"{variant.code}.{gap.part}"),
                "text": _escaped(f"{contents.stem(variant, source, gap.part)} {prompt}"),
                "answers": Markup(_choices(gap) if gap.options else _numbers(gap)),
                "feedback": feedback,
            }


def _numbers(gap: Gap) -> str:
    if gap.roundings:
        return "#" + " ".join(f"={value}:{tolerance}" for value, tolerance in gap.roundings)
    return f"#{gap.value}:{gap.tolerance}"


def _choices(gap: Gap) -> str:
    right_signs, choices = iter(_right_signs(gap)), []
    for label, is_right in gap.options:
        sign = next(right_signs) if is_right else _wrong_sign(gap, label)
        choices.append(f"{sign}{_escaped(escape(label, quote=False))}")
    return " ".join(choices)


def _right_signs(gap: Gap) -> list[str]:
    """Return what stands before each right option, to say what it earns."""
    if gap.many:
        return [_earning(share) for share in _shares(gap.rights)]
    # Only the first has an equals sign: with no ~ at all, it would be taken for a short answer.
    return ["=", *(_earning(1) for _ in range(gap.rights - 1))]


def _wrong_sign(gap: Gap, label: str) -> str:
    if gap.many:
        return _earning(-max(gap.cost_of(label), _TENTH))
    return _earning(-GATE_PENALTY) if gap.is_penalised else "~"


def _shares(count: int) -> list[Fraction]:
    """Return shares that total 1 for that many right boxes. Past ten, some tenths are halved."""
    if count <= 10:
        return [Fraction(1, count)] * count
    halved = count - 10
    return [_TENTH] * (10 - halved) + [_TWENTIETH] * (2 * halved)


def _earning(share: Number) -> str:
    return f"~%{rounded(100 * share, _PLACES_OF_A_PERCENTAGE)}%"


def _escaped(text: str) -> Markup:
    return Markup(re.sub(r"[\\~=#{}:]", r"\\\g<0>", text))


FORMAT = Format(_write, ".gift", pictures="question", has_responses=True)
