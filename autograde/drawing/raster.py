"""Painting a scene as grey pixels.

The variants of a question look much alike, so what was painted before is used again: the whole
background of a blank figure, each square tile of lines and outlines, and each piece of text.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from io import BytesIO
from itertools import pairwise, product, takewhile
from math import ceil, dist, floor
from typing import NamedTuple, TypeAlias

from PIL import Image, ImageDraw, ImageFont

from autograde.drawing.fonts import builtin_bytes
from autograde.drawing.outline_masks import outline_mask
from autograde.drawing.scene import (
    Circle,
    Group,
    Layer,
    Line,
    Outline,
    Picture,
    Polygon,
    Stamps,
    Text,
    placed,
)

PIXELS_PER_POINT = 2
WHITE = 255
_BLACK = 0
# Pillow does not smooth lines, so they are drawn larger and then reduced, if memory allows.
_OVERSAMPLING = 3
_MOST_PIXELS = 120_000_000
_TILE_PIXELS = 96
_MOST_TILES_KEPT = 2048
# A dash and its gap are this many points long, of which the dash takes this share.
_DASH_PERIOD = 4
_DASH_SHARE = 0.55

Point = tuple[float, float]
# The left and top pixel of a tile.
_Corner: TypeAlias = tuple[int, int]


class _Size(NamedTuple):
    """A picture's size in points."""

    width: float
    height: float


class _Mark(NamedTuple):
    """A line, a polygon or a circle, moved by `x` and `y`.

    Items are tuples, so without its `type` a line could equal a polygon.
    """

    x: float
    y: float
    item: Line | Polygon | Circle
    type: type


class _Tile(NamedTuple):
    """All that decides the pixels of one tile. `marks` are those that reach it, in order."""

    size: _Size
    corner: _Corner
    marks: tuple[_Mark, ...]


_painted_tiles: dict[_Tile, Image.Image] = {}


def to_image(picture: Picture) -> Image.Image:
    """Paint a picture. Text goes on last, since nothing in a figure is drawn over text."""
    size, whole = _Size(picture.width, picture.height), Group(0, 0, picture.items)
    if len(picture.items) == 1 and isinstance(picture.items[0], Group):
        whole = picture.items[0]
    layers = tuple(takewhile(lambda item: isinstance(item, Layer), whole.items))
    rest = whole._replace(items=whole.items[len(layers) :])
    if not all(isinstance(item, Text | Outline | Stamps) for item in rest.items):
        return _painted(size, whole)
    image = _background(size, whole._replace(items=layers)).copy()
    _add_text(image, rest)
    return image


def _painted(size: _Size, group: Group) -> Image.Image:
    marks = [
        _Mark(x, y, item, type(item))
        for x, y, item in placed([group])
        if isinstance(item, (Line, Polygon, Circle))
    ]
    image = _from_tiles(size, marks)
    _add_text(image, group)
    return image


@lru_cache(maxsize=8)
def _background(size: _Size, layers: Group) -> Image.Image:
    """Paint what the blank figures of one shape have in common."""
    return _painted(size, layers)


def _add_text(image: Image.Image, group: Group) -> None:
    scale, pen = PIXELS_PER_POINT, ImageDraw.Draw(image)
    for x, y, item in placed([group]):
        if isinstance(item, Text):
            mask, across, down = _text_mask(item.text, item.size * scale, item.bold)
        elif isinstance(item, Outline):
            mask, across, down = outline_mask(item.path, item.size * scale)
        else:
            continue
        corner = round((x + item.x) * scale + across), round((y + item.y) * scale + down)
        pen.bitmap(corner, mask, _ink(item.grey))


@lru_cache(maxsize=4096)
def _text_mask(text: str, size: float, bold: bool) -> tuple[Image.Image, float, float]:
    """Return the text as a mask, and where its corner lies from the start of its baseline."""
    font = _font(size, bold)
    left, top, right, bottom = font.getbbox(text, anchor="ls")
    mask = Image.new("L", (int(right - left), int(bottom - top)))
    ImageDraw.Draw(mask).text((-left, -top), text, WHITE, font, anchor="ls")
    return mask, left, top


@lru_cache(maxsize=32)
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(
        BytesIO(builtin_bytes(bold)), size, layout_engine=ImageFont.Layout.BASIC
    )


