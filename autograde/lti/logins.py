"""The start of a launch, which ties it to one browser. Anyone can ask for one, so none is stored.

The browser is given a secret in a cookie. The `state` that travels through the platform is signed,
and holds a digest of that secret, which is also the launch's nonce.
"""

import hmac
import secrets
import time
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import jwt

from autograde.course.store import Course
from autograde.lti.messages import LaunchRefused
from autograde.lti.platforms import Platform, platform_numbered, platforms_of

LOGIN_SECONDS = 600
_SECRET_BYTES = 24
# Each login has a cookie of its own, so that two tabs can launch together.
_NAME_LENGTH = 12


class Login(NamedTuple):
    """A launch that is under way."""

    platform: Platform
    state: str
    nonce: str

    @property
    def cookie_name(self) -> str:
        return f"lti-{self.nonce[:_NAME_LENGTH]}"

    def secret_among(self, cookies: Mapping[str, str]) -> str | None:
        """Return the login's secret, if these are the cookies of the browser that began it."""
        secret = cookies.get(self.cookie_name, "")
        return secret if hmac.compare_digest(derived(secret, "nonce"), self.nonce) else None


def derived(secret: str, purpose: str) -> str:
    """Return a text that only a holder of the secret can make, and that tells nothing of it."""
    return hmac.new(secret.encode(errors="replace"), purpose.encode(), "sha256").hexdigest()


def platform_asking(course: Course, given: Mapping[str, str]) -> Platform:
    """Return the platform that a login's parameters name. Only the issuer has to be among them."""
    client_id, deployment = given.get("client_id"), given.get("lti_deployment_id")
    found = [
        platform
        for platform in platforms_of(course)
        if platform.issuer == given.get("iss") and client_id in (None, "", platform.client_id)
    ]
    if len(found) > 1:
        found = [platform for platform in found if deployment in platform.deployments] or found
    if not found:
        raise LaunchRefused(
            "The studio's owner has approved no learning system with this issuer and client id."
        )
    if len(found) > 1:
        raise LaunchRefused("The login needs a client id, since its issuer is registered twice.")
    return found[0]


def start_login(course: Course, platform: Platform) -> tuple[Login, str]:
    """Return a new login, and the secret for its cookie."""
    secret = secrets.token_urlsafe(_SECRET_BYTES)
    nonce = derived(secret, "nonce")
    claims = {"platform": platform.number, "nonce": nonce, "exp": int(time.time()) + LOGIN_SECONDS}
    return Login(platform, jwt.encode(claims, _key(course), "HS256"), nonce), secret


def login_with(course: Course, state: str) -> Login:
    """Return the login that a state stands for."""
    try:
        claims = jwt.decode(state, _key(course), ["HS256"])
    except jwt.ExpiredSignatureError:
        raise LaunchRefused(f"The login began over {LOGIN_SECONDS // 60} minutes ago.") from None
    except jwt.InvalidTokenError:
        raise LaunchRefused("The state is missing, or is not one that this studio gave.") from None
    if (platform := platform_numbered(course, claims["platform"])) is None:
        raise LaunchRefused("The learning system is no longer approved in the studio.")
    return Login(platform, state, claims["nonce"])


def authorization_url(login: Login, hints: Mapping[str, str], launch_url: str) -> str:
    """Return the platform's address that signs the user in and posts their launch to us."""
    query = {
        **hints,
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": login.platform.client_id,
        "redirect_uri": launch_url,
        "state": login.state,
        "nonce": login.nonce,
    }
    address = urlsplit(login.platform.auth_url)
    return address._replace(query=f"{address.query}&{urlencode(query)}".lstrip("&")).geturl()


def _key(course: Course) -> str:
    return derived(course.setting("secret"), "state")
