"""The checks on a login and a launch, and what each leads to."""

import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import jwt
import msgspec
import pytest
from limits import RateLimitItemPerMinute

from autograde.course.store import open_course
from autograde.lti import logins, tickets
from autograde.lti.platforms import replace_platform
from autograde.studio.lti import launches

from support.lti_courses import MEMBERSHIP
from support.lti_keys import shared_key
from support.lti_platform import running_lms
from support.lti_studio import Connected, approve
from support.studio import studio_in

INSTITUTION = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with studio_in(tmp_path_factory.mktemp("launches") / "course") as studio, running_lms() as lms:
        lms.course.enrol("a", "Student A")
        made = Connected(studio, lms)
        made.practice = lms.course.add_activity({"topic": "pruning"})
        yield made


def begun(site, client=None, sub="a", **changes):
    """A browser that has logged in, and the launch that it is about to post."""
    client = client or site.studio.app.test_client()
    return client, site.lms.launch_form(client, sub, site.practice, **changes)


def accepted(site):
    with open_course(site.folder) as course:
        return course.db.execute("SELECT count(*) FROM lti_launches").fetchone()[0]


def assert_refused(site, reply, cause):
    assert reply.status_code == 400
    assert cause in reply.text.replace("&#39;", "'")
    assert "Go back to your course" in reply.text
    assert site.lms.url in reply.content_security_policy.frame_ancestors


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"header": {"alg": "none"}}, "not RS256"),
        ({"header": {"alg": "HS256"}, "key": "k" * 32}, "not RS256"),
        ({"key": 2}, "signature does not match"),
        ({"claims": {"iss": "https://other.example"}}, "issuer"),
        ({"claims": {"aud": "another"}}, "audience"),
        ({"claims": {"azp": "another"}}, "azp"),
        ({"claims": {"aud": ["moodle-client", "another"], "azp": None}}, "azp"),
        ({"claims": {"deployment_id": "9"}}, "deployment id “9”"),
        ({"claims": {"exp": None}}, "lacks the claim “exp”"),
        ({"claims": {"iat": None}}, "lacks the claim “iat”"),
        ({"claims": {"exp": 1}}, "has expired"),
        ({"claims": {"iat": 2**40}}, "in the future"),
        ({"claims": {"version": "1.1"}}, "version"),
        ({"claims": {"message_type": "LtiSubmissionReviewRequest"}}, "message type"),
        ({"claims": {"nonce": "another"}}, "nonce"),
        ({"claims": {"nonce": None}}, "`nonce`"),
        ({"claims": {"sub": None}}, "`sub`"),
        ({"claims": {"roles": "Learner"}}, "not those of LTI"),
        ({"claims": {"context": None}}, "names no course"),
        ({"claims": {"resource_link": None}}, "no resource link"),
    ],
)
def test_a_token_that_fails_a_check_is_refused(site, changes, cause):
    if changes.get("key") == 2:
        changes = {"key": shared_key(2)}
    before = accepted(site)
    assert_refused(site, site.launch("a", site.practice, **changes), cause)
    assert accepted(site) == before


def test_clocks_may_differ_a_little_and_a_second_audience_needs_azp(site):
    now, client_id = int(time.time()), site.lms.client_id
    claims = {"iat": now + 20, "exp": now - 20, "aud": [client_id, "another"], "azp": client_id}
    assert site.launch("a", site.practice, claims=claims, follow_redirects=False).status_code == 303


@pytest.mark.parametrize("role", [f"{INSTITUTION}Instructor", f"{MEMBERSHIP}Mentor"])
def test_only_a_role_in_the_course_counts(site, role):
    reply = site.launch("a", site.practice, claims={"roles": [role]})
    assert reply.status_code == 403
    assert "only for the students and teachers of this course" in reply.text


def test_a_launch_needs_its_state_its_token_and_the_browser_that_began_it(site, monkeypatch):
    client, form = begun(site)
    other, _ = begun(site)
    assert_refused(site, other.post("/lti/launch", data=form), "another browser")
    assert_refused(site, client.post("/lti/launch", data=form | {"state": "x"}), "The state is")
    claims = jwt.decode(form["state"], options={"verify_signature": False})
    forged = form | {"state": jwt.encode(claims, "k" * 32)}
    assert_refused(site, client.post("/lti/launch", data=forged), "The state is")
    assert_refused(site, client.post("/lti/launch", data={"state": form["state"]}), "no token")
    assert_refused(site, client.post("/lti/launch", data=form | {"id_token": "x"}), "be read")
    assert_refused(site, client.get("/lti/launch"), "takes only a launch")
    with open_course(site.folder) as course:
        name = logins.login_with(course, form["state"]).cookie_name
    other.set_cookie(name, form["state"], path="/lti/")
    assert_refused(site, other.post("/lti/launch", data=form), "another browser")
    monkeypatch.setattr(logins, "LOGIN_SECONDS", -1)
    late = client.post("/lti/login", data=site.lms.login_form("a", site.practice))
    assert_refused(site, client.get(late.location), "The login began over")


