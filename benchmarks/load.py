"""Students saving at once, on loopback, with `grade` beside them and a kill at the end.

The students run in this process, on the same cores as the server. Every stage is bounded in time.
"""

import asyncio
import json
import random
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from measure import AUTOGRADE, build

import autograde

HOST = "127.0.0.1"
SECONDS = 20


class Student:
    """One browser, which keeps its connection open until the server closes it."""

    def __init__(self, port, link):
        self.port, self.path = port, "/api" + urlsplit(link.url).path
        self.streams, self.sent, self.acknowledged = None, 0, 0

    async def _call(self, method, body):
        self.streams = self.streams or await asyncio.open_connection(HOST, self.port)
        reader, writer = self.streams
        head = (
            f"{method} {self.path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        writer.write((head + body).encode())
        reply = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        content = await reader.readexactly(int(reply.split("content-length:")[1].split()[0]))
        if "connection: close" in reply:
            self.close()
        return int(reply.split()[1]), content

    async def call(self, method, body=""):
        if self.streams and self.streams[0].at_eof():
            self.close()
        return await asyncio.wait_for(self._call(method, body), 60)

    def close(self):
        if self.streams:
            self.streams[1].close()
        self.streams = None

    async def save(self, waits):
        """Adds its wait in seconds, or None if it failed."""
        self.sent += 1
        over = [str(n or "") for n in range(self.acknowledged, self.sent)]
        save = {"answers": {"q1.value": str(self.sent)}, "over": {"q1.value": over}}
        start, status = time.perf_counter(), 0
        try:
            status, _ = await self.call("POST", json.dumps(save))
        except (OSError, EOFError):
            self.close()
        if status == 200:
            self.acknowledged = self.sent
        waits.append(time.perf_counter() - start if status == 200 else None)


def report(name, waits, seconds):
    done = sorted(wait for wait in waits if wait is not None)
    p50, p99 = (done[int(share * (len(done) - 1))] for share in (0.5, 0.99))
    print(
        f"{name}: {len(waits):,} saves, {len(waits) - len(done)} errors, "
        f"{len(done) / seconds:,.0f} a second, median {p50:.3f} s, p99 {p99:.3f} s"
    )


async def bursts(students, count=10):
    waits, start = [], time.perf_counter()
    for _ in range(count):
        await asyncio.gather(*(student.save(waits) for student in students))
    report(
        f"{len(students):,} at the same instant, {count} times", waits, time.perf_counter() - start
    )


async def steady(students, pause, seconds=SECONDS):
    waits, start = [], time.perf_counter()

    async def work(student):
        await asyncio.sleep(pause * random.random())
        while time.perf_counter() - start < seconds:
            began = time.perf_counter()
            await student.save(waits)
            if waits[-1] is None:
                return
            await asyncio.sleep(
                min(pause - (time.perf_counter() - began), start + seconds - time.perf_counter())
            )

    await asyncio.gather(*map(work, students))
    return waits, time.perf_counter() - start


def start(folder):
    command = [
        *AUTOGRADE,
        "serve",
        folder,
        "--host",
        HOST,
        "--port",
        "0",
        "--no-practice",
        "--json",
    ]
    server = subprocess.Popen(command, stdout=subprocess.PIPE)
    return server, urlsplit(json.loads(server.stdout.readline())["url"]).port


async def stages(folder):
    server, port = start(folder)
    try:
        students = [
            Student(port, link) for link in autograde.links(folder, f"http://{HOST}:{port}")
        ]
        await bursts(students[:300])
        report("3,000, each every 10 s", *await steady(students, 10))
        grading = subprocess.Popen(
            [*AUTOGRADE, "grade", folder], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        report("the same, while grade runs", *await steady(students, 10, 10))
        print("grade ended with status", grading.wait(120))
        report("3,000, without a pause", *await steady(students, 0))
        asyncio.get_running_loop().call_later(5, server.kill)
        await steady(students, 0, 10)
        server.wait()
        server, port = start(folder)
        lost = 0
        for student in students:
            student.close()
            student.port = port
            answers = json.loads((await student.call("GET"))[1])["answers"]
            lost += int(answers.get("q1.value", 0)) < student.acknowledged
            student.close()
        print(f"after kill -9 under load: {lost} of {len(students):,} lack an acknowledged answer")
    finally:
        with suppress(OSError):
            server.terminate()
        server.wait()


def main():
    with TemporaryDirectory() as scratch:
        build(3000, "exam", Path(scratch))
        asyncio.run(stages(Path(scratch, "exam")))


if __name__ == "__main__":
    main()
