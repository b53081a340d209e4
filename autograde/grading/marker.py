"""Marking a class, or one student, from the store, under the corrections that are in force."""

from collections.abc import Container, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from autograde.errors import ExamError, quote
from autograde.exam import records, sittings
from autograde.exam.marks import PartMark, StudentMarks
from autograde.exam.records import Change, Correction, Paper, Response, in_force
from autograde.exam.store import Store
from autograde.grading.none_with_ticks import settle_none_with_ticks
from autograde.grading.scoring import mark_question
from autograde.question.model import Key, Posed
from autograde.remedies import Message, Remedy
from autograde.responses.attempt_choice import Attempts
from autograde.responses.collation import Collation, Finding, collate, finding
from autograde.responses.counted_answers import CountedAnswers, counting
from autograde.responses.file_orders import orders_for_one_student
from autograde.responses.paper_index import index_of
from autograde.responses.row_order import Load
from autograde.responses.scan_stack import Stack, current_stack
from autograde.responses.student_matcher import open_paper_notices
from autograde.tables.roster import MAX_NAME_LENGTH
from autograde.tree.numbers import exact
from autograde.words import listed

# When an answer reached the server, for each reason for which an online paper refuses one.
_REFUSALS = {
    "closed": "after the paper closed",
    "submitted": "after the paper was submitted",
    "limit": "after the paper's limit of saves",
}


