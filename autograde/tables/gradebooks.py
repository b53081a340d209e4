"""Marks as each learning system's gradebook imports them."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from autograde.errors import TableError
from autograde.tables.model import header_key

_NUMBERS = (
    *("sis user id", "sis id", "id number", "idnumber", "orgdefinedid", "org defined id"),
    *("student id", "studentid", "student number", "student no", "sid", "roll number", "roll no"),
    *("rollno", "roll", "registration number", "reg no", "enrollment number", "enrolment number"),
    *("matric number", "matriculation number", "id", "student"),
)
_LOGINS = ("sis login id", "username", "user name", "netid", "login")
_EMAILS = ("email address", "email", "e mail", "e mail address")


class Entry(NamedTuple):
    """A student's `keys`, under the system's own headers, and their mark."""

    name: str
    keys: dict[str, str]
    mark: str


class System(NamedTuple):
    """`keys` gives, for each header that it matches by, the roster's headers that can fill it.

    `existing` finds the title in the header of a column that the system itself wrote.
    """

    keys: Mapping[str, Sequence[str]]
    existing: str
    rows: Callable[[Sequence[Entry], str, str, bool], list[list[str]]]
    quotes_all: bool = False


def keys_for(system: System, identifiers: Mapping[str, str]) -> dict[str, str]:
    known = {header_key(title): text for title, text in identifiers.items()}
    # Canvas's ID is its own number, and means something only in Canvas's own download.
    own_id = known.pop("id", "") if "sis login id" in known else ""
    found = {
        header: next((known[title] for title in titles if title in known), "")
        for header, titles in system.keys.items()
    }
    found |= {"ID": own_id} if "ID" in system.keys else {}
    return {header: text for header, text in found.items() if text}


def _canvas(entries: Sequence[Entry], title: str, most: str, exists: bool) -> list[list[str]]:
    if re.search(r"(Current|Final) (Score|Points|Grade)", title):
        raise TableError(f"Canvas ignores a column called {title}. Give --column another title.")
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
    "blackboard": System({"Username": _LOGINS}, r"(.*?) \[Total Pts.*\|\d+", _blackboard, True),
    "brightspace": System(
        {"OrgDefinedId": _NUMBERS, "Username": _LOGINS}, r"(.*) Points Grade.*", _brightspace
    ),
}
