"""A scanned written answer for someone who may see no other answer, and no name.

Lengths are in points from the page's top left.
"""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw

from autograde.drawing.page_geometry import BAND
from autograde.exam.page_maps import SCALE
from autograde.printing.scan_pictures import picture_of
from autograde.responses.scan_stack import Page

_ABOVE, _BELOW = 28, 48
_JPEG_QUALITY = 85


def can_be_cut(page: Page) -> bool:
    """Whether a scan is known to lie as its map says. One that was assigned by hand is not."""
    return bool(page.scan.sheet and page.scan.is_aligned and page.map)


def lone_cutting(folder: Path, page: Page, column: str, *, more: bool = False) -> bytes | None:
    """Return a written answer as a JPEG, or None if its picture is gone or cannot be cut.

    Its margin stops at any other answer. With `more` it goes on to the next, or to the footer.
    """
    path = picture_of(folder, page)
    if page.map is None or not can_be_cut(page) or not path.is_file():
        return None
    _, top, _, bottom = next(place.box for place in page.map.places if place.column == column)
    others = [place.box for place in page.map.places if place.column != column]
    _, height = page.map.size
    upper = max([0, top - _ABOVE, *(end for _, _, _, end in others if end <= top)])
    lower = min([height - BAND, *(start for _, start, _, _ in others if start >= bottom)])
    lower = max(bottom, lower if more else min(lower, bottom + _BELOW))
    with Image.open(path) as image:
        # Another answer may lie beside this one.
        for box in others:
            ImageDraw.Draw(image).rectangle([SCALE * edge for edge in box], fill="white")
        cut = image.crop((0, round(SCALE * upper), image.width, round(SCALE * lower)))
    cut.save(jpeg := BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return jpeg.getvalue()
