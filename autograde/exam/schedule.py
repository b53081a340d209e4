"""When an online exam may be answered, and when its marks may be seen."""

import re
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from msgspec import field

from autograde.errors import ExamError, quote
from autograde.record import Record
from autograde.remedies import Message, Remedy

MAX_ATTEMPTS = 100
MAX_MINUTES = 10_000
MAX_EXTRA_MINUTES = 100_000
MAX_EXTRA_PER_CENT = 1000
# Feedback is held back, out now, out when the exam has closed, or out as each student submits.
FEEDBACK_WORDS = ("held", "now", "close", "submit")

Practice: TypeAlias = Literal["on", "off", "closed"]
# A timed paper is `ready` while it waits for its student to start the clock.
State: TypeAlias = Literal["early", "ready", "open", "submitted", "closed"]
END_OF_TIME = datetime.max.replace(tzinfo=UTC).isoformat(timespec="seconds")

_TIME = re.compile(
    r"(?P<date>\d{4}-?\d\d-?\d\d)(?: +|T|_)"
    r"(?P<hour>\d\d?(?=[:.h]| ?[ap]m)|\d\d)(?:(?P<separator>[:.h]?)(?P<minute>\d\d)"
    r"(?:(?P=separator)(?P<second>\d\d)(?:[.,]\d+)?)?)?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>Z|UTC|[+-]\d\d(?::?\d\d)?)?",
    re.IGNORECASE | re.ASCII,
)
# Clocks are set from 12 hours behind UTC to 14 ahead.
_LEAST_OFFSET, _GREATEST_OFFSET = timedelta(hours=-12), timedelta(hours=14)
_FIRST_YEAR = 1970
_EXTRA = re.compile(r"\+?(?P<amount>[0-9]{1,6}) ?(?P<unit>m|mins?|minutes?|h|hours?|%)")


class Extension(Record, frozen=True):
    """One student's own closing time and number of attempts, where they are set.

    In place of a fixed time, `extra` follows the class's: `30m`, or `50%` of the exam's length.
    In a timed exam it lengthens their sitting too, and `50%` is of the minutes.
    """

    closes: str = ""
    attempts: int = 0
    extra: str = ""


_NO_EXTENSION = Extension()


