"""Filling the outlines of shaped text as pixels."""

from functools import lru_cache
from math import ceil, floor

from PIL import Image, ImageChops, ImageDraw

from autograde.drawing.scene import Point

# Pillow does not smooth polygons, so they are drawn this much larger and then reduced.
_OVERSAMPLING = 8
_STEPS_IN_A_CURVE = 6

# The closed lines of one glyph.
Glyph = list[list[Point]]


@lru_cache(maxsize=1024)
def outline_mask(path: str, size: float) -> tuple[Image.Image, float, float]:
    """Return the path of an `Outline` as a mask, at a type size in pixels.

    The two numbers say where its corner lies from the start of the baseline.
    """
    glyphs = _glyphs(path, size / 1000)
    points = [point for glyph in glyphs for contour in glyph for point in contour] or [(0, 0)]
    xs, ys = zip(*points, strict=True)
    left, top = floor(min(xs)), floor(min(ys))
    pixels = ((ceil(max(xs)) - left + 1) * _OVERSAMPLING, (ceil(max(ys)) - top + 1) * _OVERSAMPLING)
    mask = Image.new("L", pixels)
    for glyph in filter(None, glyphs):
        ink = Image.new("L", pixels)
        # The largest contour is an outer one, and those that turn the other way are holes.
        largest_first = sorted(glyph, key=lambda contour: -abs(_area(contour)))
        for contour in largest_first:
            is_outer = _area(contour) * _area(largest_first[0]) >= 0
            corners = [((x - left) * _OVERSAMPLING, (y - top) * _OVERSAMPLING) for x, y in contour]
            if len(corners) > 2:
                ImageDraw.Draw(ink).polygon(corners, 255 if is_outer else 0)
        mask = ImageChops.lighter(mask, ink)
    return mask.reduce(_OVERSAMPLING), left, top


def _glyphs(path: str, scale: float) -> list[Glyph]:
    """Read the operators that `trace_text` writes. In the result, y grows downwards."""
    glyphs: list[Glyph] = []
    numbers: list[float] = []
    left = bottom = 0.0
    for word in path.split():
        if not word.isalpha():
            numbers.append(float(word))
            continue
        pairs = zip(numbers[::2], numbers[1::2], strict=True)
        points = [((left + x) * scale, -(bottom + y) * scale) for x, y in pairs]
        if word == "cm":
            left, bottom = numbers[-2:]
            glyphs.append([])
        elif word == "m":
            glyphs[-1].append(points)
        elif word == "l":
            glyphs[-1][-1] += points
        elif word == "c":
            glyphs[-1][-1] += _curve([glyphs[-1][-1][-1], *points])
        numbers = []
    return glyphs


def _curve(controls: list[Point]) -> list[Point]:
    """Return points along a cubic Bézier curve, after its start."""
    points = []
    for step in range(1, _STEPS_IN_A_CURVE + 1):
        t = step / _STEPS_IN_A_CURVE
        weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3)
        weighted = [(x * share, y * share) for (x, y), share in zip(controls, weights, strict=True)]
        points.append((sum(x for x, _ in weighted), sum(y for _, y in weighted)))
    return points


def _area(contour: list[Point]) -> float:
    """Return the area within a contour, whose sign says which way it turns."""
    sides = zip(contour, [*contour[1:], contour[0]], strict=True)
    return sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in sides) / 2
