"""Pages."""

from flask import Blueprint

pages = Blueprint("term", __name__)


@pages.get("/term")
def overview() -> str:
    return ""
