"""Finding each bubble on a squared-up page, and measuring the ink in and round it.

Darkness runs from 0 for the paper to 1 for the printed markers. Lengths are in points, unless they
are said to be in pixels. A patch is the square of pixels round one bubble.
"""

from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from autograde.exam import page_maps
from autograde.exam.page_maps import CLEAR, RADIUS, SCALE
from autograde.scan.alignment import HALF_PIXEL, WHITE, AlignedPage

# The darkness that is taken for ink, and the least that is taken for a thin stroke.
INK = 0.25
_THIN_INK = 0.12
# Black is taken at this percentile of a marker's greys, and at least this far from white.
_BLACK_PERCENTILE = 15
_LEAST_CONTRAST = 60

# In pixels: half the side of a patch, how far curled paper may move a bubble, and how much of a
# patch's edge is left out when its ring is looked for.
_HALF_PATCH = round(CLEAR * SCALE)
_MOST_SHIFT = 11
_RING_TRIM = 4
# A bubble moves as this many of the nearest do, itself among them, if they are near enough.
_NEIGHBOURS = 5
_FARTHEST_NEIGHBOUR = 90

# How far to either side a printed ring is spread by scanning, and how far its dark core is.
_RING_BLUR = 1.9
_RING_CORE = 0.5
# The paper is seen this far across and down from a centre, between the neighbouring bubbles.
_BARE_PAPER = 6.5
_PEAK_PERCENTILE = 93
# A shape is compared up to this far from the centre.
_SHAPE_RADIUS = RADIUS - 1.4

# The band round a bubble in which nothing is printed. It is cut short above and below, for labels.
_BAND_INNER = RADIUS + 2
_BAND_OUTER = CLEAR - 0.5
_BAND_HALF_HEIGHT = CLEAR - 2.5
# Ink this near to another bubble's centre belongs to that bubble.
_NEIGHBOURS_INK = RADIUS + 2.6
# A stroke reaches this far out, with at least so many pixels in one of the band's sectors.
_STROKE_REACH = RADIUS + 2.8
_LEAST_STROKE_PIXELS = 2
_SECTORS = 16


class BubbleInk(NamedTuple):
    """What is measured on a page. Each field is an array with an entry for each bubble."""

    patches: Any
    # How plainly the printed ring is seen.
    clarity: Any
    # Inside the ring: the mean darkness, nearly the greatest, and the share that is ink.
    mean: Any
    peak: Any
    cover: Any
    # The mean darkness on the ring.
    outline: Any
    # In the band round the ring: the pixels of ink, and the strokes that cross it.
    outside: Any
    strokes: Any


class _Offsets(NamedTuple):
    """How far each pixel of a patch lies from its centre."""

    across: Any
    down: Any
    distance: Any


@cache
def _offsets() -> _Offsets:
    span = slice(-_HALF_PATCH, _HALF_PATCH + 1)
    down, across = np.mgrid[span, span] / SCALE
    return _Offsets(across, down, np.hypot(across, down))


def darkness(sheet: AlignedPage) -> Any:
    """Return the darkness of each pixel of a page."""
    corners = np.array(list(page_maps.marker_corners(sheet.size)), int) * SCALE
    side = int(page_maps.MARKER * SCALE)
    markers = (sheet.image[y : y + side, x : x + side] for x, y in corners)
    black = min(np.percentile(marker, _BLACK_PERCENTILE) for marker in markers)
    contrast = np.float32(max(WHITE - black, _LEAST_CONTRAST))
    return (WHITE - sheet.image).astype(np.float32) / contrast


def measure_bubbles(dark: Any, printed: Any) -> BubbleInk:
    """Measure the bubbles that were `printed` at these centres, on a page of this darkness."""
    centres, clarity = _find_rings(dark, printed * SCALE - HALF_PIXEL)
    patches = _patches(dark, centres)
    distance = _offsets().distance
    inside = patches[:, distance <= RADIUS - _RING_BLUR]
    outside, strokes = _ink_outside(patches, printed)
    return BubbleInk(
        patches=patches,
        clarity=clarity,
        mean=inside.mean(axis=1),
        peak=np.percentile(inside, _PEAK_PERCENTILE, axis=1),
        cover=(inside > INK).mean(axis=1),
        outline=patches[:, abs(distance - RADIUS) < _RING_BLUR].mean(axis=1),
        outside=outside,
        strokes=strokes,
    )


@cache
def _ring_template() -> Any:
    """Return a template that matches a dark ring with paper round it, whatever is inside."""
    distance = _offsets().distance
    ring = abs(distance - RADIUS) <= _RING_CORE
    paper = abs(distance - RADIUS - _RING_BLUR) <= _RING_CORE
    template = (ring / ring.sum() - paper / paper.sum()).astype(np.float32)
    return template[_RING_TRIM:-_RING_TRIM, _RING_TRIM:-_RING_TRIM]


