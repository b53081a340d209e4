"""Pages."""

from flask import Blueprint

pages = Blueprint("roster", __name__)


@pages.get("/students")
def overview() -> str:
    return ""
