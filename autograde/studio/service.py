"""What the studio's pages share: the course, and the exam that a request names."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from flask import abort, g

from autograde.course.drafts import Draft, drafts_of
from autograde.course.exams import CourseExam
from autograde.course.put_away import exams_put_away
from autograde.course.store import Course, open_course
from autograde.errors import ExamError
from autograde.studio.served_course import ServedCourse
from autograde.web.addresses import token_in
from autograde.web.served_exam import ServedExam
from autograde.web.service import Service, service


@dataclass(kw_only=True)
class Studio(Service):
    """A service for all the exams of a course. It has no `desk`."""

    course: ServedCourse

    def exam_at(self, path: str) -> ServedExam | None:
        """Return the exam of a student's link. A staff page's is found once staff are known."""
        token = token_in(path)
        return self.course.exam_of_link(token) if token else None

    def exams_against_practice(self) -> list[CourseExam]:
        """List the exams whose schedules have practice off just now, unless they are put away."""
        against = []
        for exam in self.course.shelf().exams:
            # An exam that cannot be opened is not being sat.
            with suppress(ExamError):
                if not self.course.served(exam).allows_practice():
                    against.append(exam)
        if not against:
            return []
        with open_course(self.folder) as course:
            away = exams_put_away(course)
        return [exam for exam in against if exam.number not in away]

    def allows_practice(self) -> bool:
        return not self.exams_against_practice()

    def check_health(self) -> None:
        with open_course(self.folder) as course:
            course.setting("title")

    @property
    def folder(self) -> Path:
        return self.course.folder

    def open_receipts(self) -> AbstractContextManager[Course]:
        return open_course(self.folder)


def studio() -> Studio:
    """Return the studio that is answering this request."""
    return cast(Studio, service())


@contextmanager
def current_course() -> Iterator[Course]:
    """Open the course that is being served."""
    with open_course(studio().folder) as course:
        yield course


def named_exam() -> CourseExam:
    """Return the exam that this request's address names."""
    return cast(CourseExam, g.named_exam)


def draft_named(name: str) -> Draft:
    """Return the draft that an address names. The name is only compared, and never made a path."""
    drafts = {draft.name: draft for draft in drafts_of(studio().folder)}
    if name not in drafts:
        abort(404, "The course has no such draft. It may have been issued or deleted.")
    return drafts[name]
