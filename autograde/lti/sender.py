"""The sender: a process beside the studio that takes marks to gradebooks, and fetches rosters.

Each platform has a thread, so one that hangs holds up no other. All that matters is in course.db,
so the process may be killed at any time.
"""

import logging
import os
import signal
import sqlite3
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread

from autograde.course.jobs.folders import jobs_folder
from autograde.course.store import Course, open_course
from autograde.errors import FAILURES, message_of
from autograde.files import locked
from autograde.lti.delivery import deliver
from autograde.lti.platforms import Platform, platform_numbered, platforms_of
from autograde.lti.released_marks import ReleasedMarks
from autograde.lti.roster_sync import sync_due

LOCK_NAME = "sender"
_SHORTEST_REST, _LONGEST_REST = 2, 30
# After each step a thread rests for so many times the processor time that the step took.
_REST_PER_WORK = 20


def run_round(folder: Path, now: float, marks: ReleasedMarks | None = None) -> None:
    """Do all that is due at the time `now`, in seconds since 1970: mark, send and read back.

    Pass the same `marks` to each round, and only what has changed is marked again.
    """

    def serve(platform: Platform) -> None:
        with open_course(folder) as own:
            deliver(own, platform, lambda: now)

    with open_course(folder) as course:
        (marks or ReleasedMarks()).refresh(course, now)
        platforms = platforms_of(course)
    with ThreadPoolExecutor(len(platforms) or 1) as threads:
        list(threads.map(serve, platforms))


def main() -> None:
    """Be the sender of the course whose folder is the argument, until the standard input closes."""
    folder = Path(sys.argv[1])
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_studio, daemon=True).start()
    with _only_sender(folder):
        Thread(target=_keep_doing, args=(folder, sync_due), daemon=True).start()
        _keep_doing(folder, _Rounds().step)


def _end_with_the_studio() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _only_sender(folder: Path) -> closing[sqlite3.Connection]:
    """Wait until the course has no other sender, as it has while a second studio serves it."""
    while True:
        with suppress(sqlite3.OperationalError):
            return locked(jobs_folder(folder) / LOCK_NAME)
        time.sleep(_SHORTEST_REST)


def _keep_doing(folder: Path, step: Callable[[Course], object]) -> None:
    """Repeat a step for ever, whatever goes wrong in it."""
    log = logging.getLogger("autograde")
    while True:
        try:
            with open_course(folder) as course:
                while True:
                    started = time.thread_time()
                    step(course)
                    rest = _REST_PER_WORK * (time.thread_time() - started)
                    time.sleep(min(max(rest, _SHORTEST_REST), _LONGEST_REST))
        except FAILURES as error:
            log.error("The sender of marks will try again: %s", message_of(error))
        except Exception:
            log.exception("The sender of marks met a fault, and will try again")
        time.sleep(_LONGEST_REST)


class _Rounds:
    """Keeps the marks up to date, and starts a courier for each platform once they are."""

    def __init__(self) -> None:
        self._marks, self._served = ReleasedMarks(), set[int]()

    def step(self, course: Course) -> None:
        self._marks.refresh(course, time.time())
        for number in {platform.number for platform in platforms_of(course)} - self._served:
            given = (course.folder, Courier(number, time.time).step)
            Thread(target=_keep_doing, args=given, daemon=True).start()
            self._served.add(number)


class Courier:
    """Delivers to one platform, but only if course.db has changed or a wait has ended."""

    def __init__(self, platform: int, clock: Callable[[], float]) -> None:
        self._platform, self._clock = platform, clock
        self._seen: object = None
        self._next_at = 0.0

    def step(self, course: Course) -> None:
        """Deliver whatever is due. Give the same open course each time."""
        version = (course, course.db.execute("PRAGMA data_version").fetchone())
        if version == self._seen and self._clock() < self._next_at:
            return
        if platform := platform_numbered(course, self._platform):
            self._next_at = deliver(course, platform, self._clock)
        self._seen = version
