"""Reading the bubbles of a squared-up page. What is not plain is left to a person."""

from functools import cache
from typing import Any

import cv2
import numpy as np

from autograde.exam import page_maps as sheets
from autograde.exam.page_maps import CLEAR, RADIUS, SCALE, PageMap, Place
from autograde.scan.alignment import AlignedPage

EMPTY, MARKED = "empty", "marked"
FAINT = "a mark is faint, partial or erased"
CROSSED = "a mark is crossed out, or there is ink round a bubble"
HIDDEN = "a bubble cannot be found"

# In pixels: half the side of the patch round a bubble, and how far curled paper may move it.
_HALF = round(CLEAR * SCALE)
_REACH = 11
_NEIGHBOURS = 5
_SECTORS = 16

# Darkness runs from 0 for the paper to 1 for the printed markers.
_INK = 0.25
_LEAST_RING = 0.12
_MOST_EMPTY_MEAN, _MOST_EMPTY_PEAK = 0.06, 0.16
_LEAST_FILL_MEAN, _LEAST_FILL_COVER = 0.36, 0.7
_LEAST_TICK_PEAK, _LEAST_TICK_COVER, _MOST_TICK_COVER = 0.42, 0.17, 0.8
# A fill this much lighter than the page's usual one may be an erasure.
_LEAST_OF_USUAL = 0.62
# An empty bubble is ringed by this many pixels of ink, or an outline this many times the usual one.
_CIRCLE, _MOST_OUTLINE = 45, 1.3
# A fill is crossed out by a stroke of this darkness outside it.
_THIN_INK = 0.12
# A tick may differ this much in shape from the page's usual one.
_MOST_UNLIKE = 0.1


@cache
def _offsets() -> tuple[Any, Any]:
    """How far each pixel of a patch lies across and down from its centre, in points."""
    down, across = np.mgrid[-_HALF : _HALF + 1, -_HALF : _HALF + 1] / SCALE
    return across, down


@cache
def _ring() -> Any:
    """Answers to a dark ring with paper round it, whatever is inside."""
    distance = np.hypot(*_offsets())
    on, off = abs(distance - RADIUS) <= 0.5, abs(distance - RADIUS - 1.9) <= 0.5
    return (on / on.sum() - off / off.sum()).astype(np.float32)[4:-4, 4:-4]


def _centres(dark: Any, printed: Any) -> tuple[Any, Any]:
    """Where the rings really are, and how clearly each is seen there.

    Each moves as its nearest neighbours do, so that no mark can pull its own ring astray.
    """
    reach, ring = _REACH + _ring().shape[0] // 2, _ring()
    whole = np.rint(printed).astype(int)
    fits = np.array(
        [
            cv2.matchTemplate(
                dark[y - reach : y + reach + 1, x - reach : x + reach + 1], ring, cv2.TM_CCORR
            )
            for x, y in whole
        ]
    )
    best = np.column_stack(np.divmod(fits.reshape(len(fits), -1).argmax(1), fits.shape[2]))[:, ::-1]
    shifts = whole + best - _REACH - printed
    gaps = np.linalg.norm(printed[:, None] - printed[None], axis=2)
    nearest = gaps.argsort(1)[:, :_NEIGHBOURS]
    near = np.where(
        np.take_along_axis(gaps, nearest, 1)[..., None] <= 90 * SCALE, shifts[nearest], np.nan
    )
    centres = printed + np.nanmedian(near, axis=1)
    at = np.clip(np.rint(centres).astype(int) - whole + _REACH, 1, 2 * _REACH - 1)
    clarity = [
        fit[y - 1 : y + 2, x - 1 : x + 2].max() for fit, (x, y) in zip(fits, at, strict=True)
    ]
    return centres, np.array(clarity)


def _darkness(sheet: AlignedPage) -> Any:
    corners = np.array(list(sheets.marker_corners(sheet.size)), int) * SCALE
    side = int(sheets.MARKER * SCALE)
    black = min(np.percentile(sheet.image[y : y + side, x : x + side], 15) for x, y in corners)
    return (255 - sheet.image).astype(np.float32) / np.float32(max(255 - black, 60))


