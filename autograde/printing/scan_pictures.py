"""A scanned page for people: cut up to be typed in, or with its marks drawn on it."""

from collections.abc import Mapping
from io import BytesIO
from math import cos, sin, tau
from pathlib import Path

from PIL import Image

from autograde.display.solution_text import out_of
from autograde.drawing.scene import Element, Line, Photo, Picture, box
from autograde.exam.marks import PartMark
from autograde.exam.page_maps import ID_COLUMN, RADIUS, SCALE, Place
from autograde.exam.scans import picture_path
from autograde.printing.pages import PageComposer
from autograde.responses.scan_stack import Page


def picture_of(folder: Path, page: Page) -> Path:
    return picture_path(folder, page.scan.digest)


def cutting(path: Path, place: Place, is_tall: bool) -> bytes:
    """A place on a squared-up page as a JPEG, with enough round it to show labels and overflow.

    A tall one has the page's whole width, and reaches up to the tree.
    """
    left, top, right, bottom = place.box
    across, up, down = (10, 8, 8) if place.how == "write" else (48, 46, 14)
    if is_tall or place.column == ID_COLUMN:
        left, up, right = 0, 340, 1000
    with Image.open(path) as image:
        corners = (left - across, top - up, right + min(across, 16), bottom + down)
        limits = zip(corners, image.size * 2, strict=True)
        x0, y0, x1, y1 = (min(max(0, round(SCALE * edge)), most) for edge, most in limits)
        image.crop((x0, y0, x1, y1)).save(out := BytesIO(), "JPEG", quality=85)
    return out.getvalue()


def marked_page(
    press: PageComposer,
    path: Path,
    page: Page,
    marks: Mapping[str, PartMark],
    keys: Mapping[str, str],
) -> Picture:
    """The student's own page, with each part's marks and a ring round the right bubbles."""
    assert page.map
    (width, height), size = page.map.size, 7.0
    items: list[Element] = [Photo(path)]
    for place in (place for place in page.places if place.column in marks):
        mark, (_, _, right, bottom) = marks[place.column], place.box
        if place.how in ("one", "many") and mark.status != "right":
            for bubble in (b for b in place.rows[0] if b.value in keys[place.column].split()):
                turns = (tau * step / 24 for step in range(25))
                ring = tuple(
                    (bubble.x + (RADIUS + 2) * cos(a), bubble.y + (RADIUS + 2) * sin(a))
                    for a in turns
                )
                items.append(Line(ring, 1.4))
        text = out_of([mark])
        wide = (press.setter.width(text, True) + 0.6) * size
        x, y = (right - wide, bottom - 1) if place.how == "write" else (right + 9, bottom - 5)
        if place.how == "many":
            last = place.rows[0][-1]
            x, y = last.x + 9, last.y - 5
        items.append(box(x, y, wide, 1.45 * size, 0, 0))
        items.append(
            press.setter.text(x + 0.3 * size, y + 1.07 * size, text, size, bold=True, grey=1)
        )
    note = "Your page as it was scanned. Where a part is not right, the right bubbles are ringed."
    items.append(press.setter.text(width / 2, 26, note, press.small, "middle", True))
    return Picture(width, height, items)
