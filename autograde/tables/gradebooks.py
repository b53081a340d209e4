"""Marks as each learning system's gradebook imports them."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from autograde.errors import TableError
from autograde.remedies import Message, Remedy
from autograde.tables import vocabulary
from autograde.tables.vocabulary import column_headed, is_among

_NUMBERS = (
    *vocabulary.SYSTEM_NUMBERS,
    *vocabulary.STUDENT_NUMBERS,
    *vocabulary.PLAIN_ID,
    *vocabulary.STUDENT,
)
_CANVAS_LOGIN = ("sis login id",)
_LOGINS = (*_CANVAS_LOGIN, "username", "user name", *vocabulary.LOGINS)
_EMAILS = ("email address", *vocabulary.EMAILS)


class Entry(NamedTuple):
    """A student's `keys`, under the system's own headers, and their mark."""

    name: str
    keys: dict[str, str]
    mark: str


class System(NamedTuple):
    """A learning system's gradebook: how it knows students, and the rows that it imports.

    `keys` gives, for each header that it matches by, the roster's headers that can fill it.

    `existing` finds the title in the header of a column that the system itself wrote.
    """

    keys: Mapping[str, Sequence[str]]
    existing: str
    rows: Callable[[Sequence[Entry], str, str, bool], list[list[str]]]
    quotes_all: bool = False


def keys_for(system: System, identifiers: Mapping[str, str]) -> dict[str, str]:
    """Return a student's roster ids under the headers that a system matches students by."""
    known = dict(identifiers)

    def under(titles: Sequence[str]) -> str:
        column = column_headed(list(known), titles)
        return "" if column is None else list(known.values())[column]

    # Canvas's ID is its own number, and means something only in Canvas's own download.
    own_id = ""
    if any(is_among(title, _CANVAS_LOGIN) for title in known):
        own_id = under(vocabulary.PLAIN_ID)
        known = {t: text for t, text in known.items() if not is_among(t, vocabulary.PLAIN_ID)}
    found = {header: under(titles) for header, titles in system.keys.items()}
    if "ID" in system.keys:
        found["ID"] = own_id
    return {header: text for header, text in found.items() if text}


def _canvas(entries: Sequence[Entry], title: str, most: str, exists: bool) -> list[list[str]]:
    if re.search(r"(Current|Final) (Score|Points|Grade)", title):
        raise TableError(
            Message(f"Canvas ignores a column called {title}. ", Remedy.COLUMN, " another title.")
        )
    headers = ("ID", "SIS User ID", "SIS Login ID")
    return [
        ["Student", *headers, "Section", title],
        ["    Points Possible", "", "", "", "", most],
        *(
            [e.name or "Student", *(e.keys.get(h, "") for h in headers), "", e.mark]
            for e in entries
        ),
    ]


def _moodle(entries: Sequence[Entry], title: str, most: str, exists: bool) -> list[list[str]]:
    [key] = entries[0].keys
    return [[key, title], *([entry.keys[key], entry.mark] for entry in entries)]


def _blackboard(entries: Sequence[Entry], title: str, most: str, exists: bool) -> list[list[str]]:
    return [["Username", title], *([entry.keys["Username"], entry.mark] for entry in entries)]


def _brightspace(entries: Sequence[Entry], title: str, most: str, exists: bool) -> list[list[str]]:
    [key] = entries[0].keys
    if not exists and " Points Grade" not in title:
        title = f"{re.sub('[<>]', '', title)} Points Grade <Numeric MaxPoints:{most}>"
    return [
        [key, title, "End-of-Line Indicator"],
        *([f"#{entry.keys[key]}", entry.mark, "#"] for entry in entries),
    ]


SYSTEMS = {
    "canvas": System(
        {"SIS User ID": _NUMBERS, "SIS Login ID": (*_LOGINS, *_EMAILS), "ID": ()},
        r"(.*) \(\d+\)",
        _canvas,
    ),
    "moodle": System(
        {"Email address": _EMAILS, "ID number": _NUMBERS, "Username": _LOGINS},
        r"(?:[^:]+: )?(.*) \(Real\)",
        _moodle,
    ),
    "blackboard": System(
        {"Username": _LOGINS}, r"(.*?) \[Total Pts.*\|\d+", _blackboard, quotes_all=True
    ),
    "brightspace": System(
        {"OrgDefinedId": _NUMBERS, "Username": _LOGINS}, r"(.*) Points Grade.*", _brightspace
    ),
}
