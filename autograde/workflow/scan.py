"""Reading a stack of scanned worksheets, and what a person then does with its pages."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from hashlib import file_digest
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from autograde.errors import FAILURES, Confirm, ExamError, ScanError, after, quote
from autograde.exam.codes import find_paper
from autograde.exam.page_maps import ID_COLUMN
from autograde.exam.records import Paper
from autograde.exam.scans import FOLDER, PAGE, SET_ASIDE
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath
from autograde.parallel import Progress, in_order, no_progress
from autograde.parsing.typed_text import MAX_ANSWER_LENGTH
from autograde.responses.scan_stack import Page, Stack, enrolled_as
from autograde.responses.student_matcher import Directory
from autograde.tables.roster import Student, student_fault
from autograde.words import counted, listed

if TYPE_CHECKING:
    from autograde.scan.page_reader import PageBatch

_BATCH = 10
_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff")


class ScannedPage(NamedTuple):
    """`page` is its place in `file`, `scan` its number here, and `sheet_page` its printed one."""

    file: str
    page: int
    student: str | None
    status: str
    scan: int
    paper: str | None
    sheet_page: int | None
    cause: str
    to_type: int


@dataclass
class Scanned:
    """`missing` has the pages that each student still lacks, and `absent` those who have none."""

    pages: list[ScannedPage] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    missing: dict[str, list[int]] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)
    to_type: int = 0
    notices: list[str] = field(default_factory=list)


def scan_files(
    folder: AnyPath, files: Sequence[AnyPath], *, jobs: int = 1, progress: Progress = no_progress
) -> Scanned:
    """Store every page of the files that is not stored yet. A folder stands for the scans in it."""
    if not all(map(find_spec, ("cv2", "numpy", "pypdfium2", "zxingcpp"))):
        raise ScanError(
            "scanning needs the scan extra. In autograde's own folder, run: pip install '.[scan]'"
        )
    from autograde.scan.page_reader import PageBatch

    folder, result = Path(folder), Scanned()
    with open_store(folder) as store:
        if not store.exam.printing.scannable:
            raise ExamError(
                f"{folder} was not printed for scanning. Build it with scannable = true."
            )
        (folder / FOLDER).mkdir(exist_ok=True)
        before, given, batches = store.scans.count(), list(_pages_of(files, result)), []
        seen: set[str] = set()
        for path, pages in given:
            new = [
                page for page in pages if page[1] not in seen and not store.scans.number_of(page[1])
            ]
            seen.update(digest for _, digest in new)
            name = path.name.encode(errors="replace").decode()
            batches += [
                PageBatch(path, name, new[n : n + _BATCH]) for n in range(0, len(new), _BATCH)
            ]
        workers = jobs if len(seen) > 2 * _BATCH else 1
        try:
            _store_batches(store, batches, workers, result, progress)
        except FAILURES:
            stored = counted(store.scans.count() - before, "new page is", "new pages are")
            with after(f"{stored} stored", "Then scan the same files again for the rest."):
                raise
        with store.transaction(writes=False):
            _summarise(store, given, before, result)
    return result


def _store_batches(
    store: Store, batches: Sequence["PageBatch"], workers: int, result: Scanned, progress: Progress
) -> None:
    from autograde.scan.page_reader import read_batch

    total = sum(len(batch.pages) for batch in batches)
    done, two_tone = 0, dict[str, None]()
    read = in_order(partial(read_batch, store.path.parent), batches, workers)
    for batch, outcomes in zip(batches, read, strict=True):
        with store.transaction():
            for index, found, fault, has_no_greys in outcomes:
                if found:
                    store.scans.add(found)
                else:
                    result.refused.append(f"{batch.path}, page {index}: {fault}")
                if has_no_greys:
                    two_tone[batch.name] = None
        done += len(outcomes)
        progress("Scanning", done, total)
    if two_tone:
        result.notices.append(
            f"{listed(list(two_tone), most=3)}: a black-and-white scan can lose faint marks "
            "without a trace. Scan in grey."
        )


def _pages_of(
    files: Sequence[AnyPath], result: Scanned
) -> Iterator[tuple[Path, list[tuple[int, str]]]]:
    from autograde.scan.images import ScanFile

    for given in map(Path, [files] if isinstance(files, str | Path) else files):
        inside = [given]
        if given.is_dir():
            found = [p for p in sorted(given.rglob("[!.]*")) if p.is_file()]
            inside = [path for path in found if path.suffix.lower() in _SUFFIXES]
            if others := [str(path) for path in found if path.suffix.lower() not in _SUFFIXES]:
                result.notices.append(
                    f"passed over {listed(others, most=5)}. Convert any scan to PDF or JPEG."
                )
        for path in inside:
            try:
                with closing(ScanFile(path)) as source, path.open("rb") as file:
                    digest = file_digest(file, "sha256").hexdigest()[:24]
                yield path, [(n, f"{digest}-{n}") for n in range(1, source.count + 1)]
            except ScanError as error:
                result.refused.append(f"{path}: {error}")
            except OSError as error:
                result.refused.append(f"{path}: {error.strerror}. Check the path.")


def _summarise(store: Store, given: list[Any], before: int, result: Scanned) -> None:
    papers = store.papers()
    stack = Stack(store, papers)
    by_digest, listed_already = {page.scan.digest: page for page in stack.pages}, set()
    for path, pages in given:
        for index, digest in pages:
            if page := by_digest.get(digest):
                status, cause = _status(page, page.number <= before or digest in listed_already)
                listed_already.add(digest)
                code = page.paper.code if page.paper else None
                result.pages.append(
                    ScannedPage(
                        str(path),
                        index,
                        page.student or None,
                        status,
                        page.number,
                        code,
                        page.page or None,
                        cause,
                        len(page.waiting),
                    )
                )
    result.missing = {page.student: lacking for page, lacking in stack.missing()}
    scanned = {page.student for page in stack.pages if page.counts}
    result.absent = [p.student for p in papers if not p.is_open and p.student not in scanned]
    result.to_type = sum(len(page.waiting) for page in stack.pages)


def _status(page: Page, was_stored: bool) -> tuple[str, str]:
    if not page.paper:
        return "unidentified", page.scan.cause
    if was_stored:
        return "duplicate", f"it is already stored, as scan {page.number}"
    if page.repeats:
        if page.is_in_conflict:
            return "review", page.conflict
        return "duplicate", f"it repeats {page.repeats.name}"
    doubts = [f"{column}: {cause}" for column, cause in page.scan.doubts.items()]
    return "review" if doubts else "read", "; ".join(doubts)


def _page(pages: Sequence[Page], number: int) -> Page:
    if not 1 <= number <= len(pages):
        raise ExamError(f"there is no scan {number}. This exam has {counted(len(pages), 'scan')}.")
    return pages[number - 1]


def assign(
    folder: AnyPath, number: int, student: str, page: int, *, confirm: Confirm | None = None
) -> None:
    """Say whose page an unidentified scan is. Its answers are then typed in from its picture.

    `confirm` is told first if another scan already counts as that page.
    """
    with open_store(Path(folder)) as store, store.transaction():
        papers = store.papers()
        pages = Stack(store, papers).pages
        if _page(pages, number).scan.sheet:
            raise ExamError(
                f"scan {number} has a code that says whose it is. It can only be set aside."
            )
        sat = next((p.paper for p in pages if p.paper and p.student == student), None)
        paper = sat or find_paper(papers, student)
        if not (printings := store.scans.printings_of(paper.number, page)):
            raise ExamError(f"paper {paper.code} has no page {page}. See the foot of the sheet.")
        rivals = [p for p in pages if p.counts and (p.paper, p.page) == (paper, page)]
        if confirm and rivals and rivals[0].number != number:
            doubt = (
                f"Page {page} of {rivals[0].student} is already read, from {rivals[0].name}. Only "
                f"the earlier of the two counts, which is scan {min(number, rivals[0].number)}."
            )
            confirm([doubt])
        store.scans.add_notes(number, {PAGE: str(printings[-1]), SET_ASIDE: ""})


def set_aside(folder: AnyPath, number: int, *, undo: bool = False) -> None:
    """Stop a scan from counting. A later scan of the same page then counts in its place."""
    with open_store(Path(folder)) as store, store.transaction():
        _page(Stack(store, store.papers()).pages, number)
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
    taken: list[str] = []
    with open_store(Path(folder)) as store, store.transaction():
        papers = store.papers()
        pages = {page.number: page for page in Stack(store, papers).pages}
        if confirm and (doubts := _unknown_ids(answers, pages, papers)):
            confirm(doubts)
        for number, cells in answers.items():
            known = {place.column for place in pages[number].places} if number in pages else set()
            for column, text in cells.items():
                if column not in known or len(text) > MAX_ANSWER_LENGTH:
                    raise ExamError(f"scan {number} has no such part, or the answer is too long.")
                if column == ID_COLUMN and text and (fault := student_fault(Student(text))):
                    raise ExamError(f"that id cannot be used: {fault}.")
            notes = pages[number].notes if cells else {}
            if not replaces:
                taken += [f"scan {number}, {c}" for c, t in cells.items() if notes.get(c, t) != t]
            new = {c: t for c, t in cells.items() if c not in notes or (replaces and notes[c] != t)}
            store.scans.add_notes(number, new)
    return taken


def _unknown_ids(
    answers: Mapping[int, Mapping[str, str]], pages: Mapping[int, Page], papers: Sequence[Paper]
) -> list[str]:
    """A warning for each newly typed id that does not point to one student on the roster."""
    typed = {
        number: cells[ID_COLUMN]
        for number, cells in answers.items()
        if number in pages
        and cells.get(ID_COLUMN) not in (None, "", pages[number].notes.get(ID_COLUMN))
    }
    if not typed or not (directory := Directory(papers)).has_roster:
        return []
    return [
        f"The id {quote(text)} on scan {number} is not on the roster, so its marks would go to "
        "a new student of that id."
        for number, text in typed.items()
        if enrolled_as(text, directory) is None
    ]
