"""The studio's application: the students' routes of `serve`, and the staff's pages for a course."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, abort, g, request

from autograde.course.store import open_course
from autograde.errors import AutogradeError
from autograde.studio import (
    activity,
    editor,
    files,
    home,
    issuing,
    jobs,
    lti,
    preview,
    roster,
    sign_in,
    staff,
    starts,
    student_home,
    term,
    trees,
)
from autograde.studio.served_course import ServedCourse
from autograde.studio.service import Studio, current_course, studio
from autograde.studio.signed_in import PREFIX
from autograde.web import staff_pages
from autograde.web.app import app_for_students
from autograde.web.forms import cannot_show
from autograde.web.service import EXAM, Limiter

_pages = Blueprint("studio", __name__, url_prefix=PREFIX)
_pages.register_error_handler(AutogradeError, cannot_show)
for _module in (
    activity,
    editor,
    files,
    home,
    issuing,
    jobs,
    preview,
    roster,
    sign_in,
    staff,
    starts,
    term,
    trees,
):
    _pages.register_blueprint(_module.pages)
_for_platforms, _about_platforms = lti.blueprints()
_pages.register_blueprint(_about_platforms)


@contextmanager
def open_studio(folder: Path, is_secure: bool, limiter: Limiter) -> Iterator[Flask]:
    """Build the application for a course. `is_secure` says that browsers reach it by HTTPS."""
    with open_course(folder) as course:
        secret = course.setting("secret")
    with closing(ServedCourse(folder)) as served:
        app = app_for_students(Studio(None, secret, True, limiter, course=served))
        app.register_blueprint(_pages)
        app.register_blueprint(staff_pages.pages, url_prefix=f"{PREFIX}/exams/<exam>")
        app.register_blueprint(student_home.pages)
        app.register_blueprint(_for_platforms)
        app.url_value_preprocessor(_take_exam_name)
        app.url_defaults(lambda endpoint, values: _fill_in_exam_name(app, endpoint, values))
        sign_in.guard(app, secret, is_secure=is_secure)
        app.before_request(_find_exam)
        app.jinja_env.globals |= {"is_studio": True, "course_title": _course_title}
        yield app


def _take_exam_name(endpoint: str | None, values: dict[str, Any] | None) -> None:
    """Keep the exam's name from the view, which is then the same as under `serve`."""
    g.exam_name = values.pop("exam", None) if values else None


def _fill_in_exam_name(app: Flask, endpoint: str, values: dict[str, Any]) -> None:
    """Make an address that names no exam stay within this request's."""
    if g.get("exam_name") and app.url_map.is_endpoint_expecting(endpoint, "exam"):
        values.setdefault("exam", g.exam_name)


def _find_exam() -> None:
    """Open the exam that the address names. The name is only compared, and never made a path."""
    if g.exam_name is None:
        return
    course = studio().course
    g.named_exam = next((exam for exam in course.shelf().exams if exam.name == g.exam_name), None)
    if g.named_exam is None:
        abort(404, "The course has no such exam. Its folder may have been renamed or moved.")
    request.environ[EXAM] = course.served(g.named_exam)


def _course_title() -> str:
    with current_course() as course:
        return course.title
