"""The `schedule` job: when an online exam is open, and when its feedback is released."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import cast, get_args

from msgspec.structs import replace

from autograde.errors import ExamError, quote, suggest
from autograde.exam.codes import find_paper
from autograde.exam.records import Paper, now
from autograde.exam.schedule import (
    END_OF_TIME,
    FEEDBACK_WORDS,
    MAX_ATTEMPTS,
    MAX_MINUTES,
    Extension,
    Practice,
    Schedule,
    has_passed,
    read_extra,
    read_time,
    standing,
)
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath
from autograde.workflow.schedule_warnings import schedule_warnings

_NO_EXTENSION = Extension()


def schedule(
    folder: AnyPath,
    *,
    opens: str | None = None,
    closes: str | None = None,
    attempts: int | None = None,
    feedback: str | None = None,
    practice: str | None = None,
    student: str | None = None,
    extra: str | None = None,
    minutes: int | str | None = None,
    mock: bool | None = None,
    on_paper: bool | None = None,
    notify: Callable[[list[str]], object] | None = None,
) -> Schedule:
    """Change the settings that are given, and return the whole schedule.

    A running service follows the change at once. `notify` is told of consequences that may not be
    meant.

    `minutes` gives each student that long from when they start; 0 or `none` removes the limit.
    A `mock` shows one question at a time, and gives a rank with the feedback. An exam
    `on_paper` takes no answers online, and shows only its feedback.

    With `student`, `closes` and `attempts` are that student's own; `none` and 0 remove them.
    `extra`, such as `30m` or `50%`, gives them time that follows the class's closing time,
    and lengthens a timed sitting.
    """
    fewest_attempts = 1 if student is None else 0
    if attempts is not None and not fewest_attempts <= attempts <= MAX_ATTEMPTS:
        raise ExamError(f"attempts must be from 1 to {MAX_ATTEMPTS}.")
    new_practice = None if practice is None else _read_practice(practice)
    new_minutes = None if minutes is None else _read_minutes(minutes)
    for_the_class = (opens, feedback, practice, minutes, mock, on_paper)
    if student is not None and any(given is not None for given in for_the_class):
        raise ExamError(
            "one student can have only their own closing time and attempts, or extra time."
        )
    if student is None and extra is not None:
        raise ExamError("extra time is for one student. Say which.")
    new_feedback = None if feedback is None else _read_feedback(feedback)
    with open_store(Path(folder)) as store, store.transaction():
        old = store.sittings.schedule()
        if student is None:
            new = replace(
                old,
                opens=old.opens if opens is None else read_time("opens", opens),
                closes=old.closes if closes is None else read_time("closes", closes),
                attempts=attempts or old.attempts,
                feedback=new_feedback or old.feedback,
                practice=new_practice or old.practice,
                minutes=old.minutes if new_minutes is None else new_minutes,
                mock=old.mock if mock is None else bool(mock),
                on_paper=old.on_paper if on_paper is None else bool(on_paper),
            )
        else:
            new = _extend(store, old, student, closes=closes, extra=extra, attempts=attempts)
        _refuse_contradictions(new)
        if new != old:
            new = _with_course_extra(store, new, new.course_extra | new.waiting_extra)
            store.sittings.set_schedule(new)
    if notify and new != old:
        with open_store(Path(folder)) as store, store.transaction(writes=False):
            notify(schedule_warnings(store, old, new))
    return new


def set_course_extra(folder: AnyPath, extra_by_student: Mapping[str, str]) -> Schedule:
    """Give an exam the whole of a course's extra time, such as `30m` or `50%`, by student's id.

    The exam's own extra time for a student wins. Those with no paper in it are left out. For a
    student with no time and no attempt left, the change waits until the schedule gives them more.
    """
    wanted = {student: read_extra(extra) for student, extra in extra_by_student.items()}
    with open_store(Path(folder)) as store, store.transaction():
        old = store.sittings.schedule()
        new = _with_course_extra(store, old, wanted)
        if new != old:
            store.sittings.set_schedule(new)
    return new


def _with_course_extra(store: Store, plan: Schedule, wanted: Mapping[str, str]) -> Schedule:
    """Return the schedule with this extra time, except for those whose time is all used."""
    if not (wanted or plan.course_extra or plan.waiting_extra):
        return plan
    moment, in_force, waiting = now(), {}, {}
    for paper in store.papers():
        student = paper.student
        extra, earlier = wanted.get(student, ""), plan.course_extra.get(student, "")
        if extra != earlier and _is_over(store, plan, paper, moment):
            waiting[student], extra = extra, earlier
        if extra:
            in_force[student] = extra
    return replace(plan, course_extra=in_force, waiting_extra=waiting)


def _is_over(store: Store, plan: Schedule, paper: Paper, moment: str) -> bool:
    """Whether a student's time is up, and they have no attempt to come."""
    progress = store.sittings.progress(paper.number)
    started = "" if progress.is_submitted else progress.started
    if not has_passed(plan.deadline_for(paper.student, started), moment):
        return False
    return not standing(plan, paper.student, progress, moment).attempts_left


