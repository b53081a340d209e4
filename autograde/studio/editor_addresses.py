"""The editor's addresses, and reading the form that a request to one of them sends."""

from typing import get_args

import msgspec
from flask import abort, request, url_for

from autograde.blueprint.blueprint_text import Location
from autograde.course.editing.saving import Preference, Seen, Sent, rows_typed

# Each list of a blueprint, with the name under which an address gives a number in it, from 1.
_NAMES = {"question": "question", "pool": "alternative", "part": "part"}


def query_for(location: Location) -> dict[str, str]:
    """Return the query that names an entry, or the exam's settings for ()."""
    steps = zip(location[::2], location[1::2], strict=True)
    return {_NAMES[str(key)]: str(int(index) + 1) for key, index in steps} or {"settings": "1"}


def editor_url(page: str, draft: str, location: Location, **query: str) -> str:
    """Return the address of one of the editor's pages, for the entry at a location."""
    values = {"draft": draft} | query_for(location) | query
    return url_for(f"studio.editor.{page}", **values)  # type: ignore[arg-type]


def named_location() -> Location:
    """Return the location that this request's address names. By default it is Question 1."""
    if "settings" in request.args:
        return ()
    location: Location = ()
    for key, name in _NAMES.items():
        if number := request.args.get(name, 0, int) or int(key == "question"):
            location = (*location, key, number - 1)
    return location


def sent_form() -> Sent:
    """Return the form that this request sends."""
    try:
        seen = msgspec.json.decode(request.form.get("seen", ""), type=Seen)
    except msgspec.DecodeError:
        abort(400, "That form was not complete. Open the page again.")
    preferences = get_args(Preference)
    prefers = next((each for each in preferences if each == request.form.get("prefers")), None)
    return Sent(named_location(), seen, rows_typed(request.form), prefers)
