"""Warnings about what a change of the schedule does that its author may not have meant."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import TypeAlias

from autograde.exam.records import now
from autograde.exam.schedule import FEEDBACK_WORDS, Schedule, SittingProgress, local_time, standing
from autograde.exam.store import Store
from autograde.remedies import Message, Remedy
from autograde.words import listed

# What each student has done, by their id.
_Progress: TypeAlias = dict[str, SittingProgress]


def schedule_warnings(store: Store, old: Schedule, new: Schedule) -> list[str]:
    """Return the warnings for a change from the `old` schedule to the `new`."""
    by_paper = store.attendance.progress()
    progress = {paper.student: by_paper[paper.number] for paper in store.papers()}
    seen_key = [student for student, done in progress.items() if done.has_seen_key]
    return [
        *_closed_already(old, new),
        *_fixed_extensions(old, new),
        *_early_solutions(store, new, seen_key),
        *_short_window(old, new),
        *_newly_timed(store, old, new, progress),
        *_moved_deadlines(old, new, progress),
        *_marks_seen(old, new, progress),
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
    if new.on_paper or new.has_closed_for_all(now()):
        return
    has_release_time = new.feedback not in FEEDBACK_WORDS
    if has_release_time:
        last = new.last_close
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


def _short_window(old: Schedule, new: Schedule) -> Iterator[str]:
    is_changed = (old.opens, old.closes, old.minutes) != (new.opens, new.closes, new.minutes)
    begins = max(new.opens, now())
    if is_changed and new.minutes and begins < new.closes:
        left = datetime.fromisoformat(new.closes) - datetime.fromisoformat(begins)
        if left < timedelta(minutes=new.minutes):
            yield (
                f"The exam closes too soon for anyone who has not started to have all "
                f"{new.minutes:,} minutes."
            )


def _newly_timed(store: Store, old: Schedule, new: Schedule, progress: _Progress) -> Iterator[str]:
    """Warn that a time limit comes after students could read the paper."""
    if old.minutes or not new.minutes or now() < old.opens:
        return
    answering = [
        student
        for student, done in progress.items()
        if done.has_sat and standing(new, student, done, now()).state == "ready"
    ]
    if answering:
        yield (
            f"Some students were answering already: {listed(answering, most=5)}. Their answers are "
            "kept, and they must now press Start, which gives them the full time."
        )
    elif store.sittings.tokens():
        yield "The paper was open with no clock, so anyone who had their link may have read it."


def _moved_deadlines(old: Schedule, new: Schedule, progress: _Progress) -> Iterator[str]:
    """Warn of what the change does to clocks that have been started."""
    moment = now()
    ended, moved, reopened, still_out = [], [], [], []
    for student, done in progress.items():
        if not done.started or not (old.minutes or new.minutes):
            continue
        before, after = (standing(plan, student, done, moment) for plan in (old, new))
        states = (before.state, after.state)
        is_extended = new.extensions.get(student) not in (None, old.extensions.get(student))
        if states == ("open", "closed"):
            ended.append(student)
        elif states == ("open", "open") and before.closes != after.closes:
            moved.append(student)
        elif states == ("closed", "open"):
            reopened.append(student)
        elif states == ("closed", "closed") and is_extended and not after.attempts_left:
            still_out.append(student)
    for students, warning in (
        (ended, "This ends the time of {} at once. What they have saved counts."),
        (moved, "This moves the deadline of those who are sitting now: {}."),
        (reopened, "This reopens the papers of those whose time had run out: {}."),
        (still_out, "The time of {} has still run out. Another attempt gives them a new clock."),
    ):
        if students:
            yield warning.format(listed(students, most=5))


def _marks_seen(old: Schedule, new: Schedule, progress: _Progress) -> Iterator[str]:
    """Warn of reopening papers whose marks were released.

    A closed paper shows its marks without any request, so nothing records who has seen them.
    """
    moment, anyone_else = now(), ""
    cases = [(student, SittingProgress()) for student in (anyone_else, *new.extensions)]
    if old.minutes:
        cases = list(progress.items())
    for student, done in cases:
        before, after = (standing(plan, student, done, moment) for plan in (old, new))
        if before.shows != "nothing" and after.state in ("open", "ready"):
            yield (
                "Marks were already released, so a student whose paper this reopens may have seen "
                "which of their answers are wrong."
            )
            return


def _shut_out(old: Schedule, new: Schedule, seen_key: list[str]) -> Iterator[str]:
    """Warn that more time or attempts do not reach the students who have seen the solutions."""
    is_later = bool(old.closes) and (not new.closes or new.closes > old.closes)
    is_longer = bool(old.minutes) and (not new.minutes or new.minutes > old.minutes)
    if seen_key and (is_later or is_longer or new.attempts > old.attempts):
        yield (
            f"This does not reopen the papers of those who have seen the solutions: "
            f"{listed(seen_key, most=5)}. An extension of their own does."
        )
