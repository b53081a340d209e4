"""Every row that each student has had, in the order in which the rows reached the store.

A file may be loaded many times. Only what changed in it for a student is new for that student.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from autograde.exam.records import Response
from autograde.responses.row_order import Arrival, Load, TimedRow
from autograde.responses.timestamps import same_time


class _Version(NamedTuple):
    """A student's rows in one file, and the number, from 0, of the load that last changed them."""

    load: int
    rows: list[Response]


class RowHistory:
    """Gathers the rows of each load in turn, and then those from the web and from scans.

    `withdrawn` gives, for some students, how many of the loads no longer count for them. The first
    `old_loads` were made before format 3 of `exam.db`.

    `entries` has each student's rows. For each file as it was last loaded, `present` has its rows
    by student, and `problems` has those that cannot be marked and that no later load has mended.
    """

    def __init__(self, withdrawn: Mapping[str, int], old_loads: int) -> None:
        self.entries: dict[str, list[TimedRow]] = {}
        self.present: dict[str, dict[str, list[Response]]] = {}
        self.problems: dict[str, list[Response]] = {}
        self._withdrawn = withdrawn
        self._old_loads = old_loads
        self._versions: dict[tuple[str, str], _Version] = {}

    def add_load(self, number: int, load: Load) -> None:
        source, rows = load
        by_student: dict[str, list[Response]] = {}
        for row in rows:
            if not row.problem:
                by_student.setdefault(row.student, []).append(row)
        if by_student:
            for other, unmarked in self.problems.items():
                self.problems[other] = [row for row in unmarked if row.student not in by_student]
        self.problems[source] = [row for row in rows if row.problem]
        self.present[source] = by_student
        for student, own_rows in by_student.items():
            self._add_version(source, student, _Version(number, own_rows))

    def add_saved(self, saved: Iterable[tuple[int, Response]]) -> None:
        """Add rows from the web and from scans, each after the number of loads before it."""
        for loads_before, row in saved:
            entries = self.entries.setdefault(row.student, [])
            entries.append(TimedRow(Arrival(loads_before, is_from_file=False), row))
            entries.sort(key=lambda entry: entry.arrival)

    def _add_version(self, source: str, student: str, new: _Version) -> None:
        old = self._versions.get((source, student), _Version(0, []))
        earlier = old.rows
        if old.load < self._old_loads <= new.load and len(earlier) == len(new.rows):
            earlier = _read_again(earlier, new.rows, self.entries.get(student, []))
        if _say_the_same(earlier, new.rows):
            return
        self._versions[source, student] = new
        first_that_counts = self._withdrawn.get(student, 0)
        if new.load < first_that_counts:
            return
        rows = _edits(earlier, new.rows) if old.load >= first_that_counts else new.rows
        arrival = Arrival(new.load, is_from_file=True)
        self.entries.setdefault(student, []).extend(TimedRow(arrival, row) for row in rows)


def _say_the_same(earlier: list[Response], rows: list[Response]) -> bool:
    """Whether two versions of a student's rows differ at most in where they stand."""
    return len(earlier) == len(rows) and all(
        old._replace(source=new.source, line=new.line) == new
        for old, new in zip(earlier, rows, strict=True)
    )


def _read_again(
    earlier: list[Response], rows: list[Response], entries: list[TimedRow]
) -> list[Response]:
    """Return rows loaded before format 3, with the names and times now read from their file.

    Seeing more of a row is no edit to it, and must undo no withdrawal or later answer. Where the
    times can now tell which of several rows is the later, `entries` are given them too.
    """
    again = []
    for old, new in zip(earlier, rows, strict=True):
        if old.submitted is None or same_time(old.submitted, new.submitted):
            again.append(old._replace(submitted=new.submitted, name=new.name))
        else:
            again.append(old)
    if len(rows) > 1 and [row.cells for row in earlier] == [row.cells for row in rows]:
        for position, entry in enumerate(entries):
            if entry.row in earlier:
                entries[position] = entry._replace(row=again[earlier.index(entry.row)])
    return again


def _edits(earlier: list[Response], rows: list[Response]) -> list[Response]:
    """Return what is new in a student's rows since their file was last loaded.

    Cells that an edit left alone keep their old place in the order, so that saving a file again
    does not undo a correction that came from another.
    """
    if len(earlier) != 1 or len(rows) != 1:
        return rows
    [old], [new] = earlier, rows
    if new.is_drawn or old.paper != new.paper or old.submitted != new.submitted:
        return rows
    changed = {column: text for column, text in new.cells.items() if old.cells.get(column) != text}
    return [new._replace(cells=changed)]
