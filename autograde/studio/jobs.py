"""The pages of jobs, and how any other page starts one."""

import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from flask import (
    Blueprint,
    abort,
    current_app,
    g,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from flask.blueprints import BlueprintSetupState
from werkzeug.wrappers import Response

from autograde.course.exams import CourseExam
from autograde.course.jobs import control
from autograde.course.jobs.folders import folder_of, studio_presence
from autograde.course.jobs.records import Job, job_numbered, jobs_of
from autograde.course.jobs.tasks import Step, Task
from autograde.errors import CourseError
from autograde.studio import sign_in
from autograde.studio.service import current_course, studio
from autograde.web.forms import Outcome, View, acting
from autograde.web.service import EXAM

pages = Blueprint("jobs", __name__)

NUMBER = f"<int(max={2**63 - 1}):number>"


class Started(NamedTuple):
    """A job that a form has started."""

    number: int
    title: str


def start_job(title: str, task: Task, fill: Callable[[Path], object] | None = None) -> Started:
    """Start a job for whoever made this request, and for the exam that it names, if any.

    `fill` puts the job's inputs into the folder that it is given.
    """
    exam = g.named_exam.number if g.get("named_exam") else None
    with current_course() as course:
        number = control.start(course, title, task, sign_in.staff_name(), exam=exam, fill=fill)
    return Started(number, title)


def starting_job(page: str) -> Callable[[Callable[..., Started]], View]:
    """Make an `acting` view of a function that starts a job. It leads to the job's page."""

    def decorate(start: Callable[..., Started]) -> View:
        @acting(page)
        def act(**arguments: Any) -> Outcome:
            started = start(**arguments)
            return Outcome(f"Started: {started.title}.", query={"job": str(started.number)})

        @wraps(start)
        def view(**arguments: Any) -> Response | str:
            reply = act(**arguments)
            if isinstance(reply, str) or not reply.location:
                return reply
            [number] = parse_qs(urlsplit(reply.location).query)["job"]
            return redirect(url_for("studio.jobs.job", number=int(number)), 303)

        return view

    return decorate


@pages.record_once
def _set_up(state: BlueprintSetupState) -> None:
    """Keep the course's jobs alive for as long as this application is."""
    stack = ExitStack()
    stack.enter_context(studio_presence(state.app.extensions["autograde"].folder))
    weakref.finalize(state.app, stack.close)
    state.app.jinja_env.filters["file_size"] = _file_size


def _file_size(size: int) -> str:
    if size >= 1e6:
        return f"{size / 1e6:,.1f}\N{NBSP}MB"
    return f"{max(1, round(size / 1e3))}\N{NBSP}kB"


def job_named(number: int) -> Job:
    """Return the job that an address names."""
    with current_course() as course:
        found = job_numbered(course, number)
    if found is None:
        abort(404, f"There is no such job. Jobs are cleared after {control.KEPT_DAYS} days.")
    return found


def _exams() -> dict[int | None, CourseExam]:
    return {exam.number: exam for exam in studio().course.shelf().exams}


def _files(shown: Job) -> dict[str, Path]:
    outputs = folder_of(studio().folder, shown.number).outputs
    return {name: outputs / name for name in shown.ending.files if (outputs / name).is_file()}


def _is_outdated(shown: Job, task: Task, exam: CourseExam | None) -> bool:
    """Whether what a job's files were made from has changed since."""
    if not shown.ending.basis:
        return False
    with current_course() as course:
        return task.basis(course, exam) != shown.ending.basis


def _links(steps: Sequence[Step], exam: CourseExam | None) -> list[tuple[str, str]]:
    """Return the label and the address of each step whose page is still there."""
    links = []
    for step in steps:
        arguments: dict[str, Any] = dict(step.arguments)
        if step.endpoint not in current_app.view_functions:
            continue
        if current_app.url_map.is_endpoint_expecting(step.endpoint, "exam"):
            if exam is None:
                continue
            arguments["exam"] = exam.name
        links.append((step.label, url_for(step.endpoint, **arguments)))
    return links


@pages.get("/jobs")
def overview() -> str:
    """List the jobs, the latest first."""
    with current_course() as course:
        jobs = jobs_of(course)
    return render_template(
        "studio/jobs.html",
        jobs=jobs,
        exams=_exams(),
        kept_days=control.KEPT_DAYS,
        most_kept=control.MOST_KEPT,
    )


@pages.get(f"/jobs/{NUMBER}")
def job(number: int) -> str:
    """Show how far a job is, or how it ended. It appears under the tabs of its exam."""
    shown = job_named(number)
    if exam := _exams().get(shown.exam):
        g.exam_name, g.named_exam = exam.name, exam
        request.environ[EXAM] = studio().course.served(exam)
    task = Task()
    with suppress(CourseError):
        task = shown.task.load()
    return render_template(
        "studio/job.html",
        job=shown,
        task=task,
        is_outdated=_is_outdated(shown, task, exam),
        sizes={name: path.stat().st_size for name, path in _files(shown).items()},
        links=_links(task.ways_out() if shown.can_run_again else shown.ending.steps, exam),
        kept_days=control.KEPT_DAYS,
    )


@pages.get(f"/jobs/{NUMBER}/progress")
def progress(number: int) -> str:
    """Send the part of a live job's page that changes, or nothing once it has ended."""
    shown = job_named(number)
    return render_template("studio/job_progress.html", job=shown) if shown.is_live else ""


@pages.get(f"/jobs/{NUMBER}/files/<name>")
def download(number: int, name: str) -> Response:
    """Send one of the files that a job made."""
    path = _files(job_named(number)).get(name)
    if path is None:
        abort(404, "The job has no such file.")
    return send_file(path.absolute(), as_attachment=True)


@pages.post(f"/jobs/{NUMBER}/again")
@acting("studio.jobs.job")
def again(number: int) -> Outcome:
    """Run a job again, or go on with the choice that was made for one that is asking."""
    shown, task = job_named(number), None
    if "choice" in request.form:
        if request.form["choice"] not in shown.ending.choices:
            raise CourseError("That question has been answered already.")
        task = shown.ending.choices[request.form["choice"]].load()
    with current_course() as course:
        control.run_again(course, number, sign_in.staff_name(), task)
    return Outcome(f"Started again: {shown.title}.")


@pages.post(f"/jobs/{NUMBER}/cancel")
@acting("studio.jobs.job")
def cancel(number: int) -> Outcome:
    """Stop a job."""
    shown = job_named(number)
    if not shown.is_live and shown.state != "asking":
        raise CourseError("The job had already ended, so it was not cancelled.")
    with current_course() as course:
        control.cancel(course, number)
    return Outcome(f"Asked to stop: {shown.title}.")
