"""Reading a stack of scanned worksheets, and what a person then does with its pages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from autograde.errors import FAILURES, Confirm, ExamError, ScanError, after, quote
from autograde.exam.assigned_reads import assignment
from autograde.exam.codes import find_paper
from autograde.exam.page_maps import ID_COLUMN, Place
from autograde.exam.scans import FOLDER, SET_ASIDE, Scan
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath
from autograde.parallel import Progress, in_order, no_progress
from autograde.parsing.typed_text import MAX_ANSWER_LENGTH
from autograde.remedies import Message, Remedy
from autograde.responses.paper_index import PaperIndex
from autograde.responses.read_boxes import count_boxes
from autograde.responses.scan_stack import Page, Stack, read_page
from autograde.tables.roster import Student, student_fault
from autograde.words import counted, listed
from autograde.workflow.scan_sources import GivenFile, Sources

if TYPE_CHECKING:
    from autograde.scan.page_reader import PageBatch

_BATCH_PAGES = 10
# With no more new pages than this, starting other processes costs more than it saves.
_MOST_PAGES_FOR_ONE_PROCESS = 20
_SCAN_LIBRARIES = ("cv2", "numpy", "pi_heif", "pypdfium2", "zxingcpp")


class ScannedPage(NamedTuple):
    """What became of one page of a file.

    `page` is its place in `file`, `scan` its number in the exam, and `sheet_page` the number that
    is printed on it. `status` is `read`, `review`, `duplicate` or `unidentified`, and `cause` says
    why. `to_type` counts its answers that a person has still to type in. Of its boxes of
    handwriting, those `accepted` count by themselves, and those `to_check` wait for a person.
    """

    file: str
    page: int
    student: str | None
    status: str
    scan: int
    paper: str | None
    sheet_page: int | None
    cause: str
    to_type: int
    accepted: int = 0
    to_check: int = 0

    @property
    def was_stored(self) -> bool:
        """Whether this very picture was stored before, so that it needs no attention."""
        return self.cause == _already_stored(self.scan)


def _already_stored(scan: int) -> str:
    return f"it is already stored, as scan {scan}"


@dataclass
class Scanned:
    """The result of scanning some files, and how the whole exam's scans now stand.

    `refused` says why each file or page that could not be opened was not. `missing` has the pages
    that each student still lacks, and `absent` the students who have none. Of the answers
    `to_type`, those `to_check` are handwriting that was read, and need only be confirmed.
    `accepted` counts the boxes of handwriting that need no person.
    """

    pages: list[ScannedPage] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    missing: dict[str, list[int]] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)
    to_type: int = 0
    notices: list[str] = field(default_factory=list)
    to_check: int = 0
    accepted: int = 0


def can_scan() -> bool:
    """Whether the scan extra is installed."""
    return all(map(find_spec, _SCAN_LIBRARIES))


def scan_files(
    folder: AnyPath, files: Sequence[AnyPath], *, jobs: int = 1, progress: Progress = no_progress
) -> Scanned:
    """Store every page of the files that is not stored yet. Folders and zips are looked into."""
    if not can_scan():
        raise ScanError(
            "scanning needs the scan extra. In autograde's own folder, run: pip install '.[scan]'"
        )
    folder, result = Path(folder), Scanned()
    with open_store(folder) as store, TemporaryDirectory() as scratch:
        if not store.exam.printing.scannable:
            raise ExamError(
                Message(f"{folder} was not printed for scanning. ", Remedy.MAKE_SCANNABLE)
            )
        (folder / FOLDER).mkdir(exist_ok=True)
        before = store.scans.count()
        given = list(Sources(Path(scratch), result.refused, result.notices).opened(files))
        batches = _new_batches(store, given)
        try:
            _store_batches(store, batches, jobs, result, progress)
        except FAILURES:
            stored = counted(store.scans.count() - before, "new page is", "new pages are")
            with after(f"{stored} stored", "Then scan the same files again for the rest."):
                raise
        with store.transaction(writes=False):
            _summarise(store, given, before, result)
    return result


def _new_batches(store: Store, given: Sequence[GivenFile]) -> list["PageBatch"]:
    """Split the pages that are not stored yet into batches. A file given twice is read once."""
    from autograde.scan.page_reader import PageBatch

    batches = []
    seen: set[str] = set()
    for path, label, name, digests in given:
        new = [
            (page, digest)
            for page, digest in digests.items()
            if digest not in seen and not store.scans.number_of(digest)
        ]
        seen.update(digests.values())
        for start in range(0, len(new), _BATCH_PAGES):
            batches.append(PageBatch(path, name, new[start : start + _BATCH_PAGES], label))
    return batches


def _store_batches(
    store: Store, batches: Sequence["PageBatch"], jobs: int, result: Scanned, progress: Progress
) -> None:
    """Read the batches and store each as it is done, so that a run that stops can be resumed.

    The sheets of one picture are in one batch, so either all of them are stored or none is.
    """
    from autograde.scan.page_reader import read_batch

    done, total = 0, sum(len(batch.pages) for batch in batches)
    workers = jobs if total > _MOST_PAGES_FOR_ONE_PROCESS else 1
    black_and_white: list[str] = []
    read = in_order(partial(read_batch, store.path.parent), batches, workers)
    for batch, outcomes in zip(batches, read, strict=True):
        with store.transaction():
            for outcome in outcomes:
                if outcome.scan:
                    store.scans.add(outcome.scan)
                else:
                    result.refused.append(f"{batch.label}, page {outcome.page}: {outcome.fault}")
                if outcome.has_no_greys:
                    black_and_white.append(batch.name)
        done += len(batch.pages)
        progress("Scanning", done, total)
    if names := list(dict.fromkeys(black_and_white)):
        result.notices.append(
            f"{listed(names, most=3)}: a black-and-white scan can lose faint marks "
            "without a trace. Scan in grey."
        )


def _summarise(store: Store, given: Sequence[GivenFile], before: int, result: Scanned) -> None:
    """Fill in the result. `before` is how many scans were stored before this run."""
    from autograde.scan.page_reader import sheet_digests

    papers = store.papers()
    stack = Stack(store, papers)
    by_digest = {page.scan.digest: page for page in stack.pages}
    seen: set[str] = set()
    for file in given:
        for index, digest in file.digests.items():
            for page in filter(None, map(by_digest.get, sheet_digests(digest))):
                was_stored = page.number <= before or digest in seen
                result.pages.append(_described(page, file.label, index, was_stored=was_stored))
            seen.add(digest)
    result.missing = {page.student: lacking for page, lacking in stack.missing()}
    scanned = {page.student for page in stack.pages if page.counts}
    enrolled = (paper.student for paper in papers if not paper.is_open)
    result.absent = [student for student in enrolled if student not in scanned]
    result.to_type = sum(len(page.waiting) for page in stack.pages)
    boxes = count_boxes(stack.pages)
    result.accepted, result.to_check = boxes.accepted, boxes.waiting


def _described(page: Page, file: str, index: int, *, was_stored: bool) -> ScannedPage:
    status, cause = _status_and_cause(page, was_stored=was_stored)
    boxes = count_boxes([page])
    return ScannedPage(
        file=file,
        page=index,
        student=page.student or None,
        status=status,
        scan=page.number,
        paper=page.paper.code if page.paper else None,
        sheet_page=page.page or None,
        cause=cause,
        to_type=len(page.waiting),
        accepted=boxes.accepted,
        to_check=boxes.waiting,
    )


def _status_and_cause(page: Page, *, was_stored: bool) -> tuple[str, str]:
    if not page.paper:
        return "unidentified", page.scan.cause
    if was_stored:
        return "duplicate", _already_stored(page.number) + _if_awaiting(page)
    if page.is_in_conflict:
        return "review", page.conflict
    if page.repeats:
        return "duplicate", f"it repeats {page.repeats.name}" + _if_awaiting(page.repeats)
    if doubts := page.scan.doubts:
        return "review", "; ".join(f"{column}: {cause}" for column, cause in doubts.items())
    return "read", ""


def _if_awaiting(page: Page) -> str:
    """Return words to follow a scan's name if a person has still to settle what it says."""
    unsure = page.scan.doubts.keys() | page.scan.reads.keys()
    awaits = page.is_in_conflict or any(place.column in unsure for place in page.waiting)
    return ", which awaits review" if awaits else ""


