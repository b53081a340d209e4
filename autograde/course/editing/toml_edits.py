"""Changing one key, or one list of tables, of a TOML text, and leaving all else as it is.

Each result is parsed and compared with what was meant, so an odd layout cannot change a meaning.
"""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from autograde.blueprint.blueprint_text import Location, Raw
from autograde.course.editing.toml_layout import (
    Layout,
    Section,
    Statement,
    comments_in,
    is_within,
    layout_of,
)
from autograde.course.editing.toml_values import (
    canonical,
    parsed,
    parsed_value,
    rewritten,
    spelt,
    value_at,
    written,
    written_key,
)
from autograde.errors import CourseError

_TOO_ODD = "The forms cannot make this change to the draft as it is written. Make it under Text."


class Listed(NamedTuple):
    """An entry of a list of tables. `text` has its headings, keys and comments, if it has any."""

    value: Any
    text: str = ""


def with_value(text: str, location: Location, value: Any) -> str:
    """Return the text with this value at a location. None removes the key."""
    old = parsed(text)
    location = _as_spelt(old, location)
    if canonical(value_at(old, location)) == canonical(value):
        return text
    layout = layout_of(text)
    _put(layout, old, location, value)
    return _checked(layout, _changed(old, location, value))


def listed_at(text: str, location: Location) -> list[Listed]:
    """Return the entries of the list at a location."""
    values, layout = value_at(parsed(text), location), layout_of(text)
    entries = []
    for index, value in enumerate(values if isinstance(values, list) else []):
        sections = layout.under((*location, index))
        own_text = "".join(map(str, sections)).removeprefix(sections[0].gap) if sections else ""
        entries.append(Listed(value, own_text))
    return entries


def with_list(text: str, location: Location, entries: list[Listed]) -> str:
    """Return the text with just these entries in the list at a location."""
    values = [entry.value for entry in entries]
    is_inline = value_at(parsed(text), location) and not layout_of(text).under(location)
    if is_inline or not layout_of(text).under(location[:-1]):
        return with_value(text, location, values or None)
    if value_at(parsed(text), location) == []:
        text = with_value(text, location, None)
    layout = layout_of(text)
    old = layout.under(location)
    gaps = [section.gap for section in old if len(section.location) == len(location) + 1]
    gaps += ["\n" if text else ""] + ["\n"] * len(entries)
    places = [section.location for section in layout.sections]
    last_of_owner = places.index(layout.under(location[:-1])[-1].location)
    place = places.index(old[0].location) if old else last_of_owner + 1
    layout.drop(location)
    layout.sections[place:place] = [
        Section(location, gap, entry.text or _new_table(location, entry.value))
        for gap, entry in zip(gaps, entries, strict=False)
    ]
    return _checked(layout, _changed(parsed(text), location, values or None))


def _new_table(location: Location, keys: Raw) -> str:
    heading = ".".join(step for step in location if isinstance(step, str))
    lines = [f"{written_key(key)} = {written(value)}\n" for key, value in keys.items()]
    return f"[[{heading}]]\n" + "".join(lines)


def _as_spelt(data: Raw, location: Location) -> Location:
    steps: Location = ()
    for step in location:
        table = value_at(data, steps)
        is_key = isinstance(step, str) and isinstance(table, dict)
        steps = (*steps, spelt(table, str(step)) if is_key else step)
    return steps


def _changed(old: Any, location: Location, value: Any) -> Any:
    """Return a copy of some data with this value at a location."""
    if not location:
        return value
    step, rest = location[0], location[1:]
    if isinstance(step, int):
        return [*old[:step], _changed(old[step], rest, value), *old[step + 1 :]]
    if not isinstance(old, dict | None):
        raise CourseError(_TOO_ODD)
    table = dict(old or {})
    table[step] = _changed(table.get(step), rest, value)
    return {key: each for key, each in table.items() if each is not None}


def _checked(layout: Layout, meant: Raw) -> str:
    text = str(layout)
    with suppress(ValueError):
        if _meaning(parsed(text)) == _meaning(meant):
            return text
    raise CourseError(_TOO_ODD)


def _meaning(data: Raw) -> str:
    return json.dumps(data, sort_keys=True, default=str)


def _put(layout: Layout, data: Raw, location: Location, value: Any) -> None:
    for section in layout.sections:
        for statement in section.statements:
            place = (*section.location, *statement.keys)
            if statement.value and is_within(location, place):
                new = _changed(parsed_value(statement.value), location[len(place) :], value)
                if new is None:
                    _remove(section, statement)
                else:
                    statement.value = rewritten(statement.value, new)
                return
    old = value_at(data, location)
    if isinstance(old, dict) and isinstance(value, dict) and value:
        _put_each(layout, data, location, value)
        return
    _drop_all_but_comments(layout, location)
    for section in layout.sections:
        for statement in list(section.statements):
            if statement.value and is_within((*section.location, *statement.keys), location):
                _remove(section, statement)
    if value is not None:
        _add(layout, location, value)


def _drop_all_but_comments(layout: Layout, location: Location) -> None:
    """Remove the tables at a location. Their comments go to the end of the table before."""
    kept = layout.sections[0]
    for section in layout.sections:
        if is_within(section.location, location):
            kept.below += comments_in(str(section))
        else:
            kept = section
    layout.drop(location)


def _put_each(layout: Layout, data: Raw, location: Location, table: Raw) -> None:
    """Change a table that has a heading or dotted keys, key by key, and keep it in order."""
    old = value_at(data, location)
    for key in table | old:
        if canonical(old.get(key)) != canonical(table.get(key)):
            _put(layout, data, (*location, key), table.get(key))
    order = {key: number for number, key in enumerate(table)}
    for section in layout.under(location):
        if section.location == location:
            section.statements.sort(key=lambda each: order.get(each.keys[0], len(order)))


def _remove(section: Section, statement: Statement) -> None:
    """Remove a key, and keep its comments. One on its line waits there for the key's return."""
    place = section.statements.index(statement)
    statement.above += comments_in(statement.value)
    if "#" in statement.ending:
        statement.value = ""
        return
    del section.statements[place]
    if place < len(section.statements):
        section.statements[place].above = statement.above + section.statements[place].above
    else:
        section.below = statement.above + section.below


def _add(layout: Layout, location: Location, value: Any) -> None:
    homes = [each for each in layout.sections if is_within(location, each.location)]
    section = max(homes, key=lambda each: len(each.location))
    keys = tuple(map(str, location[len(section.location) :]))
    is_dotted = any(each.value and each.keys[0] == keys[0] for each in section.statements)
    if len(keys) > 1 and not is_dotted:
        if section.location:
            keys, value = keys[:1], _changed({}, keys[1:], value)
        else:
            section, keys = _new_section(layout, keys[0]), keys[1:]
    for statement in section.statements:
        if statement.keys == keys:
            statement.value = written(value)
            return
    start = ".".join(map(written_key, keys)) + " = "
    new = Statement(keys, start, written(value))
    if not (section.heading or section.statements):
        # The file's opening comments stay at its top, and its first heading stands apart.
        new.above, section.below = section.below, ""
        for first in layout.sections[1:2]:
            first.gap = first.gap or "\n"
    section.statements.append(new)


def _new_section(layout: Layout, name: str) -> Section:
    """Add a table of the exam's, before the questions."""
    section = Section((name,), "\n", f"[{written_key(name)}]\n")
    starts = [each.location[:1] for each in layout.sections] + [("question",)]
    place = starts.index(("question",))
    layout.sections.insert(place, section)
    for following in layout.sections[place + 1 : place + 2]:
        following.gap = following.gap or "\n"
    return section
