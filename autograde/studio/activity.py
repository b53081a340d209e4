"""Pages."""

from flask import Blueprint

pages = Blueprint("activity", __name__)


@pages.get("/activity")
def overview() -> str:
    return ""
