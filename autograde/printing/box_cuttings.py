"""Boxes of handwriting, cut out of their scans. Lengths are in points."""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw

from autograde.display.read_words import what_was_read
from autograde.display.solution_text import part_name
from autograde.drawing.rich_lines import fitted_picture
from autograde.drawing.scene import Element, Group
from autograde.exam.page_maps import ID_COLUMN, SCALE
from autograde.language import say
from autograde.printing.cells import CLEAR, CORRECTION_ROOM
from autograde.printing.pages import GREY, PageComposer, Piece, joined
from autograde.printing.scan_pictures import picture_of
from autograde.printing.worksheet import caption
from autograde.question.model import Posed
from autograde.responses.read_boxes import ReadBox
from autograde.responses.scan_stack import Page

# A cutting has room for an answer that is written beside a crossed-out box.
_BESIDE, _ABOVE_AND_BELOW = 30, 15
# An answer in doubt gets more. Its neighbours then show too, so a frame says which box is meant.
_WIDE_BESIDE, _WIDE_ABOVE_AND_BELOW = 75, 22
_FRAME_GAP, _FRAME_COLOUR = 3, "#4d94ff"
# In feedback it is trimmed to this margin, in which nothing else is printed.
_TRIMMED = CLEAR - 1
_JPEG_QUALITY = 80
# The cuttings of a page take some tens of kilobytes.
_PAGES_CACHED = 1024
# In feedback, the most room for a cutting, and the gap between two.
_PRINTED_WIDTH, _PRINTED_HEIGHT, _GAP = 72, 22, 6

_Box = tuple[float, float, float, float]


def box_cutting(folder: Path, page: Page, column: str) -> bytes | None:
    """Return a box that was read as a JPEG, or None if there is none or its picture is lost."""
    boxes = {place.column: place.box for place in page.places if place.column in page.scan.reads}
    if column not in boxes:
        return None
    answers = boxes.keys() - {ID_COLUMN}
    wide = frozenset(boxes[name] for name in answers if page.scan.reads[name].doubt)
    try:
        return _cuttings(picture_of(folder, page), tuple(boxes.values()), wide)[boxes[column]]
    except OSError:
        # A file that is missing or damaged must not stop a class's feedback.
        return None


@lru_cache(maxsize=_PAGES_CACHED)
def _cuttings(path: Path, boxes: tuple[_Box, ...], wide: frozenset[_Box]) -> dict[_Box, bytes]:
    """Cut out all of a page's boxes at once, since decoding the page takes most of the time."""
    found = {}
    with Image.open(path) as image:
        for box in boxes:
            if box in wide:
                cut = _wide_cutting(image, box)
            else:
                cut = image.crop(_pixels_round(image, box, _BESIDE, _ABOVE_AND_BELOW))
            cut.save(jpeg := BytesIO(), "JPEG", quality=_JPEG_QUALITY)
            found[box] = jpeg.getvalue()
    return found


def _wide_cutting(image: Image.Image, box: _Box) -> Image.Image:
    edges = _pixels_round(image, box, _WIDE_BESIDE, _WIDE_ABOVE_AND_BELOW)
    cut, (x, y, _, _) = image.crop(edges).convert("RGB"), edges
    left, top, right, bottom = _pixels_round(image, box, _FRAME_GAP, _FRAME_GAP)
    frame = (left - x, top - y, right - x, bottom - y)
    ImageDraw.Draw(cut).rectangle(frame, outline=_FRAME_COLOUR, width=2)
    return cut


def _pixels_round(image: Image.Image, box: _Box, beside: int, above_and_below: int) -> _Box:
    """Return the edges in pixels of a box with these margins, as far as the picture goes."""
    left, top, right, bottom = box
    return (
        max(0, round(SCALE * (left - beside))),
        max(0, round(SCALE * (top - above_and_below))),
        min(image.width, round(SCALE * (right + beside))),
        min(image.height, round(SCALE * (bottom + above_and_below))),
    )


def _trimmed(box: ReadBox, jpeg: bytes) -> bytes:
    """Return a cutting without what is printed round it. One in doubt keeps any correction."""
    left, top, right, bottom = box.place.box
    beside, above, after = _BESIDE, _ABOVE_AND_BELOW, _TRIMMED
    if box.read.doubt:
        beside, above, after = _WIDE_BESIDE, _WIDE_ABOVE_AND_BELOW, CORRECTION_ROOM - 1
    x, y = min(left, beside), min(top, above)
    edges = (x - _TRIMMED, y - _TRIMMED, x + right - left + after, y + bottom - top + _TRIMMED)
    with Image.open(BytesIO(jpeg)) as image:
        x0, y0, x1, y1 = (round(SCALE * edge) for edge in edges)
        cut = image.crop((x0, y0, min(x1, image.width), min(y1, image.height)))
    cut.save(trimmed := BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return trimmed.getvalue()


def writing_lines(
    press: PageComposer, posed: Posed, cuttings: Sequence[tuple[ReadBox, bytes]], width: float
) -> list[Piece]:
    """Return rows of a student's boxes for their feedback, each with its name and its read."""
    if not cuttings:
        return []
    pieces = caption(press, say("Your writing, as it was read"), width)
    in_a_row = int((width + _GAP) // (_PRINTED_WIDTH + _GAP))
    for start in range(0, len(cuttings), in_a_row):
        items: list[Element] = []
        height = 0.0
        for position, (box, jpeg) in enumerate(cuttings[start : start + in_a_row]):
            x, words = position * (_PRINTED_WIDTH + _GAP), what_was_read(box.text)
            name = part_name(posed, box.column.removeprefix(f"{posed.id}."))
            picture = fitted_picture(_trimmed(box, jpeg), _PRINTED_WIDTH, _PRINTED_HEIGHT, words)
            above = press.paragraph(name, _PRINTED_WIDTH, press.small)
            below = press.paragraph(words, _PRINTED_WIDTH, press.small, grey=GREY)
            is_alone = len(posed.parts) == 1
            block = joined(
                [*([] if is_alone else above), Piece(_PRINTED_HEIGHT, [picture]), *below]
            )
            items.append(Group(x, 0, block.items))
            height = max(height, block.height)
        pieces.append(Piece(height + _GAP, items))
    return pieces
