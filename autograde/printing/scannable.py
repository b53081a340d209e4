"""What lets a scanner read a page: its corner markers, its QR codes and the map of its answers."""

from base64 import b32encode
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import groupby

from msgspec.json import encode

from autograde.drawing.page_geometry import BAND
from autograde.drawing.scene import Element, Group, Layer, Picture, Spot, box, placed
from autograde.errors import DrawingError
from autograde.exam.page_maps import (
    CODE,
    INSET,
    MARKER,
    MARKER_BITS,
    SIZES,
    Bubble,
    Cell,
    PageCode,
    PageMap,
    Place,
    code_corners,
    marker_corners,
)
from autograde.language import say, translatable
from autograde.printing.pages import GREY, PageComposer, Piece, joined, space
from autograde.question.model import Posed
from autograde.question.prompts import as_on_paper

_BUBBLE_RULE = translatable(
    "Fill each bubble that you choose completely, in dark pen or pencil. To take one back, "
    "erase it fully, or draw a large cross through it that reaches well outside. Keep other marks "
    "off the bubbles."
)
_CELL_RULE = translatable(
    "Write one digit to a cell, and any minus in the narrow cell. To change a number, cross it out "
    "and write beside the cells."
)
_NOT_BUBBLES = ("write", "lines", "cell", "sign")
# The rule takes the first of these type sizes at which it fits between the markers.
_RULE_SIZES = (8, 7)
_MARKERS_PER_PAGE = 4
# The cells along one side of a marker, inside its black border.
_MARKER_CELLS = 4
# Rows of cells overlap by this many points, so that no white line shows between them.
_OVERLAP = 0.05
# The characters of a page's fingerprint that its code has room for.
_TAG_LENGTH = 7


def rules_under_title(press: PageComposer, paper: Iterable[Piece], width: float) -> list[Piece]:
    """Return the rules for a paper's cells and bubbles that do not stand between its markers.

    There is room there for one rule a page, and for none in large print.
    """
    has_cells, has_bubbles = False, True
    if press.printing.handwriting:
        items = (item for piece in paper for _, _, item in placed(piece.items))
        hows = {item.how for item in items if isinstance(item, Spot)}
        has_cells, has_bubbles = "cell" in hows, not hows.issubset(_NOT_BUBBLES)
    pieces = []
    if has_cells and (has_bubbles or press.printing.large_print):
        pieces += [space(0.3 * press.body), *press.paragraph(say(_CELL_RULE), width, press.small)]
    if has_bubbles:
        pieces += large_rule(press, width)
    return pieces


def large_rule(press: PageComposer, width: float) -> list[Piece]:
    """Return the rule for filling bubbles, to go under the title, if the print is large."""
    if not press.printing.large_print:
        return []
    return press.paragraph(say(_BUBBLE_RULE), width, press.small)


def _rules_by_page(press: PageComposer, places_by_page: Sequence[Sequence[Place]]) -> list[str]:
    """Return the rule, if any, that stands between the markers of each page."""
    if not press.printing.handwriting:
        return [_BUBBLE_RULE] * len(places_by_page)
    rules = []
    for places in places_by_page:
        if any(place.rows for place in places):
            rules.append(_BUBBLE_RULE)
        else:
            rules.append(_CELL_RULE if any(place.cells for place in places) else "")
    if rules[0] == _CELL_RULE and _BUBBLE_RULE in rules:
        # It stands under the title already.
        rules[0] = ""
    return rules


def with_codes(
    press: PageComposer, pages: Sequence[Picture], code: str, questions: Sequence[Posed]
) -> Iterator[Picture]:
    """Yield a paper's pages with their markers and codes, and add their maps to `press.printed`."""
    places_by_page = [_places(page) for page in pages]
    columns = [place.column for places in places_by_page for place in places]
    if len(set(columns)) < len(columns):
        raise DrawingError(
            "a part's bubbles do not fit on one page. Use a smaller tree, or fewer parts."
        )
    answer_pages = tuple(number for number, places in enumerate(places_by_page, 1) if places)
    printed = [as_on_paper(posed) for posed in questions]
    rules = _rules_by_page(press, places_by_page)
    for number, (page, places) in enumerate(zip(pages, places_by_page, strict=True), 1):
        size = page.width, page.height
        page_map = PageMap(size, places, answer_pages)
        fingerprint = sha256(encode((page_map, printed))).digest()
        page_code = PageCode(code, number, b32encode(fingerprint).decode()[:_TAG_LENGTH])
        press.printed.append((page_code, page_map))
        cells = _qr_code(page_code.text)
        copies = [Group(x, y, cells) for x, y in code_corners(size)]
        frame = _markers_and_rule(press, size, rules[number - 1])
        yield page._replace(items=[*page.items, frame, *copies])


