"""Finding a sheet in a picture by its corner markers, squaring it up, and reading its code.

Pictures are arrays of greys, indexed by row and then column, from 0 for black to 255 for white.
"""

from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
import zxingcpp

from autograde.exam import page_maps
from autograde.exam.page_maps import SCALE, PageCode, read_code

WHITE = 255
_CORNERS = 4
_LEAST_MARKERS = 3
# Markers are looked for in a small copy first, which is quicker and nearly always enough. These
# are the longer sides of the copies, in pixels.
_QUICK_SIDE = 900
_SEARCH_SIDES = (_QUICK_SIDE, 1600, 2600)
_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
# OpenCV counts from the centre of a pixel, and a page's map from its corner.
HALF_PIXEL = 0.5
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


def find_sheet(grey: Any) -> AlignedPage | None:
    """Return the sheet in a picture, squared up, or None unless three of its markers are seen."""
    markers = _markers_of_one_sheet(grey)
    if len(markers) < _LEAST_MARKERS:
        return None
    size = page_maps.SIZES[min(markers) // _CORNERS]
    top_lefts = np.array(list(page_maps.marker_corners(size)))
    squares = [top_lefts[number % _CORNERS] + _UNIT_SQUARE * page_maps.MARKER for number in markers]
    printed = np.concatenate(squares) * SCALE
    seen = np.concatenate(list(markers.values()))
    warp, _ = cv2.findHomography(seen - HALF_PIXEL, printed - HALF_PIXEL)
    if warp is None:
        return None
    width, height = size
    pixels = round(width * SCALE), round(height * SCALE)
    return AlignedPage(size, _evened(cv2.warpPerspective(grey, warp, pixels, borderValue=WHITE)))


def _markers_of_one_sheet(grey: Any) -> dict[int, Any]:
    """Return the corners of each marker, by its number, for the page size with the most markers.

    A marker that is seen twice is not used, since the picture then shows two sheets.
    """
    best: dict[int, Any] = {}
    for side in _SEARCH_SIDES:
        sightings = _sightings(grey, side)
        once = {number: seen[0] for number, seen in sightings.items() if len(seen) == 1}
        for size in range(len(page_maps.SIZES)):
            of_size = {number: once[number] for number in once if number // _CORNERS == size}
            if len(of_size) > len(best):
                best = of_size
        if len(best) == _CORNERS or side >= max(grey.shape):
            break
    return best


def _sightings(grey: Any, side: int) -> dict[int, list[Any]]:
    """Return the corners of every sighting of each marker, found in a copy `side` pixels long."""
    height, width = grey.shape
    share = min(1.0, side / max(height, width))
    small = grey
    while max(small.shape) >= 2 * side:
        small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    small = cv2.resize(small, (max(1, round(width * share)), max(1, round(height * share))))
    squares, numbers, _ = _detector(is_thorough=side > _QUICK_SIDE).detectMarkers(small)
    if numbers is None:
        return {}
    found: dict[int, list[Any]] = {}
    for square, number in zip(squares, numbers.flatten(), strict=True):
        if number < len(page_maps.MARKER_BITS):
            corners = (square.reshape(_CORNERS, 2) + HALF_PIXEL) / share
            found.setdefault(int(number), []).append(corners)
    return found


@cache
def _detector(*, is_thorough: bool) -> Any:
    """Return a finder of markers. A thorough one tries three windows to tell ink from paper."""
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = 7 if is_thorough else 21
    settings.adaptiveThreshWinSizeMax = 55 if is_thorough else 21
    settings.adaptiveThreshWinSizeStep = 24
    settings.minMarkerPerimeterRate = 0.04
    settings.polygonalApproxAccuracyRate = 0.05
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.cornerRefinementWinSize = 2
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    return cv2.aruco.ArucoDetector(dictionary, settings)


def _evened(page: Any) -> Any:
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
    small = _evened(cv2.resize(grey, (_BLANK_SIDE, _BLANK_SIDE), interpolation=cv2.INTER_AREA))
    inner = small[_BLANK_EDGE:-_BLANK_EDGE, _BLANK_EDGE:-_BLANK_EDGE]
    return int((inner < _DARKEST_PAPER).sum()) < _LEAST_INK_PIXELS
