"""From a page of a file to a scan: a stored picture, and what could be read on it."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from autograde.errors import ScanError
from autograde.exam.scans import BLANK, Scan, picture_path
from autograde.exam.store import Store, open_store
from autograde.files import replacing
from autograde.scan.alignment import find_sheet, is_blank, page_code
from autograde.scan.bubbles import read_marks
from autograde.scan.images import ScanFile

_QUALITY = 60
_NO_MARKERS = "it does not show the corner markers of just one page, unmirrored"


class PageBatch(NamedTuple):
    """Some pages of one file, each with its number from 1 and its digest."""

    path: Path
    name: str
    pages: Sequence[tuple[int, str]]


class PageOutcome(NamedTuple):
    """A scan, or the `fault` that stopped the page from being opened."""

    page: int
    scan: Scan | None
    fault: str = ""
    has_no_greys: bool = False


def read_batch(folder: Path, batch: PageBatch) -> list[PageOutcome]:
    outcomes = []
    with open_store(folder) as store, closing(ScanFile(batch.path)) as source:
        for index, digest in batch.pages:
            try:
                grey = source.page(index - 1)
            except ScanError as error:
                outcomes.append(PageOutcome(index, None, str(error)))
                continue
            scan, picture = _read(store, grey, Scan(digest, batch.name, index))
            with replacing(picture_path(folder, digest)) as draft:
                draft.write_bytes(
                    cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
                )
            sample = grey[::3, ::3]
            has_no_greys = bool(scan.sheet) and not np.any((sample > 60) & (sample < 200))
            outcomes.append(PageOutcome(index, scan, "", has_no_greys))
    return outcomes


def _read(store: Store, grey: Any, named: Scan) -> tuple[Scan, Any]:
    where = named.digest, named.file, named.index
    if min(grey.shape) < 100 or (sheet := find_sheet(grey)) is None:
        cause = BLANK if is_blank(grey) else _NO_MARKERS
        return Scan(*where, cause=cause), grey
    if (code := page_code(sheet)) is None:
        return Scan(*where, 0, True, "its code cannot be read"), sheet.image
    if not (number := store.scans.find_sheet(code)):
        return Scan(*where, 0, True, f"it is from another exam (paper {code.paper})"), sheet.image
    return Scan(
        *where, number, True, "", *read_marks(sheet, store.scans.sheet(number)[2])
    ), sheet.image
