"""Which of all the stored rows count for each student."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from autograde.errors import quote
from autograde.exam.records import Response
from autograde.grading.timestamps import day_orders, time_order
from autograde.words import listed


class Finding(NamedTuple):
    """A row or a cell that needs a person: one line of `review.csv`."""

    file: str
    line: str
    student: str
    column: str
    answer: str
    cause: str


def finding(row: Response, column: str, answer: str, cause: str) -> Finding:
    return Finding(
        PurePath(row.source).name, str(row.line or ""), row.student, column, answer, cause
    )


@dataclass
class Collation:
    """`rows` holds each student's rows, the one that counts most last."""

    rows: dict[str, list[Response]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def collate(loads: Iterable[tuple[str, list[Response]]], withdrawn: Mapping[str, int]) -> Collation:
    """`withdrawn` gives, for some students, how many of the loads no longer count for them."""
    history: dict[str, list[tuple[int, Response]]] = {}
    latest: dict[tuple[str, str], list[Response]] = {}
    problems: dict[str, list[Response]] = {}
    present: dict[str, set[str]] = {}
    orders: dict[str, set[bool]] = {}
    for number, (source, responses) in enumerate(loads):
        by_student: dict[str, list[Response]] = {}
        for row in responses:
            if not row.problem:
                by_student.setdefault(row.student, []).append(row)
        for other, rows in problems.items():
            problems[other] = [row for row in rows if row.student not in by_student]
        problems[source] = [row for row in responses if row.problem]
        present[source] = {row.student for row in responses}
        orders[source] = day_orders(row.submitted for row in responses if row.submitted)
        for student, rows in by_student.items():
            # A row that an edit left alone keeps its old place, so that saving a file again
            # does not undo a correction that came from another.
            if [row[3:] for row in latest.get((source, student), ())] != [row[3:] for row in rows]:
                latest[source, student] = rows
                if number >= withdrawn.get(student, 0):
                    history.setdefault(student, []).extend((number, row) for row in rows)

    result = Collation()
    for rows in problems.values():
        for row in rows:
            typed = "; ".join(f"{column}: {text}" for column, text in row.cells.items() if text)
            result.findings.append(finding(row, "", typed, row.problem))
    for student, entries in history.items():
        if len(entries) > 1:
            entries = _in_time_order(entries, orders, result)
            _note_repeats(entries, result)
        result.rows[student] = [row for _, row in entries]
    for source, students in present.items():
        gone = [
            s for s, rows in result.rows.items() if rows[-1].source == source and s not in students
        ]
        if gone:
            result.notices.append(
                f"{PurePath(source).name} no longer has answers for {listed(gone, most=5)}; the "
                "stored ones still count. `autograde correct withdraw` sets a student's aside."
            )
    return result


def _in_time_order(
    entries: list[tuple[int, Response]], orders: dict[str, set[bool]], result: Collation
) -> list[tuple[int, Response]]:
    """By timestamp where every row has one, otherwise load by load."""
    groups = [entries]
    if not all(row.submitted for _, row in entries):
        groups = [list(group) for _, group in groupby(entries, key=lambda entry: entry[0])]
    ordered = []
    for group in groups:
        stamps = [row.submitted for _, row in group if row.submitted]
        if len(stamps) == len(group) and len(set(stamps)) > 1:
            readings = set[bool]().union(*(orders[row.source] for _, row in group))
            if order := time_order(stamps, readings):
                group = [group[position] for position in order]
            else:
                cause = (
                    "these timestamps do not show which row is later, so the last row counts: "
                    "write them as 2026-03-02 09:10, or delete the row that should not count"
                )
                result.findings.append(finding(group[-1][1], "", "; ".join(stamps), cause))
        ordered += group
    return ordered


def _note_repeats(entries: list[tuple[int, Response]], result: Collation) -> None:
    load, last = entries[-1]
    for earlier_load, earlier in reversed(entries[:-1]):
        is_edit = earlier.source == last.source and earlier_load != load
        if not is_edit and any(earlier.cells.get(column) for column in last.cells):
            kept = [c for c, text in last.cells.items() if not text and earlier.cells.get(c)]
            but = " except where it is empty" if kept and earlier.source != last.source else ""
            result.notices.append(
                f"{quote(last.student)} has more than one row. The later one counts "
                f"({PurePath(last.source).name}, line {last.line}){but}; all are kept."
            )
            return


def counting(rows: list[Response]) -> tuple[dict[str, Response], dict[str, int]]:
    """The row that counts for each column, and the paper that counts for each question.

    An empty cell clears an answer from the same file only: two people may each mark some
    questions in a copy of the table. Answers to different papers are never mixed in a question.
    """
    cells: dict[str, Response] = {}
    papers: dict[str, int] = {}
    for row in rows:
        assert row.paper is not None
        for question in {column.partition(".")[0] for column, text in row.cells.items() if text}:
            if papers.get(question, row.paper) != row.paper:
                cells = {c: r for c, r in cells.items() if c.partition(".")[0] != question}
            papers[question] = row.paper
        for column, text in row.cells.items():
            if text:
                cells[column] = row
            elif column in cells and cells[column].source == row.source:
                del cells[column]
    return cells, papers
