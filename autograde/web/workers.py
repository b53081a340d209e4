"""Worker processes, which answer the requests that would otherwise hold up saving.

Each runs the same application as the server, at a lower priority, one request at a time. It keeps
no state of its own: rate limits are counted by the server, which the worker asks.
"""

import faulthandler
import logging
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from functools import partial
from queue import Empty, LifoQueue, SimpleQueue
from tempfile import SpooledTemporaryFile
from threading import Thread
from typing import IO, Any, NamedTuple, TypeAlias
from wsgiref.types import WSGIEnvironment

from flask import Flask
from limits import RateLimitItem
from werkzeug.wrappers import Response

from autograde.web.service import Limiter

# Opens the application, which counts requests with the limiter. It must be possible to pickle.
AppOpener: TypeAlias = Callable[[Limiter], AbstractContextManager[Flask]]

LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"
# A third of the usual share: saves come first, yet pages still load beside a busy command.
_NICENESS = 5
_PIECE_BYTES = 1 << 20
_STDIN, _STDOUT, _STDERR = 0, 1, 2
_COMMAND = [sys.executable, "-P", "-c", "from autograde.web.workers import work; work()"]


class Setup(NamedTuple):
    """What a worker needs to build the application. `cores` are those that it may run on."""

    open_app: AppOpener
    cores: set[int]


class Reply(NamedTuple):
    """A whole HTTP response. Whoever takes it must close its `body`."""

    status: str
    headers: list[tuple[str, str]]
    body: IO[bytes]


class _ReplyHead(NamedTuple):
    """The start of a response, which its body follows in pieces."""

    status: str
    headers: list[tuple[str, str]]


class _RequestHead(NamedTuple):
    """The start of a request, which its body follows in pieces.

    A worker that needs over `seconds` for it ends itself.
    """

    environ: WSGIEnvironment
    seconds: int | None


class _LimitQuery(NamedTuple):
    """A worker's question: is one more request by `who` within this limit?"""

    rate: RateLimitItem
    who: tuple[str, ...]
    cost: int


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _send_body(pipe: IO[bytes], pieces: Iterable[bytes]) -> None:
    """Send a body, and an empty piece to end it."""
    for piece in filter(None, pieces):
        pickle.dump(piece, pipe)
    _send(pipe, b"")


def _receive_body(receive: Callable[[], bytes]) -> IO[bytes]:
    """Gather a body. A large one, such as a stack of scans, goes to the disk."""
    body = SpooledTemporaryFile(_PIECE_BYTES)  # noqa: SIM115 (the caller closes it)
    for piece in iter(receive, b""):
        body.write(piece)
    body.seek(0)
    return body


class _Worker:
    """The server's end of one worker process."""

    def __init__(self, setup: Setup) -> None:
        self._process = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        assert self._process.stdin and self._process.stdout
        self._writer, self._reader = self._process.stdin, self._process.stdout
        # It inherits the server's priority and core, and would take from them while it starts.
        with suppress(OSError):
            if sys.platform != "win32":
                lower = os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS
                os.setpriority(os.PRIO_PROCESS, self._process.pid, lower)
            if sys.platform == "linux":
                os.sched_setaffinity(self._process.pid, setup.cores)
        _send(self._writer, setup)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def answer(self, head: _RequestHead, body: IO[bytes], limiter: Limiter) -> Reply:
        _send(self._writer, head)
        _send_body(self._writer, iter(partial(body.read, _PIECE_BYTES), b""))
        receive = partial(pickle.load, self._reader)
        while True:
            message: _ReplyHead | _LimitQuery = receive()
            if isinstance(message, _ReplyHead):
                return Reply(message.status, message.headers, _receive_body(receive))
            _send(self._writer, limiter.hit(message.rate, *message.who, cost=message.cost))

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in (self._writer, self._reader):
            with suppress(OSError):
                pipe.close()


class Pool:
    """Workers that are started when needed: at most one for each thread that calls `answer`."""

    def __init__(self, setup: Setup, limiter: Limiter, seconds: int | None) -> None:
        self._setup, self._limiter, self._seconds = setup, limiter, seconds
        self._idle: LifoQueue[_Worker] = LifoQueue()
        self._workers: set[_Worker] = set()
        self._is_closed = False

    def answer(self, environ: WSGIEnvironment) -> Reply | None:
        """Return a worker's response, or None if the worker died or could not be started."""
        plain = {key: value for key, value in environ.items() if isinstance(value, str | float)}
        head = _RequestHead(plain, self._seconds)
        worker = None
        try:
            worker = self._take()
            reply = worker.answer(head, environ["wsgi.input"], self._limiter)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            if not self._is_closed:
                logging.getLogger("autograde").error("A worker process stopped: %r", error)
            if worker:
                self._drop(worker)
            return None
        self._idle.put(worker)
        return reply

    def close(self) -> None:
        """End every worker, even one that is answering a request."""
        self._is_closed = True
        for worker in list(self._workers):
            self._drop(worker)

    def _take(self) -> _Worker:
        """Return an idle worker that is still alive, or else start one."""
        with suppress(Empty):
            while True:
                worker = self._idle.get_nowait()
                if worker.is_alive:
                    return worker
                self._drop(worker)
        worker = _Worker(self._setup)
        self._workers.add(worker)
        return worker

    def _drop(self, worker: _Worker) -> None:
        self._workers.discard(worker)
        worker.stop()


class _ServerPipes:
    """A worker's end of its pipes. The worker ends when they do, so it cannot outlive a kill."""

    def __init__(self) -> None:
        # The pipes move off the standard streams, so that no print and no child can touch them.
        self._reader = os.fdopen(os.dup(_STDIN), "rb")
        self._writer = os.fdopen(os.dup(_STDOUT), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
        os.dup2(_STDERR, _STDOUT)
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        try:
            while True:
                self._inbox.put(pickle.load(self._reader))
        finally:
            os._exit(0)

    def receive(self) -> Any:
        return self._inbox.get()

    def reply(self, head: _ReplyHead, body: Iterable[bytes]) -> None:
        with suppress(BrokenPipeError):
            _send(self._writer, head)
            _send_body(self._writer, body)

    def hit(self, rate: RateLimitItem, /, *who: str, cost: int = 1) -> bool:
        with suppress(BrokenPipeError):
            _send(self._writer, _LimitQuery(rate, who, cost))
        return bool(self.receive())


def work() -> None:
    """Be a worker: answer requests from the standard input until it closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.basicConfig(format=LOG_FORMAT)
    server = _ServerPipes()
    setup: Setup = server.receive()
    with setup.open_app(server) as app:
        _answer_all(app, server)


def _answer_all(app: Flask, server: _ServerPipes) -> None:
    while True:
        head: _RequestHead = server.receive()
        if head.seconds:
            faulthandler.dump_traceback_later(head.seconds, exit=True)
        with _receive_body(server.receive) as body:
            streams = {"wsgi.input": body, "wsgi.errors": sys.stderr}
            reply = Response.from_app(app, head.environ | streams)
            with reply:
                server.reply(
                    _ReplyHead(reply.status, reply.headers.to_wsgi_list()), reply.iter_encoded()
                )
        faulthandler.cancel_dump_traceback_later()
