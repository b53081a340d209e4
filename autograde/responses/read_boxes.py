"""The boxes of handwriting that were read on the pages that count."""

from collections.abc import Iterable
from typing import NamedTuple

from autograde.exam.page_maps import ID_COLUMN, Place
from autograde.exam.scans import Read
from autograde.responses.scan_stack import Page


class ReadBox(NamedTuple):
    """A place on a scanned page, and what its handwriting seems to say."""

    page: Page
    place: Place
    read: Read

    @property
    def column(self) -> str:
        return self.place.column

    @property
    def text(self) -> str | None:
        """What it counts as, or None while it waits for a person."""
        return self.page.notes.get(self.column, self.page.scan.cells.get(self.column))

    @property
    def is_accepted(self) -> bool:
        """Whether the read counts by itself, and no person has checked it."""
        return self.column in self.page.scan.cells and self.column not in self.page.notes


class BoxCounts(NamedTuple):
    """How many boxes count by themselves, how many a person has checked, and how many wait."""

    accepted: int
    checked: int
    waiting: int


def read_boxes(pages: Iterable[Page]) -> list[ReadBox]:
    """Return every box that was read on those of these pages that count."""
    return [
        ReadBox(page, place, page.scan.reads[place.column])
        for page in pages
        if page.counts
        for place in page.places
        if place.column in page.scan.reads
    ]


def answer_boxes(pages: Iterable[Page]) -> list[ReadBox]:
    """Return the boxes that hold answers and not ids, each paper's in printed order."""
    in_order = sorted(pages, key=lambda page: page.page)
    return [box for box in read_boxes(in_order) if box.column != ID_COLUMN]


def unchecked_columns(pages: Iterable[Page]) -> dict[str, set[str]]:
    """Return, for each student who has any, the answers whose reads wait for a person."""
    found: dict[str, set[str]] = {}
    for box in answer_boxes(page for page in pages if page.scan.reads):
        if box.text is None:
            found.setdefault(box.page.student, set()).add(box.column)
    return found


def count_boxes(pages: Iterable[Page]) -> BoxCounts:
    boxes = read_boxes(pages)
    accepted = sum(box.is_accepted for box in boxes)
    waiting = sum(box.text is None for box in boxes)
    return BoxCounts(accepted, len(boxes) - accepted - waiting, waiting)
