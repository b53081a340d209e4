"""Reading the handwritten numbers on a squared-up page. No key is looked at here."""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import cv2
import numpy as np

from autograde.exam.page_maps import ID_COLUMN, PageMap, Place
from autograde.exam.scans import Read
from autograde.scan.alignment import AlignedPage
from autograde.scan.cell_ink import GHOST, BoxInk, box_ink
from autograde.scan.characters import CLASSES, CROSS, REJECT, chances

SPOILT = "something is crossed out, overwritten or not a digit"
SMALL = "a mark is too small for a digit"
GAP = "there is a gap between the digits"
UNCLEAR_SIGN = "the sign is not a plain minus"
LONE_SIGN = "there is a sign with no digits"
LEADING_ZERO = "the number starts with a zero"
STRAY_X = "there is an X where a number should be"

# A character's darkest ink is at least this, and at least this share of that in its box.
_PALEST, _LEAST_OF_DARKEST = 0.27, 0.45
# A mark's extent is that of its ink which is darker than this share of its darkest.
_EDGE = 0.4
# In pixels.
_SHORTEST_CHARACTER, _SHORTEST_MINUS, _THICKEST_MINUS = 11, 8, 7
# A minus is at least this many times as long as it is thick, and rises by at most this slope.
_LEAST_SLENDERNESS, _STEEPEST_MINUS = 2.2, 0.55
# A less likely reading of an id is not a rival.
_LEAST_RIVAL_CHANCE = 0.002


class Handwritten(NamedTuple):
    """A box's read. For an id, `rivals` has the other digits that it may well spell."""

    read: Read
    rivals: tuple[str, ...] = ()


def read_handwriting(sheet: AlignedPage, page: PageMap) -> dict[str, Handwritten]:
    """Read each box of cells on a page, by its column."""
    places = [place for place in page.places if place.cells]
    boxes = [box_ink(sheet, [*p.cells, p.sign] if p.sign else p.cells) for p in places]
    written = [
        [ink for ink in box.cells[: len(place.cells)] if ink is not None]
        for place, box in zip(places, boxes, strict=True)
    ]
    rows = iter(chances([ink for inks in written for ink in inks]))
    return {
        place.column: _read(place, box, [next(rows) for _ in inks])
        for place, box, inks in zip(places, boxes, written, strict=True)
    }


def _read(place: Place, box: BoxInk, rows: Sequence[Any]) -> Handwritten:
    """Put a box's read together. `rows` has the network's chances for each written cell."""
    digits = box.cells[: len(place.cells)]
    sign = box.cells[-1] if place.sign else None
    text = "".join(CLASSES[row[:REJECT].argmax()] for row in rows)
    confidence = prod(float(row[:REJECT].max()) for row in rows)
    doubt = (
        box.doubt
        or (SPOILT if any(row.argmax() == REJECT for row in rows) else "")
        or _doubt_about_ink(digits, sign)
        or _doubt_about_text(place, text, is_signed=sign is not None)
    )
    read = Read(text if sign is None else f"-{text}", round(confidence, 4), doubt)
    if place.column != ID_COLUMN:
        return Handwritten(read)
    return Handwritten(read, tuple(other for other in _likely(rows) if other != text))


def _doubt_about_ink(digits: Sequence[Any], sign: Any) -> str:
    used = [index for index, ink in enumerate(digits) if ink is not None]
    peaks = [ink.max() for ink in (*digits, sign) if ink is not None]
    if peaks and min(peaks) < max(_PALEST, _LEAST_OF_DARKEST * max(peaks)):
        return GHOST
    if any(np.ptp(_points(digits[index])[:, 1]) < _SHORTEST_CHARACTER for index in used):
        return SMALL
    if used and used[-1] - used[0] >= len(used):
        return GAP
    return "" if sign is None or _is_minus(sign) else UNCLEAR_SIGN


def _doubt_about_text(place: Place, text: str, *, is_signed: bool) -> str:
    if "X" in text and (text != "X" or is_signed or not place.takes_x):
        return STRAY_X
    if is_signed and not text:
        return LONE_SIGN
    if place.column != ID_COLUMN and text.startswith("0") and (is_signed or text != "0"):
        return LEADING_ZERO
    return ""


def _points(ink: Any) -> Any:
    """Return the x and y of each pixel of a mark."""
    return np.argwhere(ink > _EDGE * ink.max())[:, ::-1].astype(np.float32)


def _is_minus(ink: Any) -> bool:
    """Whether a mark is one thin, straight and nearly level stroke."""
    points = _points(ink)
    _, sides, _ = cv2.minAreaRect(points)
    thickness, length = min(sides) + 1, max(sides) + 1
    across, down, _, _ = cv2.fitLine(points, cv2.DIST_L2, 0, 0.01, 0.01).ravel()
    return bool(
        length >= max(_SHORTEST_MINUS, _LEAST_SLENDERNESS * thickness)
        and thickness <= _THICKEST_MINUS
        and abs(down) <= _STEEPEST_MINUS * abs(across)
    )


def _likely(rows: Sequence[Any]) -> list[str]:
    """Return each string of digits that the cells may well spell."""
    readings = {"": 1.0}
    for row in rows:
        readings = {
            start + CLASSES[digit]: chance * row[digit]
            for start, chance in readings.items()
            for digit in range(CROSS)
            if chance * row[digit] >= _LEAST_RIVAL_CHANCE
        }
    return list(readings)
