"""10,000 students saving to a studio, under its own server and under two of several processes.

Give the names of the servers to run, or none for all. The others need `pip install gunicorn
granian`. They run the studio's application bare: with no queues for each kind of request, no order
among one link's requests, and limits that each process counts apart. That can only flatter them.

The students run in this process, on the same cores as the server. Every stage is bounded in time.
"""

import asyncio
import os
import re
import resource
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import psutil
from browsers import HOST, SAVE_EVERY, Browser, Student, lost_answers, report, saving_during
from measure import AUTOGRADE, build

import autograde
from autograde.course.jobs.records import live_jobs
from autograde.course.store import open_course, start_course
from autograde.studio.app import open_studio
from autograde.studio.sign_in import owner_path
from autograde.web.service import Tally

STUDENTS = 10_000
SECONDS = 30
# Saves a second, tried in turn until the p99 passes a second or a save fails.
RATES = (1250, 1500, 1750, 2000, 3000)
SECONDS_AT_A_RATE = 15
SECONDS_BETWEEN_LOOKS = 5
SECONDS_TO_START = 60
_OPEN_UNTIL_EXIT = ExitStack()


def application():
    """Return the studio's application, for another server to run."""
    course = Path(os.environ["BENCHMARK_COURSE"])
    return _OPEN_UNTIL_EXIT.enter_context(open_studio(course, False, Tally()))


def commands(course, port):
    cores = os.cpu_count()
    gunicorn = f"--workers {cores} --threads 16 --worker-connections 8000 --keep-alive 60"
    granian = f"--workers {cores} --blocking-threads 16 --backpressure 8000 --no-log"
    return {
        "studio": [*AUTOGRADE, "studio", course, "--no-browser", "--port", str(port)],
        "gunicorn": [
            sys.executable,
            *f"-m gunicorn {gunicorn} --bind {HOST}:{port} --log-level error".split(),
            "servers:application()",
        ],
        "granian": [
            sys.executable,
            *f"-m granian {granian} --host {HOST} --port {port} --interface wsgi".split(),
            *("--factory", "servers:application"),
        ],
    }


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def kill(server):
    """End a server and its processes as `kill -9` does."""
    with suppress(psutil.NoSuchProcess):
        for process in [server, *server.children(recursive=True)]:
            process.kill()


@contextmanager
def running(name, course, port=None):
    port = port or free_port()
    server = psutil.Popen(
        commands(course, port)[name],
        cwd=Path(__file__).parent,
        env=os.environ | {"BENCHMARK_COURSE": str(course)},
        stdout=subprocess.DEVNULL,
    )
    try:
        wait_until_ready(port)
        yield server, port
    finally:
        kill(server)
        server.wait()


def wait_until_ready(port):
    end = time.monotonic() + SECONDS_TO_START
    while time.monotonic() < end:
        with suppress(OSError), socket.create_connection((HOST, port)) as connection:
            connection.sendall(f"GET /healthz HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode())
            if b" 200 " in connection.recv(100):
                return
        time.sleep(0.2)
    sys.exit("The server did not start.")


def cpu_seconds(server):
    return sum(sum(each.cpu_times()[:2]) for each in [server, *server.children(recursive=True)])


async def instructor_at_work(course, port):
    """Start a job that writes everyone's feedback, and watch the class's live page meanwhile."""
    instructor = Browser(port)
    await instructor.visit("GET", owner_path(course))
    page = await instructor.visit("GET", "/studio/exams/exam/files")
    form = urlencode({"csrf": re.search(r'name="csrf" value="([^"]+)"', page)[1], "form": "zip"})
    await instructor.visit("POST", "/studio/exams/exam/files/feedback", form)
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        await instructor.visit("GET", "/studio/exams/exam/live")
        await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
    with open_course(course) as opened:
        assert live_jobs(opened), "the job must last as long as the stage"
    instructor.close()


async def stage(name, server, students, work, pause=SAVE_EVERY):
    """Save for as long as `work` takes. Return whether none failed and the p99 was under 1 s."""
    cpu = cpu_seconds(server)
    waits, took = await saving_during(work, students, pause)
    cost = 1000 * (cpu_seconds(server) - cpu) / len(waits)
    report(f"{name} ({cost:.2f} CPU-ms a save)", waits, took)
    return None not in waits and sorted(waits)[int(0.99 * len(waits))] < 1


async def stages(name, course):
    with running(name, course) as (server, port):
        links = autograde.links(course / "exam", f"http://{HOST}:{port}")
        students = [Student(port, link) for link in links]
        label = f"{name}: {STUDENTS:,}, each every {SAVE_EVERY} s"
        await stage(label, server, students, asyncio.sleep(SECONDS))
        for rate in RATES:
            label = f"{name}: {rate:,} a second"
            wait = asyncio.sleep(SECONDS_AT_A_RATE)
            if not await stage(label, server, students, wait, STUDENTS / rate):
                break
        if name == "studio":
            label = f"{name}: each every {SAVE_EVERY} s, beside a job and the live page"
            await stage(label, server, students, instructor_at_work(course, port))
        asyncio.get_running_loop().call_later(5, kill, server)
        await saving_during(asyncio.sleep(6), students)
    with running(name, course) as (_, port):
        lost = await lost_answers(students, port)
    print(f"{name}: after kill -9 under load, {lost} of {STUDENTS:,} lack an acknowledged answer")


def main():
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with TemporaryDirectory() as scratch:
        build(STUDENTS, "exam", Path(scratch))
        for name in sys.argv[1:] or commands("", 0):
            course = Path(scratch, name)
            start_course(course)
            autograde.backup(Path(scratch, "exam"), course / "exam")
            asyncio.run(stages(name, course))


if __name__ == "__main__":
    main()