def _existing_page(store: Store, number: int) -> Page:
    page = read_page(store, number)
    if page is None:
        count = counted(store.scans.count(), "scan")
        raise ExamError(f"there is no scan {number}. This exam has {count}.")
    return page


def assign(
    folder: AnyPath, number: int, student: str, page: int, *, confirm: Confirm | None = None
) -> None:
    """Say whose page an unidentified scan is. It is read if it is aligned and has that layout.

    `student` is an id or a paper's code. `confirm` is told first if another scan already counts as
    that page.
    """
    with open_store(Path(folder)) as store, store.transaction():
        if _existing_page(store, number).scan.sheet:
            raise ExamError(
                f"scan {number} has a code that says whose it is. It can only be set aside."
            )
        papers = store.papers()
        scans = Stack(store, papers).pages
        sat = next((scan.paper for scan in scans if scan.paper and scan.student == student), None)
        paper = sat or find_paper(papers, student)
        printings = store.scans.printings_of(paper.number, page)
        if not printings:
            raise ExamError(f"paper {paper.code} has no page {page}. See the foot of the sheet.")
        same_page = (scan for scan in scans if scan.paper == paper and scan.page == page)
        rival = next((scan for scan in same_page if scan.counts), None)
        if confirm and rival and rival.number != number:
            doubt = (
                f"Page {page} of {rival.student} is already read, from {rival.name}. Only "
                f"the earlier of the two counts, which is scan {min(number, rival.number)}."
            )
            confirm([doubt])
        reading = _read_as(store, number, printings)
        sheet = reading.sheet if reading else printings[-1]
        store.scans.add_notes(number, assignment(sheet, reading) | {SET_ASIDE: ""})


