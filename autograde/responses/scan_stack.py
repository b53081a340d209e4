"""The stack of scanned pages as it stands: whose each is, which count, and what is still to do.

Nothing of this is stored. It is worked out from the scans, the notes on them and the withdrawals,
so the order in which different pages were scanned does not matter.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograde.exam.assigned_reads import as_assigned
from autograde.exam.page_maps import ID_COLUMN, PageMap, Place
from autograde.exam.records import Correction, Paper, Response, Withdraw, withdrawn_students
from autograde.exam.scans import BLANK, PAGE, SET_ASIDE, TURN, Scan, StoredScan
from autograde.exam.store import Store
from autograde.responses.collation import Finding
from autograde.responses.paper_index import index_of
from autograde.responses.related_papers import related_papers
from autograde.words import counted, listed

SOURCE = "the scans"
_NO_FILL = "no bubble is marked, but the answer may be written on the tree"
_NO_FILL_IN_OWN = "no bubble is marked, but the answer may be shown in another way"


@dataclass
class Page:
    """A scan, with the `notes` that people have made on it and its standing in the stack.

    `number` is the scan's, and `loads` is how many files of answers had been loaded before it.
    Once it is identified as a `sheet`, it has a `paper`, its `page` number there, and a `map`.
    `repeats` is an earlier scan of the same page, which counts in its place. `is_sat` is true if
    any answer is filled or written anywhere on its paper. `own_unfilled` has the columns with no
    fill that are the instructor's own, and so have no place on a tree.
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
    own_unfilled: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return f"scan {self.number} ({self.scan.file}, page {self.scan.index})"

    @property
    def is_set_aside(self) -> bool:
        return self.is_withdrawn or bool(self.notes.get(SET_ASIDE))

    @property
    def turn(self) -> int:
        """The degrees clockwise by which people see the whole page turned. No reading changes."""
        return int(self.notes.get(TURN, 0))

    @property
    def counts(self) -> bool:
        """Whether its answers are marked."""
        return bool(self.paper) and not (self.repeats or self.is_set_aside)

    @property
    def places(self) -> tuple[Place, ...]:
        return self.map.places if self.map else ()

    @property
    def shows_an_answer(self) -> bool:
        """Whether the scan has writing in a box, or a fill outside the id grid."""
        filled = (text for column, text in self.scan.cells.items() if column != ID_COLUMN)
        reads = (read for column, read in self.scan.reads.items() if column != ID_COLUMN)
        is_written = set(self.scan.written) - {ID_COLUMN}
        return bool(is_written) or any(filled) or any(read.text or read.doubt for read in reads)

    @property
    def was_looked_at(self) -> bool:
        """Whether a person has dealt with it. Confirming its boxes as empty does not show that."""
        noted = (column for column in self.notes if column != TURN)
        return any(self.notes[column] or column not in self.scan.reads for column in noted)

    @property
    def doubts(self) -> dict[str, str]:
        """The columns that a person must look at, each with the reason.

        On a paper that was sat, a part with no fill is one, since students also answer on the tree.
        """
        reads = self.scan.reads
        doubts = {column: read.doubt for column, read in reads.items() if read.doubt}
        doubts |= self.scan.doubts
        if self.is_sat:
            for column, text in self.scan.cells.items():
                if not text and column != ID_COLUMN and column not in reads:
                    doubts[column] = _NO_FILL_IN_OWN if column in self.own_unfilled else _NO_FILL
        return doubts

    @property
    def cells(self) -> dict[str, str]:
        """What was read or typed."""
        doubts = self.doubts
        read = {column: text for column, text in self.scan.cells.items() if column not in doubts}
        known = read | self.notes
        return {place.column: known[place.column] for place in self.places if place.column in known}

    @property
    def waiting(self) -> list[Place]:
        """The places that a person has still to type in. Prose is marked from its picture."""
        if not self.counts:
            return []
        cells = self.cells
        untyped = (place for place in self.places if place.column not in cells)
        return [place for place in untyped if not place.is_marked_by_people]

    @property
    def conflict(self) -> str:
        """What to say of a page that `is_in_conflict`."""
        assert self.repeats
        return f"the page is that of {self.repeats.name}, which counts, but may read differently"

    @property
    def is_in_conflict(self) -> bool:
        """Whether it repeats a page but may say something else."""
        first = self.repeats
        if not (first and self.paper) or self.is_set_aside:
            return False
        ours, theirs = self.scan, first.scan
        # An open paper can be photocopied, and with no fills nothing shows that it was not.
        if self.paper.is_open and self.places and not any(_seeming(ours).values()):
            return True
        if self.sheet != first.sheet or (theirs.sheet and ours.written != theirs.written):
            return True
        if _doubted(ours) - _doubted(theirs) - first.notes.keys():
            return True
        known = _seeming(theirs) | first.notes
        # Handwriting that reads alike twice is the same, whatever a person has made of it.
        alike = {
            column
            for column, read in ours.reads.items()
            if column in theirs.reads and read.text == theirs.reads[column].text
        }
        said = _seeming(ours)
        return any(known.get(column) != said[column] for column in said.keys() - alike)


