"""Pages."""

from flask import Blueprint

pages = Blueprint("starts", __name__)


@pages.get("/new")
def overview() -> str:
    return ""


@pages.get("/bank")
def bank() -> str:
    return ""


@pages.post("/drafts/<draft>/delete")
def delete(draft: str) -> str:
    return ""
