"""What a student does with their paper: start, save, submit, try again, and acknowledge.

Call each function that writes inside a transaction, and commit even if it raises a `Refusal`:
answers that come too late are stored as not counting before they are refused.
"""

from typing import NamedTuple

from autograde.exam.records import Paper, withdrawn_saves
from autograde.exam.schedule import Standing, standing
from autograde.exam.sittings import stamp
from autograde.exam.store import Store
from autograde.language import say
from autograde.online.refusals import NoAttemptLeft, PaperLocked
from autograde.online.saves import Save, lock_message, store_answers


class SaveResult(NamedTuple):
    """Where the student stands after a save.

    `conflicts` has the text that counts in each column where that is not the one just given.
    """

    standing: Standing
    conflicts: dict[str, str]


def standing_at(store: Store, paper: Paper, arrived: float) -> Standing:
    """Return where a student stood when their request arrived, however long it has waited.

    `arrived` is in seconds since 1970.
    """
    moment = stamp(arrived)
    progress = store.sittings.progress(paper.number, key_seen_by=moment)
    return standing(store.sittings.schedule(), paper.student, progress, moment)


def saved_answers(store: Store, paper: Paper) -> dict[str, str]:
    """Return the saved answers that count, by column. Blank ones are left out."""
    cells: dict[str, str] = {}
    for _, row in store.sittings.saved(
        withdrawn_saves(store.corrections(paper.student)), paper.student
    ):
        cells |= row.cells
    return {column: text for column, text in cells.items() if text}


def refuse_if_sealed(place: Standing) -> None:
    """Raise `PaperLocked` if this is a timed paper that has not been started."""
    if place.is_sealed and place.state != "open":
        raise PaperLocked(lock_message(place.state), place.state)


def start_paper(store: Store, paper: Paper, arrived: float) -> Standing:
    """Start the clock of a paper that waits for it. Starting again changes nothing.

    It never begins a further attempt, so a page that is out of date cannot use one up. Raise
    `PaperLocked` if the paper has not opened, or closed before it was started.
    """
    place = standing_at(store, paper, arrived)
    if place.state == "ready":
        store.sittings.add_event(paper.number, "start", stamp(arrived))
        return standing_at(store, paper, arrived)
    if place.state == "early":
        raise PaperLocked(lock_message("early"), "early")
    refuse_if_sealed(place)
    return place


def save_answers(store: Store, save: Save) -> SaveResult:
    """Store answers. Raise `PaperLocked` if there are any and the paper takes none."""
    place = standing_at(store, save.paper, save.arrived)
    refuse_if_sealed(place)
    return SaveResult(place, store_answers(store, save, place.state))


def submit_paper(store: Store, save: Save) -> SaveResult:
    """Store any answers, and end the attempt. Submitting again changes nothing.

    Raise `PaperLocked` if the paper has not opened or has closed.
    """
    before, conflicts = save_answers(store, save)
    if before.state == "early" or before.state == "closed":
        raise PaperLocked(lock_message(before.state), before.state)
    if before.state == "open":
        _hand_in(store, save)
    return SaveResult(standing_at(store, save.paper, save.arrived), conflicts)


def _hand_in(store: Store, save: Save) -> None:
    # An empty save gives a mark of 0, not "no answers", to a paper that is handed in blank.
    store.sittings.add_save(save.paper.number, {}, made=stamp(save.arrived))
    store.sittings.add_event(save.paper.number, "submit")


def reopen_paper(store: Store, save: Save) -> SaveResult:
    """Start another attempt from the saved answers, or raise `NoAttemptLeft`.

    A paper that is open stays so. Any answers in `save` belong to the attempt before. In a
    timed exam this starts a new clock, and an attempt that ran out of time is handed in first.
    """
    before, conflicts = save_answers(store, save)
    if before.state != "open":
        if before.state == "early" or not before.attempts_left:
            raise NoAttemptLeft(say("There is no attempt left to start."))
        if before.state == "closed":
            _hand_in(store, save)
        store.sittings.add_event(save.paper.number, "reopen")
        if store.sittings.schedule().minutes:
            store.sittings.add_event(save.paper.number, "start", stamp(save.arrived))
    return SaveResult(standing_at(store, save.paper, save.arrived), conflicts)


def acknowledge_uncounted(store: Store, paper: Paper, up_to: int) -> None:
    """Record that the student has read about their uncounted answers, up to this number.

    It never covers an answer that is set aside later, however large the number.
    """
    entries = store.uncounted.of(paper.number)
    unread = [entry for entry in entries if not entry.is_acknowledged]
    if read := [entry.number for entry in unread if entry.number <= up_to]:
        store.uncounted.add_acknowledgement(paper.number, max(read))
