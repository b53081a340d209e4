"""Reading a class list, as written by hand or exported by a learning system."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from autograde.errors import TableError, quote
from autograde.remedies import Message, Remedy
from autograde.tables import identity_columns, vocabulary
from autograde.tables.model import Row, Table, header_key
from autograde.tables.table_files import column_named, read_table, unguarded
from autograde.tables.vocabulary import is_among

MAX_ID_LENGTH = 100
MAX_NAME_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Student:
    """A student on a roster.

    `identifiers` holds each id column of the roster under its own header.
    """

    id: str
    name: str = ""
    identifiers: dict[str, str] = field(default_factory=dict)


class LeftOut(NamedTuple):
    """A row that gives no student. `notice` is the roster's notice about it, if it has one."""

    line: int
    who: str
    why: str
    notice: str = ""


@dataclass(frozen=True)
class Roster:
    """The students that a class list gives, and what its reader noticed.

    `maxima` has, by header, what Canvas's row of possible points holds. `id_column` and
    `name_columns` are the headers that gave the ids and the names. `empty_ids` counts the empty
    cells of each column that could give the ids, the likeliest first. `lines` is by student id.
    `notice_of_choice` is the one of the `notices` that says which column was taken, if any does.
    """

    students: list[Student]
    notices: list[str]
    header: list[str] = field(default_factory=list)
    maxima: dict[str, str] = field(default_factory=dict)
    id_column: str = ""
    name_columns: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    empty_ids: dict[str, int] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    notice_of_choice: str = ""


def student_fault(student: Student) -> str:
    """Why this student cannot be given a paper, or an empty text."""
    if not student.id:
        return "there is no id"
    if len(student.id) > MAX_ID_LENGTH or len(student.name) > MAX_NAME_LENGTH:
        return (
            f"the id or name is over the limit ({MAX_ID_LENGTH} and {MAX_NAME_LENGTH} characters)"
        )
    if not student.id.isprintable():
        return "the id holds a character that cannot be printed"
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student.id):
        return f"a spreadsheet has rounded the id to {student.id}: export the roster again"
    return ""


def read_roster(path: Path, *, id_column: str | None = None, encoding: str | None = None) -> Roster:
    """The students in file order. A row that cannot be used is left out, with a notice."""
    known = (*identity_columns.ID_HEADERS, *identity_columns.NAME_HEADERS)

    def score(row: Sequence[str]) -> int:
        keys = {header_key(title) for title in row}
        is_named = {header_key(id_column)} & keys if id_column else set()
        return len({key for key in keys if is_among(key, known)} | is_named)

    table = read_table(path, score, encoding)
    keys = [header_key(title) for title in table.header]
    candidates = identity_columns.id_columns_of(table)
    if id_column:
        candidates = list(dict.fromkeys([column_named(table, id_column), *candidates]))
    elif not candidates:
        titles = ", ".join(quote(title, 20) for title in table.header[:8])
        raise TableError(
            Message(
                f"{table.name} has no id column; its first row has {titles}. "
                f"Add a header row such as id,name, or name the column with ",
                Remedy.ID_COLUMN,
                ".",
            )
        )
    rows = [row for row in table.rows if not _is_filler(row, keys)]
    notices = table.notices + [f"{table.name}: {doubt}." for doubt in table.doubts]
    fillers = [_filler(table, row) for row in table.rows if _is_filler(row, keys)]
    notices += [row.notice for row in fillers if row.notice]

    empty = {n: sum(not _id_in(table, row, n) for row in rows) for n in candidates}
    chosen = candidates[0] if id_column else min(candidates, key=empty.__getitem__)
    choice = ""
    if len(candidates) > 1 and not id_column:
        choice = _notice_of_choice(table, chosen, candidates)
        notices.append(choice)
    names = identity_columns.NameColumns(table, candidates)
    students, refused, lines = _students(table, rows, chosen, candidates, names)
    notices += [row.notice for row in refused]
    if not students:
        cause = notices[-1] if rows else "Add a row for each student under the header."
        raise TableError(f"{table.name} has no students. " + cause)
    return Roster(
        students,
        notices,
        table.header,
        _possible_points(table),
        id_column=table.header[chosen],
        name_columns=[table.header[column] for column in names.columns],
        left_out=sorted([row for row in fillers if row.who] + refused),
        empty_ids={table.header[column]: count for column, count in empty.items()},
        lines=lines,
        notice_of_choice=choice,
    )


