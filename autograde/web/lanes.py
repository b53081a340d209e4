"""Sorting requests into lanes as they are read, so that no kind of request waits for another.

Each lane has its own queue and threads. Saves and small reads are answered in this process, and
everything else by worker processes, since the threads of one Python process take turns.
"""

import re
import socket
import struct
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from threading import Condition
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ThreadedTaskDispatcher, WSGITask
from werkzeug.wsgi import wrap_file

from autograde.web.addresses import is_for_staff, token_in, without_prefix
from autograde.web.service import ARRIVED, UNAVAILABLE, Limiter
from autograde.web.workers import Pool, Setup

_LANE = "autograde.lane"
# Waitress visits every open connection in each round. So once there are this many, none is kept
# idle for a while.
_CROWD = 350
_CROWD_SECONDS = 300
_ACCEPTED_AT_ONCE = 16
_SECONDS_TO_FINISH_SAVES = 10
_SMALL_READ = re.compile(r"/static/.*|/healthz|/api/p/[^/]+(/status)?|/p/[^/]+/uncounted")
_PRACTICE = re.compile(r"/practice|/stepper|/api/practice|/api/steps")
_LAUNCH = re.compile(r"/lti/(login|launch|open|register)")
# In Linux's `struct tcp_info`: the milliseconds since data last arrived (`tcpi_last_data_recv`).
_LAST_DATA_RECEIVED = struct.Struct("52xI")


@dataclass(frozen=True, eq=False)
class Lane:
    """One kind of request. With `has_workers`, each thread hands its requests to a process.

    A request is refused if it needs over `seconds`, or finds `most_waiting` others in the queue.
    """

    threads: int
    has_workers: bool = False
    seconds: int | None = None
    most_waiting: int | None = None


SAVES = Lane(threads=32)
SMALL_READS = Lane(threads=2)
# Requests that are malformed, or whose own lane is full, get their error here.
REFUSALS = Lane(threads=1)
PAGES = Lane(threads=3, has_workers=True, seconds=60)
INSTRUCTOR = Lane(threads=3, has_workers=True, most_waiting=500)
PRACTICE = Lane(threads=2, has_workers=True, seconds=60, most_waiting=1000)
# These may wait for a learning system. It may wait in turn for our keys, which are among the pages.
LAUNCHES = Lane(threads=3, has_workers=True, seconds=60, most_waiting=2000)
LANES = (SAVES, SMALL_READS, REFUSALS, PAGES, INSTRUCTOR, PRACTICE, LAUNCHES)


def lane_of(method: str, path: str) -> Lane:
    """Return the lane for a request. A route that is not named here goes to a worker."""
    if method == "POST" and token_in(path):
        return SAVES
    if _SMALL_READ.fullmatch(path):
        return SMALL_READS
    if is_for_staff(path):
        return INSTRUCTOR
    if _LAUNCH.match(path):
        return LAUNCHES
    return PRACTICE if _PRACTICE.match(path) else PAGES


class _Task(WSGITask):
    """Tells the application when its request arrived, and in which lane it is."""

    def get_environment(self) -> Any:
        channel: Any = self.channel
        return {**super().get_environment(), ARRIVED: channel.arrived, _LANE: channel.lane}


class Channel(HTTPChannel):
    """A connection that notes when the last byte of its request reached this machine."""

    task_class = _Task
    arrived = 0.0
    lane = PAGES

    def received(self, data: bytes) -> bool:
        self.arrived = time.time() - self._seconds_unread()
        return super().received(data)

    def _seconds_unread(self) -> float:
        """Return how long the data waited for a busy server, where the system can tell."""
        if sys.platform == "linux" and self.socket:
            with suppress(OSError, struct.error):
                size = _LAST_DATA_RECEIVED.size
                info = self.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, size)
                [milliseconds] = _LAST_DATA_RECEIVED.unpack(info)
                return float(milliseconds / 1000)
        return 0.0


def _channel_with_room(most_bytes: Callable[[str], int]) -> type[Channel]:
    """Return a `Channel` that lets a large request be as large as its cookies allow."""

    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.chunked or self.content_length >= self.adj.max_request_body_size:
                self.adj = copy(self.adj)
                self.adj.max_request_body_size = most_bytes(self.headers.get("COOKIE", ""))

    class RoomyChannel(Channel):
        parser_class = Parser

    return RoomyChannel


