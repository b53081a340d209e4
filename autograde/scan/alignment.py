"""Finding a sheet in a picture by its corner markers, squaring it up, and reading its code."""

from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
import zxingcpp

from autograde.exam import page_maps as sheets
from autograde.exam.page_maps import SCALE, PageCode, read_code

_LEAST_MARKERS = 3
# Markers are looked for in a small copy first, which is quicker and nearly always enough.
_SEARCH_SIDES = (900, 1600, 2600)
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)

cv2.setNumThreads(1)


class AlignedPage(NamedTuple):
    """`image` is the page at `SCALE`, with its paper made evenly white."""

    size: tuple[float, float]
    image: Any


@cache
def _detector(is_thorough: bool) -> Any:
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = 7 if is_thorough else 21
    settings.adaptiveThreshWinSizeMax = 55 if is_thorough else 21
    settings.adaptiveThreshWinSizeStep = 24
    settings.minMarkerPerimeterRate = 0.04
    settings.polygonalApproxAccuracyRate = 0.05
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.cornerRefinementWinSize = 2
    return cv2.aruco.ArucoDetector(
        cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50), settings
    )


def _markers(grey: Any, side: int) -> dict[int, list[Any]]:
    share = min(1.0, side / max(grey.shape))
    small = grey
    while max(small.shape) >= 2 * side:
        small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    small = cv2.resize(
        small, (max(1, round(grey.shape[1] * share)), max(1, round(grey.shape[0] * share)))
    )
    corners, ids, _ = _detector(side > _SEARCH_SIDES[0]).detectMarkers(small)
    found: dict[int, list[Any]] = {}
    for points, number in zip(corners, [] if ids is None else ids.flatten(), strict=True):
        if number < len(sheets.MARKER_BITS):
            found.setdefault(int(number), []).append((points.reshape(4, 2) + 0.5) / share)
    return found


def find_sheet(grey: Any) -> AlignedPage | None:
    """None unless three markers of one sheet are seen. A marker that is seen twice is not used."""
    best: dict[int, Any] = {}
    for side in _SEARCH_SIDES:
        found = _markers(grey, side)
        for kind in range(len(sheets.SIZES)):
            own = {n: seen[0] for n, seen in found.items() if n // 4 == kind and len(seen) == 1}
            best = max(best, own, key=len)
        if len(best) == 4 or side >= max(grey.shape):
            break
    if len(best) < _LEAST_MARKERS:
        return None
    size = sheets.SIZES[min(best) // 4]
    corners = np.array(list(sheets.marker_corners(size)))
    printed = np.concatenate([corners[n % 4] + _SQUARE * sheets.MARKER for n in best]) * SCALE
    warp, _ = cv2.findHomography(np.concatenate(list(best.values())) - 0.5, printed - 0.5)
    if warp is None:
        return None
    pixels = round(size[0] * SCALE), round(size[1] * SCALE)
    return AlignedPage(size, _evened(cv2.warpPerspective(grey, warp, pixels, borderValue=255)))


def _evened(page: Any) -> Any:
    """Divides out shadows and grey paper. Closing removes the ink but keeps a shadow's edge."""
    small = cv2.resize(page, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(cv2.blur(small, (2, 2)), cv2.MORPH_CLOSE, np.ones((17, 17), np.uint8))
    return cv2.divide(page, cv2.resize(cv2.blur(paper, (3, 3)), page.shape[::-1]), scale=255)


def page_code(sheet: AlignedPage) -> PageCode | None:
    """What either copy of the code says. None if neither can be read, or if they differ."""
    found = set()
    for x, y in sheets.code_corners(sheet.size):
        left, top, side = (round(SCALE * n) for n in (x - 12, y - 12, sheets.CODE + 24))
        patch = cv2.resize(
            sheet.image[top : top + side, left : left + side],
            None,
            fx=2,
            fy=2,
            interpolation=cv2.INTER_CUBIC,
        )
        sharp = cv2.addWeighted(patch, 2.2, cv2.GaussianBlur(patch, (0, 0), 4), -1.2, 0)
        for attempt in (patch, sharp):
            if results := zxingcpp.read_barcodes(attempt, zxingcpp.BarcodeFormat.QRCode):
                found.add(read_code(results[0].text))
                break
    return found.pop() if len(found) == 1 else None


def is_blank(grey: Any) -> bool:
    """Whether there is no ink to speak of, away from the edges."""
    small = _evened(cv2.resize(grey, (600, 600), interpolation=cv2.INTER_AREA))
    return int((small[12:-12, 12:-12] < 225).sum()) < 12
