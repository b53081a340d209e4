"""A scannable page: where its markers and codes lie, and the map of its answers.

Lengths are in points from the top left. Printed sheets outlive any release, so the constants here
must never change. Each page's own map is stored when it is printed.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from autograde.exam.records import PAPER_SIZES
from autograde.record import Record

# The column of the grid for a student's id.
ID_COLUMN = "student"
RADIUS = 5.0
# Nothing else is printed this near a bubble's centre, so that a cross through it can be seen.
CLEAR = 9.5
# The pixels for each point of a stored picture of a page.
SCALE = 2

INSET = 42.0
MARKER = 27.0
CODE = 42.0
# The inner 4 by 4 cells of the first markers of OpenCV's ArUco dictionary 4X4_50. A 1 is white.
MARKER_BITS = (
    0xB532,
    0x0F9A,
    0x332D,
    0x9946,
    0x549E,
    0x79CD,
    0x9E2E,
    0xC4F2,
    0xFEDA,
    0xCF56,
    0xF991,
    0x11A7,
    0x0EB7,
    0x2A0F,
    0x24B1,
    0x263E,
)
# A page of the nth size has the markers 4n to 4n + 3, clockwise from its top left.
SIZES = tuple(
    size
    for short, long in (PAPER_SIZES["a4"], PAPER_SIZES["letter"])
    for size in ((short, long), (long, short))
)

_TEXT = re.compile(r"([A-Z\d]{6})(\d{3})([A-Z2-7]{7})")


def marker_corners(size: tuple[float, float]) -> Iterator[tuple[float, float]]:
    """The top left of each marker."""
    right, bottom = size[0] - INSET - MARKER, size[1] - INSET - MARKER
    return iter(((INSET, INSET), (right, INSET), (right, bottom), (INSET, bottom)))


def code_corners(size: tuple[float, float]) -> tuple[tuple[float, float], ...]:
    """The top left of each copy of the page's QR code."""
    reach, rise = INSET + MARKER + 14, (CODE - MARKER) / 2
    return ((size[0] - reach - CODE, INSET - rise), (reach, size[1] - INSET - MARKER - rise))


class PageCode(NamedTuple):
    """`tag` depends on the paper's trees and on the page's map."""

    paper: str
    page: int
    tag: str

    @property
    def text(self) -> str:
        return f"{self.paper}{self.page:03}{self.tag}"


def read_code(text: str) -> PageCode | None:
    found = _TEXT.fullmatch(text)
    return found and PageCode(found[1], int(found[2]), found[3])


class Bubble(Record, frozen=True, array_like=True):
    x: float
    y: float
    value: str


class Place(Record, frozen=True):
    """Where one column is answered. `box` is its left, top, right and bottom.

    `how` is `write`, or for bubbles `one`, `many`, `number` or `id`. The last two have a row of
    bubbles for each character, and a number's first row is its sign.
    """

    column: str
    how: str
    box: tuple[float, float, float, float]
    rows: tuple[tuple[Bubble, ...], ...] = ()


class PageMap(Record, frozen=True):
    """`pages` lists the paper's pages that have answers, in this printing of it."""

    size: tuple[float, float]
    places: tuple[Place, ...]
    pages: tuple[int, ...]
