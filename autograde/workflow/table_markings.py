"""Turning the rows of one table of marks into markings. What is in doubt goes to review."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from autograde.errors import quote
from autograde.exam.markings import MAX_COMMENT, Marking, MarkingKind, Slot
from autograde.exam.marks import total
from autograde.exam.records import Response
from autograde.exam.written_parts import written_columns
from autograde.grading.given_marks import GivenMarks, criteria_met, share_by
from autograde.grading.marker import Marker
from autograde.question.model import Key, Posed
from autograde.responses.counted_answers import question_of
from autograde.responses.script import Script
from autograde.tables.exam_headers import BONUS, COMMENT, MARKS, PENALTY, mark_header
from autograde.tree.numbers import Number, plain
from autograde.words import listed
from autograde.workflow.mark_cells import BadCell, read_points, within

_ON_THE_PAPER: dict[str, MarkingKind] = {BONUS: "bonus", PENALTY: "penalty", COMMENT: "comment"}
_WHOLE_PER_CENT = 100


class _Sitting(NamedTuple):
    """What a student handed in, and each question as they had it, by its id."""

    script: Script
    questions: dict[str, tuple[Posed, Key]]


class TableMarkings:
    """Reads one version of the file `source`, whose `rows` have their cells by plainest header.

    `cells` then has what the file says of each student's slots, where an empty cell has no `value`.
    `problems` has the rest. `earlier` is what the file's earlier versions gave.
    """

    def __init__(
        self,
        marker: Marker,
        earlier: GivenMarks,
        source: str,
        rows: Sequence[Response],
        *,
        has_decimal_commas: bool,
    ) -> None:
        self._marker, self._earlier, self._source = marker, earlier, source
        self._has_decimal_commas = has_decimal_commas
        self.cells: dict[str, dict[Slot, Marking]] = {}
        self.problems: list[Marking] = []
        said: dict[tuple[str, Slot], list[Marking]] = {}
        for row in rows:
            for marking in self._read_row(row):
                if marking.problem:
                    self.problems.append(marking)
                said.setdefault((marking.student, marking.slot), []).append(marking)
        for (student, slot), markings in said.items():
            if agreed := self._agreed(markings):
                self.cells.setdefault(student, {})[slot] = agreed

    def _agreed(self, markings: list[Marking]) -> Marking | None:
        """Return what all of one slot's cells say. If they differ, that is a problem."""
        if any(marking.problem for marking in markings):
            return None
        filled = [marking for marking in markings if marking.value]
        if len({marking.as_typed for marking in filled}) <= 1:
            return (filled or markings)[0]
        lines = listed(list(dict.fromkeys(marking.line for marking in filled)), most=5)
        cause = f"it is given twice, differently (line {lines}), so neither is used: delete one"
        shown = "; ".join(marking.as_typed for marking in filled)
        self.problems.append(replace(filled[-1], value="", cell=shown, problem=cause))
        return None

    def _read_row(self, row: Response) -> Iterator[Marking]:
        blank = Marking(row.student, "", "mark", source=self._source, line=row.line)
        cells = {header: text for header, text in row.cells.items() if text}
        if problem := row.problem or self._doubt_about_sitter(row):
            if cells:
                typed = "; ".join(f"{header}: {text}" for header, text in cells.items())
                yield replace(blank, cell=typed, problem=problem)
            return
        if not (cells or self._earlier.from_source(row.student, self._source)):
            return
        script = self._marker.script(row.student, row.paper if row.has_code else None)
        sitting = _Sitting(script, self._marker.questions(script))
        for header, text in row.cells.items():
            yield from self._read_cell(blank, header, text, sitting)

    def _doubt_about_sitter(self, row: Response) -> str:
        """Return why a row must not make a new student of an open paper that another has sat."""
        if row.paper is None or self._marker.has_answers(row.student):
            return ""
        paper, has_roster = self._marker.papers[row.paper - 1], not self._marker.papers[0].is_open
        has_one_sitter = paper.is_open and (has_roster or row.student == paper.student)
        if has_one_sitter and (sitter := self._sitters.get(paper.number)):
            return f"the answers on paper {paper.code} are {sitter}'s: give that id"
        return ""

    @cached_property
    def _sitters(self) -> dict[int, str]:
        students = filter(self._marker.has_answers, self._marker.marked_ids())
        return {self._marker.script(student).main: student for student in students}

    def _read_cell(
        self, blank: Marking, header: str, text: str, sitting: _Sitting
    ) -> Iterator[Marking]:
        subject, _, word = header.rpartition(".")
        kind = "mark" if word == MARKS else _ON_THE_PAPER[word]
        marking = replace(blank, column=subject, kind=kind)
        try:
            marking = replace(marking, column=_column_meant(subject, kind, sitting))
            if kind == "mark":
                self._refuse_if_for_another_member(subject, marking.column, sitting)
            yield self._filled(marking, text, sitting) if text else marking
        except BadCell as bad:
            if text:
                yield replace(marking, cell=text, problem=str(bad))

    def _refuse_if_for_another_member(self, subject: str, column: str, sitting: _Sitting) -> None:
        """Keep the marks for a pool's written question from taking the place of another's key."""
        posed, _ = sitting.questions[question_of(column)]
        is_for_writing = f"{subject}.answer" in self._marker.written.columns
        if is_for_writing and column not in written_columns(posed):
            raise BadCell(
                f"this student's question from the pool {subject} is marked by its key: empty the "
                f"cell, or replace that mark under the header {quote(f'{column}.{MARKS}')}"
            )

    def _filled(self, marking: Marking, text: str, sitting: _Sitting) -> Marking:
        """Return the marking with the value in its cell, or raise `BadCell`."""
        if marking.kind == "comment":
            if len(text) > MAX_COMMENT:
                raise BadCell(f"it is over the limit of {MAX_COMMENT:,} characters: shorten it")
            return replace(marking, value="\n".join(text.splitlines()))
        is_percentage = marking.kind != "mark" and text.endswith("%")
        number = text.removesuffix("%") if is_percentage else text
        points = read_points(number, has_decimal_commas=self._has_decimal_commas)
        if is_percentage:
            return replace(marking, value=f"{plain(within(points, _WHOLE_PER_CENT))}%")
        marking = replace(marking, cell=plain(points))
        # A cell that has not changed is not judged again, since the points may have.
        before = self._earlier.from_source(marking.student, self._source).get(marking.slot)
        if before and before.cell == marking.cell:
            return replace(before, line=marking.line)
        if marking.kind == "mark":
            return self._with_mark(marking, points, sitting)
        return replace(marking, value=plain(within(points, self._most(sitting))))

    def _most(self, sitting: _Sitting) -> Number:
        questions = [posed for posed, _ in sitting.questions.values()]
        return total([self._marker.points(q, part) for q in questions for part in q.parts])

    def _with_mark(self, marking: Marking, points: Number, sitting: _Sitting) -> Marking:
        """Return a mark. If the criteria that were ticked give the same, it keeps them."""
        question, _, part = marking.column.partition(".")
        posed, key = sitting.questions[question]
        if not (most := self._marker.points(posed, part)):
            raise BadCell("this part is dropped, so it takes no marks: empty the cell")
        share, answer = Fraction(within(points, most), most), sitting.script.seen(marking.column)
        present = self._marker.given.of(marking.student, "mark").get(marking.column)
        met = criteria_met(present, answer) if present else None
        if met is not None and share_by(self._marker.given.rubric(posed, key, part), met) != share:
            met = None
        return replace(marking, value=str(share), met=met, answer=answer)


def _column_meant(subject: str, kind: MarkingKind, sitting: _Sitting) -> str:
    """Return the column on this student's paper that a header is about, or raise `BadCell`."""
    if not subject:
        return ""
    posed, _ = sitting.questions[question_of(subject)]
    columns = [f"{posed.id}.{part}" for part in posed.parts]
    if subject in columns:
        return subject
    if subject != posed.id:
        raise BadCell("this student's paper has no such part: check the row against the sheet")
    if f"{subject}.answer" in columns:
        return f"{subject}.answer"
    if len(columns) == 1:
        return columns[0]
    if kind == "comment":
        return subject
    raise BadCell(
        f"on this student's paper {subject} has several parts: give each mark under a header such "
        f"as {quote(mark_header(columns[-1], MARKS))}"
    )
