"""Students saving at once, on loopback: alone, beside heavy work, at the close, and under a kill.

The students run in this process, on the same cores as the server. Every stage is bounded in time.
"""

import asyncio
import json
import re
import subprocess
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit

from browsers import (
    HOST,
    LONGEST_WAIT,
    SAVE_EVERY,
    Browser,
    Student,
    lost_answers,
    report,
    saving_during,
)
from measure import AUTOGRADE, build

import autograde
from autograde.exam.store import open_store

PAPERS = 3000
# How long a stage lasts at least.
SECONDS = 10
STATIC_FILES = ("site.css", "paper.js", "saving.js", "question.js", "board.js", "icon.svg")


async def bursts(students, times=10):
    waits, start = [], time.perf_counter()
    for _ in range(times):
        await asyncio.gather(*(student.save(waits) for student in students))
    report(
        f"{len(students):,} at the same instant, {times} times", waits, time.perf_counter() - start
    )


async def command(*arguments):
    process = await asyncio.create_subprocess_exec(
        *AUTOGRADE, *arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    try:
        _, message = await asyncio.wait_for(process.communicate(), LONGEST_WAIT)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
    assert process.returncode == 0, message


async def correct_on_the_pages(folder, port):
    """Change the rule for ties, which reworks every key, and open the report."""
    instructor, before = Browser(port), len(autograde.Corrections(folder).history())
    secret = (folder / "instructor-secret").read_text().strip()
    page = await instructor.visit("POST", "/instructor/login", urlencode({"secret": secret}))
    form = {"csrf": re.search(r'name="csrf" value="([^"]+)"', page)[1], "rule": "prune"}
    await instructor.visit("POST", "/instructor/ties", urlencode(form))
    await instructor.visit("GET", "/instructor/report")
    instructor.close()
    with open_store(folder) as store:
        assert len(store.corrections()) == before + 1


async def practise(port, browsers=30):
    """Open, answer and step through new trees without a pause."""
    end, seeds = time.perf_counter() + SECONDS, count()

    async def one(browser):
        while time.perf_counter() < end:
            address = f"/practice/alphabeta-deep/{next(seeds)}"
            await browser.visit("GET", address)
            await browser.visit("POST", address, "q.value=1")
            await browser.visit("GET", "/stepper")
        browser.close()

    await asyncio.gather(*(one(Browser(port)) for _ in range(browsers)))
    print(f"({next(seeds):,} exercises were answered)")


async def open_feedback(student):
    await student.visit("GET", student.page)
    for name in STATIC_FILES:
        await student.visit("GET", f"/static/{name}")
    assert "Right answer" in await student.visit("POST", f"{student.page}/solutions")


async def at_the_close(folder, students):
    """Save just in time, beside a dry run, while the write lock is held until after the close."""
    closes = int(time.time()) + 8
    autograde.schedule(folder, closes=datetime.fromtimestamp(closes, UTC).isoformat())
    dry_run = asyncio.ensure_future(command("correct", "ties", folder, "keep", "--dry-run"))

    async def save_before(seconds, some):
        await asyncio.sleep(closes - seconds - time.time())
        await asyncio.gather(*(student.save([]) for student in some))

    with open_store(folder) as store, store.transaction():
        saves = asyncio.gather(save_before(5, students[:100]), save_before(3, students[100:]))
        await asyncio.sleep(closes + 2 - time.time())
    await asyncio.gather(saves, dry_run)
    # On a busy machine this process may itself be late in sending some.
    in_time = [student for student in students if student.sent_at < closes]
    refused = sum(student.acknowledged < student.sent for student in in_time)
    print(f"in the last 5 s, with the write lock held: {refused} of {len(in_time):,} saves refused")
    autograde.schedule(folder, closes="none")


def start(folder):
    options = ["--host", HOST, "--port", "0", "--json"]
    server = subprocess.Popen([*AUTOGRADE, "serve", folder, *options], stdout=subprocess.PIPE)
    return server, urlsplit(json.loads(server.stdout.readline())["url"]).port


async def stages(folder):
    server, port = start(folder)
    try:
        students = [
            Student(port, link) for link in autograde.links(folder, f"http://{HOST}:{port}")
        ]
        await bursts(students[:300])
        for name, work in {
            f"{PAPERS:,}, each every {SAVE_EVERY} s": asyncio.sleep(SECONDS),
            "the same, while grade runs": command("grade", folder),
            "the same, while a correction runs": command("correct", "ties", folder, "keep"),
            "the same, while one runs from the pages": correct_on_the_pages(folder, port),
            "the same, under practice traffic": practise(port),
        }.items():
            report(name, *await saving_during(work, students))
        await at_the_close(folder, students)
        flat_out = await saving_during(asyncio.sleep(SECONDS), students, pause=0)
        report(f"{PAPERS:,}, without a pause", *flat_out)

        asyncio.get_running_loop().call_later(3, server.kill)
        await saving_during(asyncio.sleep(5), students, pause=0)
        server.wait()
        server, port = start(folder)
        lost = await lost_answers(students, port)
        print(f"after kill -9 under load: {lost} of {len(students):,} lack an acknowledged answer")

        readers, savers = students[:300], students[300:]
        autograde.schedule(folder, feedback="submit")
        await asyncio.gather(*(reader.visit("POST", f"{reader.api}/submit") for reader in readers))
        reading = asyncio.gather(*map(open_feedback, readers))
        name = f"{len(savers):,}, while {len(readers)} open their feedback at the same instant"
        report(name, *await saving_during(reading, savers))
    finally:
        with suppress(OSError):
            server.terminate()
        server.wait()


def main():
    with TemporaryDirectory() as scratch:
        build(PAPERS, "exam", Path(scratch))
        asyncio.run(stages(Path(scratch, "exam")))


if __name__ == "__main__":
    main()
