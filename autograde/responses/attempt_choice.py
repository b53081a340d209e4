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
from autograde.tree.numbers import Number
from autograde.words import counted, listed

_MOST_NAMED = 20

Load = tuple[str, list[Response]]


class _Place(NamedTuple):
    """Where in a report an attempt stands. The rows of one attempt share it."""

    student: str
    source: str
    line: int
    submitted: str | None


class _Attempt(NamedTuple):
    """`rows` gives its rows by their positions among the student's. `load` last brought it in."""

    rows: dict[int, Response]
    submitted: str | None
    load: int

    @property
    def papers(self) -> dict[str, int | None]:
        """The paper that each of its questions was drawn from."""
        return {_question(c): row.paper for row in self.rows.values() for c in row.cells}

    def is_copy_of(self, other: "_Attempt") -> bool:
        """Whether this is `other` again, perhaps mended, from a later load."""
        is_alike = self.submitted == other.submitted and self.papers == other.papers
        return is_alike and self.load > other.load


def choice_of(rule: AttemptRule) -> AttemptChoice:
    """The correction that makes `rule` count."""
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
        """One student's rows, less the attempts that do not count. Doubts go to `findings`."""
        if self._rule in (None, "latest") or len(attempts := self._attempts_in(rows)) < 2:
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
                f"in an "
                f"earlier one: {listed(losers, most=_MOST_NAMED)}. Moodle and Canvas keep the "
                f"highest "
                f"unless the quiz says otherwise. ",
                Remedy.CHOOSE_ATTEMPT,
            )
        ]

    def _attempts_in(self, rows: list[Response]) -> list[_Attempt]:
        """The attempts among one student's rows, earliest first, each in its latest copy."""
        drawn = [(position, row) for position, row in enumerate(rows) if row.is_drawn]
        attempts = [
            _Attempt(dict(group), place.submitted, self._last_load[place])
            for place, group in groupby(drawn, key=lambda entry: _place(entry[1]))
        ]
        return [old for old in attempts if not any(new.is_copy_of(old) for new in attempts)]

    def _highest_first(self, attempts: list[_Attempt]) -> list[_Attempt]:
        """Of two with the same total, the later comes first."""

        def total(attempt: _Attempt) -> Number:
            rows = list(attempt.rows.values())
            return self._score(rows[0].student, rows)

        return sorted(attempts, key=total)[::-1]


def _place(row: Response) -> _Place:
    return _Place(row.student, row.source, row.line, row.submitted)


def _question(column: str) -> str:
    return column.partition(".")[0]


def _keeping(preferred: Sequence[_Attempt], rows: list[Response]) -> list[Response]:
    """The rows, with each drawn question only from the first of `preferred` that holds it.

    So an exam that was split over two quizzes keeps an attempt at each.
    """
    kept = {position: row for position, row in enumerate(rows) if not row.is_drawn}
    taken: set[str] = set()
    for attempt in preferred:
        for position, row in attempt.rows.items():
            if cells := {c: text for c, text in row.cells.items() if _question(c) not in taken}:
                kept[position] = row._replace(cells=cells)
        taken.update(attempt.papers)
    return [kept[position] for position in sorted(kept)]


def _stranded_amendments(rows: list[Response], kept: list[Response]) -> Iterator[Finding]:
    """Answers that were typed in after an attempt and on its tree, where another tree counts."""
    chosen = {_question(c): row.paper for row in kept if row.is_drawn for c in row.cells}
    cause = (
        "this was typed in for an attempt that does not count, and is on another tree than the "
        "one that does: withdraw the file that holds it, or override the question's marks"
    )
    drawn: dict[str, int | None] = {}
    for row in rows:
        for column, text in row.cells.items():
            question = _question(column)
            if row.is_drawn:
                drawn[question] = row.paper
            elif text and drawn.get(question) == row.paper and chosen[question] != row.paper:
                yield finding(row, column, text, cause)
