"""The rows of jobs, and the state that each job is really in."""

from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec

from autograde.course.jobs.folders import folder_of, is_held
from autograde.course.jobs.tasks import Step, StoredTask
from autograde.course.store import Course
from autograde.record import Record
from autograde.remedies import Message, Remedy

# "interrupted" is never stored: it is a live state with no process behind it.
State: TypeAlias = Literal[
    "queued", "running", "cancelling", "done", "failed", "asking", "cancelled", "interrupted"
]
LIVE: tuple[State, ...] = ("queued", "running", "cancelling")

_COLUMNS = "number, title, exam, turn, who, started, state, stage, done, total, kind, task, ending"


class Text(Record, frozen=True):
    """A stored message, with its remedies. Each piece is a remedy's name or "", and words."""

    pieces: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, message: str) -> "Text":
        return cls(
            tuple(
                (piece.name, piece.value) if isinstance(piece, Remedy) else ("", piece)
                for piece in Message(message).pieces
            )
        )

    @property
    def message(self) -> Message:
        return Message(*(Remedy.__members__.get(name, words) for name, words in self.pieces))


class Ending(Record, frozen=True):
    """How a job ended. One that is asking has its doubts as `notices`, and `choices` by label.

    `basis` is its task's, from just before it ran.
    """

    text: Text = Text()
    notices: tuple[Text, ...] = ()
    notices_left_out: int = 0
    files: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    choices: dict[str, StoredTask] = msgspec.field(default_factory=dict)
    basis: str = ""


class Job(NamedTuple):
    """A job. `who` last started it, at the time `started`. `done` of `total` is for its `stage`."""

    number: int
    title: str
    exam: int | None
    turn: str
    who: str
    started: str
    state: State
    stage: str
    done: int
    total: int
    task: StoredTask
    ending: Ending

    @property
    def is_live(self) -> bool:
        return self.state in LIVE

    @property
    def can_run_again(self) -> bool:
        return self.state in ("failed", "cancelled", "interrupted")


def _read(row: tuple[Any, ...]) -> Job:
    *plain, kind, task, ending = row
    return Job._make([*plain, StoredTask(kind, task), msgspec.json.decode(ending, type=Ending)])


def stored_job(course: Course, number: int) -> Job | None:
    """Return a job as its row has it, even if its process is dead."""
    row = course.db.execute(f"SELECT {_COLUMNS} FROM jobs WHERE number = ?", (number,)).fetchone()
    return _read(row) if row else None


def job_numbered(course: Course, number: int) -> Job | None:
    """Return a job as it stands, or None if there is none."""
    job = stored_job(course, number)
    return _judged(course, job) if job else None


def jobs_of(course: Course) -> list[Job]:
    """List the jobs as they stand, the latest first."""
    rows = course.db.execute(f"SELECT {_COLUMNS} FROM jobs ORDER BY started DESC, number DESC")
    return [_judged(course, _read(row)) for row in rows.fetchall()]


def live_jobs(course: Course) -> list[Job]:
    """List the jobs that are waiting or running, in the order in which they get their turns."""
    query = f"SELECT {_COLUMNS} FROM jobs WHERE state IN (?, ?, ?) ORDER BY started, number"
    jobs = [_judged(course, _read(row)) for row in course.db.execute(query, LIVE).fetchall()]
    return [job for job in jobs if job.is_live]


def _judged(course: Course, job: Job) -> Job:
    """Tell from its locks whether a job was interrupted. The disk may be full, so only read."""
    if not job.is_live or folder_of(course.folder, job.number).is_attended():
        return job
    # It may have ended well since its row was read.
    latest = stored_job(course, job.number) or job
    return _stopped(latest) if latest.is_live and latest.started == job.started else latest


def as_its_starter_sees(course: Course, number: int) -> Job | None:
    """Return `job_numbered` for someone who holds the job's starting lock."""
    is_running = is_held(folder_of(course.folder, number).running_lock)
    job = stored_job(course, number)
    return _stopped(job) if job and job.is_live and not is_running else job


def _stopped(job: Job) -> Job:
    return job._replace(state="cancelled" if job.state == "cancelling" else "interrupted")
