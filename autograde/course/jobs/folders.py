"""Where a job keeps its files, and the locks that show whether it and the studio are alive."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from autograde.exam.store import WAIT_SECONDS
from autograde.files import locked
from autograde.online.uploads import safe_name

FOLDER = ".jobs"
_STUDIO_LOCK = "studio"
# The files hold keys and marks.
_OWNER_ONLY = 0o700


class JobFolder(NamedTuple):
    """One job's folder."""

    path: Path

    @property
    def inputs(self) -> Path:
        """What was uploaded for the job, or copied for it. It is kept for running again."""
        return self.path / "inputs"

    @property
    def outputs(self) -> Path:
        """What the job's page offers for download. It is emptied before each run."""
        return self.path / "outputs"

    @property
    def scratch(self) -> Path:
        """What is needed only during a run."""
        return self.path / "scratch"

    @property
    def starting_lock(self) -> Path:
        """Held by whoever starts the job, until its process holds `running_lock`."""
        return self.path / "starting"

    @property
    def running_lock(self) -> Path:
        """Held by the job's process for as long as it lives."""
        return self.path / "running"

    def is_attended(self) -> bool:
        """Whether a process is starting the job or running it. The order of the tests matters."""
        return is_held(self.starting_lock) or is_held(self.running_lock)


def jobs_folder(course_folder: Path) -> Path:
    """Return the folder that holds each job's, and make it if need be."""
    (course_folder / FOLDER).mkdir(_OWNER_ONLY, exist_ok=True)
    return course_folder / FOLDER


def folder_of(course_folder: Path, number: int) -> JobFolder:
    """Return the folder of the job with this number, which need not exist."""
    return JobFolder(course_folder / FOLDER / str(number))


def place_for_upload(inputs: Path, place: int, name: str) -> Path:
    """Return where to keep one of a job's uploads. Its own folder lets it keep its name."""
    folder = inputs / f"{place:04}"
    folder.mkdir()
    return folder / safe_name(name, "upload")


def is_held(lock: Path) -> bool:
    """Whether anyone holds a lock just now."""
    try:
        with locked(lock):
            return False
    except sqlite3.OperationalError as error:
        return error.sqlite_errorname.startswith("SQLITE_BUSY")


def studio_presence(course_folder: Path) -> closing[sqlite3.Connection]:
    """Take a share of the studio's lock. Jobs stop once no process has a share."""
    path = jobs_folder(course_folder) / _STUDIO_LOCK
    connection = sqlite3.connect(path, WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    connection.execute("BEGIN")
    connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
    return closing(connection)


def is_studio_present(course_folder: Path) -> bool:
    """Whether any process is serving the course."""
    return is_held(course_folder / FOLDER / _STUDIO_LOCK)
