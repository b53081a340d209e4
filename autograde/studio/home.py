"""The course's first page: its drafts and exams."""

from flask import Blueprint, render_template

from autograde.course.drafts import drafts_of
from autograde.studio.service import studio

pages = Blueprint("home", __name__)


@pages.get("/")
def overview() -> str:
    """List the drafts and the exams."""
    shelf, drafts = studio().course.shelf(), drafts_of(studio().folder)
    return render_template("studio/home.html", shelf=shelf, drafts=drafts)