class Schedule(Record, frozen=True, dict=True):
    """The settings of an online exam, with each student's extension by their id.

    Times are in UTC, as `read_time` gives them, so they compare as text. Empty is unset.
    `feedback` is a time or one of `FEEDBACK_WORDS`. Practice that is `closed` is off while
    anyone can still answer. With `minutes`, each attempt lasts that long from its start.

    `course_extra` is the extra time that the course gives its students. A change to it is held in
    `waiting_extra` while its student has no time and no attempt left. An exam `on_paper` takes no
    answers, and is online only for its feedback.
    """

    opens: str = ""
    closes: str = ""
    attempts: int = 1
    feedback: str = "held"
    practice: Practice = "on"
    extensions: dict[str, Extension] = field(default_factory=dict)
    minutes: int = 0
    mock: bool = False
    course_extra: dict[str, str] = field(default_factory=dict)
    waiting_extra: dict[str, str] = field(default_factory=dict)
    on_paper: bool = False

    def extra_for(self, student: str) -> str:
        """Return a student's extra time, as in `30m` or `50%`: the exam's, or else the course's."""
        own = self.extensions.get(student, _NO_EXTENSION)
        return own.extra or self.course_extra.get(student, "")

    def lacks_length(self, extra: str) -> bool:
        """Whether extra time comes to nothing: a share of an exam that has only a closing time."""
        return extra.endswith("%") and bool(self.closes) and not (self.opens or self.minutes)

    def _extra_span(self, student: str) -> timedelta:
        extra = self.extra_for(student)
        if not extra.endswith("%"):
            return timedelta(minutes=int(extra.removesuffix("m") or 0))
        length = timedelta(minutes=self.minutes)
        if not length and self.opens and self.closes:
            length = datetime.fromisoformat(self.closes) - datetime.fromisoformat(self.opens)
        return length / 100 * int(extra.removesuffix("%"))

    def seconds_for(self, student: str) -> int:
        """Return the length of a student's sitting, with their extra time, or 0 if untimed."""
        if not self.minutes:
            return 0
        return self.minutes * 60 + int(self._extra_span(student).total_seconds())

    def closes_for(self, student: str) -> str:
        """Return when a student's paper closes, with any extension, or nothing if never."""
        own = self.extensions.get(student, _NO_EXTENSION)
        if own.closes or not (self.closes and self.extra_for(student)):
            return own.closes or self.closes
        return _later(self.closes, self._extra_span(student))

    def deadline_for(self, student: str, started: str) -> str:
        """Return when an attempt ends, if its clock was `started` then, or nothing if never."""
        closes = self.closes_for(student)
        if not (self.minutes and started):
            return closes
        ends = _later(started, timedelta(seconds=self.seconds_for(student)))
        return min(ends, closes or ends)

    @cached_property
    def last_close(self) -> str:
        """When the last student's paper closes, or nothing if the class's never does."""
        if not self.closes:
            return ""
        return max([self.closes, *map(self.closes_for, [*self.extensions, *self.course_extra])])

    def has_closed_for_all(self, now: str) -> bool:
        """Whether the class's closing time and every extension have passed."""
        return bool(self.closes) and now >= self.closes and now >= self.last_close

    def allows_practice(self, now: str) -> bool:
        """Whether practice and the stepper may be used at this time."""
        if self.practice != "closed":
            return self.practice == "on"
        return now < self.opens or self.has_closed_for_all(now)

    def has_released_feedback(self, now: str) -> bool:
        """Whether feedback is out for those whose papers are submitted or closed."""
        if self.feedback == "held":
            return False
        if self.feedback in ("now", "submit"):
            return True
        if self.feedback == "close":
            return self.has_closed_for_all(now)
        return now >= self.feedback


def _later(moment: str, span: timedelta) -> str:
    try:
        return (datetime.fromisoformat(moment) + span).isoformat(timespec="seconds")
    except OverflowError:
        return END_OF_TIME


class SittingProgress(NamedTuple):
    """What one student has done. An extension clears `has_seen_key`.

    `saved` is the time of their last save, and `started` when their latest attempt's clock began.
    """

    submissions: int = 0
    is_submitted: bool = False
    has_seen_key: bool = False
    saved: str = ""
    started: str = ""

    @property
    def has_sat(self) -> bool:
        """Whether they have started a clock, saved or submitted."""
        return bool(self.started or self.saved or self.submissions)


class Standing(NamedTuple):
    """Where one student stands: whether they can answer, until when, and what they may see.

    `attempts_left` are those that have not ended. `shows` is the most that they may be shown.
    Nothing of a paper that `is_sealed` may be sent: it is timed and has not been started, or is
    sat on paper and its feedback is held.
    """

    state: State
    closes: str
    attempts_left: int
    shows: Literal["nothing", "marks", "solution"]
    is_sealed: bool = False


def standing(schedule: Schedule, student: str, progress: SittingProgress, now: str) -> Standing:
    """Work out where a student stands at the time `now`.

    Nobody is shown a solution while they can still change an answer. Once they have seen it, only
    a new extension of their own reopens their paper. A timed paper that was never started stays
    sealed after it closes, so that its student can still be given a sitting.
    """
    own = schedule.extensions.get(student, _NO_EXTENSION)
    is_timed = bool(schedule.minutes)
    deadline = schedule.deadline_for(student, progress.started)
    attempts_left = max(0, (own.attempts or schedule.attempts) - progress.submissions)
    if now < schedule.opens:
        return Standing("early", deadline, attempts_left, "nothing", is_sealed=is_timed)
    state: State = "submitted" if progress.is_submitted else "closed"
    if schedule.on_paper:
        is_out = schedule.has_released_feedback(now)
        return Standing(state, deadline, 0, "solution" if is_out else "nothing", not is_out)
    if progress.has_seen_key or has_passed(schedule.closes_for(student), now):
        attempts_left = 0
        if is_timed and not (progress.has_sat or progress.has_seen_key):
            return Standing("closed", deadline, 0, "nothing", is_sealed=True)
    elif not progress.is_submitted:
        # An attempt that is under way stays open, even if fewer are now allowed.
        attempts_left = max(1, attempts_left)
        if is_timed and not progress.started:
            return Standing("ready", deadline, attempts_left, "nothing", is_sealed=True)
        if not has_passed(deadline, now):
            return Standing("open", deadline, attempts_left, "nothing")
        attempts_left -= 1
    if not schedule.has_released_feedback(now):
        return Standing(state, deadline, attempts_left, "nothing")
    return Standing(state, deadline, attempts_left, "marks" if attempts_left else "solution")


