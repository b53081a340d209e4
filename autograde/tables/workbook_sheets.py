"""What the formats with several sheets share: the choice of one, and the text of a number."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from autograde.tables import model
from autograde.tables.model import (
    Formatted,
    HeaderScore,
    Row,
    Table,
    checked_row,
    find_header,
    over_limit,
)

# Text that a number format shows as it stands.
_LITERAL = re.compile(r'"[^"]*"|\\.')


class Sheet(NamedTuple):
    """A sheet's title, and its rows that are not empty."""

    title: str
    rows: Iterable[Row]


class _Candidate(NamedTuple):
    position: int
    score: int
    has_rows: bool
    header_index: int
    width: int


def best_sheet(
    name: str,
    sheets: Sequence[Sheet],
    score: HeaderScore,
    whole: Callable[[int], list[Row]] | None = None,
    *,
    may_run_on: bool = False,
) -> Table:
    """The sheet with the most known headers. Another that may matter becomes a doubt.

    `whole` reads the sheet at a position, where its `rows` can be gone through only once.
    With `may_run_on`, a later sheet with no header may be the rest of the one that is read.
    """
    candidates = []
    for position, sheet in enumerate(sheets):
        head = list(islice(sheet.rows, model.HEADER_SEARCH_ROWS))
        _check_length(head, name)
        best, index = find_header([_texts(row) for row in head], score)
        width = len(head[index].cells) if head else 0
        candidates.append(_Candidate(position, best, len(head) > index + 1, index, width))
    chosen = max(candidates, key=lambda candidate: (candidate.score, candidate.has_rows))

    def is_rival(other: _Candidate) -> bool:
        if other.position > chosen.position and may_run_on and other.width == chosen.width:
            return True
        has_id_and_answers = other.score > model.MAX_COLUMNS + 1
        return other.has_rows and (other.score == chosen.score > 0 or has_id_and_answers)

    doubts = [
        f"the sheet '{sheets[chosen.position].title}' was read and "
        f"'{sheets[other.position].title}', which looks like it, was not: "
        "save that one as a file of its own"
        for other in candidates
        if other is not chosen and is_rival(other)
    ]
    rows = whole(chosen.position) if whole else list(sheets[chosen.position].rows)
    _check_length(rows, name)
    header = _texts(rows[chosen.header_index]) if rows else []
    body = [checked_row(*row) for row in rows[chosen.header_index + 1 :]]
    formatted: dict[tuple[int, int], str] = {}
    for index, row in enumerate(body):
        cells = enumerate(row.cells)
        if shown := {(row.line, n): cell.shown for n, cell in cells if isinstance(cell, Formatted)}:
            formatted |= shown
            body[index] = row._replace(cells=[text and str(text) for text in row.cells])
    return replace(model.filled_out(name, header, body, doubts), formatted=formatted)


def _check_length(rows: Sequence[Row], name: str) -> None:
    """Refuse rows whose text, taken together, is past the limit.

    A workbook stores a text once, however many cells show it.
    """
    length = sum(sum(map(len, filter(None, row.cells))) for row in rows)
    if length > model.MAX_UNPACKED_BYTES:
        raise over_limit(name, model.MAX_UNPACKED_BYTES, "bytes when unpacked")


def _texts(row: Row) -> list[str]:
    return [str(cell or "") for cell in row.cells]


def trimmed(cells: list[str]) -> list[str]:
    """The cells without the empty ones at the end."""
    while cells and not cells[-1]:
        cells.pop()
    return cells


def number_text(value: float, number_format: str) -> str:
    """A number in full, with the leading zeros that a format such as `00000` shows."""
    if "%" in _LITERAL.sub("", number_format):
        return Formatted(number_text(value, ""), f"{100 * value:.12g}%")
    if abs(value) >= 10**15:
        # A spreadsheet keeps only fifteen digits, so this must not pass for an exact id.
        return f"{value:.14E}"
    if value == int(value):
        is_padded = re.fullmatch("0+", number_format) and value >= 0
        return str(int(value)).zfill(len(number_format) if is_padded else 0)
    return f"{value:.15g}"


class Tally:
    """Counts a file's rows and cells before they are made, and refuses it past the limits."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._rows = self._cells = 0

    def check_width(self, columns: int) -> None:
        if columns > model.MAX_COLUMNS:
            raise over_limit(self._name, model.MAX_COLUMNS, "columns")

    def add(self, rows: int, cells: int) -> None:
        self._rows += rows
        self._cells += cells
        if self._rows > model.MAX_ROWS:
            raise over_limit(self._name, model.MAX_ROWS, "rows")
        if self._cells > model.MAX_CELLS:
            raise over_limit(self._name, model.MAX_CELLS, "cells")
