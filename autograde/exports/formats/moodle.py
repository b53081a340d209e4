"""Moodle XML: a cloze question for each tree, in a category for each question."""

from collections.abc import Iterator
from html import escape
from math import ceil
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.exports.contents import (
    ExportContents,
    Format,
    QuestionGroup,
    Variant,
    whole_weights,
    write_text,
)
from autograde.exports.gaps import Abilities, Gap
from autograde.exports.templates import one_line

_FILES = "@@PLUGINFILE@@/"
_NARROW = 6


def category(*names: str) -> str:
    """Moodle strips what looks like a tag from a name, and reads `/` as a new level."""
    levels = (one_line(name).strip(" /")[:120].strip() or "Game trees" for name in names)
    escaped = (
        level.replace("<", "&lt;").replace(">", "&gt;").replace("/", "//") for level in levels
    )
    return "/".join(["$course$", "top", *escaped])


def _entry_width(variant: Variant, gaps: list[Gap]) -> int:
    """The width of all of a question's entries, in characters.

    It goes by the figure and the wording. Only a key that would not fit makes it double.
    """
    has_decimals = variant.question.posed.figure.odds or any(g.tolerance != "0" for g in gaps)
    width = 2 * _NARROW if has_decimals else _NARROW
    while any(len(gap.value) > width for gap in gaps):
        width *= 2
    return width


def _entry(gap: Gap, weight: int, width: int) -> Markup:
    """Moodle makes a box as wide as its longest answer, so each gets a long one worth nothing."""
    rights = "~".join(f"={value}:{tolerance}" for value, tolerance in gap.targets)
    return Markup(f"{{{weight}:NUMERICAL:{rights}~%0%{'9' * width}:0}}")


def _pick(gap: Gap, weight: int) -> Markup:
    kind = "MULTIRESPONSE" if gap.many else "MULTICHOICE"
    if not gap.caption:
        kind += "_H" if gap.is_short else "" if gap.many else "_V"

    def wrong(label: str) -> str:
        return f"%-{ceil(100 * gap.cost_of(label))}%" if gap.many else ""

    choices = "~".join(
        ("=" if right else wrong(label)) + escape(label, False) for label, right in gap.options
    )
    return Markup(f"{{{weight}:{kind}:{choices}}}")


def _question(bank: ExportContents, variant: Variant) -> dict[str, Any]:
    assert variant.picture
    tasks = bank.tasks(variant, Abilities())
    weights = whole_weights(tasks)
    if sum(weights.values()) != variant.points:
        bank.note(
            "Moodle's weights are whole numbers, so set the question's points in the quiz.",
            variant.question.posed.id,
        )
    gaps = [gap for task in tasks for gap in task.gaps]
    width, controls = _entry_width(variant, gaps), {}
    for gap in gaps:
        weight = weights[gap.part]
        controls[gap.part] = _pick(gap, weight) if gap.options else _entry(gap, weight, width)
    parts = bank.templates.fragment("parts.html", tasks=tasks, gaps=controls)
    text = f"{bank.stem(variant, _FILES + variant.picture.name)} {parts}"
    return {"v": variant, "text": text, "feedback": bank.solution(variant, _FILES)}


def _questions(bank: ExportContents, group: QuestionGroup) -> Iterator[dict[str, Any]]:
    return (_question(bank, variant) for variant in group.variants)


def _write(bank: ExportContents, path: Path) -> None:
    groups = (
        (category(bank.cover.title, f"{group.id} {group.title}"), group, _questions(bank, group))
        for group in bank.groups()
    )
    write_text(path, bank.templates.stream("moodle.xml", groups=groups))


FORMAT = Format(_write, ".xml", "solution")
