"""Pictures of a scanned page for people: one answer cut out, or the whole page marked.

Lengths are in points from the page's top left.
"""

from collections.abc import Mapping
from io import BytesIO
from math import cos, sin, tau
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from autograde.display.solution_text import out_of
from autograde.drawing.page_geometry import BAND
from autograde.drawing.scene import Element, Line, Photo, Picture, Point, box
from autograde.exam.marks import PartMark
from autograde.exam.page_maps import ID_COLUMN, RADIUS, SCALE, Bubble, Place
from autograde.exam.scans import picture_path
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.language import say, translatable
from autograde.printing.pages import PageComposer
from autograde.responses.scan_stack import Page


class _Margins(NamedTuple):
    """How much of the page a cutting shows on each side of a place."""

    left: float
    top: float
    right: float
    bottom: float


_BOX_MARGINS = _Margins(left=10, top=8, right=10, bottom=8)
# Bubbles have their labels above them and to their left, and an option's letter to their right.
_BUBBLE_MARGINS = _Margins(left=48, top=46, right=36, bottom=14)
# A written answer is cut out across the whole page, with this much above and below its box.
_ABOVE_WRITING, _BELOW_WRITING = 28, 48
# The footer, which has the student's name, starts this far into the band at the foot of a page.
_ABOVE_FOOTER = 12
# A tall cutting reaches this far above its place, which takes in the tree.
_TALL_REACH = 340
_BEYOND_THE_PAGE = 10_000
_JPEG_QUALITY = 85

_BLACK, _WHITE = 0, 1
_RING_RADIUS = RADIUS + 2
_RING_SIDES = 24
_RING_LINE = 1.4
# A badge is a part's mark, in white on black. Its padding, height and baseline are in ems.
_BADGE_TYPE_SIZE = 7.0
_BADGE_PADDING, _BADGE_HEIGHT, _BADGE_BASELINE = 0.3, 1.45, 1.07
# Beside bubbles, a badge starts this far to the right of them, and this far up.
_BADGE_GAP, _BADGE_RISE = 9, 5
# Under cells, a badge is smaller, and starts this far below them and this far past the sign's
# cell. So it clears the digits above it, and the caption and the cells below.
_CELL_BADGE_TYPE_SIZE, _CELL_BADGE_DROP, _CELL_BADGE_SHIFT = 6.0, 2.5, 4
# An item's printed points take up to this many ems. In the margin, a badge keeps this clear.
_POINTS_WIDTH, _BADGE_INSET = 5.2, 2
# The first values of bubbles that have text to their right, which a badge must not hide.
_BEFORE_TEXT = (OPTION_LETTERS[0], "true")
_NOTE = translatable(
    "Your page as it was scanned. Where a part is not right, the right bubbles are ringed."
)
_NOTE_WITHOUT_BUBBLES = translatable("Your page as it was scanned.")
_NOTE_BASELINE = 26


def picture_of(folder: Path, page: Page) -> Path:
    """Return the path of a scan's picture in an exam's folder."""
    return picture_path(folder, page.scan.digest)


def whole_page(path: Path, turn: int) -> bytes:
    """Return a scan's picture as a JPEG, turned clockwise by so many degrees."""
    if not turn:
        return path.read_bytes()
    jpeg = BytesIO()
    with Image.open(path) as image:
        image.rotate(-turn, expand=True).save(jpeg, "JPEG", quality=_JPEG_QUALITY)
    return jpeg.getvalue()


def cutting(path: Path, place: Place, is_tall: bool) -> bytes:
    """Return a place on a squared-up page as a JPEG, with room for its labels and any overflow.

    A tall cutting has the page's whole width, and reaches up to the tree. The id grid's is always
    tall, to show the name that is written above it.
    """
    margins = _BOX_MARGINS if place.how == "write" else _BUBBLE_MARGINS
    left, top, right, bottom = place.box
    if is_tall or place.column == ID_COLUMN:
        return _cropped(path, 0, top - _TALL_REACH, _BEYOND_THE_PAGE, bottom + margins.bottom)
    return _cropped(
        path, left - margins.left, top - margins.top, right + margins.right, bottom + margins.bottom
    )


