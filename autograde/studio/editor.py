"""Pages."""

from flask import Blueprint

pages = Blueprint("editor", __name__)


@pages.get("/drafts/<draft>")
def overview(draft: str) -> str:
    return ""
