"""Writing CSV files for spreadsheets, in which a name or an answer can never become a formula."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import StringIO
from pathlib import Path

from autograde.files import replacing

_PLAIN_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")
_FORMULA_STARTS = frozenset("=+-@\t\r")


def guarded(text: str) -> str:
    """Return the text, behind an apostrophe if a spreadsheet would otherwise run it."""
    if text[:1] in _FORMULA_STARTS and not _PLAIN_NUMBER.fullmatch(text):
        return "'" + text
    return text


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    """Return a whole table as text, for a download."""
    text = StringIO()
    csv.writer(text).writerows(map(guarded, row) for row in rows)
    return text.getvalue()


@contextmanager
def csv_rows(path: Path, *, quote_all: bool = False) -> Iterator[Callable[[Iterable[str]], object]]:
    """Give a function that writes one row. The file appears only when the block ends well."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
        yield lambda row: writer.writerow(map(guarded, row))


def write_csv(path: Path, rows: Iterable[Sequence[str]], *, quote_all: bool = False) -> None:
    """Write a whole table. The file appears only once it is complete."""
    with csv_rows(path, quote_all=quote_all) as write:
        for row in rows:
            write(row)