def has_passed(limit: str, now: str) -> bool:
    """Whether a time limit has been reached. An empty one never is."""
    return bool(limit) and now >= limit


def read_time(key: str, text: str) -> str:
    """Read a typed time into UTC, for the setting called `key`. `none` gives an empty text.

    One with no offset is in this computer's zone, and is refused if a change of the clocks skips
    or repeats it.
    """
    if text.strip().lower() in ("", "none"):
        return ""
    try:
        moment = _as_written(text.strip())
        first, second = _either_side_of_a_change(moment)
    except (ValueError, OverflowError, OSError):
        raise ExamError(
            f"{key} cannot be {quote(text)}. Write a date and a time, as in 2026-03-02 09:00 or "
            "2026-03-02T09:00+05:30."
        ) from None
    if first != second and first.replace(tzinfo=None) != moment:
        raise ExamError(
            f"{key} cannot be {quote(text)}: the clocks go forward then, and skip that time. "
            "Choose one before or after."
        )
    if first != second:
        raise ExamError(
            Message(
                f"{key} cannot be {quote(text)}: the clocks go back then, so it comes at "
                f"{first:%z} and again at {second:%z}. ",
                Remedy.ADD_OFFSET,
            )
        )
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def _either_side_of_a_change(moment: datetime) -> tuple[datetime, datetime]:
    """Return the moment by the clocks before and after a change. With none they are equal."""
    return moment.astimezone(), moment.replace(fold=1).astimezone()


def _as_written(text: str) -> datetime:
    """Read a date and a time of day, with an offset only if one is written.

    Raise `ValueError` for anything else.
    """
    found = _TIME.fullmatch(text)
    if not found or not (found["minute"] or found["half"] or found["zone"]):
        raise ValueError(text)
    hour = int(found["hour"])
    if found["half"]:
        hour = datetime.strptime(f"{hour} {found['half']}", "%I %p").hour
    zone = (found["zone"] or "").upper().replace("UTC", "Z")
    clock = f"{hour:02}:{found['minute'] or '00'}:{found['second'] or '00'}"
    moment = datetime.fromisoformat(f"{found['date']}T{clock}{zone}")
    offset = moment.utcoffset() or timedelta()
    if moment.year < _FIRST_YEAR or not _LEAST_OFFSET <= offset <= _GREATEST_OFFSET:
        raise ValueError(text)
    return moment


def read_extra(text: str) -> str:
    """Read extra time into its stored form: minutes such as `30m`, or a share such as `50%`."""
    if text.strip().lower() in ("", "none"):
        return ""
    found = _EXTRA.fullmatch(text.strip().lower())
    if not found:
        raise ExamError(f"extra time cannot be {quote(text)}. Write it as 30m, 2h or 50%.")
    amount, unit, most = int(found["amount"]), "m", MAX_EXTRA_MINUTES
    if found["unit"] == "%":
        unit, most = "%", MAX_EXTRA_PER_CENT
    elif found["unit"] in ("h", "hour", "hours"):
        amount *= 60
    if amount > most:
        raise ExamError(f"extra time is over the limit of {most:,}{unit}. Give a closing time.")
    return f"{amount}{unit}" if amount else ""


def local_time(stamp: str) -> str:
    """Return a stored time in this computer's zone, for a person to read."""
    return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%d %H:%M %Z") if stamp else ""
