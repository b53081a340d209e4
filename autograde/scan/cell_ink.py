"""Finding a box of cells by its printed border, and the ink that belongs to each cell.

Lengths are in pixels at `SCALE`. Ink is from 0 for paper to 1 for black.
"""

from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

import cv2
import numpy as np

from autograde.exam.page_maps import SCALE, Cell
from autograde.scan.alignment import HALF_PIXEL, WHITE, AlignedPage

NOT_FOUND = "the box cannot be found"
OUTSIDE = "there may be writing outside the box"
ACROSS = "writing or a crossing-out runs across two cells"
GHOST = "something may be faint or erased"

# Curled paper may move a box by this much. It is under half a cell, lest the next one be taken.
_MOST_SHIFT = 14
# Ink is looked for this far round a box. A character may not reach as far.
_MARGIN = 7
# A printed line is blurred over this much on each side.
_SPREAD = 2
# In looking for a border, darker ink counts as this, so that writing cannot outweigh the border.
_DARKEST_SOUGHT = 0.2
_PALEST_BORDER = 0.05
# A cell's side is between these times as dark as is usual in its box. Anything more is writing.
_LEAST_OF_BORDER, _MOST_OF_BORDER = 0.25, 1.35
# What is left of a border once it is taken away is paler than this share of it.
_BORDER_TRACE = 0.5
# A stroke is darker than this, and than this share of the box's darkest ink.
_PALEST_STROKE, _STROKE_SHARE = 0.13, 0.22
# Anything darker than this that is no part of a stroke is a ghost, if it has this many pixels.
_PALEST_GHOST, _LEAST_GHOST = 0.075, 22
_LEAST_STROKE_PIXELS = 5
_LEAST_OUTSIDE_PIXELS = 10
# A stroke's own cell holds at least this share of it, and any other cell at most this share.
_LEAST_OWN, _MOST_OTHER = 0.6, 0.25
_HALO = np.ones((3, 3), np.uint8)
_LINE_WIDTH = np.ones((5, 5), np.uint8)
_WIDE_HALO = np.ones((7, 7), np.uint8)


class BoxInk(NamedTuple):
    """The ink of each cell, which is None if the cell is empty, and any doubt about the box."""

    cells: list[Any]
    doubt: str = ""


class _Frame(NamedTuple):
    """The columns and rows of pixels in which a cell's four lines lie."""

    left: int
    top: int
    right: int
    bottom: int


def box_ink(sheet: AlignedPage, cells: Sequence[Cell]) -> BoxInk:
    """Return what is written in some cells that are printed side by side."""
    ink, frames = _located(sheet, cells)
    border, sides = _border(ink, frames)
    darkness = median(sides)
    border = np.minimum(border, _MOST_OF_BORDER * darkness)
    is_near_line = _outline(ink.shape, frames, _SPREAD) > 0
    ink = np.clip((ink - border) / np.maximum(1 - border, _PALEST_BORDER), 0, 1)
    ink[is_near_line & (ink < _BORDER_TRACE * darkness)] = 0
    is_stroke = ink > max(_PALEST_STROKE, _STROKE_SHARE * ink.max())
    found = _shared_out(ink, is_stroke, frames)
    if darkness < _PALEST_BORDER or min(sides) < _LEAST_OF_BORDER * darkness:
        return BoxInk(found.cells, NOT_FOUND)
    is_clear = (cv2.dilate(is_stroke.astype(np.uint8), _WIDE_HALO) == 0) & ~is_near_line
    is_ghost = is_clear & (cv2.blur(ink, (2, 2)) > _PALEST_GHOST)
    if any(_inside(is_ghost, frame).sum() >= _LEAST_GHOST for frame in frames):
        return BoxInk(found.cells, found.doubt or GHOST)
    return found


