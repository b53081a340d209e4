"""Calling a platform's services, at its approved origins only and with an access token."""

import re
import secrets
import time
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import urlencode

import msgspec

from autograde.course.store import Course
from autograde.lti.exchange import PlatformError, Reply, check_address, exchange
from autograde.lti.keys import signed
from autograde.lti.platforms import Platform, platform_numbered

__all__ = ["NoAccessError", "PlatformError", "Reply", "call", "pages", "still_approved"]

CALL_SECONDS = 30.0
# Canvas lists 30,000 students on 600 pages.
MAX_PAGES = 2000
MAX_LIST_BYTES = 200_000_000

_ASSERTION_SECONDS = 240
# Moodle refuses a token that its own clock says is from the future.
_CLOCK_SLACK = 30
_LONGEST_KEPT = 3600
_RENEWED_EARLY = 60
_TOKEN = re.compile(r"[!-~]{1,8000}")


class NoAccessError(PlatformError):
    """A platform refused an access token for a service."""


class _Grant(msgspec.Struct):
    access_token: str
    expires_in: float = _LONGEST_KEPT


def call(
    course: Course,
    platform: Platform,
    method: str,
    url: str,
    scopes: Iterable[str],
    *,
    json: object = None,
    content_type: str = "",
    accept: str = "",
    seconds: float | None = None,
) -> Reply:
    """Call a service, and raise `PlatformError` unless it succeeds.

    All of it, with the asking for a token, takes at most `seconds`, or else `CALL_SECONDS`.
    """
    deadline = time.monotonic() + (seconds or CALL_SECONDS)
    platform, scope = still_approved(course, platform), " ".join(sorted(set(scopes)))
    check_address(url, platform.origins)
    headers, content = {"Accept": accept or "application/json"}, None
    if json is not None:
        headers["Content-Type"] = content_type or "application/json"
        content = msgspec.json.encode(json)

    def send(token: str) -> Reply:
        authorized = headers | {"Authorization": f"Bearer {token}"}
        origins = still_approved(course, platform).origins
        return exchange(origins, method, url, deadline, authorized, content)

    token = _kept_token(course, platform, scope) or _new_token(course, platform, scope, deadline)
    try:
        return send(token)
    except PlatformError as error:
        if error.status != 401:
            raise
    return send(_new_token(course, platform, scope, deadline))


def pages(
    course: Course, platform: Platform, url: str, scopes: Iterable[str], *, accept: str = ""
) -> Iterator[Any]:
    """Yield the JSON of each page of a list. The list is whole only if this ends without error."""
    scopes, size = tuple(scopes), 0
    seen: set[str] = set()
    while url:
        if url in seen:
            raise PlatformError(
                "The learning system's list leads back to a page that it has given already. "
                "Tell its administrator."
            )
        if len(seen) >= MAX_PAGES or size > MAX_LIST_BYTES:
            raise PlatformError(
                f"The learning system's list is over the limit of {MAX_PAGES:,} pages or "
                f"{MAX_LIST_BYTES:,} bytes. Tell its administrator."
            )
        seen.add(url)
        reply = call(course, platform, "GET", url, scopes, accept=accept)
        url, size = reply.next_url, size + len(reply.body)
        yield reply.json()


def still_approved(course: Course, platform: Platform) -> Platform:
    """Return a registration as it stands now, so that an edit or a removal counts at once."""
    current = platform_numbered(course, platform.number)
    if current is None:
        raise PlatformError("This learning system has been removed from the course.")
    return current


def _purpose(platform: Platform, scope: str) -> str:
    """Return what a token is kept under. No token outlives a change of whom it was asked from."""
    return f"{platform.token_url} {platform.client_id} {scope}"


def _kept_token(course: Course, platform: Platform, scope: str) -> str:
    query = "SELECT token FROM lti_access_tokens WHERE platform = ? AND purpose = ? AND expires > ?"
    values = (platform.number, _purpose(platform, scope), time.time())
    row = course.db.execute(query, values).fetchone()
    return str(row[0]) if row else ""


def _new_token(course: Course, platform: Platform, scope: str, deadline: float) -> str:
    asked = time.time()
    grant = _ask_for_token(course, platform, scope, deadline)
    expires = asked + min(grant.expires_in, _LONGEST_KEPT) - _RENEWED_EARLY
    course.db.execute(
        "INSERT OR REPLACE INTO lti_access_tokens VALUES (?, ?, ?, ?)",
        (platform.number, _purpose(platform, scope), grant.access_token, expires),
    )
    return grant.access_token


def _ask_for_token(course: Course, platform: Platform, scope: str, deadline: float) -> _Grant:
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": _assertion(course, platform),
        "scope": scope,
    }
    headers = {"Accept": "application/json", "Content-Type": "application/x-www-form-urlencoded"}
    content = urlencode(form).encode()
    try:
        reply = exchange(platform.origins, "POST", platform.token_url, deadline, headers, content)
    except PlatformError as error:
        raise _without_access(error) from None
    try:
        grant = msgspec.convert(reply.json(), _Grant, strict=False)
    except msgspec.ValidationError:
        grant = _Grant("")
    if not _TOKEN.fullmatch(grant.access_token):
        raise PlatformError(
            "The learning system gave no access to its services. Check the access token address "
            "in its registration."
        )
    return grant


def _assertion(course: Course, platform: Platform) -> str:
    now = int(time.time())
    claims = {
        "iss": platform.client_id,
        "sub": platform.client_id,
        "aud": platform.audience or platform.token_url,
        "iat": now - _CLOCK_SLACK,
        "exp": now + _ASSERTION_SECONDS,
        "jti": secrets.token_urlsafe(24),
    }
    return signed(course, claims)


def _without_access(error: PlatformError) -> PlatformError:
    """Reword the refusal of a token. It loses its status, which would pass for the service's."""
    if error.status == 404:
        return PlatformError(
            "The learning system answered “not found” when asked for access. Moodle does that when "
            "it cannot fetch this studio's key set: ask its administrator to let it reach the "
            "studio, or to paste in the studio's public key. Otherwise, check the access token "
            "address in its registration.",
            is_temporary=True,
        )
    message = error.message
    if error.status >= 400 and not error.is_temporary:
        message += (
            " It gave no access to its services. Ask its administrator to check that the tool is "
            "active, may use the roster and grades, and has this studio's present key."
        )
        return NoAccessError(message)
    return PlatformError(message, is_temporary=error.is_temporary, retry_after=error.retry_after)
