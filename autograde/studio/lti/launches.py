"""The routes by which a browser comes from a platform: its login, and then its launch."""

from typing import Any

from flask import g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from limits import RateLimitItemPerMinute

from autograde.course.store import Course
from autograde.lti import contexts, tickets
from autograde.lti.id_tokens import checked_launch
from autograde.lti.logins import (
    LOGIN_SECONDS,
    authorization_url,
    login_with,
    platform_asking,
    start_login,
)
from autograde.lti.messages import Launch, LaunchRefused
from autograde.lti.origins import origin_of
from autograde.lti.placements import note_launch
from autograde.studio.lti.launch_pages import launch_routes, launch_url, notice
from autograde.studio.service import current_course
from autograde.web.service import limit

PER_PERSON = RateLimitItemPerMinute(60)

public = launch_routes("launches")


@public.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    """Give the browser a cookie for this launch, and go on to see whether it keeps it."""
    with current_course() as course:
        g.platform = platform_asking(course, request.values)
        if not origin_of(launch_url(course)):
            return notice("not secure", 400)
        begun, secret = start_login(course, g.platform)
    response = redirect(url_for(".check", state=begun.state, **_hints()), 303)
    response.set_cookie(
        begun.cookie_name,
        secret,
        max_age=LOGIN_SECONDS,
        path=f"{request.script_root}/lti/",
        secure=True,
        httponly=True,
        samesite="None",
        partitioned=True,
    )
    return response


@public.get("/login/check")
def check() -> ResponseReturnValue:
    """Go to the platform if the cookie came back, and otherwise offer a window of its own.

    A platform takes its hints only once, so afterwards it would be too late for that.
    """
    with current_course() as course:
        begun = login_with(course, request.args.get("state", ""))
        g.platform = platform = begun.platform
        if begun.secret_among(request.cookies):
            return redirect(authorization_url(begun, _hints(), launch_url(course)), 303)
    again = url_for(".login", iss=platform.issuer, client_id=platform.client_id, **_hints())
    is_framed = request.headers.get("Sec-Fetch-Dest") != "document"
    return notice("needs window" if is_framed else "needs cookies", 200, onward=again)


@public.post("/launch")
def launch() -> ResponseReturnValue:
    """Check a launch and use up its nonce. What it opens has an address that can be reloaded."""
    with current_course() as course:
        begun = login_with(course, request.form.get("state", ""))
        g.platform = begun.platform
        if (secret := begun.secret_among(request.cookies)) is None:
            raise LaunchRefused("The login began in another browser, or its cookie is gone.")
        ticket = tickets.ticket_for(secret)
        onward = url_for("lti.opening.opened", ticket=ticket)
        if tickets.is_used(course, begun.nonce):
            return notice("used", 409, onward=onward)
        if "id_token" not in request.form:
            raise LaunchRefused("The learning system sent no token. The user may be signed out.")
        launched = checked_launch(course, begun, request.form["id_token"])
        limit(PER_PERSON, "launch", str(begun.platform.number), launched.person.sub)
        context = contexts.connected_context(course, launched)
        if refusal := _refusal_of(launched, is_connected=context is not None):
            return notice(refusal, 403)
        if not tickets.accept(course, begun.nonce, ticket, launched):
            return notice("used", 409, onward=onward)
        _record(course, context, launched)
    return redirect(onward, 303)


@public.get("/launch")
def stray() -> ResponseReturnValue:
    """Answer a bookmark or a restored tab, which has the launch's address and not its form."""
    raise LaunchRefused("This address takes only a launch that a learning system posts.")


def _hints() -> dict[str, Any]:
    """Return what the platform wants back, unchanged, in order to know who is launching what."""
    if not request.values.get("login_hint"):
        raise LaunchRefused("The login has no login_hint.")
    names = ("login_hint", "lti_message_hint")
    return {name: request.values[name] for name in names if name in request.values}


def _refusal_of(launched: Launch, *, is_connected: bool) -> str:
    """Return the kind of notice that turns a sound launch away, or nothing."""
    role = launched.person.role
    if role == "other":
        return "no role"
    if role == "student" and not is_connected:
        return "not ready"
    return "for teachers" if role == "student" and launched.picking else ""


def _record(course: Course, context: contexts.Context | None, launched: Launch) -> None:
    if context is None:
        contexts.ask(course, launched)
        return
    contexts.keep_up_to_date(course, context, launched)
    if launched.resource_link:
        note_launch(course, context.number, launched)
