"""What the pages of a launch share: their frame, their language, and how they refuse."""

from contextlib import suppress

from flask import Blueprint, g, render_template
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from autograde.course.store import Course
from autograde.errors import AutogradeError
from autograde.language import speaking
from autograde.lti.exchange import PlatformError
from autograde.lti.messages import Launch, LaunchRefused
from autograde.lti.platforms import platforms_of
from autograde.lti.tickets import TICKET_SECONDS, launch_with
from autograde.lti.tool import Tool
from autograde.studio.lti.framing import framed_by
from autograde.studio.service import current_course, studio
from autograde.studio.student_home import shared_language
from autograde.studio.student_links import address_of


def launch_routes(name: str) -> Blueprint:
    """Return a blueprint whose pages may be framed by `g.platform`, once a view has set that."""
    routes = Blueprint(name, __name__)
    routes.after_request(_allow_frame)
    routes.register_error_handler(LaunchRefused, _refuse)
    routes.register_error_handler(PlatformError, _blame_platform)
    return routes


def launch_url(course: Course) -> str:
    """Return the address to which platforms post their launches."""
    return Tool(address_of(course)).launch_url


def launch_of(course: Course, ticket: str) -> Launch:
    """Return the launch that an address's ticket stands for."""
    if (launch := launch_with(course, ticket)) is None:
        raise LaunchRefused(
            f"The launch is over {TICKET_SECONDS // 60} minutes old, or is no longer approved."
        )
    g.platform = launch.platform
    return launch


def notice(kind: str, status: int, **values: object) -> ResponseReturnValue:
    """Return the page that tells someone, who may be a student, why a launch stops here."""
    with speaking(shared_language(studio().course.shelf().exams)):
        return render_template("lti/notice.html", kind=kind, **values), status


def _refuse(refusal: LaunchRefused) -> ResponseReturnValue:
    return notice("refused", 400, cause=refusal.cause)


def _blame_platform(error: PlatformError) -> ResponseReturnValue:
    return notice("refused", 503 if error.is_temporary else 400, cause=error.message)


def _allow_frame(response: Response) -> Response:
    """A refusal that comes before the platform is known may be framed by any approved one."""
    if "platform" in g:
        return framed_by(response, g.platform.origins)
    with suppress(AutogradeError), current_course() as course:
        framed_by(
            response, sorted({each for known in platforms_of(course) for each in known.origins})
        )
    return response