def _seeming(scan: Scan) -> dict[str, str]:
    """Return what a scan seems to say in each column that is in no doubt, however confidently."""
    return {column: read.text for column, read in scan.reads.items() if not read.doubt} | scan.cells


def _doubted(scan: Scan) -> set[str]:
    return {*scan.doubts, *(column for column, read in scan.reads.items() if read.doubt)}


def read_page(store: Store, number: int) -> Page | None:
    """Return one scan by itself, or None. It has its paper and places, but no standing."""
    stored = store.scans.stored(number) if 1 <= number <= store.scans.count() else None
    if stored is None:
        return None
    return _page(store, stored, store.scans.notes_on(number), store.paper)


def _page(
    store: Store, stored: StoredScan, notes: dict[str, str], paper_numbered: Callable[[int], Paper]
) -> Page:
    page = Page(stored.number, stored.loads, as_assigned(stored.scan, notes), notes)
    page.sheet = stored.scan.sheet or int(notes.get(PAGE) or 0)
    if page.sheet:
        printed = store.scans.sheet(page.sheet)
        page.paper, page.page, page.map = paper_numbered(printed.paper), printed.page, printed.map
        page.own_unfilled = _own_unfilled(store, printed.paper, page.scan)
    return page


def _own_unfilled(store: Store, paper: int, scan: Scan) -> frozenset[str]:
    if not (unfilled := {column for column, text in scan.cells.items() if not text}):
        return frozenset()
    items = ((posed.id, item) for posed in store.issued(paper) for item in posed.items)
    own = {f"{question}.{item.name}" for question, item in items if item.is_own}
    return frozenset(unfilled & own)


def _all_pages(store: Store, papers: Sequence[Paper]) -> list[Page]:
    notes = store.scans.notes()
    return [
        _page(store, stored, notes.get(stored.number, {}), lambda number: papers[number - 1])
        for stored in store.scans.all()
    ]


def _pages_of(store: Store, papers: set[int]) -> list[Page]:
    """Return the pages of the papers with these numbers, in the order scanned."""
    numbers = {number for paper in papers for number in store.scans.scans_of(paper)}
    pages = (read_page(store, number) for number in sorted(numbers))
    # A scan may have been assigned to another paper since.
    return [page for page in pages if page and page.paper and page.paper.number in papers]


@dataclass
class _ScannedPaper:
    """A paper, with the scan that counts for each of its `pages`, in the order scanned.

    `id_page` is the page whose id grid was read or typed, and `claim` the student whom that names.
    """

    paper: Paper
    pages: dict[int, Page]
    id_page: Page | None = None
    claim: str = ""

    @property
    def sitter(self) -> str:
        """Who seems to have sat it."""
        return self.claim or self.paper.student

    @property
    def first(self) -> Page:
        return next(iter(self.pages.values()))


