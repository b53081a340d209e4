"""One request to a learning system. Nothing else in the server opens a connection to one."""

import asyncio
import re
import ssl
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urljoin

import httpx
import msgspec

from autograde.errors import AutogradeError, quote
from autograde.lti.origins import is_within, origin_of

MAX_REPLY_BYTES = 20_000_000
MAX_RETRY_AFTER = 24 * 60 * 60

# A packed reply could unpack to any size. Canvas refuses a request that names no agent.
_HEADERS = {"Accept-Encoding": "identity", "User-Agent": "autograde"}
_TEMPORARY_STATUSES = {408, 425, 429, *range(500, 600)} - {501}
_LONGEST_REASON = 200
_LONGEST_REFUSAL = 10_000
_WEB_TOKEN = re.compile(r"eyJ[\w.-]+")
# httpx would cut an address at a semicolon, and take `rel="next last"` for one relation.
_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_RELATIONS = re.compile(r';\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))', re.IGNORECASE)


class PlatformError(AutogradeError):
    """A learning system could not be asked, or refused.

    With `is_temporary`, trying again may help, though not before `retry_after` seconds. `status` is
    that of the reply to the request itself: it is 0 if none came, or if no access token was given.
    """

    def __init__(
        self, message: str, *, is_temporary: bool = False, status: int = 0, retry_after: float = 0
    ) -> None:
        super().__init__(message)
        self.is_temporary, self.status, self.retry_after = is_temporary, status, retry_after


class Reply(NamedTuple):
    """A successful reply. `next_url` is the address of the next page, if there is one."""

    status: int
    body: bytes
    next_url: str = ""

    def json(self) -> Any:
        """Return what the body holds."""
        try:
            return msgspec.json.decode(self.body)
        except (ValueError, msgspec.DecodeError, RecursionError):
            raise PlatformError(
                "The learning system's reply could not be read. It may be under maintenance.",
                is_temporary=True,
            ) from None


def check_address(url: str, origins: tuple[str, ...]) -> None:
    """Refuse an address that is not at one of the approved origins."""
    if is_within(url, origins):
        return
    if origin := origin_of(url):
        raise PlatformError(
            f"The learning system named an address at {origin}, which is not approved, so it was "
            "not contacted. If that is its own, the course's owner can add it to its addresses."
        )
    raise PlatformError(
        "The learning system named an address that is malformed or does not use HTTPS, so it was "
        "not contacted. Tell its administrator."
    )


def exchange(
    origins: tuple[str, ...],
    method: str,
    url: str,
    deadline: float,
    headers: Mapping[str, str],
    content: bytes | None = None,
    most_bytes: int = MAX_REPLY_BYTES,
) -> Reply:
    """Send a request to an approved origin, and read its reply by `deadline`, a monotonic time."""
    check_address(url, origins)
    seconds = deadline - time.monotonic()
    # Only a coroutine can be stopped while a reply drips in. It gets a thread of its own, since a
    # stalled look-up of a name cannot be stopped at all.
    thread = ThreadPoolExecutor(1)
    try:
        request = httpx.Request(method, url, headers={**_HEADERS, **headers}, content=content)
        sending = thread.submit(asyncio.run, _send(request, seconds, most_bytes))
        response, body = sending.result(seconds)
    except TimeoutError:
        raise PlatformError(
            f"The learning system at {origin_of(url)} did not answer in time.", is_temporary=True
        ) from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
        raise _unreachable(origin_of(url), error) from None
    finally:
        thread.shutdown(wait=False)
    if not response.is_success:
        raise _refusal(response, body)
    return Reply(response.status_code, body, _next_page(url, response.headers.get("Link", "")))


@cache
def _trusted_authorities() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def _send(
    request: httpx.Request, seconds: float, most_bytes: int
) -> tuple[httpx.Response, bytes]:
    """Use a bare transport, which follows no redirect and knows of no proxy and no cookie."""
    transport = httpx.AsyncHTTPTransport(verify=_trusted_authorities())
    async with transport, asyncio.timeout(seconds):
        response = await transport.handle_async_request(request)
        response.request, body = request, bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > most_bytes:
                raise PlatformError(
                    f"The learning system's reply is over the limit of {most_bytes:,} bytes. "
                    "Tell its administrator."
                )
    return response, bytes(body)


def _unreachable(origin: str, error: Exception) -> PlatformError:
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        cause = "has a certificate that this server does not trust. Tell its administrator."
    else:
        cause = "could not be reached, or broke off its reply."
    return PlatformError(f"The learning system at {origin} {cause}", is_temporary=True)


def _refusal(response: httpx.Response, body: bytes) -> PlatformError:
    status = response.status_code
    # Canvas answers 403 to a client that asks too often.
    is_temporary = status in _TEMPORARY_STATUSES or (status == 403 and b"Rate Limit" in body)
    if is_temporary:
        message = f"The learning system is busy or out of order (status {status})."
    elif response.is_redirect:
        message = (
            f"The learning system pointed to another address (status {status}), which is never "
            "followed. Check the addresses in its registration."
        )
    elif reason := _reason_in(body, response.request):
        message = f"The learning system refused (status {status}), and said {reason}."
    else:
        message = f"The learning system refused (status {status}), and gave no reason."
    wait = _seconds_in(response.headers.get("Retry-After", ""))
    return PlatformError(message, is_temporary=is_temporary, status=status, retry_after=wait)


def _reason_in(body: bytes, request: httpx.Request) -> str:
    """Quote the reason for a refusal, without any token that it repeats."""
    try:
        reason = _words_in(msgspec.json.decode(body[:_LONGEST_REFUSAL]))
    except (ValueError, msgspec.DecodeError, RecursionError):
        text = body[:_LONGEST_REFUSAL].decode(errors="replace").strip()
        reason = "" if text.startswith(("<", "{", "[")) else text
    if token := request.headers.get("Authorization", "").removeprefix("Bearer "):
        reason = reason.replace(token, "…")
    return quote(_WEB_TOKEN.sub("…", reason), _LONGEST_REASON) if reason else ""


def _words_in(refusal: object) -> str:
    """Find the message in a refusal of OAuth's, Moodle's or Canvas's shape."""
    if isinstance(refusal, list):
        return _words_in(refusal[0]) if refusal else ""
    if isinstance(refusal, dict):
        names = ("error_description", "message", "reason", "errors", "error")
        return next((_words_in(refusal[name]) for name in names if refusal.get(name)), "")
    return refusal if isinstance(refusal, str) else ""


def _seconds_in(retry_after: str) -> float:
    """Read a Retry-After header, which gives seconds or a date."""
    try:
        date = parsedate_tz(retry_after)
        seconds = mktime_tz(date) - time.time() if date else int(retry_after)
    except (ValueError, OverflowError):
        return 0
    return min(max(seconds, 0), MAX_RETRY_AFTER)


def _next_page(url: str, links: str) -> str:
    for target, parameters in _LINK.findall(links):
        relations = _RELATIONS.search(parameters)
        if relations and "next" in (relations[1] or relations[2] or "").lower().split():
            try:
                return urljoin(url, str(target))
            except ValueError:
                return str(target)
    return ""
