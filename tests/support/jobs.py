"""Running jobs inside the test's own process, as soon as they start."""

import os
import sqlite3
import time

import pytest

from autograde.course.jobs import control, runner
from autograde.course.jobs.folders import folder_of
from autograde.course.jobs.tasks import Result, Task


@pytest.fixture
def quick_jobs(monkeypatch):
    monkeypatch.setattr(control, "launch", runner.run)


@pytest.fixture
def held_jobs(monkeypatch):
    """A job stays queued, as if its process were alive, until its lock in this dict is closed."""
    locks = {}

    def hold(course_folder, number):
        path = folder_of(course_folder, number).running_lock
        locks[number] = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        locks[number].execute("BEGIN EXCLUSIVE")

    monkeypatch.setattr(control, "launch", hold)
    yield locks
    for lock in locks.values():
        lock.close()


class Copy(Task, frozen=True):
    """Offers its one input for download. Until the course has a file `go`, it only waits."""

    waits: bool = False

    def run(self, work):
        work.progress("Copying", os.getpid(), 10**9)
        while self.waits and not (work.course.folder / "go").exists():
            time.sleep(0.02)
        work.output("copy.txt").write_bytes((work.folder.inputs / "given.txt").read_bytes())
        return Result("It is copied.", [f"{work.folder.inputs / 'given.txt'} is short."])


def give(inputs):
    (inputs / "given.txt").write_text("given")
