"""Changes to several keys of one entry: its tree's source, its recipe, or a picture."""

from autograde.authoring.descriptions import Source
from autograde.blueprint import schema
from autograde.blueprint.blueprint_text import Location
from autograde.course.editing.contents import Contents, Entry
from autograde.course.editing.declared import keys_of
from autograde.course.editing.question_form import KEYS_OF_SOURCE, shared_trees, sources_for
from autograde.course.editing.toml_edits import Listed, with_list, with_value
from autograde.course.editing.toml_values import value_at
from autograde.errors import CourseError
from autograde.markup.text import Markdown, source_of

_FIRST_TREE = "[[3,12,8],[2,4,6],[14,5,2]]"


def with_source(contents: Contents, location: Location, source: Source, sample: str) -> str:
    """Return the text with an entry's tree from this source. One's own starts as the `sample`."""
    entry = contents.entry(location)
    if entry.kind is None or source not in sources_for(contents, entry):
        raise CourseError("This question cannot take its tree from there.")
    if source == entry.source:
        return contents.text
    own_keys = keys_of(entry.kind.options)
    unsuitable = {key for keys in KEYS_OF_SOURCE.values() for key in keys}
    unsuitable -= {*KEYS_OF_SOURCE[source], *own_keys}
    unsuitable |= {name for name, key in own_keys.items() if key.hints.source not in (None, source)}
    if source == "given":
        # A tree that is drawn by hand seldom sets them, and cannot have their rates.
        unsuitable |= set(schema.TRAP_KEYS)
    if unsuitable & entry.inherited.keys():
        contents = Contents(contents.draft, without_recipe(contents, location))
    if {"tree", "same-tree"} & unsuitable & contents.entry(location).inherited.keys():
        raise CourseError("This tree comes from the pool. Change it there.")
    text = _as_table(contents, location)
    for key in sorted(unsuitable & contents.entry(location).own.keys()):
        text = with_value(text, (*location, key), None)
    if source == "given":
        return with_value(text, (*location, "tree"), sample or _FIRST_TREE)
    if source == "same":
        *_, nearest = shared_trees(contents, entry)
        return with_value(text, (*location, "same-tree"), nearest)
    return text


def without_recipe(contents: Contents, location: Location) -> str:
    """Return the text with an entry's recipe written out in it, so that it means the same."""
    entry = contents.entry(location)
    recipe = contents.recipe(entry.own.get("recipe"))
    if recipe is None:
        return contents.text
    text = with_value(_as_table(contents, location), (*location, "recipe"), None)
    for key, value in entry.inherited.items():
        is_needed = key in (*recipe, "markup") and key not in ("summary", "difficulty")
        if key in entry.own or not is_needed:
            continue
        if key in ("pool", "part") and all(isinstance(each, dict) for each in value):
            text = with_list(text, (*location, key), list(map(Listed, value)))
        else:
            text = with_value(text, (*location, key), value)
    return text


def with_picture(contents: Contents, location: Location, name: str, description: str) -> str:
    """Return the text with a picture under an entry's text, which then is Markdown."""
    entry = contents.entry(location)
    words = str(entry.keys["text"]).rstrip()
    text = _as_table(contents, location)
    if _markup_of(contents, entry) != "markdown":
        words = source_of(Markdown.of_plain(words))
    alternative = source_of(Markdown.of_plain(" ".join(description.split())))
    text = with_value(text, (*location, "text"), f"{words}\n\n![{alternative}]({name})")
    changed = Contents(contents.draft, text)
    if _markup_of(changed, changed.entry(location)) == "markdown":
        return text
    return with_value(text, (*location, "markup"), "markdown")


def _markup_of(contents: Contents, entry: Entry) -> object:
    if "markup" not in entry.keys and entry.location[-2] == "part":
        return _markup_of(contents, contents.entry(entry.location[:-2]))
    return entry.keys.get("markup", contents.data.get("markup"))


def _as_table(contents: Contents, location: Location) -> str:
    """Return the text with an entry as a table, where it was just a recipe's name."""
    written = value_at(contents.data, location)
    if isinstance(written, str):
        return with_value(contents.text, location, {"recipe": written})
    return contents.text
