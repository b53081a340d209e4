"""GIFT: a question for each part of each tree, since it allows one answer to a question."""

import re
from collections.abc import Iterator
from fractions import Fraction
from html import escape
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.exports.contents import ExportContents, Format, write_text
from autograde.exports.formats.moodle import category
from autograde.exports.gaps import Abilities, Gap
from autograde.grading.scoring import GATE_PENALTY
from autograde.tree.numbers import Number, rounded

# Moodle takes only some percentages. These are the numbers of right choices that can share 100.
_CAN = Abilities(set_sizes=range(1, 21))


def _escaped(text: str) -> Markup:
    return Markup(re.sub(r"[\\~=#{}:]", r"\\\g<0>", text))


def _percent(share: Number) -> str:
    return f"~%{rounded(100 * share, 5)}%"


def _shares(count: int) -> list[Fraction]:
    """Shares for that many right boxes that total 1. Past ten, they are tenths and twentieths."""
    if count <= 10:
        return [Fraction(1, count)] * count
    return [Fraction(1, 10)] * (20 - count) + [Fraction(1, 20)] * (2 * count - 20)


def _answers(gap: Gap) -> Markup:
    if gap.roundings:
        return Markup("#" + " ".join(f"={value}:{error}" for value, error in gap.roundings))
    if not gap.options:
        return Markup(f"#{gap.value}:{gap.tolerance}")
    if gap.many:
        rights: Iterator[str] = map(_percent, _shares(gap.rights))
    else:
        # With no ~ at all, it would be taken for a short answer.
        rights = iter(["=", *[_percent(1)] * gap.rights])

    def wrong(label: str) -> str:
        if gap.many:
            return _percent(-max(gap.cost_of(label), Fraction(1, 10)))
        return _percent(-GATE_PENALTY) if gap.is_penalised else "~"

    choices = (
        (next(rights) if right else wrong(label)) + str(_escaped(escape(label, False)))
        for label, right in gap.options
    )
    return Markup(" ".join(choices))


def _questions(bank: ExportContents) -> Iterator[dict[str, Any]]:
    for group in bank.groups():
        for variant in group.variants:
            assert variant.picture
            source = f"data:image/png;base64,{variant.picture.base64}"
            feedback = _escaped(bank.solution(variant))
            tasks = bank.tasks(variant, _CAN, has_penalties=True)
            if len(variant.question.posed.parts) > 1:
                bank.note(
                    "each part is a question of its own, worth 1, with the whole solution as its "
                    "feedback. If they are drawn at random, `grade` cannot read them back.",
                    group.id,
                )
            for task in tasks:
                for gap in task.gaps:
                    ask = bank.templates.fragment("gift-part.html", task=task, gap=gap)
                    yield {
                        "category": Markup(
                            category(bank.cover.title, f"{group.id} {group.title}", gap.part)
                        ),
                        "name": Markup(f"{group.id}.{gap.part} {variant.code}"),
                        "id": Markup(f"{variant.code}.{gap.part}"),
                        "text": _escaped(f"{bank.stem(variant, source, gap.part)} {ask}"),
                        "answers": _answers(gap),
                        "feedback": feedback,
                    }


def _write(bank: ExportContents, path: Path) -> None:
    write_text(path, bank.templates.stream("gift.txt", questions=_questions(bank)))


FORMAT = Format(_write, ".gift", "question")
