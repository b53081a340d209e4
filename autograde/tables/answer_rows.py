"""Reading a table of answers, with one row for each student or one for each answer.

It may also hold the marks that people give, beside the answers or without them.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from autograde.errors import TableError, quote, suggest
from autograde.remedies import Message, Remedy
from autograde.tables import identity_columns, vocabulary
from autograde.tables.exam_headers import MARKS, ExamHeaders, headers_like, mark_header
from autograde.tables.model import MAX_COLUMNS, Row, Table, header_key
from autograde.tables.quiz_reports import Attempt, Finder, advice_for, is_attempt, read_report
from autograde.tables.table_files import column_named, read_table, unguarded
from autograde.tables.time_columns import TimeColumns, holds_times
from autograde.tables.vocabulary import column_headed, is_among
from autograde.words import listed

_WHOSE = (*identity_columns.ID_HEADERS, *vocabulary.PAPERS)
_KNOWN = (*_WHOSE, *vocabulary.PARTS, *vocabulary.ANSWERS)
_ROLES = ("student", "paper", "timestamp", "question", "part", "answer")
_MOST_SUGGESTED = 60
_FORM_EXTRAS = {"score", "feedback", "points"}
_NO_ANSWERS = {"section", "group", "groups", "room", "seat", "marker", "total", "attempt", "phone"}
_LIKE_AN_ANSWER = re.compile(r"(?=.{1,60}$)([^@]*\d[^@]*|none|x|left|middle|right|[a-h])", re.I)


class AnswerRow(NamedTuple):
    """One student's answers, as one row of a table gives them.

    `ids` holds the text of each id column, and `cells` the text under each exam column.
    """

    line: int
    ids: tuple[str, ...]
    paper: str
    submitted: str | None
    cells: dict[str, str]
    fault: str
    name: str


@dataclass(frozen=True)
class AnswerTable:
    """What was read from one file of answers.

    `doubts` are sheets and columns that look like answers but were not read.

    A learning system's report of exported questions gives `attempts` in place of `rows`.

    `marks` has the rows again, with their cells under each header for marks, a comment, a bonus or
    a penalty, in its plainest spelling. `unread_marks` are such headers that were not to be read.
    """

    rows: list[AnswerRow]
    notices: list[str]
    doubts: list[str]
    attempts: list[Attempt] | None = None
    marks: list[AnswerRow] = field(default_factory=list)
    unread_marks: list[str] = field(default_factory=list)
    has_semicolons: bool = False


class _Layout(NamedTuple):
    """What a table's columns hold, by position: `roles`, the exam's `parts`, `marks` and `ids`."""

    roles: dict[str, int]
    parts: dict[int, str]
    marks: dict[int, str]
    ids: list[int]

    @property
    def is_long(self) -> bool:
        """Whether the table has a row for each answer, and not one for each student."""
        return "answer" in self.roles and ("part" in self.roles or "question" in self.roles)

    @property
    def used(self) -> set[int]:
        return {*self.roles.values(), *self.parts, *self.marks, *self.ids}

    def text(self, row: Row, role: str) -> str:
        return (row.cells[self.roles[role]] or "") if role in self.roles else ""

    def title(self, row: Row) -> str:
        """The part that a row of a long table is about, as the row spells it."""
        return ".".join(filter(None, (self.text(row, "question"), self.text(row, "part"))))

    def column_of(self, row: Row, names: ExamHeaders) -> str | None:
        """The column, or the header for marks, that a row of a long table is about."""
        title = self.title(row)
        part = names.part(title) or names.part(self.text(row, "part"))
        return part or names.part(f"{title}.answer") or names.given(title)


def read_answers(
    path: Path,
    columns: Sequence[str],
    *,
    mapping: Mapping[str, str] | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    find_code: Finder | None = None,
    prose: Collection[str] = (),
    finds_marks: bool = True,
) -> AnswerTable:
    """Read a file of answers to an exam that has these `columns`.

    `mapping` takes a header of the file to one of `columns`, or to a role such as `paper`.
    The `prose` columns keep their line breaks. Without `finds_marks`, only `mapping` gives marks.
    """
    names, mapping = ExamHeaders(columns), dict(mapping or {})
    if id_column:
        mapping[id_column] = "student"
    mapped = set(map(header_key, mapping))
    whose = {header_key(t) for t, role in mapping.items() if role.lower() in ("student", "paper")}

    def score(row: Sequence[str]) -> int:
        if find_code and is_attempt(row, find_code):
            return 0
        known = sum(
            is_among(title, _KNOWN)
            or header_key(title) in mapped
            or bool(names.part(title) or names.given(title))
            for title in row
        )
        # Answers such as `L1; L2; L3` look like headers too, but none says whose row it is.
        says_whose = any(is_among(title, _WHOSE) or header_key(title) in whose for title in row)
        return known + MAX_COLUMNS if says_whose else known

    table = read_table(path, score, encoding)
    if find_code and (attempts := read_report(table, find_code, id_column)) is not None:
        return AnswerTable([], table.notices, table.doubts, attempts)
    _refuse_marks(table, names)
    layout = _layout(table, names, mapping)
    # In a table with a row for each answer, a header such as `comment` is about that answer alone.
    found = {} if layout.is_long else _marks_columns(table, names, layout.used)
    if finds_marks:
        layout.marks.update(found)
    _refuse_twins(table, layout.parts | layout.marks)
    _refuse_incomplete(table, layout, columns, prose)
    answers, marks = _apart(_rows(table, layout, names, prose), layout, set(columns))
    lacks_a_part = not layout.is_long and 0 < len(layout.parts) < len(columns)
    # An earlier release stored these doubts, and a file that it loaded must read as it did then.
    markable = (prose or columns) if finds_marks else ()
    doubts = _doubts(table, names, layout.used, markable, lacks_a_part=lacks_a_part)
    return AnswerTable(
        answers,
        table.notices,
        table.doubts + doubts,
        marks=marks,
        unread_marks=[] if finds_marks else [table.header[position] for position in found],
        has_semicolons=table.has_semicolons,
    )


def _apart(
    rows: list[AnswerRow], layout: _Layout, columns: set[str]
) -> tuple[list[AnswerRow], list[AnswerRow]]:
    """Return the rows that have answers, with those alone, and the rows with all other cells."""
    answers: list[AnswerRow] = []
    marks: list[AnswerRow] = []
    for row in rows:
        if row.fault:
            (answers if layout.parts or layout.is_long else marks).append(row)
            continue
        others = [header for header in row.cells if header not in columns]
        if others:
            marks.append(row._replace(cells={header: row.cells.pop(header) for header in others}))
        answers.append(row)
    return [row for row in answers if any(row.cells.values())], marks


def _refuse_incomplete(
    table: Table, layout: _Layout, columns: Sequence[str], prose: Collection[str]
) -> None:
    """Refuse a table that does not say whose its rows are, or that holds no answers or marks."""
    if not layout.ids and "paper" not in layout.roles:
        raise TableError(
            Message(
                f"{table.name} has no student or paper column; its header has {_titles(table)}. "
                "Add one, or name it with ",
                Remedy.ID_COLUMN,
                ".",
            )
        )
    if not (layout.parts or layout.marks or layout.is_long):
        marks = [mark_header(column, MARKS) for column in prose]
        advice = advice_for(table)
        head = f"{advice} Otherwise head" if advice else "Head"
        raise TableError(
            Message(
                f"{table.name} has no column of answers; its header has {_titles(table)}. "
                f"{head} them {listed(columns, most=4)}, or map each, ",
                Remedy.MAP_AS_IN,
                f" 'Root value?={columns[0]}'.",
                f" Marks go under {listed(marks, most=4)}." if marks else "",
            )
        )


def _rows(
    table: Table, layout: _Layout, names: ExamHeaders, prose: Collection[str]
) -> list[AnswerRow]:
    """Read the table's rows. In a long table, a student's rows of one time are joined."""
    name_columns = identity_columns.NameColumns(table, layout.used)
    times = TimeColumns(table, layout.used, layout.roles.get("timestamp"))
    rows: list[AnswerRow] = []
    being_joined: dict[object, AnswerRow] = {}
    for row in table.rows:
        ids = [identity_columns.clean_id(unguarded(row.cells[n]), table.header) for n in layout.ids]
        entry = AnswerRow(
            line=row.line,
            ids=tuple(ids),
            paper=layout.text(row, "paper"),
            submitted=times.stamp(row),
            cells={},
            fault=row.fault,
            name=name_columns.name(row),
        )
        if row.fault:
            entry.cells["row"] = ",".join(cell or "" for cell in row.cells)
        elif not layout.is_long:
            for position, part in layout.parts.items():
                cell = table.shown(row, position) if part in prose else row.cells[position]
                if cell is not None:
                    entry.cells[part] = cell
            for position, header in layout.marks.items():
                if (cell := table.shown(row, position)) is not None:
                    entry.cells[header] = cell
        elif column := layout.column_of(row, names):
            text = layout.text(row, "answer")
            if column in prose or not names.part(column):
                text = table.shown(row, layout.roles["answer"]) or ""
            sitting = (entry.ids, entry.paper, entry.submitted)
            earlier = being_joined.get(sitting)
            if earlier and column not in earlier.cells:
                earlier.cells[column] = text
                continue
            entry.cells[column] = text
            being_joined[sitting] = entry
        else:
            title = layout.title(row)
            advice = suggest(title, names.columns[:_MOST_SUGGESTED])
            # A fault has no final stop, since it is set into a sentence.
            fault = f"the exam has no part {quote(title)}. {advice[:-1]}"
            entry = entry._replace(cells={title: layout.text(row, "answer")}, fault=fault)
        rows.append(entry)
    return rows


def _refuse_marks(table: Table, names: ExamHeaders) -> None:
    """Refuse a copy of grades.csv, which has the columns of answers after `score` and `max`."""
    keys = [header_key(title) for title in table.header]
    first_part = next((n for n, title in enumerate(table.header) if names.part(title)), len(keys))
    totals = set(keys if "mistakes" in keys else keys[:first_part])
    is_headed_so = {"score", "max"} <= totals or {"score", "mistakes"} <= totals
    if is_headed_so and any(row.cells[keys.index("score")] for row in table.rows):
        raise TableError(
            Message(
                f"{table.name} holds marks, not answers: it has the columns of ",
                Remedy.MARKS_FILE,
                ". Give the filled-in ",
                Remedy.ANSWERS_FILE,
                ".",
            )
        )


def _titles(table: Table) -> str:
    return listed([quote(title, 25) for title in table.header], most=12)


def _layout(table: Table, names: ExamHeaders, mapping: dict[str, str]) -> _Layout:
    """Find what the columns hold. Of marks, it has only those in `mapping`."""
    roles: dict[str, int] = {}
    parts: dict[int, str] = {}
    marks: dict[int, str] = {}
    for title, target in mapping.items():
        position = column_named(table, title)
        if target.lower() in _ROLES:
            roles[target.lower()] = position
        elif column := names.part(target):
            parts[position] = column
        elif header := names.given(target):
            marks[position] = header
        else:
            known = [*names.columns[:_MOST_SUGGESTED], *_ROLES]
            raise TableError(f"cannot map to {quote(target)}. {suggest(target, known)}")
    taken = {*roles.values(), *parts, *marks}
    free = ["" if n in taken else title for n, title in enumerate(table.header)]
    for role, headers in (
        ("paper", vocabulary.PAPERS),
        ("question", vocabulary.QUESTIONS),
        ("part", vocabulary.PARTS),
        ("answer", vocabulary.ANSWERS),
    ):
        if role not in roles and (found := column_headed(free, headers)) is not None:
            roles[role] = found
    keys = [header_key(title) for title in free]
    if "part" in roles and "answer" not in roles and "value" in keys:
        roles["answer"] = keys.index("value")
    if "part" not in roles and "question" not in roles and names.part("answer"):
        roles.pop("answer", None)
    for position, title in enumerate(table.header):
        if keys[position] and position not in roles.values() and (column := names.part(title)):
            parts[position] = column
    ids = [roles["student"]] if "student" in roles else identity_columns.id_columns_of(table)
    return _Layout(roles, parts, marks, [column for column in ids if column not in parts])


def _marks_columns(table: Table, names: ExamHeaders, used: set[int]) -> dict[int, str]:
    """Return the plainest header at each position that holds marks, and nothing else."""
    headers = {n: names.given(title) for n, title in enumerate(table.header) if n not in used}
    return {position: header for position, header in headers.items() if header}


def _refuse_twins(table: Table, held: dict[int, str]) -> None:
    for column in set(held.values()):
        if len(twins := sorted(n + 1 for n, other in held.items() if other == column)) > 1:
            raise TableError(
                f"{table.name}: columns {listed(twins)} both hold {column}. Delete or rename one."
            )


def _doubts(
    table: Table,
    names: ExamHeaders,
    used: set[int],
    markable: Collection[str],
    *,
    lacks_a_part: bool,
) -> list[str]:
    """The columns that were not read, but whose header or cells are like those of answers.

    A header may also be like that for the marks or the comments of one of the `markable` columns.
    """
    halves = [column.partition(".") for column in names.columns]
    questions = {header_key(question) for question, _, _ in halves}
    parts = {header_key(part) for _, _, part in halves}
    doubts: list[str] = []
    for position, title in enumerate(table.header):
        words = header_key(title).split()
        if position in used or _FORM_EXTRAS & set(words):
            continue
        is_near = words and (words[0] in questions or words[-1] in parts or words[0][1:].isdigit())
        cells = [cell for row in table.rows if (cell := row.cells[position])]
        is_unknown = not (
            is_among(title, _KNOWN) or _NO_ANSWERS & set(words) or holds_times(table, position)
        )
        meant = headers_like(title, markable)
        if cells and (
            is_near or meant or (lacks_a_part and is_unknown and _are_like_answers(cells))
        ):
            column = f"the column {quote(title)}" if title else f"column {position + 1}"
            doubts.append(
                Message(
                    f"{column} matches no part of the exam, so it is not marked. "
                    f"{suggest(title, (meant or names.columns)[:_MOST_SUGGESTED])} Rename it, or ",
                    Remedy.USE_MAP,
                )
            )
    return doubts


def _are_like_answers(cells: Sequence[str]) -> bool:
    """Whether most are short and have a number in them, and they do not just number the rows."""
    is_numbering = len(cells) > 2 and list(cells) == [str(n + 1) for n in range(len(cells))]
    like = sum(bool(_LIKE_AN_ANSWER.fullmatch(cell)) for cell in cells)
    return 2 * like >= len(cells) and not is_numbering
