"""What the formats share that look like a printed sheet: its header, and each item's wording."""

from collections.abc import Iterable
from typing import NamedTuple

from autograde.display.solution_text import node_name, option_text
from autograde.drawing.answer_boxes import answer_boxes
from autograde.drawing.figure import draw_within
from autograde.drawing.scene import Picture
from autograde.exam.records import Cover
from autograde.exports.gap_wording import sentences
from autograde.exports.variants import Variant
from autograde.printing.heading import date_and_time
from autograde.question.model import Item, Posed
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure, Overlay
from autograde.tree.numbers import Number, exact


class SheetHeader(NamedTuple):
    """The texts at the head of a paper, ready to be shown. `logo` names a picture, if any."""

    logo: str
    lines: list[str]
    title: list[str]
    subtitle: list[str]
    date_and_time: str
    fields: list[str]
    has_marks_table: bool
    instructions: str


class SheetItem(NamedTuple):
    """One item. It is answered on the tree, in `lines`, by `options`, or under its `captions`."""

    points: Number
    label: str
    options: list[str]
    captions: list[str]
    is_on_tree: bool
    is_true_or_false: bool
    lines: int
    answer: str
    reasons: list[str]


def sheet_header(cover: Cover) -> SheetHeader:
    """Return the head of a paper that has this cover."""

    def lines_of(*texts: str) -> list[str]:
        return [cover.shown(line) for text in texts for line in text.splitlines() if line.strip()]

    header = cover.header
    return SheetHeader(
        logo=header.logo,
        lines=lines_of(*header.lines),
        title=lines_of(cover.title),
        subtitle=lines_of(cover.subtitle),
        date_and_time=date_and_time(cover),
        fields=[cover.shown(caption) for caption in header.fields],
        has_marks_table=header.marks_table,
        instructions=cover.shown(cover.instructions),
    )


def sheet_items(variant: Variant) -> list[SheetItem]:
    """Return a variant's items as they are printed."""
    posed = variant.question.posed
    return [
        SheetItem(
            points=exact(item.points),
            label=sentences(item.wording, scoring_note(item)),
            options=shown_options(item),
            captions=[node_name(posed.figure, caption) for caption in item.captions],
            is_on_tree=bool(item.nodes),
            is_true_or_false=item.field.is_true_or_false,
            lines=item.field.writing_lines,
            answer=variant.answer(item),
            reasons=variant.reasons(item),
        )
        for item in posed.items
    ]


def shown_options(item: Item) -> list[str]:
    """Return the texts of an item's options, or the words for true and false."""
    if item.field.is_true_or_false:
        return [member.label for member in item.field.members(None)]
    return [option_text(item, text) for text in item.options]


def sheet_picture(
    figure: Figure, marks: Overlay | None, posed: Posed | None, width: float
) -> Picture:
    """Draw a figure. Given its question, the boxes for rough work look unlike the marked ones."""
    return draw_within(figure, marks, width, boxes=answer_boxes(posed.items) if posed else None)


def has_rough_work(variants: Iterable[Variant]) -> bool:
    """Whether the tree of any of these variants has boxes that are not marked."""
    questions = (variant.question.posed for variant in variants)
    return any(
        posed.figure and answer_boxes(posed.items).has_rough_work(posed.figure)
        for posed in questions
    )
