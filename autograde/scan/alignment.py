"""Finding a sheet in a picture by its corner markers, squaring it up, and reading its code.

Pictures are arrays of greys, indexed by row and then column, from 0 for black to 255 for white.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np
import zxingcpp

from autograde.errors import ScanError
from autograde.exam import page_maps
from autograde.exam.page_maps import SCALE, PageCode, read_code
from autograde.scan.markers import ENOUGH, SheetMarkers, find_markers
from autograde.scan.markers import HALF_PIXEL as HALF_PIXEL

WHITE = 255
# The paper that is cut out round a QR code, in points.
_CODE_MARGIN = 12

# A page is blank if a small square copy, less its edges, has only a few pixels darker than paper.
_BLANK_SIDE = 600
_BLANK_EDGE = 12
_DARKEST_PAPER = 225
_LEAST_INK_PIXELS = 12

cv2.setNumThreads(1)


class AlignedPage(NamedTuple):
    """A squared-up page. `size` is in points; `image` is at `SCALE`, on evenly white paper."""

    size: tuple[float, float]
    image: Any


def pixels_of(size: tuple[float, float]) -> tuple[int, int]:
    """Return the width and height of a squared-up page of this size."""
    return round(size[0] * SCALE), round(size[1] * SCALE)


def squared(grey: Any, markers: SheetMarkers) -> AlignedPage:
    """Return the sheet that has these three or four markers, squared up."""
    page = cv2.warpPerspective(grey, markers.warp(), pixels_of(markers.size), borderValue=WHITE)
    return AlignedPage(markers.size, evened(page))


def find_sheet(grey: Any) -> AlignedPage | None:
    """Return the first sheet in a picture that shows three of its markers, squared up, or None."""
    try:
        sheets = find_markers(grey)
    except ScanError:
        return None
    whole = (markers for markers in sheets if len(markers.corners) >= ENOUGH)
    return next((squared(grey, markers) for markers in whole), None)


def evened(page: Any) -> Any:
    """Return a page with its shadows and the grey of its paper divided out."""
    height, width = page.shape
    small = cv2.resize(page, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    # Closing removes ink that is narrower than this square, but keeps a shadow's edge.
    widest_ink = np.ones((17, 17), np.uint8)
    paper = cv2.morphologyEx(cv2.blur(small, (2, 2)), cv2.MORPH_CLOSE, widest_ink)
    return cv2.divide(page, cv2.resize(cv2.blur(paper, (3, 3)), (width, height)), scale=WHITE)


def page_code(sheet: AlignedPage) -> PageCode | None:
    """Return what the page's two QR codes say, or None if neither can be read or they differ."""
    texts = (_qr_text(sheet, x, y) for x, y in page_maps.code_corners(sheet.size))
    codes = {read_code(text) for text in texts if text is not None}
    return codes.pop() if len(codes) == 1 else None


def _qr_text(sheet: AlignedPage, x: float, y: float) -> str | None:
    """Read the QR code whose top left is at this point, sharpening it if need be."""
    left, top = round(SCALE * (x - _CODE_MARGIN)), round(SCALE * (y - _CODE_MARGIN))
    side = round(SCALE * (page_maps.CODE + 2 * _CODE_MARGIN))
    patch = sheet.image[top : top + side, left : left + side]
    enlarged = cv2.resize(patch, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    sharpened = cv2.addWeighted(enlarged, 2.2, cv2.GaussianBlur(enlarged, (0, 0), 4), -1.2, 0)
    for picture in (enlarged, sharpened):
        if results := zxingcpp.read_barcodes(picture, zxingcpp.BarcodeFormat.QRCode):
            return str(results[0].text)
    return None


def is_blank(grey: Any) -> bool:
    """Whether there is no ink to speak of, away from the edges."""
    small = evened(cv2.resize(grey, (_BLANK_SIDE, _BLANK_SIDE), interpolation=cv2.INTER_AREA))
    inner = small[_BLANK_EDGE:-_BLANK_EDGE, _BLANK_EDGE:-_BLANK_EDGE]
    return int((inner < _DARKEST_PAPER).sum()) < _LEAST_INK_PIXELS
