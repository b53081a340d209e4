"""Changes to several keys of one entry: its kind, its tree's source, or its recipe."""

from dataclasses import replace
from typing import Any

from autograde.authoring.descriptions import Source
from autograde.blueprint import schema
from autograde.blueprint.blueprint_text import Location
from autograde.course.editing.contents import INNER_LISTS, Contents, Entry
from autograde.course.editing.controls import CannotShow
from autograde.course.editing.declared import in_words, keys_of
from autograde.course.editing.fields import Field, fields_in
from autograde.course.editing.question_form import (
    KEYS_OF_SOURCE,
    question_form,
    shared_trees,
    sources_for,
)
from autograde.course.editing.tick_lists import Traps, rates_in
from autograde.course.editing.toml_edits import Listed, with_list, with_value
from autograde.course.editing.toml_values import value_at
from autograde.errors import CourseError
from autograde.kinds import find_kind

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
    text = as_table(contents, location)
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
    text = with_value(as_table(contents, location), (*location, "recipe"), None)
    for key, value in entry.inherited.items():
        is_needed = key in (*recipe, "markup") and key not in ("summary", "difficulty")
        if is_needed and key not in entry.own:
            text = _with_key(text, location, key, value)
    return text


def with_kind(contents: Contents, location: Location, name: str) -> tuple[str, list[str]]:
    """Return the text with an entry of another kind, and the labels of the settings that went."""
    if contents.entry(location).kind == find_kind(name):
        return contents.text, []
    contents = Contents(contents.draft, without_recipe(contents, location))
    entry = contents.entry(location)
    suitable = _keys_that_suit(contents, entry, name)
    text = with_value(contents.text, (*location, "kind"), name)
    gone = [key for key in entry.own if key not in suitable]
    for key in gone:
        text = with_value(text, (*location, key), None)
    labels = {key: each.label for key, each in fields_in(question_form(contents, entry)).items()}
    return text, [labels.get(key, in_words(key)) for key in gone]


def _keys_that_suit(contents: Contents, entry: Entry, kind: str) -> set[str]:
    """Return those of an entry's keys that the form of another kind would take as they are."""
    bare = replace(entry, own={"kind": kind})
    if entry.source in sources_for(contents, bare):
        trees = {key: entry.own[key] for key in ("tree", "same-tree") if key in entry.own}
        bare = replace(bare, own=bare.own | trees)
    suitable = set(schema.KEYS_WITHOUT_A_TREE) - {"ask"}
    # The search and the parts make the kind what it is, so they start afresh.
    for key, field in fields_in(question_form(contents, bare)).items():
        if key in entry.own and key not in ("algorithm", "ask") and _takes(field, entry.own[key]):
            suitable.add(key)
    if "traps" in suitable and "high-leaf" in rates_in(entry.own["traps"]):
        suitable |= {"high-leaves", "margin"}
    return suitable


def _takes(field: Field, value: object) -> bool:
    try:
        field.control.show(value)
    except CannotShow:
        return False
    if isinstance(field.control, Traps):
        return all(field.control.offers[trap].applies for trap in rates_in(value))
    return field.applies


def with_inherited(contents: Contents, location: Location, key: str) -> str:
    """Return the text with the `part` or `pool` that an entry inherits written out in it."""
    contents = Contents(contents.draft, without_recipe(contents, location))
    entry = contents.entry(location)
    if key in entry.own or key not in entry.inherited:
        return contents.text
    return _with_key(contents.text, location, key, entry.inherited[key])


def _with_key(text: str, location: Location, key: str, value: Any) -> str:
    is_list = key in INNER_LISTS and isinstance(value, list)
    if is_list and all(isinstance(each, dict) for each in value):
        return with_list(text, (*location, key), list(map(Listed, value)))
    return with_value(text, (*location, key), value)


def as_table(contents: Contents, location: Location) -> str:
    """Return the text with an entry as a table, where it was just a recipe's name."""
    written = value_at(contents.data, location)
    if isinstance(written, str):
        return with_value(contents.text, location, {"recipe": written})
    return contents.text
