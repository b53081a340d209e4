"""The `correct` job: changing marks after grading, in steps that are kept and can be undone.

`correction_proposals` checks each request, and `correction_effects` finds what it changes. This
module stores the result and writes the marks out again.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from autograde.blueprint.question_specs import MAX_POINTS
from autograde.errors import ExamError, after, quote
from autograde.exam.markings import Marking, as_stored_with
from autograde.exam.records import AttemptRule, Correction, MarkChange, TieRule, now
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath
from autograde.grading.marker import Marker
from autograde.remedies import Message, Remedy, Reword
from autograde.responses.attempt_choice import choice_of
from autograde.search.rules import Ties, read_exact
from autograde.workflow.correction_effects import (
    changed_marks,
    extent_of,
    override_notices,
    store_correction,
)
from autograde.workflow.correction_proposals import (
    Proposal,
    propose_override,
    propose_reweight,
    propose_settlement,
    propose_source_withdrawal,
    propose_student_withdrawal,
    propose_tie_rule,
    propose_undo,
    source_meant,
)
from autograde.workflow.grade import write_results
from autograde.workflow.history import (
    Corrected,
    describe,
    describe_history,
    describe_stored,
    page_marks_note,
)
from autograde.workflow.key_proposals import (
    propose_accepted_answer,
    propose_accepted_mistake,
    propose_flip,
)
from autograde.workflow.marking_proposals import propose_criterion, propose_zero_for_blanks
from autograde.workflow.outdated_feedback import feedback_notices
from autograde.workflow.tie_rework import draft_under

MAX_REASON = 2000

# Checks one request against the exam as it stands, with its present marks.
_Propose: TypeAlias = Callable[[Store, Marker], Proposal]


class Corrections:
    """Makes and lists the corrections of one exam.

    Each method stores one correction, writes `grades.csv` and `review.csv` again, and returns what
    changed. With `dry_run` it only returns what would change. `reword` words the remedies in
    `review.csv`.
    """

    def __init__(
        self, folder: AnyPath, *, dry_run: bool = False, jobs: int = 1, reword: Reword = str
    ) -> None:
        self._folder = Path(folder)
        self._dry_run = dry_run
        self._jobs = jobs
        self._reword = reword

    def history(self, number: int | None = None) -> list[Corrected]:
        """Return every correction, oldest first, or only the one with this number."""
        with open_store(self._folder) as store, store.transaction(writes=False):
            entries = describe_history(store)
        if number is None:
            return entries
        if not 1 <= number <= len(entries):
            raise ExamError(f"there is no correction {number}. Leave the number out for a list.")
        return [entries[number - 1]]

    def page_marks_note(self) -> str:
        """Return a note on the marks from the marking page, which `history` lacks, or ""."""
        with open_store(self._folder) as store, store.transaction(writes=False):
            return page_marks_note(store)

    def override(
        self, student: str, column: str, points: object, *, reason: str, penalty: bool = True
    ) -> Corrected:
        """Give one student this many points for one column.

        A mark below the least that an answer could earn is a penalty, which `penalty` allows.
        """
        if not reason.strip():
            raise ExamError(Message("an override needs a reason. ", Remedy.GIVE_REASON))

        def propose(store: Store, marker: Marker) -> Proposal:
            return propose_override(store, marker, student, column, points, penalty=penalty)

        return self._apply(propose, reason)

    def settle(
        self,
        *,
        student: str | None = None,
        column: str | None = None,
        file: str | None = None,
        line: str | None = None,
        fingerprint: str | None = None,
        reason: str = "",
    ) -> Corrected:
        """Take the findings that match all that is given off the review list. No mark changes."""
        given = {
            "student": student,
            "column": column,
            "file": file,
            "line": line,
            "fingerprint": fingerprint,
        }
        wanted = {name: text for name, text in given.items() if text is not None}
        if not wanted:
            raise ExamError("say which entries to settle: by student, column, file or line.")
        return self._apply(lambda _, marker: propose_settlement(marker, wanted), reason)

    def withdraw(self, student: str, *, reason: str = "") -> Corrected:
        """Set aside every answer that is stored so far for a student."""
        return self._apply(
            lambda store, marker: propose_student_withdrawal(store, marker, student), reason
        )

    def withdraw_file(self, path: AnyPath, *, reason: str = "") -> Corrected:
        """Set aside every answer that has been loaded so far from one file.

        An uploaded file can be given by its name alone.
        """

        def propose(store: Store, marker: Marker) -> Proposal:
            return propose_source_withdrawal(store, source_meant(store, str(path)))

        return self._apply(propose, reason)

    def withdraw_source(self, source: str, *, reason: str = "") -> Corrected:
        """Set aside the answers from one file, given by the name under which it is stored."""
        return self._apply(lambda store, _: propose_source_withdrawal(store, source), reason)

    def accept(
        self,
        column: str,
        answer: str = "",
        *,
        mistake: str = "",
        student: str | None = None,
        everyone: bool = False,
        member: str = "",
        reason: str = "",
    ) -> Corrected:
        """Count another answer as right: `answer`, or on each tree what `mistake` gives.

        With `student`, it counts only on their paper. One `answer` counts on trees that differ
        only with `everyone`. An option or a statement goes by its text, on any paper that has it.
        `member` chooses one question of a pool.
        """
        if bool(answer) == bool(mistake):
            raise ExamError(Message(Remedy.GIVE_ANSWER))

        def propose(store: Store, marker: Marker) -> Proposal:
            if mistake:
                return propose_accepted_mistake(store, marker, column, mistake, student)
            return propose_accepted_answer(
                store, marker, column, answer, student, everyone=everyone, member=member
            )

        return self._apply(propose, reason)

    def flip(
        self, question: str, statement: str, *, member: str = "", reason: str = ""
    ) -> Corrected:
        """Reverse the key of a true-or-false statement, given by its text, on every paper."""
        return self._apply(
            lambda store, marker: propose_flip(store, marker, question, statement, member), reason
        )

    def reweight(self, column: str, points: object, *, reason: str = "") -> Corrected:
        """Give new points to a column, an item such as `q1.nodes`, or a question. 0 drops it."""
        worth = read_exact("the points", points)
        if not 0 <= worth <= MAX_POINTS:
            raise ExamError(f"the points must be from 0 to {MAX_POINTS:,}.")
        return self._apply(lambda store, _: propose_reweight(store, column, worth), reason)

    def criterion(
        self,
        column: str,
        number: int,
        points: object,
        *,
        text: str = "",
        member: str = "",
        reason: str = "",
    ) -> Corrected:
        """Give the criterion with this number, from 1, new points, and perhaps a new `text`.

        Everyone who meets it is marked again. In a pool, `member` says whose rubric is meant.
        """

        def propose(store: Store, marker: Marker) -> Proposal:
            return propose_criterion(marker, column, number, points, text, member)

        return self._apply(propose, reason)

    def zero_blanks(self, column: str, *, reason: str = "") -> Corrected:
        """Give 0 to every unmarked answer in a written column that was left blank online."""
        return self._apply(
            lambda store, marker: propose_zero_for_blanks(store, marker, column), reason
        )

    def ties(self, rule: Ties, *, questions: Sequence[str] = (), reason: str = "") -> Corrected:
        """Rework the keys, on the same trees, under the other rule for ties."""
        if rule not in ("prune", "keep"):
            raise ExamError(f"ties cannot be {quote(rule)}. Choose prune or keep.")
        return self._apply(lambda store, _: propose_tie_rule(store, rule, questions), reason)

    def attempts(self, rule: AttemptRule, *, reason: str = "") -> Corrected:
        """Count each student's highest, latest or first attempt in a learning system."""
        return self._apply(lambda store, marker: Proposal(choice_of(rule)), reason)

    def undo(self, number: int | None = None, *, reason: str = "") -> Corrected:
        """Undo a correction: by default, the latest that is in force."""
        return self._apply(lambda store, _: propose_undo(store, number), reason)

    def _apply(self, propose: _Propose, reason: str) -> Corrected:
        """Make a correction, and write the files that follow from it."""
        if len(reason) > MAX_REASON:
            raise ExamError(f"the reason is over the limit of {MAX_REASON:,} characters.")
        # A command line can hold bytes that are not text, which the store would refuse.
        reason = reason.encode(errors="replace").decode()
        with open_store(self._folder) as store:
            try:
                done = None
                while done is None:
                    done = self._try_once(store, propose, reason)
            except ExamError:
                # It may be refused as a repeat of one that was stored and not finished.
                if not self._dry_run and (unwritten := store.receipts.unwritten_corrections()):
                    self._write_files(store, f"correction {unwritten[-1]} is stored")
                raise
            if not self._dry_run:
                self._write_files(store, f"correction {done.number} ({done.change}) is stored")
        return done

    def _try_once(self, store: Store, propose: _Propose, reason: str) -> Corrected | None:
        """Work a correction out, and store it. Return None if the exam changed meanwhile.

        The slow part only reads, so students who are saving answers never wait for it.
        """
        store.end_drafts(keep=False)
        with store.transaction(writes=False):
            extent, known = extent_of(store), store.markings.count()
            before = Marker(store)
            history = store.corrections()
            proposal = propose(store, before)
            entry = Correction(len(history) + 1, now(), proposal.change, reason)
            markings = as_stored_with(entry.number, proposal.markings, known)
            if _repeats_the_last(entry, history) and not markings:
                notice = f"this is already correction {len(history)}, so nothing was added."
                earlier = describe_stored(history[-1], store, is_undone=False)
                return replace(earlier, notices=[*proposal.notices, notice])
            done = _worked_out(entry, markings, history, before, store)
        if not self._dry_run:
            with store.transaction():
                if extent_of(store) != extent or _were_marked_since(markings, known, store):
                    return None
                store.end_drafts(keep=True)
                store_correction(store, entry, markings, done.marks)
        return replace(done, notices=[*proposal.notices, *done.notices])

    def _write_files(self, store: Store, done: str) -> None:
        with after(done, Message(Remedy.FINISH)):
            write_results(store, jobs=self._jobs, reword=self._reword)


def _repeats_the_last(entry: Correction, history: list[Correction]) -> bool:
    if not history:
        return False
    last = history[-1]
    return last.change == entry.change and last.reason == entry.reason


def _were_marked_since(markings: list[Marking], known: int, store: Store) -> bool:
    """Whether a marker has given one of these marks after the first `known` markings."""
    since = {(each.student, each.slot) for each in store.markings.all(after=known)}
    return any((each.student, each.slot) in since for each in markings)


def _worked_out(
    entry: Correction,
    markings: list[Marking],
    history: list[Correction],
    before: Marker,
    store: Store,
) -> Corrected:
    """Return what a correction that is not yet stored will change."""
    keys: list[MarkChange] = []
    if isinstance(entry.change, TieRule):
        keys = draft_under(entry.change, entry.number, store)
    corrected = Marker(store, history=[*history, entry], markings=markings)
    marks = changed_marks(before, corrected, entry.change)
    notices = override_notices(entry.change, history, before)
    return Corrected(
        number=entry.number,
        made=entry.made,
        change=describe(entry.change, store, marks),
        reason=entry.reason,
        undone=False,
        marks=marks,
        keys=keys,
        notices=[*notices, *feedback_notices(store, marks)],
    )
