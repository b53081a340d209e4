"""A mock's palette: the questions that a student has visited, or marked for review.

It is kept apart from their answers, and no mark depends on it.
"""

import msgspec

from autograde.exam.palettes import Palette, QuestionEvent
from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.language import say
from autograde.online.attempts import standing_at
from autograde.online.refusals import InvalidAnswers, PaperLocked, Refusal
from autograde.online.saves import lock_message

MAX_PALETTE_CHANGES = 2000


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
    old = store.palettes.of(paper.number)
    visits = dict.fromkeys(change.visited)
    events: list[tuple[QuestionEvent, str]] = [
        ("visit", question) for question in visits if question not in old.visited
    ]
    for question, is_marked in change.review.items():
        if is_marked != (question in old.review):
            events.append(("review" if is_marked else "unreview", question))
    if events and store.palettes.change_count(paper.number) >= MAX_PALETTE_CHANGES:
        raise Refusal(say("This paper is at its limit of marks for review."))
    for event, question in events:
        store.palettes.add(paper.number, event, question)
    return store.palettes.of(paper.number)
