"""Keeping the sender of marks running beside the studio, once the course has a use for it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

from autograde.course.store import open_course
from autograde.errors import FAILURES
from autograde.studio import lti

SECONDS_BETWEEN_LOOKS = 3.0
# Much more, and a busy machine could stall it while it holds the course's lock.
_NICENESS = 5
_COMMAND = [sys.executable, "-P", "-c", "from autograde.lti.sender import main; main()"]


@contextmanager
def sender_beside(folder: Path) -> Iterator[None]:
    """Keep a sender for the length of a block. Enter it before keeping to one core."""
    ending = Event()
    keeper = Thread(target=_keep, args=(folder, ending), daemon=True)
    keeper.start()
    try:
        yield
    finally:
        ending.set()
        keeper.join()


def _keep(folder: Path, ending: Event) -> None:
    while not ending.is_set():
        with suppress(*FAILURES):
            if _is_needed(folder):
                _run(folder, ending)
        ending.wait(SECONDS_BETWEEN_LOOKS)


def _is_needed(folder: Path) -> bool:
    with open_course(folder) as course:
        has_platform = course.db.execute("SELECT 1 FROM lti_platforms WHERE is_approved").fetchone()
    return bool(has_platform) and lti.is_installed()


def _run(folder: Path, ending: Event) -> None:
    """Run a sender until it dies or the studio ends. After a kill, its input closing ends it."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(
        [*_COMMAND, str(folder)], stdin=subprocess.PIPE, env=environment
    ) as sender:
        with suppress(OSError):
            if sys.platform != "win32":
                lower = os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS
                os.setpriority(os.PRIO_PROCESS, sender.pid, lower)
        while sender.poll() is None and not ending.wait(SECONDS_BETWEEN_LOOKS):
            pass
        sender.kill()
