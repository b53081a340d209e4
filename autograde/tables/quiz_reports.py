"""Reading Moodle's responses report, and Canvas's student analysis of classic and new quizzes.

Each student drew their own variants, which the code in a question's text identifies. Headers may
be translated, so the columns are found by where the codes are.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from autograde.errors import TableError, quote
from autograde.remedies import Message, Remedy
from autograde.tables import identity_columns, vocabulary
from autograde.tables.model import Row, Table, header_key
from autograde.tables.table_files import column_named, unguarded
from autograde.tables.time_columns import TimeColumns
from autograde.tables.vocabulary import column_headed, is_among

_NUMBERED = re.compile(r"(.*?) ?(\d+)")
_CANVAS_QUESTION = re.compile(r"\d+:\s")
_GRADE = re.compile(r".*/ ?\d+([.,]\d+)?")
_NEW_QUIZ_ITEM = re.compile(r"ItemID(\.\d+)?")
# What Moodle writes where there is nothing to show.
_NOTHING = ("", "-")
_NO_CODE = (
    "no question of this attempt shows a variant's code: if their text was edited, put the codes "
    "back, and otherwise use the system's own marks"
)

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
    """One student's sitting of a quiz in a learning system."""

    line: int
    ids: tuple[str, ...]
    name: str
    submitted: str | None
    drawn: list[Drawn]
    fault: str


# Each attempt's row, with its fault if it has one, and the questions that were drawn in it.
_Draws: TypeAlias = Iterator[tuple[Row, list[Drawn]]]


def read_report(table: Table, find: Finder, id_column: str | None) -> list[Attempt] | None:
    """The attempts in a report of exported questions, or None if the table is no such report."""
    if codes := _new_quiz_codes(table, find):
        questions, draws = set(codes), _new_quiz(table, codes)
    elif codes := _classic_codes(table, find):
        questions, draws = set(codes), _classic_quiz(table, codes)
    elif slots := _moodle_slots(table, find):
        questions, draws = {*slots, *slots.values()}, _Moodle(table, slots, find).draws()
    else:
        return None
    ids = _id_columns(table, id_column)
    taken = {*ids, *questions}
    names, times = identity_columns.NameColumns(table, taken), TimeColumns(table, taken)
    return [
        Attempt(
            row.line,
            tuple(unguarded(row.cells[column]) for column in ids),
            names.name(row),
            times.stamp(row),
            drawn,
            row.fault or ("" if drawn else _NO_CODE),
        )
        for row, drawn in draws
    ]


def is_attempt(row: Sequence[str], find: Finder) -> bool:
    """Whether a row holds a student's attempt, and so is not the header.

    A row of Moodle's report lists choices such as L1, which could pass for headers.
    """
    if any(map(_NEW_QUIZ_ITEM.fullmatch, row)):
        return False
    return any(find(cell) and not _CANVAS_QUESTION.match(cell) for cell in row)


def advice_for(table: Table) -> str:
    """What to do about a report in which no question of ours can be found."""
    if any(_is_numbered(title, vocabulary.ANSWERS) for title in table.header):
        return (
            "If it is Moodle's responses report, download it with the question text ticked, "
            "since only that tells which variant each student drew."
        )
    if any(map(_NEW_QUIZ_ITEM.fullmatch, table.header)):
        return (
            "If it is the student analysis of Canvas's New Quizzes, no question in it shows a "
            "variant's code, so use Canvas's own marks."
        )
    if any(map(_CANVAS_QUESTION.match, table.header)):
        return "If it is Canvas's student analysis, no question in it shows a variant's code."
    return ""


def _id_columns(table: Table, id_column: str | None) -> list[int]:
    if id_column:
        return [column_named(table, id_column)]
    if columns := identity_columns.id_columns(table.header):
        return columns
    emails = [
        column
        for column in range(len(table.header))
        if table.rows and re.fullmatch(r"\S+@\S+", table.rows[0].cells[column] or "")
    ]
    if not emails:
        raise TableError(
            Message(
                f"{table.name} has no column that identifies students. Give ", Remedy.ID_COLUMN, "."
            )
        )
    return emails[:1]


