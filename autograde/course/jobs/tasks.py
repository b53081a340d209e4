"""What a task is, what it is given to work with, and what it hands back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import ClassVar

import msgspec

from autograde.course.exams import CourseExam, shelf_of
from autograde.course.jobs.folders import JobFolder
from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.parallel import Progress, all_cores
from autograde.record import Record

_MOST_PROCESSES = 4


class Step(Record, frozen=True):
    """A link to what comes next. An `endpoint` of an exam's page gets the job's exam."""

    label: str
    endpoint: str
    arguments: dict[str, str] = msgspec.field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """What a task did. `exam` is the number of an exam that it made."""

    message: str
    notices: Sequence[str] = ()
    steps: Sequence[Step] = ()
    exam: int | None = None


@dataclass(frozen=True)
class Work:
    """One run of a job. `exam_number` is that of the exam that it was started for."""

    course: Course
    folder: JobFolder
    exam_number: int | None
    progress: Progress

    @property
    def processes(self) -> int:
        """How many processes the task may use. One core is left for students' saves."""
        return max(1, min(all_cores() - 1, _MOST_PROCESSES))

    def exam(self) -> CourseExam:
        """Return the job's exam, wherever its folder is now."""
        for exam in shelf_of(self.course).exams:
            if exam.number == self.exam_number:
                return exam
        raise CourseError("The exam is no longer in the course, or cannot be opened.")

    def uploads(self) -> list[Path]:
        """List the files that were uploaded for the job, in order."""
        return sorted(self.folder.inputs.glob("[0-9]*/*"))

    def output(self, name: str) -> Path:
        """Return where to write a file for download. `name` must be one of ours."""
        return self.folder.outputs / name


class Task(Record, frozen=True):
    """What a job is to do. Running it again after a stop must finish it, and do nothing twice."""

    # A template that takes the place of "Run again" after a failure, and is given the `task`.
    mending_form: ClassVar[str] = ""

    def run(self, work: Work) -> Result:
        """Do the work."""
        raise NotImplementedError

    def ways_out(self) -> Sequence[Step]:
        """Return the links to offer beside "Run again", if the job does not end well."""
        return ()

    def basis(self, course: Course, exam: CourseExam | None) -> str:
        """Return a text that changes whenever the task's files would. It must be quick."""
        return ""

    def turn(self, exam: int | None) -> str:
        """Name what the task writes. Jobs that give the same name take turns, unless it is ""."""
        return "" if exam is None else f"exam {exam}"


class Question(Exception):
    """Stops a job until someone has read the `doubts`, and chosen a task to go on with."""

    def __init__(self, doubts: Sequence[str], choices: Mapping[str, Task]) -> None:
        self.doubts, self.choices = doubts, choices


class StoredTask(Record, frozen=True):
    """A task as the name of its class, and its fields in JSON."""

    kind: str
    fields: str

    @classmethod
    def of(cls, task: Task) -> "StoredTask":
        kind = f"{type(task).__module__}:{type(task).__qualname__}"
        return cls(kind, msgspec.json.encode(task).decode())

    def load(self) -> Task:
        """Return the task itself."""
        try:
            kind = resolve_name(self.kind)
            if issubclass(kind, Task):
                task: Task = msgspec.json.decode(self.fields, type=kind)
                return task
        except (ImportError, AttributeError, TypeError, ValueError):
            pass
        raise CourseError("Another version of autograde started this job. Start it afresh.")
