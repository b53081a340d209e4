"""The exams of a course: every exam folder that lies directly in the course's folder."""

import os
from pathlib import Path
from typing import NamedTuple

from autograde.course.store import Course
from autograde.errors import ExamError
from autograde.exam.folder import FILE_NAME
from autograde.exam.reading import identity_of, read_store
from autograde.markup.plain import to_plain
from autograde.workflow.term import labels_of


class CourseExam(NamedTuple):
    """An exam of the course. `name` is its folder's, and `issued` is a time.

    The course's tables know it by its `number`, which stays if the folder is renamed. Staff see its
    `label`, which is its title, with its name if another exam has that title too.
    """

    number: int
    name: str
    folder: Path
    title: str
    issued: str
    label: str = ""


class Shelf(NamedTuple):
    """The course's exams, oldest first. `faults` says why each other exam folder is left out."""

    exams: list[CourseExam]
    faults: dict[str, str]


class _Found(NamedTuple):
    """An exam folder. Copies of one exam have the same `identity`."""

    folder: Path
    identity: str
    title: str
    issued: str


def exam_folders(course_folder: Path) -> list[Path]:
    """List the exam folders in a course's folder, by name. Hidden ones are work in progress."""
    folders = (path for path in course_folder.iterdir() if not path.name.startswith("."))
    # `Path.is_file` would raise for a folder that cannot be entered, such as lost+found.
    return sorted(each for each in folders if os.path.isfile(each / FILE_NAME))  # noqa: PTH113


def shelf_of(course: Course) -> Shelf:
    """Look through the course's folder, and give a number to each exam that is new to it.

    A copy has the same links as its original, so only the folder that was seen first is used. While
    that one cannot be read, none is.
    """
    copies: dict[str, list[_Found]] = {}
    faults: dict[str, str] = {}
    for folder in exam_folders(course.folder):
        if (shown := folder.name.encode(errors="replace").decode()) != folder.name:
            faults[shown] = "its name has a character that cannot be read. Rename it."
            continue
        try:
            found = _read(folder)
        except ExamError as error:
            faults[folder.name] = error.message
        else:
            copies.setdefault(found.identity, []).append(found)
    exams: list[CourseExam] = []
    copied: dict[str, str] = {}
    for same in copies.values():
        number, name = _recorded(course, same[0].identity)
        if name not in faults:
            exams.append(_enter(course, same, number, name))
            name = exams[-1].name
        for copy in same:
            if copy.folder.name != name:
                copied[copy.folder.name] = (
                    f"it is a copy of “{name}”. Keep copies outside the course's folder."
                )
    labels = labels_of([exam.title for exam in exams], [exam.name for exam in exams])
    exams = [exam._replace(label=label) for exam, label in zip(exams, labels, strict=True)]
    return Shelf(sorted(exams, key=lambda exam: (exam.issued, exam.number)), faults | copied)


def _read(folder: Path) -> _Found:
    with read_store(folder) as store:
        record, identity = store.exam, identity_of(store)
    title = to_plain(record.cover.shown(record.cover.title))
    return _Found(folder, identity, title, record.issued)


def _recorded(course: Course, identity: str) -> tuple[int, str]:
    """Return an exam's number and its folder's name when last seen. A new exam has neither."""
    query = "SELECT number, name FROM exams WHERE identity = ?"
    number, name = course.db.execute(query, (identity,)).fetchone() or (0, "")
    return number, name


def _enter(course: Course, copies: list[_Found], number: int, name: str) -> CourseExam:
    """Return the one of an exam's folders that the course uses, and record it if that is new."""
    used = next((copy for copy in copies if copy.folder.name == name), copies[0])
    if used.folder.name != name:
        query = """INSERT INTO exams VALUES (NULL, ?, ?)
            ON CONFLICT (identity) DO UPDATE SET name = excluded.name RETURNING number"""
        [[number]] = course.db.execute(query, (used.identity, used.folder.name)).fetchall()
    return CourseExam(number, used.folder.name, used.folder, used.title, used.issued)
