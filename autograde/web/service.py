"""What the pages share: the service's state, its limits, and reading a request."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from threading import Lock
from typing import Protocol, TypeVar, cast

import msgspec
from flask import abort, current_app, request
from limits import RateLimitItem, RateLimitItemPerMinute
from werkzeug.exceptions import TooManyRequests

from autograde.exam.records import now
from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.grading import day_numbers
from autograde.parsing.typed_text import MAX_ANSWER_LENGTH
from autograde.question.model import Posed
from autograde.tables.model import MAX_FILE_BYTES
from autograde.web.served_exam import ServedExam

T = TypeVar("T")

MAX_BODY = 256_000
MAX_UPLOAD = MAX_FILE_BYTES + 100_000
# A class may share one address, so only practice and failures are counted by address.
PER_LINK = RateLimitItemPerMinute(600)
PRACTICE_PER_ADDRESS = RateLimitItemPerMinute(6000)
FAILURES_PER_ADDRESS = RateLimitItemPerMinute(60)


# Keys of the WSGI environment: when the request reached the server, and that no worker can take it.
ARRIVED = "autograde.arrived"
UNAVAILABLE = "autograde.unavailable"


class Limiter(Protocol):
    """Counts requests against a limit. A worker process asks the server's."""

    def hit(self, rate: RateLimitItem, /, *who: str) -> bool: ...


class _Tally:
    """A `Limiter` whose counts all start again together, each time that a limit's period ends.

    The `limits` package's own store sweeps every link's count a hundred times a second.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._periods: dict[RateLimitItem, tuple[float, Counter[tuple[str, ...]]]] = {}

    def hit(self, rate: RateLimitItem, /, *who: str) -> bool:
        with self._lock:
            if rate not in self._periods or time.monotonic() >= self._periods[rate][0]:
                self._periods[rate] = time.monotonic() + rate.get_expiry(), Counter()
            _, counts = self._periods[rate]
            counts[who] += 1
            return counts[who] <= rate.amount


@dataclass
class Service:
    """What one process needs to answer requests. `desk` is None when there is no exam."""

    desk: ServedExam | None
    secret: str
    offers_practice: bool
    limiter: Limiter = field(default_factory=_Tally)
    # Kept for programs that pass it. Each save's sequence is stored with the save.
    sequences: dict[int, tuple[str, int]] = field(default_factory=dict)

    def allows_practice(self) -> bool:
        if not (self.offers_practice and self.desk):
            return self.offers_practice
        with self.desk.reading() as store:
            return store.sittings.schedule().allows_practice(now())


def service() -> Service:
    return cast(Service, current_app.extensions["autograde"])


def desk() -> ServedExam:
    return service().desk or abort(404, "This service has no exam.")


def arrival() -> float:
    """Return when this request reached the server, in seconds since 1970.

    A request is judged as of that moment, however long it then waited.
    """
    return float(request.environ.setdefault(ARRIVED, time.time()))


def limit(rate: RateLimitItem, *who: str) -> None:
    if not service().limiter.hit(rate, *who or [request.remote_addr or ""]):
        message = f"That is over the limit of {rate.amount:,} requests a minute. Wait a moment."
        raise TooManyRequests(message, retry_after=20)


def body(form: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data() or b"{}", type=form)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        abort(400, f"The request cannot be read: {error}.")


class Answers(msgspec.Struct, forbid_unknown_fields=True):
    """A page numbers its saves, so that one that was held up cannot undo a later one.

    `over` lists the texts that each answer may replace, so that it cannot undo another page's.
    `ages` gives the seconds since each was entered, which no error in a device's clock affects.
    """

    answers: dict[str, str | int | float | None] = {}
    over: dict[str, list[str]] = {}
    page: str = ""
    sequence: int = 0
    ages: dict[str, float] = {}


def checked(answers: Mapping[str, object], questions: list[Posed]) -> dict[str, str]:
    """The answers as text. Refuses them all if one is too long or is for no part."""
    columns = {f"{posed.id}.{part}" for posed in questions for part in posed.parts}
    cells = {column: "" if text is None else str(text).strip() for column, text in answers.items()}
    for column, text in cells.items():
        if column not in columns:
            abort(400, f"There is no part {column[:60]!r} here. Nothing was saved.")
        if len(text) > MAX_ANSWER_LENGTH:
            abort(400, f"{column} is over the limit of {MAX_ANSWER_LENGTH:,} characters.")
    return cells


def unreadable(cells: dict[str, str], questions: list[Posed]) -> dict[str, str]:
    """Why some answers cannot be read. It is given no key, so it can give no hint."""
    causes = {}
    for posed in questions:
        for item in posed.items:
            for column in (f"{posed.id}.{part}" for part in item.parts):
                answer = cells.get(column) and read_answer(cells[column], item.field, posed.figure)
                if isinstance(answer, Unreadable):
                    causes[column] = f"This {answer.cause}."
                elif answer and day_numbers.is_day_number(cells[column], posed):
                    causes[column] = f"This {day_numbers.CAUSE}."
    return causes
