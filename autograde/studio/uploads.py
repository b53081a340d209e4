"""Letting a form send files. Any other request is held to a small size."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import Flask, current_app, request

from autograde.studio.signed_in import is_browser_of_staff
from autograde.web import staff_pages
from autograde.web.service import MAX_UPLOAD

View = TypeVar("View", bound=Callable[..., Any])

# The server takes no request that is larger.
MAX_REQUEST = 501_000_000
_ROOM_FOR_FIELDS = 100_000


def most_bytes_from(app: Flask, cookies: str) -> int:
    """Return how much of a request the server reads. A stranger gets no more than under `serve`."""
    return MAX_REQUEST if is_browser_of_staff(app, cookies) else MAX_UPLOAD


def takes_files(most_bytes: int) -> Callable[[View], View]:
    """Mark a view whose form may send this many bytes of files."""

    def decorate(view: View) -> View:
        view.__dict__["most_bytes"] = most_bytes + _ROOM_FOR_FIELDS
        return view

    return decorate


def make_room_for_files() -> None:
    """Let this request be as large as its view allows. The guard calls it once staff are known."""
    staff_pages.make_room_for_files()
    view = current_app.view_functions.get(request.endpoint or "")
    if most_bytes := getattr(view, "most_bytes", None):
        request.max_content_length = request.max_form_memory_size = most_bytes
