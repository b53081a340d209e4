"""Reading the answers in the bubbles of a squared-up page. What is not plain is left to a person.

A student fills a bubble by shading it or by ticking it. The thresholds here are on the measures in
`bubble_ink.BubbleInk`.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from autograde.exam.page_maps import SCALE, PageMap, Place
from autograde.scan.alignment import AlignedPage
from autograde.scan.bubble_ink import INK, BubbleInk, darkness, measure_bubbles, unlikeness

# The states of a bubble. The last three are doubts, in the words that a person is shown.
EMPTY = "empty"
FILLED = "filled"
FAINT = "a mark is faint, partial or erased"
CROSSED = "a mark is crossed out, or there is ink round a bubble"
HIDDEN = "a bubble cannot be found"

_LEAST_CLARITY = 0.12
_MOST_EMPTY_MEAN, _MOST_EMPTY_PEAK = 0.06, 0.16
_LEAST_SHADED_MEAN, _LEAST_SHADED_COVER = 0.36, 0.7
_LEAST_TICK_PEAK, _LEAST_TICK_COVER, _MOST_TICK_COVER = 0.42, 0.17, 0.8
# A fill that is lighter than this share of the page's usual one may be an erasure.
_LEAST_OF_USUAL = 0.62
# Where among the page's bubbles the usual shading, and the usual outline of an empty one, lie.
_USUAL_SHADING_PERCENTILE, _USUAL_OUTLINE_PERCENTILE = 75, 40
# An empty bubble has been circled if it has this many pixels of ink round it, more than this many
# strokes, or an outline more than this many times as dark as usual.
_LEAST_CIRCLE_PIXELS, _MOST_STRAY_STROKES, _MOST_OUTLINE = 45, 2, 1.3
# A tick may have one tail outside its bubble, and differ this much in shape from the usual tick.
_MOST_TICK_STROKES, _MOST_UNLIKE = 1, 0.1
# In pixels: a box is written in if, this far inside its lines, it has more than this much ink.
_BOX_MARGIN, _MOST_SPECKS = 8, 8


class PageFills(NamedTuple):
    """What was read on a page. The fields are those of `Scan`."""

    cells: dict[str, str]
    doubts: dict[str, str]
    written: list[str]


class _InDoubt(Exception):
    """Why the bubbles of a column need a person."""


def read_fills(sheet: AlignedPage, page: PageMap) -> PageFills:
    """Read each column of bubbles on a page, and find the boxes that are written in."""
    dark = darkness(sheet)
    boxes = [place for place in page.places if not place.rows]
    fills = PageFills({}, {}, [place.column for place in boxes if _has_ink(dark, place)])
    places = [place for place in page.places if place.rows]
    if not places:
        return fills
    centres = [(bubble.x, bubble.y) for place in places for row in place.rows for bubble in row]
    states = iter(_states(measure_bubbles(dark, np.array(centres))))
    for place in places:
        by_row = [[next(states) for _ in row] for row in place.rows]
        try:
            fills.cells[place.column] = _answer(place, _filled_values(place, by_row))
        except _InDoubt as doubt:
            fills.doubts[place.column] = str(doubt)
    return fills


def _has_ink(dark: Any, place: Place) -> bool:
    left, top, right, bottom = (round(SCALE * edge) for edge in place.box)
    # Only the strips between ruled lines are looked at.
    rules = np.linspace(top, bottom, max(1, place.lines) + 1).round().astype(int)
    strips = (
        dark[upper + _BOX_MARGIN : lower - _BOX_MARGIN, left + _BOX_MARGIN : right - _BOX_MARGIN]
        for upper, lower in pairwise(rules)
    )
    return any((strip > INK).sum() > _MOST_SPECKS for strip in strips)


def _states(ink: BubbleInk) -> list[str]:
    """Return the state of each bubble on a page."""
    is_empty = (ink.mean < _MOST_EMPTY_MEAN) & (ink.peak < _MOST_EMPTY_PEAK)
    is_shaded = (ink.mean >= _LEAST_SHADED_MEAN) & (ink.cover >= _LEAST_SHADED_COVER)
    is_struck = (is_shaded & (ink.strokes > 0)) | (ink.strokes > _MOST_TICK_STROKES)
    # A bubble takes the first state whose condition it meets.
    conditions = {
        HIDDEN: is_empty & (ink.clarity < _LEAST_CLARITY),
        EMPTY: is_empty & ~_is_circled(ink, is_empty),
        FILLED: _is_plain_fill(ink, is_shaded),
        CROSSED: is_empty | is_struck,
    }
    return [str(state) for state in np.select(list(conditions.values()), list(conditions), FAINT)]


def _is_circled(ink: BubbleInk, is_empty: Any) -> Any:
    outlines = ink.outline[is_empty]
    usual = np.percentile(outlines, _USUAL_OUTLINE_PERCENTILE) if len(outlines) else 0
    return (
        (ink.outside >= _LEAST_CIRCLE_PIXELS)
        | (ink.strokes > _MOST_STRAY_STROKES)
        | (ink.outline > _MOST_OUTLINE * usual)
    )


def _is_plain_fill(ink: BubbleInk, is_shaded: Any) -> Any:
    """Find the bubbles that are filled in the page's usual way.

    A student either ticks or shades, so an exception is left to a person.
    """
    has_tick_cover = (ink.cover >= _LEAST_TICK_COVER) & (ink.cover < _MOST_TICK_COVER)
    is_ticked = has_tick_cover & (ink.peak >= _LEAST_TICK_PEAK)
    student_ticks = (is_ticked & ~is_shaded).sum() > max(1, is_shaded.sum())
    if student_ticks:
        return (
            is_ticked
            & (ink.strokes <= _MOST_TICK_STROKES)
            & (unlikeness(ink.patches, is_ticked) < _MOST_UNLIKE)
            & (ink.peak >= _LEAST_OF_USUAL * np.median(ink.peak[is_ticked]))
        )
    if not is_shaded.any():
        return is_shaded
    usual = np.percentile(ink.mean[is_shaded], _USUAL_SHADING_PERCENTILE)
    return is_shaded & (ink.strokes == 0) & (ink.mean >= _LEAST_OF_USUAL * usual)


def _filled_values(place: Place, states: list[list[str]]) -> list[list[str]]:
    """Return the values of the filled bubbles in each row, or raise the first bubble's doubt."""
    rows = []
    for bubbles, row_states in zip(place.rows, states, strict=True):
        values = []
        for bubble, state in zip(bubbles, row_states, strict=True):
            if state == FILLED:
                values.append(bubble.value)
            elif state != EMPTY:
                raise _InDoubt(state)
        rows.append(values)
    return rows


def _answer(place: Place, filled: list[list[str]]) -> str:
    """Return the answer that the filled values of each row spell, or raise `_InDoubt`."""
    if place.how == "many":
        values = filled[0]
        if "none" in values and len(values) > 1:
            raise _InDoubt("“None” is marked beside other bubbles")
        return " ".join(values)
    if any(len(values) > 1 for values in filled):
        raise _InDoubt("two bubbles are marked where one is wanted")
    # An empty row is a space.
    rows = ["".join(values) or " " for values in filled]
    text = "".join(rows)
    if place.how == "id" and text.strip() and " " in text:
        raise _InDoubt("a row of the id is empty")
    if place.how == "number":
        _sign, *digits = rows
        if " " in "".join(digits).strip() or text.strip() == "-":
            raise _InDoubt("a row of the number is empty")
    return text.replace(" ", "")
