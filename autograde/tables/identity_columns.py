"""Which columns of a table say who a student is."""

import re
from collections.abc import Collection, Sequence

from autograde.tables import vocabulary
from autograde.tables.model import Row, Table, header_key
from autograde.tables.table_files import unguarded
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
    """Whether these headers, as `header_key` gives them, are those of Canvas's gradebook."""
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
    if _is_form(table):
        columns = [n for n in columns if n > 0]
    columns = [n for n in columns if not _holds_names(table, n)]
    return [n for n in columns if not _lacks_numbers(table, n)] or columns


def _filled(table: Table, column: int) -> list[str]:
    return [cell for row in table.rows if (cell := row.cells[column])]


def _is_form(table: Table) -> bool:
    """Whether the table is an export of Microsoft Forms.

    Microsoft Forms in any language starts with a number, two times and an email address.
    """
    number, started, completed, email, name = range(5)
    if len(table.header) <= name:
        return False
    if not (holds_times(table, started) and holds_times(table, completed)):
        return False
    numbers, emails = _filled(table, number), _filled(table, email)
    # Some responses may have been deleted.
    highest = 2 * len(table.rows) + 20
    is_counting = all(re.fullmatch("[0-9]{1,7}", n) and int(n) <= highest for n in numbers)
    if not (is_counting and is_among(table.header[number], vocabulary.PLAIN_ID)):
        return False
    return bool(emails) and all(
        "@" in cell or is_among(cell, vocabulary.ANONYMOUS) for cell in emails
    )


def _lacks_numbers(table: Table, column: int) -> bool:
    """Whether a header such as `RA`, which may be a student number's, heads only words."""
    cells = _filled(table, column)
    is_wordy = bool(cells) and all(map(str.isalpha, cells)) and len(set(cells)) < len(cells)
    return is_wordy and is_among(table.header[column], vocabulary.STUDENT_NUMBERS)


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

    def __init__(self, table: Table, taken: Collection[int]) -> None:
        """The columns in `taken` hold something else, whatever their headers say."""
        free = ["" if n in taken else title for n, title in enumerate(table.header)]
        self._plain = column_headed(free, vocabulary.PLAIN_NAMES)
        self._whole = column_headed(free, (*vocabulary.FULL_NAMES, *vocabulary.STUDENT))
        self._first = column_headed(free, FIRST_NAMES)
        self._prefix = column_headed(free, vocabulary.NAME_PREFIXES)
        self._last = column_headed(free, LAST_NAMES)
        self._second_last = column_headed(free, vocabulary.SECOND_LAST_NAMES)
        self._is_plain_whole = self._plain_is_whole(table)

    @property
    def columns(self) -> list[int]:
        """The columns that give the names, where every cell is filled in."""
        if self._plain is not None and self._is_plain_whole:
            return [self._plain]
        if self._whole is not None:
            return [self._whole]
        first = self._plain if self._first is None else self._first
        last = self._plain if self._last is None and self._first is not None else self._last
        return [n for n in (first, self._prefix, last, self._second_last) if n is not None]

    def _plain_is_whole(self, table: Table) -> bool:
        """Beside only a first or a last name, a plain `Name` is mostly the other half."""
        halves = [column for column in (self._first, self._last) if column is not None]
        if self._plain is None or len(halves) != 1:
            return True
        pairs = [(row.cells[self._plain] or "", row.cells[halves[0]] or "") for row in table.rows]
        if header_key(table.header[halves[0]]).endswith(" name"):
            # In English, a name of several words is whole, whatever stands beside it.
            whole = [name for name, _ in pairs if " " in name]
        else:
            whole = [name for name, half in pairs if _includes(name, half)]
        return 2 * len(whole) > len(pairs)

    def name(self, row: Row) -> str:
        """Return the whole name in a row, or an empty text."""

        def text(column: int | None) -> str:
            return "" if column is None else unguarded(row.cells[column])

        plain, first, last = text(self._plain), text(self._first), text(self._last)
        if plain and self._is_plain_whole:
            return plain
        if self._first is None:
            first = plain
        elif self._last is None:
            last = plain
        pieces = (first, text(self._prefix), last, text(self._second_last))
        return text(self._whole) or " ".join(filter(None, pieces))


def _includes(name: str, half: str) -> bool:
    return set(header_key(half).split()) < set(header_key(name).split())