class Stack:
    """An exam's scanned `pages`, in the order scanned, each with its standing.

    It follows the store's corrections, or those in `history`. With `only`, it has just that
    student's pages, exactly as they stand in the whole stack, and reads few others.
    """

    def __init__(
        self,
        store: Store,
        papers: Sequence[Paper],
        history: list[Correction] | None = None,
        *,
        only: str | None = None,
    ) -> None:
        self._index = index_of(papers)
        self._papers: list[_ScannedPaper] = []
        self._by_sitter: dict[str, list[_ScannedPaper]] = {}
        if only is None:
            self.pages = _all_pages(store, papers)
        else:
            self.pages = _pages_of(store, related_papers(store.scans, self._index, only))
        self._arrange()
        if self.pages and (withdrawn := _withdrawn(store, history)):
            self._withdraw(withdrawn)
        if only is not None:
            self.pages = [page for page in self.pages if page.student == only]
            self._papers = [paper for paper in self._papers if paper.first.student == only]

    def _arrange(self) -> None:
        """Find the scan that counts for each page of each paper, and the student of each scan."""
        self._papers = _grouped(self.pages)
        self._by_sitter = {}
        for scanned in self._papers:
            self._read_claim(scanned)
            self._by_sitter.setdefault(scanned.sitter, []).append(scanned)
        # A paper whose id is also another's stays under its own number.
        owners = {
            scanned.paper.number: scanned.sitter
            for scanned in self._papers
            if len(self._by_sitter[scanned.sitter]) == 1
        }
        for page in self.pages:
            if page.paper and not page.is_withdrawn:
                page.student = owners.get(page.paper.number, page.paper.student)

    def _read_claim(self, scanned: _ScannedPaper) -> None:
        for page in scanned.pages.values():
            given = page.cells.get(ID_COLUMN)
            if given is not None:
                scanned.id_page = page
                if given:
                    scanned.claim = self._index.enrolled_as(given) or given
                return

    def _withdraw(self, withdrawn: Mapping[str, Withdraw]) -> None:
        """Set aside the scans that each withdrawal covers, which may let later ones count."""
        for page in self.pages:
            if withdrawal := withdrawn.get(page.student):
                page.is_withdrawn = page.number <= withdrawal.scans
        self._arrange()

    def waiting_columns(self) -> dict[str, set[str]]:
        """Return, for each student who has any, the columns that a person has still to type in."""
        found: dict[str, set[str]] = {}
        for page in self.pages:
            if columns := {place.column for place in page.waiting} - {ID_COLUMN}:
                found.setdefault(page.student, set()).update(columns)
        return found

    def pages_of(self, student: str, column: str) -> list[Page]:
        """Return the pages that count on which a student answers in a column, in printed order."""
        own = self._counting_by_student.get(student, [])
        return [page for page in own if any(place.column == column for place in page.places)]

    @cached_property
    def _counting_by_student(self) -> dict[str, list[Page]]:
        found: dict[str, list[Page]] = {}
        for page in sorted(self.pages, key=lambda page: page.page):
            if page.counts:
                found.setdefault(page.student, []).append(page)
        return found

    def rows(self) -> Iterator[tuple[int, Response]]:
        """Yield each page's answers, after the number of files loaded before it was scanned."""
        for page in self.pages:
            if page.paper and page.counts:
                cells = {column: text for column, text in page.cells.items() if column != ID_COLUMN}
                row = Response(
                    SOURCE, 0, page.student, page.paper.number, None, cells, has_code=True
                )
                yield page.loads, row

    def missing(self) -> Iterator[tuple[Page, list[int]]]:
        """Yield, for each paper that is scanned in part, one of its pages and those it lacks."""
        for scanned in self._papers:
            page = scanned.first
            printed = page.map.pages if page.map else ()
            if lacking := [number for number in printed if number not in scanned.pages]:
                yield page, lacking

    def findings(self) -> Iterator[Finding]:
        return (finding for _, finding in self.findings_by_page())

    def findings_by_page(self) -> Iterator[tuple[Page, Finding]]:
        """Yield each finding, after the scan on which it can be settled."""
        for page in self.pages:
            yield from _findings_on_page(page)
        for page, lacking in self.missing():
            yield _about(page, f"this paper has no scan of {pages_text(lacking)}: scan the rest")
        for scanned in self._papers:
            yield from _findings_on_paper(scanned)
            if scanned.id_page and (doubt := self._doubt_about_id(scanned, scanned.id_page)):
                yield _about(scanned.id_page, f"scan {scanned.id_page.number} {doubt}")

    def _doubt_about_id(self, scanned: _ScannedPaper, id_page: Page) -> str:
        """Return what is wrong with the id on an open paper, or an empty text."""
        if not scanned.claim:
            if not id_page.is_sat:
                return ""
            return "has no id, so it is marked under its number: type it on the scan's page"
        rivals = (other for other in self._by_sitter[scanned.claim] if other is not scanned)
        if rival := next(rivals, None):
            scans = [page.number for page in rival.pages.values()]
            return (
                f"has the id {scanned.claim}, and so has another paper, so it is marked under its "
                f"number: correct an id, or set aside the other's scans ({listed(scans)})"
            )
        is_confirmed = ID_COLUMN in id_page.notes
        if self._index.has_roster and not (is_confirmed or self._index.enrolled_as(scanned.claim)):
            return (
                f"has the id {scanned.claim}, which is not on the roster: correct or confirm it "
                "on the scan's page"
            )
        return ""


