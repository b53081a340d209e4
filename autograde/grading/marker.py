"""Marking a class, or one student, from the store, under the corrections that are in force."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import chain

from autograde.errors import ExamError, quote
from autograde.exam import records, sittings
from autograde.exam.flips import flipped_key
from autograde.exam.markings import Marking
from autograde.exam.marks import PartMark, StudentMarks
from autograde.exam.records import Change, Correction, Paper, Response, in_force
from autograde.exam.store import Store
from autograde.exam.written_parts import WrittenParts, written_columns
from autograde.grading.corrected_keys import accepting, issued_points, new_points
from autograde.grading.diagnosis import diagnose
from autograde.grading.given_marks import GivenMarks, criteria_met, give_by_rubric, give_share
from autograde.grading.guessing import charge_wrong_boxes
from autograde.grading.none_with_ticks import settle_none_with_ticks
from autograde.grading.scoring import score_question
from autograde.language import speaking
from autograde.question.model import Key, Posed
from autograde.remedies import Message, Remedy
from autograde.responses.attempt_choice import Attempts
from autograde.responses.collation import Collation, Finding, collate, finding
from autograde.responses.counted_answers import CountedAnswers, counting, question_of
from autograde.responses.file_orders import orders_for_one_student
from autograde.responses.paper_index import index_of
from autograde.responses.read_boxes import unchecked_columns
from autograde.responses.row_order import Load
from autograde.responses.scan_stack import Stack, current_stack
from autograde.responses.script import Script
from autograde.responses.student_matcher import open_paper_notices
from autograde.tables.roster import MAX_NAME_LENGTH
from autograde.tree.numbers import Number, exact
from autograde.words import listed

# When an answer reached the server, for each reason for which an online paper refuses one.
_REFUSALS = {
    "closed": "after the paper closed",
    "submitted": "after the paper was submitted",
    "limit": "after the paper's limit of saves",
}


class Marker:
    """Marks what the store holds, under its corrections or under `history`.

    The `extra` loads and the `markings` count as if they were stored too. Answers that were saved
    online after the save numbered `last_save` are left out. Without `names_mistakes` the scores are
    the same, and come much sooner.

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
        markings: Iterable[Marking] = (),
        last_save: int | None = None,
        names_mistakes: bool = True,
    ) -> None:
        if store.exam.scoring_version > records.SCORING_VERSION:
            raise ExamError(f"{store.path} uses newer scoring rules. Upgrade autograde to mark it.")
        if history is None:
            history = store.corrections(only)
        self._store, self._only, self._last_save = store, only, last_save
        self._names_mistakes = names_mistakes
        self.papers = papers or store.papers()
        self._issued_to = index_of(self.papers).by_student

        changes = [correction.change for correction in in_force(history)]
        self._revisions = list(records.tie_rules(history))
        self._flips = records.flips(history)
        self._accepts = [change for change in changes if isinstance(change, records.Accept)]
        self._reweights = [change for change in changes if isinstance(change, records.Reweight)]
        self._overrides = _overrides_by_student(changes)
        self.given = GivenMarks(chain(store.markings.all(only), markings), history)
        self._withdrawn = records.withdrawn_students(history)
        self._settled = _settled_fingerprints(changes)
        self._attempts = Attempts(changes, lambda student, rows: self._trial(student, rows).score)

        if only is None:
            self.stack = current_stack(store, self.papers, history)
        else:
            self.stack = Stack(store, self.papers, history, only=only)
        self._waiting = self.stack.waiting_columns()
        self._unchecked = unchecked_columns(self.stack.pages)
        self._collation = self._collate(list(extra), history)
        self._rows = self._collation.rows

        self.findings: list[Finding] = []
        if only is None:
            refused = self._refused_answers(store.uncounted.papers())
            self._review(*self.stack.findings(), *self._collation.findings, *refused)
            self._review(*self.given.findings())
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
        online = store.sittings.saved(records.withdrawn_saves(history), only, self._last_save)
        return collate(
            self._attempts.noting(loads),
            withdrawn={student: each.loads for student, each in self._withdrawn.items()},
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

    @cached_property
    def written(self) -> WrittenParts:
        """The parts of the exam that people mark."""
        return WrittenParts(self._store)

    def marked_ids(self) -> list[str]:
        """Return the students who have answers or a mark: in roster order, then any others."""
        ids = (
            self._issued_to.keys() if self._only is None else self._issued_to.keys() & {self._only}
        )
        known = dict.fromkeys([*self._rows, *self.given.students()])
        enrolled = [student for student in ids if student in known or student in self._overrides]
        guests = [student for student in known if student not in self._issued_to]
        return enrolled + guests

    def has_answers(self, student: str) -> bool:
        """Whether any row, save or scan counts for a student."""
        return student in self._rows

    def guests(self) -> set[str]:
        """Return the students with answers or marks who are not on the roster."""
        enrolled = {paper.student for paper in self.papers if not paper.is_open}
        return set(self.marked_ids()) - enrolled

    def script(self, student: str, paper: int | None = None) -> Script:
        """Return what a student handed in. With no answers, they sat `paper`, if it is given."""
        rows = self._attempts.counting(self._rows.get(student, []), [])
        return self._script(student, rows, paper)

    def _script(self, student: str, rows: list[Response], paper: int | None = None) -> Script:
        main = rows[-1].paper if rows else paper or self._paper_marked(student)
        assert main is not None
        return Script(student, rows, counting(rows), main, self.stack)

    def _paper_marked(self, student: str) -> int:
        """Return the paper of a student with no answers: the one that was marked, or their own."""
        return self.given.paper_marked(student) or self._issued_to[student].number

    def questions(self, script: Script) -> dict[str, tuple[Posed, Key]]:
        """Return each question as it stands on the paper that it is marked on, by its id."""
        keys = {paper: self.keys(paper) for paper in {script.main, *script.answers.papers.values()}}
        return {
            posed.id: keys[script.paper_of(posed.id)][position]
            for position, (posed, _) in enumerate(keys[script.main])
        }

    def students(self) -> Iterator[StudentMarks]:
        """Mark each of `marked_ids` in turn."""
        return map(self.mark, self.marked_ids())

    def all_findings(self) -> list[Finding]:
        """Mark everyone, and return each finding once."""
        for student in self.marked_ids():
            self.mark(student)
        return list(dict.fromkeys(self.findings))

    def awaiting_ids(self) -> list[str]:
        """Return the students with a part that waits to be marked, or typed in from a scan."""
        students = self.marked_ids() if self.written.columns else self._waiting
        return [student for student in students if self._is_awaiting(student)]

    def _is_awaiting(self, student: str) -> bool:
        script = self.script(student)
        waiting = self._waiting.get(student, set()) - script.answers.rows.keys()
        for question in {question_of(column) for column in self.written.columns}:
            waiting.update(written_columns(self.written.like(question, script.paper_of(question))))
        if waiting <= {*self._overrides.get(student, {}), *self.given.of(student, "mark")}:
            return False
        # A part that was dropped waits for nobody, and only marking shows which those are.
        return not self._reweights or bool(self._marks_of(script, []).awaiting)

    def is_overridden(self, student: str, column: str) -> bool:
        """Whether a correction has set this mark, which then stands above any other."""
        return column in self._overrides.get(student, {})

    def points(self, posed: Posed, part: str) -> Number:
        """Return what a part is now worth."""
        return (issued_points(posed) | new_points(self._reweights, posed))[part]

    def is_in_review(self, paper: Paper) -> bool:
        """Whether anything about the `only` student, who has this paper, needs review.

        Mark them first.
        """
        refused = self._refused_answers([paper.number])
        self._review(*self.stack.findings(), *refused, *self.given.findings())
        return any(found.student == paper.student for found in self.findings)

    def _refused_answers(self, papers: Iterable[int]) -> Iterator[Finding]:
        """Yield the last answer to each part that came when an online paper took no more."""
        for number in papers:
            student = self.papers[number - 1].student
            if student in self._withdrawn:
                continue
            uncounted = self._store.uncounted.of(number)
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
        if self._flips:
            questions = [(posed, flipped_key(self._flips, posed, key)) for posed, key in questions]
        for accept in self._accepts:
            if accept.paper in (None, paper):
                questions = [(posed, accepting(accept, posed, key)) for posed, key in questions]
        return questions

    def mark(self, student: str) -> StudentMarks:
        """Return a student's marks, and add what needs a person to `findings`."""
        doubts: list[Finding] = []
        rows = self._attempts.counting(self._rows.get(student, []), doubts)
        script = self._script(student, rows)
        doubts += self._mixed_papers(script)
        marks = self._marks_of(script, doubts)
        self._review(*doubts)
        return marks

    def _trial(self, student: str, rows: list[Response]) -> StudentMarks:
        """Return the marks that these rows would earn, leaving no finding behind."""
        return self._marks_of(self._script(student, rows), [])

    def _marks_of(self, script: Script, doubts: list[Finding]) -> StudentMarks:
        """Return the marks that a script earns, and add what needs a person to `doubts`."""
        student, main = script.student, script.main
        questions = self.questions(script)
        papers = {question: script.paper_of(question) for question in questions}
        parts = self._mark_questions(script, questions.values())
        doubts += self._apply_markings(script, questions, parts)
        doubts += self._apply_overrides(student, parts)
        if self._reweights or any(mark.overridden for mark in parts.values()):
            for posed, _ in questions.values():
                own = {part: parts[f"{posed.id}.{part}"] for part in posed.parts}
                charge_wrong_boxes(posed, own)
        doubts += _doubtful_cells(script.answers, parts)
        other_codes = {
            question: self._code(paper) for question, paper in papers.items() if paper != main
        }
        name = self._name(student, script.rows)
        marks = StudentMarks(student, name, self._code(main), papers, parts, other_codes)
        self.given.add_comments(marks)
        self.given.adjust_total(marks)
        return marks

    def _mark_questions(
        self, script: Script, questions: Iterable[tuple[Posed, Key]]
    ) -> dict[str, PartMark]:
        """Return the mark that the keys give in each column."""
        typed: dict[str, dict[str, str]] = {}
        for column, text in script.answers.texts.items():
            question, _, part = column.partition(".")
            typed.setdefault(question, {})[part] = text
        parts: dict[str, PartMark] = {}
        with speaking(self._store.exam.language):
            paper = [
                score_question(posed, key, typed.get(posed.id, {})) for posed, key in questions
            ]
            if self._names_mistakes:
                # A box that waits may yet show another mistake, or an earlier one.
                unfinished = set(map(question_of, self._still_unchecked(script)))
                diagnose([scored for scored in paper if scored.posed.id not in unfinished])
            for posed, _, marks, _ in paper:
                for part, mark in settle_none_with_ticks(posed, marks).items():
                    parts[f"{posed.id}.{part}"] = mark
                for part, points in new_points(self._reweights, posed).items():
                    _reweight(marks[part], points)
        for column in self._waiting.get(script.student, ()):
            if column in parts and parts[column].status == "blank" and parts[column].max:
                parts[column].status = "awaiting"
        return parts

    def _still_unchecked(self, script: Script) -> set[str]:
        """Return the columns whose handwriting waits, and that have no other answer or mark."""
        waiting = self._unchecked.get(script.student, set()) - script.answers.rows.keys()
        return waiting - self._overrides.get(script.student, {}).keys()

    def _apply_markings(
        self, script: Script, questions: dict[str, tuple[Posed, Key]], parts: dict[str, PartMark]
    ) -> list[Finding]:
        """Put in the marks that people gave, and return those whose answers have changed since."""
        doubts = []
        for column, marking in self.given.of(script.student, "mark").items():
            if column not in parts:
                cause = "a mark was given for this, but the student's paper now has no such part"
                doubts.append(Finding("", "", script.student, column, "", cause))
                continue
            question, _, part = column.partition(".")
            (posed, key), mark, answer = questions[question], parts[column], script.seen(column)
            mark.overridden = column not in written_columns(posed)
            if (met := criteria_met(marking, answer)) is not None:
                give_by_rubric(mark, self.given.rubric(posed, key, part), met)
            else:
                give_share(mark, exact(marking.value))
            is_used = mark.max and not self.is_overridden(script.student, column)
            if is_used and marking.is_outdated_by(answer):
                cause = (
                    "the answer has changed since it was marked, and the mark still counts: mark "
                    "it again, or settle this entry"
                )
                doubts.append(Finding("", "", script.student, column, mark.answer, cause))
        return doubts

    def _apply_overrides(self, student: str, parts: dict[str, PartMark]) -> list[Finding]:
        """Put in the overrides, and return those whose answers have changed since."""
        doubts = []
        for column, override in self._overrides.get(student, {}).items():
            if column not in parts:
                continue
            mark = parts[column]
            give_share(mark, exact(override.share))
            mark.overridden, mark.rubric = True, ()
            if mark.answer != override.answer:
                cause = (
                    f"the mark was overridden when the answer was {quote(override.answer)}, "
                    "and the override still counts: undo it, or make it again"
                )
                doubts.append(Finding("", "", student, column, mark.answer, cause))
        return doubts

    def _mixed_papers(self, script: Script) -> Iterator[Finding]:
        """Ask for review if a student answered on several papers, unless a system drew them."""
        rows, main, answers = script.rows, script.main, script.answers
        # A file's last row counts, since a wrong code in it may have been mended.
        by_source = {row.source: row.paper or main for row in rows if any(row.cells.values())}
        sat = {main, *answers.papers.values(), *by_source.values()}
        if len(sat) > 1 and not any(row.is_drawn for row in rows):
            codes = listed([self._code(paper) for paper in sorted(sat)])
            cause = (
                f"this student's answers are marked on different papers, {codes}, and a question "
                "counts on only one: check the codes"
            )
            yield finding(rows[-1], "", "", cause)

    def _code(self, paper: int) -> str:
        return self.papers[paper - 1].code

    def _name(self, student: str, rows: list[Response]) -> str:
        """Return the name on the roster, or else the latest that a row gives."""
        own = self._issued_to.get(student)
        if own and own.name:
            return own.name
        return next((row.name[:MAX_NAME_LENGTH] for row in reversed(rows) if row.name), "")


def _reweight(mark: PartMark, points: Fraction) -> None:
    """Scale a mark to a part's new points. A part that is dropped waits for nobody."""
    mark.score = mark.score * points / mark.max if mark.max else 0
    mark.max = points
    if mark.status == "awaiting" and not points:
        mark.status = "blank"


def _doubtful_cells(answers: CountedAnswers, parts: dict[str, PartMark]) -> Iterator[Finding]:
    """Ask for review of each answer that is unreadable, or to a part that does not exist."""
    for column, row in answers.rows.items():
        text = row.cells[column]
        if column not in parts:
            cause = "this student's tree has no such part: check the row against the sheet"
            yield finding(row, column, text, cause)
        elif parts[column].cause and parts[column].max:
            yield finding(row, column, text, f"{quote(text)} {parts[column].cause}")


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
