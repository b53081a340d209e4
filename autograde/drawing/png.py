"""Painting a scene as a greyscale PNG."""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from itertools import pairwise, takewhile
from math import dist

from PIL import Image, ImageDraw, ImageFont

from autograde.drawing.fonts import builtin_bytes
from autograde.drawing.scene import (
    Circle,
    Element,
    Group,
    Layer,
    Line,
    Picture,
    Polygon,
    Text,
    placed,
)

PIXELS_PER_POINT = 2
# Pillow does not smooth lines, so they are drawn larger and then reduced.
_OVERSAMPLING = 3
_MOST_PIXELS = 120_000_000
# The bits for a pixel and the share of the size with which a picture is tried until it is small.
_SAVINGS = ((4, 1.0), (2, 1.0), (2, 0.75), (2, 0.6), (2, 0.5), (1, 0.5))

Point = tuple[float, float]


@lru_cache(maxsize=32)
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(
        BytesIO(builtin_bytes(bold)), size, layout_engine=ImageFont.Layout.BASIC
    )


def to_png(picture: Picture, most_bytes: int | None = None) -> bytes:
    """With `most_bytes`, it has fewer greys, and then fewer pixels, until it is that small."""
    image = _painted(picture)
    if most_bytes is None:
        return _saved(image)
    for bits, share in _SAVINGS:
        size = round(image.width * share), round(image.height * share)
        smaller, top = image if share == 1 else image.resize(size), 2**bits - 1
        smaller = smaller.point([round(grey * top / 255) for grey in range(256)])
        smaller.putpalette([255 * level // top for level in range(top + 1) for _ in "rgb"])
        if len(data := _saved(smaller, bits=bits)) <= most_bytes:
            break
    return data


def _saved(image: Image.Image, **options: int) -> bytes:
    out = BytesIO()
    image.save(out, "PNG", **options)
    return out.getvalue()


def _painted(picture: Picture) -> Image.Image:
    """Text goes on last. Nothing in a figure is drawn over text, so that changes nothing."""
    size, x, y, items = (picture.width, picture.height), 0.0, 0.0, picture.items
    if len(items) == 1 and isinstance(items[0], Group):
        x, y, items = items[0]
    layers = tuple(takewhile(lambda item: isinstance(item, Layer), items))
    if all(isinstance(item, Text) for item in items[len(layers) :]):
        image, items = _background(size, x, y, layers).copy(), items[len(layers) :]
    else:
        image = _shapes(size, x, y, items)
    _write(image, x, y, items)
    return image


@lru_cache(maxsize=8)
def _background(size: Point, x: float, y: float, layers: tuple[Element, ...]) -> Image.Image:
    """What blank figures of one shape have in common."""
    image = _shapes(size, x, y, layers)
    _write(image, x, y, layers)
    return image


@lru_cache(maxsize=4096)
def _stamp(text: str, size: float, bold: bool) -> tuple[Image.Image, float, float]:
    """The text as a mask, and where its corner lies from the start of its baseline."""
    font = _font(size, bold)
    left, top, right, bottom = font.getbbox(text, anchor="ls")
    mask = Image.new("L", (int(right - left), int(bottom - top)))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font, "ls")
    return mask, left, top


def _write(image: Image.Image, left: float, top: float, items: Sequence[Element]) -> None:
    scale = PIXELS_PER_POINT
    for x, y, item in placed(items, left, top):
        if isinstance(item, Text):
            mask, across, down = _stamp(item.text, item.size * scale, item.bold)
            corner = round((x + item.x) * scale + across), round((y + item.y) * scale + down)
            image.paste(round(item.grey * 255), corner, mask)


def _shapes(size: Point, left: float, top: float, items: Sequence[Element]) -> Image.Image:
    pixels = size[0] * size[1] * (PIXELS_PER_POINT * _OVERSAMPLING) ** 2
    over = _OVERSAMPLING if pixels < _MOST_PIXELS else 1
    scale = PIXELS_PER_POINT * over
    image = Image.new("L", (round(size[0] * scale), round(size[1] * scale)), 255)
    pen = ImageDraw.Draw(image)
    for x, y, item in placed(items, left, top):
        if isinstance(item, Circle):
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
    return image.reduce(over)


def _dashes(points: list[Point], period: float) -> list[list[Point]]:
    dashes = []
    for (x1, y1), (x2, y2) in pairwise(points):
        count = max(1, round(dist((x1, y1), (x2, y2)) / period))
        for dash in range(count):
            shares = (dash / count, (dash + 0.55) / count)
            dashes.append([(x1 + (x2 - x1) * share, y1 + (y2 - y1) * share) for share in shares])
    return dashes