def _states(dark: Any, printed: Any) -> list[str]:
    centres, clarity = _centres(dark, printed * SCALE - 0.5)
    side = 2 * _HALF + 1
    patches = np.array(
        [cv2.blur(cv2.getRectSubPix(dark, (side, side), tuple(c)), (2, 2)) for c in centres + 0.5]
    )
    across, down = _offsets()
    distance = np.hypot(across, down)
    # Noise darkens bare paper a little, since nothing can be whiter than white.
    patches -= np.median(patches[:, (abs(abs(across) - 6.5) < 1) & (abs(abs(down) - 6.5) < 1)])
    inside = patches[:, distance <= RADIUS - 1.9]
    mean, cover = inside.mean(1), (inside > _INK).mean(1)
    peak = np.percentile(inside, 93, axis=1)
    outside, arms = _ink_outside(patches, printed)

    is_empty = (mean < _MOST_EMPTY_MEAN) & (peak < _MOST_EMPTY_PEAK)
    outline = patches[:, abs(distance - RADIUS) < 1.9].mean(1)
    usual = np.percentile(outline[is_empty], 40) if is_empty.any() else 0
    is_ringed = (outside >= _CIRCLE) | (arms > 2) | (outline > _MOST_OUTLINE * usual)
    is_filled = (mean >= _LEAST_FILL_MEAN) & (cover >= _LEAST_FILL_COVER)
    is_ticked = (peak >= _LEAST_TICK_PEAK) & (cover >= _LEAST_TICK_COVER)
    is_ticked &= cover < _MOST_TICK_COVER
    # A student either ticks or fills. The exception on this page is left to a person.
    is_marked = is_filled & (arms == 0)
    if (is_ticked & ~is_filled).sum() > max(1, is_filled.sum()):
        is_marked = is_ticked & (arms <= 1) & (_unlikeness(patches, is_ticked) < _MOST_UNLIKE)
        is_marked &= peak >= _LEAST_OF_USUAL * np.median(peak[is_ticked])
    elif is_filled.any():
        is_marked &= mean >= _LEAST_OF_USUAL * np.percentile(mean[is_filled], 75)
    cases = {
        HIDDEN: is_empty & (clarity < _LEAST_RING),
        EMPTY: is_empty & ~is_ringed,
        MARKED: is_marked,
        CROSSED: is_empty | (is_filled & (arms > 0)) | (arms > 1),
    }
    return list(np.select(list(cases.values()), list(cases), FAINT))


def _unlikeness(patches: Any, is_ticked: Any) -> Any:
    """How far the shape in each bubble is from the page's usual tick, from 0 to 1."""
    inside = np.hypot(*_offsets()) <= RADIUS - 1.4
    shapes = np.array([cv2.GaussianBlur(patch * inside, (0, 0), 2)[inside] for patch in patches])
    usual = np.median(shapes[is_ticked], axis=0)
    lengths = np.linalg.norm(shapes, axis=1) * np.linalg.norm(usual)
    return 1 - shapes @ usual / np.maximum(lengths, 1e-6)


def _ink_outside(patches: Any, printed: Any) -> tuple[Any, Any]:
    """For the clear band round each bubble: its pixels of ink, and the strokes that cross it.

    What belongs to a neighbour is left out.
    """
    across, down = _offsets()
    distance = np.hypot(across, down)
    band = (distance > RADIUS + 2) & (distance < CLEAR - 0.5) & (abs(down) < CLEAR - 2.5)
    points, ink = np.column_stack((across[band], down[band])), patches[:, band]
    steps = printed[None] - printed[:, None]
    ours, theirs = np.nonzero(np.linalg.norm(steps, axis=2) < CLEAR + RADIUS + 2)
    is_theirs = np.linalg.norm(points[None] - steps[ours, theirs][:, None], axis=2) < RADIUS + 2.6
    np.multiply.at(ink, ours, ~is_theirs | (ours == theirs)[:, None])
    sectors = (np.arctan2(down[band], across[band]) * _SECTORS / (2 * np.pi) % _SECTORS).astype(int)
    is_stroke = (ink > _THIN_INK) & (distance[band] > RADIUS + 2.8)
    is_hit = is_stroke @ np.eye(_SECTORS, dtype=np.float32)[sectors] >= 2
    return (ink > _INK).sum(1), (is_hit & ~np.roll(is_hit, 1, axis=1)).sum(1)


def _has_ink(dark: Any, place: Place) -> bool:
    left, top, right, bottom = (round(SCALE * edge) for edge in place.box)
    return bool((dark[top + 8 : bottom - 8, left + 8 : right - 8] > _INK).sum() > 8)


class _InDoubt(Exception):
    pass


def _answer(place: Place, states: list[list[str]]) -> str:
    for state in (state for row in states for state in row):
        if state not in (EMPTY, MARKED):
            raise _InDoubt(state)
    chosen = [
        [bubble.value for bubble, state in zip(row, found, strict=True) if state == MARKED]
        for row, found in zip(place.rows, states, strict=True)
    ]
    if place.how == "many":
        if "none" in chosen[0] and chosen[0][1:]:
            raise _InDoubt("“None” is marked beside other bubbles")
        return " ".join(chosen[0])
    if any(row[1:] for row in chosen):
        raise _InDoubt("two bubbles are marked where one is wanted")
    text = "".join(row[0] if row else " " for row in chosen)
    if place.how == "id" and text.strip() and " " in text:
        raise _InDoubt("a row of the id is empty")
    if place.how == "number" and (" " in text[1:].strip() or text.strip() == "-"):
        raise _InDoubt("a row of the number is empty")
    return text.replace(" ", "")


def read_marks(
    sheet: AlignedPage, page: PageMap
) -> tuple[dict[str, str], dict[str, str], list[str]]:
    """The answer in each column of bubbles that is plain, and why each other is not.

    Last come the columns whose boxes seem to be written in.
    """
    places, dark = [place for place in page.places if place.rows], _darkness(sheet)
    printed = np.array([(b.x, b.y) for place in places for row in place.rows for b in row])
    states = iter(_states(dark, printed) if places else ())
    cells, doubts = {}, {}
    for place in places:
        found = [[str(next(states)) for _ in row] for row in place.rows]
        try:
            cells[place.column] = _answer(place, found)
        except _InDoubt as doubt:
            doubts[place.column] = str(doubt)
    return cells, doubts, [p.column for p in page.places if not p.rows and _has_ink(dark, p)]