def _read_minutes(typed: int | str) -> int:
    text = str(typed).strip().lower()
    if text in ("", "none"):
        return 0
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) > MAX_MINUTES:
        raise ExamError(
            f"minutes cannot be {quote(text)}. Give a whole number up to {MAX_MINUTES:,}, or 0 for "
            "no limit."
        )
    return int(text)


def _read_practice(typed: str) -> Practice:
    choices = get_args(Practice)
    if typed not in choices:
        raise ExamError(f"practice cannot be {quote(str(typed))}. {suggest(str(typed), choices)}")
    return cast(Practice, typed)


def _read_feedback(typed: str) -> str:
    """Return one of the `FEEDBACK_WORDS`, or a time as the schedule stores it."""
    if typed in FEEDBACK_WORDS:
        return typed
    if not typed[:1].isdigit():
        raise ExamError(
            f"feedback cannot be {quote(typed)}. Give a time, or one of: "
            f"{', '.join(FEEDBACK_WORDS)}."
        )
    return read_time("feedback", typed)


def _extend(
    store: Store,
    plan: Schedule,
    student: str,
    *,
    closes: str | None,
    extra: str | None,
    attempts: int | None,
) -> Schedule:
    """Return the schedule with one student's extension changed, and note that on their paper."""
    paper = find_paper(store.papers(), student)
    earlier = plan.extensions.get(paper.student, _NO_EXTENSION)
    own = _changed_extension(earlier, closes=closes, extra=extra, is_timed=bool(plan.minutes))
    if attempts is not None:
        own = replace(own, attempts=attempts)
    if own not in (_NO_EXTENSION, earlier):
        store.sittings.add_event(paper.number, "extend")
    extensions = plan.extensions | {paper.student: own}
    kept = {who: extension for who, extension in extensions.items() if extension != _NO_EXTENSION}
    return replace(plan, extensions=kept)


def _changed_extension(
    own: Extension, *, closes: str | None, extra: str | None, is_timed: bool
) -> Extension:
    """Return an extension with these changes. A closing time and extra time replace each other.

    In a timed exam they stand together, since one is the day and the other the sitting's length.
    """
    closing_time, extra_time = read_time("closes", closes or ""), read_extra(extra or "")
    if closing_time and extra_time and not is_timed:
        raise ExamError("give a student either their own closing time or extra time, not both.")
    if closes is not None or (extra_time and not is_timed):
        own = replace(own, closes=closing_time)
    if extra is not None or (closing_time and not is_timed):
        own = replace(own, extra=extra_time)
    return own


def _refuse_contradictions(new: Schedule) -> None:
    if new.closes and new.closes <= new.opens:
        raise ExamError("the exam would close before it opens. Change one of the times.")
    if new.feedback == "close" and not new.closes:
        raise ExamError("feedback at the close needs a closing time. Give one.")
    for student, own in new.extensions.items():
        if own.extra and new.closes_for(student) == END_OF_TIME:
            raise ExamError(f"the extra time of {student} would never end. Remove it.")
        if new.lacks_length(own.extra):
            raise ExamError(
                f"the extra time of {student} is a share of the exam's length, which needs an "
                "opening time. Set one, or give the extra time in minutes."
            )
        if own.closes and (not new.closes or own.closes < new.closes):
            raise ExamError(
                f"the extension of {student} would end before the exam closes for the others. "
                "Change or remove it."
            )
