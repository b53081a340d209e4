"""What makes a worksheet scannable: bubbles, places to write, markers and codes."""

from base64 import b32encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import groupby

import segno
from msgspec.json import encode

from autograde.drawing.layout import Layout
from autograde.drawing.scene import Circle, Element, Group, Layer, Picture, Spot, box, placed
from autograde.errors import DrawingError
from autograde.exam import page_maps as sheets
from autograde.exam.page_maps import CLEAR, ID_COLUMN, RADIUS, Bubble, PageCode, PageMap, Place
from autograde.printing.pages import GREY, PageComposer, Piece, joined
from autograde.question.model import Item as Asked
from autograde.question.model import Posed
from autograde.tree.figure import Figure

_PITCH = 14.0
_DIGITS = "0123456789"
_RULE = (
    "Fill each bubble that you choose completely, in dark pen or pencil. To take one back, "
    "erase it fully, or draw a large cross through it that reaches well outside. Keep other marks "
    "off the bubbles."
)


def _bubble(x: float, y: float, column: str, how: str, value: str, row: int = 0) -> list[Element]:
    return [Circle(x, y, RADIUS, 1, 0.8), Spot(x, y, 0, 0, column, how, value, row)]


def leaf_item(posed: Posed) -> Asked | None:
    """The part that is answered with a bubble under each leaf, if there is one."""
    return next(filter(_picks_leaves, posed.items), None)


def _picks_leaves(item: Asked) -> bool:
    pick = item.field.pick
    return pick is not None and pick.noun == "leaves"


def on_the_tree(layout: Layout, posed: Posed) -> list[Element]:
    items: list[Element] = []
    for item in posed.items:
        for part, node in zip(item.parts, item.nodes, strict=False):
            items.append(Spot(*layout.boxes[node], f"{posed.id}.{part}", "write"))
    if layout.style.bubbles and (asked := leaf_item(posed)):
        for leaf in layout.shape.under[0]:
            x, y = layout.labels[leaf]
            y += 0.4 * layout.style.label_size + CLEAR - 0.5
            items += _bubble(x, y, f"{posed.id}.{asked.name}", "many", layout.shape.ids[leaf])
    return items


def _labelled_row(
    press: PageComposer, column: str, how: str, choices: Sequence[tuple[str, str]], width: float
) -> Piece:
    items: list[Element] = []
    x, y = 0.0, CLEAR
    wide = max(press.setter.width(label) for _, label in choices) * press.body
    for value, label in choices:
        if x and x + wide + 2 * CLEAR > width:
            x, y = 0.0, y + max(2 * CLEAR, 1.4 * press.body)
        items.append(press.setter.text(x + wide, y + 0.34 * press.body, label, press.body, "end"))
        items += _bubble(x + wide + CLEAR + 1, y, column, how, value)
        x += wide + 2 * CLEAR + 10
    return Piece(y + CLEAR, items)


def _grid(
    press: PageComposer, column: str, how: str, rows: range, symbols: str, left: float
) -> Piece:
    """A row of bubbles for each character, under a line of the symbols."""
    size, items = press.small, list[Element]()
    pitch, top = max(_PITCH, 1.1 * size), size + CLEAR
    start = left + (press.setter.width(str(rows[-1])) * size) + CLEAR + 1
    for n, symbol in enumerate(symbols):
        items.append(press.setter.text(start + n * pitch, size, symbol, size, "middle"))
    for line, row in enumerate(rows):
        y = top + line * pitch
        items.append(
            press.setter.text(start - CLEAR - 1, y + 0.34 * size, str(row), size, "end", grey=GREY)
        )
        for n, symbol in enumerate(symbols):
            items += _bubble(start + n * pitch, y, column, how, symbol, row)
    return Piece(top + (len(rows) - 1) * pitch + CLEAR, items)


def _grid_width(press: PageComposer, symbols: str) -> float:
    return len(symbols) * max(_PITCH, 1.1 * press.small) + 1.2 * press.small + CLEAR


def bubbles_for(
    press: PageComposer,
    question: str,
    item: Asked,
    on_tree: bool,
    room: float,
    figure: Figure | None = None,
) -> tuple[Piece, float, str] | None:
    """An item's bubbles, their width, and how to use them; None if it must be written."""
    field, column = item.field, f"{question}.{item.name}"
    if item.nodes or item.captions:
        return None
    if field.is_one_number:
        sign = _labelled_row(press, column, "number", [("-", "Minus")], room)
        left = press.setter.width("Minus") * press.body + 2 * CLEAR + 8
        symbols = _DIGITS + item.symbols
        grid = _grid(press, column, "number", range(1, item.digits + 1), symbols, left)
        piece = Piece(grid.height, [Group(0, press.small, sign.items), *grid.items])
        return (
            piece,
            left + _grid_width(press, symbols),
            "Use a row for each character, from the top.",
        )
    if not (pick := field.pick) or pick.is_nested:
        return None
    members = [] if on_tree else field.members(figure)
    choices = [(member.id, member.name) for member in members]
    if _picks_leaves(item):
        choices.append(("none", "None"))
    how = "many" if pick.many else "one"
    each = max(press.setter.width(label) for _, label in choices) * press.body + 2 * CLEAR + 10
    wide = len(choices) * each - 10
    hint = "Fill the bubble under each, or else this one." if on_tree else ""
    return _labelled_row(press, column, how, choices, room), min(wide, room), hint


