"""Excel workbooks, read as the text that their cells show."""

import re
import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from autograde.errors import TableError
from autograde.tables import model
from autograde.tables.model import HeaderScore, Table, checked_row, find_header, over_limit


def read_workbook(data: bytes, name: str, score: HeaderScore) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):
            _check_archive(data, name)
            return _best_sheet(data, name, score)
    except (TableError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets a damaged file raise almost any class
        raise TableError(
            f"{name} is not a readable xlsx workbook ({type(error).__name__}). "
            "Unpack it if it is a zip, or save it again as xlsx or CSV."
        ) from None


def _check_archive(data: bytes, name: str) -> None:
    with ZipFile(BytesIO(data)) as archive:
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > model.MAX_UNPACKED_BYTES:
            raise over_limit(name, model.MAX_UNPACKED_BYTES, "bytes when unpacked")
        rows = cells = 0
        for entry in entries:
            with archive.open(entry) as part:
                while block := part.read(1 << 20):
                    if b"<!ENTITY" in block:
                        raise TableError(f"{name} defines XML entities. Save it again from Excel.")
                    rows += block.count(b"<row")
                    cells += block.count(b"<c ") + block.count(b"<c>") + block.count(b"<si>")
        if rows > model.MAX_ROWS:
            raise over_limit(name, model.MAX_ROWS, "rows")
        if cells > model.MAX_CELLS:
            raise over_limit(name, model.MAX_CELLS, "cells")


def _best_sheet(data: bytes, name: str, score: HeaderScore) -> Table:
    from openpyxl import load_workbook

    book = load_workbook(BytesIO(data), read_only=True)
    ranked = []
    for sheet in book.worksheets:
        head = list(islice(_rows(sheet, name), model.HEADER_SEARCH_ROWS))
        best, index = find_header([cells for _, cells in head], score)
        ranked.append((best, len(head) > index + 1, index, sheet))
    best, _, index, sheet = max(ranked, key=lambda entry: entry[:2])
    rows = list(_rows(sheet, name))[index:]
    if any(cell.startswith("=") for _, cells in rows for cell in cells):
        # A formula counts as its saved result. One that has none stays, so it is never a blank.
        saved = load_workbook(BytesIO(data), read_only=True, data_only=True)[sheet.title]
        results = dict(_rows(saved, name))
        for line, cells in rows:
            for column, result in enumerate(results.get(line, ())):
                cells[column] = result or cells[column]
    doubts = [
        f"the sheet '{sheet.title}' was read and '{other.title}', which looks like it, was not: "
        "save that one as a file of its own"
        for other_score, has_rows, _, other in ranked
        if other is not sheet and has_rows and other_score == best > 0
    ]
    header = rows[0][1] if rows else []
    return model.filled_out(name, header, [checked_row(*row) for row in rows[1:]], doubts)


def _rows(sheet: Any, name: str) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()
    total = 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        total += len(cells) or 1
        if total > model.MAX_CELLS:
            raise over_limit(name, model.MAX_CELLS, "cells")
        texts = [_shown(cell) for cell in cells]
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            yield line, texts


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return (value or "").strip()
    if isinstance(value, date | time | timedelta | bool):
        return str(value)
    if not isinstance(value, int | float):
        return "=formula"
    if abs(value) >= 10**15:
        # A spreadsheet keeps only fifteen digits, so this must not pass for an exact id.
        return f"{value:.14E}"
    if value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded and value >= 0 else 0)
    return f"{value:.15g}"
