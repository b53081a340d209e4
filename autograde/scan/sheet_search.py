"""Finding the sheets in a picture, which may be mirrored, or show several or a bent one."""

from typing import Any

import cv2
import numpy as np

from autograde.scan.alignment import is_blank, page_code, squared
from autograde.scan.images import ScanFile
from autograde.scan.markers import CORNERS, SheetMarkers, find_markers, marker_count

# No sheet is looked for in a picture with a side of fewer pixels.
_SHORTEST_SIDE = 100
# A picture of several sheets is opened again this many times as large.
_DETAIL_FOR_SEVERAL = 1.5
# A marker's black and white are at these percentiles of its greys. If it is printed on the side
# that is seen, the black is at most this share of the white.
_BLACK_AND_WHITE, _PALEST_PRINT = (10, 90), 0.5


def sheets_on(source: ScanFile, index: int) -> tuple[Any, list[SheetMarkers]]:
    """Return a page's picture, unmirrored, and the markers of each sheet in it."""
    grey, sheets = _unmirrored(source.page(index))
    if bent := _one_bent_sheet(grey, sheets):
        return grey, [bent]
    if len(sheets) > 1:
        larger = source.page(index, _DETAIL_FOR_SEVERAL)
        if larger.shape != grey.shape:
            larger, again = _unmirrored(larger)
            if marker_count(again) >= marker_count(sheets):
                return larger, again
    return grey, sheets


def _unmirrored(grey: Any) -> tuple[Any, list[SheetMarkers]]:
    if min(grey.shape) < _SHORTEST_SIDE:
        return grey, []
    sheets = find_markers(grey)
    if sheets or is_blank(grey):
        return grey, sheets
    flipped = cv2.flip(grey, 1)
    sheets = [sheet for sheet in find_markers(flipped) if not _shows_through(flipped, sheet)]
    return flipped if sheets else grey, sheets


def _shows_through(grey: Any, sheet: SheetMarkers) -> bool:
    """Whether this is the back of thin paper, which looks mirrored but may not show pencil."""
    inside = np.zeros_like(grey)
    cv2.fillPoly(inside, [corners.astype(np.int32) for corners in sheet.corners.values()], (1,))
    black, white = np.percentile(grey[inside > 0], _BLACK_AND_WHITE)
    return bool(black > _PALEST_PRINT * white)


def _one_bent_sheet(grey: Any, sheets: list[SheetMarkers]) -> SheetMarkers | None:
    """Return the sheet whose two ends these are, if its code shows that they belong together."""
    whole = SheetMarkers({n: seen for sheet in sheets for n, seen in sheet.corners.items()})
    are_two_ends = len(sheets) > 1 and marker_count(sheets) == len(whole.corners) == CORNERS
    if not are_two_ends or sheets[0].size != sheets[1].size or whole.warp() is None:
        return None
    return whole if page_code(squared(grey, whole)) else None
