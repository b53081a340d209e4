"""Which of all the stored rows count for each student."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import PurePath
from typing import NamedTuple

from autograde.errors import quote
from autograde.exam.records import Response
from autograde.remedies import Message, Remedy, restored
from autograde.responses.released_order import in_released_order, released_day_orders
from autograde.responses.row_order import Entry, in_order, is_known_earlier
from autograde.responses.timestamps import day_orders
from autograde.words import listed


class Finding(NamedTuple):
    """A row or a cell that needs a person: one line of `review.csv`."""

    file: str
    line: str
    student: str
    column: str
    answer: str
    cause: str

    @property
    def place(self) -> str:
        """The file, line, student and column, as far as they are known."""
        line = f"line {self.line}" if self.line else ""
        return ", ".join(filter(None, (self.file, line, self.student[:100], self.column)))

    @property
    def fingerprint(self) -> str:
        """A name that the entry keeps while only its line changes."""
        return sha256(json.dumps(self._replace(line="")).encode()).hexdigest()[:16]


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


def collate(
    loads: Iterable[tuple[str, list[Response]]],
    withdrawn: Mapping[str, int],
    saved: Iterable[tuple[int, Response]] = (),
    old_loads: int = 0,
) -> Collation:
    """`withdrawn` gives, for some students, how many of the loads no longer count for them.

    `saved` are rows from the web and scans, each with the number of loads that came before it.
    The first `old_loads` were made before format 3, and keep the marks that they gave then.
    """
    history: dict[str, list[tuple[int, Response]]] = {}
    latest: dict[tuple[str, str], tuple[int, list[Response]]] = {}
    problems: dict[str, list[Response]] = {}
    present: dict[str, dict[str, list[Response]]] = {}
    orders: dict[str, set[bool]] = {}
    old_orders: dict[str, set[bool]] = {}
    for number, (source, responses) in enumerate(loads):
        by_student: dict[str, list[Response]] = {}
        for row in responses:
            if not row.problem:
                by_student.setdefault(row.student, []).append(row)
        for other, rows in problems.items():
            problems[other] = [row for row in rows if row.student not in by_student]
        problems[source] = [row for row in responses if row.problem]
        present[source] = by_student
        stamps = [row.submitted for row in responses if row.submitted]
        orders[source] = day_orders(stamps)
        if old_loads:
            old_orders[source] = released_day_orders(stamps)
        for student, rows in by_student.items():
            earlier_number, earlier = latest.get((source, student), (0, []))
            since = withdrawn.get(student, 0)
            if earlier_number < old_loads <= number and len(earlier) == len(rows):
                earlier = _read_again(earlier, rows, history.get(student, []))
            if [row[3:] for row in earlier] != [row[3:] for row in rows]:
                latest[source, student] = number, rows
                if number >= since:
                    edits = _edits(earlier if earlier_number >= since else [], rows)
                    history.setdefault(student, []).extend((number, row) for row in edits)

    for before, row in saved:
        entries = history.setdefault(row.student, [])
        # They are numbered below zero, so that none is taken for a part of a file's load.
        later = next(
            (n for n, (k, _) in enumerate(entries) if k >= before or k < -1 - before), len(entries)
        )
        entries.insert(later, (-1 - before, row))

    result = Collation()
    for rows in problems.values():
        for row in rows:
            typed = "; ".join(f"{column}: {text}" for column, text in row.cells.items() if text)
            result.findings.append(finding(row, "", typed, restored(row.problem)))
    for student, entries in history.items():
        if len(entries) > 1:
            ordered = _in_time_order(entries, orders, result)
            if old_loads and all(number < old_loads for number, _ in entries):
                ordered = _as_first_marked(in_released_order(entries, old_orders), ordered, result)
            entries = ordered
            _note_repeats(entries, orders, result)
        rows = _clear_of_draws([row for _, row in entries], result)
        result.rows[student] = _on_the_paper_sat(rows)
    for source, students in present.items():
        _note_gone(source, students, result)
    if silent := [student for student in withdrawn if student not in result.rows]:
        result.notices.append(f"The answers of {listed(silent, most=5)} are withdrawn.")
    if back := [student for student in withdrawn if student in result.rows]:
        result.notices.append(
            f"New or edited answers count for {listed(back, most=5)}, whose earlier ones are "
            "withdrawn."
        )
    return result


def _read_again(
    earlier: list[Response], rows: list[Response], entries: list[Entry]
) -> list[Response]:
    """Rows loaded before format 3, with the names and times that are now read from their file.

    Seeing more of a row is no edit to it, and must undo no withdrawal or later answer.
    """
    again = []
    for old, new in zip(earlier, rows, strict=True):
        is_same_time = old.submitted is None or same_time(old.submitted, new.submitted)
        again.append(old._replace(submitted=new.submitted, name=new.name) if is_same_time else old)
    if len(rows) > 1 and [row.cells for row in earlier] == [row.cells for row in rows]:
        # Their times can now tell which of them is the later.
        for position, (number, row) in enumerate(entries):
            if row in earlier:
                entries[position] = number, again[earlier.index(row)]
    return again


def same_time(first: str | None, second: str | None) -> bool:
    """Whether two timestamps are written alike, but for their spaces."""
    return (first or "").split() == (second or "").split()


def _as_first_marked(released: list[Entry], true: list[Entry], result: Collation) -> list[Entry]:
    """Keep the `released` order, and ask for review if the `true` one gives other answers."""

    def answers(entries: list[Entry]) -> dict[str, tuple[str, int | None]]:
        cells = counting([row for _, row in entries])[0]
        return {column: (row.cells[column], row.paper) for column, row in cells.items()}

    if answers(released) != answers(true):
        (_, counted), (_, later) = released[-1], true[-1]
        cause = (
            "this row counts, as it did when it was first marked, but by its time the later one "
            f"is line {later.line} of {PurePath(later.source).name}: to count that, delete this "
            "row and grade the file again"
        )
        result.findings.append(finding(counted, "", counted.submitted or "", cause))
    return released


def _edits(earlier: list[Response], rows: list[Response]) -> list[Response]:
    """What is new in a student's rows since their file was last loaded.

    Cells that an edit left alone keep their old place in the order, so that saving a file again
    does not undo a correction that came from another.
    """
    if len(earlier) != 1 or len(rows) != 1 or earlier[0][3:5] != rows[0][3:5] or rows[0].is_drawn:
        return rows
    cells = {c: text for c, text in rows[0].cells.items() if earlier[0].cells.get(c) != text}
    return [rows[0]._replace(cells=cells)]


def _question(column: str) -> str:
    return column.partition(".")[0]


def _clear_of_draws(rows: list[Response], result: Collation) -> list[Response]:
    """Less any answer with no paper code to a question that was drawn from another paper."""
    drawn: dict[str, int | None] = {}
    for position, row in enumerate(rows):
        if row.is_drawn:
            drawn |= dict.fromkeys(map(_question, row.cells), row.paper)
        elif drawn and not row.has_code:
            doubtful = [c for c in row.cells if drawn.get(_question(c), row.paper) != row.paper]
            cause = Message(
                "this student answered that question online, on another tree: add the paper code "
                "if this is from their own sheet, or else use ",
                Remedy.OVERRIDE,
            )
            result.findings += [
                finding(row, c, row.cells[c], cause) for c in doubtful if row.cells[c]
            ]
            rows[position] = row._replace(
                cells={c: t for c, t in row.cells.items() if c not in doubtful}
            )
    return rows


def _on_the_paper_sat(rows: list[Response]) -> list[Response]:
    """A row with no paper code is for the paper that the student's other rows give, if any."""
    sat = next((row.paper for row in reversed(rows) if row.has_code and not row.is_drawn), None)
    return [r if r.has_code or sat in (None, r.paper) else r._replace(paper=sat) for r in rows]


