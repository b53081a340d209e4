"""The Flask application: its settings, headers and errors, and the pages that are open to all."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from flask import Flask, abort, g, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Request, Response

from autograde.errors import AutogradeError
from autograde.exam.schedule import local_time
from autograde.language import ENGLISH, decimal_text, say, speaking, translatable
from autograde.markup.html import stylesheet
from autograde.markup.plain import to_plain
from autograde.online.attempts import save_answers
from autograde.online.refusals import InvalidAnswers, Refusal
from autograde.resources import data_folder
from autograde.web import (  # noqa: F401 (importing a module adds its routes to its blueprint)
    appeals,
    checking,
    class_page,
    corrections,
    instructor,
    marking,
    practice,
    scans,
    schedules,
    sign_in,
    staff_pages,
    student_appeals,
    students,
    transfers,
)
from autograde.web.addresses import is_address_of_saves, is_for_staff, token_in
from autograde.web.fault_lines import fault_line
from autograde.web.page_language import TEMPLATE_GLOBALS, filled
from autograde.web.remedies import for_page
from autograde.web.rich_text import TEXT_FILTERS
from autograde.web.saving import change_paper
from autograde.web.served_exam import ServedExam
from autograde.web.service import EXAM, MAX_BODY, UNAVAILABLE, Call, Service, arrival, current_exam

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_TRY_AGAIN = translatable("The server could not do that. Try again shortly.")

staff_pages.pages.register_blueprint(scans.pages)
staff_pages.pages.register_blueprint(checking.pages)
staff_pages.pages.register_blueprint(marking.pages)


def create_app(service: Service, *, is_secure: bool = False) -> Flask:
    """Build the application of `serve`. `is_secure` says that browsers reach it by HTTPS."""
    app = app_for_students(service)
    sign_in.add_staff_pages(app, service.secret, is_secure=is_secure)
    return app


def app_for_students(service: Service) -> Flask:
    """Build an application with all but the staff's pages, which need a sign-in."""
    folder = data_folder("templates") / "web"
    app = Flask("autograde", template_folder=folder, static_folder=folder / "static")
    app.extensions["autograde"] = service
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY
    _set_up_templates(app)
    for blueprint in (students.pages, practice.pages):
        app.register_blueprint(blueprint)
    _add_open_routes(app, service, folder)
    app.before_request(_admit)
    app.after_request(_add_headers)
    _add_error_pages(app)
    app.wsgi_app = _front_of(app, service)  # type: ignore[method-assign,assignment]
    return app


def _front_of(app: Flask, service: Service) -> WSGIApplication:
    """Return what takes each request first: it finds the exam, and speaks its language."""
    routes = app.wsgi_app

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = "/" + environ.get("PATH_INFO", "").lstrip("/")
        exam = environ[EXAM] = service.exam_at(path)
        with speaking(exam.language if exam and not is_for_staff(path) else ENGLISH):
            is_save = environ["REQUEST_METHOD"] == "POST" and is_address_of_saves(path)
            if exam and is_save and not environ.get(UNAVAILABLE):
                return _save(app, Call(service, Request(environ)), token_in(path), start_response)
            return routes(environ, start_response)

    return answer


def _save(app: Flask, call: Call, token: str, start_response: StartResponse) -> Iterable[bytes]:
    """Do what the route for saves does, and bring Flask in only to word an error."""
    environ = call.request.environ
    try:
        reply = msgspec.json.encode(change_paper(call, token, save_answers))
    except Exception as error:
        with app.request_context(environ) as context:
            context.request.max_content_length = call.request.max_content_length
            response = app.finalize_request(app.handle_user_exception(error))
        return response(environ, start_response)
    about = {"Content-Type": "application/json", "Content-Length": str(len(reply))}
    start_response("200 OK", list((about | _HEADERS).items()))
    return [reply]


def _set_up_templates(app: Flask) -> None:
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters |= {
        "local_time": local_time,
        "for_input": schedules.for_input,
        "topic_name": practice.topic_name,
        "level_name": practice.level_name,
        "filled": filled,
        "fault_line": fault_line,
        **TEXT_FILTERS,
    }
    app.jinja_env.globals |= TEMPLATE_GLOBALS
    app.jinja_env.globals["has_written_parts"] = lambda: current_exam().has_written_parts()
    app.jinja_env.globals["is_studio"] = False
    app.jinja_env.globals["is_launched"] = _is_launched
    app.context_processor(_about_the_exam)


