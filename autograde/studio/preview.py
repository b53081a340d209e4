"""Pages."""

from flask import Blueprint

pages = Blueprint("preview", __name__)


@pages.get("/drafts/<draft>/preview")
def overview(draft: str) -> str:
    return ""


@pages.get("/drafts/<draft>/audit")
def audit(draft: str) -> str:
    return ""
