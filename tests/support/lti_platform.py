"""A learning system on loopback, built on `lti1p3platform`, that behaves as Moodle or as Canvas.

It shares no code with the tool. It refuses what those products refuse, and lists in `broken_rules`
whatever no correct tool would have sent. Canvas's rules come from its documentation and source.
"""

import itertools
import secrets
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from lti1p3platform.constants import LTI_1P3_ACCESS_TOKEN_SCOPES

from support.lti_courses import MEMBERSHIP, Activity, LmsCourse, RefusedError, require
from support.lti_keys import shared_key
from support.lti_library import Asked, Configuration, Launch, Login
from support.lti_services import as_list
from support.lti_troubles import Server
from support.thread_server import on_a_thread

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
_INSTITUTION = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#"
_FIXED_IN_A_LOGIN = {
    "scope": "openid",
    "response_type": "id_token",
    "response_mode": "form_post",
    "prompt": "none",
}


@dataclass
class Tool:
    """The platform's record of the tool. Unless `key_set` gives its keys, they are fetched."""

    login_url: str
    launch_url: str
    picker_url: str
    keys_url: str
    redirect_urls: list[str]
    key_set: Callable = lambda: None
    scopes: list[str] = field(default_factory=lambda: list(LTI_1P3_ACCESS_TOKEN_SCOPES))
    claims: list[str] = field(default_factory=lambda: ["name", "email"])

    @classmethod
    def at(cls, url):
        launch = f"{url}/lti/launch"
        return cls(f"{url}/lti/login", launch, launch, f"{url}/lti/jwks", [launch])


