"""When an online exam may be answered, and when its marks may be seen."""

import re
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple, TypeAlias

from msgspec import field

from autograde.errors import ExamError, quote
from autograde.record import Record
from autograde.remedies import Message, Remedy

MAX_ATTEMPTS = 100
MAX_EXTRA_MINUTES = 100_000
MAX_EXTRA_PER_CENT = 1000
# Feedback is held back, out now, out when the exam has closed, or out as each student submits.
FEEDBACK_WORDS = ("held", "now", "close", "submit")

Practice: TypeAlias = Literal["on", "off", "closed"]
State: TypeAlias = Literal["early", "open", "submitted", "closed"]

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
    """

    closes: str = ""
    attempts: int = 0
    extra: str = ""


class Schedule(Record, frozen=True):
    """The settings of an online exam, with each student's extension by their id.

    Times are in UTC, as `read_time` gives them, so they compare as text. Empty is unset.
    `feedback` is a time or one of `FEEDBACK_WORDS`. Practice that is `closed` is off while
    anyone can still answer.
    """

    opens: str = ""
    closes: str = ""
    attempts: int = 1
    feedback: str = "held"
    practice: Practice = "on"
    extensions: dict[str, Extension] = field(default_factory=dict)

    def closes_for(self, student: str) -> str:
        """Return when a student's paper closes, with any extension, or nothing if never."""
        own = self.extensions.get(student, Extension())
        if not (own.extra and self.closes):
            return own.closes or self.closes
        end = datetime.fromisoformat(self.closes)
        if own.extra.endswith("%"):
            length = end - datetime.fromisoformat(self.opens or self.closes)
            end += length * int(own.extra.removesuffix("%")) / 100
        else:
            end += timedelta(minutes=int(own.extra.removesuffix("m")))
        return end.isoformat(timespec="seconds")

    def has_closed_for_all(self, now: str) -> bool:
        """Whether the class's closing time and every extension have passed."""
        if not self.closes or now < self.closes:
            return False
        return all(now >= self.closes_for(student) for student in self.extensions)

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


class SittingProgress(NamedTuple):
    """What one student has done. An extension clears `has_seen_key`. `saved` is a time."""

    submissions: int = 0
    is_submitted: bool = False
    has_seen_key: bool = False
    saved: str = ""


class Standing(NamedTuple):
    """Where one student stands: whether they can answer, until when, and what they may see.

    `attempts_left` are those not yet submitted. `shows` is the most that they may be shown.
    """

    state: State
    closes: str
    attempts_left: int
    shows: Literal["nothing", "marks", "solution"]


def standing(schedule: Schedule, student: str, progress: SittingProgress, now: str) -> Standing:
    """Work out where a student stands at the time `now`.

    Nobody is shown a solution while they can still change an answer. Once they have seen it, only
    a new extension of their own reopens their paper.
    """
    own = schedule.extensions.get(student, Extension())
    closes = schedule.closes_for(student)
    attempts_left = max(0, (own.attempts or schedule.attempts) - progress.submissions)
    if now < schedule.opens:
        return Standing("early", closes, attempts_left, "nothing")
    is_out_of_time = bool(closes) and now >= closes
    is_shut_for_good = is_out_of_time or progress.has_seen_key
    if is_shut_for_good:
        attempts_left = 0
    elif not progress.is_submitted:
        # An attempt that is under way stays open, even if fewer are now allowed.
        return Standing("open", closes, max(1, attempts_left), "nothing")
    state: State = "submitted" if progress.is_submitted else "closed"
    if not schedule.has_released_feedback(now):
        return Standing(state, closes, attempts_left, "nothing")
    return Standing(state, closes, attempts_left, "marks" if attempts_left else "solution")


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
