"""Workbooks in a zip: Excel's, read as the text that their cells show, and OpenDocument's."""

import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from autograde.errors import TableError
from autograde.tables import model
from autograde.tables.model import HeaderScore, Row, Table, locked, over_limit
from autograde.tables.open_document import is_open_document, read_open_document
from autograde.tables.workbook_sheets import Sheet, Tally, best_sheet, number_text, trimmed

_ROW_TAGS = (b"<row", b"<table:table-row")
_CELL_TAGS = (b"<c ", b"<c>", b"<si>", b"<table:table-cell")
# No sheet of Excel's has more rows, even empty ones.
_LAST_ROW = 1_048_576
_ENCRYPTED_FLAG = 1


def read_workbook(data: bytes, name: str, score: HeaderScore) -> Table:
    """Read the likeliest sheet of an xlsx or ods file."""
    try:
        with warnings.catch_warnings(action="ignore"), ZipFile(BytesIO(data)) as archive:
            _check_archive(archive, name)
            if is_open_document(archive):
                return read_open_document(archive, name, score)
            return _read_excel(data, name, score)
    except (TableError, MemoryError):
        raise
    except Exception:  # openpyxl lets a damaged file raise almost any class
        raise TableError(
            f"{name} is not a readable xlsx or ods workbook: it is damaged, or another kind of "
            "file. Unpack it if it is a zip, or save it again as xlsx or CSV."
        ) from None


def _check_archive(archive: ZipFile, name: str) -> None:
    entries = archive.infolist()
    if any(entry.flag_bits & _ENCRYPTED_FLAG for entry in entries):
        raise locked(name)
    if sum(entry.file_size for entry in entries) > model.MAX_UNPACKED_BYTES:
        raise over_limit(name, model.MAX_UNPACKED_BYTES, "bytes when unpacked")
    tally = Tally(name)
    for entry in entries:
        with archive.open(entry) as part:
            while block := part.read(1 << 20):
                if b"<!ENTITY" in block:
                    raise TableError(f"{name} defines XML entities. Save it again as xlsx or CSV.")
                tally.add(sum(map(block.count, _ROW_TAGS)), sum(map(block.count, _CELL_TAGS)))


def _read_excel(data: bytes, name: str, score: HeaderScore) -> Table:
    from openpyxl import load_workbook

    sheets = load_workbook(BytesIO(data), read_only=True).worksheets

    def whole(position: int) -> list[Row]:
        rows = list(_rows(sheets[position], name))
        if not any(cell and cell.startswith("=") for row in rows for cell in row.cells):
            return rows
        saved = load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets[position]
        results = {row.line: row for row in _rows(saved, name)}
        return [_with_results(row, results.get(row.line)) for row in rows]

    heads = [Sheet(sheet.title, _rows(sheet, name)) for sheet in sheets]
    return best_sheet(name, heads, score, whole)


def _with_results(row: Row, results: Row | None) -> Row:
    """Return the row with each formula's saved result in its place.

    A formula that has none stays, so it is never a blank.
    """
    cells = list(row.cells)
    for column, result in enumerate(results.cells if results else ()):
        cells[column] = result or cells[column]
    return Row(row.line, cells)


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()
    tally = Tally(name)
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if line > _LAST_ROW:
            raise over_limit(name, model.MAX_ROWS, "rows")
        tally.add(0, len(cells) or 1)
        if texts := trimmed([_shown(cell) for cell in cells]):
            yield Row(line, texts)


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        # This is how Excel stores the first half of a Windows line break.
        return (value or "").replace("_x000D_", "").strip()
    if isinstance(value, date | time | timedelta | bool):
        return str(value)
    if not isinstance(value, int | float):
        return "=formula"
    return number_text(value, cell.number_format or "")
