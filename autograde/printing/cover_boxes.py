"""The further boxes at the head of a paper: the header's own fields, and the table of marks."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil

from autograde.drawing.scene import CAP_HEIGHT, Element, Group, box
from autograde.exam.records import Cover
from autograde.language import decimal_text, say, say_as
from autograde.printing.heading import caption_size
from autograde.printing.pages import GREY, PageComposer, Piece, joined, space
from autograde.tree.numbers import rounded

# In multiples of the type size: the narrowest field, the room to write in it, and the narrowest
# and the widest cell of the table of marks.
_NARROWEST_FIELD = 12
_WRITING_HEIGHT = 1.9
_NARROWEST_CELL = 2.6
_WIDEST_CELL = 6
_SHADE = 0.93


@lru_cache(maxsize=8)
def field_boxes(press: PageComposer, cover: Cover, width: float) -> list[Piece]:
    """Return rows of empty boxes, one for each of the header's fields."""
    captions = [cover.shown(field) for field in cover.header.fields]
    most = int(width // (_NARROWEST_FIELD * press.body))
    return [_field_row(press, captions[row], width) for row in _even_rows(len(captions), most)]


def _even_rows(count: int, most: int) -> list[slice]:
    """Split so many cells into the fewest rows of at most `most`, all about as long."""
    if not count:
        return []
    length = ceil(count / ceil(count / most))
    return [slice(start, start + length) for start in range(0, count, length)]


def _field_row(press: PageComposer, captions: Sequence[str], width: float) -> Piece:
    pitch, padding, gap = width / len(captions), 0.6 * press.body, 0.2 * press.body
    labels = [
        joined(press.paragraph(caption, pitch - 2 * padding, caption_size(press), grey=GREY))
        for caption in captions
    ]
    height = max(label.height for label in labels) + (_WRITING_HEIGHT + 0.3) * press.body
    items: list[Element] = []
    for column, label in enumerate(labels):
        items.append(box(column * pitch, gap, pitch, height))
        items.append(Group(column * pitch + padding, gap + 0.25 * press.body, label.items))
    return joined([Piece(height + 2 * gap, items)], shared=True)


@lru_cache(maxsize=8)
def marks_table(
    press: PageComposer, points: tuple[tuple[str, ...], ...], width: float, *, is_key: bool
) -> list[Piece]:
    """Return the table of each question's points and their total, in strips that fit the width.

    `points` has those of each question's items. Unless it `is_key`, a row is left for the marks.
    """
    totals = [sum(map(Fraction, of_items)) for of_items in points]
    names = [*map(str, range(1, len(totals) + 1)), say_as("marks table", "Total")]
    amounts = [decimal_text(rounded(total)) for total in (*totals, sum(totals))]
    # Translators: in the table on a paper's first page, the row of the most that can be earned.
    headings = [say("Question"), say_as("marks table", "Points")]
    if not is_key:
        # Translators: in the same table, the empty row in which a marker writes what was earned.
        headings.append(say_as("marks table", "Marks"))

    def width_for(texts: Sequence[str]) -> float:
        return (max(press.setter.width(text, True) for text in texts) + 1.2) * press.small

    heading_width = width_for(headings)
    least = max(_NARROWEST_CELL * press.body, width_for(names[:-1] + amounts))
    # The total's cell is wider than the others by this much, if its name needs that.
    extra = max(0.0, width_for(names[-1:]) - least)
    room = width - heading_width - extra
    strips = _even_rows(len(names), int(room // least))
    pitch = min(_WIDEST_CELL * press.body, room / strips[0].stop)
    widths = [pitch] * len(totals) + [pitch + extra]
    columns = list(zip(names, amounts, [""] * len(names), strict=True))
    return [
        _strip(press, [headings, *columns[strip]], [heading_width, *widths[strip]])
        for strip in strips
    ]


def _strip(press: PageComposer, columns: Sequence[Sequence[str]], widths: Sequence[float]) -> Piece:
    """Return some columns of the table. The first has the headings, one for each row."""
    size = press.small
    heights = (1.6 * size, 1.6 * size, 2.3 * press.body)[: len(columns[0])]
    items: list[Element] = []
    y = 0.0
    for row, height in enumerate(heights):
        x, baseline = 0.0, y + (height + CAP_HEIGHT * size) / 2
        for texts, width in zip(columns, widths, strict=True):
            is_heading = not (x and y)
            items.append(box(x, y, width, height, fill=_SHADE if is_heading else 1, line=0.5))
            if text := texts[row]:
                middle = x + width / 2
                items.append(press.setter.text(middle, baseline, text, size, "middle", is_heading))
            x += width
        y += height
    return joined([space(0.5 * press.body), Piece(sum(heights), items)], shared=True)
