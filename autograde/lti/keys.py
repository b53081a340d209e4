"""The studio's own key, with which it signs what it tells a platform."""

import secrets
import time
from collections.abc import Mapping
from datetime import timedelta
from functools import lru_cache
from typing import Any, NamedTuple, cast

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from autograde.course.staff import StaffMember
from autograde.course.store import Course
from autograde.lti.platforms import require_owner

ALGORITHM = "RS256"
OLD_KEY_LASTS = timedelta(days=7)
_BITS = 2048


class PublicKey(NamedTuple):
    """The public half of one of the studio's keys, in PEM."""

    kid: str
    pem: str
    made: float


def new_private_key() -> rsa.RSAPrivateKey:
    """Make a key, which can take a good part of a second."""
    return rsa.generate_private_key(public_exponent=65537, key_size=_BITS)


def current_key(course: Course) -> PublicKey:
    """Return the key in use, and make it if there is none. Of two made at once, one is kept."""
    if (key := _key_in_use(course)) is None:
        _store_unless_one_is_in_use(course, new_private_key())
        return current_key(course)
    return key


def signed(course: Course, claims: Mapping[str, Any]) -> str:
    """Return a JSON Web Token of exactly these claims."""
    current_key(course)
    query = "SELECT kid, private FROM lti_keys WHERE retired IS NULL"
    [(kid, pem)] = course.db.execute(query).fetchall()
    return jwt.encode(dict(claims), _private_key_in(pem), ALGORITHM, headers={"kid": kid})


def key_set(course: Course) -> dict[str, list[dict[str, Any]]]:
    """Return the JSON Web Key Set of the key in use, and of those that were lately."""
    current_key(course)
    query = "SELECT kid, public FROM lti_keys WHERE retired IS NULL OR retired > ?"
    rows = course.db.execute(f"{query} ORDER BY rowid DESC", (_oldest_published(),))
    return {"keys": [_as_jwk(kid, pem) for kid, pem in rows]}


def rotate(course: Course, member: StaffMember) -> None:
    """Sign with a new key from now on. The old one is published for `OLD_KEY_LASTS` more."""
    require_owner(member, "replace the studio's key")
    key = new_private_key()
    with course.transaction():
        course.db.execute("DELETE FROM lti_keys WHERE retired <= ?", (_oldest_published(),))
        query = "UPDATE lti_keys SET retired = ?, private = '' WHERE retired IS NULL"
        course.db.execute(query, (time.time(),))
        _store_unless_one_is_in_use(course, key)


def withdraw_old_keys(course: Course, member: StaffMember) -> None:
    """Stop publishing every key but the one in use, as after a leak."""
    require_owner(member, "withdraw the studio's old keys")
    course.db.execute("DELETE FROM lti_keys WHERE retired IS NOT NULL")


def old_keys_until(course: Course) -> float | None:
    """Return when the last of the old keys stops being published, if any still is."""
    query = "SELECT max(retired) FROM lti_keys WHERE retired > ?"
    [retired] = course.db.execute(query, (_oldest_published(),)).fetchone()
    return None if retired is None else float(retired) + OLD_KEY_LASTS.total_seconds()


def _oldest_published() -> float:
    return time.time() - OLD_KEY_LASTS.total_seconds()


def _key_in_use(course: Course) -> PublicKey | None:
    query = "SELECT kid, public, made FROM lti_keys WHERE retired IS NULL"
    row = course.db.execute(query).fetchone()
    return PublicKey._make(row) if row else None


def _store_unless_one_is_in_use(course: Course, key: rsa.RSAPrivateKey) -> None:
    pem = serialization.Encoding.PEM
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    query = """INSERT INTO lti_keys (kid, public, private, made) SELECT ?, ?, ?, ?
        WHERE NOT EXISTS (SELECT 1 FROM lti_keys WHERE retired IS NULL)"""
    course.db.execute(
        query, (secrets.token_hex(16), public.decode(), private.decode(), time.time())
    )


@lru_cache(maxsize=4)
def _private_key_in(pem: str) -> rsa.RSAPrivateKey:
    """Read a key of our own making. Checking its primes would take as long as making it."""
    key = serialization.load_pem_private_key(
        pem.encode(), password=None, unsafe_skip_rsa_key_validation=True
    )
    return cast(rsa.RSAPrivateKey, key)


def _as_jwk(kid: str, pem: str) -> dict[str, Any]:
    key = cast(rsa.RSAPublicKey, serialization.load_pem_public_key(pem.encode()))
    numbers = RSAAlgorithm.to_jwk(key, as_dict=True)
    about = {"kty": "RSA", "use": "sig", "alg": ALGORITHM, "kid": kid}
    return about | {"n": numbers["n"], "e": numbers["e"]}
