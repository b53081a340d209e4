"""Which scanned pages, and which answers on them, a person should look at."""

from pathlib import Path

from autograde.errors import ExamError
from autograde.exam.page_maps import Place
from autograde.exam.scans import BLANK, TURN
from autograde.exam.store import open_store
from autograde.online.answers import unreadable
from autograde.question.model import Posed
from autograde.responses.scan_stack import Page


def is_taken_for_blank(page: Page) -> bool:
    """Whether the page belongs to no paper, and nothing was seen on it."""
    return not page.paper and page.scan.cause == BLANK


def needs_a_look(page: Page) -> bool:
    """Whether the page does not count, for any reason but that it is blank."""
    if page.is_set_aside or page.repeats:
        return True
    return not page.paper and not is_taken_for_blank(page)


def causes_of_doubt(page: Page, questions: list[Posed]) -> dict[str, str]:
    """Return, by column, why an answer cannot be read or why its bubbles are in doubt."""
    cells = page.cells
    untyped = {column: doubt for column, doubt in page.doubts.items() if column not in cells}
    return untyped | unreadable(cells, questions)


def possible_slips(page: Page, questions: list[Posed]) -> list[Place]:
    """Return the places where what a person typed cannot be read, which may be their own slip."""
    if not page.counts:
        return []
    causes = causes_of_doubt(page, questions)
    typed = [place for place in page.places if place.column in page.notes]
    return [place for place in typed if causes.get(place.column)]


def turn_scan(folder: Path, number: int, degrees: str) -> None:
    """Have a scan's whole page shown turned clockwise from how it was stored."""
    with open_store(folder) as store, store.transaction():
        if degrees not in ("0", "90", "180", "270") or store.scans.scan(number) is None:
            raise ExamError("that scan cannot be turned so. Use the buttons on its page.")
        store.scans.add_notes(number, {TURN: degrees})
