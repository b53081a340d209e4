"""When an online exam may be answered, and when its marks may be seen."""

from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias

from msgspec import field

from autograde.errors import ExamError, quote
from autograde.question.model import Record

MAX_ATTEMPTS = 100
FEEDBACK_WORDS = ("held", "now", "close", "submit")

Practice: TypeAlias = Literal["on", "off", "closed"]
State: TypeAlias = Literal["early", "open", "submitted", "closed"]


class Extension(Record, frozen=True):
    """One student's own closing time and number of attempts, where they are set."""

    closes: str = ""
    attempts: int = 0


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

    def has_closed_for_all(self, now: str) -> bool:
        ends = [self.closes, *(extension.closes for extension in self.extensions.values())]
        return bool(self.closes) and now >= max(ends)

    def allows_practice(self, now: str) -> bool:
        if self.practice != "closed":
            return self.practice == "on"
        return now < self.opens or self.has_closed_for_all(now)


class Progress(NamedTuple):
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


def standing(schedule: Schedule, student: str, progress: Progress, now: str) -> Standing:
    """Nobody is shown a solution while they can still change an answer.

    Once they have seen it, only a new extension of their own reopens their paper.
    """
    own = schedule.extensions.get(student, Extension())
    closes = own.closes or schedule.closes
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
    """A time in UTC. One with no offset is in this computer's zone. `none` clears it."""
    if text.strip().lower() in ("", "none"):
        return ""
    try:
        if len(text.strip()) < len("2026-03-02 09:00"):
            raise ValueError
        moment = datetime.fromisoformat(text.strip()).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise ExamError(
            f"{key} cannot be {quote(text)}. Write a date and a time, as in 2026-03-02 09:00 or "
            "2026-03-02T09:00+05:30."
        ) from None
    return moment.isoformat(timespec="seconds")


def local_time(stamp: str) -> str:
    """A stored time in this computer's zone, for a person to read."""
    return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%d %H:%M %Z") if stamp else ""
