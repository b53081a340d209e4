"""The essays in which Moodle and Canvas take the written parts of a question with other parts.

`responses.lms_layout` says why they stand apart, and which parts they are.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from markupsafe import Markup

from autograde.exports.contents import ExportContents
from autograde.exports.gaps import Task
from autograde.exports.variants import Variant
from autograde.language import say
from autograde.question.model import Item
from autograde.responses.lms_layout import box_reference, boxed_items
from autograde.tree.numbers import Number, exact

# The points of each of a variant's boxes. Variants can share their boxes only if these are equal.
Layout: TypeAlias = tuple[Number, ...]


class Wording(NamedTuple):
    """One written item that a box may take the answer to, with a variant that has it."""

    variant: Variant
    item: Item


@dataclass
class EssayBox:
    """The essay for one written part, numbered from 1. In a pool it may have several wordings."""

    number: int
    wordings: dict[Hashable, Wording] = field(default_factory=dict)

    @property
    def first(self) -> Wording:
        return next(iter(self.wordings.values()))

    @property
    def code(self) -> str:
        return box_reference(self.first.variant.code, self.number)

    @property
    def points(self) -> Number:
        return exact(self.first.item.points)

    def text(self, contents: ExportContents) -> str:
        """Return the HTML that students see. It repeats the wording only if all have the same."""
        labels = {item.wording for _, item in self.wordings.values()}
        label = self.first.item.wording if len(labels) == 1 else ""
        return contents.templates.fragment("answer-box.html", bank=contents, box=self, label=label)

    def guide(self, contents: ExportContents) -> str:
        """Return the model answer and rubric as HTML, for each wording if there are several."""
        has_several = len(self.wordings) > 1
        return " ".join(
            contents.marking_guide(variant, item, with_wording=has_several)
            for variant, item in self.wordings.values()
        )


class EssayBoxes:
    """Collects the boxes that the variants of one question need, by their layout."""

    def __init__(self) -> None:
        self.by_layout: dict[Layout, list[EssayBox]] = {}

    def add(self, variant: Variant) -> int:
        """Note a variant's written parts. Return the number of its layout, in order from 1."""
        question, layout = variant.on_screen().question, layout_of(variant)
        items = boxed_items(question.posed)
        boxes = self.by_layout.setdefault(layout, [EssayBox(n + 1) for n in range(len(items))])
        for box, item in zip(boxes, items, strict=True):
            rubric = question.key.rubrics.get(item.name)
            reason = question.explanation.reasons.get(item.name)
            box.wordings.setdefault((item.label, rubric, reason), Wording(variant, item))
        return list(self.by_layout).index(layout) + 1


def layout_of(variant: Variant) -> Layout:
    """Return the points of each of the variant's written parts that is answered in a box."""
    return tuple(exact(item.points) for item in boxed_items(variant.question.posed))


def pointers(variant: Variant) -> dict[str, Markup]:
    """Return, for each part that is answered in a box, what stands in the place of its control."""
    return {
        item.name: Markup("<br/><em>%s</em>")
        % say("Use answer box {number}, which follows this question.", number=number)
        for number, item in enumerate(boxed_items(variant.question.posed), 1)
    }


def tasks_in_place(variant: Variant, tasks: list[Task]) -> list[Task]:
    """Return the tasks that are answered in the variant's own question."""
    boxed = {item.name for item in boxed_items(variant.question.posed)}
    return [task for task in tasks if task.name not in boxed]
