"""An exam's Gradebook tab, and what the course's other pages say of its marks."""

from collections import Counter
from typing import NamedTuple, get_args

from flask import Blueprint, render_template, request
from flask.blueprints import BlueprintSetupState

from autograde.course.exams import CourseExam
from autograde.course.put_away import exams_put_away
from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.exam.sittings import stamp
from autograde.lti import score_report
from autograde.lti.score_queue import State
from autograde.lti.score_report import Row, Target, placed_exams, rows_of, tally, targets_of
from autograde.studio.service import current_course, named_exam, studio
from autograde.web.forms import Outcome, Unconfirmed, acting, is_confirmed, page_of
from autograde.words import counted

pages = Blueprint("scores", __name__)

_PAGE = "studio.lti.scores.overview"


class _Summary(NamedTuple):
    exam: CourseExam
    targets: list[Target]
    counts: Counter[State]


@pages.get("/marks/<exam>")
def overview() -> str:
    """List what has become of each student's mark, with those that need a person first."""
    with current_course() as course:
        targets, rows = (
            targets_of(course, named_exam().number),
            rows_of(course, named_exam().number),
        )
    view, states = _view(), get_args(State)
    words = view.get("find", "").casefold()
    found = [
        row
        for row in rows
        if view.get("show") in (None, row.entry.state)
        and words in f"{row.entry.id} {row.entry.name}".casefold()
    ]
    found.sort(key=lambda row: states.index(row.entry.state))
    return render_template(
        "lti/scores.html",
        targets=targets,
        counts=tally(rows),
        has_faults=any(_is_at_fault(row) for row in rows) or any(each.fault for each in targets),
        replaceable=sum(map(_is_replaceable, rows)),
        rows=page_of(found),
        view=view,
        stamp=stamp,
    )


def _view() -> dict[str, str]:
    """Return the filters that are in force. A form carries them, so that they stay."""
    show, find = request.values.get("show", ""), request.values.get("find", "").strip()
    view = {"show": show if show in get_args(State) else "", "find": find}
    return {name: value for name, value in view.items() if value}


def _is_at_fault(row: Row) -> bool:
    return bool(row.entry.fault) and row.entry.state in ("failed", "queued")


def _is_replaceable(row: Row) -> bool:
    return row.entry.state == "differs" and not row.entry.hold


@pages.post("/marks/<exam>/again")
@acting(_PAGE)
def again() -> Outcome:
    """Queue the marks that failed, and end every wait."""
    with current_course() as course:
        score_report.try_again(course, named_exam().number)
    return Outcome("The marks that did not arrive will be tried again in a moment.")


@pages.post("/marks/<exam>/check")
@acting(_PAGE)
def check() -> Outcome:
    """Have the gradebook read back."""
    with current_course() as course:
        score_report.ask_for_check(course, named_exam().number)
    return Outcome("The gradebook will be checked in a moment.", query=_view())


@pages.post("/marks/<exam>/replace")
@acting(_PAGE)
def replace() -> Outcome:
    """Send the studio's mark over the gradebook's grade: for one student, or all that differ."""
    with current_course() as course:
        rows = [row for row in rows_of(course, named_exam().number) if _is_replaceable(row)]
        if "sub" in request.form:
            named = (request.form.get("column", type=int), request.form["sub"])
            rows = [
                row
                for row in rows
                if row.target and (row.target.place.column, row.entry.sub) == named
            ]
        if not rows:
            raise CourseError("That no longer differs, so nothing is sent.")
        grades = (
            f"the grade of {rows[0].entry.id}" if len(rows) == 1 else counted(len(rows), "grade")
        )
        if not is_confirmed():
            doubt = (
                f"This replaces {grades} in the gradebook, which a teacher may have chosen. "
                "Moodle keeps a teacher's override until it is removed there."
            )
            raise Unconfirmed([doubt], {"Replace": {}})
        score_report.send_anyway(course, rows)
    return Outcome(f"The studio's mark will be sent in place of {grades}.", query=_view())


def _placed(course: Course) -> list[CourseExam]:
    """List the placed exams that are not put away, the latest first."""
    numbers = placed_exams(course) - exams_put_away(course)
    return [exam for exam in reversed(studio().course.shelf().exams) if exam.number in numbers]


def _summaries() -> list[_Summary]:
    with current_course() as course:
        return [
            _Summary(exam, targets, tally(rows_of(course, exam.number)))
            for exam in _placed(course)
            if (targets := targets_of(course, exam.number))
        ]


def _exams_with_failures() -> list[CourseExam]:
    with current_course() as course:
        return [exam for exam in _placed(course) if score_report.has_failures(course, exam.number)]


def _is_placed() -> bool:
    with current_course() as course:
        return named_exam().number in placed_exams(course)


@pages.record_once
def _add_to_templates(state: BlueprintSetupState) -> None:
    state.app.jinja_env.globals |= {
        "score_summaries": _summaries,
        "exams_with_failed_marks": _exams_with_failures,
        "is_exam_placed": _is_placed,
    }
