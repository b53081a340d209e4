"""Warnings about what a change of the schedule does that its author may not have meant."""

from collections.abc import Iterator
from datetime import datetime

from autograde.exam.records import now
from autograde.exam.schedule import FEEDBACK_WORDS, Schedule, SittingProgress, local_time, standing
from autograde.exam.store import Store
from autograde.remedies import Message, Remedy
from autograde.words import listed


def schedule_warnings(store: Store, old: Schedule, new: Schedule) -> list[str]:
    """Return the warnings for a change from the `old` schedule to the `new`."""
    seen_key = [
        paper.student
        for paper in store.papers()
        if store.sittings.progress(paper.number).has_seen_key
    ]
    return [
        *_closed_already(old, new),
        *_fixed_extensions(old, new),
        *_early_solutions(store, new, seen_key),
        *_marks_seen(old, new),
        *_shut_out(old, new, seen_key),
    ]


def _closed_already(old: Schedule, new: Schedule) -> Iterator[str]:
    if new.closes and new.closes != old.closes and new.closes <= now():
        yield f"The closing time, {local_time(new.closes)}, has passed, so the exam is closed."


def _minutes_between(start: str, end: str) -> str:
    span = datetime.fromisoformat(end) - datetime.fromisoformat(start)
    return f"{round(span.total_seconds() / 60):,}"


def _fixed_extensions(old: Schedule, new: Schedule) -> Iterator[str]:
    """Warn that a student's own closing time stays put when the class's moves."""
    if not old.closes or old.closes == new.closes:
        return
    changes = [
        f"{student} from {_minutes_between(old.closes, own.closes)} "
        f"to {_minutes_between(new.closes, own.closes)}"
        for student, own in new.extensions.items()
        if own.closes
    ]
    if changes:
        yield Message(
            "An extension with a fixed closing time does not move, so the extra minutes change: "
            f"{listed(changes, most=5)}. For time that follows the class's, use ",
            Remedy.GIVE_EXTRA,
            ".",
        )


def _early_solutions(store: Store, new: Schedule, seen_key: list[str]) -> Iterator[str]:
    """Warn of solutions that some students can have while others are still answering.

    That matters if students share a tree, or if a release time was set before a closing time.
    """
    if new.has_closed_for_all(now()):
        return
    has_release_time = new.feedback not in FEEDBACK_WORDS
    if has_release_time:
        last = max([new.closes, *map(new.closes_for, new.extensions)])
        if new.closes and new.feedback >= last:
            return
        until = f"until {local_time(last)}" if new.closes else "after that"
        risk = f"Feedback is released at {local_time(new.feedback)}, but some can answer {until}."
    elif new.feedback in ("now", "submit"):
        risk = "Students who finish see the solutions while others answer."
    elif seen_key:
        risk = "Some students have seen the solutions already."
    else:
        return
    remedy = "" if seen_key else " Release feedback at the close, which waits for every extension."
    if shared := store.shared_questions():
        yield (
            f"{risk} Students share a tree in {listed(shared, most=5)}, so its key can be passed "
            f"on.{remedy}"
        )
    elif has_release_time and new.closes:
        yield f"{risk}{remedy}"


def _marks_seen(old: Schedule, new: Schedule) -> Iterator[str]:
    """Warn of reopening papers whose marks were released.

    A closed paper shows its marks without any request, so nothing records who has seen them.
    """
    moment, anyone_else = now(), ""
    for student in (anyone_else, *new.extensions):
        before = standing(old, student, SittingProgress(), moment)
        after = standing(new, student, SittingProgress(), moment)
        if before.shows != "nothing" and after.state == "open":
            yield (
                "Marks were already released, so a student whose paper this reopens may have seen "
                "which of their answers are wrong."
            )
            return


def _shut_out(old: Schedule, new: Schedule, seen_key: list[str]) -> Iterator[str]:
    """Warn that more time or attempts do not reach the students who have seen the solutions."""
    is_later = bool(old.closes) and (not new.closes or new.closes > old.closes)
    if seen_key and (is_later or new.attempts > old.attempts):
        yield (
            f"This does not reopen the papers of those who have seen the solutions: "
            f"{listed(seen_key, most=5)}. An extension of their own does."
        )