def _grouped(pages: Iterable[Page]) -> list[_ScannedPaper]:
    """Group pages by paper, and set each one's `repeats` and `is_sat`."""
    by_number: dict[int, _ScannedPaper] = {}
    for page in pages:
        page.repeats = None
        if page.paper and not page.is_set_aside:
            scanned = by_number.setdefault(page.paper.number, _ScannedPaper(page.paper, {}))
            if page.page in scanned.pages:
                page.repeats = scanned.pages[page.page]
            else:
                scanned.pages[page.page] = page
    for scanned in by_number.values():
        is_sat = any(page.shows_an_answer for page in scanned.pages.values())
        for page in scanned.pages.values():
            page.is_sat = is_sat
    return list(by_number.values())


def _about(page: Page, cause: str, column: str = "") -> tuple[Page, Finding]:
    return page, Finding(page.scan.file, str(page.scan.index), page.student, column, "", cause)


def _findings_on_page(page: Page) -> Iterator[tuple[Page, Finding]]:
    scan = f"scan {page.number}"
    if not (page.paper or page.is_set_aside or page.scan.cause == BLANK):
        cause = f"{scan} is unidentified, since {page.scan.cause}: assign it, or set it aside"
        yield _about(page, cause)
    if page.is_in_conflict:
        yield _about(page, f"on {scan}, {page.conflict}: set one aside")
    doubts = page.doubts
    handwritten = unchecked = 0
    for place in page.waiting:
        if place.column in page.scan.reads:
            unchecked += 1
        elif place.column in doubts:
            yield _about(page, f"on {scan}, {doubts[place.column]}: type it in", place.column)
        else:
            handwritten += 1
    if handwritten:
        yield _about(page, f"{scan} has {counted(handwritten, 'answer')} to type in")
    if unchecked:
        yield _about(page, f"{scan} has {counted(unchecked, 'box', 'boxes')} to check")


def _findings_on_paper(scanned: _ScannedPaper) -> Iterator[tuple[Page, Finding]]:
    first, pages = scanned.first, scanned.pages.values()
    if len({page.map.pages for page in pages if page.map}) > 1:
        yield _about(first, "this paper's scans are from two printings: set one's aside")
    if not any(page.is_sat or page.was_looked_at for page in pages):
        cause = (
            f"no answer is seen on the paper of scan {first.number}, so it scores 0: look at it, "
            "and set it aside if it was not used"
        )
        yield _about(first, cause)


def _withdrawn(store: Store, history: list[Correction] | None) -> dict[str, Withdraw]:
    return withdrawn_students(store.corrections() if history is None else history)


# The last stack that `current_stack` made, under all that it depends on.
_latest: dict[object, Stack] = {}


def current_stack(
    store: Store, papers: Sequence[Paper], history: list[Correction] | None = None
) -> Stack:
    """Return the whole stack, worked out again only if the exam has changed. Do not alter it."""
    withdrawals = tuple(_withdrawn(store, history).values())
    state = (store.path, store.exam, len(papers), withdrawals, store.scans.extent())
    stack = _latest.get(state)
    if stack is None:
        stack = Stack(store, papers, history)
        _latest.clear()
        _latest[state] = stack
    return stack


def pages_text(numbers: Sequence[int]) -> str:
    """Return words such as `page 2` or `pages 2 and 3`."""
    noun = "pages" if len(numbers) > 1 else "page"
    return f"{noun} {listed(numbers)}"
