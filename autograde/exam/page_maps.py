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
# The radius of a bubble.
RADIUS = 5.0
# Nothing else is printed this near a bubble's centre, so that a cross through it can be seen.
CLEAR = 9.5
# The pixels for each point of a stored picture of a page.
SCALE = 2

# The distance from the page's edges to a corner marker.
INSET = 42.0
# The sides of a corner marker and of a QR code, and the gap between the two.
MARKER = 27.0
CODE = 42.0
_CODE_GAP = 14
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

_CODE_TEXT = re.compile(r"(?P<paper>[A-Z\d]{6})(?P<page>\d{3})(?P<tag>[A-Z2-7]{7})")


def marker_corners(size: tuple[float, float]) -> Iterator[tuple[float, float]]:
    """Return the top left of each corner marker, clockwise from the top left of the page."""
    width, height = size
    right, bottom = width - INSET - MARKER, height - INSET - MARKER
    return iter(((INSET, INSET), (right, INSET), (right, bottom), (INSET, bottom)))


def code_corners(size: tuple[float, float]) -> tuple[tuple[float, float], ...]:
    """Return the top left of each copy of the page's QR code. Each is level with a marker."""
    width, height = size
    from_edge = INSET + MARKER + _CODE_GAP
    rise = (CODE - MARKER) / 2
    at_top_right = (width - from_edge - CODE, INSET - rise)
    at_bottom_left = (from_edge, height - INSET - MARKER - rise)
    return at_top_right, at_bottom_left


class PageCode(NamedTuple):
    """What a page's QR code says: the paper's code, the page's number and a fingerprint.

    The fingerprint, `tag`, depends on the paper's questions and on the page's map.
    """

    paper: str
    page: int
    tag: str

    @property
    def text(self) -> str:
        return f"{self.paper}{self.page:03}{self.tag}"


def read_code(text: str) -> PageCode | None:
    """Return the code that a QR code's text spells, or None if it is not one of ours."""
    found = _CODE_TEXT.fullmatch(text)
    if found is None:
        return None
    return PageCode(found["paper"], int(found["page"]), found["tag"])


class Bubble(Record, frozen=True, array_like=True):
    """A bubble's centre, and the text that filling it adds to the answer."""

    x: float
    y: float
    value: str


class Cell(Record, frozen=True, array_like=True):
    """A printed square for one handwritten character. `x` and `y` are its top left."""

    x: float
    y: float
    width: float
    height: float


class Place(Record, frozen=True):
    """Where one column is answered. `box` is its left, top, right and bottom.

    `how` is `write`, or for bubbles `one`, `many`, `number` or `id`. The last two have a row of
    bubbles for each character, and a number's first row is its sign.

    A box with ruled `lines`, of equal height, holds a student's own words. One with `cells` holds a
    handwritten number that is read: a digit to a cell, from the left, and any minus in its `sign`.
    If it `takes_x`, an X in any cell says that the node is never reached.
    """

    column: str
    how: str
    box: tuple[float, float, float, float]
    rows: tuple[tuple[Bubble, ...], ...] = ()
    lines: int = 0
    cells: tuple[Cell, ...] = ()
    sign: Cell | None = None
    takes_x: bool = False

    @property
    def is_marked_by_people(self) -> bool:
        """Whether a person marks the answer from its picture, so that nobody types it in."""
        return self.lines > 0


class PageMap(Record, frozen=True):
    """Where each column is answered on one printed page.

    `pages` lists the paper's pages that have answers, in this printing of it.
    """

    size: tuple[float, float]
    places: tuple[Place, ...]
    pages: tuple[int, ...]
