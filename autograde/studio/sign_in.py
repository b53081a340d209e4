"""The guard on the staff's pages. `access` has its rules, and `account_pages` the ways in."""

from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

from flask import Flask, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.wrappers import Response

from autograde.course.sign_ins import new_owner_link
from autograde.course.store import open_course
from autograde.exam.author import acting_as
from autograde.studio import access
from autograde.studio.account_pages import pages, sign_in_page
from autograde.studio.activity import keep_changes
from autograde.studio.signed_in import PREFIX, current_member, is_signed_in, set_up_cookie
from autograde.studio.uploads import make_room_for_files
from autograde.web.who_marks import WhoMarks

__all__ = ["guard", "owner_path", "pages", "staff_name"]

_csrf = CSRFProtect()


def guard(app: Flask, secret: str, *, is_secure: bool) -> None:
    """Put every route but the students' behind a sign-in, and every form behind its token."""
    set_up_cookie(app, secret, is_secure=is_secure)
    app.config.update(
        WTF_CSRF_FIELD_NAME="csrf",
        WTF_CSRF_TIME_LIMIT=None,
        # `_admit` checks, so that a stranger's upload is never read, and a student's save passes.
        WTF_CSRF_CHECK_DEFAULT=False,
        # A proxy may change the host, and a browser may withhold the referrer.
        WTF_CSRF_SSL_STRICT=False,
    )
    _csrf.init_app(app)
    app.before_request(_admit)
    app.after_request(_finish)
    app.teardown_request(_stop_acting)
    app.jinja_env.globals |= {"may_open": access.may_open, "current_member": current_member}


def staff_name() -> str:
    """Return the name of the member of staff who made this request. No other member has it."""
    return current_member().signature


def owner_path(folder: Path) -> str:
    """Return the path of a new link that signs the owner in, once."""
    with open_course(folder) as course:
        return f"{PREFIX}/enter/{new_owner_link(course)}"


def _admit() -> ResponseReturnValue | None:
    """Let a request through, or else answer it."""
    if access.is_public():
        return None
    if request.endpoint in access.WAYS_IN:
        return _check_token()
    if not is_signed_in():
        return _ask_to_sign_in()
    if not access.may_make_request():
        return _turn_marker_away()
    make_room_for_files()
    given = None if current_member().is_instructor else access.given_here().includes
    g.staff_name = staff_name()
    g.who_marks = WhoMarks(staff_name(), is_signed_in=True, only=given)
    g.acting = ExitStack()
    g.acting.enter_context(acting_as(staff_name()))
    return _check_token()


def _check_token() -> ResponseReturnValue | None:
    try:
        _csrf.protect()
    except CSRFError:
        back = access.page_in_studio(access.page_of_form())
        return render_template("studio/old_form.html", back=back), 403
    return None


def _ask_to_sign_in() -> ResponseReturnValue:
    """Answer a stranger, in the same way whether or not the address exists.

    A form is never redirected, since a script would take the page that follows for success.
    """
    if request.headers.get("Sec-Fetch-Mode", "navigate") != "navigate":
        abort(403, "Sign in first.")
    if request.method not in ("GET", "HEAD"):
        problem = "You were signed out, so that was not done. Sign in to go back to your page."
        return sign_in_page(problem, then=access.page_of_form()), 403
    wanted = quote(request.script_root + request.path)
    if request.query_string:
        wanted += "?" + request.query_string.decode(errors="replace")
    is_first_page = request.path.rstrip("/") == PREFIX
    return redirect(url_for("studio.sign_in.overview", next=None if is_first_page else wanted))


def _turn_marker_away() -> ResponseReturnValue:
    if request.path.rstrip("/") == PREFIX and request.method == "GET":
        return redirect(url_for("studio.staff.own_work"))
    return render_template("studio/not_given.html"), 403


def _finish(response: Response) -> Response:
    if not access.is_public():
        # So that a form which is turned away can lead back to its page. No other site is told.
        response.headers["Referrer-Policy"] = "same-origin"
        keep_changes()
    return response


def _stop_acting(error: BaseException | None) -> None:
    if "acting" in g:
        g.pop("acting").close()
