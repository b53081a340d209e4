"""What a path tells before any route has been matched."""

import re

_ON_A_LINK = re.compile(r"/(?:api/)?p/(?P<token>[^/]+)")
_WITH_A_SECRET = re.compile(r"(/p/|/s/|/studio/)[\w/-]+")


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
