"""The bubbles of a scannable worksheet: under leaves, in labelled rows and in grids.

Each bubble, and each box to write in, comes with a `Spot`, from which the page's map is made.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from string import digits
from typing import NamedTuple

from autograde.drawing.layout import Layout
from autograde.drawing.scene import CAP_HEIGHT, Circle, Element, Group, Spot, placed
from autograde.errors import DrawingError
from autograde.exam.page_maps import CLEAR, ID_COLUMN, RADIUS
from autograde.fields.pick_field import NONE_PICKED
from autograde.language import say, say_as, say_counted
from autograde.printing.pages import GREY, PageComposer, Piece, joined
from autograde.question.model import Item, Posed
from autograde.tree.figure import Figure

# In points: the least distance between centres in a grid, the space between the choices in a row,
# and the space between the blocks of the id grid.
_PITCH = 14.0
_CHOICE_GAP = 10
_BLOCK_GAP = 12
# From a label's right edge to its bubble's centre.
_LABEL_GAP = CLEAR + 1


class BubbleChoice(NamedTuple):
    """A bubble that stands for `value` in an answer, and has `label` printed beside it."""

    value: str
    label: str


class Bubbles(NamedTuple):
    """An item's bubbles, their width, and a sentence on how to use them if they need one."""

    piece: Piece
    width: float
    hint: str = ""


def _bubble(x: float, y: float, column: str, how: str, value: str, row: int = 0) -> list[Element]:
    return [Circle(x, y, RADIUS, width=0.8), Spot(x, y, 0, 0, column, how, value, row)]


def filled(press: PageComposer, pieces: Sequence[Piece], values: Sequence[str]) -> list[Piece]:
    """Return the pieces with a dot in each ring or square that stands for one of the values."""
    solved = []
    for piece in pieces:
        dots = [
            Circle(x + item.x, y + item.y, min(0.28 * press.body, 0.7 * RADIUS), fill=0)
            for x, y, item in placed(piece.items)
            if isinstance(item, Spot) and item.value in values
        ]
        solved.append(piece._replace(items=[*piece.items, *dots]))
    return solved


def leaf_item(posed: Posed) -> Item | None:
    """Return the item that is answered with a bubble under each leaf, if there is one."""
    return next(filter(_picks_leaves, posed.items), None)


def _picks_leaves(item: Item) -> bool:
    pick = item.field.pick
    return pick is not None and pick.noun == "leaves"


def on_the_tree(layout: Layout, posed: Posed, boxed: Sequence[Item] | None = None) -> list[Element]:
    """Return a spot for each box of the `boxed` items, and the leaves' bubbles if they fit.

    Unless they are given, all the items are boxed.
    """
    items: list[Element] = []
    for item in posed.items if boxed is None else boxed:
        for part, node in zip(item.parts, item.nodes, strict=False):
            items.append(Spot(*layout.boxes[node], f"{posed.id}.{part}", "write"))
    if layout.style.bubbles and (asked := leaf_item(posed)):
        below_label = 0.4 * layout.style.label_size + CLEAR - 0.5
        column = f"{posed.id}.{asked.name}"
        for leaf in layout.shape.under[0]:
            x, y = layout.labels[leaf]
            items += _bubble(x, y + below_label, column, "many", layout.shape.ids[leaf])
    return items


def choices_of(item: Item, figure: Figure | None) -> tuple[BubbleChoice, ...]:
    """Return a choice for each thing that an item's pick offers, labelled with its name."""
    return tuple(BubbleChoice(member.id, member.name) for member in item.field.members(figure))


def bubbles_for(
    press: PageComposer,
    question: str,
    item: Item,
    on_tree: bool,
    room: float,
    choices: tuple[BubbleChoice, ...] = (),
) -> Bubbles | None:
    """Return an item's bubbles, no wider than `room`, or None if its answer must be written.

    `choices` are those from `choices_of`. With `on_tree` they are under the leaves already, and
    only the bubble for "none" is left.
    """
    column, pick = f"{question}.{item.name}", item.field.pick
    if item.has_boxes:
        return None
    if item.field.is_one_number and item.digits:
        return _number_grid(press, column, item, room)
    if pick is None or pick.is_nested:
        return None
    offered = [] if on_tree else list(choices)
    if _picks_leaves(item):
        # Translators: beside the bubble that a student fills if no leaf is pruned.
        offered.append(BubbleChoice(NONE_PICKED, say_as("leaves", "None")))
    row = _labelled_row(press, column, "many" if pick.many else "one", offered, room)
    width = len(offered) * _choice_pitch(_label_width(press, offered)) - _CHOICE_GAP
    hint = say("Fill the bubble under each, or else this one.") if on_tree else ""
    return Bubbles(row, min(width, room), hint)


