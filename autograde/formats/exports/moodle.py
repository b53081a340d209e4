"""Moodle XML: a cloze question for each tree, in a category for each question."""

from collections.abc import Iterator
from html import escape
from math import ceil
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.formats.exports.bank import Bank, Format, Group, Variant, whole_weights, write_text
from autograde.formats.gaps import Abilities, Gap
from autograde.formats.templating import one_line

_FILES = "@@PLUGINFILE@@/"


def category(*names: str) -> str:
    """Moodle strips what looks like a tag from a name, and reads `/` as a new level."""
    levels = (one_line(name).strip(" /")[:120].strip() or "Game trees" for name in names)
    escaped = (
        level.replace("<", "&lt;").replace(">", "&gt;").replace("/", "//") for level in levels
    )
    return "/".join(["$course$", "top", *escaped])


def _gap(gap: Gap, weight: int) -> Markup:
    if not gap.options:
        return Markup(f"{{{weight}:NUMERICAL:={gap.value}:{gap.tolerance}}}")
    wrong, kind = "", "MULTIRESPONSE" if gap.many else "MULTICHOICE"
    if not gap.caption:
        kind += "_H" if gap.is_short else "" if gap.many else "_V"
    if gap.many and gap.cost * gap.rights != 1:
        wrong = f"%-{ceil(100 * gap.cost)}%"
    choices = "~".join(
        ("=" if right else wrong) + escape(label, False) for label, right in gap.options
    )
    return Markup(f"{{{weight}:{kind}:{choices}}}")


def _question(bank: Bank, variant: Variant) -> dict[str, Any]:
    assert variant.picture
    tasks = bank.tasks(variant, Abilities())
    weights = whole_weights(tasks)
    if sum(weights.values()) != variant.points:
        bank.note(
            "Moodle's weights are whole numbers, so set the question's points in the quiz.",
            variant.question.posed.id,
        )
    gaps = {gap.part: _gap(gap, weights[gap.part]) for task in tasks for gap in task.gaps}
    parts = bank.templates.fragment("parts.html", tasks=tasks, gaps=gaps)
    text = f"{bank.stem(variant, _FILES + variant.picture.name)} {parts}"
    return {"v": variant, "text": text, "feedback": bank.solution(variant, _FILES)}


def _questions(bank: Bank, group: Group) -> Iterator[dict[str, Any]]:
    return (_question(bank, variant) for variant in group.variants)


def _write(bank: Bank, path: Path) -> None:
    groups = (
        (category(bank.cover.title, f"{group.id} {group.title}"), group, _questions(bank, group))
        for group in bank.groups()
    )
    write_text(path, bank.templates.stream("moodle.xml", groups=groups))


FORMAT = Format(_write, ".xml", "solution")
