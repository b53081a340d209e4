"""Connecting a course, picking what its activities open, and opening them."""

import re

import pytest

from autograde.course.offers import offers_of
from autograde.course.store import open_course
from autograde.lti import contexts
from autograde.lti.enrolments import enrolled_in
from autograde.lti.placements import placements_of
from autograde.web import lanes
from autograde.web.addresses import without_prefix, without_tokens

from support.staff import Page

QUIZ = '[[question]]\nid = "why"\nkind = "written"\ntext = "Why prune?"\npoints = 3\n'


@pytest.fixture
def site(connected):
    connected.studio.drop_in("quiz", QUIZ)
    connected.lms.course.enrol("1", "Student A", "a@example.edu", "a")
    return connected


def opened(site, sub, place):
    visitor = site.studio.visitor()
    return Page(visitor, site.lms.launch(visitor.client, sub, place))


def added_by(site, page):
    action, fields = page.form("Add it to the course")
    assert action.startswith(site.lms.url)
    assert page.reply.content_security_policy.form_action == site.lms.url
    [activity] = site.lms.take_picked(fields["JWT"])
    return activity


def put_online(site):
    asked = opened(site, "teacher", site.lms.course).press("Put it online")
    return added_by(site, asked.press("Put it online now"))


def stored(site, read):
    with open_course(site.folder) as course:
        return read(course)


def test_a_course_gets_nothing_until_an_instructor_connects_it(site):
    other = site.lms.add_course("Another <course>")
    other.enrol("2", "Student B")
    copied = other.add_activity(site.activity_for("quiz").custom)
    assert "not set up yet" in site.launch("2", copied).text
    assert len(stored(site, contexts.contexts_of)) == 1
    for place in (copied, other):
        waiting = site.launch("teacher", place)
        assert waiting.status_code == 403 and "Your request is waiting" in waiting.text
    client, ticket, owner = site.studio.visitor().client, waiting.request.path, site.studio.owner()
    assert client.post(ticket, data={"number": 1}).status_code == 403
    card = owner.open("/studio/lti")
    assert f"Another <course> Moodle · course id {other.id} · asked by Teacher A (" in card.text
    card = card.press("Decline")
    assert "has declined" in site.launch("teacher", other).text
    card = card.press("Connect")
    assert "Put it online" in client.get(ticket).text
    assert stored(site, contexts.contexts_of)[1].roster_url == other.roster_url
    card.press("Disconnect", context="2")
    assert client.get(ticket).status_code == site.launch("2", copied).status_code == 403
    assert stored(site, placements_of) == []


def test_a_removed_system_leaves_no_course_behind_and_ends_its_launches(site):
    client, activity = site.studio.visitor().client, put_online(site)
    ticket = site.launch("1", activity, follow_redirects=False).location
    assert "/p/" in client.get(ticket).location
    form = site.lms.launch_form(client, "1", activity)
    site.studio.owner().open("/studio/lti").press("Remove").press("Remove it")
    assert stored(site, contexts.contexts_of) == stored(site, placements_of) == []
    assert not stored(site, lambda course: enrolled_in(course, site.context.number))
    for reply in (client.get(ticket), client.post("/lti/launch", data=form)):
        assert reply.status_code == 400 and "no longer approved" in reply.text


def test_requests_are_limited(connected, monkeypatch):
    monkeypatch.setattr(contexts, "MAX_REQUESTS", 1)
    replies = [connected.launch("teacher", connected.lms.add_course(name)) for name in "AB"]
    assert ["Too many courses" in reply.text for reply in replies] == [False, True]
    assert len(stored(connected, contexts.contexts_of)) == 2


def test_a_teacher_puts_an_exam_online_after_its_doubts(site):
    asked = opened(site, "teacher", site.lms.course).press("Put it online")
    assert "as soon as you do this" in asked.doubts[0]
    assert stored(site, offers_of)[1] == "off"
    activity = added_by(site, asked.press("Put it online, with practice off"))
    assert (activity.line_item.maximum, activity.line_item.resource_id) == (
        3,
        activity.custom["exam"],
    )
    assert "Teacher A (teacher@example.edu), a teacher of" in (
        site.studio.owner().open("/studio/activity").text
    )
    picker = opened(site, "teacher", site.lms.course)
    picker.press("Choose", {"offer": "feedback", "confirmed": "yes"})
    assert stored(site, offers_of)[1] == "online"
    topic = added_by(site, picker.press("Choose this topic", {"topic": "pruning"}))
    assert (topic.custom, topic.line_item) == ({"topic": "pruning"}, None)
    assert "Practice is switched off" in site.launch("1", topic).text
    about = opened(site, "teacher", activity)
    assert about.root.xpath("//a[@target='_blank']/@href") == ["/studio/exams/quiz"]
    assert "Student A" not in about.text and "Why prune?" not in about.text
    assert "Sign in" in about.staff.open("/studio/exams/quiz").text


