"""Moodle XML: a cloze question for each variant, in a category for each question."""

from collections.abc import Iterator
from html import escape
from math import ceil
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.gaps import Abilities, Gap, Option, whole_weights
from autograde.exports.output_files import write_text
from autograde.exports.templates import one_line
from autograde.exports.variants import QuestionGroup, Variant

_FILES = "@@PLUGINFILE@@/"
# The least width of an entry, in characters.
_NARROW = 6
_LONGEST_CATEGORY_NAME = 120
# These would end an option or its gap, so they are written as character references.
_CLOZE_SIGNS = {ord(sign): f"&#{ord(sign)};" for sign in "}~#\\"}


def category(*names: str) -> str:
    """Return the path of the category with these names, from the outermost in."""
    return "/".join(["$course$", "top", *map(_category_level, names)])


def _category_level(name: str) -> str:
    """Moodle strips what looks like a tag from a name, and reads `/` as a new level."""
    level = one_line(name).strip(" /")[:_LONGEST_CATEGORY_NAME].strip() or "Game trees"
    return level.replace("<", "&lt;").replace(">", "&gt;").replace("/", "//")


def _write(contents: ExportContents, path: Path) -> None:
    def questions(group: QuestionGroup) -> Iterator[dict[str, Any]]:
        return (_question(contents, variant) for variant in group.variants)

    groups = (
        (category(contents.cover.title, f"{group.id} {group.title}"), group, questions(group))
        for group in contents.groups()
    )
    write_text(path, contents.templates.stream("moodle.xml", groups=groups))


def _question(contents: ExportContents, variant: Variant) -> dict[str, Any]:
    """Return what `moodle.xml` needs of a variant."""
    tasks = contents.tasks(variant, Abilities())
    weights = whole_weights(tasks)
    if sum(weights.values()) != variant.points:
        contents.note(
            "Moodle's weights are whole numbers, so set the question's points in the quiz.",
            variant.question.posed.id,
        )
    gaps = [gap for task in tasks for gap in task.gaps]
    width, controls = _entry_width(variant, gaps), {}
    for gap in gaps:
        weight = weights[gap.part]
        controls[gap.part] = _pick(gap, weight) if gap.options else _entry(gap, weight, width)
    parts = contents.templates.fragment("parts.html", tasks=tasks, gaps=controls)
    source = _FILES + variant.picture.name if variant.picture else ""
    return {
        "v": variant.with_some_picture(),
        "text": f"{contents.stem(variant, source)} {parts}",
        "feedback": contents.solution(variant, _FILES),
    }


def _entry_width(variant: Variant, gaps: list[Gap]) -> int:
    """Return the width of all of a question's entries, in characters.

    It depends on the figure and the wording, so it does not reveal an answer. Only a key that would
    not fit makes it double.
    """
    figure = variant.question.posed.figure
    has_chance = figure is not None and bool(figure.odds)
    has_decimals = has_chance or any(gap.tolerance != "0" for gap in gaps)
    width = 2 * _NARROW if has_decimals else _NARROW
    while any(len(gap.value) > width for gap in gaps):
        width *= 2
    return width


def _entry(gap: Gap, weight: int, width: int) -> Markup:
    """Moodle makes a box as wide as its longest answer, so each gets a long one worth nothing."""
    rights = "~".join(f"={value}:{tolerance}" for value, tolerance in gap.targets)
    return Markup(f"{{{weight}:NUMERICAL:{rights}~%0%{'9' * width}:0}}")


def _pick(gap: Gap, weight: int) -> Markup:
    choices = "~".join(_choice(gap, option) for option in gap.options)
    return Markup(f"{{{weight}:{_pick_type(gap)}:{choices}}}")


def _pick_type(gap: Gap) -> str:
    """Return Moodle's name for the control of a pick.

    With no ending, a type is a drop-down or a column of boxes. `_H` is a row, `_V` a column.
    """
    name = "MULTIRESPONSE" if gap.many else "MULTICHOICE"
    if gap.caption:
        return name
    if gap.is_short:
        return f"{name}_H"
    return name if gap.many else f"{name}_V"


def _choice(gap: Gap, option: Option) -> str:
    label = escape(option.label, quote=False).translate(_CLOZE_SIGNS)
    if option.is_right:
        return f"={label}"
    return f"%-{ceil(100 * gap.cost_of(option.label))}%{label}" if gap.many else label


FORMAT = Format(_write, ".xml", pictures="solution", has_responses=True)