def _is_numbered(title: str, titles: tuple[str, ...]) -> bool:
    """Whether a header is one of `titles` and a number, as Moodle's `Response 1` is."""
    numbered = _NUMBERED.fullmatch(title)
    return numbered is not None and is_among(numbered[1], titles)


def _moodle_slots(table: Table, find: Finder) -> dict[int, int]:
    """For each column of question text that holds our codes, the column of its responses."""
    by_number: dict[str, list[int]] = {}
    for column, title in enumerate(table.header):
        if numbered := _NUMBERED.fullmatch(title):
            by_number.setdefault(numbered[2], []).append(column)
    slots = {}
    for columns in by_number.values():
        headed = (n for n in columns if _is_numbered(table.header[n], vocabulary.QUESTIONS))
        question = next(headed, columns[0])
        if not any(find(row.cells[question] or "") for row in table.rows):
            continue
        responses = [n for n in columns if _is_numbered(table.header[n], vocabulary.ANSWERS)]
        # In another language only the place tells the responses from the right answers.
        if not responses and {question + 1, question + 2} <= set(columns):
            responses = [question + 1]
        if not responses:
            raise TableError(
                f"{table.name} may not hold the students' responses. Download it again with "
                "the question text, the response and the right answer all ticked."
            )
        slots[question] = responses[0]
    return slots


class _Moodle:
    """Moodle's responses report, which has a row for each attempt, or for each try in one."""

    def __init__(self, table: Table, slots: dict[int, int], find: Finder) -> None:
        self._table, self._slots, self._find = table, slots, find
        header = table.header
        self._grade = next((n for n, title in enumerate(header) if _GRADE.fullmatch(title)), None)
        self._status = column_headed(header, vocabulary.STATUSES)
        self._completed = column_headed(header, vocabulary.TIMESTAMPS)
        self._details = [
            column
            for column, title in enumerate(header)
            if column != self._status and not _NUMBERED.fullmatch(title)
        ]

    def draws(self) -> _Draws:
        self._warn_of_cut_essays()
        for row in self._last_tries():
            # A student who made no attempt drew no questions.
            if row.fault or any(row.cells[slot] not in _NOTHING for slot in self._slots):
                yield row._replace(fault=row.fault or self._fault(row)), list(self._drawn(row))

    def _warn_of_cut_essays(self) -> None:
        """A grade that is words, such as "Not yet graded", shows that an essay awaits its marks."""
        grades = (_cell(row, self._grade) for row in self._table.rows)
        has_essays = any(grade[:1].isalpha() for grade in grades)
        if has_essays and ".htm" not in self._table.name.lower():
            self._table.notices.append(
                f"{self._table.name} may have parts of essays missing: Moodle drops what follows a "
                "< with no space after it, as in v<=3. To get them whole, download the report as "
                "an HTML table, and grade that."
            )

    def _drawn(self, row: Row) -> Iterator[Drawn]:
        for question, response in self._slots.items():
            if found := self._find(_cell(row, question)):
                code, part = found
                text = _cell(row, response)
                yield Drawn(code, part, "" if text == "-" else text, _whole if part else _cloze)

    def _fault(self, row: Row) -> str:
        if _cell(row, self._completed if self._grade is None else self._grade) == "-":
            status = _cell(row, self._status)
            shown = f" ({quote(status)})" if status else ""
            return (
                f"the attempt was not submitted{shown}, so it is not marked: if it should count, "
                "close it in Moodle and download again"
            )
        if self._status is not None and self._is_early_try(row):
            return (
                "the student tried again, and the later tries do not follow this row: download "
                "the report with the last try"
            )
        return ""

    def _is_early_try(self, row: Row) -> bool:
        """Only the last try of an attempt shows its status and grade."""
        columns = [column for column in (self._status, self._grade) if column is not None]
        return bool(columns) and not any(row.cells[column] for column in columns)

    def _last_tries(self) -> list[Row]:
        """A row for each attempt, with the last response that was given to each question."""
        attempts: list[Row] = []
        for row in self._table.rows:
            if attempts and self._continues(attempts[-1], row):
                attempts[-1] = self._merged(attempts[-1], row)
            else:
                attempts.append(row)
        return attempts

    def _continues(self, earlier: Row, row: Row) -> bool:
        """A further try repeats the questions and the details, but not the email address."""
        return (
            self._is_early_try(earlier)
            and all(row.cells[slot] == earlier.cells[slot] for slot in self._slots)
            and all(row.cells[column] in ("", earlier.cells[column]) for column in self._details)
        )

    def _merged(self, earlier: Row, row: Row) -> Row:
        cells = [new or old for old, new in zip(earlier.cells, row.cells, strict=False)]
        for response in self._slots.values():
            if row.cells[response] in _NOTHING:
                cells[response] = earlier.cells[response]
        return Row(earlier.line, cells, earlier.fault or row.fault)