def _read_as(store: Store, number: int, printings: Sequence[int]) -> Scan | None:
    """Read an unidentified scan as one of these sheets, if that can be done here."""
    # The scan as stored has nothing that was accepted by the key of an earlier assignment.
    scan = store.scans.scan(number)
    if not (scan and scan.is_aligned and can_scan()):
        return None
    from autograde.scan.page_reader import read_assigned

    return read_assigned(store, scan, printings)


def set_aside(folder: AnyPath, number: int, *, undo: bool = False) -> None:
    """Stop a scan from counting. A later scan of the same page then counts in its place."""
    with open_store(Path(folder)) as store, store.transaction():
        _existing_page(store, number)
        store.scans.add_notes(number, {SET_ASIDE: "" if undo else "yes"})


def type_in(
    folder: AnyPath,
    answers: Mapping[int, Mapping[str, str]],
    *,
    replaces: bool = True,
    confirm: Confirm | None = None,
) -> list[str]:
    """Store what a person read on some scans, by each one's number and then by column.

    Unless it `replaces`, it leaves what another has typed, and returns where the two differ.
    `confirm` is told first of any id that is not on the roster.
    """
    differences = []
    with open_store(Path(folder)) as store, store.transaction():
        pages = {number: page for number in answers if (page := read_page(store, number))}
        if confirm and (doubts := _unknown_ids(store, answers, pages.values())):
            confirm(doubts)
        for number, cells in answers.items():
            page = pages.get(number)
            _check_typed(number, page.places if page else (), cells)
            notes = page.notes if page else {}
            new = {}
            for column, text in cells.items():
                if text == notes.get(column):
                    continue
                if replaces or column not in notes:
                    new[column] = text
                else:
                    differences.append(f"scan {number}, {column}")
            store.scans.add_notes(number, new)
    return differences


def _check_typed(number: int, places: Sequence[Place], cells: Mapping[str, str]) -> None:
    """Refuse what cannot be stored as the answers on a scan that has these places."""
    columns = {place.column for place in places}
    for column, text in cells.items():
        if column not in columns or len(text) > MAX_ANSWER_LENGTH:
            raise ExamError(f"scan {number} has no such part, or the answer is too long.")
        if column == ID_COLUMN and text and (fault := student_fault(Student(text))):
            raise ExamError(f"that id cannot be used: {fault}.")


def _unknown_ids(
    store: Store, answers: Mapping[int, Mapping[str, str]], pages: Iterable[Page]
) -> list[str]:
    """Return a warning for each newly typed id that does not point to one student on the roster."""
    typed = {}
    for page in pages:
        given = answers[page.number].get(ID_COLUMN)
        if given and given != page.notes.get(ID_COLUMN):
            typed[page.number] = given
    if not typed:
        return []
    index = PaperIndex(store.papers())
    return [
        f"The id {quote(given)} on scan {number} is not on the roster, so its marks would go to "
        "a new student of that id."
        for number, given in typed.items()
        if index.has_roster and index.enrolled_as(given) is None
    ]
