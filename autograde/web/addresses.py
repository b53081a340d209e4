"""What a path tells before any route has been matched."""

import re
from typing import NamedTuple

_ON_A_LINK = re.compile(r"/(?:api/)?p/(?P<token>[^/]+)")
_WITH_A_SECRET = re.compile(r"(/p/|/s/|/studio/|/lti/open/|/lti/register/)[\w/-]+")
_FOR_A_FRAME = re.compile(r"(?P<prefix>/lti/in/(?P<platform>[0-9]{1,9}))(?P<path>/.*)", re.DOTALL)
_FOR_STUDENTS = re.compile(r"/(p|api/p|practice|api/practice|stepper|api/steps|static)(/|\Z)")


class Framed(NamedTuple):
    """A path under the `prefix` at which one learning system may frame the students' routes.

    `path` is the route's own. For any other route it keeps the prefix, and so leads nowhere.
    """

    prefix: str
    platform: int
    path: str


def frame_prefix(platform: int) -> str:
    """Return the prefix under which a learning system may frame the students' routes."""
    return f"/lti/in/{platform}"


def framed(path: str) -> Framed | None:
    """Split a path that is under a learning system's prefix."""
    if (found := _FOR_A_FRAME.fullmatch(path)) is None:
        return None
    own = found["path"] if _FOR_STUDENTS.match(found["path"]) else path
    return Framed(found["prefix"], int(found["platform"]), own)


def without_prefix(path: str) -> str:
    """Return the path of a student's route, whether or not it is under a prefix."""
    found = framed(path)
    return found.path if found else path


def token_in(path: str) -> str:
    """Return the token of the paper's link that a path is on, or nothing."""
    link = _ON_A_LINK.match(path)
    return link["token"] if link else ""


def is_address_of_saves(path: str) -> bool:
    """Whether a path is the one to which a paper's answers are sent."""
    return path.startswith("/api/") and _ON_A_LINK.fullmatch(path) is not None


def without_tokens(text: str) -> str:
    """Return a line for the log, with whatever in a path could be a secret left out."""
    return _WITH_A_SECRET.sub(r"\1…", text)


def is_for_staff(path: str) -> bool:
    """Whether a path is among the staff's pages, of `serve` or of the studio."""
    return path.startswith(("/instructor", "/studio"))
