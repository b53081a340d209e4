"""Opening a table. Its format is told from its contents, since names often mislead."""

import re
from pathlib import Path

from autograde.errors import TableError, quote, suggest
from autograde.remedies import Message, Remedy
from autograde.tables import model
from autograde.tables.delimited import read_delimited
from autograde.tables.html_table import is_markup, read_html
from autograde.tables.json_table import read_json
from autograde.tables.model import HeaderScore, Table, header_key, over_limit
from autograde.tables.old_workbook import read_old_workbook
from autograde.tables.text_encoding import decode
from autograde.tables.workbook import read_workbook

_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"))


def read_table(path: Path, score: HeaderScore, encoding: str | None = None) -> Table:
    """Read a file in any of the formats. `score` tells its header from the other rows."""
    name = str(path)
    with path.open("rb") as file:
        data = file.read(model.MAX_FILE_BYTES + 1)
    if len(data) > model.MAX_FILE_BYTES:
        raise over_limit(name, model.MAX_FILE_BYTES, "bytes")
    if data.startswith(b"PK\x03\x04"):
        table = read_workbook(data, name, score)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        table = read_old_workbook(data, name, score)
    else:
        text, guessed = decode(data, name, encoding)
        if text[:2000].rstrip("\0").count("\0") > 4 or data.startswith((b"%PDF", b"\x1f\x8b")):
            raise TableError(
                f"{name} is damaged or not a table. "
                "Give a CSV, TSV, xlsx, xls, ods, HTML or JSON file."
            )
        is_json = re.match(r'\s*(\[\s*[\[{\]]|\{\s*["}])', text) or path.suffix == ".json"
        if is_json and text.lstrip()[:1] in ("[", "{"):
            table = read_json(text, name)
        elif is_markup(text):
            table = read_html(text, name, score)
        else:
            table = read_delimited(text, name, score)
        if guessed:
            table.notices.append(
                Message(
                    f"{name} is not UTF-8, so it was read as Windows-1252. "
                    f"If names or signs come out wrong, give ",
                    Remedy.ENCODING,
                    ".",
                )
            )
    if not table.header:
        raise TableError(f"{name} is empty. It needs a header row, then a row for each student.")
    # Files that were pasted together repeat their header.
    table.rows = [row for row in table.rows if row.cells != table.header]
    return table


def column_named(table: Table, wanted: str) -> int:
    """The position of the column that the user named."""
    for tidy in (str.strip, header_key):
        found = [n for n, title in enumerate(table.header) if tidy(title) == tidy(wanted)]
        if len(found) > 1:
            raise TableError(f"{table.name} has two columns called {quote(wanted)}. Rename one.")
        if found:
            return found[0]
    titles = [title[:40] for title in table.header[:30]]
    raise TableError(f"{table.name} has no column {quote(wanted)}. {suggest(wanted, titles)}")


def unguarded(cell: str | None) -> str:
    """A name or id without the wrapping that keeps it text in a spreadsheet."""
    text = " ".join((cell or "").translate(_INVISIBLE).split())
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1].replace('""', '"')
    return text[1:] if re.match(r"'[=+\-@\d]", text) else text
