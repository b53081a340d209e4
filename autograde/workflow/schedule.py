"""Setting up an online exam: each student's link, and the schedule."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, cast, get_args
from urllib.parse import urlsplit

from msgspec.structs import replace

from autograde.errors import ExamError, quote, suggest
from autograde.exam.codes import find_paper
from autograde.exam.schedule import (
    FEEDBACK_WORDS,
    MAX_ATTEMPTS,
    Extension,
    Practice,
    Schedule,
    read_extra,
    read_time,
)
from autograde.exam.store import open_store
from autograde.files import AnyPath
from autograde.workflow.schedule_warnings import schedule_warnings


class Link(NamedTuple):
    student: str
    name: str
    url: str


def links(folder: AnyPath, base_url: str, *, revoke: Sequence[str] = ()) -> list[Link]:
    """Each paper's link, the same every time. With `revoke`, new links for those students."""
    try:
        address = urlsplit(base_url)
    except ValueError:
        address = urlsplit("")
    if (
        address.scheme not in ("http", "https")
        or not address.netloc
        or address.query
        or address.fragment
    ):
        raise ExamError(
            f"{quote(base_url, 200)} is not a base URL such as https://exams.example.edu."
        )
    with open_store(Path(folder)) as store, store.transaction():
        papers, tokens = store.papers(), store.sittings.tokens()
        if revoke:
            papers, tokens = [find_paper(papers, student) for student in dict.fromkeys(revoke)], {}
        for paper in papers:
            if paper.number not in tokens:
                tokens[paper.number] = store.sittings.add_link(paper.number)
    return [Link(p.student, p.name, f"{base_url.rstrip('/')}/p/{tokens[p.number]}") for p in papers]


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
    notify: Callable[[list[str]], object] | None = None,
) -> Schedule:
    """Change what is given, and return the whole. A running service follows it at once.

    With `student`, `closes` and `attempts` are that student's own; `none` and 0 remove them.
    `extra`, such as `30m` or `50%`, gives them time that follows the class's closing time.
    `notify` is told of consequences that may not be meant.
    """
    fewest = 1 if student is None else 0
    if attempts is not None and not fewest <= attempts <= MAX_ATTEMPTS:
        raise ExamError(f"attempts must be from 1 to {MAX_ATTEMPTS}.")
    if practice not in (None, *get_args(Practice)):
        advice = suggest(str(practice), get_args(Practice))
        raise ExamError(f"practice cannot be {quote(str(practice))}. {advice}")
    if student is not None and (opens, feedback, practice) != (None,) * 3:
        raise ExamError("one student can have only their own closing time and attempts.")
    if student is None and extra is not None:
        raise ExamError("extra time is for one student. Say which.")
    if feedback is not None and feedback not in FEEDBACK_WORDS:
        if not feedback[:1].isdigit():
            raise ExamError(
                f"feedback cannot be {quote(feedback)}. Give a time, or one of: "
                f"{', '.join(FEEDBACK_WORDS)}."
            )
        feedback = read_time("feedback", feedback)
    with open_store(Path(folder)) as store, store.transaction():
        old = new = store.sittings.schedule()
        if student is None:
            new = Schedule(
                old.opens if opens is None else read_time("opens", opens),
                old.closes if closes is None else read_time("closes", closes),
                attempts or old.attempts,
                feedback or old.feedback,
                cast(Practice, practice or old.practice),
                old.extensions,
            )
        else:
            paper = find_paper(store.papers(), student)
            student = paper.student
            own = _extended(old.extensions.get(student, Extension()), closes, extra, attempts)
            if own not in (Extension(), old.extensions.get(student)):
                store.sittings.add_event(paper.number, "extend")
            extensions = old.extensions | {student: own}
            new = replace(old, extensions={s: e for s, e in extensions.items() if e != Extension()})
        _check(new)
        if new != old:
            store.sittings.set_schedule(new)
    if notify and new != old:
        with open_store(Path(folder)) as store, store.transaction(writes=False):
            notify(schedule_warnings(store, old, new))
    return new


def _extended(
    own: Extension, closes: str | None, extra: str | None, attempts: int | None
) -> Extension:
    """A fixed closing time takes the place of extra time, and extra time that of a fixed one."""
    fixed, following = read_time("closes", closes or ""), read_extra(extra or "")
    if fixed and following:
        raise ExamError("give a student either their own closing time or extra time, not both.")
    if closes is not None or following:
        own = replace(own, closes=fixed)
    if extra is not None or fixed:
        own = replace(own, extra=following)
    return own if attempts is None else replace(own, attempts=attempts)


def _check(new: Schedule) -> None:
    if new.closes and new.closes <= new.opens:
        raise ExamError("the exam would close before it opens. Change one of the times.")
    if new.feedback == "close" and not new.closes:
        raise ExamError("feedback at the close needs a closing time. Give one.")
    for student, own in new.extensions.items():
        try:
            new.closes_for(student)
        except OverflowError:
            raise ExamError(f"the extra time of {student} would never end. Remove it.") from None
        if own.extra.endswith("%") and new.closes and not new.opens:
            raise ExamError(
                f"the extra time of {student} is a share of the exam's length, which needs an "
                "opening time. Set one, or give the extra time in minutes."
            )
        if own.closes and (not new.closes or own.closes < new.closes):
            raise ExamError(
                f"the extension of {student} would end before the exam closes for the others. "
                "Change or remove it."
            )
