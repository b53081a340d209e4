"""Flowing pieces of content onto pages that each name their student, paper and number."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from autograde.drawing.page_geometry import BAND, PageGeometry
from autograde.drawing.scene import Element, Group, Layer, Line, Picture
from autograde.drawing.typesetting import Typesetter, is_right_to_left
from autograde.exam.page_maps import CODE, INSET, MARKER, PageCode, PageMap
from autograde.exam.records import Printing

LEADING = 1.36
GREY = 0.3


class Piece(NamedTuple):
    """Content that is never split. Its items are placed from (0, 0) at its top left."""

    height: float
    items: Sequence[Element]
    keep_with_next: bool = False


class Section(NamedTuple):
    """Pieces that stay on one page if they can, such as one question.

    `name` heads an overflow. The first section is a cover; any other that `is_cover` starts a page.
    """

    pieces: list[Piece]
    landscape: bool = False
    name: str = ""
    is_cover: bool = False


class Footer(NamedTuple):
    name: str
    student: str
    code: str


def joined(pieces: Sequence[Piece], *, shared: bool = False) -> Piece:
    """The pieces, one under another, as one. `shared` says that many pages will show it."""
    items: list[Element] = []
    y = 0.0
    for piece in pieces:
        items.append(Group(0, y, piece.items))
        y += piece.height
    return Piece(y, [Layer(items)] if shared else items, pieces[-1].keep_with_next)


def space(height: float) -> Piece:
    return Piece(height, (), keep_with_next=True)


class PageComposer(PageGeometry):
    """Sets text and flows pieces onto pages, with the fonts of one print run."""

    def __init__(self, printing: Printing) -> None:
        super().__init__(printing)
        self.setter = Typesetter([Path(font) for font in printing.fonts])
        # The code and the map of each scannable page that has been drawn and not yet stored.
        self.printed: list[tuple[PageCode, PageMap]] = []
        self._rule = lru_cache(maxsize=2)(self._footer_rule)

    def paragraph(
        self,
        text: str,
        width: float,
        size: float = 0,
        *,
        bold: bool = False,
        grey: float = 0,
        indent: float = 0,
    ) -> list[Piece]:
        """A piece for each line. A line break in `text` is kept only before a list item."""
        size = size or self.body
        pieces = []
        for part in re.split(r"\n(?=\s*(?:[-*•]|\(?\w[.)]|\d+[.)]) )", text.strip()):
            x, anchor = (
                (width, True) if not part.isascii() and is_right_to_left(part) else (indent, False)
            )
            for line in self.setter.wrap(" ".join(part.split()), size, width - indent, bold):
                item = self.setter.text(
                    x, size, line, size, "end" if anchor else "start", bold, grey
                )
                pieces.append(Piece(size * LEADING, [item]))
        return pieces

    def pages(self, sections: Sequence[Section], footer: Footer, *, pad: bool) -> Iterator[Picture]:
        """With `pad`, an odd count gains a page for rough work, so that no sheet is shared."""
        filled = self._fill(sections)
        if pad and len(filled) % 2:
            note = "This page is for rough work."
            filled.append((False, [self.setter.text(0, self.small, note, self.small, grey=GREY)]))
        for number, (landscape, items) in enumerate(filled, 1):
            margin = self.margin(landscape)
            foot = self._footer(footer, f"Page {number} of {len(filled)}", landscape)
            is_banded = self.printing.scannable
            left = INSET + MARKER + CODE + 26 - margin if is_banded else 0
            items.append(Group(left, self.height(landscape) + self.small + 4 * is_banded, foot))
            yield Picture(
                *self.size(landscape), [Group(margin, BAND if is_banded else margin, items)]
            )

    def _fill(self, sections: Sequence[Section]) -> list[tuple[bool, list[Element]]]:
        pages: list[tuple[bool, list[Element]]] = []
        y = 0.0
        for index, (pieces, landscape, name, is_cover) in enumerate(sections):
            room = self.height(landscape)
            whole = sum(piece.height for piece in pieces)
            # A cover should not be left alone on its page.
            moves_whole = (
                y + whole > room >= whole and index > 1 and not sections[index - 1].is_cover
            )
            if not pages or pages[-1][0] != landscape or moves_whole or is_cover:
                pages.append((landscape, []))
                y = 0.0
            for position, piece in enumerate(pieces):
                needed, last = piece.height, position
                while pieces[last].keep_with_next and last + 1 < len(pieces):
                    last += 1
                    needed += pieces[last].height
                if y and y + (needed if needed <= room - 2 * self.body else piece.height) > room:
                    pages.append((landscape, []))
                    y = 0.0
                    if position and name:
                        heading = self.setter.text(
                            0, self.body, f"{name}, continued", self.body, bold=True
                        )
                        pages[-1][1].append(heading)
                        y = 1.8 * self.body
                if piece.items:
                    pages[-1][1].append(Group(0, y, piece.items))
                y += piece.height
            y += 1.3 * self.body
        return pages

    def _footer_rule(self, landscape: bool) -> Line:
        return Line(((0, 0), (self._footer_width(landscape), 0)), 0.4, GREY)

    def _footer_width(self, landscape: bool) -> float:
        if self.printing.scannable:
            return self.size(landscape)[0] - 2 * (INSET + MARKER) - CODE - 40
        return self.width(landscape)

    def _footer(self, footer: Footer, count: str, landscape: bool) -> list[Element]:
        setter, size, width = self.setter, self.small, self._footer_width(landscape)
        right = f"Paper {footer.code}  ·  {count}" if footer.code else count
        room = width - (setter.width(right) + 2) * size
        y = 1.45 * size
        items: list[Element] = [self._rule(landscape), setter.text(width, y, right, size, "end")]
        student = setter.shortened(footer.student, size, room)
        items.append(setter.text(0, y, student, size))
        x = (setter.width(student) + bool(student)) * size
        if footer.name and room - x > 4 * size:
            items.append(setter.text(x, y, setter.shortened(footer.name, size, room - x), size))
        return items
