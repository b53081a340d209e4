"""Keys, and all that leaves the server. Every address here is that of a platform on loopback."""

import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from types import SimpleNamespace

import jwt
import msgspec
import pytest

from autograde.course.staff import add_staff, make_owner, staff_of
from autograde.course.store import open_course, start_course
from autograde.errors import CourseError
from autograde.lti import exchange, keys, outbound, platform_keys, scopes
from autograde.lti.origins import origin_of
from autograde.lti.outbound import PlatformError
from autograde.lti.platforms import add_platform, remove_platform, replace_platform

from support.lti_keys import shared_key
from support.lti_platform import running_lms
from support.lti_studio import approve


class Caller:
    """A course that has approved a platform, without the cost of a studio."""

    def __init__(self, course, lms):
        make_owner(course)
        self.course, self.lms, self.owner = course, lms, staff_of(course)[0]
        self.platform = approve(course.folder, lms)
        self.published = keys.key_set(course)
        lms.tool.key_set = lambda: self.published

    def get(self, url=None, asked=(scopes.ROSTER,), **options):
        url = url or self.lms.course.roster_url
        return outbound.call(self.course, self.platform, "GET", url, asked, **options)

    def pages(self):
        url = self.lms.course.roster_url
        return list(outbound.pages(self.course, self.platform, url, [scopes.ROSTER]))

    def key(self, kid):
        with open_course(self.course.folder) as course:
            return platform_keys.key_for(course, self.platform, kid).public_numbers()

    def kid(self):
        return self.lms.configuration().get_jwks()["keys"][0]["kid"]


@pytest.fixture
def course(tmp_path):
    start_course(tmp_path)
    with open_course(tmp_path) as opened:
        yield opened


@pytest.fixture
def caller(course, lms):
    return Caller(course, lms)


@pytest.fixture
def later(monkeypatch):
    """Moves on the clock of one module."""

    def move(module, seconds):
        clock = SimpleNamespace(time=lambda: time.time() + seconds, monotonic=time.monotonic)
        monkeypatch.setattr(module, "time", clock)

    return move


def refusal(act, *arguments, **options):
    with pytest.raises(PlatformError) as raised:
        act(*arguments, **options)
    return raised.value


def test_an_origin_is_read_in_one_way_or_not_at_all():
    assert origin_of("HTTPS://Learn.Example.edu:443/a?b=@c") == "https://learn.example.edu"
    assert origin_of("https://learn.example.edu:8443") == "https://learn.example.edu:8443"
    assert origin_of("http://[::1]:81/") == "http://[::1]:81"
    for address in (
        "http://learn.example.edu",
        "http://127.0.0.1.example.edu",
        "https://learn.example.edu@other.example",
        "https://learn.example.edu\\@other.example",
        "https://learn.example.edu;script-src",
        "https://learn.example.edu\n",
        "https://learn.example.edu:0",
        "https://learn.example.edu:65536",
        "https://*.example.edu",
        "https://leaſn.example.edu",
        "//learn.example.edu",
        "file:///a",
        "https://learn.example.edu/" + "a" * 2000,
    ):
        assert origin_of(address) == "", address


def test_of_two_keys_made_at_once_both_workers_use_one(course, monkeypatch):
    def while_another_worker_makes_one():
        monkeypatch.setattr(keys, "new_private_key", lambda: shared_key(1))
        with open_course(course.folder) as other:
            keys.current_key(other)
        return shared_key(0)

    monkeypatch.setattr(keys, "new_private_key", while_another_worker_makes_one)
    token = keys.signed(course, {"a": 1})
    [published] = keys.key_set(course)["keys"]
    assert published.keys() == {"kty", "use", "alg", "kid", "n", "e"}
    assert jwt.decode(token, shared_key(1).public_key(), ["RS256"]) == {"a": 1}
    assert jwt.decode(token, jwt.PyJWK(published).key, ["RS256"]) == {"a": 1}


