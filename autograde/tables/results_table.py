"""Writing a table of results as CSV or as a workbook, by the file's extension."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TypeAlias

from autograde.errors import TableError
from autograde.files import replacing
from autograde.tables.csv_output import write_csv

# Only a `Decimal` is a number in a workbook, so an id such as 00123 keeps its zeros.
Cell: TypeAlias = str | Decimal

_LEAST_WIDTH, _MOST_WIDTH = 12, 40


def check_table_name(path: Path) -> None:
    """Refuse a file whose extension is of neither form."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise TableError(f"{path} is not a name for a table. End it with .csv or .xlsx.")


def write_table(path: Path, rows: Sequence[Sequence[Cell]]) -> None:
    """Write a header and its rows. No text in them can become a formula."""
    if path.suffix.lower() == ".xlsx":
        _write_workbook(path, rows)
    else:
        write_csv(path, ([str(cell) for cell in row] for row in rows))


def _write_workbook(path: Path, rows: Sequence[Sequence[Cell]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def cells(row: Iterable[Cell]) -> Iterable[object]:
        for value in row:
            if isinstance(value, str) and value:
                cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
                cell.data_type = "s"
                yield cell
            else:
                yield None if value == "" else value

    with replacing(path) as draft, draft.open("wb") as file:
        workbook = Workbook(write_only=True)
        sheet = workbook.create_sheet("Term")
        sheet.freeze_panes = "C2"
        for number, column in enumerate(zip(*rows, strict=True), 1):
            width = max(_LEAST_WIDTH, *(len(str(cell)) + 2 for cell in column))
            sheet.column_dimensions[get_column_letter(number)].width = min(width, _MOST_WIDTH)
        for row in rows:
            sheet.append(list(cells(row)))
        workbook.save(file)
