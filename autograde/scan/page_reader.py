"""Turning a page of a file into a scan: a stored picture, and what could be read on it."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from msgspec.structs import replace

from autograde.errors import ScanError
from autograde.exam.scans import BLANK, Scan, picture_path
from autograde.exam.store import Store, open_store
from autograde.files import replacing
from autograde.scan.acceptance import with_handwriting
from autograde.scan.alignment import AlignedPage, find_sheet, is_blank, page_code
from autograde.scan.bubbles import read_fills
from autograde.scan.images import ScanFile

_JPEG_QUALITY = 60
# No sheet is looked for in a picture with a side of fewer pixels.
_SHORTEST_SIDE = 100
# A scan is black and white if, of every third pixel, none lies between these greys.
_SAMPLE_STEP = 3
_NEARLY_BLACK, _NEARLY_WHITE = 60, 200
_NO_MARKERS = "it does not show the corner markers of just one page, unmirrored"


class PageBatch(NamedTuple):
    """Some pages of one file, each with its number from 1 and its digest."""

    path: Path
    name: str
    pages: Sequence[tuple[int, str]]


class PageOutcome(NamedTuple):
    """A page's scan, or the `fault` that stopped the page from being opened."""

    page: int
    scan: Scan | None
    fault: str = ""
    has_no_greys: bool = False


def read_batch(folder: Path, batch: PageBatch) -> list[PageOutcome]:
    """Read some pages and save their pictures in an exam's folder. The caller stores the scans."""
    outcomes = []
    with open_store(folder) as store, closing(ScanFile(batch.path)) as source:
        for number, digest in batch.pages:
            try:
                grey = source.page(number - 1)
            except ScanError as error:
                outcomes.append(PageOutcome(number, None, error.message))
                continue
            scan = Scan(digest, batch.name, number)
            sheet = find_sheet(grey) if min(grey.shape) >= _SHORTEST_SIDE else None
            if sheet is None:
                scan = replace(scan, cause=BLANK if is_blank(grey) else _NO_MARKERS)
            else:
                scan = _read(store, sheet, replace(scan, is_aligned=True))
            _save(grey if sheet is None else sheet.image, picture_path(folder, digest))
            has_no_greys = bool(scan.sheet) and _is_black_and_white(grey)
            outcomes.append(PageOutcome(number, scan, has_no_greys=has_no_greys))
    return outcomes


def _read(store: Store, sheet: AlignedPage, scan: Scan) -> Scan:
    """Return `scan` with what its sheet says, or with the cause if that is not one of ours."""
    code = page_code(sheet)
    if code is None:
        return replace(scan, cause="its code cannot be read")
    number = store.scans.find_sheet(code)
    if not number:
        return replace(scan, cause=f"it is from another exam (paper {code.paper})")
    fills = read_fills(sheet, store.scans.sheet(number).map)
    scan = replace(
        scan, sheet=number, cells=fills.cells, doubts=fills.doubts, written=fills.written
    )
    return with_handwriting(store, sheet, scan)


def _save(picture: Any, path: Path) -> None:
    _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
    with replacing(path) as draft:
        draft.write_bytes(jpeg.tobytes())


def _is_black_and_white(grey: Any) -> bool:
    sample = grey[::_SAMPLE_STEP, ::_SAMPLE_STEP]
    return not np.any((sample > _NEARLY_BLACK) & (sample < _NEARLY_WHITE))