class Lms(Server):
    """The platform. A `place` is an activity to launch, or a course to pick an activity for."""

    def __init__(self, kind):
        super().__init__()
        self.kind, self.url, self.issuer = kind, "", ""
        self.client_id, self.deployment = f"{kind}-client", "1"
        self.tool, self.key = Tool.at("http://localhost"), shared_key(0)
        self.page_size, self.configuration_changes = 50, {}
        self.access_tokens, self.registration_tokens, self.used_assertions = set(), set(), set()
        self.courses, self._hints, self._ids = {}, {}, itertools.count(2)
        self.course = self.add_course("Games and Search")

    @property
    def auth_url(self):
        return f"{self.url}/auth"

    @property
    def token_url(self):
        return f"{self.url}/token"

    @property
    def keys_url(self):
        return f"{self.url}/keys"

    def new_id(self):
        return str(next(self._ids))

    def add_course(self, title):
        course = LmsCourse(self, self.new_id(), title)
        self.courses[course.id] = course
        return course

    def rotate_key(self):
        """Sign with another key, and publish only that. Access tokens stay good."""
        self.key = shared_key(2) if self.key is shared_key(0) else shared_key(0)

    def configuration(self):
        return Configuration(lms=self, key=self.key)

    def token_configuration(self):
        return Configuration(lms=self, key=shared_key(0))

    def personal_claims(self, user):
        known = {"name": user.name, "email": user.email}
        return {name: known[name] for name in self.tool.claims if known.get(name)}

    def registration_query(self):
        """What the platform adds to the tool's address to register it. Its token works once."""
        token = secrets.token_urlsafe()
        self.registration_tokens.add(token)
        address = f"{self.url}/openid-configuration"
        return {"openid_configuration": address, "registration_token": token}

    def start_url(self, sub, place):
        """Where a browser begins a launch."""
        if isinstance(place, Activity):
            return f"{self.url}/start/{place.course.id}/{sub}?activity={place.id}"
        return f"{self.url}/start/{place.id}/{sub}"

    def framing(self, source):
        """The address of a page of the platform that has this one in a frame, named "tool"."""
        return f"{self.url}/frame?{urlencode({'source': source})}"

    def login_form(self, sub, place):
        """The fields that begin a login at the tool. Their hint is good for one launch."""
        hint = secrets.token_urlsafe()
        self._hints[hint] = (sub, place)
        login = Login(None, self.configuration())
        login.set_lti_message_hint(hint)
        if isinstance(place, Activity):
            login.set_launch_url(place.url)
        else:
            login.set_deeplinking_launch_url()
        return _query_of(login.initiate_login(sub))

    def authorize(self, asked):
        """Answer the tool's authentication request with a launch's address and fields."""
        for name, value in _FIXED_IN_A_LOGIN.items():
            require(asked.get(name) == value, f"{name} must be {value}")
        require(asked.get("client_id") == self.client_id, "unauthorized_client")
        require(asked.get("redirect_uri") in self.tool.redirect_urls, "unregistered redirect_uri")
        require(asked.get("state") and asked.get("nonce"), "a login needs a state and a nonce")
        if asked.get("lti_message_hint") not in self._hints:
            raise RefusedError(400, "The hint is unknown, or has been used")
        sub, place = self._hints.pop(asked["lti_message_hint"])
        require(asked.get("login_hint") == sub, "access_denied")
        launch = Launch(Asked({"get_data": asked}), self.configuration())
        self._describe(launch, sub, place)
        fields = launch.lti_launch()
        return fields.pop("launch_url"), fields

    def _describe(self, launch, sub, place):
        course = place.course if isinstance(place, Activity) else place
        user, item = course.users[sub], None
        roles = [MEMBERSHIP + user.role]
        if self.kind == "canvas":
            # Whoever teaches any course of the school has this role in all of them.
            roles += [f"{_INSTITUTION}Instructor", f"{_INSTITUTION}Student"]
        launch.set_id_token_expiration(60)
        launch.set_user_data(sub, roles)
        launch.set_extra_claims(self.personal_claims(user))
        launch.set_extra_claims({f"{CLAIM}lis": {"person_sourcedid": user.number}})
        launch.set_launch_context_claim(course.id, context_title=course.title)
        launch.set_launch_presentation_claim("iframe")
        if isinstance(place, Activity):
            item = place.line_item
            launch.set_launch_url(place.url)
            launch.set_resource_link_claim(place.id, title=place.title)
            launch.set_custom_parameters_claim(place.custom)
        else:
            assert self.tool.picker_url, "the tool did not register for deep linking"
            back = f"{self.url}/courses/{course.id}/picked"
            launch.set_dl(back, accept_types={"ltiResourceLink"}, extra_data=f"for {course.id}")
        if any("lti-ags" in scope for scope in self.tool.scopes):
            launch.set_ags(course.line_items_url, item.url if item else None)
        if any("lti-nrps" in scope for scope in self.tool.scopes):
            launch.set_nrps(course.roster_url)

    def take_picked(self, token, course=None):
        """Check a deep-linking reply, and return the activities that it adds to the course."""
        course = course or self.course
        items = self.configuration().validate_deeplinking_resp({"JWT": token})
        claims = _claims_of(token)
        require(claims.get("iss") == self.client_id, "a reply's issuer is the client id")
        require(self.issuer in as_list(claims.get("aud")), "a reply's audience is the issuer")
        require({"iat", "exp", "nonce"} <= claims.keys(), "a reply needs iat, exp and nonce")
        require(claims.get(f"{CLAIM}deployment_id") == self.deployment, "wrong deployment")
        require(claims.get(f"{CLAIM}version") == "1.3.0", "wrong version")
        require(claims.get(f"{DEEP_LINKING}data") == f"for {course.id}", "data must come back")
        return [_add_picked(course, item) for item in items]

    def login(self, client, sub, place, **changed):
        """Log in through Flask's test client, and return the tool's authentication request."""
        fields = _changed(self.login_form(sub, place), changed)
        reply = client.post(self.tool.login_url, data=fields)
        while (reply.location or "").startswith("/"):
            reply = client.get(reply.location)
        assert (reply.location or "").startswith(f"{self.auth_url}?"), reply.text
        return _query_of(reply.location)

    def launch_form(self, client, sub, place, claims=None, header=None, key=None):
        """Log in, and return the launch's `id_token` and `state` without posting them.

        `claims` and `header` replace those of the token, and None removes one. LTI's own claims may
        go by their short names. `key` signs in place of the platform's, by the header's `alg`.
        """
        _, fields = self.authorize(self.login(client, sub, place))
        if claims or header or key:
            fields["id_token"] = self.altered(fields["id_token"], claims, header, key)
        return fields

    def altered(self, token, claims=None, header=None, key=None):
        payload = _claims_of(token)
        full_names = {name.rpartition("/")[2]: name for name in payload}
        claims = {full_names.get(name, name): value for name, value in (claims or {}).items()}
        header = _changed(jwt.get_unverified_header(token), header or {})
        key = None if header["alg"] == "none" else key or self.key
        return jwt.encode(_changed(payload, claims), key, header["alg"], header)

    def launch(self, client, sub, place, *, follow_redirects=True, **changes):
        """Log in and launch through Flask's test client. `changes` are as for `launch_form`."""
        fields = self.launch_form(client, sub, place, **changes)
        return client.post(self.tool.launch_url, data=fields, follow_redirects=follow_redirects)


def _add_picked(course, item):
    custom, title = item.get("custom", {}), item.get("title", "")
    require(all(isinstance(each, str) for each in custom.values()), "custom values are text")
    column = ()
    if wanted := item.get("lineItem"):
        require(wanted.get("scoreMaximum", 0) > 0, "a line item needs a scoreMaximum")
        column = (wanted.get("resourceId", ""), wanted["scoreMaximum"], wanted.get("tag", ""))
    activity = course.add_activity(custom, *column, title=title)
    activity.url = item.get("url", "")
    return activity


def _claims_of(token):
    return jwt.decode(token, options={"verify_signature": False})


def _query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def _changed(fields, changes):
    return {name: value for name, value in (fields | changes).items() if value is not None}


@contextmanager
def running_lms(kind="moodle", host="127.0.0.1"):
    """Serve a platform on loopback. At the end, no request may have broken a rule.

    To a browser, the host "localhost" is another site than 127.0.0.1.
    """
    lms = Lms(kind)
    with on_a_thread(lms.app) as url:
        lms.url = lms.issuer = url.replace("127.0.0.1", host)
        try:
            yield lms
        finally:
            lms.recover()
    assert not lms.broken_rules