def _is_launched() -> bool:
    """Whether a learning system led to this page, which may then be in a frame of it."""
    return (request.script_root + request.path).startswith("/lti/")


def _about_the_exam() -> dict[str, object]:
    """Return what every page is told of the request's exam, if it has one."""
    exam: ServedExam | None = request.environ.get(EXAM)
    if exam is None:
        return {"cover": None, "exam_title": "", "is_scannable": False}
    title = to_plain(exam.cover.shown(exam.cover.title))
    return {"cover": exam.cover, "exam_title": title, "is_scannable": exam.is_scannable}


def _add_open_routes(app: Flask, service: Service, folder: Path) -> None:
    @app.get("/")
    def home() -> str:
        return render_template("home.html", has_practice=service.allows_practice())

    @app.get("/static/markup.css")
    def markup_style() -> Response:
        return Response(stylesheet(), mimetype="text/css")

    @app.get("/healthz")
    def health() -> dict[str, str]:
        service.check_health()
        return {"status": "ready"}

    @app.get("/api/openapi.json")
    def openapi() -> Response:
        return Response((folder / "openapi.json").read_bytes(), mimetype="application/json")


def _admit() -> None:
    """Note when the request arrived, unless the server has, and refuse it if it has no worker."""
    arrival()
    if request.environ.get(UNAVAILABLE):
        abort(503, say(_TRY_AGAIN))


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _add_error_pages(app: Flask) -> None:
    """Give each error its status. Flask picks the handler of the nearest class."""

    @app.errorhandler(HTTPException)
    def aborted(error: HTTPException) -> ResponseReturnValue:
        kept = {name: value for name, value in error.get_headers() if name != "Content-Type"}
        return _error_reply(error.code or 500, _message_of(error), kept)

    @app.errorhandler(InvalidAnswers)
    def invalid(error: InvalidAnswers) -> ResponseReturnValue:
        return _error_reply(400, error.message)

    @app.errorhandler(Refusal)
    def refused(error: Refusal) -> ResponseReturnValue:
        return _error_reply(403, error.message)

    @app.errorhandler(AutogradeError)
    def cannot(error: AutogradeError) -> ResponseReturnValue:
        # In practice the visitor's input is at fault. Anywhere else the exam's folder is.
        if request.blueprint == "practice":
            return _error_reply(400, for_page(error.message))
        return failed(error)

    @app.errorhandler(Exception)
    def failed(error: Exception) -> ResponseReturnValue:
        # The route is logged, never the path, which may hold a token.
        if isinstance(error, sqlite3.OperationalError | OSError | AutogradeError):
            app.logger.error("%s %s failed: %s", request.method, request.url_rule, error)
            return _error_reply(503, say(_TRY_AGAIN))
        app.logger.error("%s %s failed", request.method, request.url_rule, exc_info=error)
        return _error_reply(503 if isinstance(error, sqlite3.Error) else 500, say(_TRY_AGAIN))


def _message_of(error: HTTPException) -> str:
    """Return an error's own message, or one of ours in place of Werkzeug's, which are English."""
    if error.code == 413:
        most = decimal_text(request.max_content_length or 0)
        return say("The request is over the limit of {most} bytes.", most=most)
    if error.description and error.description != type(error).description:
        return error.description
    if error.code == 404:
        return say("There is nothing at this address. Check that it is whole.")
    return say("The server cannot take that request.")


def _error_reply(
    status: int, message: str, headers: dict[str, str] | None = None
) -> ResponseReturnValue:
    """Return an error as JSON to the JSON interface, and otherwise as a page."""
    if request.path.startswith("/api/"):
        return jsonify(error=message), status, headers or {}
    # The studio's navigation reads the course, which may be what has failed.
    page = "studio/error.html" if "staff_name" in g and status < 500 else "error.html"
    return render_template(page, status=status, message=message), status, headers or {}
