"""What a student does with their paper: save, submit, start another attempt, and acknowledge.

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


def save_answers(store: Store, save: Save) -> SaveResult:
    """Store answers. Raise `PaperLocked` if there are any and the paper takes none."""
    place = standing_at(store, save.paper, save.arrived)
    return SaveResult(place, store_answers(store, save, place.state))


def submit_paper(store: Store, save: Save) -> SaveResult:
    """Store any answers, and end the attempt. Submitting again changes nothing.

    Raise `PaperLocked` if the paper has not opened or has closed.
    """
    before, conflicts = save_answers(store, save)
    if before.state == "early" or before.state == "closed":
        raise PaperLocked(lock_message(before.state), before.state)
    if before.state == "open":
        # An empty save gives a mark of 0, not "no answers", to a paper that is handed in blank.
        store.sittings.add_save(save.paper.number, {}, made=stamp(save.arrived))
        store.sittings.add_event(save.paper.number, "submit")
    return SaveResult(standing_at(store, save.paper, save.arrived), conflicts)


def reopen_paper(store: Store, save: Save) -> SaveResult:
    """Start another attempt from the saved answers, or raise `NoAttemptLeft`.

    A paper that is open stays so. Any answers in `save` belong to the attempt before.
    """
    before, conflicts = save_answers(store, save)
    if before.state != "open":
        if before.state == "early" or not before.attempts_left:
            raise NoAttemptLeft(say("There is no attempt left to start."))
        store.sittings.add_event(save.paper.number, "reopen")
    return SaveResult(standing_at(store, save.paper, save.arrived), conflicts)


def acknowledge_uncounted(store: Store, paper: Paper, up_to: int) -> None:
    """Record that the student has read about their uncounted answers, up to this number.

    It never covers an answer that is set aside later, however large the number.
    """
    entries = store.sittings.uncounted(paper.number)
    unread = [entry for entry in entries if not entry.is_acknowledged]
    if read := [entry.number for entry in unread if entry.number <= up_to]:
        store.sittings.add_acknowledgement(paper.number, max(read))