class Marker:
    """Marks what the store holds, plus `extra` loads, under its corrections or under `history`.

    `findings` is complete once `students` has run to its end. With `only`, it reads and can mark
    just that student, who gets the same marks as with the class. Pass the same list of all the
    `papers` each time, and that work does not grow with the class.
    """

    def __init__(
        self,
        store: Store,
        extra: Iterable[Load] = (),
        history: list[Correction] | None = None,
        *,
        only: str | None = None,
        papers: list[Paper] | None = None,
    ) -> None:
        if store.exam.scoring_version > records.SCORING_VERSION:
            raise ExamError(f"{store.path} uses newer scoring rules. Upgrade autograde to mark it.")
        if history is None:
            history = store.corrections(only)
        self._store, self._only = store, only
        self.papers = papers or store.papers()
        self._issued_to = index_of(self.papers).by_student

        changes = [correction.change for correction in in_force(history)]
        self._revisions = list(records.tie_rules(history))
        self._accepts = [change for change in changes if isinstance(change, records.Accept)]
        self._reweights = [change for change in changes if isinstance(change, records.Reweight)]
        self._overrides = _overrides_by_student(changes)
        self._settled = _settled_fingerprints(changes)
        self._attempts = Attempts(changes, lambda student, rows: self._trial(student, rows).score)

        if only is None:
            self.stack = current_stack(store, self.papers, history)
        else:
            self.stack = Stack(store, self.papers, history, only=only)
        self._waiting = self.stack.waiting_columns()
        self._collation = self._collate(list(extra), history)
        self._rows = self._collation.rows

        self.findings: list[Finding] = []
        if only is None:
            refused = self._refused_answers(records.withdrawn_students(history))
            self._review(*self.stack.findings(), *self._collation.findings, *refused)
        else:
            self._review(*self._collation.findings)

    def _collate(self, extra: list[Load], history: list[Correction]) -> Collation:
        """Gather the rows from files, the web and scans, less those that are withdrawn."""
        store, only = self._store, self._only
        loads: Iterable[Load] = _less_withdrawn_files(chain(store.loads(only), extra), history)
        orders = None
        if only is not None:
            loads = list(loads)
            orders = orders_for_one_student(store, loads, extra)
        online = store.sittings.saved(records.withdrawn_saves(history), only)
        withdrawn = records.withdrawn_students(history)
        return collate(
            self._attempts.noting(loads),
            withdrawn={student: withdrawal.loads for student, withdrawal in withdrawn.items()},
            saved=chain(online, self.stack.rows()),
            old_loads=store.old_load_count(),
            orders=orders,
        )

    @cached_property
    def notices(self) -> list[str]:
        """What the instructor should be told, though it needs no review."""
        on_open_papers = open_paper_notices(self._rows, self.papers)
        return self.attempt_warnings() + self._collation.notices + on_open_papers

    def attempt_warnings(self) -> list[str]:
        """Return what to say if the choice of attempt changes a mark and has not been made."""
        return self._attempts.warnings(self._rows)

    def marked_ids(self) -> list[str]:
        """Return the students who have answers or an override: in roster order, then any others."""
        ids = (
            self._issued_to.keys() if self._only is None else self._issued_to.keys() & {self._only}
        )
        enrolled = [
            student for student in ids if student in self._rows or student in self._overrides
        ]
        guests = [student for student in self._rows if student not in self._issued_to]
        return enrolled + guests

    def students(self) -> Iterator[StudentMarks]:
        """Mark each of `marked_ids` in turn."""
        return map(self.mark, self.marked_ids())

    def all_findings(self) -> list[Finding]:
        """Mark everyone, and return each finding once."""
        for student in self.marked_ids():
            self.mark(student)
        return list(dict.fromkeys(self.findings))

    def awaiting_ids(self) -> list[str]:
        """Return the students with a part that waits to be typed in from a scan."""
        return [student for student in self._waiting if self._is_awaiting(student)]

    def _is_awaiting(self, student: str) -> bool:
        rows = self._rows.get(student, [])
        supplied = {*counting(rows).rows, *self._overrides.get(student, {})}
        if self._waiting[student] <= supplied:
            return False
        # A part that was dropped waits for nobody, and only marking shows which those are.
        return not self._reweights or bool(self._trial(student, rows).awaiting)

    def _refused_answers(self, withdrawn: Container[str]) -> Iterator[Finding]:
        """Yield the last answer to each part that came when an online paper took no more."""
        for number in self._store.sittings.papers_with_uncounted():
            student = self.papers[number - 1].student
            if student in withdrawn:
                continue
            uncounted = self._store.sittings.uncounted(number)
            latest = {answer.column: answer for answer in uncounted if answer.why in _REFUSALS}
            for column, answer in latest.items():
                if column not in self._overrides.get(student, {}):
                    cause = Message(
                        f"this reached the server {_REFUSALS[answer.why]}, so it does not count. "
                        f"Their device says that it was entered at {answer.time}. To give marks "
                        "for it, use ",
                        Remedy.OVERRIDE,
                    )
                    yield Finding(sittings.SOURCE, "", student, column, answer.text, cause)

    def _review(self, *findings: Finding) -> None:
        """Add to `findings` those that the instructor has not settled."""
        for found in findings:
            if not self._settled or found.fingerprint not in self._settled:
                self.findings.append(found)

    def keys(self, paper: int) -> list[tuple[Posed, Key]]:
        """Return a paper's questions and keys, with every answer that has been accepted since."""
        questions = self._store.keys(paper, self._revisions)
        for accept in self._accepts:
            if accept.paper in (None, paper):
                questions = [(posed, _accepting(accept, posed, key)) for posed, key in questions]
        return questions

    def mark(self, student: str) -> StudentMarks:
        """Return a student's marks, and add what needs a person to `findings`."""
        doubts: list[Finding] = []
        rows = self._attempts.counting(self._rows.get(student, []), doubts)
        self._review(*doubts)
        return self._mark_rows(student, rows)

    def _trial(self, student: str, rows: list[Response]) -> StudentMarks:
        """Return the marks that these rows would earn, leaving no finding behind."""
        known = len(self.findings)
        marks = self._mark_rows(student, rows)
        del self.findings[known:]
        return marks

    def _mark_rows(self, student: str, rows: list[Response]) -> StudentMarks:
        answers = counting(rows)
        main = rows[-1].paper if rows else self._issued_to[student].number
        assert main is not None
        self._review_mixed_papers(rows, answers, main)
        papers, parts = self._mark_questions(answers, main)
        for column in self._waiting.get(student, ()):
            if column in parts and parts[column].status == "blank" and parts[column].max:
                parts[column].status = "awaiting"
        self._apply_overrides(student, parts)
        self._review_cells(answers, parts)
        other_codes = {
            question: self._code(paper) for question, paper in papers.items() if paper != main
        }
        name = self._name(student, rows)
        return StudentMarks(student, name, self._code(main), papers, parts, other_codes)

    def _mark_questions(
        self, answers: CountedAnswers, main: int
    ) -> tuple[dict[str, int], dict[str, PartMark]]:
        """Return the paper that each question is marked on, and the mark in each column.

        A question with no answer is marked on the `main` paper.
        """
        typed: dict[str, dict[str, str]] = {}
        for column, text in answers.texts.items():
            question, _, part = column.partition(".")
            typed.setdefault(question, {})[part] = text
        keys = {paper: self.keys(paper) for paper in {main, *answers.papers.values()}}
        papers = {posed.id: answers.papers.get(posed.id, main) for posed, _ in keys[main]}
        parts: dict[str, PartMark] = {}
        for position, paper in enumerate(papers.values()):
            posed, key = keys[paper][position]
            marks = mark_question(posed, key, typed.get(posed.id, {}))
            for part, mark in settle_none_with_ticks(posed, marks).items():
                parts[f"{posed.id}.{part}"] = mark
            self._reweight(posed, parts)
        return papers, parts

    def _reweight(self, posed: Posed, parts: dict[str, PartMark]) -> None:
        """Scale the marks of a question's parts to the points that corrections have given them."""
        points: dict[str, Fraction] = {}
        for change in self._reweights:
            if named := parts_named(change.column, posed):
                points |= dict.fromkeys(named, Fraction(exact(change.points), len(named)))
        for part, new_max in points.items():
            mark = parts[f"{posed.id}.{part}"]
            mark.score = mark.score * new_max / mark.max
            mark.max = new_max

    def _apply_overrides(self, student: str, parts: dict[str, PartMark]) -> None:
        for column, override in self._overrides.get(student, {}).items():
            if column not in parts:
                continue
            mark = parts[column]
            _override(mark, override.share)
            if mark.answer != override.answer:
                cause = (
                    f"the mark was overridden when the answer was {quote(override.answer)}, "
                    "and the override still counts: undo it, or make it again"
                )
                self._review(Finding("", "", student, column, mark.answer, cause))

    def _review_mixed_papers(
        self, rows: list[Response], answers: CountedAnswers, main: int
    ) -> None:
        """Ask for review if a student answered on several papers, unless a system drew them."""
        # A file's last row counts, since a wrong code in it may have been mended.
        by_source = {row.source: row.paper or main for row in rows if any(row.cells.values())}
        sat = {main, *answers.papers.values(), *by_source.values()}
        if len(sat) > 1 and not any(row.is_drawn for row in rows):
            codes = listed([self._code(paper) for paper in sorted(sat)])
            cause = (
                f"this student's answers are marked on different papers, {codes}, and a question "
                "counts on only one: check the codes"
            )
            self._review(finding(rows[-1], "", "", cause))

    def _review_cells(self, answers: CountedAnswers, parts: dict[str, PartMark]) -> None:
        """Ask for review of each answer that is unreadable, or to a part that does not exist."""
        for column, row in answers.rows.items():
            text = row.cells[column]
            if column not in parts:
                cause = "this student's tree has no such part: check the row against the sheet"
                self._review(finding(row, column, text, cause))
            elif parts[column].cause and parts[column].max:
                cause = f"{quote(text)} {parts[column].cause}"
                self._review(finding(row, column, text, cause))

    def _code(self, paper: int) -> str:
        return self.papers[paper - 1].code

    def _name(self, student: str, rows: list[Response]) -> str:
        """Return the name on the roster, or else the latest that a row gives."""
        own = self._issued_to.get(student)
        if own and own.name:
            return own.name
        return next((row.name[:MAX_NAME_LENGTH] for row in reversed(rows) if row.name), "")


