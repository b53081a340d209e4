"""A platform's values: checking them, and filling in what follows from a site's address."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from autograde.errors import CourseError, quote
from autograde.lti.origins import origin_of
from autograde.lti.platforms import Platform

MAX_NAME = 100
MAX_ID = 255
MAX_DEPLOYMENTS = 500
MAX_ORIGINS = 20

KINDS = {
    "moodle": "Moodle",
    "canvas": "Canvas, hosted by Instructure",
    "own-canvas": "Canvas, on your own servers",
    "other": "Another system",
}
_ENDPOINTS = {
    "auth_url": "authentication request address",
    "token_url": "access token address",
    "keys_url": "key set address",
}
_CANVAS_ISSUER = "https://canvas.instructure.com"
# An address that is copied from the browser usually ends with one of these.
_MOODLE_PAGE = re.compile(r"/(my|login|course|admin|mod|index\.php)(/.*)?$")


def checked_address(address: str, what: str) -> str:
    """Return an address that may be used, without the spaces around it."""
    address = address.strip()
    if not origin_of(address):
        raise CourseError(
            f"the {what} {quote(address, 100)} cannot be used. Give one such as "
            "https://learn.example.edu, with its https:// and with no user name or space."
        )
    return address


def checked_origins(addresses: Iterable[str]) -> tuple[str, ...]:
    """Return the origins of some addresses, each once and in their order."""
    origins = tuple(dict.fromkeys(origin_of(checked_address(a, "address")) for a in addresses))
    if len(origins) > MAX_ORIGINS:
        raise CourseError(f"a learning system can have at most {MAX_ORIGINS} addresses.")
    return origins


def platform_from(values: Mapping[str, str], number: int = 0) -> Platform:
    """Check a platform's values. Its origins always include those of its three endpoints."""
    urls = {name: checked_address(values.get(name, ""), what) for name, what in _ENDPOINTS.items()}
    name = " ".join(values.get("name", "").split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise CourseError(f"give the learning system a name of at most {MAX_NAME} characters.")
    deployments = dict.fromkeys(values.get("deployments", "").split())
    if len(deployments) > MAX_DEPLOYMENTS:
        raise CourseError(f"a learning system can have at most {MAX_DEPLOYMENTS} deployments.")
    audience = values.get("audience", "").strip()
    return Platform(
        number=number,
        name=name,
        issuer=_checked_id(values.get("issuer", ""), "issuer"),
        client_id=_checked_id(values.get("client_id", ""), "client ID"),
        deployments=tuple(_checked_id(each, "deployment ID") for each in deployments),
        auth_url=urls["auth_url"],
        token_url=urls["token_url"],
        keys_url=urls["keys_url"],
        origins=checked_origins([*values.get("origins", "").split(), *urls.values()]),
        audience=audience and _checked_id(audience, "audience"),
        has_pasted_key=bool(values.get("has_pasted_key")),
    )


def values_of(platform: Platform) -> dict[str, str]:
    """Return the values from which `platform_from` makes this platform."""
    texts = ("name", "issuer", "client_id", "audience", *_ENDPOINTS)
    return {name: getattr(platform, name) for name in texts} | {
        "deployments": "\n".join(platform.deployments),
        "origins": "\n".join(platform.origins),
        "has_pasted_key": "yes" if platform.has_pasted_key else "",
    }


def usual_values(kind: str, site: str) -> dict[str, str]:
    """Return the values that a kind of system has at an address. Nobody is contacted."""
    origin = origin_of(checked_address(site, "address"))
    values = {"name": urlsplit(origin).netloc[:MAX_NAME]}
    if kind == "moodle":
        root = origin + moodle_root(site)
        values |= {
            "issuer": root,
            "auth_url": f"{root}/mod/lti/auth.php",
            "token_url": f"{root}/mod/lti/token.php",
            "keys_url": f"{root}/mod/lti/certs.php",
        }
    elif kind in ("canvas", "own-canvas"):
        issuer, sign_on = hosted_canvas(origin) if kind == "canvas" else (_CANVAS_ISSUER, origin)
        values |= {
            "issuer": issuer,
            "auth_url": f"{sign_on}/api/lti/authorize_redirect",
            "token_url": f"{origin}/login/oauth2/token",
            "keys_url": f"{sign_on}/api/lti/security/jwks",
        }
    origins = checked_origins([origin, *(values[name] for name in _ENDPOINTS if name in values)])
    return values | {"origins": "\n".join(origins)}


def moodle_root(address: str) -> str:
    """Return the path at which a Moodle is installed, from the address of one of its pages."""
    return _MOODLE_PAGE.sub("", urlsplit(address.strip()).path).rstrip("/")


def hosted_canvas(origin: str) -> tuple[str, str]:
    """Return the issuer and the origin for signing on that a school at Instructure shares."""
    for stage in ("beta", "test"):
        if origin.endswith(f".{stage}.instructure.com"):
            return f"https://canvas.{stage}.instructure.com", f"https://sso.{stage}.canvaslms.com"
    return _CANVAS_ISSUER, "https://sso.canvaslms.com"


def _checked_id(text: str, what: str) -> str:
    text = text.strip()
    if not 0 < len(text) <= MAX_ID or not text.isprintable() or " " in text:
        raise CourseError(
            f"the {what} must be one word of at most {MAX_ID} characters. Copy it from the "
            "learning system."
        )
    return text
