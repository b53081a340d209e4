"""The Flask application: its headers, its errors, and the pages that belong to no one."""

import sqlite3
from datetime import timedelta
from hashlib import sha256
from typing import Any

from flask import Flask, abort, jsonify, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from autograde.errors import AutogradeError
from autograde.exam.schedule import local_time
from autograde.resources import data_folder
from autograde.web import instructor, practice, students
from autograde.web.schedules import for_input
from autograde.web.service import MAX_BODY, UNAVAILABLE, Service, arrival

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_TRY_AGAIN = "The server could not do that. Try again shortly."


def _topic_name(topic: str) -> str:
    words = topic if topic in ("max-n", "tic-tac-toe") else topic.replace("-", " ")
    return {"gate": "GATE style", "windows": "α and β at each node"}.get(topic, words.capitalize())


def _failure(status: int, message: str, headers: dict[str, str] | None = None) -> Any:
    if request.path.startswith("/api/"):
        return jsonify(error=message), status, headers
    return render_template("error.html", status=status, message=message), status, headers


def create_app(service: Service, *, is_secure: bool = False) -> Flask:
    """`is_secure` says that browsers reach it by HTTPS."""
    folder = data_folder("templates") / "web"
    app = Flask("autograde", template_folder=folder, static_folder=folder / "static")
    app.extensions["autograde"] = service
    app.secret_key = sha256(f"session {service.secret}".encode()).digest()
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BODY,
        # Cookies do not tell ports apart, so each exam's has a name of its own.
        SESSION_COOKIE_NAME=f"autograde-{sha256(app.secret_key).hexdigest()[:8]}",
        SESSION_COOKIE_PATH="/instructor",
        SESSION_COOKIE_SAMESITE="Strict",
        SESSION_COOKIE_SECURE=is_secure,
        PERMANENT_SESSION_LIFETIME=timedelta(hours=12),
    )
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters |= {
        "local_time": local_time,
        "for_input": for_input,
        "topic_name": _topic_name,
    }
    app.jinja_env.globals["cover"] = service.desk and service.desk.cover
    app.jinja_env.globals["is_scannable"] = service.desk and service.desk.is_scannable
    for module in (students, practice, instructor):
        app.register_blueprint(module.pages)

    @app.before_request
    def admit() -> None:
        arrival()
        if request.environ.get(UNAVAILABLE):
            abort(503, _TRY_AGAIN)

    @app.get("/")
    def home() -> str:
        return render_template("home.html", has_practice=service.allows_practice())

    @app.get("/healthz")
    def health() -> dict[str, str]:
        if service.desk:
            with service.desk.reading() as store:
                store.paper_count()
        return {"status": "ready"}

    @app.get("/api/openapi.json")
    def openapi() -> Response:
        return Response((folder / "openapi.json").read_bytes(), mimetype="application/json")

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Any:
        message = error.description or error.name
        if error.code == 413:
            message = f"The request is over the limit of {request.max_content_length:,} bytes."
        kept = {name: value for name, value in error.get_headers() if name != "Content-Type"}
        return _failure(error.code or 500, message, kept)

    @app.errorhandler(AutogradeError)
    def cannot(error: AutogradeError) -> Any:
        if request.blueprint == "practice":
            return _failure(400, str(error))
        return failed(error)

    @app.errorhandler(Exception)
    def failed(error: Exception) -> Any:
        # The route is logged, never the path, which may hold a token.
        if isinstance(error, sqlite3.OperationalError | OSError | AutogradeError):
            app.logger.error("%s %s failed: %s", request.method, request.url_rule, error)
            return _failure(503, _TRY_AGAIN)
        app.logger.error("%s %s failed", request.method, request.url_rule, exc_info=error)
        return _failure(503 if isinstance(error, sqlite3.Error) else 500, _TRY_AGAIN)

    return app
