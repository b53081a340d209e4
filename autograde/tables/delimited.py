"""CSV and its relatives. The separator is the one that yields the most known headers."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from statistics import mode

from autograde.tables import model
from autograde.tables.model import HeaderScore, Row, Table, checked_row, find_header, over_limit

_SEPARATORS = ",;\t|"
# A row may have written answers in it, and Canvas puts the text of every variant into the header.
_QUOTED_LINES = 50_000
# Looking that far for a closing quote is slow, so a file where it keeps failing gets fewer lines.
_MANY_UNCLOSED, _FEW_QUOTED_LINES = 20, 200


def read_delimited(text: str, name: str, score: HeaderScore) -> Table:
    """Read text whose cells are parted by commas, semicolons, tabs or bars."""
    if max(text.count("\n"), text.count("\r")) > model.MAX_ROWS:
        raise over_limit(name, model.MAX_ROWS, "rows")
    if max(map(text.count, _SEPARATORS)) > model.MAX_CELLS:
        raise over_limit(name, model.MAX_CELLS, "cells")
    lines = re.split(r"\r*\n|\r", text.rstrip("\x1a\0"))

    def rank(separator: str) -> tuple[int, int, int]:
        head = [_texts(row) for row in islice(_records(lines, separator), model.HEADER_SEARCH_ROWS)]
        best, index = find_header(head, score)
        # A line inside a written answer can pass for a header, but only below the true one.
        has_id_and_answers = best > model.MAX_COLUMNS + 1
        earliness = model.HEADER_SEARCH_ROWS - index if has_id_and_answers else 0
        return earliness, best, (len(head[index]) if head else 0)

    separator = max(_SEPARATORS, key=rank)
    records = list(_records(lines, separator))
    if not records:
        return Table(name, [], [], [])
    _, index = find_header([_texts(row) for row in records[: model.HEADER_SEARCH_ROWS]], score)
    header, body = _texts(records[index]), records[index + 1 :]
    # Empty cells past the header are harmless only if most rows have them. On one row alone they
    # may be what an unquoted separator pushed there.
    usual = max(len(header), mode([len(row.cells) for row in body] or [0]))
    rows = []
    for line, cells, fault in body:
        if len(cells) > usual or any(cells[len(header) :]):
            fault = fault or (
                f"the row has {len(cells)} cells but the header has {len(header)}: "
                "put quotes round any cell that holds the separator"
            )
        rows.append(Row(line, cells, fault))
    return replace(model.filled_out(name, header, rows, []), has_semicolons=separator == ";")


def _texts(row: Row) -> list[str]:
    return [cell or "" for cell in row.cells[: model.MAX_COLUMNS + 1]]


def _records(lines: list[str], separator: str) -> Iterator[Row]:
    """The rows that are not empty. A quote that is never closed spoils only its own line."""
    index = unclosed = 0
    while index < len(lines):
        line, fault, used = lines[index], "", 1
        if '"' not in line:
            cells = line.split(separator)
        else:
            most = _QUOTED_LINES if unclosed < _MANY_UNCLOSED else _FEW_QUOTED_LINES
            cells, used, fault = _quoted_record(lines, index, separator, most)
            unclosed += used == 1 and line.count('"') % 2
        cells = [cell.strip() for cell in cells]
        if any(cells):
            is_long = used > 1 or len(line) > model.MAX_CELL_LENGTH
            yield checked_row(index + 1, cells, fault) if is_long else Row(index + 1, cells, fault)
        index += used


def _quoted_record(
    lines: list[str], start: int, separator: str, most: int
) -> tuple[list[str], int, str]:
    """The cells of the record at `start`, how many lines it takes, and its fault if it has one."""
    following = (lines[n] + "\n" for n in range(start, min(start + most, len(lines))))
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
    with suppress(csv.Error):
        cells = next(reader)
        if start == 0 or not _are_many_rows(lines[start : start + reader.line_num], separator):
            return cells, reader.line_num, ""
    line = lines[start]
    if line.count('"') % 2 == 0 and len(line) <= csv.field_size_limit():
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True)), 1, ""
    return line.split(separator), 1, 'a quote (") is opened and never closed: remove or close it'


def _are_many_rows(lines: list[str], separator: str) -> bool:
    """Whether the lines of a long record are rows between two stray quotes, and not prose."""
    if len(lines) <= _FEW_QUOTED_LINES:
        return False
    like_the_first = [line.count(separator) == lines[0].count(separator) for line in lines]
    return separator in lines[0] and 2 * sum(like_the_first) > len(lines)