def test_an_old_key_is_published_for_a_week_and_never_signs(caller, course, later):
    def kids():
        return [each["kid"] for each in keys.key_set(course)["keys"]]

    [old] = kids()
    for deed in (keys.rotate, keys.withdraw_old_keys):
        with pytest.raises(CourseError, match="only the course's owner"):
            deed(course, add_staff(course, deed.__name__, "instructor"))
    keys.rotate(course, caller.owner)
    new = jwt.get_unverified_header(keys.signed(course, {}))["kid"]
    assert kids() == [new, old]
    later(keys, keys.OLD_KEY_LASTS.total_seconds() + 1)
    assert kids() == [new]


def test_a_platforms_keys_are_kept_and_follow_its_rotation(caller, lms):
    for _ in range(2):
        assert caller.key(caller.kid()) == caller.key(None) == lms.key.public_key().public_numbers()
    assert len(lms.seen("keys")) == 1
    old = caller.kid()
    lms.rotate_key()
    assert caller.key(caller.kid()) == lms.key.public_key().public_numbers()
    assert "does not publish" in refusal(caller.key, old).message


def test_unknown_keys_cause_one_fetch_in_a_while(caller, lms, later):
    for number in range(5):
        assert not refusal(caller.key, f"unknown {number}").is_temporary
    assert caller.key(caller.kid())
    assert len(lms.seen("keys")) == 1
    later(platform_keys, platform_keys.QUIET_SECONDS + 1)
    refusal(caller.key, "unknown")
    assert len(lms.seen("keys")) == 2


def test_workers_share_one_fetch_which_holds_up_no_writer(caller, course, lms):
    lms.hang("keys")
    with ThreadPoolExecutor(3) as workers:
        found = workers.map(caller.key, [caller.kid()] * 3)
        lms.wait_until(lambda: lms.seen("keys"))
        with course.transaction():
            course.change_setting("title", "Written meanwhile")
        lms.recover()
        assert list(found) == [lms.key.public_key().public_numbers()] * 3
    assert len(lms.seen("keys")) == 1


def test_kept_keys_outlast_an_outage_but_expire(caller, lms, later):
    kid = caller.kid()
    key = caller.key(kid)
    lms.refuse("keys")
    later(platform_keys, platform_keys.FRESH_SECONDS + 1)
    assert caller.key(kid) == caller.key(kid) == key
    assert len(lms.seen("keys")) == 2
    later(platform_keys, platform_keys.USABLE_SECONDS + 1)
    assert refusal(caller.key, kid).is_temporary


def test_unfit_keys_are_passed_over(caller, lms):
    [good] = lms.configuration().get_jwks()["keys"]
    unfit = {
        "short": good | {"n": good["n"][:170] + "B"},
        "secret": {"kty": "oct", "k": "AAAA"},
        "for encrypting": good | {"use": "enc"},
        "malformed": good | {"n": 5},
    }
    lms.refuse("keys", 200, body={"keys": [good, *(v | {"kid": k} for k, v in unfit.items())]})
    assert caller.key(good["kid"])
    for kid in unfit:
        assert "does not publish" in refusal(caller.key, kid).message


def test_no_other_origin_is_contacted(caller, lms):
    with running_lms() as stranger:
        own, other = (each.url.removeprefix("http://") for each in (lms, stranger))
        for url in (
            stranger.course.roster_url,
            f"http://{own}@{other}/keys",
            f"http://{own}\\@{other}/keys",
            f"http://user@{own}/keys",
            f"https://{own}/keys",
            lms.keys_url.replace("127.0.0.1", "localhost"),
        ):
            assert "not contacted" in refusal(caller.get, url).message
        assert lms.requests == []

        lms.refuse("roster", 307, headers={"Location": stranger.keys_url})
        assert "never followed" in refusal(caller.get).message
        lms.refuse("roster", 200, body={}, headers={"Link": f'<//{other}/keys>; rel="next"'})
        assert f"{stranger.url}, which is not approved" in refusal(caller.pages).message

        urls = {"token_url": stranger.token_url, "keys_url": stranger.keys_url}
        replace_platform(caller.course, msgspec.structs.replace(caller.platform, **urls))
        assert "not approved" in refusal(caller.get).message
        assert "not approved" in refusal(caller.key, None).message
        assert stranger.requests == []


