"""Telling the origin of an address: its scheme, host and port."""

import re
from ipaddress import ip_address

MAX_ADDRESS = 2000

# Narrower than any URL parser, so that no two of them can disagree about the host. It leaves out
# user names, backslashes, spaces and whatever could end a directive of a content security policy.
_ADDRESS = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9-]+(\.[a-z0-9-]+)*|\[[0-9a-f:]+\])(:(?P<port>\d{1,5}))?"
    r"([/?#][!-\[\]-~]*)?",
    re.ASCII | re.IGNORECASE,
)
_USUAL_PORTS = {"http": 80, "https": 443}
_PORTS = range(1, 65536)


def origin_of(address: str) -> str:
    """Return an address's origin as a browser writes it, or nothing if it may never be used.

    That is so if it is malformed, has a user name, or is plain HTTP to another computer.
    """
    parts = _ADDRESS.fullmatch(address) if len(address) <= MAX_ADDRESS else None
    if parts is None:
        return ""
    scheme, host = parts["scheme"].lower(), parts["host"].lower()
    port = int(parts["port"] or _USUAL_PORTS[scheme])
    if port not in _PORTS or (scheme == "http" and not _is_loopback(host)):
        return ""
    return f"{scheme}://{host}" if port == _USUAL_PORTS[scheme] else f"{scheme}://{host}:{port}"


def is_within(address: str, origins: tuple[str, ...]) -> bool:
    """Whether an address is at exactly one of these origins."""
    origin = origin_of(address)
    return bool(origin) and origin in origins


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
