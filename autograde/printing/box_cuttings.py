"""Boxes of handwriting, cut out of their scans. Lengths are in points."""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from PIL import Image

from autograde.display.read_words import what_was_read
from autograde.drawing.rich_lines import fitted_picture
from autograde.drawing.scene import Element, Group
from autograde.exam.page_maps import SCALE
from autograde.language import say
from autograde.printing.pages import GREY, PageComposer, Piece, joined
from autograde.printing.scan_pictures import picture_of
from autograde.printing.worksheet import caption
from autograde.responses.read_boxes import ReadBox
from autograde.responses.scan_stack import Page

# A cutting has room for an answer that is written beside a crossed-out box.
_BESIDE, _ABOVE_AND_BELOW = 30, 15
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
    try:
        return _cuttings(picture_of(folder, page), tuple(boxes.values()))[boxes[column]]
    except OSError:
        # A file that is missing or damaged must not stop a class's feedback.
        return None


@lru_cache(maxsize=_PAGES_CACHED)
def _cuttings(path: Path, boxes: tuple[_Box, ...]) -> dict[_Box, bytes]:
    """Cut out all of a page's boxes at once, since decoding the page takes most of the time."""
    found = {}
    with Image.open(path) as image:
        for box in boxes:
            left, top, right, bottom = box
            edges = (
                max(0, round(SCALE * (left - _BESIDE))),
                max(0, round(SCALE * (top - _ABOVE_AND_BELOW))),
                min(image.width, round(SCALE * (right + _BESIDE))),
                min(image.height, round(SCALE * (bottom + _ABOVE_AND_BELOW))),
            )
            image.crop(edges).save(jpeg := BytesIO(), "JPEG", quality=_JPEG_QUALITY)
            found[box] = jpeg.getvalue()
    return found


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
