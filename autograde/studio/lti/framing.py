"""Letting a platform show a page in a frame of its own."""

from collections.abc import Sequence

from werkzeug.wrappers import Response

from autograde.web.app import POLICY


def framed_by(response: Response, origins: Sequence[str]) -> Response:
    """Let pages of these origins, and no others, frame a response."""
    policy = POLICY.replace("frame-ancestors 'none'", f"frame-ancestors {' '.join(origins)}")
    response.headers["Content-Security-Policy"] = policy if origins else POLICY
    return response
