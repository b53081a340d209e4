"""Registering a platform, by pasting and dynamically, and who may do what."""

import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from autograde.course.store import open_course
from autograde.errors import CourseError
from autograde.lti import outbound, scopes, sites
from autograde.lti.platform_values import platform_from, usual_values
from autograde.lti.platforms import platforms_of

from support.accounts import colleague, csrf_of
from support.lti_platform import running_lms
from support.studio import studio_in

OVERVIEW, SETUP = "/studio/lti", "/studio/lti/setup"


@pytest.fixture(scope="module")
def shared_studio(tmp_path_factory):
    """One application for all these tests, since compiling its templates is most of their cost."""
    with studio_in(tmp_path_factory.mktemp("registration") / "course") as opened:
        opened.as_owner, opened.as_instructor = opened.owner(), colleague(opened)
        yield opened


@pytest.fixture
def studio(shared_studio, quick_keys):
    with open_course(shared_studio.folder) as course:
        for table in ("lti_platforms", "lti_sites", "lti_keys"):
            course.db.execute(f"DELETE FROM {table}")
        course.change_setting("address", "")
    return shared_studio


def stored(studio, read=platforms_of):
    with open_course(studio.folder) as course:
        return read(course)


def values_of(lms):
    urls = {name: getattr(lms, name) for name in ("auth_url", "token_url", "keys_url")}
    ids = {"issuer": lms.issuer, "client_id": lms.client_id, "deployments": "1\r\n2"}
    return {"name": "<b>Moodle</b>", "origins": lms.url} | urls | ids


def allow(studio, lms):
    asked = studio.as_owner.open(SETUP).press("Approve", {"address": f"{lms.url}/my/"})
    assert lms.url in asked.doubts[0]
    assert "for one registration, within 48 hours" in asked.press("Approve it").text


def register(studio, lms, code="", **changed):
    query = lms.registration_query() | changed
    return studio.app.test_client().get(f"/lti/register/{code}".rstrip("/"), query_string=query)


def framers(reply):
    return reply.headers["Content-Security-Policy"].partition("frame-ancestors ")[2]


def test_a_sites_address_fills_in_its_values():
    moodle = usual_values("moodle", "https://Example.edu/moodle/my/courses.php")
    assert moodle["issuer"] == "https://example.edu/moodle"
    assert moodle["keys_url"] == "https://example.edu/moodle/mod/lti/certs.php"
    canvas = platform_from(
        usual_values("canvas", "https://school.example.edu") | {"client_id": "1"}
    )
    assert canvas.issuer == "https://canvas.instructure.com"
    assert canvas.origins == ("https://school.example.edu", "https://sso.canvaslms.com")
    beta = usual_values("canvas", "https://school.beta.instructure.com")
    assert beta["auth_url"] == "https://sso.beta.canvaslms.com/api/lti/authorize_redirect"
    with pytest.raises(CourseError, match="with its https://"):
        usual_values("moodle", "http://example.edu")


def test_canvas_gets_its_json_and_no_title(studio):
    with open_course(studio.folder) as course:
        course.change_setting("title", "A private title")
        course.change_setting("address", "https://exams.example.edu")
    reply = studio.app.test_client().get("/lti/canvas.json")
    assert "private" not in reply.text
    assert reply.json["public_jwk_url"] == "https://exams.example.edu/lti/jwks"
    assert {scopes.ROSTER, scopes.SCORES, scopes.LINE_ITEMS} <= set(reply.json["scopes"])
    [extension] = reply.json["extensions"]
    assert extension["privacy_level"] == "public"
    placements = [each["placement"] for each in extension["settings"]["placements"]]
    assert placements == ["link_selection", "assignment_selection"]


def test_an_unfit_address_of_the_course_is_warned_of(studio):
    assert "address is not set" in studio.as_owner.open(SETUP).warnings[0]
    for address, count in (("http://exams.example.edu", 1), ("https://exams.example.edu", 0)):
        with open_course(studio.folder) as course:
            course.change_setting("address", address)
        assert len(studio.as_owner.open(SETUP).warnings) == count


