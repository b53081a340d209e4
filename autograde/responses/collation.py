"""Putting all the stored rows in order for each student, and finding what needs a person."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import PurePath
from typing import NamedTuple

from autograde.errors import quote
from autograde.exam.records import Response
from autograde.remedies import Message, Remedy, restored, stored_form
from autograde.responses.counted_answers import counting, question_of, questions_of
from autograde.responses.file_orders import FileOrders
from autograde.responses.released_order import in_released_order
from autograde.responses.row_history import RowHistory
from autograde.responses.row_order import Load, Orders, TimedRow, in_order, is_known_earlier
from autograde.words import listed

# A row that could not be matched may have any text for an id.
_LONGEST_SHOWN_ID = 100
_FINGERPRINT_LENGTH = 16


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
        student = self.student[:_LONGEST_SHOWN_ID]
        return ", ".join(filter(None, (self.file, line, student, self.column)))

    @property
    def fingerprint(self) -> str:
        """A hash that the finding keeps while only its line changes."""
        text = json.dumps(self._replace(line="", cause=stored_form(self.cause)))
        return sha256(text.encode()).hexdigest()[:_FINGERPRINT_LENGTH]


def finding(row: Response, column: str, answer: str, cause: str) -> Finding:
    """Return a finding about one cell of a row, or about the whole row if `column` is empty."""
    line = str(row.line) if row.line else ""
    return Finding(_file_name(row.source), line, row.student, column, answer, cause)


def _file_name(source: str) -> str:
    return PurePath(source).name


@dataclass
class Collation:
    """Each student's `rows`, earliest first, with what a person should check or be told."""

    rows: dict[str, list[Response]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def collate(
    loads: Iterable[Load],
    withdrawn: Mapping[str, int],
    saved: Iterable[tuple[int, Response]] = (),
    old_loads: int = 0,
    orders: FileOrders | None = None,
) -> Collation:
    """Put each student's rows from files, from the web and from scans into one order.

    `withdrawn` gives, for some students, how many of the loads no longer count for them.
    `saved` are rows from the web and scans, each after the number of loads that came before it.
    The first `old_loads` were made before format 3, and keep the marks that they gave then.
    `orders` says how each file writes its dates, for when `loads` has only some of its rows.
    """
    history, shown_orders = RowHistory(withdrawn, old_loads), FileOrders()
    for number, load in enumerate(loads):
        history.add_load(number, load)
        shown_orders.note(load)
    history.add_saved(saved)

    result = Collation()
    for unmarked in history.problems.values():
        result.findings += map(_problem_finding, unmarked)
    for student, entries in history.entries.items():
        rows = _ordered_rows(entries, orders or shown_orders, old_loads, result)
        result.rows[student] = _on_the_paper_sat(_clear_of_draws(rows, result))
    for source, present in history.present.items():
        _note_gone(source, present, result)
    _note_withdrawn(withdrawn, result)
    return result


def _problem_finding(row: Response) -> Finding:
    typed = "; ".join(f"{column}: {text}" for column, text in row.cells.items() if text)
    return finding(row, "", typed, restored(row.problem))


def _ordered_rows(
    entries: list[TimedRow], orders: FileOrders, old_loads: int, result: Collation
) -> list[Response]:
    """Return one student's rows, earliest first."""
    if len(entries) == 1:
        return _rows(entries)
    ordered = _in_time_order(entries, orders.current, result)
    loads = (entry.arrival.loads_before for entry in entries if entry.arrival.is_from_file)
    if old_loads and all(number < old_loads for number in loads):
        released = in_released_order(entries, orders.released)
        _review_if_misordered(_rows(released), _rows(ordered), result)
        ordered = released
    _note_repeats(ordered, orders.current, result)
    return _rows(ordered)


def _rows(entries: list[TimedRow]) -> list[Response]:
    return [entry.row for entry in entries]


def _in_time_order(entries: list[TimedRow], orders: Orders, result: Collation) -> list[TimedRow]:
    """Sort by timestamp where rows have one, and otherwise by arrival. A doubt goes to review."""
    ordered, rivals = in_order(entries, orders)
    if rivals:
        place = f"line {rivals.other.line}"
        if rivals.other.source != rivals.counted.source:
            place += f" of {_file_name(rivals.other.source)}"
        cause = (
            f"this row counts for now, but {place} has other answers and the times do not show "
            "which row is later: write both as 2026-03-02 09:10:00 in a column headed timestamp, "
            "or delete the row that should not count; then grade that file again"
        )
        stamps = "; ".join(row.submitted or "no time" for row in rivals)
        result.findings.append(finding(rivals.counted, "", stamps, cause))
    return ordered


def _review_if_misordered(
    released: list[Response], true: list[Response], result: Collation
) -> None:
    """Ask for review if the `released` order of some rows gives other answers than the `true`."""

    def answers(rows: list[Response]) -> dict[str, tuple[str, int | None]]:
        counted = counting(rows).rows
        return {column: (row.cells[column], row.paper) for column, row in counted.items()}

    if answers(released) != answers(true):
        counted, later = released[-1], true[-1]
        cause = (
            "this row counts, as it did when it was first marked, but by its time the later one "
            f"is line {later.line} of {_file_name(later.source)}: to count that, delete this "
            "row and grade the file again"
        )
        result.findings.append(finding(counted, "", counted.submitted or "", cause))


def _note_repeats(entries: list[TimedRow], orders: Orders, result: Collation) -> None:
    """Give a notice if a student's last row covers a column that an earlier row answered."""
    *others, final = entries
    last = final.row
    for arrival, earlier in reversed(others):
        is_edit = earlier.source == last.source and arrival != final.arrival
        # Of two attempts, which counts is a choice of its own, with its own warning.
        is_attempt = earlier.is_drawn and last.is_drawn
        if not (is_edit or is_attempt) and any(earlier.cells.get(column) for column in last.cells):
            result.notices.append(_repeat_notice(earlier, last, orders))
            return


def _repeat_notice(earlier: Response, last: Response, orders: Orders) -> str:
    has_gaps = any(not text and earlier.cells.get(column) for column, text in last.cells.items())
    keeps_earlier = has_gaps and earlier.source != last.source and not last.is_drawn
    exception = " except where it is empty" if keeps_earlier else ""
    line = f", line {last.line}" if last.line else ""
    which = "The later one" if is_known_earlier(earlier, last, orders) else "This one"
    return (
        f"{quote(last.student)} has more than one row. {which} counts "
        f"({_file_name(last.source)}{line}){exception}; all are kept."
    )


def _clear_of_draws(rows: list[Response], result: Collation) -> list[Response]:
    """Leave out any answer with no paper code to a question that was drawn from another paper."""
    drawn_from: dict[str, int | None] = {}
    kept = []
    for row in rows:
        if row.is_drawn:
            drawn_from |= dict.fromkeys(questions_of(row.cells), row.paper)
        if drawn_from and not (row.is_drawn or row.has_code):
            kept.append(_without_other_trees(row, drawn_from, result))
        else:
            kept.append(row)
    return kept


def _without_other_trees(
    row: Response, drawn_from: Mapping[str, int | None], result: Collation
) -> Response:
    cause = Message(
        "this student answered that question online, on another tree: add the paper code "
        "if this is from their own sheet, or else use ",
        Remedy.OVERRIDE,
    )
    cells = {}
    for column, text in row.cells.items():
        if drawn_from.get(question_of(column), row.paper) == row.paper:
            cells[column] = text
        elif text:
            result.findings.append(finding(row, column, text, cause))
    return row._replace(cells=cells)


def _on_the_paper_sat(rows: list[Response]) -> list[Response]:
    """Put each row with no paper code on the paper that the student's other rows give, if any."""
    sat = next((row.paper for row in reversed(rows) if row.has_code and not row.is_drawn), None)
    if sat is None:
        return rows
    return [row if row.has_code else row._replace(paper=sat) for row in rows]


def _note_gone(source: str, present: dict[str, list[Response]], result: Collation) -> None:
    """Name the students whose row has left a file. If it now has another id, theirs was a slip."""
    gone = [
        student
        for student, rows in result.rows.items()
        if rows[-1].source == source and student not in present
    ]
    if not gone:
        return

    def answers(rows: list[Response]) -> frozenset[tuple[str, str]]:
        return frozenset(counting(rows).texts.items())

    owners = {answers(rows): student for student, rows in present.items()}
    for student in gone:
        if other := owners.get(answers(result.rows[student])):
            cause = Message(
                f"this row has left the file and {other} now has the same answers, but it still "
                "counts: put it back, or set it aside with ",
                Remedy.WITHDRAW,
            )
            result.findings.append(finding(result.rows[student][-1], "", "", cause))
    result.notices.append(
        Message(
            f"{_file_name(source)} no longer has answers for {listed(gone, most=5)}; the "
            "stored ones still count. To set a student's aside, use ",
            Remedy.WITHDRAW,
            ".",
        )
    )


def _note_withdrawn(withdrawn: Mapping[str, int], result: Collation) -> None:
    if silent := [student for student in withdrawn if student not in result.rows]:
        result.notices.append(f"The answers of {listed(silent, most=5)} are withdrawn.")
    if back := [student for student in withdrawn if student in result.rows]:
        result.notices.append(
            f"New or edited answers count for {listed(back, most=5)}, whose earlier ones are "
            "withdrawn."
        )
