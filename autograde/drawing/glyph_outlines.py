"""Shaping a run of text with HarfBuzz, and tracing its glyphs as PDF path operators."""

from functools import lru_cache

import uharfbuzz as hb

from autograde.drawing.fonts import Font
from autograde.drawing.scene import Point


def trace_text(font: Font, text: str, start: int, *, right_to_left: bool) -> tuple[list[str], int]:
    """Return the operators that fill each glyph of `text`, and the x at which the text ends.

    Its left edge is at `start`. Lengths are in thousandths of the font size.
    """
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    buffer.direction = "rtl" if right_to_left else "ltr"
    hb.shape(font, buffer)
    operators, x = [], start
    for glyph, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        if path := _glyph_path(font, glyph.codepoint):
            operators.append(f"q 1 0 0 1 {x + position.x_offset} {position.y_offset} cm {path} f Q")
        x += position.x_advance
    return operators, x


@lru_cache(maxsize=4096)
def _glyph_path(font: Font, glyph: int) -> str:
    pen = PathPen()
    font.draw_glyph_with_pen(glyph, pen)
    return " ".join(pen.operators)


class PathPen:
    """Collects an outline as PDF operators. HarfBuzz fixes the names of its methods."""

    def __init__(self) -> None:
        self.operators: list[str] = []
        self._at = (0.0, 0.0)

    def _add(self, operator: str, *points: Point) -> None:
        self.operators += [*(f"{x:.0f} {y:.0f}" for x, y in points), operator]
        self._at = points[-1]

    def moveTo(self, point: Point) -> None:
        self._add("m", point)

    def lineTo(self, point: Point) -> None:
        self._add("l", point)

    def curveTo(self, *points: Point) -> None:
        self._add("c", *points)

    def qCurveTo(self, control: Point, end: Point) -> None:
        """PDF has only cubic curves. Their handles lie two thirds of the way to `control`."""
        control_x, control_y = control
        handles = [((x + 2 * control_x) / 3, (y + 2 * control_y) / 3) for x, y in (self._at, end)]
        self._add("c", *handles, end)

    def closePath(self) -> None:
        self.operators.append("h")