def test_the_owner_pastes_edits_and_removes(studio, lms):
    page = studio.as_owner.open(f"/studio/lti/system?kind=moodle&site={lms.url}")
    assert page.form("Approve")[1]["token_url"] == f"{lms.url}/mod/lti/token.php"
    refused = page.press("Approve", values_of(lms) | {"origins": "http://example.edu"})
    assert "'http://example.edu' cannot be used" in refused.refusal
    asked = refused.press("Approve", {"origins": "https://school.example.edu/courses"})
    assert f"https://school.example.edu and {lms.url}" in asked.doubts[0]
    assert stored(studio) == []
    asked.press("Approve it")
    saved = asked.press("Approve it")
    [platform] = stored(studio)
    assert (platform.name, platform.deployments) == ("<b>Moodle</b>", ("1", "2"))
    assert "already has this issuer" in page.press("Approve", values_of(lms)).refusal

    saved = saved.press("Save", {"origins": lms.url})
    assert stored(studio)[0].origins == (lms.url,)
    assert "add it as a new one" in saved.press("Save", {"client_id": "other"}).doubts[0]
    removed = studio.as_owner.open(OVERVIEW).press("Remove").press("Remove it")
    assert "Removed “<b>Moodle</b>”" in removed.text
    assert "has been removed" in saved.press("Save", {"name": "Late"}).refusal
    assert stored(studio) == lms.requests == []


def test_another_instructor_only_proposes(studio, lms):
    instructor = studio.as_instructor
    proposed = instructor.open("/studio/lti/system").press("Propose", values_of(lms))
    instructor.open(SETUP).press("Propose", {"address": lms.url})
    [number] = proposed.root.xpath("//input[@name='number']/@value")
    fields = values_of(lms) | {"number": number, "address": lms.url, "confirmed": "yes"}
    fields["csrf"] = csrf_of(instructor)
    deeds = "system system/remove sites/approve sites/dismiss key/replace key/withdraw"
    for deed in deeds.split():
        assert "Only the course's owner" in instructor.post(f"{OVERVIEW}/{deed}", fields).refusal
    assert register(studio, lms).status_code == 403
    assert stored(studio) == lms.requests == []

    assert "Proposed by Instructor B" in studio.as_owner.open(OVERVIEW).text
    studio.as_owner.open(proposed.path).press("Approve").press("Approve it")
    assert [each.proposed_by for each in stored(studio)] == [""]


def test_rotation_warns_of_a_pasted_key(studio, lms):
    def published():
        return len(studio.app.test_client().get("/lti/jwks").json["keys"])

    page = studio.as_owner.open("/studio/lti/system")
    page.press("Approve", values_of(lms) | {"has_pasted_key": "yes"}).press("Approve it")
    asked = studio.as_owner.open(SETUP).press("Replace the key")
    assert "holds a pasted copy" in asked.doubts[1]
    assert published() == 1
    asked.press("Replace it")
    replaced = asked.press("Replace it")
    assert published() == 2
    replaced.press("Withdraw old keys")
    assert published() == 1


@pytest.mark.parametrize("lms", ["moodle", "canvas"], indirect=True)
def test_an_approved_site_registers_once(studio, lms):
    allow(studio, lms)
    assert lms.requests == []
    reply = register(studio, lms)
    assert (reply.status_code, framers(reply)) == (200, lms.url)
    assert ("Activate" in reply.text) == (lms.kind == "moodle")
    assert {"name", "email"} <= set(lms.tool.claims)
    assert lms.tool.picker_url == "http://localhost/lti/launch"
    [platform] = stored(studio)
    assert (platform.client_id, platform.deployments) == (lms.client_id, (lms.deployment,))
    lms.tool.key_set = lambda: studio.app.test_client().get("/lti/jwks").json
    with open_course(studio.folder) as course:
        assert outbound.call(course, platform, "GET", lms.course.roster_url, scopes.ALL).json()

    lms.requests.clear()
    assert "registered already" in register(studio, lms).text
    assert lms.requests == []
    allow(studio, lms)
    lms.deployment = "2"
    register(studio, lms)
    assert [(each.number, each.deployments) for each in stored(studio)] == [
        (platform.number, ("1", "2"))
    ]


