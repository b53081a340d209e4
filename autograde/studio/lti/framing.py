"""Letting a platform show a page in a frame of its own.

The students' routes may not be framed. So they are served again under a prefix for each platform,
where that platform alone may frame them.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Blueprint, request
from flask.blueprints import BlueprintSetupState
from werkzeug.wrappers import Response

from autograde.errors import AutogradeError
from autograde.lti.platforms import Platform, platform_numbered
from autograde.studio.service import current_course
from autograde.web.addresses import frame_prefix, framed
from autograde.web.app import POLICY

# In the WSGI environment: the number of the platform under whose prefix the request is.
_PLATFORM = "autograde.platform"

public = Blueprint("framing", __name__)


def framed_by(response: Response, origins: Sequence[str]) -> Response:
    """Let pages of these origins, and no others, frame a response."""
    return _allowing(response, "frame-ancestors", origins)


def posting_to(response: Response, origins: Sequence[str]) -> Response:
    """Let a response's forms be sent to these origins, and nowhere else."""
    return _allowing(response, "form-action", origins)


def _allowing(response: Response, directive: str, origins: Sequence[str]) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.content_security_policy[directive] = " ".join(origins) or "'none'"
    return response


def under_prefix(platform: Platform, address: str) -> str:
    """Return the address of a student's route, as `url_for` gave it, for a platform's frame."""
    root = request.script_root
    return root + frame_prefix(platform.number) + address.removeprefix(root)


def _with_prefixes(application: WSGIApplication) -> WSGIApplication:
    """Move a platform's prefix into the application's root, so that every address keeps it."""

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if found := framed("/" + environ.get("PATH_INFO", "").lstrip("/")):
            environ["SCRIPT_NAME"] = environ.get("SCRIPT_NAME", "") + found.prefix
            environ["PATH_INFO"], environ[_PLATFORM] = found.path, found.platform
        return application(environ, start_response)

    return answer


@public.record_once
def _serve_prefixes(state: BlueprintSetupState) -> None:
    state.app.wsgi_app = _with_prefixes(state.app.wsgi_app)  # type: ignore[attr-defined]


@public.after_app_request
def _allow_frame(response: Response) -> Response:
    """Let the prefix's platform frame a page. Nothing else is framed, so a save looks nothing up.

    A paper that is open when its platform is removed can therefore still save.
    """
    if _PLATFORM in request.environ and response.mimetype == "text/html":
        with suppress(AutogradeError), current_course() as course:
            if platform := platform_numbered(course, request.environ[_PLATFORM]):
                framed_by(response, platform.origins)
    return response
