"""Turning a page of a file into a scan: a stored picture, and what could be read on it."""

from collections.abc import Collection, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from msgspec.structs import replace

from autograde.errors import ScanError
from autograde.exam.page_maps import ID_COLUMN
from autograde.exam.scans import BLANK, Scan, picture_path
from autograde.exam.store import Store, open_store
from autograde.files import replacing
from autograde.scan.acceptance import with_handwriting
from autograde.scan.alignment import AlignedPage, is_blank, page_code, pixels_of, squared
from autograde.scan.bubbles import read_fills
from autograde.scan.cut_pages import CutSheet
from autograde.scan.images import ScanFile
from autograde.scan.markers import CORNERS, ENOUGH, MOST_SHEETS, SheetMarkers
from autograde.scan.outlines import has_layout, unseen
from autograde.scan.sheet_search import sheets_on

_JPEG_QUALITY = 60
# A scan is black and white if, of every third pixel, none lies between these greys.
_SAMPLE_STEP = 3
_NEARLY_BLACK, _NEARLY_WHITE = 60, 200
_NO_MARKERS = "it does not show enough of a page and its corner markers"
_NO_CODE = "its code cannot be read"
_CUT_OFF = "its place is cut off or hidden"
_NOT_ALIGNED = "the page is cut short, and cannot be aligned"


class PageBatch(NamedTuple):
    """Some pages of one file, each with its number from 1 and its digest.

    The file is read at `path`, stored as `name`, and called `label` in messages.
    """

    path: Path
    name: str
    pages: Sequence[tuple[int, str]]
    label: str = ""


class PageOutcome(NamedTuple):
    """The scan of one sheet on a page, or the `fault` that stopped the page from being opened."""

    page: int
    scan: Scan | None
    fault: str = ""
    has_no_greys: bool = False


def sheet_digests(digest: str) -> list[str]:
    """Return the digests for the sheets in one picture. The first has the picture's own."""
    return [digest, *(f"{digest}-{number}" for number in range(2, MOST_SHEETS + 1))]


def read_batch(folder: Path, batch: PageBatch) -> list[PageOutcome]:
    """Read some pages and save their pictures in an exam's folder. The caller stores the scans."""
    outcomes = []
    with open_store(folder) as store, closing(ScanFile(batch.path)) as source:
        for number, digest in batch.pages:
            try:
                grey, sheets = sheets_on(source, number - 1)
            except ScanError as error:
                outcomes.append(PageOutcome(number, None, error.message))
                continue
            scans = [Scan(own, batch.name, number) for own in sheet_digests(digest)]
            pairs = zip(sheets, scans, strict=False)
            found = [_read_sheet(store, grey, each, scan, len(sheets)) for each, scan in pairs]
            if not found:
                found = [(replace(scans[0], cause=BLANK if is_blank(grey) else _NO_MARKERS), grey)]
            for scan, picture in found:
                _save(picture, picture_path(folder, scan.digest))
                has_no_greys = bool(scan.sheet) and _is_black_and_white(grey)
                outcomes.append(PageOutcome(number, scan, has_no_greys=has_no_greys))
    return outcomes


def _read_sheet(
    store: Store, grey: Any, markers: SheetMarkers, scan: Scan, sheet_count: int
) -> tuple[Scan, Any]:
    """Return `scan` with what one of a picture's sheets says, and the picture to keep of it."""
    if len(markers.corners) < ENOUGH:
        return _read_cut_sheet(store, grey, markers, scan, sheet_count)
    sheet = squared(grey, markers)
    scan = _identified(store, sheet, replace(scan, is_aligned=True))
    if not scan.sheet:
        return scan, sheet.image
    hidden = set()
    if len(markers.corners) < CORNERS:
        # What hides a marker may hide handwriting too, which would then look like an empty box.
        places = store.scans.sheet(scan.sheet).map.places
        hidden = unseen(sheet, [place for place in places if place.cells])
    return _cut_off(_read(store, sheet, scan), hidden), sheet.image


def _read_cut_sheet(
    store: Store, grey: Any, markers: SheetMarkers, scan: Scan, sheet_count: int
) -> tuple[Scan, Any]:
    cut = CutSheet(grey, markers)
    rough = cut.squared()
    # A person who is shown several sheets could type in the answers on the wrong one.
    unaligned = grey if sheet_count == 1 else rough.image
    if not cut.is_mostly_shown:
        return replace(scan, cause=_NO_MARKERS), unaligned
    scan = _identified(store, rough, scan)
    if not scan.sheet:
        return scan, unaligned
    page = store.scans.sheet(scan.sheet).map
    fitted = cut.fit(rough, page)
    if fitted is None:
        doubts = {place.column: _NOT_ALIGNED for place in page.places}
        return replace(scan, doubts=doubts), unaligned
    sheet, columns = fitted
    return _cut_off(_read(store, sheet, replace(scan, is_aligned=True)), columns), sheet.image


def _identified(store: Store, sheet: AlignedPage, scan: Scan) -> Scan:
    """Return `scan` with its sheet's number, or with the cause if that is not one of ours."""
    code = page_code(sheet)
    if code is None:
        return replace(scan, cause=_NO_CODE)
    number = store.scans.find_sheet(code)
    if not number:
        return replace(scan, cause=f"it is from another exam (paper {code.paper})")
    return replace(scan, sheet=number)


def _read(store: Store, sheet: AlignedPage, scan: Scan) -> Scan:
    """Return an identified `scan` with what its sheet says."""
    fills = read_fills(sheet, store.scans.sheet(scan.sheet).map)
    scan = replace(scan, cells=fills.cells, doubts=fills.doubts, written=fills.written)
    return with_handwriting(store, sheet, scan)


def _cut_off(scan: Scan, columns: Collection[str]) -> Scan:
    """Return `scan` with these columns left to a person, whatever was read in their places."""
    return replace(
        scan,
        cells={column: text for column, text in scan.cells.items() if column not in columns},
        reads={column: read for column, read in scan.reads.items() if column not in columns},
        doubts=scan.doubts | dict.fromkeys(sorted(columns), _CUT_OFF),
    )


def read_assigned(store: Store, scan: Scan, printings: Sequence[int]) -> Scan | None:
    """Read the kept picture of a squared-up scan as the latest of these sheets that it looks like.

    `scan` is as it was stored. The result is None if it has the layout of none of them, or if its
    code says that it is another exam's.
    """
    path = picture_path(store.path.parent, scan.digest)
    if scan.cause != _NO_CODE or not path.is_file():
        return None
    try:
        with closing(ScanFile(path)) as source:
            image = source.page(0)
    except ScanError:
        return None
    for number in reversed(printings):
        page = store.scans.sheet(number).map
        sheet = AlignedPage(page.size, image)
        if image.shape[::-1] == pixels_of(page.size) and has_layout(sheet, page):
            read = _read(store, sheet, replace(scan, sheet=number))
            # An id could give the page to someone other than whom it was assigned to.
            cells = {column: text for column, text in read.cells.items() if column != ID_COLUMN}
            return replace(read, cells=cells)
    return None


def _save(picture: Any, path: Path) -> None:
    _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
    with replacing(path) as draft:
        draft.write_bytes(jpeg.tobytes())


def _is_black_and_white(grey: Any) -> bool:
    sample = grey[::_SAMPLE_STEP, ::_SAMPLE_STEP]
    return not np.any((sample > _NEARLY_BLACK) & (sample < _NEARLY_WHITE))
