"""Pages."""

from flask import Blueprint

pages = Blueprint("student_home", __name__)


@pages.get("/s/<token>")
def overview(token: str) -> str:
    return ""
