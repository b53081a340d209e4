"""What the pages share: the service's state, its limits, and reading a request."""

import time
from collections import Counter
from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple, Protocol, TypeVar, cast

import msgspec
from flask import abort, current_app, request
from limits import RateLimitItem, RateLimitItemPerMinute
from werkzeug.exceptions import TooManyRequests

from autograde.exam.records import now
from autograde.language import decimal_text, say
from autograde.tables.model import MAX_FILE_BYTES
from autograde.web.served_exam import ServedExam

T = TypeVar("T")

MAX_BODY = 256_000
# The largest table, with room for the rest of its form.
MAX_UPLOAD = MAX_FILE_BYTES + 100_000
# A class may share one address, so only practice and failures are counted by address.
PER_LINK = RateLimitItemPerMinute(600)
PRACTICE_PER_ADDRESS = RateLimitItemPerMinute(6000)
FAILURES_PER_ADDRESS = RateLimitItemPerMinute(60)
_RETRY_AFTER_SECONDS = 20

# Keys of the WSGI environment: when the request reached the server, and that no worker can take it.
ARRIVED = "autograde.arrived"
UNAVAILABLE = "autograde.unavailable"


class Limiter(Protocol):
    """Counts requests against a limit. A worker process asks the server's."""

    def hit(self, rate: RateLimitItem, /, *who: str) -> bool:
        """Count one request by `who`, and return whether it is within the limit."""


class _Period(NamedTuple):
    """The requests counted against one limit, by who made them, until the monotonic time `ends`."""

    ends: float
    counts: Counter[tuple[str, ...]]


class _Tally:
    """A `Limiter` whose counts all start again together, each time that a limit's period ends.

    The `limits` package's own store sweeps every link's count a hundred times a second.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._periods: dict[RateLimitItem, _Period] = {}

    def hit(self, rate: RateLimitItem, /, *who: str) -> bool:
        with self._lock:
            period = self._periods.get(rate)
            if period is None or time.monotonic() >= period.ends:
                period = _Period(time.monotonic() + rate.get_expiry(), Counter())
                self._periods[rate] = period
            period.counts[who] += 1
            return period.counts[who] <= rate.amount


@dataclass
class Service:
    """What one process needs to answer requests.

    `desk` is the exam that is served, or None. `secret` signs the instructor in. `sequences` is
    accepted but not used, since each save's sequence is stored with the save.
    """

    desk: ServedExam | None
    secret: str
    offers_practice: bool
    limiter: Limiter = field(default_factory=_Tally)
    sequences: dict[int, tuple[str, int]] = field(default_factory=dict)

    def allows_practice(self) -> bool:
        """Whether practice is offered, and any exam's schedule allows it just now."""
        if not (self.offers_practice and self.desk):
            return self.offers_practice
        with self.desk.reading() as store:
            return store.sittings.schedule().allows_practice(now())


def service() -> Service:
    """Return the service that is answering this request."""
    return cast(Service, current_app.extensions["autograde"])


def current_exam() -> ServedExam:
    """Return the exam that is being served. Without one, the request is refused."""
    if (exam := service().desk) is None:
        abort(404, say("This service has no exam."))
    return exam


def arrival() -> float:
    """Return when this request reached the server, in seconds since 1970.

    A request is judged as of that moment, however long it then waited.
    """
    return float(request.environ.setdefault(ARRIVED, time.time()))


def limit(rate: RateLimitItem, *who: str) -> None:
    """Count this request against `who`, or its address, and refuse it if over the limit."""
    sender = who or (request.remote_addr or "",)
    if not service().limiter.hit(rate, *sender):
        message = say(
            "That is over the limit of {most} requests a minute. Wait a moment.",
            most=decimal_text(rate.amount),
        )
        raise TooManyRequests(message, retry_after=_RETRY_AFTER_SECONDS)


def body(form: type[T]) -> T:
    """Return the request's JSON as this type, or refuse the request."""
    try:
        return msgspec.json.decode(request.get_data() or b"{}", type=form)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        abort(400, say("The request cannot be read: {cause}.", cause=error))
