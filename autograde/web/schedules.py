"""The instructor's forms for the class's schedule and for one student's extension."""

import re
from datetime import datetime

from flask import request

from autograde.errors import ExamError
from autograde.exam.schedule import FEEDBACK_WORDS, Extension, Schedule
from autograde.online.schedule_edits import check_unchanged
from autograde.web.forms import Outcome, acting
from autograde.web.service import current_exam
from autograde.web.staff_pages import pages
from autograde.workflow.schedule import schedule


def for_input(stamp: str) -> str:
    """Return a stored time as a `datetime-local` control holds it, or nothing if it is no time."""
    if not stamp or stamp in FEEDBACK_WORDS:
        return ""
    return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%dT%H:%M")


@pages.post("/schedule")
@acting("overview")
def set_schedule() -> Outcome:
    """Save the class's schedule, or the extension of the `student` whom the form names."""
    attempts, student = request.form.get("attempts", ""), request.form.get("student")
    if not re.fullmatch(r"[0-9]{0,3}", attempts):
        raise ExamError("attempts must be a whole number.")
    with current_exam().reading() as store:
        stored = store.sittings.schedule()
    if "fingerprint" in request.form:
        check_unchanged(stored, student, request.form["fingerprint"])
    if student is None:
        warnings = _save_for_class(stored, int(attempts or 1))
    else:
        own = stored.extensions.get(student, Extension())
        warnings = _save_extension(student, own, int(attempts or 0))
    return Outcome("The schedule is saved.", warnings)


def _save_for_class(stored: Schedule, attempts: int) -> list[str]:
    warnings: list[str] = []
    schedule(
        current_exam().folder,
        opens=_changed_time("opens", stored.opens),
        closes=_changed_time("closes", stored.closes),
        attempts=attempts,
        feedback=_changed_feedback(stored.feedback),
        practice=request.form.get("practice"),
        minutes=request.form.get("minutes"),
        mock={"exam": False, "mock": True}.get(request.form.get("layout", "")),
        notify=warnings.extend,
    )
    return warnings


def _save_extension(student: str, stored: Extension, attempts: int) -> list[str]:
    warnings: list[str] = []
    extra = request.form.get("extra")
    schedule(
        current_exam().folder,
        student=student,
        closes=_changed_time("closes", stored.closes),
        extra=None if extra == stored.extra else extra,
        attempts=attempts,
        notify=warnings.extend,
    )
    return warnings


def _changed_time(control: str, stored: str) -> str | None:
    """Return a control's time, or None if it is as shown: it has lost the seconds and offset."""
    typed = request.form.get(control)
    return None if typed == for_input(stored) else typed


def _changed_feedback(stored: str) -> str | None:
    """Return the choice in the list or the time beside it, whichever was changed."""
    chosen, time = request.form.get("feedback"), _changed_time("released", stored)
    was_chosen = stored if stored in FEEDBACK_WORDS else "time"
    if time:
        if chosen not in (None, "time", was_chosen):
            raise ExamError(
                "feedback has both a set time and another choice. Clear the time, or choose “at a "
                "set time”."
            )
        return time
    if chosen != "time":
        return chosen
    keeps_stored_time = time is None and was_chosen == "time"
    if not keeps_stored_time:
        raise ExamError("feedback at a set time needs that time. Give it, or choose otherwise.")
    return None
