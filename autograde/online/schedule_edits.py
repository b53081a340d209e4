"""The check that keeps an edit of an old schedule from undoing a newer one."""

from hashlib import sha256

from msgspec.structs import replace

from autograde.errors import ExamError
from autograde.exam.schedule import Schedule

_FINGERPRINT_LENGTH = 16


def schedule_fingerprint(schedule: Schedule, student: str | None) -> str:
    """Return a fingerprint of one student's extension, or with None of the class's settings."""
    if student is None:
        settings = repr(replace(schedule, extensions={}, course_extra={}, waiting_extra={}))
    else:
        settings = repr(schedule.extensions.get(student))
    return sha256(settings.encode()).hexdigest()[:_FINGERPRINT_LENGTH]


def check_unchanged(schedule: Schedule, student: str | None, fingerprint: str) -> None:
    """Refuse an edit if the settings no longer have the fingerprint that they had when shown."""
    if fingerprint != schedule_fingerprint(schedule, student):
        raise ExamError(
            "the schedule was changed elsewhere, so nothing was saved. Your entries are below: "
            "save them again to replace it, or open this page afresh to see it."
        )
