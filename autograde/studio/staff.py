"""Pages."""

from flask import Blueprint

pages = Blueprint("staff", __name__)


@pages.get("/staff")
def overview() -> str:
    return ""
