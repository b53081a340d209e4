"""Pages."""

from flask import Blueprint

pages = Blueprint("issuing", __name__)


@pages.get("/drafts/<draft>/issue")
def overview(draft: str) -> str:
    return ""
