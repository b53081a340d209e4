"""What becomes of each answer in a save: it counts, or it is kept with the reason why not.

An answer is *stale* if a later save from the same page got here first. It *collides* if the column
holds an answer that its page has not seen. Then the one that was entered later counts, except that
two sets of cuts are merged.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from autograde.exam.records import Paper, withdrawn_saves
from autograde.exam.schedule import State
from autograde.exam.sittings import Origin, Saved, stamp
from autograde.exam.store import Store
from autograde.exam.uncounted import Uncounted, Why
from autograde.language import decimal_text, say
from autograde.online.answers import Answers, checked, stands_for
from autograde.online.cuts import cuts_the_tree, merge_cuts
from autograde.online.refusals import LockCause, PaperLocked
from autograde.question.model import Posed

MAX_SAVES = 20_000
_MAX_PAGE_NAME = 100
_MAX_AGE_SECONDS = 365 * 24 * 3600

_Storable: TypeAlias = Literal["early", "open", "submitted", "closed"]
_Lock: TypeAlias = Literal["early", "submitted", "closed", "limit"]


def lock_message(cause: LockCause) -> str:
    """Return why a paper takes no answers, for its student."""
    messages = {
        "early": say("This paper is not open yet."),
        "ready": say("This paper takes no answers until you start it."),
        "submitted": say("This paper has been submitted, so it cannot be changed."),
        "closed": say("This paper has closed, so it cannot be changed."),
        "limit": say(
            "This paper is at its limit of {most} saves. Tell your instructor.",
            most=decimal_text(MAX_SAVES),
        ),
    }
    return messages[cause]


@dataclass(frozen=True)
class Save:
    """Checked answers for one paper, ready to be stored. Get one from `prepare_save`.

    `cells` has the answers of `given` as text. `arrived` is in seconds since 1970.
    """

    paper: Paper
    questions: list[Posed]
    given: Answers
    cells: dict[str, str]
    arrived: float

    @property
    def page(self) -> str:
        """The name of the page that sent it, as it is stored."""
        return self.given.page[:_MAX_PAGE_NAME]

    def entered(self, column: str) -> float:
        """Return when an answer was entered, by the server's clock."""
        age = self.given.ages.get(column, 0)
        return self.arrived - min(max(age, 0), _MAX_AGE_SECONDS)


def prepare_save(paper: Paper, questions: list[Posed], given: Answers, arrived: float) -> Save:
    """Check answers against a paper's questions. It needs no store, so it holds up no writer."""
    return Save(paper, questions, given, checked(given.answers, questions), arrived)


def store_answers(store: Store, save: Save, state: State) -> dict[str, str]:
    """Store the answers, and return the text that counts wherever it is not the one given.

    If the paper takes no answers, store them as not counting and then raise `PaperLocked`.
    One that waits to be started stores none.
    """
    if state == "ready":
        raise PaperLocked(lock_message(state), state)
    return _Storing(store, save).run(state)