def _note_gone(source: str, present: dict[str, list[Response]], result: Collation) -> None:
    """Students whose row has left a file. If it now has another id, theirs was a slip."""
    gone = [s for s, rows in result.rows.items() if rows[-1].source == source and s not in present]
    if not gone:
        return

    def typed(rows: list[Response]) -> frozenset[tuple[str, str]]:
        return frozenset((c, row.cells[c]) for c, row in counting(rows)[0].items())

    owners = {typed(rows): student for student, rows in present.items()}
    for student in gone:
        if other := owners.get(typed(result.rows[student])):
            cause = Message(
                f"this row has left the file and {other} now has the same answers, but it still "
                f"counts: put it back, or set it aside with ",
                Remedy.WITHDRAW,
            )
            result.findings.append(finding(result.rows[student][-1], "", "", cause))
    result.notices.append(
        Message(
            f"{PurePath(source).name} no longer has answers for {listed(gone, most=5)}; the "
            f"stored ones still count. To set a student's aside, use ",
            Remedy.WITHDRAW,
            ".",
        )
    )


def _in_time_order(
    entries: list[tuple[int, Response]], orders: dict[str, set[bool]], result: Collation
) -> list[tuple[int, Response]]:
    """By timestamp where rows have one, otherwise load by load. A doubt goes to review."""
    ordered, rivals = in_order(entries, orders)
    if rivals:
        counted, other = rivals
        place = f"line {other.line}"
        if other.source != counted.source:
            place += f" of {PurePath(other.source).name}"
        cause = (
            f"this row counts for now, but {place} has other answers and the times do not show "
            "which row is later: write both as 2026-03-02 09:10:00 in a column headed timestamp, "
            "or delete the row that should not count; then grade that file again"
        )
        stamps = "; ".join(row.submitted or "no time" for row in rivals)
        result.findings.append(finding(counted, "", stamps, cause))
    return ordered


