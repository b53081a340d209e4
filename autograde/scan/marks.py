"""Reading the bubbles of a squared-up page. What is not plain is left to a person."""

from functools import cache
from typing import Any

import cv2
import numpy as np

from autograde.exam import sheets
from autograde.exam.sheets import CLEAR, RADIUS, SCALE, PageMap, Place
from autograde.scan.aligning import Sheet

EMPTY, MARKED = "empty", "marked"
FAINT = "a mark is faint, partial or erased"
CROSSED = "a mark is crossed out, or there is ink round a bubble"
HIDDEN = "a bubble cannot be found"

# In pixels: half the side of the patch round a bubble, and how far curled paper may move it.
_HALF = round(CLEAR * SCALE)
_REACH = 11
_NEIGHBOURS = 5

# Darkness runs from 0 for the paper to 1 for the printed markers.
_INK = 0.25
_LEAST_RING = 0.12
_MOST_EMPTY_MEAN, _MOST_EMPTY_PEAK = 0.06, 0.16
_LEAST_FILL_MEAN, _LEAST_FILL_COVER = 0.36, 0.7
_LEAST_TICK_PEAK, _LEAST_TICK_COVER, _MOST_TICK_COVER = 0.42, 0.17, 0.8
# A fill this much lighter than the page's usual one may be an erasure.
_LEAST_OF_USUAL = 0.62
# Pixels of ink outside a bubble that make it crossed out if it is filled, or circled if it is not.
_CROSS, _CIRCLE = 9, 45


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


def _states(sheet: Sheet, printed: Any) -> list[str]:
    corners = np.array(list(sheets.marker_corners(sheet.size)), int) * SCALE
    side = int(sheets.MARKER * SCALE)
    black = min(np.percentile(sheet.image[y : y + side, x : x + side], 15) for x, y in corners)
    dark = (255 - sheet.image).astype(np.float32) / np.float32(max(255 - black, 60))
    centres, clarity = _centres(dark, printed * SCALE - 0.5)
    side = 2 * _HALF + 1
    patches = np.array(
        [cv2.blur(cv2.getRectSubPix(dark, (side, side), tuple(c)), (2, 2)) for c in centres + 0.5]
    )
    across, down = _offsets()
    distance = np.hypot(across, down)
    inside = patches[:, distance <= RADIUS - 1.9]
    # Noise darkens bare paper a little, since nothing can be whiter than white.
    floor = np.median(patches[:, (abs(abs(across) - 6.5) < 1) & (abs(abs(down) - 6.5) < 1)])
    inside = inside - floor
    mean, cover, peak = inside.mean(1), (inside > _INK).mean(1), np.percentile(inside, 93, axis=1)
    outside = _ink_outside(patches - floor, printed)

    is_empty = (mean < _MOST_EMPTY_MEAN) & (peak < _MOST_EMPTY_PEAK)
    is_filled = (mean >= _LEAST_FILL_MEAN) & (cover >= _LEAST_FILL_COVER)
    is_ticked = (peak >= _LEAST_TICK_PEAK) & (cover >= _LEAST_TICK_COVER)
    is_ticked &= cover < _MOST_TICK_COVER
    # A student either ticks or fills. The exception on this page is left to a person.
    is_marked = is_filled & (outside < _CROSS)
    if (is_ticked & ~is_filled).sum() > max(1, is_filled.sum()):
        is_marked = is_ticked & (peak >= _LEAST_OF_USUAL * np.median(peak[is_ticked]))
    elif is_filled.any():
        is_marked &= mean >= _LEAST_OF_USUAL * np.percentile(mean[is_filled], 75)
    cases = {
        HIDDEN: is_empty & (clarity < _LEAST_RING),
        EMPTY: is_empty & (outside < _CIRCLE),
        MARKED: is_marked,
        CROSSED: is_empty | (is_filled & (outside >= _CROSS)),
    }
    return list(np.select(list(cases.values()), list(cases), FAINT))


def _ink_outside(patches: Any, printed: Any) -> Any:
    """The pixels of ink in the clear band round each bubble, less its neighbours' own."""
    across, down = _offsets()
    distance = np.hypot(across, down)
    band = (distance > RADIUS + 2) & (distance < CLEAR - 0.5) & (abs(down) < CLEAR - 2.5)
    points = np.column_stack((across[band], down[band]))
    is_ink = patches[:, band] > _INK
    steps = printed[None] - printed[:, None]
    ours, theirs = np.nonzero(np.linalg.norm(steps, axis=2) < CLEAR + RADIUS + 2)
    is_theirs = np.linalg.norm(points[None] - steps[ours, theirs][:, None], axis=2) < RADIUS + 2
    np.logical_and.at(is_ink, ours, ~is_theirs)
    return is_ink.sum(1)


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


def read_marks(sheet: Sheet, page: PageMap) -> tuple[dict[str, str], dict[str, str]]:
    """The answer in each column of bubbles that is plain, and why each other is not."""
    places = [place for place in page.places if place.rows]
    printed = np.array([(b.x, b.y) for place in places for row in place.rows for b in row])
    states = iter(_states(sheet, printed) if places else ())
    cells, doubts = {}, {}
    for place in places:
        try:
            cells[place.column] = _answer(
                place, [[str(next(states)) for _ in row] for row in place.rows]
            )
        except _InDoubt as doubt:
            doubts[place.column] = str(doubt)
    return cells, doubts
