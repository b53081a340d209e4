"""What the pages share: the service's state, its limits, and reading a request."""

import time
from collections import Counter
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import NamedTuple, NoReturn, Protocol, TypeVar, cast

import msgspec
from flask import current_app, request
from limits import RateLimitItem, RateLimitItemPerMinute
from werkzeug.exceptions import BadRequest, NotFound, TooManyRequests
from werkzeug.wrappers import Request

from autograde.exam.receipts import Receipts
from autograde.exam.records import Paper
from autograde.exam.store import Store, open_store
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

# Keys of the WSGI environment: the request's exam, when the request reached the server, and that
# no worker can take it.
EXAM = "autograde.exam"
ARRIVED = "autograde.arrived"
UNAVAILABLE = "autograde.unavailable"


class Limiter(Protocol):
    """Counts requests against a limit. A worker process asks the server's."""

    def hit(self, rate: RateLimitItem, /, *who: str, cost: int = 1) -> bool:
        """Count a request by `who`, and return whether it is within the limit.

        A `cost` of -1 takes back one that was counted.
        """


class _Period(NamedTuple):
    """The requests counted against one limit, by who made them, until the monotonic time `ends`."""

    ends: float
    counts: Counter[tuple[str, ...]]


class Tally:
    """A `Limiter` whose counts all start again together, each time that a limit's period ends.

    The `limits` package's own store sweeps every link's count a hundred times a second.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._periods: dict[RateLimitItem, _Period] = {}

    def hit(self, rate: RateLimitItem, /, *who: str, cost: int = 1) -> bool:
        with self._lock:
            period = self._periods.get(rate)
            if period is None or time.monotonic() >= period.ends:
                period = _Period(time.monotonic() + rate.get_expiry(), Counter())
                self._periods[rate] = period
            period.counts[who] = max(0, period.counts[who] + cost)
            return period.counts[who] <= rate.amount


class ReceiptBook(Protocol):
    """A database that keeps receipts: an exam's, or a course's."""

    receipts: Receipts

    def transaction(self) -> AbstractContextManager[None]:
        """Keep all of a block's writes, or none."""


@dataclass
class Service:
    """What one process needs to answer requests.

    `desk` is the exam that is served, or None. `secret` signs the instructor in. `sequences` is
    accepted but not used, since each save's sequence is stored with the save.
    """

    desk: ServedExam | None
    secret: str
    offers_practice: bool
    limiter: Limiter = field(default_factory=Tally)
    sequences: dict[int, tuple[str, int]] = field(default_factory=dict)

    def exam_at(self, path: str) -> ServedExam | None:
        """Return the exam that a request for this path is about, if there is one."""
        return self.desk

    def allows_practice(self) -> bool:
        """Whether practice is offered, and any exam's schedule allows it just now."""
        return self.offers_practice and (self.desk is None or self.desk.allows_practice())

    def check_health(self) -> None:
        """Raise an error if what is served cannot be read."""
        if self.desk:
            with self.desk.reading() as store:
                store.paper_count()

    @property
    def folder(self) -> Path:
        """The folder that is served."""
        return current_exam().folder

    def open_receipts(self) -> AbstractContextManager[ReceiptBook]:
        """Open the database that records which forms have acted."""
        return open_store(self.folder)


def service() -> Service:
    """Return the service that is answering this request."""
    return cast(Service, current_app.extensions["autograde"])


class Call(NamedTuple):
    """A request, with the service that answers it."""

    service: Service
    request: Request

    def exam(self) -> ServedExam:
        """Return the exam that the request is about. Without one, it is refused."""
        exam: ServedExam | None = self.request.environ.get(EXAM)
        if exam is None:
            raise NotFound(say("This service has no exam."))
        return exam

    def arrival(self) -> float:
        """Return when the request reached the server, in seconds since 1970.

        A request is judged as of that moment, however long it then waited.
        """
        return float(self.request.environ.setdefault(ARRIVED, time.time()))

    def limit(self, rate: RateLimitItem, *who: str) -> None:
        """Count the request against `who`, or its address, and refuse it if over the limit."""
        sender = who or (self.request.remote_addr or "",)
        if not self.service.limiter.hit(rate, *sender):
            message = say(
                "That is over the limit of {most} requests a minute. Wait a moment.",
                most=decimal_text(rate.amount),
            )
            raise TooManyRequests(message, retry_after=_RETRY_AFTER_SECONDS)

    def body(self, form: type[T]) -> T:
        """Return the request's JSON as this type, or refuse the request."""
        try:
            return msgspec.json.decode(self.request.get_data() or b"{}", type=form)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadRequest(say("The request cannot be read: {cause}.", cause=error)) from None

    def paper_of(self, store: Store, token: str) -> Paper:
        """Return the paper that a link opens, and count the request against its limit."""
        if (number := store.sittings.paper_of(token)) is None:
            self.refuse_link()
        self.limit(PER_LINK, token)
        return store.paper(number)

    def refuse_link(self) -> NoReturn:
        """Refuse a link that opens no paper, and count that against the address."""
        self.limit(FAILURES_PER_ADDRESS)
        raise NotFound(
            say("This link does not open a paper. Check that it is whole, or ask for a new one.")
        )


def this_call() -> Call:
    """Return the request that Flask is answering."""
    return Call(service(), request)


def current_exam() -> ServedExam:
    """Return the exam that this request is about. Without one, the request is refused."""
    return this_call().exam()


def arrival() -> float:
    """Return when this request reached the server, in seconds since 1970."""
    return this_call().arrival()


def limit(rate: RateLimitItem, *who: str) -> None:
    """Count this request against `who`, or its address, and refuse it if over the limit."""
    this_call().limit(rate, *who)


def body(form: type[T]) -> T:
    """Return this request's JSON as this type, or refuse the request."""
    return this_call().body(form)


def paper_of(store: Store, token: str) -> Paper:
    """Return the paper that a link opens, and count this request against its limit."""
    return this_call().paper_of(store, token)
