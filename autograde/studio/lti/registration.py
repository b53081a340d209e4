"""What a platform and its administrator open in order to register the studio."""

from collections.abc import Sequence

from flask import Blueprint, jsonify, make_response, render_template, request
from werkzeug.wrappers import Response

from autograde.course.activity import add_entry
from autograde.course.staff import staff_of
from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.lti.exchange import PlatformError
from autograde.lti.keys import key_set
from autograde.lti.origins import origin_of
from autograde.lti.platforms import platforms_of
from autograde.lti.registration import register
from autograde.lti.sites import Site, approved_site, note_request
from autograde.lti.tool import Tool, canvas_configuration
from autograde.studio.lti.framing import framed_by
from autograde.studio.service import current_course
from autograde.studio.student_links import address_of

public = Blueprint("registration", __name__)


@public.get("/jwks")
def keys() -> Response:
    """Publish the keys by which a platform checks what the studio signs."""
    with current_course() as course:
        return jsonify(key_set(course))


@public.get("/canvas.json")
def canvas() -> Response:
    """Publish what Canvas makes a developer key from."""
    with current_course() as course:
        return jsonify(canvas_configuration(Tool(address_of(course))))


@public.get("/register")
@public.get("/register/<code>")
def start(code: str = "") -> Response:
    """Register with a site that the owner has approved. Any other is only listed for the owner."""
    origin = origin_of(request.args.get("openid_configuration", ""))
    if not origin:
        return _page("no site", 400)
    with current_course() as course:
        if site := approved_site(course, origin):
            return _register_with(course, site, code)
        if any(origin in platform.origins for platform in platforms_of(course)):
            return _page("registered before", 409, [origin], origin=origin)
        note_request(course, origin)
    return _page("not approved", 403, origin=origin)


def _register_with(course: Course, site: Site, code: str) -> Response:
    url, token = request.args["openid_configuration"], request.args.get("registration_token", "")
    try:
        registered = register(course, site, Tool(address_of(course)), url, token, code)
    except (CourseError, PlatformError) as error:
        return _page("failed", 400, site.origins, cause=error.message)
    owner = next(member for member in staff_of(course) if member.is_owner)
    entry = f"The learning system at {site.origin} registered, as the owner had approved."
    add_entry(course, owner.number, entry, None)
    return _page("registered", 200, site.origins, registered=registered)


def _page(state: str, status: int, origins: Sequence[str] = (), **values: object) -> Response:
    """Return the administrator's page, which only these origins may frame or be told to close."""
    page = render_template("lti/register.html", state=state, origins=origins, **values)
    response = framed_by(make_response(page, status), origins)
    if origins:
        # A platform may open a window in place of a frame, and the message must reach its opener.
        response.headers["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response