def _number_grid(press: PageComposer, column: str, item: Item, room: float) -> Bubbles:
    # Translators: beside the bubble that makes a number negative.
    minus = [BubbleChoice("-", say("Minus"))]
    sign = _labelled_row(press, column, "number", minus, room)
    left = _label_width(press, minus) + 2 * CLEAR + 8
    symbols = digits + item.symbols
    grid = _grid(press, column, "number", range(1, item.digits + 1), symbols, left)
    piece = Piece(grid.height, [Group(0, press.small, sign.items), *grid.items])
    hint = say("Use a row for each character, from the top.")
    return Bubbles(piece, left + _grid_width(press, symbols), hint)


def _label_width(press: PageComposer, choices: Sequence[BubbleChoice]) -> float:
    return max(press.setter.width(choice.label) for choice in choices) * press.body


def _choice_pitch(label_width: float) -> float:
    return label_width + 2 * CLEAR + _CHOICE_GAP


def _labelled_row(
    press: PageComposer, column: str, how: str, choices: Sequence[BubbleChoice], width: float
) -> Piece:
    """Return a bubble after each label, on as many lines as they need."""
    items: list[Element] = []
    size, label_width = press.body, _label_width(press, choices)
    x, y = 0.0, CLEAR
    for value, label in choices:
        if x and x + label_width + 2 * CLEAR > width:
            x, y = 0.0, y + max(2 * CLEAR, 1.4 * size)
        baseline = y + CAP_HEIGHT / 2 * size
        items.append(press.setter.text(x + label_width, baseline, label, size, "end"))
        items += _bubble(x + label_width + _LABEL_GAP, y, column, how, value)
        x += _choice_pitch(label_width)
    return Piece(y + CLEAR, items)


def _grid_pitch(press: PageComposer) -> float:
    return max(_PITCH, 1.1 * press.small)


def _grid_width(press: PageComposer, symbols: str) -> float:
    row_numbers = 1.2 * press.small
    return len(symbols) * _grid_pitch(press) + row_numbers + CLEAR


def _grid(
    press: PageComposer, column: str, how: str, rows: range, symbols: str, left: float
) -> Piece:
    """Return a numbered row of bubbles for each character, under a line of the symbols."""
    setter, size, pitch = press.setter, press.small, _grid_pitch(press)
    top = size + CLEAR
    first_x = left + setter.width(str(rows[-1])) * size + _LABEL_GAP
    x_of = [(first_x + position * pitch, symbol) for position, symbol in enumerate(symbols)]
    items: list[Element] = [setter.text(x, size, symbol, size, "middle") for x, symbol in x_of]
    for line, row in enumerate(rows):
        y = top + line * pitch
        baseline = y + CAP_HEIGHT / 2 * size
        items.append(setter.text(first_x - _LABEL_GAP, baseline, str(row), size, "end", grey=GREY))
        for x, symbol in x_of:
            items += _bubble(x, y, column, how, symbol, row)
    return Piece(top + (len(rows) - 1) * pitch + CLEAR, items)


@lru_cache(maxsize=4)
def id_grid(press: PageComposer, width: float) -> Piece:
    """Return the grid in which a student fills in their id, in blocks side by side."""
    length, symbols = press.printing.id_length, press.printing.id_alphabet
    block_width = _grid_width(press, symbols)
    if block_width > width:
        raise DrawingError("id-alphabet is too long for the page. Use fewer characters.")
    block_pitch = block_width + _BLOCK_GAP
    block_count = max(1, int((width + _BLOCK_GAP) // block_pitch))
    rows_per_block = ceil(length / block_count)
    rows = range(1, length + 1)
    blocks = []
    for number, start in enumerate(range(0, length, rows_per_block)):
        own_rows = rows[start : start + rows_per_block]
        blocks.append(_grid(press, ID_COLUMN, "id", own_rows, symbols, number * block_pitch))
    grid = Piece(blocks[0].height, [item for block in blocks for item in block.items])
    text = say_counted(
        "Also fill in your student ID here: it has {count} character.",
        "Also fill in your student ID here: one of its {count} characters in each row.",
        length,
    )
    lines = press.paragraph(text, width, press.small)
    return joined([Piece(0.2 * press.body, ()), *lines, grid], shared=True)
