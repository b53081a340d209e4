"""Choosing which of a student's attempts in a learning system counts.

Every attempt stays stored. The choice is made at each marking, so the highest attempt is the
highest under the corrections that are then in force.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, get_args

from autograde.errors import ExamError, quote
from autograde.exam.marks import mark_text
from autograde.exam.records import AttemptChoice, AttemptRule, Change, Response
from autograde.remedies import Message, Remedy
from autograde.responses.collation import Finding, finding
from autograde.responses.counted_answers import question_of
from autograde.responses.row_order import Load
from autograde.tree.numbers import Number
from autograde.words import counted, listed

_MOST_NAMED = 20


class _Place(NamedTuple):
    """Where in a report an attempt stands. The rows of one attempt share it."""

    student: str
    source: str
    line: int
    submitted: str | None


class _Attempt(NamedTuple):
    """One attempt, with its `rows` by their positions among all the student's.

    `load` is the number of the last load that held it.
    """

    rows: dict[int, Response]
    submitted: str | None
    load: int

    @property
    def papers(self) -> dict[str, int | None]:
        """The paper that each of its questions was drawn from."""
        return _drawn_papers(self.rows.values())

    def is_copy_of(self, other: "_Attempt") -> bool:
        """Whether this is `other` again, perhaps mended, from a later load."""
        is_alike = self.submitted == other.submitted and self.papers == other.papers
        return is_alike and self.load > other.load


def choice_of(rule: AttemptRule) -> AttemptChoice:
    """Return the correction that makes `rule` count."""
    rules = get_args(AttemptRule)
    if rule not in rules:
        raise ExamError(f"there is no {quote(rule)} attempt. Choose {listed(rules, 'or')}.")
    return AttemptChoice(rule)


class Attempts:
    """Applies the latest choice among `changes`. With none, the latest attempt counts.

    `score` gives a student's total if only the given rows were theirs.
    """

    def __init__(
        self, changes: Iterable[Change], score: Callable[[str, list[Response]], Number]
    ) -> None:
        rules = [change.rule for change in changes if isinstance(change, AttemptChoice)]
        self._rule = rules[-1] if rules else None
        self._score = score
        self._last_load: dict[_Place, int] = {}

    def noting(self, loads: Iterable[Load]) -> Iterator[Load]:
        """Pass the loads on, and note which of them last held each attempt."""
        for number, (source, rows) in enumerate(loads):
            self._last_load.update((_place(row), number) for row in rows if row.is_drawn)
            yield source, rows

    def counting(self, rows: list[Response], findings: list[Finding]) -> list[Response]:
        """Return a student's rows, less the attempts that do not count. Doubts go to `findings`."""
        if self._rule in (None, "latest"):
            return rows
        attempts = self._attempts_in(rows)
        if len(attempts) < 2:
            return rows
        preferred = attempts if self._rule == "first" else self._highest_first(attempts)
        kept = _keeping(preferred, rows)
        findings += _stranded_amendments(rows, kept)
        return kept

    def warnings(self, rows_by_student: Mapping[str, list[Response]]) -> list[str]:
        """Name the students whom the highest attempt would serve better, until a choice is made."""
        if self._rule is not None:
            return []
        losers = []
        for student, rows in rows_by_student.items():
            if len(attempts := self._attempts_in(rows)) < 2:
                continue
            latest = self._score(student, rows)
            highest = self._score(student, _keeping(self._highest_first(attempts), rows))
            if highest > latest:
                losers.append(f"{student} ({mark_text(highest)}, then {mark_text(latest)})")
        if not losers:
            return []
        return [
            Message(
                f"The latest attempt counts, but {counted(len(losers), 'student')} scored more "
                f"in an earlier one: {listed(losers, most=_MOST_NAMED)}. Moodle and Canvas keep "
                "the highest unless the quiz says otherwise. ",
                Remedy.CHOOSE_ATTEMPT,
            )
        ]

    def _attempts_in(self, rows: list[Response]) -> list[_Attempt]:
        """Return the attempts in a student's rows, earliest first, each in its latest copy."""
        drawn = [position for position, row in enumerate(rows) if row.is_drawn]
        attempts = []
        for place, positions in groupby(drawn, key=lambda position: _place(rows[position])):
            own_rows = {position: rows[position] for position in positions}
            attempts.append(_Attempt(own_rows, place.submitted, self._last_load[place]))
        return [old for old in attempts if not any(new.is_copy_of(old) for new in attempts)]

    def _highest_first(self, attempts: list[_Attempt]) -> list[_Attempt]:
        """Sort attempts by their totals. Of two with the same total, the later comes first."""

        def total(attempt: _Attempt) -> Number:
            rows = list(attempt.rows.values())
            return self._score(rows[0].student, rows)

        lowest_first = sorted(attempts, key=total)
        return list(reversed(lowest_first))


def _place(row: Response) -> _Place:
    return _Place(row.student, row.source, row.line, row.submitted)


def _drawn_papers(rows: Iterable[Response]) -> dict[str, int | None]:
    """Return the paper that each question was last drawn from."""
    return {question_of(column): row.paper for row in rows if row.is_drawn for column in row.cells}


def _keeping(preferred: Sequence[_Attempt], rows: list[Response]) -> list[Response]:
    """Return the rows, with each drawn question only from the first of `preferred` that holds it.

    So an exam that was split over two quizzes keeps an attempt at each.
    """
    kept = {position: row for position, row in enumerate(rows) if not row.is_drawn}
    taken: set[str] = set()
    for attempt in preferred:
        for position, row in attempt.rows.items():
            cells = {
                column: text
                for column, text in row.cells.items()
                if question_of(column) not in taken
            }
            if cells:
                kept[position] = row._replace(cells=cells)
        taken.update(attempt.papers)
    return [kept[position] for position in sorted(kept)]


def _stranded_amendments(rows: list[Response], kept: list[Response]) -> Iterator[Finding]:
    """Find answers that were typed in for an attempt on one variant, where another counts."""
    chosen = _drawn_papers(kept)
    cause = (
        "this was typed in for an attempt that does not count, and is on another tree than the "
        "one that does: withdraw the file that holds it, or override the question's marks"
    )
    drawn: dict[str, int | None] = {}
    for row in rows:
        for column, text in row.cells.items():
            question = question_of(column)
            if row.is_drawn:
                drawn[question] = row.paper
            elif text and drawn.get(question) == row.paper and chosen[question] != row.paper:
                yield finding(row, column, text, cause)
