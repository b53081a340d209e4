"""Marking a class from its store, under the corrections that are in force."""

from collections.abc import Container, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from autograde.errors import ExamError, quote
from autograde.exam import records, sittings
from autograde.exam.marks import PartMark, StudentMarks
from autograde.exam.records import Correction, Paper, Response, in_force
from autograde.exam.store import Store
from autograde.grading.none_with_ticks import settle_none_with_ticks
from autograde.grading.scoring import mark_question
from autograde.question.model import Key, Posed
from autograde.remedies import Message, Remedy
from autograde.responses.attempt_choice import Attempts
from autograde.responses.collation import Finding, collate, counting, finding
from autograde.responses.scan_stack import current_stack
from autograde.responses.student_matcher import open_paper_notices
from autograde.tables.roster import MAX_NAME_LENGTH
from autograde.tree.numbers import exact
from autograde.words import listed

_REFUSALS = {
    "closed": "after the paper closed",
    "submitted": "after the paper was submitted",
    "limit": "after the paper's limit of saves",
}


class Marker:
    """Marks what the store holds, plus `extra` loads, under its corrections or under `history`.

    `findings` is complete once `students` has run to its end. With `only`, it reads and can mark
    just that student, and `papers` saves it from reading those again.
    """

    def __init__(
        self,
        store: Store,
        extra: Iterable[tuple[str, list[Response]]] = (),
        history: list[Correction] | None = None,
        *,
        only: str | None = None,
        papers: list[Paper] | None = None,
    ) -> None:
        if store.exam.scoring_version > records.SCORING_VERSION:
            raise ExamError(f"{store.path} uses newer scoring rules. Upgrade autograde to mark it.")
        self._store = store
        history = store.corrections() if history is None else history
        self._revisions = list(records.tie_rules(history))
        changes = [correction.change for correction in in_force(history)]
        self._accepts = [change for change in changes if isinstance(change, records.Accept)]
        self._reweights = [change for change in changes if isinstance(change, records.Reweight)]
        self._overrides: dict[str, dict[str, records.Override]] = {}
        for change in changes:
            if isinstance(change, records.Withdraw):
                self._overrides.pop(change.student, None)
            elif isinstance(change, records.Override):
                self._overrides.setdefault(change.student, {})[change.column] = change
        self._settled = {
            entry for c in changes if isinstance(c, records.Settle) for entry in c.entries
        }
        files = records.withdrawn_sources(history)
        loads = (
            (source, rows if number >= files.get(source, 0) else [])
            for number, (source, rows) in enumerate(chain(store.loads(only), extra))
        )
        self.papers = papers or store.papers()
        self.stack = current_stack(store, self.papers, history)
        gone = records.withdrawn_students(history)
        saved = chain(
            store.sittings.saved(records.withdrawn_saves(history), only), self.stack.rows(only)
        )
        self._attempts = Attempts(changes, lambda student, rows: self._trial(student, rows).score)
        collation = collate(
            self._attempts.noting(loads),
            {student: change.loads for student, change in gone.items()},
            saved,
            store.old_load_count(),
        )
        self._rows = collation.rows
        self._notices = collation.notices + open_paper_notices(self._rows, self.papers)
        self._waiting = self.stack.waiting_columns(only)
        self.findings: list[Finding] = []
        for entry in chain(self.stack.findings() if only is None else (), collation.findings):
            self._review(entry)
        for entry in self._refused_answers(gone) if only is None else ():
            self._review(entry)
        self._own = {paper.student: paper for paper in self.papers}

    @cached_property
    def notices(self) -> list[str]:
        return self.attempt_warnings() + self._notices

    def attempt_warnings(self) -> list[str]:
        """What to say if the choice of attempt changes a mark and has not been made."""
        return self._attempts.warnings(self._rows)

    def marked_ids(self) -> list[str]:
        """The students who have answers or an override: in roster order, then any others."""
        marked = self._rows.keys() | self._overrides.keys()
        guests = [student for student in self._rows if student not in self._own]
        return [student for student in self._own if student in marked] + guests

    def students(self) -> Iterator[StudentMarks]:
        return map(self.mark, self.marked_ids())

    def all_findings(self) -> list[Finding]:
        """Mark everyone, and return each entry of the review list once."""
        for _ in self.students():
            pass
        return list(dict.fromkeys(self.findings))

    def awaiting_ids(self) -> list[str]:
        """The students with a part that waits to be typed in from a scan."""
        awaiting = []
        for student, columns in self._waiting.items():
            rows = self._rows.get(student, [])
            supplied = {*counting(rows)[0], *self._overrides.get(student, ())}
            if columns - supplied and (not self._reweights or self._trial(student, rows).awaiting):
                awaiting.append(student)
        return awaiting

    def _refused_answers(self, withdrawn: Container[str]) -> Iterator[Finding]:
        """The last answer to each part that came when an online paper took no more."""
        for number in self._store.sittings.papers_with_uncounted():
            student, entries = (
                self.papers[number - 1].student,
                self._store.sittings.uncounted(number),
            )
            latest = {entry.column: entry for entry in entries if entry.why in _REFUSALS}
            for column, entry in latest.items():
                if student not in withdrawn and column not in self._overrides.get(student, ()):
                    cause = Message(
                        f"this reached the server {_REFUSALS[entry.why]}, so it does not count. "
                        f"Their device says that it was entered at {entry.time}. To give marks "
                        f"for it, use ",
                        Remedy.OVERRIDE,
                    )
                    yield Finding(sittings.SOURCE, "", student, column, entry.text, cause)

    def _review(self, entry: Finding) -> None:
        if not self._settled or entry.fingerprint not in self._settled:
            self.findings.append(entry)

    def keys(self, paper: int) -> list[tuple[Posed, Key]]:
        """A paper's questions, with every answer that has been accepted since."""
        questions = self._store.keys(paper, self._revisions)
        for accept in self._accepts:
            if accept.paper in (None, paper):
                questions = [(posed, _accepting(accept, posed, key)) for posed, key in questions]
        return questions

    def mark(self, student: str) -> StudentMarks:
        doubts: list[Finding] = []
        rows = self._attempts.counting(self._rows.get(student, []), doubts)
        for entry in doubts:
            self._review(entry)
        return self._mark_rows(student, rows)

    def _trial(self, student: str, rows: list[Response]) -> StudentMarks:
        """The marks that these rows would earn. It leaves no finding behind."""
        known = len(self.findings)
        marks = self._mark_rows(student, rows)
        del self.findings[known:]
        return marks

    def _mark_rows(self, student: str, rows: list[Response]) -> StudentMarks:
        own = self._own.get(student)
        cells, papers = counting(rows)
        main = rows[-1].paper if rows else self._own[student].number
        assert main is not None
        by_paper = {paper: self.keys(paper) for paper in {main, *papers.values()}}
        # A file's last row counts, since a wrong code in it may have been mended.
        by_source = {row.source: row.paper or main for row in rows if any(row.cells.values())}
        sat = {*by_paper, *by_source.values()}
        if len(sat) > 1 and not any(row.is_drawn for row in rows):
            codes = listed([self.papers[paper - 1].code for paper in sorted(sat)])
            cause = (
                f"this student's answers are marked on different papers, {codes}, and a question "
                "counts on only one: check the codes"
            )
            self._review(finding(rows[-1], "", "", cause))
        typed: dict[str, dict[str, str]] = {}
        for column, row in cells.items():
            question, _, part = column.partition(".")
            typed.setdefault(question, {})[part] = row.cells[column]

        parts: dict[str, PartMark] = {}
        papers = {posed.id: papers.get(posed.id, main) for posed, _ in by_paper[main]}
        for position, paper in enumerate(papers.values()):
            posed, key = by_paper[paper][position]
            marks = mark_question(posed, key, typed.get(posed.id, {}))
            for part, mark in settle_none_with_ticks(posed, marks).items():
                parts[f"{posed.id}.{part}"] = mark
            self._reweight(posed, parts)
        for column in self._waiting.get(student, ()):
            if column in parts and parts[column].status == "blank" and parts[column].max:
                parts[column].status = "awaiting"
        for column, override in self._overrides.get(student, {}).items():
            if column in parts:
                _override(parts[column], override.share)
                if (text := parts[column].answer) != override.answer:
                    cause = (
                        f"the mark was overridden when the answer was {quote(override.answer)}, "
                        "and the override still counts: undo it, or make it again"
                    )
                    self._review(Finding("", "", student, column, text, cause))

        for column, row in cells.items():
            text = row.cells[column]
            if column not in parts:
                cause = "this student's tree has no such part: check the row against the sheet"
                self._review(finding(row, column, text, cause))
            elif parts[column].cause and parts[column].max:
                cause = f"{quote(text)} {parts[column].cause}"
                self._review(finding(row, column, text, cause))
        names = [own.name if own else "", *(row.name[:MAX_NAME_LENGTH] for row in reversed(rows))]
        name = next(filter(None, names), "")
        others = {q: self.papers[paper - 1].code for q, paper in papers.items() if paper != main}
        return StudentMarks(student, name, self.papers[main - 1].code, papers, parts, others)

    def _reweight(self, posed: Posed, parts: dict[str, PartMark]) -> None:
        if not self._reweights:
            return
        points: dict[str, Fraction] = {}
        for change in self._reweights:
            if named := parts_named(change.column, posed):
                points |= dict.fromkeys(named, Fraction(exact(change.points), len(named)))
        for part, new in points.items():
            mark = parts[f"{posed.id}.{part}"]
            mark.score, mark.max = mark.score * new / mark.max, new


def parts_named(column: str, posed: Posed) -> tuple[str, ...]:
    """The parts of this question that a column, or an item such as `q1.nodes`, stands for."""
    question, _, name = column.partition(".")
    for item in posed.items if question == posed.id else ():
        if name == item.name or name in item.parts:
            return item.parts if name == item.name else (name,)
    return ()


def _accepting(accept: records.Accept, posed: Posed, key: Key) -> Key:
    accepted = dict(key.accepted)
    for part in parts_named(accept.column, posed):
        position = posed.parts.index(part)
        predicted = [p.answers[position] for p in key.predictions if p.mistake == accept.mistake]
        accepted[part] += tuple(filter(None, [accept.answer, *"|".join(predicted).split("|")]))
    return replace(key, accepted=accepted)


def _override(mark: PartMark, share: str) -> None:
    """The share is of the part's points, so that it keeps its meaning if they are changed."""
    portion = exact(share)
    mark.score, mark.cause, mark.overridden = mark.max * portion, "", True
    mark.status = "right" if portion == 1 else "partial" if portion > 0 else "wrong"
    if portion == 1:
        mark.mistakes, mark.first_error, mark.remark = (), "", ""
