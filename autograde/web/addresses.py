"""What a path tells before any route has been matched."""

import re

_ON_A_LINK = re.compile(r"/(?:api/)?p/(?P<token>[^/]+)")


def token_in(path: str) -> str:
    """Return the token of the paper's link that a path is on, or nothing."""
    link = _ON_A_LINK.match(path)
    return link["token"] if link else ""


def is_for_staff(path: str) -> bool:
    """Whether a path is among the staff's pages, of `serve` or of the studio."""
    return path.startswith(("/instructor", "/studio"))