def test_a_nonce_works_once_and_its_own_browser_is_shown_the_way_on(site):
    client, form = begun(site)
    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(lambda _: client.post("/lti/launch", data=form), range(4)))
    first, *repeats = sorted(replies, key=lambda reply: reply.status_code)
    assert [reply.status_code for reply in (first, *repeats)] == [303, 409, 409, 409]
    assert all(f'href="{first.location}">Continue' in reply.text for reply in repeats)
    stranger = site.studio.app.test_client().post("/lti/launch", data=form)
    assert first.location not in stranger.text


def test_two_tabs_launch_together(site):
    client, first = begun(site)
    _, second = begun(site, client)
    for form in (second, first):
        onward = client.get(client.post("/lti/launch", data=form).location).location
        assert onward == f"/lti/in/{site.platform.number}/practice/new?topic=pruning"


def test_old_launches_run_out_and_are_forgotten(site, monkeypatch):
    before = accepted(site)
    monkeypatch.setattr(tickets, "TICKET_SECONDS", -1)
    for _ in range(2):
        assert_refused(site, site.launch("a", site.practice), "minutes old")
    assert accepted(site) == before + 1


def test_a_login_writes_nothing_and_goes_only_to_the_registered_address(site):
    client = site.studio.app.test_client()
    given = site.lms.login_form("a", site.practice) | {"target_link_uri": "https://other.example"}
    with open_course(site.folder) as course:
        version = course.db.execute("PRAGMA data_version").fetchone()
        reply = client.get("/lti/login", query_string=given)
        onward = client.get(reply.location).location
        assert course.db.execute("PRAGMA data_version").fetchone() == version
    assert onward.startswith(f"{site.lms.auth_url}?") and "other.example" not in onward
    flags = set(reply.headers["Set-Cookie"].split("; "))
    assert {"Secure", "HttpOnly", "SameSite=None", "Partitioned", "Max-Age=600"} <= flags


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"iss": "https://other.example"}, "approved no learning system"),
        ({"client_id": "another"}, "approved no learning system"),
        ({"login_hint": ""}, "no login_hint"),
    ],
)
def test_a_login_from_elsewhere_is_refused(site, changes, cause):
    given = site.lms.login_form("a", site.practice) | changes
    assert_refused(site, site.studio.app.test_client().post("/lti/login", data=given), cause)


def test_a_frame_that_keeps_no_cookie_is_offered_a_window_before_the_hint_is_spent(site):
    frame = site.studio.app.test_client(use_cookies=False)
    check = frame.post("/lti/login", data=site.lms.login_form("a", site.practice)).location
    page = frame.get(check).text
    address = page.partition('class="button" href="')[2].partition('" target="_blank"')[0]
    window = site.studio.app.test_client()
    onward = window.get(window.get(address.replace("&amp;", "&")).location).location
    assert urlsplit(onward).path == "/auth"
    assert "Allow cookies" in frame.get(check, headers={"Sec-Fetch-Dest": "document"}).text


def test_a_studio_without_https_says_so(site):
    given, client = site.lms.login_form("a", site.practice), site.studio.app.test_client()
    reply = client.post("http://studio.example/lti/login", data=given)
    assert reply.status_code == 400 and "not on https" in reply.text


def test_registrations_that_share_an_issuer_are_told_apart(connected):
    lms, client = connected.lms, connected.studio.app.test_client()
    lms.client_id = "second"
    approve(connected.folder, lms)
    assert lms.login(client, "teacher", lms.course)["client_id"] == "second"
    assert connected.launch("teacher", lms.course).status_code == 403
    reply = client.post("/lti/login", data={"iss": lms.issuer, "login_hint": "teacher"})
    assert_refused(connected, reply, "needs a client id")


def test_a_deployment_has_its_own_courses_and_its_tickets_end_with_it(site):
    def deploy(*deployments):
        with open_course(site.folder) as course:
            replace_platform(
                course, msgspec.structs.replace(site.platform, deployments=deployments)
            )

    deploy("1", "2")
    waiting = site.launch("teacher", site.lms.course, claims={"deployment_id": "2"})
    assert waiting.status_code == 403 and "Your request is waiting" in waiting.text
    deploy("1")
    assert_refused(site, site.studio.visitor().client.get(waiting.request.path), "no longer")


def test_one_person_cannot_launch_without_end(site, monkeypatch):
    monkeypatch.setattr(launches, "PER_PERSON", RateLimitItemPerMinute(1))
    site.lms.course.enrol("b", "Student B")
    replies = [site.launch("b", site.practice, follow_redirects=False) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [303, 429]


def test_keys_that_cannot_be_fetched_give_a_page_and_leave_the_nonce(connected):
    connected.lms.refuse("keys", 503)
    reply = connected.launch("teacher", connected.lms.course)
    assert reply.status_code == 503 and "Go back to your course" in reply.text
    assert accepted(connected) == 0