def _filler(table: Table, row: Row) -> LeftOut:
    text = next((cell for cell in row.cells if cell and cell.strip()), "")
    if not is_among(row.cells[0] or "", vocabulary.TOTALS):
        return LeftOut(row.line, text, "it is not a student's row")
    notice = f"{_place(table, row)}: {quote(text)} is taken for a total; no paper."
    return LeftOut(row.line, text, "it is taken for a total", notice)


def _id_in(table: Table, row: Row, column: int) -> str:
    return identity_columns.clean_id(unguarded(row.cells[column]), table.header)


def _notice_of_choice(table: Table, chosen: int, candidates: Sequence[int]) -> str:
    likeliest = candidates[0]
    why = "" if chosen == likeliest else f", since '{table.header[likeliest]}' is empty for some"
    return Message(
        f"{table.name}: students go by the column '{table.header[chosen]}'{why}. "
        "Choose another with ",
        Remedy.ID_COLUMN,
        ".",
    )


def _students(
    table: Table,
    rows: Sequence[Row],
    chosen: int,
    id_columns: Sequence[int],
    names: identity_columns.NameColumns,
) -> tuple[list[Student], list[LeftOut], dict[str, int]]:
    """The students who can be given a paper, every other row, and each student's line."""
    left_out, lines = [], {}
    students: dict[str, Student] = {}
    for row in rows:
        identifiers = {table.header[n]: text for n in id_columns if (text := _id_in(table, row, n))}
        student = Student(_id_in(table, row, chosen), names.name(row), identifiers)
        fault = row.fault or student_fault(student)
        who = student.name or student.id
        if student.id in students and not fault:
            if students[student.id].name == student.name:
                why = f"{student.id} is listed twice"
                notice = f"{_place(table, row)}: {why}; one paper."
                left_out.append(LeftOut(row.line, who, why, notice))
                continue
            fault = f"the id {student.id} already belongs to {quote(students[student.id].name)}"
        if fault:
            notice = Message(
                f"{_place(table, row)}: no paper for {quote(who or 'this row')}, because {fault}. ",
                "Mend the row, ",
                Remedy.ADD_STUDENT,
                ".",
            )
            left_out.append(LeftOut(row.line, who, fault, notice))
        else:
            students[student.id] = student
            lines[student.id] = row.line
    return list(students.values()), left_out, lines


def _possible_points(table: Table) -> dict[str, str]:
    """What Canvas's row of possible points holds under each header."""
    for row in table.rows:
        if header_key(row.cells[0] or "") == "points possible":
            return {title: cell or "" for title, cell in zip(table.header, row.cells, strict=False)}
    return {}


def _place(table: Table, row: Row) -> str:
    return f"{table.name}, line {row.line}"


def _is_filler(row: Row, keys: Sequence[str]) -> bool:
    """Canvas's posting and points rows and its test student, and a spreadsheet's total row."""
    texts = [header_key(cell or "") for cell in row.cells]
    if not identity_columns.is_canvas(keys):
        return not any(texts) or _is_total(texts)
    name = " ".join(texts[: keys.index("id")])
    if not texts[keys.index("id")]:
        return name.strip() in ("", "points possible")
    # The name is sorted by its last word: `Student, Test`.
    last, _, rest = name.strip().partition(" ")
    is_test_student = any(is_among(n, vocabulary.TEST_STUDENTS) for n in (name, f"{rest} {last}"))
    has_sis_id = "sis user id" in keys and texts[keys.index("sis user id")]
    return is_test_student and not has_sis_id


def _is_total(texts: Sequence[str]) -> bool:
    """Whether a row is a spreadsheet's line of totals.

    A student can be called Media or Summe, but then has an address or a first name.
    """
    if texts[0] in ("total", "overall average"):
        return True
    has_words = any(letter.isalpha() for text in texts[1:] for letter in text)
    return is_among(texts[0], vocabulary.TOTALS) and not has_words
