"""A course's exams, kept open for one process of the studio."""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from autograde.course.exams import CourseExam, Shelf, exam_folders, shelf_of
from autograde.course.store import open_course
from autograde.errors import ExamError
from autograde.exam.folder import FILE_NAME
from autograde.web.served_exam import ServedExam


class _File(NamedTuple):
    """An exam's database, told apart from any other that takes its place."""

    path: str
    inode: int

    def is_in_place(self) -> bool:
        return self == _file_at(self.path)


def _file_in(folder: Path) -> _File | None:
    return _file_at(os.path.join(folder, FILE_NAME))  # noqa: PTH118


def _file_at(path: str) -> _File | None:
    """Return the file that is at a path now. Every save asks, so it makes no `Path`."""
    try:
        return _File(path, os.stat(path).st_ino)  # noqa: PTH116
    except OSError:
        return None


class ServedCourse:
    """Follows the course's folder, so that an exam that is dropped in is served at once.

    Call `close` when the studio ends.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = RLock()
        self._stack = ExitStack()
        self._stamps: list[tuple[_File | None, int]] | None = None
        self._shelf = Shelf([], {})
        self._open: dict[_File, ServedExam] = {}
        self._file_of_token: dict[str, _File] = {}

    def close(self) -> None:
        """Close every exam."""
        self._stack.close()

    def shelf(self) -> Shelf:
        """Return the exams that the folder holds now. One at fault may just be half copied."""
        with self._lock:
            stamps = [self._stamp_of(folder) for folder in exam_folders(self.folder)]
            if stamps != self._stamps or self._shelf.faults:
                with open_course(self.folder) as course:
                    self._shelf, self._stamps = shelf_of(course), stamps
            return self._shelf

    def _stamp_of(self, folder: Path) -> tuple[_File | None, int]:
        """Return what changes if an exam is replaced. Only an open file's inode is never reused."""
        file = _file_in(folder)
        if file and file not in self._open:
            with suppress(OSError):
                return file, Path(file.path).stat().st_ctime_ns
        return file, 0

    def served(self, exam: CourseExam) -> ServedExam:
        """Return one of the shelf's exams, and open it if this is its first use."""
        return self._open[self._opened(exam)]

    def _opened(self, exam: CourseExam) -> _File:
        if (file := _file_in(exam.folder)) is None:
            raise ExamError(f"“{exam.name}” is no longer in the course's folder.")
        if file not in self._open:
            with self._lock:
                if file not in self._open:
                    self._open[file] = self._stack.enter_context(closing(ServedExam(exam.folder)))
        return file

    def exam_of_link(self, token: str) -> ServedExam | None:
        """Return the exam that has, or once had, a paper with this link."""
        file = self._file_of_token.get(token)
        if not (file and file.is_in_place()):
            # Looking through the folder takes longer than a save, so it is the last resort.
            file = self._file_with(token, self._shelf) or self._file_with(token, self.shelf())
        return self._open[file] if file else None

    def _file_with(self, token: str, shelf: Shelf) -> _File | None:
        for exam in reversed(shelf.exams):
            # One exam that cannot be opened must not stop the others.
            with suppress(ExamError, sqlite3.DatabaseError):
                file = self._opened(exam)
                with self._open[file].reading() as store:
                    if store.sittings.paper_of(token) is not None:
                        self._file_of_token[token] = file
                        return file
        return None
