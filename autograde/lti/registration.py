"""Dynamic registration: an approved site and the studio tell each other their values."""

import re
import time
from contextlib import AbstractContextManager
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

import msgspec

from autograde.course.store import Course
from autograde.errors import BusyError, CourseError, quote
from autograde.lti import scopes
from autograde.lti.exchange import PlatformError, Reply, exchange
from autograde.lti.origins import is_within
from autograde.lti.platform_values import MAX_NAME, hosted_canvas, platform_from
from autograde.lti.platforms import Platform, add_platform, replace_platform, twin_of
from autograde.lti.sites import Site, approved_site, forget_site, is_at_instructure
from autograde.lti.tool import TOOL_CONFIGURATION, Tool, registration_request

T = TypeVar("T")

REGISTRATION_SECONDS = 20.0

_MAX_BYTES = 500_000
_TOKEN = re.compile(r"[!-~]{0,8000}")
_USE_THE_CODE = "Ask the course's owner for the registration URL that the studio shows them now."
_PLATFORM_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-platform-configuration"
_SERVICES = {
    scopes.ROSTER: "reading the roster",
    scopes.LINE_ITEMS: "managing gradebook columns",
    scopes.SCORES: "sending marks",
    scopes.RESULTS: "reading grades back",
}


class _Product(msgspec.Struct, frozen=True):
    product_family_code: str = ""


class _Configuration(msgspec.Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: str | None = None
    product: _Product = msgspec.field(default=_Product(), name=_PLATFORM_CONFIGURATION)


class _Deployed(msgspec.Struct, frozen=True):
    deployment_id: str | int | None = None


class _Client(msgspec.Struct):
    client_id: str | int
    scope: str | None = None
    # Canvas puts this beside the tool's configuration, and the specification inside it.
    deployment_id: str | int | None = None
    tool: _Deployed = msgspec.field(default=_Deployed(), name=TOOL_CONFIGURATION)


class Registered(NamedTuple):
    """A finished registration. `family` is such as "moodle", and `withheld` names services."""

    platform: Platform
    family: str
    withheld: list[str]


def register(
    course: Course, site: Site, tool: Tool, configuration_url: str, token: str, code: str
) -> Registered:
    """Register with an approved site, which uses up its approval. A failure does not."""
    has_code = site.has_code(code)
    if not has_code and not site.is_own_configuration(configuration_url):
        raise CourseError(f"This learning system cannot register by this address. {_USE_THE_CODE}")
    if not _TOKEN.fullmatch(token):
        raise CourseError("The registration token is malformed. Start the registration again.")
    deadline = time.monotonic() + REGISTRATION_SECONDS
    headers = {"Accept": "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    with _turn_to_register(course, has_code=has_code):
        _check_still_approved(course, site)
        configuration = _configuration_at(site, configuration_url, deadline, headers)
        _check_belongs_to(site, configuration)
        _check_still_approved(course, site)
        family = configuration.product.product_family_code
        request = msgspec.json.encode(registration_request(tool, is_canvas=family == "canvas"))
        headers["Content-Type"] = "application/json"
        endpoint = configuration.registration_endpoint
        reply = exchange(site.origins, "POST", endpoint, deadline, headers, request, _MAX_BYTES)
        client = _read(reply, _Client, "reply to the registration")
        platform = _store(course, site, _platform_of(site, configuration, client))
    granted = scopes.ALL if client.scope is None else client.scope.split()
    withheld = [service for scope, service in _SERVICES.items() if scope not in granted]
    return Registered(platform, family, withheld)


def _turn_to_register(course: Course, *, has_code: bool) -> AbstractContextManager[object]:
    """Let one registration run at a time. Those without a code never hold up one that has it."""
    try:
        return course.lock("lti-register-by-code" if has_code else "lti-register", patience=0)
    except BusyError:
        remedy = "Try again in a minute." if has_code else _USE_THE_CODE
        raise CourseError(f"Another registration is under way. {remedy}") from None


def _configuration_at(
    site: Site, url: str, deadline: float, headers: dict[str, str]
) -> _Configuration:
    try:
        reply = exchange((site.origin,), "GET", url, deadline, headers, most_bytes=_MAX_BYTES)
    except PlatformError as error:
        if not error.status:
            raise
        # A stranger may have asked, so nothing that the site said is passed on.
        raise PlatformError(
            f"The learning system did not give its configuration (status {error.status}). "
            "Start the registration again."
        ) from None
    return _read(reply, _Configuration, "configuration")


def _read(reply: Reply, shape: type[T], what: str) -> T:
    try:
        return msgspec.convert(reply.json(), shape)
    except msgspec.ValidationError as error:
        raise PlatformError(
            f"The learning system's {what} is not what LTI 1.3 asks for: {error}. Register by "
            "pasting instead."
        ) from None


def _check_belongs_to(site: Site, configuration: _Configuration) -> None:
    """Refuse a site that speaks for another, which would let it launch as that one's students."""
    addresses = {
        "issuer": configuration.issuer,
        "authorization endpoint": configuration.authorization_endpoint,
        "token endpoint": configuration.token_endpoint,
        "key set": configuration.jwks_uri,
        "registration endpoint": configuration.registration_endpoint,
    }
    if is_at_instructure(site.origin) and configuration.issuer == hosted_canvas(site.origin)[0]:
        del addresses["issuer"]
    for what, address in addresses.items():
        if not is_within(address, site.origins):
            raise CourseError(
                f"The learning system's {what}, {quote(address, 100)}, is outside the site that "
                "was approved. If it is right, ask the course's owner to approve the site again "
                "with that as a further address."
            )


def _check_still_approved(course: Course, site: Site) -> None:
    if approved_site(course, site.origin) != site:
        raise CourseError("The course's owner has changed or withdrawn the approval of this site.")


def _platform_of(site: Site, configuration: _Configuration, client: _Client) -> Platform:
    values = {
        "name": urlsplit(site.origin).netloc[:MAX_NAME],
        "issuer": configuration.issuer,
        "client_id": str(client.client_id),
        "deployments": str(client.tool.deployment_id or client.deployment_id or ""),
        "auth_url": configuration.authorization_endpoint,
        "token_url": configuration.token_endpoint,
        "keys_url": configuration.jwks_uri,
        "origins": " ".join(site.origins),
        "audience": configuration.authorization_server or "",
    }
    return platform_from(values)


def _store(course: Course, site: Site, platform: Platform) -> Platform:
    """Add the platform, or bring it up to date if the site has registered the same client again."""
    with course.transaction():
        _check_still_approved(course, site)
        forget_site(course, site.origin)
        earlier = twin_of(course, platform)
        if earlier is None or site.origin not in earlier.origins:
            return add_platform(course, platform)
        platform = msgspec.structs.replace(
            platform,
            number=earlier.number,
            name=earlier.name,
            deployments=tuple(dict.fromkeys(earlier.deployments + platform.deployments)),
            origins=tuple(dict.fromkeys(earlier.origins + platform.origins)),
        )
        replace_platform(course, platform)
    return platform