def _note_repeats(
    entries: list[tuple[int, Response]], orders: dict[str, set[bool]], result: Collation
) -> None:
    load, last = entries[-1]
    for earlier_load, earlier in reversed(entries[:-1]):
        is_edit = earlier.source == last.source and earlier_load != load
        # Of two attempts, which counts is a choice of its own, with its own warning.
        is_attempt = earlier.is_drawn and last.is_drawn
        if not (is_edit or is_attempt) and any(earlier.cells.get(column) for column in last.cells):
            kept = [c for c, text in last.cells.items() if not text and earlier.cells.get(c)]
            is_partial = kept and earlier.source != last.source and not last.is_drawn
            but = " except where it is empty" if is_partial else ""
            line = f", line {last.line}" if last.line else ""
            which = "The later one" if is_known_earlier(earlier, last, orders) else "This one"
            result.notices.append(
                f"{quote(last.student)} has more than one row. {which} counts "
                f"({PurePath(last.source).name}{line}){but}; all are kept."
            )
            return


def counting(rows: list[Response]) -> tuple[dict[str, Response], dict[str, int]]:
    """The row that counts for each column, and the paper that counts for each question.

    An empty cell clears an answer from the same file only: two people may each mark some
    questions in a copy of the table. Answers to different papers are never mixed in a question.
    A question from a learning system replaces an earlier one whole, unless it is blank and that
    one was typed in.
    """
    cells: dict[str, Response] = {}
    papers: dict[str, int] = {}
    for row in rows:
        assert row.paper is not None
        answered = {_question(column) for column, text in row.cells.items() if text}
        if row.is_drawn:
            typed = {_question(column) for column, earlier in cells.items() if not earlier.is_drawn}
            answered |= set(map(_question, row.cells)) - typed
        for question in answered:
            if row.is_drawn or papers.get(question, row.paper) != row.paper:
                cells = {c: r for c, r in cells.items() if _question(c) != question}
            papers[question] = row.paper
        for column, text in row.cells.items():
            if text:
                cells[column] = row
            elif column in cells and cells[column].source == row.source:
                del cells[column]
    return cells, papers
