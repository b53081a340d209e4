"""Squaring up a sheet that has only two markers left, as when A4 is scanned at Letter size.

Two markers fix one edge, and the rest of the page drifts. So the drift is measured at the markers
and the QR code, and then at each place in turn, going away from them. Each measurement says where
to look for the next place. Lengths are in pixels of the squared-up page.
"""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
import zxingcpp

from autograde.exam import page_maps
from autograde.exam.page_maps import SCALE, PageMap, Place
from autograde.scan.alignment import HALF_PIXEL, WHITE, AlignedPage, evened, pixels_of
from autograde.scan.markers import UNIT_SQUARE, SheetMarkers
from autograde.scan.outlines import Drawing, Outline, drawn, likeness_to, outlines_of, unseen

_LEAST_SHARE_OF_PAGE = 0.75
# How far from where it is expected a whole place is looked for, and then one bubble or box.
_PLACE_REACH, _OUTLINE_REACH = 28, 6
_LEAST_LIKENESS = 0.3
# Darker ink counts as this, so that writing cannot outweigh the grey lines round it.
_DARKEST_SOUGHT = 0.2
# Of two matches that are alike, the nearer wins: each pixel of distance costs this much likeness.
_COST_OF_DISTANCE = 0.004
# The drift is a quadratic in thousands of pixels. These are the usual sizes of its six terms.
_THOUSAND = 1000
_USUAL_TERMS = np.array([100, 30, 30, 10, 5, 10])
# A QR code's corners are further than this from their place only if it is another code.
_MOST_CODE_DRIFT = 20


class CutSheet:
    """A sheet in a picture, placed by two markers and by whatever has been found since."""

    def __init__(self, grey: Any, markers: SheetMarkers) -> None:
        self._grey, self._size = grey, markers.size
        printed, seen = markers.printed - HALF_PIXEL, markers.seen - HALF_PIXEL
        self._to_picture, _ = cv2.estimateAffinePartial2D(printed, seen, ransacReprojThreshold=1e6)
        found = cv2.transform(seen[None], cv2.invertAffineTransform(self._to_picture))[0]
        self._markers = printed
        self._points, self._drifts = list(printed), list(found - printed)
        self._weights = np.zeros((len(_USUAL_TERMS), 2))

    @property
    def is_mostly_shown(self) -> bool:
        """Whether it is more than the edge of a sheet that lies beside the one photographed."""
        steps = np.linspace(0, 1, 20)
        points = np.dstack(np.meshgrid(steps, steps)) * pixels_of(self._size)
        return bool(self._is_in_picture(points).mean() >= _LEAST_SHARE_OF_PAGE)

    def squared(self) -> AlignedPage:
        """Return the page as well as it is placed so far. What was cut off is white."""
        return AlignedPage(self._size, evened(self._window(0, 0, *pixels_of(self._size))))

    def fit(self, rough: AlignedPage, page: PageMap) -> tuple[AlignedPage, set[str]] | None:
        """Return the page aligned by its map and the columns cut off, or None if that is unsure.

        `rough` is the page as the two markers alone placed it.
        """
        self._measure_code(rough)
        self._refit()
        for place in sorted(page.places, key=self._distance):
            if self._is_shown(place):
                self._measure(outlines_of(place), _PLACE_REACH)
                self._refit()
        shown = [place for place in page.places if self._is_shown(place)]
        for outline in (outline for place in shown for outline in outlines_of(place)):
            self._measure([outline], _OUTLINE_REACH)
        self._refit()
        sheet = self.squared()
        cut_off = {place.column for place in page.places if not self._is_shown(place)}
        # Rows look alike, so one that is missing may mean that all are out by a row.
        if unseen(sheet, [place for place in page.places if place.column not in cut_off]):
            return None
        return sheet, cut_off

    def _distance(self, place: Place) -> float:
        """Return how far a place is from the line through the two markers."""
        across = self._markers.std(axis=0).argmin()
        middle = np.reshape(place.box, (2, 2)).mean(axis=0) * SCALE
        return float(abs(middle - self._markers.mean(axis=0))[across])

    def _is_shown(self, place: Place) -> bool:
        left, top, right, bottom = place.box
        corners = np.array([[(left, top), (right, top), (right, bottom), (left, bottom)]]) * SCALE
        return bool(self._is_in_picture(corners).all())

    def _is_in_picture(self, points: Any) -> Any:
        at = self._in_picture(points)
        return ((at >= 0) & (at < self._grey.shape[::-1])).all(axis=-1)

    def _in_picture(self, points: Any) -> Any:
        """Return where in the picture some rows of points on the page lie."""
        moved = points + _terms(points) @ self._weights.astype(np.float32)
        return cv2.transform(moved.astype(np.float32), self._to_picture)

    def _window(self, left: int, top: int, width: int, height: int) -> Any:
        across = np.arange(left, left + width, dtype=np.float32)
        down = np.arange(top, top + height, dtype=np.float32)
        at = self._in_picture(np.dstack(np.meshgrid(across, down)))
        return cv2.remap(self._grey, at, None, cv2.INTER_LINEAR, borderValue=WHITE)

    def _measure_code(self, rough: AlignedPage) -> None:
        for code in zxingcpp.read_barcodes(rough.image, zxingcpp.BarcodeFormat.QRCode):
            at = code.position
            corners = at.top_left, at.top_right, at.bottom_right, at.bottom_left
            found = np.array([(corner.x, corner.y) for corner in corners])
            for top_left in page_maps.code_corners(self._size):
                printed = (top_left + UNIT_SQUARE * page_maps.CODE) * SCALE
                if abs(found - printed).max() < _MOST_CODE_DRIFT:
                    self._points.extend(printed)
                    self._drifts.extend(found - printed)

    def _measure(self, outlines: Sequence[Outline], reach: int) -> None:
        """Look for some outlines together, and note their drift if they are found."""
        drawing = drawn(outlines)
        if (shift := self._shift(drawing, reach)) is not None:
            middle = np.add((drawing.left, drawing.top), np.array(drawing.image.shape[::-1]) / 2)
            self._points.append(middle)
            self._drifts.append(_terms(middle) @ self._weights + shift)

    def _shift(self, drawing: Drawing, reach: int) -> Any:
        height, width = drawing.image.shape
        left, top = drawing.left - reach, drawing.top - reach
        greys = self._window(left, top, width + 2 * reach, height + 2 * reach)
        dark = np.minimum((np.median(greys) - greys) / WHITE, _DARKEST_SOUGHT)
        likeness = likeness_to(drawing, dark.astype(np.float32))
        down, across = np.mgrid[-reach : reach + 1, -reach : reach + 1]
        best = (likeness - _COST_OF_DISTANCE * np.hypot(across, down)).argmax()
        if likeness.flat[best] < _LEAST_LIKENESS:
            return None
        return np.array([across.flat[best], down.flat[best]])

    def _refit(self) -> None:
        """Fit the drift by least squares, keeping small the terms that nothing yet decides."""
        terms = _terms(np.array(self._points))
        normal = terms.T @ terms + np.diag(1 / _USUAL_TERMS**2)
        self._weights = np.linalg.solve(normal, terms.T @ np.array(self._drifts))


def _terms(points: Any) -> Any:
    x, y = points[..., 0] / _THOUSAND, points[..., 1] / _THOUSAND
    return np.stack((np.ones_like(x), x, y, x * y, x * x, y * y), axis=-1)
