"""Running the studio."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from autograde.course.exams import exam_folders
from autograde.course.store import FILE_NAME as COURSE_FILE
from autograde.course.store import start_course
from autograde.errors import ExamError
from autograde.exam.connection import connected
from autograde.exam.folder import FILE_NAME as EXAM_FILE
from autograde.studio.app import open_studio
from autograde.studio.sender_process import sender_beside
from autograde.studio.sign_in import owner_path
from autograde.studio.uploads import most_bytes_from
from autograde.web.server import run_server


def serve_course(
    folder: Path,
    host: str,
    port: int,
    *,
    behind_proxy: bool,
    on_ready: Callable[[str, str], object],
) -> None:
    """Serve a course until interrupted, making it if need be.

    Once it is listening, `on_ready` is given its address and a link that signs its owner in.
    """
    folder = folder.resolve()
    start_course(folder)
    try:
        with sender_beside(folder):
            run_server(
                partial(open_studio, folder, behind_proxy),
                host,
                port,
                behind_proxy=behind_proxy,
                most_bytes=most_bytes_from,
                on_ready=lambda url, _: on_ready(url, url + owner_path(folder)),
            )
    finally:
        with suppress(OSError):
            _fold_in_logs(folder)


def _fold_in_logs(folder: Path) -> None:
    """Leave each database as one file. Workers are killed, which leaves SQLite's logs behind."""
    for path in (folder / COURSE_FILE, *(exam / EXAM_FILE for exam in exam_folders(folder))):
        with suppress(ExamError), connected(path, "rw", wait_seconds=0) as connection:
            connection.execute("PRAGMA wal_checkpoint")