def _cell(row: Row, column: int | None) -> str:
    return "" if column is None else row.cells[column] or ""


def _classic_codes(table: Table, find: Finder) -> dict[int, tuple[str, str]]:
    """The variant at each column of responses. Its points are in the next."""
    return {
        column: found
        for column, title in enumerate(table.header[:-1])
        if _CANVAS_QUESTION.match(title) and (found := find(title))
    }


def _classic_quiz(table: Table, codes: dict[int, tuple[str, str]]) -> _Draws:
    # Canvas lists the newest attempt first.
    for row in reversed(table.rows):
        yield row, [Drawn(*codes[n], _cell(row, n), _blanks) for n in _columns_drawn(row, codes)]


def _columns_drawn(row: Row, codes: dict[int, tuple[str, str]]) -> list[int]:
    """Canvas gives neither a response nor points for a variant that the student did not get."""
    return [column for column in codes if row.cells[column] or row.cells[column + 1]]


def _new_quiz_codes(table: Table, find: Finder) -> dict[int, tuple[str, str]]:
    """The variant at the middle of each `ItemID, ItemType, TEXT, EarnedPoints, Status`."""
    header = table.header
    return {
        column: found
        for column in range(2, len(header) - 1)
        if _NEW_QUIZ_ITEM.fullmatch(header[column - 2])
        and header_key(header[column + 1]).startswith("earnedpoints")
        and (found := find(header[column]))
    }


def _new_quiz(table: Table, codes: dict[int, tuple[str, str]]) -> _Draws:
    table.notices.append(
        f"{table.name} is from Canvas's New Quizzes, whose layout is not published. Blanks are "
        "taken in the order of the question: compare one student's feedback with Canvas."
    )
    # A header shows the text of one item. If others share its columns, they could be any variant.
    mixed = {n for n in codes if len({_cell(row, n - 2) for row in table.rows} - {""}) > 1}
    for row in table.rows:
        columns = _columns_drawn(row, codes)
        if mixed.intersection(columns) and not row.fault:
            row = row._replace(
                fault="several items share one question's columns, so the report does not show "
                "which variant was drawn: use Canvas's own marks"
            )
        yield row, [Drawn(*codes[n], _cell(row, n), _every_blank) for n in columns]


def _whole(text: str, count: int) -> list[str] | None:
    return [text]


def _cloze(text: str, count: int) -> list[str] | None:
    """Split Moodle's response to a cloze question into its gaps.

    `part 1: -3; part 2: L2; L3`, where the word may be translated.
    """
    if not (first := re.match(r"([^:;]*?)\s?1\s?:", text)):
        return None
    lead = rf"(?:^|;\s?){re.escape(first[1])}\s?"
    numbers = re.findall(rf"{lead}(\d+)\s?:", text)
    _, *responses = re.split(rf"{lead}\d+\s?:", text)
    is_whole = numbers == [str(number + 1) for number in range(count)]
    return [response.strip() for response in responses] if is_whole else None


def _blanks(text: str, count: int) -> list[str] | None:
    """Split Canvas's response into its blanks.

    Blanks have commas between them. Canvas may leave out one that is unanswered.
    """
    pieces = re.split(r"(?<!\\),", text) if count > 1 else [text]
    return [p.replace("\\,", ",").strip() for p in pieces] if len(pieces) <= count else None


def _every_blank(text: str, count: int) -> list[str] | None:
    """Split a New Quizzes response into all of its blanks.

    How New Quizzes writes an unanswered blank is not known, so none may be missing.
    """
    pieces = _blanks(text, count)
    return pieces if pieces is not None and len(pieces) == count else None
