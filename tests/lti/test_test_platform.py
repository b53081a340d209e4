"""The test platform keeps the rules that the other tests count on, tried with a bare tool."""

import secrets
import time

import httpx
import jwt
import pytest
from jwt.algorithms import RSAAlgorithm

from support.lti_courses import CANVAS_SUBMISSION
from support.lti_keys import shared_key

both = pytest.mark.parametrize("lms", ["moodle", "canvas"], indirect=True)


def ask_for_token(client, lms, **changed):
    jwk = RSAAlgorithm.to_jwk(shared_key(1).public_key(), as_dict=True)
    lms.tool.key_set = lambda: {"keys": [jwk | {"kid": "k"}]}
    now = int(time.time())
    claims = {"iss": lms.client_id, "sub": lms.client_id, "aud": lms.token_url}
    claims |= {"iat": now, "exp": now + 60, "jti": secrets.token_hex()} | changed
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": jwt.encode(claims, shared_key(1), "RS256", {"kid": "k"}),
        "scope": " ".join(lms.tool.scopes),
    }
    return client.post(lms.token_url, data=form)


@pytest.fixture
def tool(lms):
    lms.course.enrol("7", "Student A")
    with httpx.Client(verify=False, trust_env=False) as client:
        token = ask_for_token(client, lms).json()["access_token"]
        client.headers["Authorization"] = f"Bearer {token}"
        yield client


def send(tool, item, second, **changed):
    score = {"userId": "7", "scoreGiven": 3, "scoreMaximum": 4, "activityProgress": "Completed"}
    score |= {"gradingProgress": "FullyGraded", "timestamp": f"2026-01-01T00:00:{second:06.3f}Z"}
    url = item.course.address(f"lineitems/{item.id}/scores")
    headers = {"Content-Type": "application/vnd.ims.lis.v1.score+json"}
    return tool.post(url, json=score | changed, headers=headers).status_code


def test_moodle_rescales_clamps_erases_and_wants_later_seconds(lms, tool):
    item = lms.course.add_line_item(100)
    assert (send(tool, item, 1, comment="Good"), item.shown("7")) == (200, 75)
    assert send(tool, item, 1.9) == 409
    assert send(tool, item, 2, userId="teacher") == 400
    assert (send(tool, item, 2, scoreGiven=5), item.shown("7")) == (200, 100)
    assert item.grades["7"].comment is None
    assert (send(tool, item, 3, gradingProgress="PendingManual"), item.shown("7")) == (200, None)
    item.overrides["7"] = 9
    assert send(tool, item, 4) == 200
    [result] = tool.get(lms.course.address(f"lineitems/{item.id}/results")).json()
    assert result["resultScore"] == 9


@pytest.mark.parametrize("lms", ["canvas"], indirect=True)
def test_canvas_counts_attempts_and_keeps_an_override_only_if_asked(lms, tool):
    item = lms.course.add_line_item(100)
    item.attempts_allowed, item.overrides["7"] = 1, 9
    keeping = {CANVAS_SUBMISSION: {"prioritize_non_tool_grade": True}}
    regrade = {CANVAS_SUBMISSION: {"new_submission": False}}
    assert (send(tool, item, 2, **keeping), item.shown("7")) == (200, 9)
    assert [send(tool, item, 3), send(tool, item, 1, **regrade)] == [422, 400]
    assert (send(tool, item, 2, **regrade), item.shown("7")) == (200, 75)
    item.attempts_allowed = None
    assert (send(tool, item, 3, scoreGiven=1, **keeping), item.shown("7")) == (200, 75)


def test_what_no_tool_should_send_is_listed(lms, tool):
    item = lms.course.add_line_item()
    assert ask_for_token(tool, lms, aud=lms.issuer).status_code == 400
    assert send(tool, item, 1, scoreMaximum=None) == 400
    assert tool.get(item.url.partition("?")[0]).status_code == 400
    assert len(lms.broken_rules) == 3
    lms.broken_rules.clear()


@both
def test_lists_come_in_pages(lms, tool):
    lms.page_size = 1
    first = tool.get(lms.course.roster_url)
    last = tool.get(first.links["next"]["url"])
    assert [member["user_id"] for member in last.json()["members"]] == ["7"]
    assert "next" not in last.links
    lms.course.add_line_item(resource_id="other")
    copy = lms.course.add_activity({}, "exam").duplicate()
    first = tool.get(httpx.URL(lms.course.line_items_url).copy_add_param("resource_id", "exam"))
    assert tool.get(first.links["next"]["url"]).json() == [copy.line_item.as_json()]


def test_it_misbehaves_when_told_to(lms, tool):
    item = lms.course.add_line_item()
    lms.refuse("scores", 503, times=1)
    assert (send(tool, item, 1), item.shown("7")) == (503, None)
    lms.lose_reply("scores")
    with pytest.raises(httpx.TransportError):
        send(tool, item, 1)
    assert item.shown("7") == 75
    lms.hang("keys")
    with pytest.raises(httpx.ReadTimeout):
        tool.get(lms.keys_url, timeout=0.01)
    lms.drip("roster")
    with tool.stream("GET", lms.course.roster_url) as reply:
        assert not next(reply.iter_bytes()).strip()
