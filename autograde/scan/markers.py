"""Finding the corner markers in a picture, and telling which belong to the same sheet."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from typing import Any, NamedTuple

import cv2
import numpy as np

from autograde.errors import ScanError
from autograde.exam import page_maps
from autograde.exam.page_maps import SCALE

CORNERS = 4
# With fewer markers than this, a sheet cannot be squared up by them alone.
ENOUGH = 3
MOST_SHEETS = 4
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
# OpenCV counts from the centre of a pixel, and a page's map from its corner.
HALF_PIXEL = 0.5
# Markers are looked for in a small copy first, which is quicker and nearly always enough. These
# are the longer sides of the copies, in pixels.
_QUICK_SIDE = 900
_SEARCH_SIDES = (_QUICK_SIDE, 1600, 2600)
# Markers are of one sheet if a view of it puts each of their corners within this many points.
_MOST_MISFIT = 4.5
# Two of the same marker that are within this many of their sides are on sheets in a pile.
_PILE_SIDES = 8
_TOO_MANY = f"it is over the limit of {MOST_SHEETS} sheets in one picture. Scan them one at a time."


class SheetMarkers(NamedTuple):
    """The markers of one sheet: the corners of each in a picture, by its number."""

    corners: dict[int, Any]

    @property
    def size(self) -> tuple[float, float]:
        return page_maps.SIZES[min(self.corners) // CORNERS]

    @property
    def seen(self) -> Any:
        return np.concatenate(list(self.corners.values()))

    @property
    def printed(self) -> Any:
        """Where the corners that are `seen` lie on the squared-up page, in pixels."""
        top_lefts = np.array(list(page_maps.marker_corners(self.size)))
        square = UNIT_SQUARE * page_maps.MARKER
        return np.concatenate([top_lefts[n % CORNERS] + square for n in self.corners]) * SCALE

    def warp(self) -> Any:
        """Return the homography from the picture to the page, or None if there is none."""
        return cv2.findHomography(self.seen - HALF_PIXEL, self.printed - HALF_PIXEL)[0]

    def misfit(self) -> float:
        """Return, in points, how far the worst corner is from where one flat sheet would put it."""
        seen, printed = self.seen - HALF_PIXEL, self.printed - HALF_PIXEL
        if len(self.corners) >= ENOUGH:
            warp = self.warp()
        else:
            # A homography could stretch two markers to fit, however far apart they are.
            warp, _ = cv2.estimateAffinePartial2D(seen, printed, ransacReprojThreshold=1e6)
            warp = None if warp is None else np.vstack((warp, (0, 0, 1)))
        if warp is None:
            return float("inf")
        return float(abs(cv2.perspectiveTransform(seen[None], warp)[0] - printed).max() / SCALE)


def find_markers(grey: Any) -> list[SheetMarkers]:
    """Return the markers of each sheet that shows two or more, from the left or from the top.

    More than `MOST_SHEETS` raise `ScanError`.
    """
    best: list[SheetMarkers] = []
    for side in _SEARCH_SIDES:
        sightings = _sightings(grey, side)
        sheets = list(_sheets(sightings))
        if len(sheets) > MOST_SHEETS:
            raise ScanError(_TOO_MANY)
        if marker_count(sheets) > marker_count(best):
            best = sheets
        has_strays = sum(map(len, sightings.values())) > marker_count(best)
        all_are_whole = bool(best) and marker_count(best) == CORNERS * len(best)
        if (all_are_whole and not has_strays) or side >= max(grey.shape):
            break
    longer_axis = int(grey.shape[0] > grey.shape[1])
    return sorted(best, key=lambda sheet: sheet.seen[:, longer_axis].mean())


def marker_count(sheets: list[SheetMarkers]) -> int:
    return sum(len(sheet.corners) for sheet in sheets)


def _sheets(sightings: dict[int, list[Any]]) -> Iterator[SheetMarkers]:
    """Share out the markers among sheets, the most complete and best fitting first."""
    apart = {number: _not_in_a_pile(seen) for number, seen in sightings.items()}
    left = {number: seen for number, seen in apart.items() if len(seen) <= MOST_SHEETS}
    # One marker that is seen too often may be only a pattern on the page.
    if len(apart) - len(left) > 1:
        raise ScanError(_TOO_MANY)
    for count in range(CORNERS, 1, -1):
        while choices := list(_choices(left, count)):
            misfits = [choice.misfit() for choice in choices]
            if min(misfits) > _MOST_MISFIT:
                break
            sheet = choices[misfits.index(min(misfits))]
            for number, taken in sheet.corners.items():
                left[number] = [seen for seen in left[number] if seen is not taken]
            yield sheet


def _choices(sightings: dict[int, list[Any]], count: int) -> Iterator[SheetMarkers]:
    """Yield each way to take this many different markers of one page size."""
    for size in range(len(page_maps.SIZES)):
        of_size = [number for number in sightings if number // CORNERS == size]
        for numbers in combinations(of_size, count):
            for corners in product(*(sightings[number] for number in numbers)):
                yield SheetMarkers(dict(zip(numbers, corners, strict=True)))


def _not_in_a_pile(seen: list[Any]) -> list[Any]:
    """Leave out sightings of one marker that are too close to tell which is the top sheet's."""
    apart = []
    for one in seen:
        reach = _PILE_SIDES * np.linalg.norm(one[1] - one[0])
        if all(other is one or np.linalg.norm(other[0] - one[0]) > reach for other in seen):
            apart.append(one)
    return apart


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
            corners = (square.reshape(CORNERS, 2) + HALF_PIXEL) / share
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
