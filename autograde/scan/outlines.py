"""Looking for a page's printed bubbles and boxes where its map says that they are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from autograde.exam.page_maps import RADIUS, SCALE, PageMap, Place
from autograde.scan.alignment import HALF_PIXEL, AlignedPage
from autograde.scan.bubble_ink import darkness

# In pixels: the paper round a drawing, how far curl may move an outline, and how far bend it.
_MARGIN, _MOST_SHIFT, _SLACK = 4, 9, 2
_LEAST_DARKNESS = 0.12
_LEAST_CONTRAST = 0.02
_LEAST_SHARE_SEEN = 0.85
# OpenCV draws at fractions of a pixel, given in this many bits.
_FRACTION_BITS = 4
# A ring that is this like a drawn one, and this many points from any on the map, is another's.
_LEAST_RING_LIKENESS, _LEAST_RING_GAP = 0.7, 7


class Outline(NamedTuple):
    """A printed box, or the square round a ring. Lengths are in points."""

    left: float
    top: float
    right: float
    bottom: float
    is_ring: bool = False


class Drawing(NamedTuple):
    """Outlines drawn as 1 on 0, with the pixel of the page at which the drawing starts."""

    image: Any
    left: int
    top: int


def outlines_of(place: Place) -> list[Outline]:
    """Return what is printed for a place: its bubbles, its cells, or else its box."""
    if place.rows:
        return [_ring(bubble.x, bubble.y) for row in place.rows for bubble in row]
    # Without the sign's cell, the others would also match when they are out by one.
    cells = [place.sign, *place.cells] if place.sign else place.cells
    outlines = [Outline(c.x, c.y, c.x + c.width, c.y + c.height) for c in cells]
    return outlines or [Outline(*place.box)]


def _ring(x: float, y: float) -> Outline:
    return Outline(x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS, is_ring=True)


def drawn(outlines: Sequence[Outline]) -> Drawing:
    """Draw some outlines as they lie on a squared-up page."""
    corners = np.array([outline[:4] for outline in outlines]).reshape(-1, 2, 2) * SCALE - HALF_PIXEL
    start = np.floor(corners[:, 0].min(axis=0)).astype(int) - _MARGIN
    width, height = np.ceil(corners[:, 1].max(axis=0)).astype(int) + _MARGIN + 1 - start
    image = np.zeros((height, width), np.uint8)
    fine = np.rint((corners - start) * 2**_FRACTION_BITS).astype(int)
    for outline, (first, last) in zip(outlines, fine, strict=True):
        if outline.is_ring:
            centre, radius = (first + last) // 2, int(last[0] - first[0]) // 2
            cv2.circle(image, centre.tolist(), radius, 1, shift=_FRACTION_BITS)
        else:
            cv2.rectangle(image, first.tolist(), last.tolist(), 1, shift=_FRACTION_BITS)
    return Drawing(image.astype(np.float32), int(start[0]), int(start[1]))


def likeness_to(drawing: Drawing, dark: Any) -> Any:
    """Return how like a drawing some darkness is, up to 1, for each pixel where it could start."""
    template = cv2.GaussianBlur(drawing.image, (0, 0), 1)
    likeness = cv2.matchTemplate(dark, template, cv2.TM_CCOEFF_NORMED)
    # On bare paper, that is only rounding errors divided by one another.
    contrast = cv2.matchTemplate(dark, template, cv2.TM_CCOEFF) / template.sum()
    likeness[contrast < _LEAST_CONTRAST] = 0
    return likeness


def unseen(sheet: AlignedPage, places: Sequence[Place]) -> set[str]:
    """Return the columns of which any bubble or box is not where it was printed."""
    if not places:
        return set()
    is_ink = (darkness(sheet) > _LEAST_DARKNESS).astype(np.uint8)
    ink = cv2.dilate(is_ink, np.ones((2 * _SLACK + 1,) * 2, np.uint8)).astype(np.float32)
    return {
        place.column
        for place in places
        if not all(_is_seen(ink, drawn([outline])) for outline in outlines_of(place))
    }


def _is_seen(ink: Any, drawing: Drawing) -> bool:
    height, width = drawing.image.shape
    rows = slice(max(0, drawing.top - _MOST_SHIFT), drawing.top + height + _MOST_SHIFT)
    columns = slice(max(0, drawing.left - _MOST_SHIFT), drawing.left + width + _MOST_SHIFT)
    inked = cv2.matchTemplate(ink[rows, columns], drawing.image, cv2.TM_CCORR).max()
    return bool(inked >= _LEAST_SHARE_SEEN * drawing.image.sum())


def has_layout(sheet: AlignedPage, page: PageMap) -> bool:
    """Whether a page shows every bubble and box of a map, and no other bubble."""
    return not (unseen(sheet, page.places) or _has_other_rings(sheet, page))


def _has_other_rings(sheet: AlignedPage, page: PageMap) -> bool:
    ring = drawn([_ring(0, 0)])
    likeness = likeness_to(ring, darkness(sheet))
    for bubble in (bubble for place in page.places for row in place.rows for bubble in row):
        start = round(bubble.x * SCALE) + ring.left, round(bubble.y * SCALE) + ring.top
        cv2.circle(likeness, start, _LEAST_RING_GAP * SCALE, 0, cv2.FILLED)
    return bool(likeness.max() >= _LEAST_RING_LIKENESS)