def adapt(listener: Any, most_bytes: Callable[[str], int]) -> None:
    """Make one of waitress's listeners use `Channel`, and accept a crowd in fewer rounds.

    `most_bytes` gives the limit on a request from its Cookie header.
    """
    accept_one = listener.handle_accept

    def accept_several() -> None:
        room = listener.adj.connection_limit - len(listener.active_channels)
        for _ in range(min(_ACCEPTED_AT_ONCE, room)):
            before = len(listener.active_channels)
            accept_one()
            if len(listener.active_channels) == before:
                return

    listener.channel_class, listener.handle_accept = _channel_with_room(most_bytes), accept_several


@dataclass
class _Turn:
    """A request in the form that a lane's queue takes. `token` is that of its link, if any."""

    lanes: "Lanes"
    channel: Channel
    lane: Lane
    token: str

    def service(self) -> None:
        """Answer the request. One of the lane's threads calls this."""
        self.channel.lane = self.lane
        try:
            self.channel.service()
        finally:
            if self.lane is SAVES:
                self.lanes.release(self.token)


class Lanes:
    """Waitress's dispatcher and its application in one: it queues each request, then routes it.

    A request on a student's link waits for the saves that came before it on that link, so it never
    sees the paper without them. It takes no thread while it waits.
    """

    def __init__(self, app: WSGIApplication, setup: Setup, limiter: Limiter) -> None:
        self._app = app
        self._pools = {
            lane: Pool(setup, limiter, lane.seconds) for lane in LANES if lane.has_workers
        }
        self._queues: dict[Lane, Any] = {lane: ThreadedTaskDispatcher() for lane in LANES}
        for lane, queue in self._queues.items():
            queue.set_thread_count(lane.threads)
        # For each link with a save under way, the requests that came after it.
        self._behind: dict[str, deque[_Turn]] = {}
        self._changed = Condition()
        self._crowded_until = 0.0

    def add_task(self, channel: Channel) -> None:
        """Queue a request. Waitress calls this once it has read the whole of one."""
        request: Any = channel.requests[0]
        if self._is_crowded(channel.server):
            request.headers["CONNECTION"] = "close"
        turn = self._turn_for(channel, request)
        with self._changed:
            self._start(turn)

    def _is_crowded(self, listener: Any) -> bool:
        """Whether there are too many connections to keep any idle, or lately were."""
        if len(listener.active_channels) > _CROWD:
            self._crowded_until = time.monotonic() + _CROWD_SECONDS
        return time.monotonic() < self._crowded_until

    def _turn_for(self, channel: Channel, request: Any) -> _Turn:
        if request.error:
            return _Turn(self, channel, REFUSALS, token="")
        path = without_prefix("/" + request.path.lstrip("/"))
        lane = lane_of(request.command.upper(), path)
        if lane.most_waiting and len(self._queues[lane].queue) >= lane.most_waiting:
            lane = REFUSALS
        return _Turn(self, channel, lane, token=token_in(path))

    def _start(self, turn: _Turn) -> None:
        if turn.token in self._behind:
            self._behind[turn.token].append(turn)
            return
        if turn.lane is SAVES:
            self._behind[turn.token] = deque()
        self._queues[turn.lane].add_task(turn)

    def release(self, token: str) -> None:
        """Start what was waiting for a save on this link, up to and including the next save."""
        with self._changed:
            for turn in self._behind.pop(token):
                self._start(turn)
            self._changed.notify_all()

    def shutdown(self) -> None:
        """Store the saves that have been read, drop all other requests, and end the workers."""
        for lane, queue in self._queues.items():
            if lane is not SAVES:
                queue.set_thread_count(0)
        with self._changed:
            self._changed.wait_for(lambda: not self._behind, _SECONDS_TO_FINISH_SAVES)
        self._queues[SAVES].set_thread_count(0)
        for pool in self._pools.values():
            pool.close()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        """Answer a request whose turn has come: by a worker, or else in this process."""
        lane = environ[_LANE]
        if lane.has_workers and (reply := self._pools[lane].answer(environ)):
            start_response(reply.status, reply.headers)
            return wrap_file(environ, reply.body)
        # A worker's request gets this far only if the worker failed.
        environ[UNAVAILABLE] = lane.has_workers or lane is REFUSALS
        return self._app(environ, start_response)
