"""Who may open which route. Whatever is not listed here needs an instructor."""

import re
from urllib.parse import unquote, urlsplit

from flask import current_app, g, request, url_for
from werkzeug.exceptions import HTTPException

from autograde.course.given_parts import Given, given_to
from autograde.studio.service import current_course, studio
from autograde.studio.signed_in import PREFIX, current_member

# Matched against a route's rule. These need no cookie: a student's link is its own proof.
_PUBLIC_RULE = re.compile(
    r"/|/healthz|/api/openapi\.json|/static/.*"
    r"|(/api)?/[ps]/<token>(/.*)?"
    r"|/lti/.*"
    r"|(/api)?/practice(/.*)?|/stepper|/api/steps"
)
WAYS_IN = {"studio.sign_in.overview", "studio.sign_in.join", "studio.sign_in.enter"}
_FOR_ALL_STAFF = {"studio.sign_in.account", "studio.sign_in.change_account", "studio.sign_in.leave"}
_FOR_ANY_MARKER = {"studio.staff.own_work"}
_FOR_A_MARKER_OF_THE_EXAM = {"instructor.marking.overview"}
# Each names a column, in its address or else in its form.
_FOR_A_MARKER_OF_THE_PART = {
    f"instructor.marking.{name}"
    for name in ("start", "find", "answer", "save", "take_mark_back", "scan", "picture")
}


def is_public() -> bool:
    """Whether this request is no business of the staff's. Every save asks, so it reads nothing."""
    if request.url_rule is None:
        return not request.path.startswith(PREFIX)
    return _PUBLIC_RULE.fullmatch(request.url_rule.rule) is not None


def given_here() -> Given:
    """Return what the marker has of the exam that the address names, which need not exist."""
    if "given" not in g:
        numbers = {exam.name: exam.number for exam in studio().course.shelf().exams}
        with current_course() as course:
            given = given_to(course, current_member())
        g.given = given.get(numbers.get(g.exam_name, 0), Given())
    given_parts: Given = g.given
    return given_parts


def may_open(endpoint: str | None) -> bool:
    """Whether the member may use a route, within this request's exam, for some part at least."""
    if current_member().is_instructor or endpoint in _FOR_ALL_STAFF | _FOR_ANY_MARKER:
        return True
    is_marking = endpoint in _FOR_A_MARKER_OF_THE_EXAM | _FOR_A_MARKER_OF_THE_PART
    return is_marking and bool(given_here().parts)


def may_make_request() -> bool:
    """Whether the member may make this very request."""
    if current_member().is_instructor:
        return True
    # A refused form shows the page that it names as `back`, without another request.
    if not may_open(request.endpoint) or "back" in request.form:
        return False
    if request.endpoint not in _FOR_A_MARKER_OF_THE_PART:
        return True
    column = (request.view_args or {}).get("column", request.form.get("column", ""))
    return given_here().includes(column)


def page_in_studio(address: str) -> str:
    """Return an address if it is the path of one of the studio's pages, or else its first page."""
    home = url_for("studio.home.overview")
    if not address.startswith(home) or not address.isprintable() or "\\" in address:
        return home
    path = unquote(urlsplit(address).path)
    if ".." in path.split("/"):
        return home
    try:
        current_app.url_map.bind("").match(path.removeprefix(request.script_root), "GET")
    except HTTPException:
        return home
    return address


def page_of_form() -> str:
    """Return the path of the page from which this request was sent, if the browser says."""
    _, _, host_and_path = (request.referrer or "").partition("://")
    _, slash, path = host_and_path.partition("/")
    return slash + path