def test_an_unapproved_site_is_only_listed(studio, lms):
    reply = register(studio, lms)
    assert (reply.status_code, framers(reply), lms.requests) == (403, "'none'", [])
    disguised = lms.url.replace("//", "//user@")
    assert register(studio, lms, openid_configuration=disguised).status_code == 400
    studio.as_owner.open(OVERVIEW).press("Approve", address=lms.url).press("Approve it")
    with open_course(studio.folder) as course:
        for number in range(sites.MAX_REQUESTS + 2):
            sites.note_request(course, f"https://{number}.example")
        assert len(sites.sites_of(course)) == sites.MAX_REQUESTS + 1
    assert lms.requests == []
    assert register(studio, lms).status_code == 200


def test_an_approval_ends(studio, lms, monkeypatch):
    allow(studio, lms)
    lms.refuse("configuration", 403, body="Something private")
    assert "private" not in register(studio, lms).text
    later = time.time() + sites.APPROVAL_HOURS * 3600 + 1
    monkeypatch.setattr(sites, "time", SimpleNamespace(time=lambda: later))
    assert register(studio, lms).status_code == 403
    assert len(lms.requests) == 1


def test_a_file_that_a_user_uploaded_cannot_register_without_the_owners_code(studio, lms):
    studio.as_owner.open(SETUP).press("Approve", {"address": f"{lms.url}/m/my/"}).press(
        "Approve it"
    )
    [site] = stored(studio, sites.sites_of)
    own = "/mod/lti/openid-configuration.php"
    assert site.is_own_configuration(f"{lms.url}/m{own}")
    for path in (f"/m/tokenpluginfile.php/1/user/private{own}", f"/m{own}/../../../a.json", own):
        for code in ("", "é"):
            reply = register(studio, lms, openid_configuration=lms.url + path, code=code)
            assert "cannot register by this address" in reply.text
    assert lms.requests == []
    assert f"/lti/register/{site.code}" in studio.as_owner.open(SETUP).reply.text
    assert site.code not in studio.as_instructor.open(SETUP).reply.text
    elsewhere = f"{lms.url}/openid%2Dconfiguration"
    assert register(studio, lms, openid_configuration=elsewhere).status_code == 400
    assert register(studio, lms, openid_configuration=elsewhere, code=site.code).status_code == 200


def test_a_stranger_cannot_keep_the_administrator_out(studio, lms):
    allow(studio, lms)
    [site] = stored(studio, sites.sites_of)
    assert register(studio, lms, registration_token="unknown").status_code == 400
    assert stored(studio, sites.sites_of) == [site]
    with open_course(studio.folder) as course, course.lock("lti-register", 0):
        assert "under way" in register(studio, lms).text
        assert register(studio, lms, code=site.code).status_code == 200


def test_a_site_cannot_speak_for_another(studio, lms):
    allow(studio, lms)
    names = "issuer authorization_endpoint token_endpoint jwks_uri registration_endpoint"
    with running_lms() as stranger:
        for name in names.split():
            lms.configuration_changes = {name: stranger.url}
            assert "outside the site that was approved" in register(studio, lms).text
        assert register(studio, stranger).status_code == 403
        assert stranger.requests == lms.seen("registration") == stored(studio) == []
    lms.configuration_changes = {"issuer": None}
    assert "not what LTI 1.3 asks for" in register(studio, lms).text
    lms.configuration_changes = {}
    assert "token is malformed" in register(studio, lms, registration_token="a\nb").text
    assert "token_already_used" in register(studio, lms, registration_token="unknown").text
    assert register(studio, lms).status_code == 200


def test_one_registration_runs_at_a_time_and_a_withdrawal_stops_it(studio, lms):
    allow(studio, lms)
    lms.hang("registration")
    with ThreadPoolExecutor(1) as administrator:
        first = administrator.submit(register, studio, lms)
        lms.wait_until(lambda: lms.seen("registration"))
        assert "under way" in register(studio, lms).text
        studio.as_owner.open(OVERVIEW).press("Withdraw")
        lms.recover()
        assert "withdrawn" in first.result().text
    assert stored(studio) == []
