"""Students saving at once, on loopback: alone, beside heavy work, at the close, and under a kill.

The students run in this process, on the same cores as the server. Every stage is bounded in time.
"""

import asyncio
import json
import random
import re
import subprocess
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from measure import AUTOGRADE, build

import autograde
from autograde.exam.store import open_store

HOST = "127.0.0.1"
PAPERS = 3000
# How long a stage lasts at least, and how often a student saves in it.
SECONDS = 10
LONGEST_WAIT = 180
STATIC_FILES = ("site.css", "paper.js", "saving.js", "question.js", "board.js", "icon.svg")


class Reply(NamedTuple):
    status: int
    head: str
    content: bytes


class Browser:
    """It keeps its connection open until the server closes it, and keeps one cookie."""

    def __init__(self, port):
        self.port, self.streams, self.cookie, self.sent_at = port, None, "", 0

    async def _call(self, method, path, body):
        self.streams = self.streams or await asyncio.open_connection(HOST, self.port)
        reader, writer = self.streams
        kind = "json" if path.startswith("/api/") else "x-www-form-urlencoded"
        request = (
            f"{method} {path} HTTP/1.1\r\nHost: {HOST}\r\nCookie: {self.cookie}\r\n"
            f"Content-Type: application/{kind}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        )
        writer.write(request.encode())
        self.sent_at = time.time()
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        content = await reader.readexactly(int(re.search(r"Content-Length: (\d+)", head)[1]))
        if cookie := re.search(r"Set-Cookie: ([^;]*)", head):
            self.cookie = cookie[1]
        if "Connection: close" in head:
            self.close()
        return Reply(int(head.split()[1]), head, content)

    async def call(self, method, path, body=""):
        if self.streams and self.streams[0].at_eof():
            self.close()
        return await asyncio.wait_for(self._call(method, path, body), LONGEST_WAIT)

    async def visit(self, method, path, body=""):
        """Return the page that a request leads to. It must not fail."""
        reply = await self.call(method, path, body)
        if reply.status in (302, 303):
            return await self.visit("GET", re.search(r"Location: (\S+)", reply.head)[1])
        assert reply.status == 200, reply
        return reply.content.decode()

    def close(self):
        if self.streams:
            self.streams[1].close()
        self.streams = None


class Student(Browser):
    def __init__(self, port, link):
        super().__init__(port)
        self.page = urlsplit(link.url).path
        self.api, self.sent, self.acknowledged = f"/api{self.page}", 0, 0

    async def save(self, waits):
        """Adds its wait in seconds, or None if it failed."""
        self.sent += 1
        save = {
            "answers": {"q1.value": str(self.sent)},
            "over": {"q1.value": [str(n or "") for n in range(self.acknowledged, self.sent)]},
            "ages": {"q1.value": 0},
            "page": "benchmark",
            "sequence": self.sent,
        }
        start, status = time.perf_counter(), 0
        try:
            status = (await self.call("POST", self.api, json.dumps(save))).status
        except (OSError, EOFError):
            self.close()
        if status == 200:
            self.acknowledged = self.sent
        waits.append(time.perf_counter() - start if status == 200 else None)


def report(name, waits, seconds):
    done = sorted(wait for wait in waits if wait is not None)
    p50, p99 = (done[int(share * (len(done) - 1))] for share in (0.5, 0.99))
    print(
        f"{name}: {len(waits):,} saves in {seconds:.0f} s, {len(waits) - len(done)} errors, "
        f"{len(done) / seconds:,.0f} a second, median {p50:.3f} s, p99 {p99:.3f} s",
        flush=True,
    )


async def bursts(students, times=10):
    waits, start = [], time.perf_counter()
    for _ in range(times):
        await asyncio.gather(*(student.save(waits) for student in students))
    report(
        f"{len(students):,} at the same instant, {times} times", waits, time.perf_counter() - start
    )


async def saving_during(work, students, pause=SECONDS):
    """Have each student save every `pause` seconds for just as long as `work` takes."""
    waits, start, work = [], time.perf_counter(), asyncio.ensure_future(work)

    async def keep_saving(student):
        due = start + pause * random.random()
        while True:
            await asyncio.wait([work], timeout=max(0, due - time.perf_counter()))
            if work.done():
                return
            await student.save(waits)
            if waits[-1] is None:
                return
            due += pause

    await asyncio.gather(work, *map(keep_saving, students))
    return waits, time.perf_counter() - start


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


async def lost_answers(students, port):
    lost = 0
    for student in students:
        student.close()
        student.port = port
        answers = json.loads(await student.visit("GET", student.api))["answers"]
        lost += int(answers.get("q1.value", 0)) < student.acknowledged
        student.acknowledged = student.sent = int(answers.get("q1.value", 0))
        student.close()
    return lost


async def stages(folder):
    server, port = start(folder)
    try:
        students = [
            Student(port, link) for link in autograde.links(folder, f"http://{HOST}:{port}")
        ]
        await bursts(students[:300])
        for name, work in {
            f"{PAPERS:,}, each every {SECONDS} s": asyncio.sleep(SECONDS),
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
