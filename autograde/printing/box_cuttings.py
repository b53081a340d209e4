"""Boxes of handwriting, cut out of their scans. Lengths are in points."""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw

from autograde.display.read_words import what_was_read
from autograde.drawing.rich_lines import fitted_picture
from autograde.drawing.scene import Element, Group
from autograde.exam.page_maps import ID_COLUMN, SCALE
from autograde.language import say
from autograde.printing.pages import GREY, PageComposer, Piece, joined
from autograde.printing.scan_pictures import picture_of
from autograde.printing.worksheet import caption
from autograde.responses.read_boxes import ReadBox
from autograde.responses.scan_stack import Page

# A cutting has room for an answer that is written beside a crossed-out box.
_BESIDE, _ABOVE_AND_BELOW = 30, 15
# An answer in doubt gets more. Its neighbours then show too, so a frame says which box is meant.
_WIDE_BESIDE, _WIDE_ABOVE_AND_BELOW = 75, 22
_FRAME_GAP, _FRAME_COLOUR = 3, "#4d94ff"
_JPEG_QUALITY = 80
# The cuttings of a page take some tens of kilobytes.
_PAGES_CACHED = 1024
# In feedback, the most room for a cutting, and the gap between two.
_PRINTED_WIDTH, _PRINTED_HEIGHT, _GAP = 72, 36, 6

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


def writing_lines(
    press: PageComposer, cuttings: Sequence[tuple[ReadBox, bytes]], width: float
) -> list[Piece]:
    """Return rows of a student's boxes for their feedback, each above what was read in it."""
    if not cuttings:
        return []
    pieces = caption(press, say("Your writing, as it was read"), width)
    in_a_row = int((width + _GAP) // (_PRINTED_WIDTH + _GAP))
    for start in range(0, len(cuttings), in_a_row):
        items: list[Element] = []
        height = 0.0
        for position, (box, jpeg) in enumerate(cuttings[start : start + in_a_row]):
            x, words = position * (_PRINTED_WIDTH + _GAP), what_was_read(box.text)
            picture = fitted_picture(jpeg, _PRINTED_WIDTH, _PRINTED_HEIGHT, words)
            label = joined(press.paragraph(words, _PRINTED_WIDTH, press.small, grey=GREY))
            items += [Group(x, 0, [picture]), Group(x, picture.height, label.items)]
            height = max(height, picture.height + label.height)
        pieces.append(Piece(height + _GAP, items))
    return pieces
