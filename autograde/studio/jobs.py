"""Pages."""

from flask import Blueprint

pages = Blueprint("jobs", __name__)


@pages.get("/jobs")
def overview() -> str:
    return ""