def test_a_removed_platform_is_not_contacted_or_believed(caller, lms):
    caller.get(), caller.key(None)
    lms.requests.clear()
    remove_platform(caller.course, caller.owner, caller.platform.number)
    assert "removed" in refusal(caller.get).message
    assert "removed" in refusal(caller.key, None).message
    assert lms.requests == []


def test_a_token_is_kept_for_one_registration_and_its_scopes(caller, lms, later):
    caller.get(asked=[scopes.ROSTER, scopes.SCORES])
    caller.get(asked=[scopes.SCORES, scopes.ROSTER])
    assert len(lms.seen("token")) == 1
    caller.get()
    assert len(lms.seen("token")) == 2
    twin = msgspec.structs.replace(caller.platform, client_id="another client")
    caller.platform, first = add_platform(caller.course, twin), caller.platform
    assert "invalid_client" in refusal(caller.get).message
    caller.platform = first
    later(outbound, 3600)
    lms.refuse("token", 200, body={"access_token": "a\r\nb"})
    assert "gave no access" in refusal(caller.get).message


def test_a_token_is_renewed_once(caller, lms):
    caller.get()
    lms.access_tokens.clear()
    assert caller.get().status == 200
    lms.refuse("roster", 401)
    assert refusal(caller.get).status == 401
    assert [each.status for each in lms.seen("roster")] == [200, 401, 200, 401, 401]


def test_a_refusal_says_whether_and_when_to_try_again(caller, lms):
    def refused(status, service="roster", **reply):
        lms.refuse(service, status, times=1, **reply)
        return refusal(caller.get)

    no_keys = refused(404, "token")
    assert "cannot fetch this studio's key set" in no_keys.message
    assert no_keys.status == 0
    busy = refused(429, headers={"Retry-After": "120"})
    assert (busy.is_temporary, busy.retry_after, busy.status) == (True, 120, 429)
    in_years = formatdate(time.time() + 10**8, usegmt=True)
    assert refused(503, headers={"Retry-After": in_years}).retry_after == exchange.MAX_RETRY_AFTER
    assert refused(503, headers={"Retry-After": "soon"}).retry_after == 0
    assert refused(403, body="403 Forbidden (Rate Limit Exceeded)").is_temporary
    [token] = lms.access_tokens
    final = refused(422, body={"errors": {"message": f"Unpublished, for {token}"}})
    assert not final.is_temporary
    assert final.message.endswith("said 'Unpublished, for …'.")
    lms.lose_reply("roster")
    assert refusal(caller.get).is_temporary


def test_a_call_ends_though_the_platform_hangs_or_drips(caller, lms):
    caller.get()
    for trouble in (lms.hang, lms.drip):
        trouble("roster")
        error = refusal(caller.get, seconds=0.15)
        assert error.is_temporary
        assert "did not answer in time" in error.message


def test_a_reply_has_a_limit_on_its_size(caller, lms):
    lms.refuse("keys", 200, body=b" " * 200_001)
    assert "over the limit" in refusal(caller.key, None).message


def test_pages_are_followed_to_an_end(caller, lms, monkeypatch):
    lms.page_size = 1
    lms.course.enrol("a"), lms.course.enrol("b")
    assert [page["members"][0]["user_id"] for page in caller.pages()] == ["teacher", "a", "b"]
    monkeypatch.setattr(outbound, "MAX_PAGES", 2)
    assert "over the limit of 2 pages" in refusal(caller.pages).message
    lms.refuse("roster", 200, body={}, headers={"Link": "<?a=1;2>; rel=next"})
    assert "leads back" in refusal(caller.pages).message
    lms.refuse("roster", 200, body="<html>")
    assert "could not be read" in refusal(caller.pages).message
