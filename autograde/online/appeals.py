"""When a student may ask for a part to be looked at again."""

from collections.abc import Container, Iterable

from autograde.errors import quote
from autograde.exam.appeals import Appeal
from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.language import decimal_text, say
from autograde.online.attempts import standing_at
from autograde.online.refusals import FeedbackHeld, InvalidAnswers, Refusal

MAX_REASON = 2000
MAX_FOR_A_PART = 3


class AppealRefused(Refusal):
    """The part has an appeal that waits, or has had as many as it may."""


def check_marks_are_shown(store: Store, paper: Paper, arrived: float) -> None:
    """Raise `FeedbackHeld` unless the student may see their marks, and so their appeals."""
    if standing_at(store, paper, arrived).shows == "nothing":
        raise FeedbackHeld(say("Feedback on this paper has not been released."))


def obstacle(appeals: Iterable[Appeal], column: str) -> str:
    """Return why a student with these appeals cannot make one for a column, or nothing."""
    earlier = [appeal for appeal in appeals if appeal.column == column]
    if any(not appeal.replies for appeal in earlier):
        return say("You have already asked about this part, and the reply is still to come.")
    if len(earlier) >= MAX_FOR_A_PART:
        return say("You can ask about one part at most {most} times.", most=MAX_FOR_A_PART)
    return ""


def make_appeal(
    store: Store, paper: Paper, column: str, reason: str, *, columns: Container[str], arrived: float
) -> None:
    """Store an appeal for one of the student's `columns`. Sending it again adds nothing.

    Call it inside a transaction.
    """
    check_marks_are_shown(store, paper, arrived)
    reason = reason.replace("\r\n", "\n").strip()
    if column not in columns:
        message = say("There is no part {column} here. Nothing was saved.", column=quote(column))
        raise InvalidAnswers(message)
    if not reason:
        raise InvalidAnswers(say("Say why this part should be looked at again."))
    if len(reason) > MAX_REASON:
        most = decimal_text(MAX_REASON)
        raise InvalidAnswers(say("Your reason is over the limit of {most} characters.", most=most))
    earlier = store.appeals.of(paper.student)
    if any((each.column, each.reason) == (column, reason) and not each.replies for each in earlier):
        return
    if cause := obstacle(earlier, column):
        raise AppealRefused(cause)
    store.appeals.add(paper.student, column, reason)
