"""What each button of the editor does to the entry whose form is open."""

from autograde.blueprint.blueprint_text import Location, Raw
from autograde.course.editing.arranging import appended, deleted, duplicated, moved
from autograde.course.editing.changes import Change
from autograde.course.editing.checks import Checker
from autograde.course.editing.contents import QUESTIONS, Contents, title_of
from autograde.course.editing.outline import can_hold
from autograde.course.editing.pictures import check_room_for_picture, with_picture
from autograde.course.editing.question_form import KEYS_OF_SOURCE
from autograde.course.editing.reshaping import (
    with_inherited,
    with_kind,
    with_source,
    without_recipe,
)
from autograde.errors import CourseError
from autograde.kinds import all_kinds
from autograde.words import listed

# What the list of kinds calls a pool, which no kind can be called.
A_POOL = "(pool)"
_TREES = {
    "generated": "a new tree for each student",
    "given": "a tree of your own",
    "same": "the tree of an earlier question",
}


def act(action: str, contents: Contents, location: Location) -> Change:
    """Return the change that a button asks for. An unknown one, such as Save, changes nothing."""
    text = contents.text
    if not location:
        return Change(text, "Saved the exam's settings.", location)
    name, owner, index = contents.entry(location).name, location[:-1], int(location[-1])
    if action in ("up", "down"):
        step = -1 if action == "up" else 1
        return Change(
            moved(text, location, step), f"Moved {name} {action}.", (*owner, index + step)
        )
    if action == "duplicate":
        return Change(duplicated(text, location), f"Duplicated {name}.", (*owner, index + 1))
    if action == "delete":
        return Change(deleted(text, location), f"Deleted {name}.", _neighbour(location), True)
    if action == "copy-recipe":
        done = f"Copied the bank's question into {name}."
        return Change(without_recipe(contents, location), done, location)
    for source in KEYS_OF_SOURCE:
        if action == source:
            sample = _sample_tree(contents, location) if source == "given" else ""
            done = f"Gave {name} {_TREES[source]}."
            return Change(with_source(contents, location, source, sample), done, location)
    return Change(text, f"Saved {name}.", location)


def add(key: str, kind: str, contents: Contents, location: Location) -> Change:
    """Add a `question` of some kind, or a `part` or a member of the `pool` of an entry."""
    is_question = key == "question"
    is_kind = kind in all_kinds() or (is_question and kind == A_POOL)
    if not is_kind or not (is_question or (key in ("part", "pool") and can_hold(location, key))):
        raise CourseError("That cannot be added here.")
    owner = QUESTIONS if is_question else (*location, key)
    if not is_question and key in contents.entry(location).inherited:
        # A list of its own would take the place of the one from its recipe or its pool.
        contents = Contents(contents.draft, with_inherited(contents, location, key))
    keys: Raw = {"pool": []} if kind == A_POOL else {"kind": kind}
    added = Contents(contents.draft, appended(contents.text, keys, owner))
    entry = added.entries_in(owner)[-1]
    return Change(added.text, f"Added {entry.name}.", entry.location)


def change_kind(kind: str, contents: Contents, location: Location) -> Change:
    """Make an entry one of another kind, and say which of its settings did not suit that."""
    entry = contents.entry(location) if location else None
    if entry is None or entry.is_pool or kind not in all_kinds():
        raise CourseError("That cannot be given this kind.")
    text, gone = with_kind(contents, location, kind)
    done = f"Changed {entry.name} to “{title_of(all_kinds()[kind])}”"
    labels = listed([f"“{label}”" for label in gone]) if gone else ""
    return Change(text, f"{done}, and removed {labels}." if gone else f"{done}.", location)


def add_picture(
    name: str, data: bytes, description: str, contents: Contents, location: Location
) -> Change:
    """Store a picture, and show it under an entry's text. For the settings it is only stored."""
    if location:
        check_room_for_picture(contents, location, description)
    stored = contents.draft.add_picture(name, data)
    text = with_picture(contents, location, stored, description) if location else contents.text
    return Change(text, f"Added the picture {stored}.", location)


def _neighbour(location: Location) -> Location:
    """Return the entry to show once this one is gone."""
    index = int(location[-1])
    if index == 0 and len(location) > 2:
        return location[:-2]
    return (*location[:-1], max(index - 1, 0))


def _sample_tree(contents: Contents, location: Location) -> str:
    """Return a tree that the question has had in a check, which is sure to suit its kind."""
    verdict = Checker(contents).of_question(int(location[1]))
    return verdict.tree if verdict and len(location) == 2 else ""
