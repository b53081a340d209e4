"""A scene: the lines, shapes and text of a picture, apart from any file format.

Units are points, y grows downwards, and a grey runs from 0 (black) to 1 (white).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

Anchor: TypeAlias = Literal["start", "middle", "end"]
Face: TypeAlias = Literal["upright", "italic", "mono"]
Point: TypeAlias = tuple[float, float]

# The height of FiraGO's digits and capitals, as a share of the font size.
CAP_HEIGHT = 0.68


class Line(NamedTuple):
    """Straight strokes from each point to the next."""

    points: tuple[Point, ...]
    width: float = 0.7
    grey: float = 0
    dashed: bool = False


class Polygon(NamedTuple):
    """A shape filled with the grey `fill`. `width` and `grey` are its outline's; 0 wide is none."""

    points: tuple[Point, ...]
    fill: float = 1
    width: float = 0.9
    grey: float = 0


class Circle(NamedTuple):
    """A circle filled with the grey `fill`, with a black outline of this `width`."""

    x: float
    y: float
    radius: float
    fill: float = 1
    width: float = 0.9


class Text(NamedTuple):
    """Text that the built-in font can set without shaping. It starts at `x`, on baseline `y`."""

    x: float
    y: float
    text: str
    size: float
    bold: bool = False
    grey: float = 0
    face: Face = "upright"


class Outline(NamedTuple):
    """Shaped text, as PDF path operators in thousandths of the font size, with y upwards.

    `width` is the width of the text at size 1. `text` is kept for searching and screen readers.
    """

    x: float
    y: float
    text: str
    size: float
    path: str
    width: float
    grey: float


class Spot(NamedTuple):
    """Where an answer goes: a box to write in, or a bubble's centre. Nothing is drawn for it.

    `column` names the part. `how` says how it is answered: `write` in a box, or in bubbles for
    `one` or `many` choices, a `number` or an `id`. A bubble stands for `value`, in a grid's `row`.
    A written number has a `cell` for each digit and a `sign`, with the `value` X if it takes one.
    """

    x: float
    y: float
    width: float
    height: float
    column: str
    how: str
    value: str = ""
    row: int = 0


class Photo(NamedTuple):
    """A JPEG that fills a PDF page. It must be the page's first item."""

    path: Path


class Bitmap(NamedTuple):
    """A PNG or a JPEG, from its top left. A PDF holds its `data` once, however often it shows."""

    x: float
    y: float
    width: float
    height: float
    data: bytes
    description: str = ""


@dataclass(frozen=True, eq=False)
class Layer:
    """Items that many pages share. A painter may keep them once and refer to them."""

    items: Sequence["Element"]


class Group(NamedTuple):
    """Items moved by `x` and `y`."""

    x: float
    y: float
    items: Sequence["Element"]


class Stamps(NamedTuple):
    """Small layers of plain text, each moved to its own point, such as the values in a tree.

    It shows what a `Group` for each would, and is much faster to make and to paint.
    """

    points: tuple[Point, ...]
    layers: Sequence[Layer]


Plain: TypeAlias = Line | Polygon | Circle | Text | Outline | Spot | Photo | Bitmap
Element: TypeAlias = Plain | Layer | Group | Stamps


class Picture(NamedTuple):
    """A whole page or image. Later items are painted over earlier ones."""

    width: float
    height: float
    items: Sequence[Element]


def box(
    x: float,
    y: float,
    width: float,
    height: float,
    fill: float = 1,
    line: float = 0.7,
    grey: float = 0,
) -> Polygon:
    """Return a rectangle with its top left at `x` and `y`. `line` is the width of its outline."""
    corners = ((x, y), (x + width, y), (x + width, y + height), (x, y + height))
    return Polygon(corners, fill, line, grey)


def placed(
    items: Sequence[Element], x: float = 0, y: float = 0
) -> Iterator[tuple[float, float, Plain]]:
    """Yield every plain item in painting order, after the x and the y by which it is moved."""
    for item in items:
        if isinstance(item, Layer):
            yield from placed(item.items, x, y)
        elif isinstance(item, Group):
            yield from placed(item.items, x + item.x, y + item.y)
        elif isinstance(item, Stamps):
            for (right, down), layer in zip(item.points, item.layers, strict=True):
                yield from placed(layer.items, x + right, y + down)
        else:
            yield x, y, item
