"""JSON as a table: a list of objects, one object a line, or an object keyed by student."""

import json
import re
from typing import Any

from autograde.errors import TableError
from autograde.tables import model
from autograde.tables.model import Row, Table, checked_row, over_limit

_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)


def read_json(text: str, name: str) -> Table:
    """Read JSON as a table, with nested keys joined by dots."""
    _check_size(text, name)
    records = _records(_documents(text, name))
    columns: dict[str, None] = {}
    flat = [_flatten(record) if isinstance(record, dict) else None for record in records]
    for cells in flat:
        columns.update(dict.fromkeys(cells or ()))
    if len(columns) * len(flat) > model.MAX_CELLS:
        raise over_limit(name, model.MAX_CELLS, "cells")
    rows = [
        Row(number, [None] * len(columns), "the record is not a JSON object")
        if cells is None
        else checked_row(number, [cells.get(column) for column in columns])
        for number, cells in enumerate(flat, 1)
    ]
    return model.filled_out(name, list(columns), rows, [])


def _check_size(text: str, name: str) -> None:
    if text.count(",") > model.MAX_CELLS:
        raise over_limit(name, model.MAX_CELLS, "cells")
    bare = _STRING.sub("", text)
    if bare.count("{") + bare.count("[") > 2 * model.MAX_ROWS:
        raise over_limit(name, model.MAX_ROWS, "rows")
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", bare):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > model.MAX_NESTING:
            raise TableError(
                f"{name} nests deeper than the limit of {model.MAX_NESTING} levels. "
                "Give a list of objects, one for each student."
            )


def _documents(text: str, name: str) -> list[Any]:
    # Numbers stay as they were written, so that ids and decimals lose nothing.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    documents, position, start = [], 0, re.compile(r"\S")
    while found := start.search(text, position):
        try:
            document, position = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            raise TableError(
                f"{name}, line {error.lineno}, column {error.colno}: not valid JSON "
                f"({error.msg}). Mend it there."
            ) from None
        documents.append(document)
    return documents


def _records(documents: list[Any]) -> list[Any]:
    if len(documents) > 1:
        return documents
    only = documents[0]
    if isinstance(only, list):
        return only
    lists = [v for v in only.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1:
        return lists[0]
    if only and all(isinstance(value, dict) for value in only.values()):
        return [{"student": student, **record} for student, record in only.items()]
    return [only]


def _flatten(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= _flatten(value, prefix if key == "answers" else f"{prefix}{key}.")
        elif isinstance(value, list):
            cells[prefix + key] = ", ".join(map(str, value)) or "none"
        else:
            cells[prefix + key] = "" if value is None else str(value).strip()
    return cells
