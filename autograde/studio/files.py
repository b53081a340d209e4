"""Pages."""

from flask import Blueprint

pages = Blueprint("files", __name__)


@pages.get("/exams/<exam>/files")
def overview() -> str:
    return ""
