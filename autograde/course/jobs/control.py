"""Starting a job, running it again, cancelling it, and clearing old ones away."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Thread

from autograde.course.jobs.folders import folder_of, jobs_folder
from autograde.course.jobs.records import as_its_starter_sees, jobs_of, live_jobs
from autograde.course.jobs.tasks import StoredTask, Task
from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.exam.store import WAIT_SECONDS
from autograde.files import locked, scratch_folder, writing_database

MOST_LIVE = 20
KEPT_DAYS = 14
MOST_KEPT = 100

_COMMAND = [sys.executable, "-P", "-c", "from autograde.course.jobs.runner import main; main()"]


def start(
    course: Course,
    title: str,
    task: Task,
    who: str,
    *,
    exam: int | None = None,
    fill: Callable[[Path], object] | None = None,
) -> int:
    """Start a job, and return its number. `fill` puts its inputs into the folder that it is given.

    A job with no inputs joins the very same one, if that is still waiting for its turn.
    """
    clear_old(course)
    stored = StoredTask.of(task)
    with ExitStack() as stack:
        inputs = stack.enter_context(scratch_folder(jobs_folder(course.folder) / "new")) / "inputs"
        inputs.mkdir()
        if fill:
            fill(inputs)
        with course.transaction():
            for job in live_jobs(course):
                if not fill and (job.state, job.task, job.exam) == ("queued", stored, exam):
                    return job.number
            _check_room(course)
            query = """INSERT INTO jobs (title, kind, task, exam, turn, who, started, state)
                VALUES (?, ?, ?, ?, ?, ?, ?, 'queued') RETURNING number"""
            row = (title, stored.kind, stored.fields, exam, task.turn(exam), who, _now())
            [[number]] = course.db.execute(query, row).fetchall()
            folder = folder_of(course.folder, number)
            # A start that was killed, or a course that was restored, may have left one.
            shutil.rmtree(folder.path, ignore_errors=True)
            folder.path.mkdir()
            inputs.rename(folder.inputs)
            with writing_database(folder.path):
                stack.enter_context(locked(folder.starting_lock))
        launch(course.folder, number)
    return int(number)


def run_again(course: Course, number: int, who: str, task: Task | None = None) -> None:
    """Run a job again with the inputs that it had, unless it is live or done.

    A `task` takes the place of its own, as when its question is answered.
    """
    folder = folder_of(course.folder, number)
    if not folder.inputs.is_dir():
        raise CourseError("This job's files are no longer kept. Start it afresh.")
    with writing_database(folder.path), locked(folder.starting_lock, WAIT_SECONDS):
        with course.transaction():
            job = as_its_starter_sees(course, number)
            if job is None or job.is_live or job.state == "done":
                return
            _check_room(course)
            stored = StoredTask.of(task) if task else job.task
            query = """UPDATE jobs SET kind = ?, task = ?, who = ?, started = ?, state = 'queued',
                stage = '', done = 0, total = 0, ending = '{}' WHERE number = ?"""
            course.db.execute(query, (stored.kind, stored.fields, who, _now(), number))
        launch(course.folder, number)


def cancel(course: Course, number: int) -> None:
    """Ask a live job to stop, or drop one that is asking. What it has already stored stays."""
    query = """UPDATE jobs SET state = 'cancelling', ending = '{}'
        WHERE number = ? AND state IN ('queued', 'running', 'asking')"""
    course.db.execute(query, (number,))


def clear_old(course: Course) -> None:
    """Remove the jobs that are over `KEPT_DAYS` old or not among the latest, with their files."""
    oldest = _now(timedelta(days=KEPT_DAYS))
    for place, job in enumerate(jobs_of(course)):
        if not job.is_live and (place >= MOST_KEPT or job.started < oldest):
            query = "DELETE FROM jobs WHERE number = ? AND started = ?"
            if course.db.execute(query, (job.number, job.started)).rowcount:
                shutil.rmtree(folder_of(course.folder, job.number).path, ignore_errors=True)


def launch(course_folder: Path, number: int) -> None:
    """Start a job's process, and wait until it holds its lock or has died.

    It inherits this process's cores. A session of its own keeps it alive if this one is killed.
    """
    process = subprocess.Popen(
        [*_COMMAND, str(course_folder.resolve()), str(number)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,
    )
    assert process.stdout
    with process.stdout:
        process.stdout.read()
    Thread(target=process.wait, daemon=True).start()


def _check_room(course: Course) -> None:
    if len(live_jobs(course)) >= MOST_LIVE:
        raise CourseError(
            f"{MOST_LIVE} jobs are already running or waiting, which is the limit. Wait for one to "
            "end, or cancel one."
        )


def _now(less: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) - less).isoformat(timespec="microseconds")
