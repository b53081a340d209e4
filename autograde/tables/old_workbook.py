"""Excel 97-2003 workbooks (.xls), read as the text that their cells show."""

import struct
from collections.abc import Iterator
from io import BytesIO, StringIO
from typing import TYPE_CHECKING

from autograde.errors import TableError
from autograde.tables.model import HeaderScore, Row, Table, locked
from autograde.tables.workbook_sheets import Sheet, Tally, best_sheet, number_text, trimmed

if TYPE_CHECKING:
    from xlrd import Book
    from xlrd.sheet import Cell

_TABLE_COUNT_OFFSET = 44
_SMALLEST_SECTOR = 512


def read_old_workbook(data: bytes, name: str, score: HeaderScore) -> Table:
    """Read the likeliest sheet of an xls file.

    Also refuses a locked xlsx workbook, which comes in the same kind of container.
    """
    try:
        return best_sheet(name, list(_sheets(_stream(data, name), name)), score)
    except (TableError, MemoryError):
        raise
    except Exception as error:  # a damaged file can raise almost any class
        if "encrypted" in str(error):
            raise locked(name) from None
        raise TableError(
            f"{name} is damaged, or is not an Excel workbook. Save it as xlsx or CSV."
        ) from None


def _stream(data: bytes, name: str) -> bytes:
    """The workbook in its container. xlrd could find it, but loops for ever on some damage."""
    import olefile

    # The container's header counts its tables of sectors, and olefile follows any count.
    [tables] = struct.unpack_from("<I", data, _TABLE_COUNT_OFFSET)
    if tables * _SMALLEST_SECTOR > len(data):
        raise EOFError
    with olefile.OleFileIO(BytesIO(data)) as container:
        if container.exists("EncryptedPackage"):
            raise locked(name)
        title = "Workbook" if container.exists("Workbook") else "Book"
        size = container.get_size(title)
        stream: bytes = container.openstream(title).read() if size <= len(data) else b""
    if len(stream) < size:
        raise EOFError
    return stream


def _sheets(stream: bytes, name: str) -> Iterator[Sheet]:
    import xlrd

    tally = Tally(name)
    with xlrd.open_workbook(
        file_contents=stream,
        logfile=StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
    ) as book:
        for position in range(book.nsheets):
            sheet = book.sheet_by_index(position)
            tally.add(sheet.nrows, sum(map(sheet.row_len, range(sheet.nrows))))
            rows = [
                Row(line, texts)
                for line, cells in enumerate(sheet.get_rows(), 1)
                if (texts := trimmed([_shown(cell, book) for cell in cells]))
            ]
            yield Sheet(sheet.name, rows)
            book.unload_sheet(position)


def _shown(cell: "Cell", book: "Book") -> str:
    import xlrd

    if isinstance(cell.value, str):
        return cell.value.strip()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[int(cell.value)]
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value))
    if cell.ctype == xlrd.XL_CELL_DATE:
        try:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        except OverflowError:
            return "#VALUE!"
        return str(moment.time() if 0 <= cell.value < 1 else moment)
    style = book.format_map.get(book.xf_list[cell.xf_index or 0].format_key)
    return number_text(cell.value, (style.format_str or "") if style else "")
