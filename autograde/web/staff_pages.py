"""The blueprint of an exam's staff pages.

It has no address and no guard of its own. `serve` and the studio each give it theirs.
"""

from flask import Blueprint, request

from autograde.web.service import MAX_UPLOAD

_ENDPOINTS_WITH_FILES = ("instructor.upload", "instructor.download")

pages = Blueprint("instructor", __name__)


def make_room_for_files() -> None:
    """Let this request be as large as its files may be. A guard calls it once staff are known."""
    if request.endpoint in _ENDPOINTS_WITH_FILES:
        request.max_content_length = MAX_UPLOAD


def full_endpoint(name: str) -> str:
    """Return the endpoint that a form names. An exam's pages go without their blueprint's name."""
    return name if name.startswith("studio.") else f"instructor.{name}"
