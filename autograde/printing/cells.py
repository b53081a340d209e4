"""The cells in which a whole number is handwritten, a digit to each, so that a scan can be read.

Each cell comes with a `Spot`, from which the page's map is made.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from autograde.drawing.figure import typeset
from autograde.drawing.scene import CAP_HEIGHT, Element, Group, Spot, box
from autograde.exam.page_maps import ID_COLUMN
from autograde.language import say, say_counted
from autograde.printing.item_frame import Control
from autograde.printing.pages import GREY, PageComposer, Piece, joined, space
from autograde.question.written_numbers import NumberForm

# In points at the usual type size: a digit's cell, the sign's cell, and the gap between them.
_WIDTH, _HEIGHT = 15.0, 20.0
_SIGN_WIDTH, _SIGN_GAP = 11.0, 4.0
# The type size of the word by the sign's cell, in the same unit.
_SIGN_CAPTION = 6.0
_LARGE_PRINT_SCALE = 1.4
# Nothing else is printed within this many points of a cell.
CLEAR = 5.0
# In a row, the room after a number, which a correction of two digits fits.
CORRECTION_ROOM = 40.0
_LINE, _LINE_GREY = 0.5, 0.6


class Entry(NamedTuple):
    """One number's `caption`, and its `column` on a worksheet or its `answer` on a key."""

    caption: str = ""
    column: str = ""
    answer: str = ""


def _scale(press: PageComposer) -> float:
    return _LARGE_PRINT_SCALE if press.printing.large_print else 1


def _caption_size(press: PageComposer) -> float:
    return press.small if press.printing.large_print else _SIGN_CAPTION


def _top(press: PageComposer, form: NumberForm) -> float:
    """Return the room above the cells, which holds the caption of the sign's cell."""
    return CLEAR + (_caption_size(press) + 1 if form.has_sign else 0)


def cells_in_line(press: PageComposer, form: NumberForm, entry: Entry) -> Control:
    """Return the cells for an item's one number, with the caption of their sign to their left."""
    cells, left = bare_cells(press, form, entry), 0.0
    items: list[Element] = []
    if form.has_sign:
        size, caption = _caption_size(press), say("Minus")
        baseline = CLEAR + (cells.piece.height + CAP_HEIGHT * size) / 2
        items.append(press.setter.text(0, baseline, caption, size, grey=GREY))
        left = press.setter.width(caption) * size + CLEAR + 1
    items.append(Group(left, CLEAR, cells.piece.items))
    # The space that follows every item makes up the rest of the clear space below.
    return Control(Piece(CLEAR + cells.piece.height + CLEAR / 2, items), left + cells.width)


def _cells_in_row(press: PageComposer, form: NumberForm, entry: Entry) -> Control:
    """Return the cells for one number, with the caption of their sign above them."""
    cells, top = bare_cells(press, form, entry), _top(press, form)
    items: list[Element] = [Group(0, top, cells.piece.items)]
    if form.has_sign:
        size = _caption_size(press)
        items.append(press.setter.text(0, top - CLEAR - size / 4, say("Minus"), size, grey=GREY))
    return Control(Piece(top + cells.piece.height + CLEAR, items), cells.width)


def bare_cells(press: PageComposer, form: NumberForm, entry: Entry) -> Control:
    """Return the cells for one number, with nothing round them."""
    scale = _scale(press)
    height, answer = _HEIGHT * scale, typeset(entry.answer)
    items: list[Element] = []

    def add_cell(x: float, width: float, how: str, character: str) -> None:
        items.append(box(x, 0, width, height, line=_LINE, grey=_LINE_GREY))
        if entry.column:
            items.append(Spot(x, 0, width, height, entry.column, how, "X" * form.takes_x))
        if character.strip():
            baseline = (height + CAP_HEIGHT * press.body) / 2
            items.append(
                press.setter.text(x + width / 2, baseline, character, press.body, "middle", True)
            )

    left = 0.0
    if form.has_sign:
        add_cell(0, _SIGN_WIDTH * scale, "sign", "−" if answer.startswith("−") else "")
        left = (_SIGN_WIDTH + _SIGN_GAP) * scale
    for character in answer.removeprefix("−").rjust(form.digits):
        add_cell(left, _WIDTH * scale, "cell", character)
        left += _WIDTH * scale
    return Control(Piece(height, items), left)


def captioned_rows(
    press: PageComposer, form: NumberForm, entries: Sequence[Entry], left: float, right: float
) -> Iterator[Piece]:
    """Yield rows of numbers, as even as can be, each with its caption to its left."""
    size, setter = press.body, press.setter
    controls = [_cells_in_row(press, form, entry) for entry in entries]
    caption_width = max(setter.width(entry.caption) for entry in entries) * size + CLEAR + 1
    gap = CORRECTION_ROOM * _scale(press)
    pitch = caption_width + controls[0].width + gap
    most_columns = max(1, int((right - left + gap) // pitch))
    columns = ceil(len(entries) / ceil(len(entries) / most_columns))
    baseline = _top(press, form) + (_HEIGHT * _scale(press) + CAP_HEIGHT * size) / 2
    for start in range(0, len(entries), columns):
        items: list[Element] = []
        for column, entry in enumerate(entries[start : start + columns]):
            x = left + column * pitch + caption_width
            items.append(setter.text(x - CLEAR - 1, baseline, entry.caption, size, "end"))
            items.append(Group(x, 0, controls[start + column].piece.items))
        yield Piece(controls[0].piece.height + 2, items)


def has_id_cells(press: PageComposer, width: float) -> bool:
    """Return whether a student's id is written in cells: it has only digits, and fits a line."""
    printing = press.printing
    fits = printing.id_length * _WIDTH * _scale(press) <= width
    return printing.handwriting and printing.id_alphabet.isdigit() and fits


@lru_cache(maxsize=4)
def id_cells(press: PageComposer, width: float) -> Piece:
    """Return the row of cells in which a student writes their id."""
    length = press.printing.id_length
    text = say_counted(
        "Write your student ID here: it has {count} digit.",
        "Write your student ID here: it has {count} digits.",
        length,
    )
    cells = _cells_in_row(press, NumberForm(length, has_sign=False), Entry(column=ID_COLUMN))
    lines = press.paragraph(text, width, press.small)
    return joined([space(0.2 * press.body), *lines, cells.piece], shared=True)