def _located(sheet: AlignedPage, cells: Sequence[Cell]) -> tuple[Any, list[_Frame]]:
    """Return the ink of a box and its margin, from where it really lies, and each cell's frame."""
    corners = [(cell.x, cell.y, cell.x + cell.width, cell.y + cell.height) for cell in cells]
    edges = np.round(np.array(corners) * SCALE - HALF_PIXEL).astype(int)
    first, last = edges[:, :2].min(axis=0) - _MARGIN, edges[:, 2:].max(axis=0) + _MARGIN
    frames = [_Frame(*map(int, each)) for each in edges - np.tile(first, 2)]
    width, height = map(int, last - first + 1)
    searched = width + 2 * _MOST_SHIFT, height + 2 * _MOST_SHIFT
    greys = cv2.getRectSubPix(sheet.image, searched, ((first + last) / 2).tolist())
    ink = 1 - greys.astype(np.float32) / WHITE
    paper = np.sort(ink[::4, ::4], axis=None)
    ink = np.maximum(ink - paper[len(paper) // 3], 0)
    outline = cv2.GaussianBlur(_outline((height, width), frames, 0), (3, 3), 0)
    thin_lines = cv2.morphologyEx(np.minimum(ink, _DARKEST_SOUGHT), cv2.MORPH_TOPHAT, _LINE_WIDTH)
    fits = cv2.matchTemplate(thin_lines, outline, cv2.TM_CCORR)
    x, y = cv2.minMaxLoc(fits)[3]
    return ink[y : y + height, x : x + width], frames


def _outline(shape: tuple[int, ...], frames: Sequence[_Frame], spread: int) -> Any:
    """Return a picture that is 1 within `spread` of the frames' lines, and otherwise 0."""
    picture = np.zeros(shape, np.float32)
    for frame in frames:
        cv2.rectangle(picture, frame[:2], frame[2:], (1,))
    return cv2.dilate(picture, np.ones((2 * spread + 1, 2 * spread + 1), np.uint8))


def _border(ink: Any, frames: Sequence[_Frame]) -> tuple[Any, list[float]]:
    """Return a picture of the printed lines alone, and the darkness of each side of each cell.

    A line is the same all along a cell's side, and writing that touches it is not.
    """
    level, upright = np.zeros_like(ink), np.zeros_like(ink)
    peaks = []
    for left, top, right, bottom in frames:
        sides = [(ink, level, row, left, right) for row in (top, bottom)]
        sides += [(ink.T, upright.T, column, top, bottom) for column in (left, right)]
        for seen, lines, at, start, end in sides:
            band = slice(at - _SPREAD, at + _SPREAD + 1)
            profile = np.sort(seen[band, start:end], axis=1)[:, (end - start) * 2 // 5]
            lines[band, start - 1 : end + 2] = profile[:, np.newaxis]
            peaks.append(float(profile.max()))
    return np.maximum(level, upright), peaks


def _inside(picture: Any, frame: _Frame) -> Any:
    return picture[frame.top : frame.bottom + 1, frame.left : frame.right]


def _shared_out(ink: Any, is_stroke: Any, frames: Sequence[_Frame]) -> BoxInk:
    """Give each stroke, whole, to the cell that holds most of it. One in two cells is cut."""
    count, labels, measures, _ = cv2.connectedComponentsWithStats(is_stroke.astype(np.uint8))
    areas = measures[:, cv2.CC_STAT_AREA]
    held = np.array([np.bincount(_inside(labels, each).ravel(), None, count) for each in frames])
    at_rim = set(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]).tolist())
    owners, doubt = np.full(labels.shape, -1, np.int8), ""
    for stroke in range(1, count):
        if areas[stroke] < _LEAST_STROKE_PIXELS:
            continue
        shares = held[:, stroke] / areas[stroke]
        if not shares.any():
            if areas[stroke] >= _LEAST_OUTSIDE_PIXELS:
                doubt = OUTSIDE
            continue
        is_this = labels == stroke
        owners[is_this] = shares.argmax()
        if len(holders := np.flatnonzero(shares > _MOST_OTHER)) > 1:
            doubt = ACROSS
            for cell in holders.tolist():
                columns = slice(frames[cell].left, frames[cell].right)
                owners[:, columns][is_this[:, columns]] = cell
        elif shares.max() < _LEAST_OWN or stroke in at_rim:
            doubt = OUTSIDE
    owned = ((owners == cell).astype(np.uint8) for cell in range(len(frames)))
    return BoxInk([ink * cv2.dilate(own, _HALO) if own.any() else None for own in owned], doubt)
