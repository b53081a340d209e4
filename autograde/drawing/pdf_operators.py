"""The PDF drawing operators for each plain element of a scene.

A scene's y grows downwards and a PDF's upwards, so every y is negated. The operators do not depend
on the file that they go into, so they are cached for all files.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from autograde.drawing.fonts import plain_width
from autograde.drawing.pdf_bitmaps import bitmap_name
from autograde.drawing.pdf_fonts import show_text
from autograde.drawing.scene import Bitmap, Circle, Line, Outline, Photo, Point, Polygon, Spot, Text

# The distance of a control point that makes a Bézier curve a quarter circle.
_KAPPA = 0.5523
_QUARTER_CIRCLE = ((1, _KAPPA), (_KAPPA, 1), (0, 1))
# The cosine and the sine of 0, 1, 2 and 3 right angles.
_QUARTER_TURNS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_STAND_IN = "_"


def _path(points: Sequence[Point]) -> str:
    start, *rest = (f"{x:.2f} {-y:.2f}" for x, y in points)
    return " ".join([f"{start} m", *(f"{point} l" for point in rest)])


@lru_cache(maxsize=4096)
def _line(line: Line) -> str:
    stroke = f"{line.width:.2f} w {line.grey:g} G {_path(line.points)} S"
    return f"[2.2 1.8] 0 d {stroke} [] 0 d" if line.dashed else stroke


@lru_cache(maxsize=4096)
def _polygon(polygon: Polygon) -> str:
    points, fill, width, grey = polygon
    if not width:
        return f"{fill:g} g {_path(points)} f"
    return f"{width:.2f} w {grey:g} G {fill:g} g {_path(points)} b"


@lru_cache(maxsize=2048)
def _circle(circle: Circle) -> str:
    x, y, radius, fill, width = circle
    operators = [f"{width:.2f} w 0 G {fill:g} g {x + radius:.2f} {-y:.2f} m"]
    for cos, sin in _QUARTER_TURNS:
        for along, across in _QUARTER_CIRCLE:
            right, up = along * cos - across * sin, along * sin + across * cos
            operators.append(f"{x + radius * right:.2f} {-y + radius * up:.2f}")
        operators.append("c")
    return " ".join([*operators, "b"])


@lru_cache(maxsize=8192)
def _text(item: Text) -> str:
    x, y, text, size, bold, grey, face = item
    return f"BT {grey:g} g {x:.2f} {-y:.2f} Td {show_text(text, size, bold, face)} ET"


def _outline(outline: Outline) -> str:
    """An invisible stand-in carries the real text, for searching and for screen readers."""
    x, y, text, size, path, width, grey = outline
    actual_text = text.encode("utf-16-be").hex()
    stretch = 100 * width / plain_width(_STAND_IN)
    return (
        f"q {grey:g} g 1 0 0 1 {x:.2f} {-y:.2f} cm "
        f"/Span <</ActualText <feff{actual_text}>>> BDC "
        f"BT 3 Tr {stretch:.1f} Tz {show_text(_STAND_IN, size, False)} ET EMC "
        f"{size / 1000:g} 0 0 {size / 1000:g} 0 0 cm {path} Q"
    )


def paint_bitmap(bitmap: Bitmap) -> str:
    """Return the operators that show a picture, which the file must then embed."""
    x, y, width, height, data, description = bitmap
    return (
        f"/Figure <</Alt <feff{description.encode('utf-16-be').hex()}>>> BDC "
        f"q {width:.2f} 0 0 {height:.2f} {x:.2f} {-y - height:.2f} cm "
        f"/{bitmap_name(data)} Do Q EMC"
    )


def _nothing(item: Spot | Photo) -> str:
    """A spot is not drawn, and a photo is drawn with its page."""
    return ""


# For each type of plain element, the function that returns its operators.
PAINTERS: dict[type, Callable[[Any], str]] = {
    Line: _line,
    Polygon: _polygon,
    Circle: _circle,
    Text: _text,
    Outline: _outline,
    Bitmap: paint_bitmap,
    Spot: _nothing,
    Photo: _nothing,
}
