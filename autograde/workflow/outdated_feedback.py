"""Noticing that the feedback files in an exam's folder no longer show a student's marks."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from autograde.exam.records import MarkChange
from autograde.exam.store import Store
from autograde.remedies import Message, Remedy
from autograde.words import listed


def feedback_notices(store: Store, changes: Iterable[MarkChange]) -> list[str]:
    """Return a notice if a correction that makes these changes outdates any feedback file."""
    return _notices(list(_feedback_files(store, [change.student for change in changes])))


def notices_of_later_markings(store: Store) -> list[str]:
    """Return a notice if the marking page has been used on a student since their feedback."""
    if not _folder(store).is_dir():
        return []
    last_marked = {each.student: each.made for each in store.markings.all() if each.marker}
    outdated = [
        student
        for student, path in _feedback_files(store, last_marked).items()
        if path.stat().st_mtime < datetime.fromisoformat(last_marked[student]).timestamp()
    ]
    return _notices(outdated)


def _folder(store: Store) -> Path:
    return store.path.with_name("feedback")


def _feedback_files(store: Store, students: Iterable[str]) -> dict[str, Path]:
    """Return the file of each of these students who has one."""
    if not _folder(store).is_dir():
        return {}
    # Marking alone should not wait for the PDF libraries.
    from autograde.printing.print_runs import file_stem

    paths = {student: _folder(store) / f"{file_stem(student)}.pdf" for student in students}
    return {student: path for student, path in paths.items() if path.is_file()}


def _notices(students: list[str]) -> list[str]:
    if not students:
        return []
    outdated = f"The feedback of {listed(students, most=5)} is from before a change to the marks. "
    return [Message(outdated, Remedy.FEEDBACK_AGAIN)]
