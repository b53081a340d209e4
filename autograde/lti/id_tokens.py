"""Checking the token that a platform posts, and reading the launch from it."""

from typing import Annotated, Any, TypeAlias

import jwt
import msgspec
from msgspec import Meta, Struct, field

from autograde.course.store import Course
from autograde.lti.logins import Login
from autograde.lti.messages import (
    CLAIM,
    DEEP_LINKING_CLAIM,
    VERSION,
    Launch,
    LaunchRefused,
    Person,
    Picking,
)
from autograde.lti.origins import is_within
from autograde.lti.people import role_among
from autograde.lti.platform_keys import key_for
from autograde.lti.platforms import Platform

LEEWAY_SECONDS = 60
_LONGEST_NAME = 200
_CLOCKS = "If that happens again, check the clocks of the learning system and the studio."
_CAUSES: dict[type[Exception], str] = {
    jwt.InvalidSignatureError: "The token's signature does not match the learning system's key.",
    jwt.ExpiredSignatureError: f"The token has expired. {_CLOCKS}",
    jwt.ImmatureSignatureError: f"The token is dated in the future. {_CLOCKS}",
    jwt.InvalidIssuerError: "The token's issuer is not the one that is registered.",
    jwt.InvalidAudienceError: "The token's audience is not this studio's client id.",
}

_Id: TypeAlias = Annotated[str, Meta(min_length=1, max_length=255)]
_Address: TypeAlias = Annotated[str, Meta(max_length=2000)]


class _Context(Struct):
    id: _Id
    title: str | None = None
    label: str | None = None


class _ResourceLink(Struct):
    id: _Id


class _Lis(Struct):
    person_sourcedid: str | None = None


class _Roster(Struct):
    context_memberships_url: _Address | None = None


class _Grades(Struct):
    scope: tuple[str, ...] = ()
    lineitems: _Address | None = None
    lineitem: _Address | None = None


class _DeepLinking(Struct):
    deep_link_return_url: _Address
    accept_types: list[str]
    accept_lineitem: bool | None = None
    data: str | None = None


class _Claims(Struct):
    """The claims that are used. Platforms send null for some that they have no value for."""

    sub: _Id
    aud: str | list[str]
    nonce: str
    version: str = field(name=f"{CLAIM}version")
    message_type: str = field(name=f"{CLAIM}message_type")
    deployment: _Id = field(name=f"{CLAIM}deployment_id")
    roles: list[str] = field(name=f"{CLAIM}roles")
    azp: str | None = None
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None
    context: _Context | None = field(name=f"{CLAIM}context", default=None)
    resource_link: _ResourceLink | None = field(name=f"{CLAIM}resource_link", default=None)
    lis: _Lis | None = field(name=f"{CLAIM}lis", default=None)
    # PHP writes an empty object as an empty list.
    custom: dict[str, Any] | tuple[()] | None = field(name=f"{CLAIM}custom", default=None)
    deep_linking: _DeepLinking | None = field(
        name=f"{DEEP_LINKING_CLAIM}deep_linking_settings", default=None
    )
    roster: _Roster | None = field(
        name="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice", default=None
    )
    grades: _Grades | None = field(
        name="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint", default=None
    )


def checked_launch(course: Course, login: Login, token: str) -> Launch:
    """Return the launch in a token, or raise `LaunchRefused`. It may fetch the platform's keys.

    It does not look at whether the nonce has been used, nor at whether the context is connected.
    """
    platform = login.platform
    claims = _verified(course, platform, token)
    has_other_audiences = claims.aud not in (platform.client_id, [platform.client_id])
    if (claims.azp is not None or has_other_audiences) and claims.azp != platform.client_id:
        raise LaunchRefused("The token's authorized party (azp) is not this studio's client id.")
    if claims.nonce != login.nonce:
        raise LaunchRefused("The token's nonce is not the one of this login.")
    if claims.deployment not in platform.deployments:
        raise LaunchRefused(
            f"The deployment id “{claims.deployment}” is not approved. The studio's owner can add "
            "it to this learning system."
        )
    if claims.version != VERSION:
        raise LaunchRefused(f"The token's LTI version is not {VERSION}.")
    return _launch(platform, claims)


def _verified(course: Course, platform: Platform, token: str) -> _Claims:
    """Return a token's claims, if the platform signed it for us and it is in date."""
    try:
        header = jwt.get_unverified_header(token)
        if header.get("alg") != "RS256":
            raise LaunchRefused("The token's algorithm is not RS256.")
        claims = jwt.decode(
            token,
            key_for(course, platform, header.get("kid")),
            algorithms=["RS256"],
            audience=platform.client_id,
            issuer=[platform.issuer],
            leeway=LEEWAY_SECONDS,
            options={"require": ["exp", "iat"]},
        )
        return msgspec.convert(claims, _Claims)
    except jwt.MissingRequiredClaimError as error:
        raise LaunchRefused(f"The token lacks the claim “{error.claim}”.") from None
    except jwt.PyJWTError as error:
        raise LaunchRefused(_CAUSES.get(type(error), "The token cannot be read.")) from None
    except msgspec.ValidationError as error:
        raise LaunchRefused(f"The token's claims are not those of LTI 1.3: {error}.") from None


def _launch(platform: Platform, claims: _Claims) -> Launch:
    if claims.context is None:
        raise LaunchRefused("The launch names no course. Place the activity inside a course.")
    grades, custom = claims.grades or _Grades(), dict(claims.custom or {})
    launch = Launch(
        platform,
        claims.deployment,
        claims.context.id,
        (claims.context.title or claims.context.label or "")[:_LONGEST_NAME],
        _person(claims),
        custom={name: text for name, value in custom.items() if (text := _given(value))},
        roster_url=(claims.roster or _Roster()).context_memberships_url or "",
        line_items_url=grades.lineitems or "",
        line_item_url=grades.lineitem or "",
        scopes=grades.scope,
    )
    if claims.message_type == "LtiDeepLinkingRequest":
        return launch._replace(picking=_picking(platform, claims.deep_linking))
    if claims.message_type != "LtiResourceLinkRequest":
        raise LaunchRefused("The message type is neither a resource link nor deep linking.")
    if claims.resource_link is None:
        raise LaunchRefused("The launch names no resource link.")
    return launch._replace(resource_link=claims.resource_link.id)


def _person(claims: _Claims) -> Person:
    name = _given(claims.name) or f"{_given(claims.given_name)} {_given(claims.family_name)}"
    return Person(
        claims.sub,
        role_among(claims.roles),
        name.strip()[:_LONGEST_NAME],
        _given(claims.email),
        _given((claims.lis or _Lis()).person_sourcedid),
    )


def _given(value: object) -> str:
    """Return a claim's text. A variable that the platform does not support arrives as `$Name`."""
    return value.strip() if isinstance(value, str) and not value.startswith("$") else ""


def _picking(platform: Platform, settings: _DeepLinking | None) -> Picking:
    if settings is None:
        raise LaunchRefused("The deep-linking request has no settings.")
    if "ltiResourceLink" not in settings.accept_types:
        raise LaunchRefused("This place takes no LTI resource link. Add an activity instead.")
    if not is_within(settings.deep_link_return_url, platform.origins):
        raise LaunchRefused(
            "The return address is not on one of the learning system's approved addresses."
        )
    takes_line_item = settings.accept_lineitem is not False
    return Picking(settings.deep_link_return_url, settings.data, takes_line_item)