def _places(page: Picture) -> tuple[Place, ...]:
    """Return where each column is answered on a page, to a tenth of a point."""
    by_column: dict[str, list[Spot]] = {}
    for x, y, item in placed(page.items):
        if isinstance(item, Spot):
            on_page = item._replace(x=round(x + item.x, 1), y=round(y + item.y, 1))
            by_column.setdefault(item.column, []).append(on_page)
    return tuple(_place(column, spots) for column, spots in by_column.items())


def _place(column: str, spots: list[Spot]) -> Place:
    left, top = min(spot.x for spot in spots), min(spot.y for spot in spots)
    right = round(max(spot.x + spot.width for spot in spots), 1)
    bottom = round(max(spot.y + spot.height for spot in spots), 1)
    if spots[0].how == "lines":
        return Place(column, "write", (left, top, right, bottom), lines=spots[0].row)
    if cells := _cells(spots, "cell"):
        sign = next(iter(_cells(spots, "sign")), None)
        frame, takes_x = (left, top, right, bottom), bool(spots[0].value)
        return Place(column, "write", frame, cells=cells, sign=sign, takes_x=takes_x)
    rows = tuple(
        tuple(Bubble(spot.x, spot.y, spot.value) for spot in spots if spot.row == row)
        for row in sorted({spot.row for spot in spots if spot.how != "write"})
    )
    return Place(column, spots[0].how, (left, top, right, bottom), rows)


def _cells(spots: list[Spot], how: str) -> tuple[Cell, ...]:
    return tuple(
        Cell(spot.x, spot.y, round(spot.width, 1), round(spot.height, 1))
        for spot in spots
        if spot.how == how
    )


def _qr_code(text: str) -> list[Element]:
    # Importing segno takes as long as printing dozens of papers, and most exams need no codes.
    import segno

    matrix = segno.make_qr(text, error="q", version=1, mask=2).matrix
    return list(_dark_cells(matrix, 0, 0, CODE / len(matrix)))


@lru_cache(maxsize=8)
def _markers_and_rule(press: PageComposer, size: tuple[float, float], rule: str) -> Layer:
    items: list[Element] = []
    first_marker = _MARKERS_PER_PAGE * SIZES.index(size)
    for marker, (x, y) in enumerate(marker_corners(size), first_marker):
        rows = _marker_rows(MARKER_BITS[marker])
        items += _dark_cells(rows, x, y, MARKER / len(rows))
    if rule and not press.printing.large_print:
        (code_left, _), _ = code_corners(size)
        left = INSET + MARKER + 14
        items.append(_rule_in_band(press, say(rule), left, code_left - left - 12))
    return Layer(items)


def _rule_in_band(press: PageComposer, text: str, left: float, width: float) -> Group:
    """Return the rule level with the top markers, or higher if a long one needs the room."""
    top, bottom = INSET - 3, BAND - 4
    for size in _RULE_SIZES:
        rule = joined(press.paragraph(text, width, size, grey=GREY))
        if top + rule.height <= bottom:
            break
    return Group(left, min(top, bottom - rule.height), rule.items)


def _marker_rows(white_bits: int) -> list[list[bool]]:
    """Return whether each cell of a marker is dark, with its border."""
    count = _MARKER_CELLS**2
    cells = [bit == "0" for bit in f"{white_bits:0{count}b}"]
    inner = [cells[start : start + _MARKER_CELLS] for start in range(0, count, _MARKER_CELLS)]
    border = [True] * (_MARKER_CELLS + 2)
    return [border, *([True, *row, True] for row in inner), border]


def _dark_cells(
    rows: Sequence[Sequence[int]], left: float, top: float, cell: float
) -> Iterator[Element]:
    """Yield the dark cells of a square code, joined along each row."""
    for line, row in enumerate(rows):
        start = 0
        for is_dark, run in groupby(row):
            count = len(list(run))
            if is_dark:
                x, y = left + start * cell, top + line * cell
                yield box(x, y, count * cell, cell + _OVERLAP, fill=0, line=0)
            start += count
