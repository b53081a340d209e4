"""What can be drawn. Units are points, y grows downwards, and a grey runs from 0 (black) to 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

Anchor: TypeAlias = Literal["start", "middle", "end"]

# The height of FiraGO's digits and capitals, as a share of the font size.
CAP_HEIGHT = 0.68


class Line(NamedTuple):
    points: tuple[tuple[float, float], ...]
    width: float = 0.7
    grey: float = 0
    dashed: bool = False


class Polygon(NamedTuple):
    """With a `width` of 0 it has no outline."""

    points: tuple[tuple[float, float], ...]
    fill: float = 1
    width: float = 0.9
    grey: float = 0


class Circle(NamedTuple):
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


class Outline(NamedTuple):
    """Shaped text, as PDF path operators in thousandths of the font size, with y upwards."""

    x: float
    y: float
    text: str
    size: float
    path: str
    width: float
    grey: float


class Spot(NamedTuple):
    """Where an answer goes: a box to write in, or a bubble's centre. Nothing is drawn for it."""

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


@dataclass(frozen=True, eq=False)
class Layer:
    """Items that many pages share. A painter may keep them once and refer to them."""

    items: Sequence["Element"]


class Group(NamedTuple):
    """Items moved by `x` and `y`."""

    x: float
    y: float
    items: Sequence["Element"]


Plain: TypeAlias = Line | Polygon | Circle | Text | Outline | Spot | Photo
Element: TypeAlias = Plain | Layer | Group


class Picture(NamedTuple):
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
    corners = ((x, y), (x + width, y), (x + width, y + height), (x, y + height))
    return Polygon(corners, fill, line, grey)


def placed(
    items: Sequence[Element], x: float = 0, y: float = 0
) -> Iterator[tuple[float, float, Plain]]:
    """Every plain item in painting order, with how far it is moved."""
    for item in items:
        if isinstance(item, Layer):
            yield from placed(item.items, x, y)
        elif isinstance(item, Group):
            yield from placed(item.items, x + item.x, y + item.y)
        else:
            yield x, y, item
