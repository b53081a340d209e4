"""Copying a whole course to a safe place, while it runs."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from autograde.course import drafts
from autograde.course.store import FILE_NAME, is_course, open_course
from autograde.errors import CourseError
from autograde.exam.folder import FILE_NAME as EXAM_FILE
from autograde.exam.store import open_store
from autograde.files import AnyPath, new_folder, replacing, writing_database
from autograde.online.uploads import UPLOADS
from autograde.remedies import Message, Remedy
from autograde.workflow.backup import backup as back_up_exam

_OWNER_ONLY = 0o700
# The databases are copied through SQLite, and their logs and locks not at all.
_DATABASE_FILE = re.compile(r"(course|exam)\.db(-wal|-shm|-journal|.*lock.*)?")


def backup(folder: AnyPath, out: AnyPath) -> Path:
    """Copy an exam or a course into the folder `out`, even while it is being served.

    The copy of a course appears whole or not at all, and only its owner may open it. Anything
    damaged is refused. Returns the path of the copied `exam.db` or `course.db`.
    """
    folder, out = Path(folder), Path(out)
    if not is_course(folder):
        return back_up_exam(folder, out)
    if out.resolve().is_relative_to(folder.resolve()):
        raise CourseError(
            Message(f"{out} is inside the course that it copies. Give ", Remedy.ANOTHER_OUT, ".")
        )
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise CourseError(
            Message(f"{out} already exists. Give ", Remedy.OUT, " the name of a new folder.")
        )
    with new_folder(out) as copy:
        copy.chmod(_OWNER_ONLY)
        # Exams only grow, so copies that are made later have every paper that this one names.
        _copy_course_database(folder, copy / FILE_NAME)
        # Drafts come before the exams are listed, so one that is issued meanwhile is not missed.
        _copy(folder / drafts.FOLDER, copy / drafts.FOLDER)
        for path in _contents(folder):
            if path.name != drafts.FOLDER:
                _copy(path, copy / path.name)
    return out / FILE_NAME


def _copy_course_database(folder: Path, target: Path) -> None:
    with open_course(folder) as course:
        [[fault]] = course.db.execute("PRAGMA integrity_check(1)").fetchall()
        if fault != "ok":
            raise sqlite3.DatabaseError(fault.splitlines()[-1])
        with writing_database(target), closing(sqlite3.connect(target)) as copy:
            course.db.backup(copy)
    shutil.copymode(folder / FILE_NAME, target)


def _copy_exam_database(folder: Path, target: Path) -> None:
    with open_store(folder) as store:
        store.check()
        with writing_database(target):
            store.copy_to(target)
    shutil.copymode(folder / EXAM_FILE, target)


def _contents(folder: Path) -> list[Path]:
    """List what is copied as plain files. Hidden ones are work in progress."""
    paths = (path for path in folder.iterdir() if not path.name.startswith("."))
    return [path for path in paths if not _DATABASE_FILE.fullmatch(path.name)]


def _copy(source: Path, target: Path) -> None:
    """Copy a file or a folder with its permissions, unless it is deleted meanwhile."""
    try:
        if source.is_dir():
            _copy_folder(source, target)
        elif source.is_file():
            with replacing(target) as unfinished:
                shutil.copy2(source, unfinished)
    except FileNotFoundError:
        if source.exists():
            raise


def _copy_folder(source: Path, target: Path) -> None:
    # An upload keeps the name that it came with, which may be a database's.
    is_upload = source.parent.name == UPLOADS and (source.parents[1] / EXAM_FILE).is_file()
    is_exam = (source / EXAM_FILE).is_file() and not is_upload
    if source.is_symlink() and not is_exam:
        # It could lead anywhere, even back to here.
        target.symlink_to(source.readlink(), target_is_directory=True)
        return
    target.mkdir()
    # A scan or an upload is written before its row, so each that the copy names is there by now.
    if is_exam:
        _copy_exam_database(source, target / EXAM_FILE)
    for path in list(source.iterdir()) if is_upload else _contents(source):
        _copy(path, target / path.name)
    shutil.copymode(source, target)
