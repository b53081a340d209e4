"""Simulated students' browsers, for the benchmarks of load. They reach loopback only."""

import asyncio
import json
import random
import re
import time
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

HOST = "127.0.0.1"
# These are in seconds.
SAVE_EVERY = 10
LONGEST_WAIT = 180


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
        content = await reader.readexactly(int(re.search(r"(?i)Content-Length: (\d+)", head)[1]))
        if cookie := re.search(r"Set-Cookie: ([^;]*)", head):
            self.cookie = cookie[1]
        if "connection: close" in head.lower():
            self.close()
        return Reply(int(head.split()[1]), head, content)

    async def call(self, method, path, body=""):
        if self.streams and self.streams[0].at_eof():
            self.close()
        async with asyncio.timeout(LONGEST_WAIT):
            return await self._call(method, path, body)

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


async def saving_during(work, students, pause=SAVE_EVERY):
    """Have each student save every `pause` seconds for just as long as `work` takes."""
    waits, start, work = [], time.perf_counter(), asyncio.ensure_future(work)

    resting = set()

    async def keep_saving(student):
        due = start + pause * random.random()
        while not work.done():
            resting.add(asyncio.current_task())
            await asyncio.sleep(due - time.perf_counter())
            resting.remove(asyncio.current_task())
            await student.save(waits)
            if waits[-1] is None:
                return
            due += pause

    savers = [asyncio.create_task(keep_saving(student)) for student in students]
    await work
    # A save that is under way is seen through, however long it takes.
    for task in resting:
        task.cancel()
    for task in savers:
        with suppress(asyncio.CancelledError):
            await task
    return waits, time.perf_counter() - start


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
