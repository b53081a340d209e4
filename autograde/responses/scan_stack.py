"""The stack of scanned pages as it stands: whose each is, which count, and what is still to do.

It is worked out from all of them at once, so the order in which pages were scanned does not matter.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograde.exam.page_maps import ID_COLUMN, PageMap, Place
from autograde.exam.records import Correction, Paper, Response, Withdraw, withdrawn_students
from autograde.exam.scans import BLANK, PAGE, SET_ASIDE, Scan
from autograde.exam.store import Store
from autograde.responses.collation import Finding
from autograde.responses.student_matcher import Directory
from autograde.words import counted, listed

SOURCE = "the scans"
_UNMARKED = "no bubble is marked, but the answer may be written on the tree"


@dataclass
class Page:
    """A scan, with what people have noted on it. `repeats` is the scan that counts in its place.

    `is_sat` is true if any answer is marked or written on its paper.
    """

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
    is_withdrawn: bool = False
    is_sat: bool = False

    @property
    def name(self) -> str:
        return f"scan {self.number} ({self.scan.file}, page {self.scan.index})"

    @property
    def is_set_aside(self) -> bool:
        return self.is_withdrawn or bool(self.notes.get(SET_ASIDE))

    @property
    def counts(self) -> bool:
        return bool(self.paper) and not (self.repeats or self.is_set_aside)

    @property
    def places(self) -> tuple[Place, ...]:
        return self.map.places if self.map else ()

    @property
    def doubts(self) -> dict[str, str]:
        """A part with no mark is one too, since students also answer on the tree in ink."""
        empty = [c for c, text in self.scan.cells.items() if not text and c != ID_COLUMN]
        return self.scan.doubts | dict.fromkeys(empty if self.is_sat else (), _UNMARKED)

    @property
    def cells(self) -> dict[str, str]:
        """What was read or typed. A page that was placed by hand has only what was typed."""
        doubts = self.doubts
        known = {c: text for c, text in self.scan.cells.items() if c not in doubts} | self.notes
        return {place.column: known[place.column] for place in self.places if place.column in known}

    @property
    def waiting(self) -> list[Place]:
        """The places that a person has still to type in."""
        cells = self.cells
        return [place for place in self.places if place.column not in cells] if self.counts else []

    @property
    def conflict(self) -> str:
        assert self.repeats
        return f"the page is that of {self.repeats.name}, which counts, but may read differently"

    @property
    def is_in_conflict(self) -> bool:
        """Whether it repeats a page but may say something else. Open papers can be photocopied."""
        if not (self.repeats and self.paper) or self.is_set_aside:
            return False
        ours, theirs = self.scan, self.repeats.scan
        if self.paper.is_open and self.places and not any(ours.cells.values()):
            return True
        if self.sheet != self.repeats.sheet or (theirs.sheet and ours.written != theirs.written):
            return True
        known = theirs.cells | self.repeats.notes
        is_new = any(c not in theirs.doubts and c not in self.repeats.notes for c in ours.doubts)
        return is_new or any(known.get(c) != text for c, text in ours.cells.items())


class Stack:
    def __init__(
        self, store: Store, papers: Sequence[Paper], history: list[Correction] | None = None
    ) -> None:
        """It follows the store's corrections, or those in `history`."""
        notes = store.scans.notes()
        self.pages = [
            Page(n, loads, scan, notes.get(n, {})) for n, loads, scan in store.scans.all()
        ]
        for page in self.pages:
            if sheet := page.scan.sheet or int(page.notes.get(PAGE) or 0):
                number, page.page, page.map = store.scans.sheet(sheet)
                page.sheet, page.paper = sheet, papers[number - 1]
        self._sort(papers)
        if withdrawn := _withdrawn(store, history) if self.pages else {}:
            for page in self.pages:
                if page.student in withdrawn:
                    page.is_withdrawn = page.number <= withdrawn[page.student].scans
            self._sort(papers)
        self._by_student: dict[str, list[Page]] = {}
        for page in self.pages:
            self._by_student.setdefault(page.student, []).append(page)

    def _sort(self, papers: Sequence[Paper]) -> None:
        self._by_paper: dict[int, dict[int, Page]] = {}
        self._queries: dict[int, str] = {}
        for page in self.pages:
            page.repeats = None
            if page.paper and not page.is_set_aside:
                first = self._by_paper.setdefault(page.paper.number, {}).setdefault(page.page, page)
                page.repeats = None if first is page else first
        for pages in self._by_paper.values():
            is_sat = any(
                page.scan.written or any(t for c, t in page.scan.cells.items() if c != ID_COLUMN)
                for page in pages.values()
            )
            for page in pages.values():
                page.is_sat = is_sat
        owners = self._owners(papers) if self.pages else {}
        for page in self.pages:
            if page.paper and not page.is_withdrawn:
                page.student = owners.get(page.paper.number, page.paper.student)

    def _owners(self, papers: Sequence[Paper]) -> dict[int, str]:
        """Who sat each open paper. One whose id is in doubt stays under its own number."""
        directory, claims = Directory(papers), {}
        for number, pages in self._by_paper.items():
            if not (page := next((p for p in pages.values() if ID_COLUMN in p.cells), None)):
                continue
            if given := page.cells[ID_COLUMN]:
                found = enrolled_as(given, directory)
                claims[number] = found or given
                if directory.has_roster and not found and ID_COLUMN not in page.notes:
                    self._queries[number] = (
                        f"has the id {given}, which is not on the roster: correct or confirm it "
                        "on the scan's page"
                    )
            elif page.is_sat:
                self._queries[number] = (
                    "has no id, so it is marked under its number: type it on the scan's page"
                )
        sitters: dict[str, list[int]] = {}
        for number in self._by_paper:
            sitters.setdefault(claims.get(number, papers[number - 1].student), []).append(number)
        for number, student in claims.items():
            if others := [other for other in sitters[student] if other != number]:
                scans = [page.number for page in self._by_paper[others[0]].values()]
                self._queries[number] = (
                    f"has the id {student}, and so has another paper, so it is marked under its "
                    f"number: correct an id, or set aside the other's scans ({listed(scans)})"
                )
        return {number: student for number, student in claims.items() if not sitters[student][1:]}

    def _pages_of(self, student: str | None) -> list[Page]:
        return self.pages if student is None else self._by_student.get(student, [])

    def waiting_columns(self, only: str | None = None) -> dict[str, set[str]]:
        """For each student, or `only` one, the columns that a person has still to type in."""
        found: dict[str, set[str]] = {}
        for page in self._pages_of(only):
            if columns := {place.column for place in page.waiting} - {ID_COLUMN}:
                found.setdefault(page.student, set()).update(columns)
        return found

    def rows(self, only: str | None = None) -> Iterator[tuple[int, Response]]:
        """Each page's answers, after the number of files that were loaded before it was scanned."""
        for page in self._pages_of(only):
            if page.paper and page.counts:
                cells = {column: text for column, text in page.cells.items() if column != ID_COLUMN}
                row = Response(SOURCE, 0, page.student, page.paper.number, None, cells)
                yield page.loads, row._replace(has_code=True)

    def missing(self) -> Iterator[tuple[Page, list[int]]]:
        """For each paper that is scanned only in part, one of its pages and those that it lacks."""
        for pages in self._by_paper.values():
            page = next(iter(pages.values()))
            if page.map and (lacking := [n for n in page.map.pages if n not in pages]):
                yield page, lacking

    def findings(self) -> Iterator[Finding]:
        return (entry for _, entry in self.findings_by_page())

    def findings_by_page(self) -> Iterator[tuple[Page, Finding]]:
        """Each entry for review, with the scan on which it can be settled."""

        def about(page: Page, cause: str, column: str = "") -> tuple[Page, Finding]:
            place = (page.scan.file, str(page.scan.index), page.student, column)
            return page, Finding(*place, "", cause)

        for page in self.pages:
            if not (page.paper or page.is_set_aside or page.scan.cause == BLANK):
                yield about(
                    page,
                    f"scan {page.number} is unidentified, since {page.scan.cause}: "
                    "assign it, or set it aside",
                )
            if page.repeats and page.is_in_conflict:
                yield about(page, f"on scan {page.number}, {page.conflict}: set one aside")
            waiting, doubts = [place.column for place in page.waiting], page.doubts
            for column in filter(doubts.__contains__, waiting):
                yield about(page, f"on scan {page.number}, {doubts[column]}: type it in", column)
            if count := sum(column not in doubts for column in waiting):
                yield about(page, f"scan {page.number} has {counted(count, 'answer')} to type in")
        for page, lacking in self.missing():
            yield about(page, f"this paper has no scan of {pages_text(lacking)}: scan the rest")
        for number, pages in self._by_paper.items():
            first, *rest = pages.values()
            if any(page.map and first.map and page.map.pages != first.map.pages for page in rest):
                yield about(first, "this paper's scans are from two printings: set one's aside")
            if not any(page.is_sat or page.notes for page in pages.values()):
                yield about(
                    first,
                    f"no answer is seen on the paper of scan {first.number}, so it scores 0: look "
                    "at it, and set it aside if it was not used",
                )
            if number in self._queries:
                page = next(page for page in pages.values() if ID_COLUMN in page.cells)
                yield about(page, f"scan {page.number} {self._queries[number]}")


def enrolled_as(given: str, directory: Directory) -> str | None:
    """The one student on the roster whom an id from a sheet stands for."""
    found = [paper.student for _, paper in directory.lookalikes(given, [""]) if not paper.is_open]
    if given in found:
        return given
    return found[0] if len(found) == 1 else None


_latest: dict[object, Stack] = {}


def _withdrawn(store: Store, history: list[Correction] | None) -> dict[str, Withdraw]:
    return withdrawn_students(store.corrections() if history is None else history)


def current_stack(
    store: Store, papers: Sequence[Paper], history: list[Correction] | None = None
) -> Stack:
    """The stack of an exam, worked out again only if the exam has changed. Do not alter it."""
    withdrawals = tuple(_withdrawn(store, history).values())
    state = (store.path, store.exam, len(papers), withdrawals, store.scans.extent())
    stack = _latest.get(state)
    if stack is None:
        stack = Stack(store, papers, history)
        _latest.clear()
        _latest[state] = stack
    return stack


def pages_text(numbers: Sequence[int]) -> str:
    return f"{'pages' if numbers[1:] else 'page'} {listed(numbers)}"
