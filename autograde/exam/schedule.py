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
_OFFSETS = (timedelta(hours=-12), timedelta(hours=14))


class Extension(Record, frozen=True):
    """One student's own closing time and number of attempts, where they are set.

    In place of a fixed time, `extra` follows the class's: `30m`, or `50%` of the exam's length.
    """

    closes: str = ""
    attempts: int = 0
    extra: str = ""


class Schedule(Record, frozen=True):
    """Times are in UTC, as `read_time` gives them, so they compare as text. Empty is unset.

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
        own = self.extensions.get(student, Extension())
        if not (own.extra and self.closes):
            return own.closes or self.closes
        end, amount = datetime.fromisoformat(self.closes), int(own.extra[:-1])
        if own.extra.endswith("%"):
            end += (end - datetime.fromisoformat(self.opens or self.closes)) * amount / 100
        else:
            end += timedelta(minutes=amount)
        return end.isoformat(timespec="seconds")

    def has_closed_for_all(self, now: str) -> bool:
        if not self.closes or now < self.closes:
            return False
        return all(now >= self.closes_for(student) for student in self.extensions)

    def allows_practice(self, now: str) -> bool:
        if self.practice != "closed":
            return self.practice == "on"
        return now < self.opens or self.has_closed_for_all(now)


class SittingProgress(NamedTuple):
    """What one student has done. An extension clears `has_seen_key`. `saved` is a time."""

    submissions: int = 0
    is_submitted: bool = False
    has_seen_key: bool = False
    saved: str = ""


class Standing(NamedTuple):
    """`attempts_left` are those not yet submitted. `shows` is the most that the student may see."""

    state: State
    closes: str
    attempts_left: int
    shows: Literal["nothing", "marks", "solution"]


def standing(schedule: Schedule, student: str, progress: SittingProgress, now: str) -> Standing:
    """Nobody is shown a solution while they can still change an answer.

    Once they have seen it, only a new extension of their own reopens their paper.
    """
    own = schedule.extensions.get(student, Extension())
    closes = schedule.closes_for(student)
    left = max(0, (own.attempts or schedule.attempts) - progress.submissions)
    if now < schedule.opens:
        return Standing("early", closes, left, "nothing")
    is_over = bool(closes) and now >= closes
    if progress.has_seen_key:
        is_over, left = is_over or not progress.is_submitted, 0
    if not (is_over or progress.is_submitted):
        return Standing("open", closes, max(1, left), "nothing")
    state: State = "submitted" if progress.is_submitted else "closed"
    words = {"held": False, "now": True, "submit": True}
    words["close"] = schedule.has_closed_for_all(now)
    left = 0 if is_over else left
    if not words.get(schedule.feedback, now >= schedule.feedback):
        return Standing(state, closes, left, "nothing")
    return Standing(state, closes, left, "marks" if left else "solution")


def read_time(key: str, text: str) -> str:
    """A time in UTC. One with no offset is in this computer's zone. `none` clears it.

    A time that a change of the clocks skips or repeats is refused unless it has an offset.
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
                f"{first:%z} "
                f"and again at {second:%z}. ",
                Remedy.ADD_OFFSET,
            )
        )
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def _either_side_of_a_change(moment: datetime) -> tuple[datetime, datetime]:
    """The moment by the clocks before and after a change. With no change they are equal."""
    return moment.astimezone(), moment.replace(fold=1).astimezone()


def _as_written(text: str) -> datetime:
    """Raises `ValueError` unless the text is a date and a time of day."""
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
    if moment.year < 1970 or not _OFFSETS[0] <= offset <= _OFFSETS[1]:
        raise ValueError(text)
    return moment


def read_extra(text: str) -> str:
    """Extra time as it is stored: minutes such as `30m`, or a share such as `50%`."""
    if text.strip().lower() in ("", "none"):
        return ""
    found = re.fullmatch(r"\+?([0-9]{1,6}) ?(m|mins?|minutes?|h|hours?|%)", text.strip().lower())
    if not found:
        raise ExamError(f"extra time cannot be {quote(text)}. Write it as 30m, 2h or 50%.")
    amount, unit, most = int(found[1]), "m", MAX_EXTRA_MINUTES
    if found[2] == "%":
        unit, most = "%", MAX_EXTRA_PER_CENT
    elif found[2].startswith("h"):
        amount *= 60
    if amount > most:
        raise ExamError(f"extra time is over the limit of {most:,}{unit}. Give a closing time.")
    return f"{amount}{unit}" if amount else ""


def local_time(stamp: str) -> str:
    """A stored time in this computer's zone, for a person to read."""
    return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%d %H:%M %Z") if stamp else ""
