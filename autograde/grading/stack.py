"""The stack of scanned pages as it stands: whose each is, which count, and what is still to do.

It is worked out afresh each time, so the order in which pages were scanned does not matter.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from autograde.exam.records import Paper, Response
from autograde.exam.scans import BLANK, PAGE, SET_ASIDE, Scan
from autograde.exam.sheets import ID_COLUMN, PageMap, Place
from autograde.exam.store import Store
from autograde.grading.collating import Finding
from autograde.grading.matching import Directory
from autograde.words import counted, listed

SOURCE = "the scans"


@dataclass
class Page:
    """A scan, with what people have noted on it. `repeats` is the scan that counts in its place."""

    number: int
    loads: int
    scan: Scan
    notes: dict[str, str]
    sheet: int = 0
    paper: Paper | None = None
    page: int = 0
    map: PageMap | None = None
    student: str = ""
    repeats: "Page | None" = None

    @property
    def name(self) -> str:
        return f"scan {self.number} ({self.scan.file}, page {self.scan.index})"

    @property
    def is_set_aside(self) -> bool:
        return bool(self.notes.get(SET_ASIDE))

    @property
    def counts(self) -> bool:
        return bool(self.paper) and not (self.repeats or self.is_set_aside)

    @property
    def places(self) -> tuple[Place, ...]:
        return self.map.places if self.map else ()

    @property
    def cells(self) -> dict[str, str]:
        """What was read or typed. A page that was placed by hand has only what was typed."""
        known = self.scan.cells | self.notes
        return {place.column: known[place.column] for place in self.places if place.column in known}

    @property
    def waiting(self) -> list[Place]:
        """The places that a person has still to type in."""
        cells = self.cells
        return [place for place in self.places if place.column not in cells] if self.counts else []

    @property
    def is_in_conflict(self) -> bool:
        """Whether it repeats a page but may be another sheet. Open papers can be photocopied."""
        if not (self.repeats and self.paper) or self.is_set_aside:
            return False
        theirs = self.repeats.scan.cells
        if self.paper.is_open and self.places and not any(self.scan.cells.values()):
            return True
        return any(theirs.get(column, text) != text for column, text in self.scan.cells.items())


class Stack:
    def __init__(self, store: Store, papers: Sequence[Paper]) -> None:
        notes = store.scans.notes()
        self.pages = [
            Page(n, loads, scan, notes.get(n, {})) for n, loads, scan in store.scans.all()
        ]
        self._by_paper: dict[int, dict[int, Page]] = {}
        for page in self.pages:
            if sheet := page.scan.sheet or int(page.notes.get(PAGE) or 0):
                number, page.page, page.map = store.scans.sheet(sheet)
                page.sheet, page.paper = sheet, papers[number - 1]
                if not page.is_set_aside:
                    first = self._by_paper.setdefault(number, {}).setdefault(page.page, page)
                    page.repeats = None if first is page else first
        self._unnamed: dict[int, str] = {}
        owners = self._owners(papers) if self.pages else {}
        for page in self.pages:
            page.student = owners.get(page.paper.number, page.paper.student) if page.paper else ""

    def _owners(self, papers: Sequence[Paper]) -> dict[int, str]:
        """Who sat each open paper. One whose id is in doubt stays under its own number."""
        directory, claims = Directory(papers), {}
        for number, pages in self._by_paper.items():
            ids = [page.cells[ID_COLUMN] for page in pages.values() if ID_COLUMN in page.cells]
            if ids and ids[0]:
                found = [p for _, p in directory.lookalikes(ids[0], [""]) if not p.is_open]
                claims[number] = found[0].student if len(found) == 1 else ids[0]
            elif ids and any(text for page in pages.values() for text in page.cells.values()):
                self._unnamed[number] = "has no student's id"
        sitters = Counter(
            claims.get(number, papers[number - 1].student) for number in self._by_paper
        )
        for number, student in claims.items():
            if sitters[student] > 1:
                self._unnamed[number] = f"has the id {student}, and so has another paper"
        return {number: student for number, student in claims.items() if sitters[student] == 1}

    def rows(self, withdrawn: Mapping[str, int]) -> Iterator[tuple[int, Response]]:
        """Each page's answers, after the number of files that were loaded before it was scanned."""
        for page in self.pages:
            if page.paper and page.counts and page.number > withdrawn.get(page.student, 0):
                cells = {column: text for column, text in page.cells.items() if column != ID_COLUMN}
                row = Response(
                    SOURCE, 0, page.student, page.paper.number, None, cells, has_code=True
                )
                yield page.loads, row

    def missing(self) -> Iterator[tuple[Page, list[int]]]:
        """For each paper that is scanned only in part, one of its pages and those that it lacks."""
        for pages in self._by_paper.values():
            page = next(iter(pages.values()))
            if page.map and (lacking := [n for n in page.map.pages if n not in pages]):
                yield page, lacking

    def findings(self) -> Iterator[Finding]:
        def about(page: Page, cause: str, column: str = "") -> Finding:
            return Finding(page.scan.file, str(page.scan.index), page.student, column, "", cause)

        for page in self.pages:
            if not (page.paper or page.is_set_aside or page.scan.cause == BLANK):
                yield about(
                    page,
                    f"scan {page.number} is unidentified, since {page.scan.cause}: "
                    "assign it, or set it aside",
                )
            if page.repeats and page.is_in_conflict:
                yield about(
                    page,
                    f"scan {page.number} has the code of {page.repeats.name} but may "
                    "be another sheet: set one aside",
                )
            waiting = [place.column for place in page.waiting]
            for column in filter(page.scan.doubts.__contains__, waiting):
                yield about(
                    page,
                    f"on scan {page.number}, {page.scan.doubts[column]}: type it in",
                    column,
                )
            if written := [column for column in waiting if column not in page.scan.doubts]:
                yield about(
                    page,
                    f"scan {page.number} has {counted(len(written), 'answer')} to type in",
                )
        for page, lacking in self.missing():
            yield about(
                page,
                f"page {listed(lacking)} of this paper is not scanned: find it, and scan it",
            )
        for number, cause in self._unnamed.items():
            page = next(page for page in self._by_paper[number].values() if ID_COLUMN in page.cells)
            yield about(
                page,
                f"scan {page.number} {cause}, so it is marked under its number: "
                "type the id on the scan's page",
            )
