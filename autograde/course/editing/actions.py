"""What each button of the editor does to the entry whose form is open."""

from autograde.blueprint.blueprint_text import Location, Raw
from autograde.course.editing.arranging import appended, deleted, duplicated, moved
from autograde.course.editing.changes import Change
from autograde.course.editing.checks import Checker
from autograde.course.editing.contents import QUESTIONS, Contents
from autograde.course.editing.outline import can_hold
from autograde.course.editing.question_form import KEYS_OF_SOURCE
from autograde.course.editing.reshaping import with_picture, with_source, without_recipe
from autograde.errors import CourseError
from autograde.kinds import all_kinds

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
        # A list of its own would take the place of the one that the recipe has.
        contents = Contents(contents.draft, without_recipe(contents, location))
    keys: Raw = {"pool": []} if kind == A_POOL else {"kind": kind}
    added = Contents(contents.draft, appended(contents.text, keys, owner))
    entry = added.entries_in(owner)[-1]
    return Change(added.text, f"Added {entry.name}.", entry.location)


def add_picture(
    name: str, data: bytes, description: str, contents: Contents, location: Location
) -> Change:
    """Store a picture, and show it under an entry's text. For the settings it is only stored."""
    if location and not str(contents.entry(location).keys.get("text", "")).strip():
        raise CourseError("Write the question's text first. The picture goes under it.")
    if location and not description.strip():
        raise CourseError("Say what the picture shows, for students who cannot see it.")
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