def test_only_a_teachers_deep_linking_request_picks_and_only_for_its_platform(site):
    assert "Only a teacher" in site.launch("1", site.lms.course).text
    client = site.studio.visitor().client
    for sub in ("1", "teacher"):
        ticket = site.launch(sub, site.activity_for("quiz"), follow_redirects=False).location
        assert client.post(ticket, data={"number": 1}).status_code == 403
    settings = {"deep_link_return_url": "https://other.example/", "accept_types": ["link"]}
    for cause in ("takes no LTI resource link", "The return address"):
        reply = site.launch("teacher", site.lms.course, claims={"deep_linking_settings": settings})
        assert reply.status_code == 400 and cause in reply.text
        settings["accept_types"] = ["ltiResourceLink"]


def test_placements_follow_activities_that_are_copied_or_given_another_exam(site):
    def columns():
        return [(each.exam, each.line_item_url) for each in stored(site, placements_of)]

    activity = added_by(site, opened(site, "teacher", site.lms.course).press("Add it, and show"))
    assert columns() == [(1, "")]
    copy = activity.duplicate()
    for place in (activity, copy, activity):
        assert "not shown to students" in opened(site, "teacher", place).text
    assert columns() == [(1, activity.line_item.url), (1, copy.line_item.url)]
    site.studio.drop_in("final", QUIZ)
    copy.custom = site.activity_for("final").custom
    site.launch("teacher", copy)
    assert columns() == [(1, activity.line_item.url), (2, copy.line_item.url)]
    copy.custom = {"exam": "$Unsupported.variable"}
    assert "Nothing has been chosen" in site.launch("teacher", copy).text
    assert "not set up yet" in site.launch("1", copy).text
    assert columns() == [(1, activity.line_item.url)]


def test_a_students_paper_is_framed_only_under_its_platforms_prefix(site, monkeypatch):
    paper = opened(site, "1", put_online(site))
    client, prefix = paper.staff.client, f"/lti/in/{site.platform.number}"
    token = paper.root.xpath("//@data-api")[0].removeprefix(f"{prefix}/api/p/")
    assert "Student A" in paper.text and "Open in a new window" in paper.text

    def ancestors(address):
        return client.get(address).content_security_policy.frame_ancestors

    for address in (f"/p/{token}", "/p/wrong", "/practice", "/stepper", "/studio/", "/s/x", "/"):
        reply = client.get(prefix + address)
        assert (reply.status_code == 200) == (address in (f"/p/{token}", "/practice", "/stepper"))
        links = re.findall(r'(?:href|src|action|data-api|data-notice)="(/[^"]*)', reply.text)
        assert links and all(link.startswith(f"{prefix}/") for link in links)
        assert ancestors(prefix + address) == site.lms.url
        assert ancestors(address) == ancestors(f"/lti/in/9{address}") == "'none'"
    monkeypatch.setattr("autograde.course.store.connected", None)
    monkeypatch.setattr(site.studio.app, "full_dispatch_request", None)
    saved = client.post(f"{prefix}/api/p/{token}", json={"answers": {"why.answer": "Speed."}})
    assert saved.json["saved"] == ["why.answer"]


@pytest.mark.parametrize(
    ("method", "path", "lane"),
    [
        ("POST", "/lti/in/1/api/p/x", lanes.SAVES),
        ("GET", "/lti/in/1/api/p/x/status", lanes.SMALL_READS),
        ("GET", "/lti/in/1/practice", lanes.PRACTICE),
        ("GET", "/lti/in/1/studio/", lanes.PAGES),
        ("GET", "/lti/jwks", lanes.PAGES),
        *(("POST", f"/lti/{name}", lanes.LAUNCHES) for name in ("login", "launch", "register")),
    ],
)
def test_each_request_has_its_lane(method, path, lane):
    assert lanes.lane_of(method, without_prefix(path)) is lane


def test_tickets_and_links_stay_out_of_the_log():
    assert without_tokens("/lti/open/abc /lti/in/1/p/abc") == "/lti/open/… /lti/in/1/p/…"
    assert without_tokens("/lti/register/abc") == "/lti/register/…"
