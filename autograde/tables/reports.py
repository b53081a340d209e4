"""Reading Moodle's responses report and Canvas's student analysis.

Each student drew their own variants, which the code in a question's text identifies. Headers may
be translated, so the columns are found by where the codes are.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from autograde.errors import TableError
from autograde.tables import people
from autograde.tables.model import Row, Table, header_key
from autograde.tables.reading import column_named, unguarded

_NUMBERED = re.compile(r"(.*?) ?(\d+)")
_CANVAS_QUESTION = re.compile(r"\d+:\s")
_GRADE = re.compile(r".*/ ?\d+([.,]\d+)?")

# Finds the variant's code in a question's text, with the part if the question has only that one.
Finder: TypeAlias = Callable[[str], tuple[str, str] | None]


class Drawn(NamedTuple):
    """One question that a student drew. `pieces` splits the response for that many gaps.

    It gives None if it cannot, and fewer if the report has left some out.
    """

    code: str
    part: str
    text: str
    pieces: Callable[[str, int], list[str] | None]


class Attempt(NamedTuple):
    line: int
    ids: tuple[str, ...]
    name: str
    submitted: str | None
    drawn: list[Drawn]
    fault: str


def read_report(table: Table, find: Finder, id_column: str | None) -> list[Attempt] | None:
    """The attempts in a report of exported questions, or None if the table is no such report."""
    in_header = {
        column: found
        for column, title in enumerate(table.header[:-1])
        if _CANVAS_QUESTION.match(title) and (found := find(title))
    }
    slots = [] if in_header else _moodle_slots(table, find)
    if not (in_header or slots):
        return None
    keys, attempts = [header_key(title) for title in table.header], []
    ids = _id_columns(table, id_column)
    grade = next((n for n, title in enumerate(table.header) if _GRADE.fullmatch(title)), None)
    # Canvas lists the newest attempt first.
    for row in reversed(table.rows) if in_header else table.rows:
        cells = dict(zip(keys, (unguarded(cell) for cell in row.cells), strict=False))
        drawn = list(_canvas(row, in_header) if in_header else _moodle(row, slots, find))
        fault = row.fault
        if slots and grade is not None and row.cells[grade] == "-":
            if not any(question.text for question in drawn):
                continue
            fault = fault or "the attempt was not submitted: close it in Moodle and download again"
        names = cells.get("name") or f"{cells.get('first name', '')} {cells.get('last name', '')}"
        time = cells.get("submitted") or cells.get("completed", "").strip("-")
        who = tuple(unguarded(row.cells[column]) for column in ids)
        if drawn or fault:
            attempts.append(Attempt(row.line, who, names.strip(), time or None, drawn, fault))
    return attempts


def is_attempt(row: Sequence[str], find: Finder) -> bool:
    """A row of Moodle's report lists choices such as L1, which could pass for headers."""
    return any(find(cell) and not _CANVAS_QUESTION.match(cell) for cell in row)


def advice_for(table: Table) -> str:
    """What to do about a report in which no question of ours can be found."""
    keys = [header_key(title) for title in table.header]
    if "response 1" in keys:
        return (
            "If it is Moodle's responses report, download it with the question text ticked, "
            "since only that tells which variant each student drew."
        )
    if "n correct" in keys:
        return "If it is Canvas's student analysis, no question in it shows a variant's code."
    return ""


def _id_columns(table: Table, id_column: str | None) -> list[int]:
    if id_column:
        return [column_named(table, id_column)]
    if columns := people.id_columns(table.header):
        return columns
    emails = [
        column
        for column in range(len(table.header))
        if table.rows and re.fullmatch(r"\S+@\S+", table.rows[0].cells[column] or "")
    ]
    if not emails:
        raise TableError(f"{table.name} has no column that identifies students. Give --id-column.")
    return emails[:1]


def _moodle_slots(table: Table, find: Finder) -> list[int]:
    """The columns of question text that hold our codes. Each has its response beside it."""
    numbered = [_NUMBERED.fullmatch(title) for title in table.header]
    numbers, slots = [found and found[2] for found in numbered], []
    for column, number in enumerate(numbers):
        is_first = number and number != numbers[column - 1]
        if is_first and any(find(row.cells[column] or "") for row in table.rows):
            following = numbers[column + 1 : column + 3]
            beside = header_key(table.header[column + 1]) if following[:1] == [number] else ""
            # With the responses left out, the right answers would be taken for them.
            if following != [number] * 2 and not beside.startswith("response"):
                raise TableError(
                    f"{table.name} may not hold the students' responses. Download it again with "
                    "the question text, the response and the right answer all ticked."
                )
            slots.append(column)
    return slots


def _moodle(row: Row, slots: Sequence[int], find: Finder) -> Iterator[Drawn]:
    for column in slots:
        if found := find(row.cells[column] or ""):
            text = row.cells[column + 1] or ""
            yield Drawn(*found, "" if text == "-" else text, _whole if found[1] else _cloze)


def _canvas(row: Row, codes: dict[int, tuple[str, str]]) -> Iterator[Drawn]:
    for column, found in codes.items():
        if row.cells[column] or row.cells[column + 1]:
            yield Drawn(*found, row.cells[column] or "", _blanks)


def _whole(text: str, count: int) -> list[str] | None:
    return [text]


def _cloze(text: str, count: int) -> list[str] | None:
    """`part 1: -3; part 2: L2; L3`, where the word may be translated."""
    if not (first := re.match(r"([^:;]*?) ?1 ?:", text)):
        return None
    pieces = re.split(rf"(?:^|; ?){re.escape(first[1])} ?(\d+) ?:", text)
    is_whole = pieces[1::2] == [str(number + 1) for number in range(count)]
    return [piece.strip() for piece in pieces[2::2]] if is_whole else None


def _blanks(text: str, count: int) -> list[str] | None:
    """Blanks have commas between them. Canvas may leave out one that is unanswered."""
    pieces = re.split(r"(?<!\\),", text) if count > 1 else [text]
    return [p.replace("\\,", ",").strip() for p in pieces] if len(pieces) <= count else None