class _Storing:
    """The work of storing one save. *Ours* is an answer in it, and *theirs* the one stored."""

    def __init__(self, store: Store, save: Save) -> None:
        self._store, self._save = store, save
        self._uncounted: list[Uncounted] = []

    def run(self, state: _Storable) -> dict[str, str]:
        sittings, cells, number = self._store.sittings, self._save.cells, self._save.paper.number
        stored = {column: sittings.last_saved(number, column) for column in cells}
        fresh = {column for column in cells if not self._is_overtaken_by(stored[column])}
        lock = self._lock_cause(state) if fresh else None
        changed: dict[str, Saved] = {}
        for column, text in cells.items():
            ours, theirs = Saved(text=text, entered=self._save.entered(column)), stored[column]
            if column in fresh and not lock:
                winner = self._settle(column, ours, theirs)
                if winner is not theirs:
                    changed[column] = winner
            elif text != theirs.text:
                self._set_aside(column, ours, lock if lock and column in fresh else "stale")
        if changed:
            self._append(changed)
        is_all_kept = not self._uncounted or self._store.uncounted.add(number, self._uncounted)
        if lock:
            remark = "" if is_all_kept else say("It has no room to keep more answers.")
            raise PaperLocked(f"{lock_message(lock)} {remark}".strip(), lock)
        counting = stored | changed
        return {
            column: answer.text
            for column, answer in counting.items()
            if answer.text != cells[column]
        }

    def _append(self, changed: dict[str, Saved]) -> None:
        """Add one row to the store, with the answers that count from now on."""
        save = self._save
        texts = {column: answer.text for column, answer in changed.items()}
        entered = {column: answer.entered for column, answer in changed.items()}
        merged = [column for column, text in texts.items() if text != save.cells[column]]
        sent = {column: save.cells[column] for column in merged}
        origin = Origin(save.page, save.given.sequence, entered, sent)
        self._store.sittings.add_save(save.paper.number, texts, origin, stamp(save.arrived))

    def _lock_cause(self, state: _Storable) -> _Lock | None:
        if state != "open":
            return state
        is_at_limit = self._store.sittings.save_count(self._save.paper.number) >= MAX_SAVES
        return "limit" if is_at_limit else None

    def _is_overtaken_by(self, theirs: Saved) -> bool:
        """Whether the stored answer is from a later save of the same page."""
        is_same_page = bool(theirs.page) and theirs.page == self._save.page
        return is_same_page and theirs.sequence > self._save.given.sequence

    def _set_aside(self, column: str, answer: Saved, why: Why) -> None:
        self._uncounted.append(Uncounted(column, answer.text, stamp(answer.entered), why))

    def _settle(self, column: str, ours: Saved, theirs: Saved) -> Saved:
        """Return the answer that counts. In a collision, any other is set aside."""
        if not self._collides(column, ours, theirs):
            return ours
        winner, why = self._winner(column, ours, theirs)
        for answer in (theirs, ours):
            if answer.text != winner.text:
                self._set_aside(column, answer, why)
        return winner

    def _winner(self, column: str, ours: Saved, theirs: Saved) -> tuple[Saved, Why]:
        """Return what counts after a collision, and why the others do not."""
        if column not in self._save.given.ages:
            # Nothing says that this answer is the later one, so the stored one stays.
            return theirs, "collision"
        if (cuts := self._merged_cuts(column, ours.text, theirs)) is not None:
            return Saved(text=cuts, entered=max(ours.entered, theirs.entered)), "merged"
        later = ours if ours.entered >= theirs.entered else theirs
        return later, "collision"

    def _collides(self, column: str, ours: Saved, theirs: Saved) -> bool:
        """Whether the column holds another answer that was saved without this page knowing."""
        given = self._save.given
        if column not in given.over or theirs.text == ours.text:
            return False
        is_seen = any(stands_for(entry, theirs.text) for entry in given.over[column])
        if is_seen and not self._is_entered_again(column, ours, theirs):
            return False
        withdrawn = withdrawn_saves(self._store.corrections(self._save.paper.student))
        return theirs.number > withdrawn.get(self._save.paper.student, 0)

    def _is_entered_again(self, column: str, ours: Saved, theirs: Saved) -> bool:
        """Whether another page has since changed the answer, and then changed it back."""
        return (
            stands_for(self._starting_text(column), theirs.text)
            and theirs.page != self._save.page
            and theirs.entered > ours.entered
            and column in self._save.given.ages
        )

    def _starting_text(self, column: str) -> str:
        """Return the saved answer that the page held when the student began to change it."""
        return next(iter(self._save.given.over[column]), "")

    def _merged_cuts(self, column: str, ours: str, theirs: Saved) -> str | None:
        """Return both answers as one, or None if they are not cuts that can be merged."""
        before = self._starting_text(column)
        if theirs.page == self._save.page and theirs.sent is not None:
            # This page never heard of its last merge, which already holds its earlier changes.
            before = theirs.sent
        for posed in self._save.questions:
            for item in filter(cuts_the_tree, posed.items):
                if posed.figure and column == f"{posed.id}.{item.name}":
                    return merge_cuts(item, posed.figure, before, ours, theirs.text)
        return None
