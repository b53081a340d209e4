"""The errors with which a student's request is refused. Each message is for the student."""

from typing import Literal, TypeAlias

from autograde.errors import AutogradeError

# Why a paper takes no answers: the state that it is in, or its limit of saves.
LockCause: TypeAlias = Literal["early", "ready", "submitted", "closed", "limit"]


class Refusal(AutogradeError):
    """Base of these errors. What was written to the store before one is meant to be committed."""


class InvalidAnswers(Refusal):
    """An answer is too long, or is for a part that does not exist. None of them is stored."""


class PaperLocked(Refusal):
    """The paper takes no answers and no submission, for the reason in `cause`."""

    def __init__(self, message: str, cause: LockCause) -> None:
        super().__init__(message)
        self.cause = cause


class NoAttemptLeft(Refusal):
    """The student cannot start another attempt."""


class FeedbackHeld(Refusal):
    """The student may not see their marks yet."""
