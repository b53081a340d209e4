"""A job's own process: it waits for its turn, runs the task, and records how that ended."""

import logging
import os
import re
import shutil
import signal
import sys
import time
from _thread import interrupt_main
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread

import msgspec

from autograde.course.activity import add_entry
from autograde.course.jobs.folders import folder_of, is_studio_present
from autograde.course.jobs.records import Ending, Job, State, Text, live_jobs, stored_job
from autograde.course.jobs.tasks import Question, StoredTask, Work
from autograde.course.staff import member_signing
from autograde.course.store import Course, open_course
from autograde.errors import FAILURES, message_of
from autograde.exam.author import acting_as
from autograde.files import locked
from autograde.parallel import Progress, collect_garbage_seldom, no_progress

MOST_AT_ONCE = 3
_MOST_NOTICES = 200
# On top of the starter's. Much more, and a busy machine could stall a job that holds a lock.
_NICENESS = 5
_TICK_SECONDS = 0.5
# How long a job that must stop gets to remove its unfinished files.
_SECONDS_TO_TIDY = 5
# Others hold a job's lock only for a moment, to see whether it is free.
_SECONDS_FOR_LOCK = 30
_STDOUT, _STDERR = 1, 2
_OUR_FAULT = "The job met a fault in autograde itself. The studio's log has the details."


def main() -> None:
    """Be the process of the job that the arguments name: a course's folder, and a number."""
    course_folder, number = Path(sys.argv[1]), int(sys.argv[2])
    with locked(folder_of(course_folder, number).running_lock, _SECONDS_FOR_LOCK):
        # The starter waits for this pipe to close.
        os.dup2(_STDERR, _STDOUT)
        if sys.platform != "win32":
            os.nice(_NICENESS)
        collect_garbage_seldom()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        watcher = _Watcher(course_folder, number)
        Thread(target=watcher.watch, daemon=True).start()
        with suppress(KeyboardInterrupt):
            run(course_folder, number, watcher.note)


class _Watcher:
    """Stores a job's progress, and stops the job if it is cancelled or the studio has gone."""

    def __init__(self, course_folder: Path, number: int) -> None:
        self._course_folder, self._number = course_folder, number
        self._progress = ("", 0, 0)

    def note(self, stage: str, done: int, total: int) -> None:
        self._progress = (stage, done, total)

    def watch(self) -> None:
        while is_studio_present(self._course_folder) and self._report():
            time.sleep(_TICK_SECONDS)
        interrupt_main()
        time.sleep(_SECONDS_TO_TIDY)
        os._exit(1)

    def _report(self) -> bool:
        """Store any new progress, and return whether the job is still wanted."""
        with suppress(*FAILURES), open_course(self._course_folder) as course:
            job = stored_job(course, self._number)
            if job is None or job.state == "cancelling":
                return False
            if (job.stage, job.done, job.total) != self._progress:
                query = "UPDATE jobs SET stage = ?, done = ?, total = ? WHERE number = ?"
                course.db.execute(query, (*self._progress, self._number))
        return True


def run(course_folder: Path, number: int, progress: Progress = no_progress) -> None:
    """Run a queued job in this process, which must hold one of its locks."""
    folder = folder_of(course_folder, number)
    with open_course(course_folder) as course:
        while (job := take_turn(course, number)) and job.state == "queued":
            time.sleep(_TICK_SECONDS)
        if job is None:
            return
        try:
            state, ending = _attempt(job, Work(course, folder, job.exam, progress))
        finally:
            shutil.rmtree(folder.scratch, ignore_errors=True)
        if state != "done":
            shutil.rmtree(folder.outputs, ignore_errors=True)
        query = "UPDATE jobs SET state = ?, ending = ? WHERE number = ?"
        course.db.execute(query, (state, msgspec.json.encode(ending).decode(), number))
        if state == "done":
            shutil.rmtree(folder.inputs, ignore_errors=True)
        _record(course, stored_job(course, number) or job)


def _record(course: Course, job: Job) -> None:
    """Add how a job ended to the activity, under whoever started it. Its page has any cause."""
    words = {
        "done": f"Finished: {job.title}. {job.ending.text.message}",
        "failed": f"Failed: {job.title}.",
    }
    if job.state in words and (member := member_signing(course, job.who)):
        add_entry(course, member, words[job.state], job.exam)


def take_turn(course: Course, number: int) -> Job | None:
    """Set a queued job running if its turn has come, and return it. Return None for any other."""
    with course.transaction():
        live = live_jobs(course)
        running = [job for job in live if job.state != "queued"]
        for job in (job for job in live if job.state == "queued"):
            is_held_back = bool(job.turn) and any(job.turn == other.turn for other in running)
            may_run = len(running) < MOST_AT_ONCE and not is_held_back
            if job.number == number and may_run:
                course.db.execute("UPDATE jobs SET state = 'running' WHERE number = ?", (number,))
                return job._replace(state="running")
            if job.number == number:
                return job
            if may_run:
                running.append(job)
    return None


def _attempt(job: Job, work: Work) -> tuple[State, Ending]:
    course, folder = work.course, work.folder
    try:
        for fresh in (folder.outputs, folder.scratch):
            shutil.rmtree(fresh, ignore_errors=True)
            fresh.mkdir()
        task = job.task.load()
        basis = task.basis(course, None if job.exam is None else work.exam())
        with acting_as(job.who):
            result = task.run(work)
        if result.exam is not None:
            query = "UPDATE jobs SET exam = ? WHERE number = ?"
            course.db.execute(query, (result.exam, job.number))
    except Question as question:
        choices = {label: StoredTask.of(each) for label, each in question.choices.items()}
        return "asking", msgspec.structs.replace(_told(work, "", question.doubts), choices=choices)
    except FAILURES as error:
        return "failed", _told(work, message_of(error))
    except MemoryError:
        return "failed", _told(work, "The computer ran out of memory.")
    except Exception:
        logging.getLogger("autograde").exception("Job %d failed", job.number)
        return "failed", _told(work, _OUR_FAULT)
    files = tuple(sorted(path.name for path in folder.outputs.iterdir() if path.is_file()))
    told = _told(work, result.message, result.notices)
    return "done", msgspec.structs.replace(
        told, files=files, steps=tuple(result.steps), basis=basis
    )


def _told(work: Work, message: str, notices: Sequence[str] = ()) -> Ending:
    """Return an ending with these words. They name no folder of the job's.

    Its scratch folder stands for the course's, which a page knows how to leave out.
    """
    folder = work.folder
    own = "|".join(re.escape(f"{path}{os.sep}") for path in (folder.inputs, folder.outputs))
    before_a_name = re.compile(rf"({own})(\d+{re.escape(os.sep)})?")

    def plain(words: str) -> str:
        words = before_a_name.sub("", words).replace(str(folder.scratch), str(work.course.folder))
        return words.encode(errors="replace").decode()

    def text(words: str) -> Text:
        return Text(tuple((name, plain(piece)) for name, piece in Text.of(words).pieces))

    kept = tuple(map(text, notices[:_MOST_NOTICES]))
    return Ending(text(message), kept, len(notices) - len(kept))
