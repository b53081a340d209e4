"""Noticing a file of answers that was given by mistake: the key, the marks, or a namesake."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from autograde.display.spreadsheets import key_cells
from autograde.exam.records import Response
from autograde.exam.store import Store
from autograde.words import counted

# Fewer rows than this may all be right to the letter without being a copy of the key.
_ROWS_OF_A_KEY = 5
# Fewer answers than this may equal their own marks by chance.
_CELLS_OF_MARKS = 6
_MARK = re.compile(r"-?[\d.]+")
# An edit seldom empties this many cells.
_MANY_CLEARED = 10


def is_the_key(path: Path, rows: Sequence[Response], store: Store) -> bool:
    """Whether a file is a copy of `key.csv`. A short one must also have "key" in its name."""
    if not rows:
        return False
    if len(rows) < _ROWS_OF_A_KEY and "key" not in path.stem.lower():
        return False
    return all(_is_a_key_row(row, store) for row in rows)


def _is_a_key_row(row: Response, store: Store) -> bool:
    """Whether a row is its paper's key to the letter, as that now stands or as it was issued."""
    if row.paper is None or row.is_drawn:
        return False
    # key.csv has an apostrophe before any answer that a spreadsheet would take for a formula.
    given = {column: text.removeprefix("'") for column, text in row.cells.items() if text}
    as_it_stands, as_issued = None, ()
    for revisions in (as_it_stands, as_issued):
        cells: dict[str, str] = {}
        for posed, key in store.keys(row.paper, revisions):
            cells |= key_cells(posed, key)
        if given == {column: text for column, text in cells.items() if text}:
            return True
    return False


def is_the_marks(rows: Sequence[Response], store: Store) -> bool:
    """Whether every cell is the mark that `grades.csv` has there, whatever the other headers."""
    given = _answers(rows)
    texts = set(given.values())
    path = store.path.with_name("grades.csv")
    if len(given) < _CELLS_OF_MARKS or len(texts) == 1 or not path.is_file():
        return False
    if not all(_MARK.fullmatch(text) for text in texts):
        return False
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        marks = {row.get("student"): row for row in csv.DictReader(file)}
    return all(
        marks.get(student, {}).get(column) == text for (student, column), text in given.items()
    )


def why_another_file(earlier: Sequence[Response], rows: Sequence[Response]) -> str:
    """Return why the rows do not look like an edit of the `earlier` ones, or "" if they do."""
    before, after = set(_answers(earlier)), set(_answers(rows))
    cells = {(row.student, column) for row in rows for column in row.cells}
    cleared = Counter(column for _, column in (before - after) & cells)
    if clears_too_much(cleared, held=Counter(column for _, column in before)):
        return f"its empty cells clear {counted(cleared.total(), 'stored answer')}"
    is_any_row_kept = not _contents(earlier).isdisjoint(_contents(rows))
    if before and after and before.isdisjoint(after) and not is_any_row_kept:
        return "the two have nothing in common"
    return ""


def clears_too_much(cleared: Counter[str], held: Counter[str]) -> bool:
    """Whether a file empties more of the cells that it `held` than an edit would, by column."""
    clears_half_a_column = any(
        count > 1 and 2 * count >= held[column] for column, count in cleared.items()
    )
    return clears_half_a_column or cleared.total() >= _MANY_CLEARED


def _answers(rows: Sequence[Response]) -> dict[tuple[str, str], str]:
    """Return every answer that is not blank, by its student and column."""
    return {
        (row.student, column): text for row in rows for column, text in row.cells.items() if text
    }


def _contents(rows: Sequence[Response]) -> set[frozenset[tuple[str, str]]]:
    """Return the answers of each row, whoever's they are.

    A row that is in review keeps its paper code among its cells, and that is left out.
    """
    return {
        frozenset((name, text) for name, text in row.cells.items() if text and name != "paper")
        for row in rows
    }
