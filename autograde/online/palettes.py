"""A mock's palette: the questions that a student has visited, or marked for review.

It is kept apart from their answers, and no mark depends on it.
"""

import msgspec

from autograde.exam.records import Paper
from autograde.exam.sittings import Palette
from autograde.exam.store import Store
from autograde.language import say
from autograde.online.attempts import standing_at
from autograde.online.refusals import InvalidAnswers, PaperLocked, Refusal
from autograde.online.saves import MAX_SAVES, lock_message


class PaletteChange(msgspec.Struct, forbid_unknown_fields=True):
    """Questions that were `visited`, and for some whether they are now marked for `review`."""

    visited: list[str] = []
    review: dict[str, bool] = {}


def change_palette(
    store: Store, paper: Paper, ids: list[str], change: PaletteChange, arrived: float
) -> Palette:
    """Store a change, and return the whole palette. `ids` are those of the paper's questions.

    A change names only what it touches, so that two devices do not undo each other's.
    """
    if not store.sittings.schedule().mock:
        raise Refusal(say("Only a mock has questions to mark for review."))
    state = standing_at(store, paper, arrived).state
    if state != "open":
        raise PaperLocked(lock_message(state), state)
    if not {*change.visited, *change.review} <= set(ids):
        raise InvalidAnswers(say("This paper has no such question."))
    old = store.sittings.palette(paper.number)
    visited = {*old.visited, *change.visited, *change.review}
    new = Palette(
        visited=[each for each in ids if each in visited],
        review=[each for each in ids if change.review.get(each, each in old.review)],
    )
    if new != old:
        if store.sittings.palette_count(paper.number) >= MAX_SAVES:
            raise PaperLocked(lock_message("limit"), "limit")
        store.sittings.add_palette(paper.number, new)
    return new
