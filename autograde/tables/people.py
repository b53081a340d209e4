"""Which columns of a table say who a student is."""

import re
from collections.abc import Collection, Sequence

from autograde.tables import vocabulary
from autograde.tables.model import Row, Table, header_key
from autograde.tables.reading import unguarded
from autograde.tables.time_columns import holds_times
from autograde.tables.vocabulary import column_headed, columns_headed, is_among

_NUMBERS = (
    *vocabulary.STUDENT_NUMBERS,
    *vocabulary.CANDIDATE_NUMBERS,
    *vocabulary.SYSTEM_NUMBERS,
)
# In order of preference.
ID_HEADERS = (
    *vocabulary.STUDENT,
    *vocabulary.PLAIN_ID,
    *_NUMBERS,
    *vocabulary.USER_IDS,
    *vocabulary.LOGINS,
    *vocabulary.EMAILS,
    *vocabulary.DOCUMENT_NUMBERS,
)
FULL_NAMES = (*vocabulary.PLAIN_NAMES, *vocabulary.FULL_NAMES)
FIRST_NAMES = vocabulary.FIRST_NAMES
LAST_NAMES = vocabulary.LAST_NAMES
NAME_HEADERS = (*FULL_NAMES, *FIRST_NAMES, *LAST_NAMES)


def is_canvas(keys: Sequence[str]) -> bool:
    return "id" in keys and ("sis login id" in keys or {"student", "section"} <= set(keys))


def id_columns(header: Sequence[str]) -> list[int]:
    """The columns that may hold an id, going by their headers alone, the likeliest first."""
    not_ids: tuple[str, ...] = ()
    if columns_headed(header, vocabulary.PLAIN_ID):
        not_ids += vocabulary.STUDENT  # Beside an id, this column holds the name.
    if all(columns_headed(header, end) for end in (vocabulary.FORM_STARTS, vocabulary.FORM_ENDS)):
        not_ids = vocabulary.PLAIN_ID  # Microsoft Forms numbers its responses under this header.
    return [n for n in columns_headed(header, ID_HEADERS) if not is_among(header[n], not_ids)]


def id_columns_of(table: Table) -> list[int]:
    """The columns that may hold an id, less one that only numbers the rows or holds the names."""
    columns = id_columns(table.header)
    if len(columns) < 2 and not _is_form(table):
        return columns
    return [n for n in columns if not (_numbers_rows(table, n) or _holds_names(table, n))]


def _filled(table: Table, column: int) -> list[str]:
    return [cell for row in table.rows if (cell := row.cells[column])]


def _is_form(table: Table) -> bool:
    """Microsoft Forms in any language starts with a number, two times and an email address."""
    if len(table.header) < 5 or not (holds_times(table, 1) and holds_times(table, 2)):
        return False
    emails = _filled(table, 3)
    return bool(emails) and all(
        "@" in cell or is_among(cell, vocabulary.ANONYMOUS) for cell in emails
    )


def _numbers_rows(table: Table, column: int) -> bool:
    if not is_among(table.header[column], vocabulary.PLAIN_ID):
        return False
    if column == 0 and _is_form(table):
        return True
    cells = _filled(table, column)
    counts_up = bool(cells) and set(cells) == {str(number + 1) for number in range(len(cells))}
    return counts_up and _has_student_numbers(table)


def _has_student_numbers(table: Table) -> bool:
    """Whether some column of student numbers is filled in for everyone."""
    columns = columns_headed(table.header, _NUMBERS)
    return any(len(_filled(table, column)) == len(table.rows) for column in columns)


def _holds_names(table: Table, column: int) -> bool:
    if not is_among(table.header[column], vocabulary.STUDENT):
        return False
    cells = _filled(table, column)
    names = [cell for cell in cells if not re.search(r"[\d@]", cell)]
    if header_key(table.header[column]) == "student":
        # Our own tables go by this header, so it gives way only to plainer evidence.
        names = [name for name in names if " " in name] if _has_student_numbers(table) else []
    return 2 * len(names) > len(cells)


def clean_id(text: str, header: Sequence[str]) -> str:
    """An id without what a system adds: Brightspace's `#`, and Microsoft Forms' `anonymous`."""
    if header[-1].startswith("End-of-Line"):
        return text.removeprefix("#")
    if text.isalpha() and is_among(text, vocabulary.ANONYMOUS):
        return "" if columns_headed(header, vocabulary.FORM_ENDS) else text
    return text


class NameColumns:
    """Where a table has its students' names, whole or in pieces."""

    def __init__(self, header: Sequence[str], taken: Collection[int]) -> None:
        """The columns in `taken` hold something else, whatever their headers say."""
        free = ["" if n in taken else title for n, title in enumerate(header)]
        self._plain = column_headed(free, vocabulary.PLAIN_NAMES)
        self._whole = column_headed(free, (*vocabulary.FULL_NAMES, *vocabulary.STUDENT))
        self._first = column_headed(free, FIRST_NAMES)
        self._prefix = column_headed(free, vocabulary.NAME_PREFIXES)
        self._last = column_headed(free, LAST_NAMES)
        self._second_last = column_headed(free, vocabulary.SECOND_LAST_NAMES)

    def name(self, row: Row) -> str:
        def text(column: int | None) -> str:
            return "" if column is None else unguarded(row.cells[column])

        plain, first, last = text(self._plain), text(self._first), text(self._last)
        has_one_half = (self._first is None) != (self._last is None)
        if plain and (not has_one_half or _includes(plain, first or last)):
            return plain
        if self._first is None:
            first = plain
        elif self._last is None:
            last = plain
        pieces = (first, text(self._prefix), last, text(self._second_last))
        return text(self._whole) or " ".join(filter(None, pieces))


def _includes(name: str, half: str) -> bool:
    return set(header_key(half).split()) < set(header_key(name).split())