def written_cutting(folder: Path, page: Page, column: str, *, more: bool = False) -> bytes | None:
    """Return a student's written answer as a JPEG, or None if the scan's picture is gone.

    `page` must have a place for `column`. The cutting has a wide margin, but stops short of the
    name in the footer. With `more`, it goes on down to that footer. A page that was assigned by
    hand may not lie as its map says, so it is returned whole, with the name.
    """
    path = picture_of(folder, page)
    if not path.is_file():
        return None
    if not (page.scan.sheet and page.scan.is_aligned and page.map):
        return whole_page(path, page.turn)
    _, top, _, bottom = next(place.box for place in page.places if place.column == column)
    width, height = page.map.size
    footer = height - BAND + _ABOVE_FOOTER
    lower_edge = footer if more else min(bottom + _BELOW_WRITING, footer)
    return _cropped(path, 0, top - _ABOVE_WRITING, width, lower_edge)


def _cropped(path: Path, left: float, top: float, right: float, bottom: float) -> bytes:
    jpeg = BytesIO()
    with Image.open(path) as image:
        edges = (
            _pixel(left, image.width),
            _pixel(top, image.height),
            _pixel(right, image.width),
            _pixel(bottom, image.height),
        )
        image.crop(edges).save(jpeg, "JPEG", quality=_JPEG_QUALITY)
    return jpeg.getvalue()


def _pixel(length: float, most: int) -> int:
    """Return a length in pixels, kept between 0 and `most`."""
    return min(max(0, round(SCALE * length)), most)


def marked_page(
    press: PageComposer,
    path: Path,
    page: Page,
    marks: Mapping[str, PartMark],
    keys: Mapping[str, str],
) -> Picture:
    """Return the student's own page, with each part's mark and a ring round the right bubbles.

    `marks` and `keys` are by column. A key is the values of the right bubbles, between spaces.
    """
    assert page.map
    width, height = page.map.size
    elements: list[Element] = [Photo(path)]
    for place in page.places:
        mark = marks.get(place.column)
        if mark is None:
            continue
        if place.how in ("one", "many") and mark.status != "right":
            right_values = keys[place.column].split()
            elements += [_ring(bubble) for bubble in place.rows[0] if bubble.value in right_values]
        elements += _badge(press, place, out_of([mark]), (width, height))
    has_no_bubbles = press.printing.handwriting and not any(place.rows for place in page.places)
    note = say(_NOTE_WITHOUT_BUBBLES if has_no_bubbles else _NOTE)
    elements.append(
        press.setter.text(width / 2, _NOTE_BASELINE, note, press.small, "middle", bold=True)
    )
    return Picture(width, height, elements)


def _ring(bubble: Bubble) -> Line:
    angles = (tau * step / _RING_SIDES for step in range(_RING_SIDES + 1))
    points = tuple(
        (bubble.x + _RING_RADIUS * cos(angle), bubble.y + _RING_RADIUS * sin(angle))
        for angle in angles
    )
    return Line(points, _RING_LINE)


def _badge(press: PageComposer, place: Place, text: str, size_of_page: Point) -> list[Element]:
    """Draw a part's mark under its box, or beside its bubbles, or level with them in the margin.

    It goes in the margin wherever it could hide an option's text or the item's printed points.
    """
    page_width, page_height = size_of_page
    size, ems = _BADGE_TYPE_SIZE, press.setter.width(text, bold=True) + 2 * _BADGE_PADDING
    margin = press.margin(landscape=page_width > page_height)
    _, _, right, bottom = place.box
    if place.cells:
        size = _CELL_BADGE_TYPE_SIZE
        x, y = place.cells[0].x + _CELL_BADGE_SHIFT, bottom + _CELL_BADGE_DROP
    elif place.how == "write":
        x, y = right - ems * size, bottom - 1
    else:
        last = place.rows[0][-1]
        x, y = (last.x, last.y) if place.how == "many" else (right, bottom)
        x, y = x + _BADGE_GAP, y - _BADGE_RISE
        reaches_points = x + ems * size > page_width - margin - _POINTS_WIDTH * press.body
        if reaches_points or place.rows[0][0].value in _BEFORE_TEXT:
            x = page_width - margin + _BADGE_INSET
            size = min(size, (margin - 2 * _BADGE_INSET) / ems)
    width = ems * size
    text_x, baseline = x + _BADGE_PADDING * size, y + _BADGE_BASELINE * size
    return [
        box(x, y, width, _BADGE_HEIGHT * size, fill=_BLACK, line=0),
        press.setter.text(text_x, baseline, text, size, bold=True, grey=_WHITE),
    ]
