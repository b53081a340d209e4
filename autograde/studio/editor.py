"""The draft editor: an outline, the form of one question, and its preview."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import msgspec
from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from autograde.blueprint.blueprint_text import Location
from autograde.course.editing import actions
from autograde.course.editing.changes import (
    Change,
    order_of,
    rearrange,
    refuse_unsaved,
    save_form,
    undo_last,
    undoable,
)
from autograde.course.editing.checks import Checker
from autograde.course.editing.contents import Contents
from autograde.course.editing.fault_words import Placed
from autograde.course.editing.outline import can_hold, kinds_on_offer, outline_of
from autograde.course.editing.question_form import TREE, sources_for
from autograde.course.editing.saving import Clash, Displaced, present_location
from autograde.course.editing.shown_form import ShownForm, as_words, shown_form
from autograde.errors import CourseError
from autograde.markup.pictures import MOST_BYTES
from autograde.studio import editor_text
from autograde.studio.editor_addresses import editor_url, named_location, query_for, sent_form
from autograde.studio.service import draft_named
from autograde.studio.uploads import takes_files
from autograde.web.changes import record
from autograde.web.forms import Outcome, acting
from autograde.web.remedies import for_page

PAGE = "studio.editor.overview"
# Far above what the limits on a question's texts allow in one form.
_MOST_FORM_BYTES = 3_000_000

pages = Blueprint("editor", __name__)
editor_text.add_routes(pages)


@pages.get("/drafts/<draft>")
def overview(draft: str) -> Response | str:
    """Show a form. Only with `check` does the page wait for what has not been checked yet."""
    found = draft_named(draft)
    try:
        contents = Contents(found, found.text())
    except ValueError:
        if "seen" in request.form:
            return editor_text.text(draft)
        return redirect(url_for("studio.editor.text", draft=draft))
    order = order_of(found, contents.text)
    location, is_senders = _location_to_show(contents, order)
    checker, position = Checker(contents, for_page), int(location[1]) if location else None
    if "check" in request.args:
        checker.check(position)
    verdict = checker.of_settings() if position is None else checker.of_question(position)
    form = shown_form(contents, order, location, verdict)
    about = _about_the_entry(contents, location)
    if about["adding"]:
        # The page then has none of the fields, and must not seem to have emptied them.
        form.seen.fields.clear()
    elif "seen" in request.form:
        _put_back_typing(form, is_senders=is_senders)
    return render_template(
        "studio/editor.html",
        draft=found,
        title=found.heading(),
        position=position,
        form=form,
        seen=msgspec.json.encode(form.seen).decode(),
        outline=outline_of(contents, checker),
        undo=undoable(found, contents.text),
        link=lambda location, page="overview", **query: editor_url(page, draft, location, **query),
        as_words=as_words,
        most_picture_bytes=MOST_BYTES,
        **about,
    )


def _location_to_show(contents: Contents, order: str) -> tuple[Location, bool]:
    """Return the nearest entry to the one that is named, and whether a sent form is its own."""
    if "seen" in request.form:
        try:
            return present_location(contents, order, sent_form()), True
        except Displaced:
            pass
    location = named_location()
    while not contents.has(location):
        location = location[:-2]
    return location, False


def _put_back_typing(form: ShownForm, *, is_senders: bool) -> None:
    if not is_senders:
        form.strand(sent_form())
        return
    form.keep(sent_form())
    if (refused := g.get("refused")) and refused.keys:
        form.fault = Placed(str(refused.keys[0]), refused.message)


def _about_the_entry(contents: Contents, location: Location) -> dict[str, Any]:
    """Return what the page needs to know of the entry, and of anything that is being added."""
    entry = contents.entry(location) if location else None
    adding = request.args.get("add", "" if contents.questions or request.args else "question")
    is_possible = {
        "question": True,
        "part": can_hold(location, "part"),
        "pool": can_hold(location, "pool"),
        "kind": entry is not None and not entry.is_pool,
    }
    if not is_possible.get(adding):
        adding = ""
    refused = g.get("refused")
    return {
        "entry": entry,
        "sources": sources_for(contents, entry) if entry else [],
        "tree_group": TREE,
        "recipe": contents.recipe(entry.own.get("recipe")) if entry else None,
        "can_have_parts": can_hold(location, "part"),
        "adding": adding,
        "kinds": kinds_on_offer(
            for_a_part=adding == "part" or (adding == "kind" and "part" in location)
        ),
        "a_pool": actions.A_POOL,
        "clash": refused if isinstance(refused, Clash) else None,
    }


@pages.post("/drafts/<draft>/save")
@takes_files(_MOST_FORM_BYTES)
def autosave(draft: str) -> ResponseReturnValue:
    """Store a form as it is typed. If that needs a person's decision, the script sends it anew."""
    found, sent = draft_named(draft), sent_form()
    try:
        result = save_form(found, sent)
    except CourseError as error:
        return {"error": error.message}, 409 if isinstance(error, Clash | Displaced) else 400
    record(f"Edited the draft “{found.heading()}”.")
    is_rearranged = order_of(found, result.text) != sent.seen.order
    return {
        "seen": msgspec.json.encode(result.seen).decode(),
        "unsaved": result.unsaved,
        "reopen": editor_url("overview", draft, result.location) if is_rearranged else "",
    }


@pages.post("/drafts/<draft>")
@takes_files(_MOST_FORM_BYTES)
@acting(PAGE)
def act(draft: str) -> Outcome:
    """Store a form, and do what its button says."""
    action = request.form.get("action", "")
    if action.startswith("undo:"):
        return _undo(draft, action.removeprefix("undo:"))
    if "kind" in request.form:
        key, kind = request.form.get("add", ""), request.form["kind"]
        if key == "kind":
            return _change(draft, partial(actions.change_kind, kind))
        return _change(draft, partial(actions.add, key, kind))
    is_move = action in ("up", "down")
    query = {"moved": action} if is_move else {} if action else {"check": "1"}
    return _change(draft, partial(actions.act, action), query)


@pages.post("/drafts/<draft>/pictures")
@takes_files(MOST_BYTES)
@acting(PAGE)
def add_picture(draft: str) -> Outcome:
    """Store a form, and add the picture that comes with it."""
    file, description = request.files.get("picture"), request.form.get("description", "")
    if file is None or not file.filename:
        raise CourseError("Choose a picture first.")
    return _change(draft, partial(actions.add_picture, file.filename, file.read(), description))


def _change(
    draft: str, change: Callable[[Contents, Location], Change], query: dict[str, str] | None = None
) -> Outcome:
    with _noting_refusal():
        made = rearrange(draft_named(draft), sent_form(), change)
    return Outcome(made.done, query=query_for(made.location) | (query or {}))


@contextmanager
def _noting_refusal() -> Iterator[None]:
    """Leave a refusal for the page, which needs more of it than its message."""
    try:
        yield
    except CourseError as error:
        g.refused = error
        raise


def _undo(draft: str, after: str) -> Outcome:
    found = draft_named(draft)
    with _noting_refusal():
        refuse_unsaved(save_form(found, sent_form()))
    undone = undo_last(found, after)
    return Outcome(f"Undone: {undone.done}", query=query_for(undone.location))
