"""Pages."""

from flask import Blueprint

pages = Blueprint("starts", __name__)


@pages.get("/new")
def overview() -> str:
    return ""
