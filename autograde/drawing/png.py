"""Painting a scene as a greyscale PNG."""

from functools import lru_cache
from io import BytesIO
from itertools import pairwise
from math import dist

from PIL import Image, ImageDraw, ImageFont

from autograde.drawing.fonts import builtin_bytes
from autograde.drawing.scene import Circle, Line, Picture, Polygon, Text, placed

PIXELS_PER_POINT = 2
# Pillow does not smooth lines, so the picture is drawn larger and then reduced.
_OVERSAMPLING = 3
_MOST_PIXELS = 120_000_000

Point = tuple[float, float]


@lru_cache(maxsize=32)
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BytesIO(builtin_bytes(bold)), size)


def to_png(picture: Picture) -> bytes:
    pixels = picture.width * picture.height * (PIXELS_PER_POINT * _OVERSAMPLING) ** 2
    over = _OVERSAMPLING if pixels < _MOST_PIXELS else 1
    scale = PIXELS_PER_POINT * over
    image = Image.new("L", (round(picture.width * scale), round(picture.height * scale)), 255)
    pen = ImageDraw.Draw(image)
    for x, y, item in placed(picture.items):
        if isinstance(item, Text):
            at, font = (
                ((x + item.x) * scale, (y + item.y) * scale),
                _font(item.size * scale, item.bold),
            )
            pen.text(at, item.text, round(item.grey * 255), font, "ls")
        elif isinstance(item, Circle):
            centre, width = ((x + item.x) * scale, (y + item.y) * scale), round(item.width * scale)
            pen.circle(centre, item.radius * scale + width / 2, round(item.fill * 255), 0, width)
        elif isinstance(item, Line | Polygon):
            points = [((x + a) * scale, (y + b) * scale) for a, b in item.points]
            strokes = [points]
            if isinstance(item, Polygon):
                pen.polygon(points, round(item.fill * 255))
                strokes = [points + points[:2]] if item.width else []
            elif item.dashed:
                strokes = _dashes(points, 4 * scale)
            for stroke in strokes:
                pen.line(stroke, round(item.grey * 255), max(1, round(item.width * scale)), "curve")
    out = BytesIO()
    image.reduce(over).save(out, "PNG")
    return out.getvalue()


def _dashes(points: list[Point], period: float) -> list[list[Point]]:
    dashes = []
    for (x1, y1), (x2, y2) in pairwise(points):
        count = max(1, round(dist((x1, y1), (x2, y2)) / period))
        for dash in range(count):
            shares = (dash / count, (dash + 0.55) / count)
            dashes.append([(x1 + (x2 - x1) * share, y1 + (y2 - y1) * share) for share in shares])
    return dashes
