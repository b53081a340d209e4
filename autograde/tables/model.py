"""A table of text, whatever file it came from, and the limits on one."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeAlias

from autograde.errors import TableError

MAX_FILE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 10_000_000
MAX_CELL_LENGTH = 20_000
MAX_NESTING = 20
# How far down a file the header may be, counting rows that are not empty.
HEADER_SEARCH_ROWS = 30

# How many cells of a row are headers that the reader knows.
HeaderScore: TypeAlias = Callable[[Sequence[str]], int]


class Row(NamedTuple):
    """One row of a table, with its line in the file.

    A cell is None where the file says nothing at all. A row with a `fault` is not to be used.
    """

    line: int
    cells: Sequence[str | None]
    fault: str = ""


class Formatted(str):
    """A cell's plain text, where the cell shows more: a per cent sign, or line breaks."""

    shown: str

    def __new__(cls, text: str, shown: str) -> Self:
        cell = super().__new__(cls, text)
        cell.shown = shown
        return cell


@dataclass
class Table:
    """A header and the rows under it, all as text.

    `doubts` say what in the file was left unread and may matter. `formatted` has what each
    `Formatted` cell shows, by its line and position. A file that `has_semicolons` between its cells
    is from a spreadsheet that writes decimal commas.
    """

    name: str
    header: list[str]
    rows: list[Row]
    doubts: list[str]
    notices: list[str] = field(default_factory=list)
    formatted: dict[tuple[int, int], str] = field(default_factory=dict)
    has_semicolons: bool = False

    def shown(self, row: Row, position: int) -> str | None:
        """Return a cell as its author saw it."""
        return self.formatted.get((row.line, position), row.cells[position])


def header_key(text: str) -> str:
    """A header without its case, spacing and punctuation: `Q1 . N2` and `q1_n2` are `q1 n2`."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(re.findall(r"[^\W_]+", folded))


def find_header(rows: Sequence[Sequence[str]], score: HeaderScore) -> tuple[int, int]:
    """The best score among the first rows, and the index of the first row that has it."""
    scores = [score(row) for row in rows[:HEADER_SEARCH_ROWS]] or [0]
    return max(scores), scores.index(max(scores))


def over_limit(name: str, limit: int, what: str) -> TableError:
    """Return the refusal of a file that is too large."""
    return TableError(f"{name} is over the limit of {limit:,} {what}. Split it, or trim it.")


def locked(name: str) -> TableError:
    """Return the refusal of a file that has a password."""
    return TableError(f"{name} is locked with a password. Open it, and save a copy without one.")


def filled_out(name: str, header: list[str], rows: list[Row], doubts: list[str]) -> Table:
    """The table with every row as long as the header. Refuses one that this makes too large."""
    if len(header) > MAX_COLUMNS:
        raise over_limit(name, MAX_COLUMNS, "columns")
    if len(header) * len(rows) > MAX_CELLS:
        raise over_limit(name, MAX_CELLS, "cells")
    for index, row in enumerate(rows):
        if (lacking := len(header) - len(row.cells)) > 0:
            rows[index] = row._replace(cells=[*row.cells, *[""] * lacking])
    return Table(name, header, rows, doubts)


def checked_row(line: int, cells: Sequence[str | None], fault: str = "") -> Row:
    """The row, with a fault if a cell is past the limit on length."""
    if any(cell and len(cell) > MAX_CELL_LENGTH for cell in cells):
        fault = f"a cell is over the limit of {MAX_CELL_LENGTH:,} characters: shorten it"
        cells = [cell and cell[:MAX_CELL_LENGTH] for cell in cells]
    return Row(line, cells, fault)
