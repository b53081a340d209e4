"""The keys with which platforms sign their launches, kept so that a launch seldom waits for one."""

import time
from typing import Any, NamedTuple

import msgspec
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
from jwt import PyJWTError
from jwt.algorithms import RSAAlgorithm

from autograde.course.store import Course
from autograde.errors import BusyError
from autograde.lti.exchange import PlatformError, exchange
from autograde.lti.keys import ALGORITHM
from autograde.lti.outbound import still_approved
from autograde.lti.platforms import Platform

FRESH_SECONDS = 60 * 60
# While a key set cannot be fetched, an exam goes on with the last one for this long.
USABLE_SECONDS = 24 * 60 * 60
# After a fetch that does not bring the wanted key, there is no other for this long.
QUIET_SECONDS = 30
FETCH_SECONDS = 5.0

_MAX_BYTES = 200_000
_LEAST_BITS = 2048
_UNKNOWN_KEY = "The launch is signed with a key that the learning system does not publish."
_NOT_FETCHED = "The learning system's keys could not be fetched. Try again in a minute."


class _KeySet(msgspec.Struct):
    keys: list[dict[str, Any]]


class _Kept(NamedTuple):
    """A key set as it is stored. `fault` says why the latest fetch failed, if it did."""

    keys: bytes = b"[]"
    fetched: float = 0
    quiet_until: float = 0
    fault: str = ""

    def key(self, kid: str | None, most_seconds_old: float) -> RSAPublicKey | None:
        """Return the key with this id. With no id, there must be only one to choose from."""
        if time.time() - self.fetched > most_seconds_old:
            return None
        keys = msgspec.json.decode(self.keys)
        named = [each for each in keys if not kid or each.get("kid") == kid]
        return _public_key(named[0]) if len(named) == 1 else None


def key_for(course: Course, platform: Platform, kid: str | None) -> RSAPublicKey:
    """Return the platform's key with this id, or raise `PlatformError`."""
    platform = still_approved(course, platform)
    kept = _kept(course, platform)
    if key := kept.key(kid, FRESH_SECONDS):
        return key
    stale = kept.key(kid, USABLE_SECONDS)
    try:
        # Whoever has a key to go on with does not wait for another worker's fetch.
        turn = course.lock(f"lti-keys-{platform.number}", 0 if stale else FETCH_SECONDS + 1)
    except BusyError:
        if stale:
            return stale
        raise PlatformError(_NOT_FETCHED, is_temporary=True) from None
    with turn:
        kept = _kept(course, platform)
        if not kept.key(kid, FRESH_SECONDS) and time.time() >= kept.quiet_until:
            kept = _fetch(course, platform, kept, kid)
    if key := kept.key(kid, USABLE_SECONDS):
        return key
    raise PlatformError(kept.fault or _UNKNOWN_KEY, is_temporary=bool(kept.fault))


def _fetch(course: Course, platform: Platform, kept: _Kept, kid: str | None) -> _Kept:
    """Fetch the key set. The pause is stored first, so that it holds if this worker is killed."""
    kept = kept._replace(quiet_until=time.time() + QUIET_SECONDS, fault=_NOT_FETCHED)
    _keep(course, platform, kept)
    try:
        kept = _Kept(_published_keys(platform), time.time(), kept.quiet_until)
    except PlatformError as error:
        kept = kept._replace(fault=error.message)
    if kept.key(kid, FRESH_SECONDS):
        kept = kept._replace(quiet_until=0)
    _keep(course, platform, kept)
    return kept


def _published_keys(platform: Platform) -> bytes:
    deadline, headers = time.monotonic() + FETCH_SECONDS, {"Accept": "application/json"}
    reply = exchange(
        platform.origins, "GET", platform.keys_url, deadline, headers, most_bytes=_MAX_BYTES
    )
    try:
        keys = msgspec.convert(reply.json(), _KeySet).keys
    except msgspec.ValidationError:
        raise PlatformError(
            "The learning system gave no keys. Check the key set address in its registration."
        ) from None
    return msgspec.json.encode([each for each in keys if _public_key(each)])


def _public_key(jwk: dict[str, Any]) -> RSAPublicKey | None:
    """Read a key, unless it is weak, malformed or not for signatures of LTI's kind."""
    if jwk.get("use", "sig") != "sig" or jwk.get("alg", ALGORITHM) != ALGORITHM:
        return None
    try:
        key = RSAAlgorithm.from_jwk({name: jwk[name] for name in ("kty", "n", "e")})
    except (PyJWTError, KeyError, TypeError, ValueError):
        return None
    return key if isinstance(key, RSAPublicKey) and key.key_size >= _LEAST_BITS else None


def _kept(course: Course, platform: Platform) -> _Kept:
    query = """SELECT keys, fetched, quiet_until, fault FROM lti_platform_keys
        WHERE platform = ? AND url = ?"""
    row = course.db.execute(query, (platform.number, platform.keys_url)).fetchone()
    return _Kept._make(row) if row else _Kept()


def _keep(course: Course, platform: Platform, kept: _Kept) -> None:
    query = "INSERT OR REPLACE INTO lti_platform_keys VALUES (?, ?, ?, ?, ?, ?)"
    course.db.execute(query, (platform.number, platform.keys_url, *kept))