@lru_cache(maxsize=4)
def id_grid(press: PageComposer, width: float) -> Piece:
    length, symbols = press.printing.id_length, press.printing.id_alphabet
    step = _grid_width(press, symbols) + 12
    if step - 12 > width:
        raise DrawingError("id-alphabet is too long for the page. Use fewer characters.")
    each = -(-length // max(1, int((width + 12) // step)))
    blocks = [
        _grid(
            press,
            ID_COLUMN,
            "id",
            range(start + 1, min(start + each, length) + 1),
            symbols,
            n * step,
        )
        for n, start in enumerate(range(0, length, each))
    ]
    text = f"Also fill in your student ID here: one of its {length} characters in each row."
    grid = Piece(blocks[0].height, [item for block in blocks for item in block.items])
    return joined(
        [Piece(0.2 * press.body, ()), *press.paragraph(text, width, press.small), grid], shared=True
    )


def _cells(
    rows: Sequence[Sequence[int]], left: float, top: float, cell: float
) -> Iterator[Element]:
    """The dark cells of a square code, joined along each row."""
    for y, row in enumerate(rows):
        x = 0
        for is_dark, run in groupby(row):
            count = len(list(run))
            if is_dark:
                yield box(left + x * cell, top + y * cell, count * cell, cell + 0.05, 0, 0)
            x += count


@lru_cache(maxsize=8)
def _frame(press: PageComposer, size: tuple[float, float]) -> Layer:
    items: list[Element] = []
    for corner, (x, y) in enumerate(sheets.marker_corners(size)):
        bits = f"{sheets.MARKER_BITS[4 * sheets.SIZES.index(size) + corner]:016b}"
        inner = [[1, *(int(bit == "0") for bit in bits[n : n + 4]), 1] for n in range(0, 16, 4)]
        items += _cells([[1] * 6, *inner, [1] * 6], x, y, sheets.MARKER / 6)
    left = sheets.INSET + sheets.MARKER + 14
    if not press.printing.large_print:
        lines = press.paragraph(_RULE, sheets.code_corners(size)[0][0] - left - 12, 8, grey=GREY)
        items.append(Group(left, sheets.INSET - 3, joined(lines).items))
    return Layer(items)


def large_rule(press: PageComposer, width: float) -> list[Piece]:
    """In large print the rule has no room between the markers, so it goes under the title."""
    return press.paragraph(_RULE, width, press.small) if press.printing.large_print else []


def _places(page: Picture) -> tuple[Place, ...]:
    spots: dict[str, list[Spot]] = {}
    for x, y, item in placed(page.items):
        if isinstance(item, Spot):
            spots.setdefault(item.column, []).append(
                item._replace(x=round(x + item.x, 1), y=round(y + item.y, 1))
            )
    places = []
    for column, found in spots.items():
        left, top = min(s.x for s in found), min(s.y for s in found)
        right, bottom = max(s.x + s.width for s in found), max(s.y + s.height for s in found)
        rows = tuple(
            tuple(Bubble(s.x, s.y, s.value) for s in found if s.row == row)
            for row in sorted({s.row for s in found if s.how != "write"})
        )
        places.append(
            Place(column, found[0].how, (left, top, round(right, 1), round(bottom, 1)), rows)
        )
    return tuple(places)


def with_codes(
    press: PageComposer, pages: Sequence[Picture], code: str, questions: Sequence[Posed]
) -> Iterator[Picture]:
    """The pages with their markers and codes. Their maps are added to `press.printed`."""
    places = [_places(page) for page in pages]
    columns = [place.column for found in places for place in found]
    if len(set(columns)) < len(columns):
        raise DrawingError(
            "a part's bubbles do not fit on one page. Use a smaller tree, or fewer parts."
        )
    answered = tuple(number for number, found in enumerate(places, 1) if found)
    for number, (page, found) in enumerate(zip(pages, places, strict=True), 1):
        size = page.width, page.height
        page_map = PageMap(size, found, answered)
        tag = b32encode(sha256(encode((page_map, questions))).digest())[:7].decode()
        press.printed.append((PageCode(code, number, tag), page_map))
        matrix = segno.make_qr(press.printed[-1][0].text, error="q", version=1, mask=2).matrix
        cells = list(_cells(matrix, 0, 0, sheets.CODE / len(matrix)))
        codes = [Group(x, y, cells) for x, y in sheets.code_corners(size)]
        yield page._replace(items=[*page.items, _frame(press, size), *codes])
