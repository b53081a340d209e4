"""The instructor's forms for the class's schedule and for one student's extension."""

import re
from datetime import datetime
from hashlib import sha256

from flask import request
from msgspec.structs import replace

from autograde.errors import ExamError
from autograde.exam.schedule import FEEDBACK_WORDS, Extension, Schedule
from autograde.web.forms import Outcome, acting
from autograde.web.service import desk
from autograde.web.sign_in import pages
from autograde.workflow import schedule as scheduling


def for_input(stamp: str) -> str:
    """A stored time as a `datetime-local` control holds it."""
    is_time = stamp[:1].isdigit()
    return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%dT%H:%M") if is_time else ""


def fingerprint(schedule: Schedule, student: str | None) -> str:
    """A digest of what a schedule form shows, so that an old form cannot undo a newer setting."""
    shown = (
        replace(schedule, extensions={}) if student is None else schedule.extensions.get(student)
    )
    return sha256(repr(shown).encode()).hexdigest()[:16]


def _changed_time(name: str, stored: str) -> str | None:
    """None if the control is as it was shown, since it has lost the seconds and the offset."""
    typed = request.form.get(name)
    return None if typed == for_input(stored) else typed


def _feedback(stored: str) -> str | None:
    """The choice in the list, or the time beside it, whichever was changed."""
    chosen, time = request.form.get("feedback"), _changed_time("released", stored)
    was_chosen = stored if stored in FEEDBACK_WORDS else "time"
    if time and chosen not in (None, "time", was_chosen):
        raise ExamError(
            "feedback has both a set time and another choice. Clear the time, or choose “at a "
            "set time”."
        )
    if chosen == "time" and not (time or (time is None and was_chosen == "time")):
        raise ExamError("feedback at a set time needs that time. Give it, or choose otherwise.")
    return time or (None if chosen == "time" else chosen)


@pages.post("/schedule")
@acting("overview")
def set_schedule() -> Outcome:
    form, warnings = request.form, list[str]()
    if not re.fullmatch(r"[0-9]{0,3}", attempts := form.get("attempts", "")):
        raise ExamError("attempts must be a whole number.")
    with desk().reading() as store:
        stored = store.sittings.schedule()
    current = fingerprint(stored, form.get("student"))
    if form.get("fingerprint", current) != current:
        raise ExamError(
            "the schedule was changed elsewhere, so nothing was saved. Your entries are below: "
            "save them again to replace it, or open this page afresh to see it."
        )
    if "student" in form:
        own = stored.extensions.get(form["student"], Extension())
        scheduling.schedule(
            desk().folder,
            student=form["student"],
            closes=_changed_time("closes", own.closes),
            extra=None if form.get("extra") == own.extra else form.get("extra"),
            attempts=int(attempts or 0),
            notify=warnings.extend,
        )
    else:
        scheduling.schedule(
            desk().folder,
            opens=_changed_time("opens", stored.opens),
            closes=_changed_time("closes", stored.closes),
            attempts=int(attempts or 1),
            feedback=_feedback(stored.feedback),
            practice=form.get("practice"),
            notify=warnings.extend,
        )
    return Outcome("The schedule is saved.", warnings)
