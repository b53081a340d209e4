"""Storing changes to a draft under its lock, and undoing the last rearrangement."""

from collections.abc import Callable
from typing import NamedTuple

from autograde.blueprint.blueprint_text import Location
from autograde.course.drafts import Draft
from autograde.course.editing.arranging import inserted
from autograde.course.editing.contents import Contents
from autograde.course.editing.notes import read_note, write_note
from autograde.course.editing.saving import Applied, Clash, Displaced, Sent, applied, digest
from autograde.course.editing.toml_edits import listed_at
from autograde.errors import CourseError


class Change(NamedTuple):
    """A draft's new text, what was done in words, and the entry to show next."""

    text: str
    done: str
    location: Location
    is_deletion: bool = False


class Undo(NamedTuple):
    """How to take back a `Change` to the entry at `location`. `after` is its text's digest."""

    done: str
    before: str
    after: str
    location: Location
    is_deletion: bool


def order_of(draft: Draft, text: str) -> str:
    """Return a token that stays the same for as long as only forms change the draft.

    While it does, every entry is where it was. Any other change, even by hand, gives a new one.
    """
    version, order = read_note(draft, "order", tuple[str, str]) or ("", "")
    return order if version == digest(text) else digest(text)


def save_form(draft: Draft, sent: Sent) -> Applied:
    """Store what was changed in a form. This may raise `Clash` or `Displaced`."""
    with draft.locked():
        return _save_form(draft, sent)


def _save_form(draft: Draft, sent: Sent) -> Applied:
    contents = _contents(draft)
    order = order_of(draft, contents.text)
    result = applied(contents, order, sent)
    if result.text != contents.text:
        draft.save(result.text)
        write_note(draft, "order", (digest(result.text), order))
    return result


def rearrange(draft: Draft, sent: Sent, change: Callable[[Contents, Location], Change]) -> Change:
    """Store a form, and then a change to its entry, which can be undone."""
    with draft.locked():
        result = _save_form(draft, sent)
        refuse_unsaved(result)
        made = change(Contents(draft, result.text), result.location)
        if made.text != result.text:
            undo = Undo(
                made.done, result.text, digest(made.text), result.location, made.is_deletion
            )
            write_note(draft, "undo", undo)
            draft.save(made.text)
        return made


def refuse_unsaved(result: Applied) -> None:
    """Refuse a form of which some field could not be stored."""
    for name, cause in result.unsaved.items():
        raise CourseError(f"One field was not saved. {cause}", keys=(name,))


def undoable(draft: Draft, text: str) -> Undo | None:
    """Return the last change, if it can be undone. A deletion can be even after edits in forms."""
    undo = read_note(draft, "undo", Undo)
    if undo is None:
        return None
    is_latest = undo.after == digest(text)
    return undo if is_latest or (undo.is_deletion and undo.after == order_of(draft, text)) else None


def undo_last(draft: Draft, after: str) -> Undo:
    """Take back the last change, which must be the one that led to the digest `after`."""
    with draft.locked():
        text = draft.text()
        undo = undoable(draft, text)
        if undo is None or undo.after != after:
            raise CourseError("The draft has been changed since, so that cannot be undone.")
        if undo.after == digest(text):
            draft.save(undo.before)
        else:
            entry = listed_at(undo.before, undo.location[:-1])[int(undo.location[-1])]
            draft.save(inserted(text, undo.location, entry))
        write_note(draft, "undo", None)
        return undo


def save_text(draft: Draft, text: str, version: str | None) -> None:
    """Store a whole text over the one with this digest, or with None over any."""
    with draft.locked():
        stored = draft.text()
        if text == stored:
            return
        if version not in (None, digest(stored)):
            raise Clash("The draft was also changed in another tab, or by someone else.")
        draft.save(text)


def _contents(draft: Draft) -> Contents:
    try:
        return Contents(draft, draft.text())
    except ValueError:
        raise Displaced("The draft's text has been changed, and can no longer be read.") from None