def parts_named(column: str, posed: Posed) -> tuple[str, ...]:
    """Return the parts of this question that a column, or an item such as `q1.nodes`, names."""
    question, _, name = column.partition(".")
    if question != posed.id:
        return ()
    for item in posed.items:
        if name == item.name:
            return item.parts
        if name in item.parts:
            return (name,)
    return ()


def _overrides_by_student(changes: list[Change]) -> dict[str, dict[str, records.Override]]:
    """Return the latest override of each student's columns. A withdrawal ends earlier ones."""
    overrides: dict[str, dict[str, records.Override]] = {}
    for change in changes:
        if isinstance(change, records.Withdraw):
            overrides.pop(change.student, None)
        elif isinstance(change, records.Override):
            overrides.setdefault(change.student, {})[change.column] = change
    return overrides


def _settled_fingerprints(changes: list[Change]) -> set[str]:
    settles = (change for change in changes if isinstance(change, records.Settle))
    return {fingerprint for settle in settles for fingerprint in settle.entries}


def _less_withdrawn_files(loads: Iterable[Load], history: list[Correction]) -> Iterator[Load]:
    """Yield every load, but with no rows if its file was withdrawn after it was made."""
    first_that_counts = records.withdrawn_sources(history)
    for number, (source, rows) in enumerate(loads):
        is_withdrawn = number < first_that_counts.get(source, 0)
        yield source, [] if is_withdrawn else rows


def _accepting(accept: records.Accept, posed: Posed, key: Key) -> Key:
    """Return a key that also accepts a correction's answer, or what its mistake would answer."""
    accepted = dict(key.accepted)
    for part in parts_named(accept.column, posed):
        position = posed.parts.index(part)
        answers = [accept.answer]
        for prediction in key.predictions:
            if prediction.mistake == accept.mistake:
                answers += prediction.answers[position].split("|")
        accepted[part] += tuple(answer for answer in answers if answer)
    return replace(key, accepted=accepted)


def _override(mark: PartMark, share: str) -> None:
    """Give a part a share of its points. A share keeps its meaning if the points are changed."""
    portion = exact(share)
    mark.score = mark.max * portion
    mark.cause = ""
    mark.overridden = True
    if portion == 1:
        mark.status = "right"
        mark.mistakes, mark.first_error, mark.remark = (), "", ""
    elif portion > 0:
        mark.status = "partial"
    else:
        mark.status = "wrong"
