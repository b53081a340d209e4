"""The editor's Text view: a draft's blueprint as TOML, to edit or to download."""

from flask import Blueprint, g, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from autograde.blueprint.blueprint_text import MAX_BYTES
from autograde.course.drafts import BLUEPRINT
from autograde.course.editing.changes import save_text
from autograde.course.editing.saving import Clash, digest
from autograde.course.editing.text_faults import fault_in_text
from autograde.errors import CourseError
from autograde.studio.service import draft_named
from autograde.studio.uploads import takes_files
from autograde.web.changes import record
from autograde.web.forms import Outcome, acting

# A form may write each byte as three characters, and a line's end as six.
_MOST_FORM_BYTES = 4 * MAX_BYTES


def add_routes(pages: Blueprint) -> None:
    """Add the view's routes to the editor's."""
    pages.get("/drafts/<draft>/text")(text)
    pages.post("/drafts/<draft>/text")(store_text)
    pages.post("/drafts/<draft>/text/save")(autosave_text)
    pages.get(f"/drafts/<draft>/{BLUEPRINT}")(download)


def text(draft: str) -> str:
    """Show the text with its first fault, or what was typed if that has just been refused."""
    found = draft_named(draft)
    stored, is_sent_back = found.text(), "toml" in request.form
    return render_template(
        "studio/editor_text.html",
        draft=found,
        title=found.heading(),
        stored=stored,
        text=_typed() if is_sent_back else stored,
        seen=request.form.get("seen", "") if is_sent_back else digest(stored),
        fault=None if is_sent_back else fault_in_text(found, stored),
        is_clash=g.get("is_clash", False),
        is_sent_back=is_sent_back,
    )


@takes_files(_MOST_FORM_BYTES)
@acting("studio.editor.text")
def store_text(draft: str) -> Outcome:
    """Store the text, unless the stored one is preferred after a clash."""
    prefers = request.form.get("prefers")
    if prefers == "theirs":
        return Outcome("Kept the saved text.")
    try:
        save_text(draft_named(draft), _typed(), None if prefers else request.form["seen"])
    except Clash:
        g.is_clash = True
        raise
    return Outcome("Saved the draft's text.")


@takes_files(_MOST_FORM_BYTES)
def autosave_text(draft: str) -> ResponseReturnValue:
    """Store the text as it is typed."""
    found, typed = draft_named(draft), _typed()
    try:
        save_text(found, typed, request.form["seen"])
    except CourseError as error:
        return {"error": error.message}, 409 if isinstance(error, Clash) else 400
    record(f"Edited the draft “{found.heading()}”.")
    return {"seen": digest(typed), "unsaved": {}, "reopen": ""}


def download(draft: str) -> Response:
    """Send the blueprint as a file."""
    headers = {"Content-Disposition": f"attachment; filename={BLUEPRINT}"}
    return Response(draft_named(draft).text(), content_type="application/toml", headers=headers)


def _typed() -> str:
    return request.form["toml"].replace("\r\n", "\n").replace("\r", "\n")