def _find_rings(dark: Any, expected: Any) -> tuple[Any, Any]:
    """Return where the rings really are, in pixels, and how clearly each is seen there.

    Each moves as its nearest neighbours do, so that no fill can pull its own ring astray.
    """
    template = _ring_template()
    reach = _MOST_SHIFT + len(template) // 2
    rounded = np.rint(expected).astype(int)
    windows = (dark[y - reach : y + reach + 1, x - reach : x + reach + 1] for x, y in rounded)
    # For each bubble, how well the template fits at every shift, with no shift in the middle.
    fits = np.array([cv2.matchTemplate(window, template, cv2.TM_CCORR) for window in windows])
    count, _, columns = fits.shape
    best_y, best_x = np.divmod(fits.reshape(count, -1).argmax(axis=1), columns)
    shifts = rounded + np.column_stack((best_x, best_y)) - _MOST_SHIFT - expected
    centres = expected + _neighbours_shifts(expected, shifts)
    in_fits = np.clip(np.rint(centres).astype(int) - rounded + _MOST_SHIFT, 1, 2 * _MOST_SHIFT - 1)
    clarity = [
        fit[y - 1 : y + 2, x - 1 : x + 2].max() for fit, (x, y) in zip(fits, in_fits, strict=True)
    ]
    return centres, np.array(clarity)


def _neighbours_shifts(expected: Any, shifts: Any) -> Any:
    """Return, for each bubble, the median of the shifts of its nearest neighbours."""
    gaps = np.linalg.norm(expected[:, None] - expected[None], axis=2)
    nearest = gaps.argsort(axis=1)[:, :_NEIGHBOURS]
    is_near = np.take_along_axis(gaps, nearest, axis=1) <= _FARTHEST_NEIGHBOUR * SCALE
    return np.nanmedian(np.where(is_near[..., None], shifts[nearest], np.nan), axis=1)


def _patches(dark: Any, centres: Any) -> Any:
    """Cut out the patch round each centre, a little smoothed, with bare paper at 0."""
    side = 2 * _HALF_PATCH + 1
    # Smoothing over two pixels moves a picture by half of one, which the cut makes up for.
    cuts = (cv2.getRectSubPix(dark, (side, side), tuple(at)) for at in centres + HALF_PIXEL)
    patches = np.array([cv2.blur(cut, (2, 2)) for cut in cuts])
    across, down, _ = _offsets()
    is_bare = (abs(abs(across) - _BARE_PAPER) < 1) & (abs(abs(down) - _BARE_PAPER) < 1)
    # Noise darkens bare paper a little, since nothing can be whiter than white.
    patches -= np.median(patches[:, is_bare])
    return patches


def _ink_outside(patches: Any, printed: Any) -> tuple[Any, Any]:
    """Return, for the band round each bubble, its pixels of ink and the strokes that cross it."""
    across, down, distance = _offsets()
    band = (distance > _BAND_INNER) & (distance < _BAND_OUTER) & (abs(down) < _BAND_HALF_HEIGHT)
    ink = patches[:, band]
    _erase_neighbours(ink, np.column_stack((across[band], down[band])), printed)
    angles = np.arctan2(down[band], across[band])
    sectors = (angles * _SECTORS / (2 * np.pi) % _SECTORS).astype(int)
    is_stroke = (ink > _THIN_INK) & (distance[band] > _STROKE_REACH)
    pixels_by_sector = is_stroke @ np.eye(_SECTORS, dtype=np.float32)[sectors]
    is_hit = pixels_by_sector >= _LEAST_STROKE_PIXELS
    # A stroke may lie across several sectors in a row, so only its first is counted.
    starts_a_stroke = is_hit & ~np.roll(is_hit, 1, axis=1)
    return (ink > INK).sum(axis=1), starts_a_stroke.sum(axis=1)


def _erase_neighbours(ink: Any, points: Any, printed: Any) -> None:
    """Clear what belongs to another bubble from each one's `ink`, which lies at these `points`."""
    steps = printed[None] - printed[:, None]
    is_close = np.linalg.norm(steps, axis=2) < CLEAR + _BAND_INNER
    np.fill_diagonal(is_close, False)
    ours, theirs = np.nonzero(is_close)
    to_their_centre = np.linalg.norm(points[None] - steps[ours, theirs][:, None], axis=2)
    pairs, pixels = np.nonzero(to_their_centre < _NEIGHBOURS_INK)
    ink[ours[pairs], pixels] = 0


def unlikeness(patches: Any, is_ticked: Any) -> Any:
    """Return how far the shape in each bubble is from the page's usual tick, from 0 to 1."""
    inside = _offsets().distance <= _SHAPE_RADIUS
    masked = np.where(inside, patches, np.float32(0))
    shapes = np.array([cv2.GaussianBlur(patch, (0, 0), 2)[inside] for patch in masked])
    usual = np.median(shapes[is_ticked], axis=0)
    lengths = np.linalg.norm(shapes, axis=1) * np.linalg.norm(usual)
    cosines = shapes @ usual / np.maximum(lengths, 1e-6)
    return 1 - cosines
