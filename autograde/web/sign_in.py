"""The sign-in that guards the instructor's pages under `serve`, with the exam's one secret.

A sign-in is a random token in the signed cookie. Every form sends the same token back as `csrf`.
"""

import hmac
import secrets
from datetime import timedelta
from hashlib import sha256

from flask import Flask, abort, redirect, render_template, request, session, url_for
from werkzeug.wrappers import Response

from autograde.exam.store import open_store
from autograde.web.service import FAILURES_PER_ADDRESS, current_exam, limit, service
from autograde.web.staff_pages import make_room_for_files, pages

PREFIX = "/instructor"


def add_staff_pages(app: Flask, secret: str, *, is_secure: bool) -> None:
    """Add the instructor's pages behind this sign-in, with its cookie. Students have none."""
    app.secret_key = sha256(f"session {secret}".encode()).digest()
    app.config.update(
        # Cookies do not tell ports apart, so each exam's has a name of its own.
        SESSION_COOKIE_NAME=f"autograde-{sha256(app.secret_key).hexdigest()[:8]}",
        SESSION_COOKIE_PATH=PREFIX,
        SESSION_COOKIE_SAMESITE="Strict",
        SESSION_COOKIE_SECURE=is_secure,
        PERMANENT_SESSION_LIFETIME=timedelta(hours=12),
    )
    app.register_blueprint(pages, url_prefix=PREFIX)
    app.add_url_rule(f"{PREFIX}/login", "instructor.login", login, methods=["GET", "POST"])
    app.add_url_rule(f"{PREFIX}/logout", "instructor.logout", logout, methods=["POST"])
    app.before_request(_guard)
    app.jinja_env.globals["csrf_token"] = lambda: session["csrf"]
    app.jinja_env.globals["may_open"] = lambda endpoint: True


def _same(given: str, wanted: str) -> bool:
    """Compare with a secret, in a time that tells nothing of it."""
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


def _sign_in_name() -> str:
    """Return what the exam calls this sign-in. It cannot be turned back into the token."""
    return sha256(session["csrf"].encode()).hexdigest()


def _is_signed_in() -> bool:
    if "csrf" not in session:
        return False
    with current_exam().reading() as store:
        return store.receipts.text("signed out", _sign_in_name()) is None


def _guard() -> Response | None:
    """Let a request through only if it is signed in and, for a form, is from our own page."""
    if pages.name not in request.blueprints:
        return None
    current_exam()  # A service with no exam has none of these pages.
    is_post = request.method == "POST"
    if is_post and request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        abort(403, "This request came from another site.")
    if request.endpoint == "instructor.login":
        return None
    if not _is_signed_in():
        if is_post:
            abort(403, "Sign in first.")
        return redirect(url_for("instructor.login"))
    make_room_for_files()
    if is_post and not _same(request.form.get("csrf", ""), session["csrf"]):
        abort(403, "This form is out of date. Go back, reload the page, and try again.")
    return None


def login() -> Response | tuple[str, int]:
    """Show the form for the instructor's secret, or sign in with it."""
    if request.method == "GET":
        return render_template("login.html", is_wrong=False), 200
    if not _same(request.form.get("secret", "").strip(), service().secret):
        limit(FAILURES_PER_ADDRESS)
        return render_template("login.html", is_wrong=True), 403
    # Signing in again keeps the sign-in, so that signing out ends every cookie of this browser.
    if not _is_signed_in():
        session.clear()
        session["csrf"] = secrets.token_urlsafe(24)
    return redirect(url_for("instructor.overview"), 303)


def logout() -> Response:
    """Sign out. The exam records it, so that a copy of the cookie is of no use either."""
    with open_store(current_exam().folder) as store, store.transaction():
        store.receipts.add("signed out", _sign_in_name())
    session.clear()
    return redirect(url_for("instructor.login"), 303)
