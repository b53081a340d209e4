"""What becomes of each answer in a save: it counts, or it is kept with the reason why not."""

from dataclasses import dataclass, field

from flask import abort

from autograde.exam.records import Paper, withdrawn_saves
from autograde.exam.schedule import State
from autograde.exam.sittings import Origin, Saved, Uncounted, Why, stamp
from autograde.exam.store import Store
from autograde.fields.typed_answers import read_answer
from autograde.question.model import Item, Posed
from autograde.tree.figure import Figure
from autograde.web.service import Answers
from autograde.web.views import cuts_the_tree

MAX_SAVES = 20_000
_MAX_PAGE_NAME = 100
_MAX_AGE = 365 * 24 * 3600

WHY_NOT = {
    "early": "This paper is not open yet.",
    "submitted": "This paper has been submitted, so it cannot be changed.",
    "closed": "This paper has closed, so it cannot be changed.",
    "limit": f"This paper is at its limit of {MAX_SAVES:,} saves. Tell your instructor.",
}


@dataclass
class Save:
    """One request to save answers, inside the transaction that stores it."""

    store: Store
    paper: Paper
    questions: list[Posed]
    given: Answers
    arrived: float
    _uncounted: list[Uncounted] = field(default_factory=list, init=False)

    def keep(self, cells: dict[str, str], state: State) -> dict[str, str]:
        """Store the answers, and return the text that counts wherever it is not the one given.

        If the paper takes no answers, they are stored as not counting and the request is refused.
        """
        sittings, number = self.store.sittings, self.paper.number
        held = {column: sittings.last_saved(number, column) for column in cells}
        fresh = [column for column in cells if not self._is_stale(held[column])]
        refusal = self._refusal(state) if fresh else None
        counting: dict[str, Saved] = {}
        for column, text in cells.items():
            ours = Saved(text=text, entered=self._entered(column))
            if column in fresh and not refusal:
                counting[column] = self._settle(column, ours, held[column])
            elif text != held[column].text:
                self._set_aside(column, ours, refusal if refusal and column in fresh else "stale")
        if changed := {c: saved for c, saved in counting.items() if saved is not held[c]}:
            entered = {column: saved.entered for column, saved in changed.items()}
            sent = {c: cells[c] for c, saved in changed.items() if saved.text != cells[c]}
            origin = Origin(self._page, self.given.sequence, entered, sent)
            texts = {column: saved.text for column, saved in changed.items()}
            sittings.add_save(number, texts, origin, stamp(self.arrived))
        is_all_kept = not self._uncounted or sittings.add_uncounted(number, self._uncounted)
        if refusal:
            remark = "" if is_all_kept else " It has no room to keep more answers."
            abort(403, WHY_NOT[refusal] + remark)
        now_held = held | counting
        return {c: now_held[c].text for c, text in cells.items() if now_held[c].text != text}

    @property
    def _page(self) -> str:
        return self.given.page[:_MAX_PAGE_NAME]

    def _refusal(self, state: State) -> Why | None:
        if state != "open":
            return state
        return "limit" if self.store.sittings.save_count(self.paper.number) >= MAX_SAVES else None

    def _is_stale(self, held: Saved) -> bool:
        """Whether a later save from the same page overtook this one."""
        return bool(held.page) and held.page == self._page and held.sequence > self.given.sequence

    def _entered(self, column: str) -> float:
        """Return when an answer was entered, by the server's clock."""
        return self.arrived - min(max(self.given.ages.get(column, 0), 0), _MAX_AGE)

    def _set_aside(self, column: str, answer: Saved, why: Why) -> None:
        self._uncounted.append(Uncounted(column, answer.text, stamp(answer.entered), why))

    def _settle(self, column: str, ours: Saved, theirs: Saved) -> Saved:
        """Return the answer that counts. In a collision, any other is set aside."""
        if not self._collides(column, ours, theirs):
            return ours
        winner = theirs
        why: Why = "collision"
        # With no age, nothing says that this answer is the later one, so the saved one stays.
        if column in self.given.ages:
            if (cuts := self._merged_cuts(column, ours.text, theirs)) is not None:
                winner, why = Saved(text=cuts, entered=max(ours.entered, theirs.entered)), "merged"
            elif ours.entered >= theirs.entered:
                winner = ours
        for answer in (theirs, ours):
            if answer.text != winner.text:
                self._set_aside(column, answer, why)
        return winner

    def _collides(self, column: str, ours: Saved, theirs: Saved) -> bool:
        """Whether the column holds another answer that was saved without this page knowing."""
        if column not in self.given.over or theirs.text == ours.text:
            return False
        seen = self.given.over[column]
        # Elsewhere, the answer may have been changed and then changed back.
        is_entered_again = (
            seen[:1] == [theirs.text]
            and theirs.page != self._page
            and theirs.entered > ours.entered
            and column in self.given.ages
        )
        if theirs.text in seen and not is_entered_again:
            return False
        return theirs.number > withdrawn_saves(self.store.corrections()).get(self.paper.student, 0)

    def _merged_cuts(self, column: str, ours: str, theirs: Saved) -> str | None:
        before = next(iter(self.given.over[column]), "")
        if theirs.page == self._page and theirs.sent is not None:
            # This page never heard of its last merge, which already holds its earlier changes.
            before = theirs.sent
        for posed in self.questions:
            for item in filter(cuts_the_tree, posed.items):
                if column == f"{posed.id}.{item.name}":
                    return merge_cuts(item, posed.figure, before, ours, theirs.text)
        return None


def merge_cuts(item: Item, figure: Figure, before: str, ours: str, theirs: str) -> str | None:
    """Return the cuts that making both changes to `before` on one tree would leave.

    Return None if one of the texts cannot be read, or if a change says that nothing is cut.
    """
    old, first, second = (_pruned(text, item, figure) for text in (before, ours, theirs))
    if old is None or first is None or second is None:
        return None
    if (ours and not first) or (theirs and not second):
        return None
    leaves = (first & second) | ((first | second) - old)
    if not leaves:
        return ""
    merged = item.field.answer_covering(leaves, figure.shape)
    return None if merged is None else item.field.spelling(merged)


def _pruned(text: str, item: Item, figure: Figure) -> frozenset[int] | None:
    """Return the nodes of the leaves that an answer prunes, or None if it cannot be read."""
    members = read_answer(text, item.field, figure) or frozenset()
    if not isinstance(members, frozenset):
        return None
    return item.field.leaves_in(members, figure.shape)