def _from_tiles(size: _Size, marks: Sequence[_Mark]) -> Image.Image:
    """Paint the marks on white. Only the tiles that were not seen before are drawn."""
    reaching: dict[_Corner, list[_Mark]] = defaultdict(list)
    for mark in marks:
        for corner in _corners_reached(mark, size):
            reaching[corner].append(mark)
    image, unseen = Image.new("L", _pixel_size(size), WHITE), []
    for corner, own_marks in reaching.items():
        tile = _Tile(size, corner, tuple(own_marks))
        if (pixels := _painted_tiles.get(tile)) is None:
            unseen.append(tile)
        else:
            image.paste(pixels, corner)
    for tile, pixels in _new_tiles(size, unseen, marks):
        if len(_painted_tiles) >= _MOST_TILES_KEPT:
            _painted_tiles.clear()
        _painted_tiles[tile] = pixels
        image.paste(pixels, tile.corner)
    return image


def _oversampling(size: _Size) -> int:
    pixels = size.width * size.height * (PIXELS_PER_POINT * _OVERSAMPLING) ** 2
    return _OVERSAMPLING if pixels < _MOST_PIXELS else 1


def _oversampled_size(size: _Size) -> tuple[int, int]:
    scale = PIXELS_PER_POINT * _oversampling(size)
    return round(size.width * scale), round(size.height * scale)


def _pixel_size(size: _Size) -> tuple[int, int]:
    width, height = _oversampled_size(size)
    return ceil(width / _oversampling(size)), ceil(height / _oversampling(size))


@lru_cache(maxsize=4096)
def _corners_reached(mark: _Mark, size: _Size) -> list[_Corner]:
    """Return the tiles that the mark's bounding box touches."""
    item = mark.item
    # The extra point allows for Pillow's rounding.
    reach = item.width + 1
    if isinstance(item, Circle):
        points, reach = [(item.x, item.y)], reach + item.radius
    else:
        points = list(item.points)

    def tile_starts(places: list[float], limit: int) -> range:
        first = max(0, floor((min(places) - reach) * PIXELS_PER_POINT))
        stop = min(limit, ceil((max(places) + reach) * PIXELS_PER_POINT))
        return range(first - first % _TILE_PIXELS, stop, _TILE_PIXELS)

    width, height = _pixel_size(size)
    lefts = tile_starts([mark.x + x for x, _ in points], width)
    tops = tile_starts([mark.y + y for _, y in points], height)
    return list(product(lefts, tops))


def _new_tiles(
    size: _Size, tiles: Sequence[_Tile], marks: Iterable[_Mark]
) -> list[tuple[_Tile, Image.Image]]:
    """Draw these tiles. They share a canvas, so that a mark on several is drawn only once."""
    if not tiles:
        return []
    factor, boxes = _oversampling(size), {}
    # With no colour the canvas is not cleared, which saves the time for all the other tiles.
    canvas = Image.new("L", _oversampled_size(size), None)
    for tile in tiles:
        left, top = (factor * pixel for pixel in tile.corner)
        right = min(canvas.width, left + factor * _TILE_PIXELS)
        bottom = min(canvas.height, top + factor * _TILE_PIXELS)
        boxes[tile] = left, top, right, bottom
        canvas.paste(WHITE, boxes[tile])
    pen, needed = ImageDraw.Draw(canvas), {mark for tile in tiles for mark in tile.marks}
    for mark in marks:
        if mark in needed:
            _draw(pen, mark, PIXELS_PER_POINT * factor)
    return [(tile, canvas.reduce(factor, box)) for tile, box in boxes.items()]


def _draw(pen: ImageDraw.ImageDraw, mark: _Mark, scale: int) -> None:
    item, width = mark.item, round(mark.item.width * scale)
    if isinstance(item, Circle):
        centre = (mark.x + item.x) * scale, (mark.y + item.y) * scale
        pen.circle(centre, item.radius * scale + width / 2, _ink(item.fill), _BLACK, width)
        return
    points = [((mark.x + x) * scale, (mark.y + y) * scale) for x, y in item.points]
    if isinstance(item, Polygon):
        pen.polygon(points, _ink(item.fill))
        # The outline runs on over its first side, so that every corner is a joint.
        strokes = [points + points[:2]] if item.width else []
    else:
        strokes = _dashes(points, _DASH_PERIOD * scale) if item.dashed else [points]
    for stroke in strokes:
        pen.line(stroke, _ink(item.grey), max(1, width), joint="curve")


def _ink(grey: float) -> int:
    return round(grey * WHITE)


def _dashes(points: list[Point], period: float) -> list[list[Point]]:
    dashes = []
    for (x1, y1), (x2, y2) in pairwise(points):
        count = max(1, round(dist((x1, y1), (x2, y2)) / period))
        for dash in range(count):
            shares = (dash / count, (dash + _DASH_SHARE) / count)
            dashes.append([(x1 + (x2 - x1) * share, y1 + (y2 - y1) * share) for share in shares])
    return dashes
