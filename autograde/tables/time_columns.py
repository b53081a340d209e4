"""Which columns of a table say when a row was submitted."""

import re
from collections.abc import Collection
from itertools import islice

from autograde.errors import quote
from autograde.tables import vocabulary
from autograde.tables.model import Row, Table
from autograde.tables.vocabulary import column_headed

_SAMPLED_CELLS = 50
_LONGEST_TIME = 100
_DATE = re.compile(
    r"(?<![\d./-])(\d{4}([./-])\d\d?\2\d\d?|\d\d?([./-])\d\d?\3(\d{4}|\d\d))(?![\d./])"
    r"|\d\d?\W{1,2}(de )?[^\W\d]{3,}\W{1,2}(de )?20\d\d|[^\W\d]{3,}\W{1,2}\d\d?\W{1,2}20\d\d"
    r"|20\d\d[年년] ?\d\d?[月월]|20\d{6}T\d{4}"
)
_CLOCK = re.compile(r"(?<![\w:])[012]?\d[:h][0-5]\d(?!\d)")
# A spreadsheet's day number with a time of day, or Unix time.
_COUNT = re.compile(r"[45]\d{4}[.,]\d+|1[6-9]\d{8}(\d{3})?")


def holds_times(table: Table, column: int) -> bool:
    """Whether most of a column's first cells look like dates or times, in any language."""
    filled = (cell for row in table.rows if (cell := row.cells[column]) and cell != "-")
    sample = list(islice(filled, _SAMPLED_CELLS))
    times = [
        cell
        for cell in sample
        if len(cell) <= _LONGEST_TIME
        and (_DATE.search(cell) or _CLOCK.search(cell) or _COUNT.fullmatch(cell))
    ]
    return bool(times) and 2 * len(times) >= len(sample)


class TimeColumns:
    """Where a table has the time of each row: in one column, or as a date and a time of day.

    `columns` is empty if no header says so.
    """

    def __init__(self, table: Table, taken: Collection[int], named: int | None = None) -> None:
        """Find the columns, unless the user has `named` one. Those in `taken` are passed over."""
        self._header = table.header
        free = [
            title if n not in taken and any(row.cells[n] for row in table.rows) else ""
            for n, title in enumerate(table.header)
        ]
        whole = column_headed(free, vocabulary.TIMESTAMPS) if named is None else named
        halves = [column_headed(free, vocabulary.DATES), column_headed(free, vocabulary.TIMES)]
        self.columns = [n for n in halves if n is not None] if whole is None else [whole]
        self._unknown: list[int] = []
        if whole is None and len(self.columns) < 2:
            others = (n for n in range(len(free)) if n not in taken and n not in self.columns)
            self._unknown = [n for n in others if holds_times(table, n)]

    def stamp(self, row: Row) -> str | None:
        """The row's time as it was written, or None if it has none.

        A time under an unknown header could be anything, such as a birthday. It is given with that
        header, and so puts no rows in order, but sends to review those whose order matters.
        """
        texts = [text for n in self.columns if (text := (row.cells[n] or "").strip("-"))]
        if len(texts) == 2:
            date, time = texts
            # A workbook's date has a time of midnight.
            return time if _DATE.search(time) else f"{date.removesuffix(' 00:00:00')} {time}"
        texts += [
            f"under {quote(self._header[n])}: {row.cells[n]}" for n in self._unknown if row.cells[n]
        ]
        return ", ".join(texts) or None
