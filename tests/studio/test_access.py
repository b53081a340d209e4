"""Every route of the studio, tried by every kind of visitor."""

import re

import pytest

import autograde
from autograde.course import store
from autograde.course.staff import remove_staff

from support.accounts import colleague, csrf_of, marker
from support.studio import studio_in

BLUEPRINT = "".join(
    f'[[question]]\nid = "{name}"\nkind = "written"\ntext = "Why?"\n' for name in ("mine", "other")
)
# To open another route to anyone, or to markers, add it here too. A route on a student's link needs
# no entry, since it is tried with a wrong link.
OPEN = {
    *("home", "static", "markup_style", "health", "openapi"),
    *(f"practice.{name}" for name in ("topics", "new", "exercise", "stepper", "read_steps")),
    *(f"practice.{name}" for name in ("list_recipes", "read_exercise", "check_exercise")),
    *(f"lti.launches.{name}" for name in ("login", "check", "launch", "stray")),
    *("lti.opening.opened", "lti.picker.pick"),
    *(f"lti.registration.{name}" for name in ("keys", "canvas", "start")),
}
WAYS_IN = {f"studio.sign_in.{name}" for name in ("overview", "join", "enter")}
FOR_ANY_MARKER = {
    *(f"studio.sign_in.{name}" for name in ("account", "change_account", "leave")),
    "studio.staff.own_work",
}
FOR_THE_EXAM = {"instructor.marking.overview"}
FOR_THE_PART = {
    f"instructor.marking.{name}"
    for name in ("start", "find", "answer", "save", "take_mark_back", "scan", "picture")
}
REACHED = 299


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    with studio_in(tmp_path_factory.mktemp("access") / "course") as opened:
        for name in ("quiz", "final"):
            opened.drop_in(name, BLUEPRINT)
        opened.token = autograde.links(opened.folder / "quiz", "http://x")[0].url.rpartition("/")[2]
        yield opened


def is_on_a_link(rule):
    return re.match(r"(/api)?/[ps]/<token>", rule.rule) is not None


def requests_of(app, **values):
    """Each rule with each of its methods and a path. Flask itself answers HEAD and OPTIONS."""
    values = {"exam": "quiz", "column": "mine.answer"} | values
    for rule in app.url_map.iter_rules():
        path = re.sub(r"""<any\(['"]?([^'",)]+)[^>]*>""", r"\1", rule.rule)
        path = re.sub(r"<(?:[^>]*:)?(\w+)>", lambda gap: values.get(gap[1], "1"), path)
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            assert app.url_map.bind("").match(path, method)[0] == rule.endpoint, rule
            yield rule, method, path


def reached(visitor, csrf, **values):
    """The endpoints and methods with which a visitor gets past the guard. No view is run."""
    app, found = visitor.app, set()
    with pytest.MonkeyPatch.context() as patch:
        for endpoint in app.view_functions:
            patch.setitem(app.view_functions, endpoint, lambda **_: ("", REACHED))
        for rule, method, path in requests_of(app, **values):
            if is_on_a_link(rule):
                continue
            form = {"csrf": csrf, "column": "mine.answer"} if method != "GET" else None
            status = visitor.client.open(path, method=method, data=form).status_code
            assert status in (REACHED, 302, 403), (rule, method, status)
            if status == REACHED:
                found.add((rule.endpoint, method))
    return found


def endpoints(found):
    return {endpoint for endpoint, _ in found}


def copy_of(course, visitor):
    """Another browser with the same cookie."""
    name, copy = course.app.config["SESSION_COOKIE_NAME"], course.visitor()
    copy.client.set_cookie(name, visitor.client.get_cookie(name, path="/studio").value)
    return copy


@pytest.mark.parametrize("who", ["stranger", "student", "removed", "signed out"])
def test_without_a_sign_in_only_the_open_routes_answer(course, who):
    visitor = course.visitor() if who in ("stranger", "student") else colleague(course)
    csrf = visitor.open("/studio/account").root.xpath("//input[@name='csrf']/@value")[0]
    if who == "student":
        assert visitor.client.get(f"/api/p/{course.token}").status_code == 200
    if who == "removed":
        with store.open_course(course.folder) as opened:
            remove_staff(opened, visitor.member)
    if who == "signed out":
        copy_of(course, visitor).client.post("/studio/sign-out", data={"csrf": csrf})
    assert endpoints(reached(visitor, csrf, token=course.token)) == OPEN | WAYS_IN


@pytest.mark.parametrize(
    ("exam", "part", "further"),
    [
        ("quiz", "mine.answer", FOR_THE_EXAM | FOR_THE_PART),
        ("quiz", "other.answer", FOR_THE_EXAM),
        ("final", "*", set()),
    ],
)
def test_a_marker_reaches_only_what_they_are_given(course, exam, part, further):
    visitor = marker(course, exam, [part])
    found = endpoints(reached(visitor, csrf_of(visitor)))
    assert found == OPEN | WAYS_IN | FOR_ANY_MARKER | further


def test_an_instructor_reaches_everything_but_no_form_without_its_token(course):
    visitor = colleague(course)
    rules = [(rule, method) for rule, method, _ in requests_of(course.app)]
    everything = {(rule.endpoint, method) for rule, method in rules if not is_on_a_link(rule)}
    assert reached(visitor, csrf_of(visitor)) == everything
    harmless = {(name, method) for name, method in everything if method == "GET" or name in OPEN}
    assert reached(visitor, "") == harmless
    anothers = {"csrf": csrf_of(colleague(course))}
    assert visitor.client.post("/studio/sign-out", data=anothers).status_code == 403


def test_every_route_on_a_link_refuses_a_wrong_one(course):
    client = course.visitor().client
    for rule, method, path in requests_of(course.app, token="wrong"):
        if is_on_a_link(rule):
            reply = client.open(path, method=method, json={})
            assert reply.status_code == 404 and "Set-Cookie" not in reply.headers, rule


def test_a_route_that_nobody_listed_needs_an_instructor(studio):
    for path in ("/new-route", "/studio/new-route", "/practice-keys"):
        studio.app.add_url_rule(path, path, lambda: "secret")
    client = marker(studio).client
    paths = ("/new-route", "/studio/new-route", "/practice-keys")
    assert [client.get(path).status_code for path in paths] == [302, 403, 302]


def test_what_does_not_exist_looks_like_what_does(course):
    paths = ("/studio/exams/quiz", "/studio/exams/none", "/studio/none", "/studio/staff/invite")
    for visitor, status in ((course.visitor(), 302), (marker(course), 403)):
        for method in ("GET", "HEAD"):
            assert {visitor.client.open(p, method=method).status_code for p in paths} == {status}
        for method in ("POST", "OPTIONS", "DELETE"):
            assert {visitor.client.open(p, method=method).status_code for p in paths} == {403}


def test_students_get_no_cookie_and_saves_never_open_the_course(course, monkeypatch):
    client, link = course.visitor().client, f"/p/{course.token}"
    replies = [client.get(path) for path in (link, f"/api{link}")]
    monkeypatch.setattr(store, "connected", lambda *_: pytest.fail("course.db was opened"))
    replies += [
        client.get(path) for path in (f"/api{link}/status", "/static/site.css", "/practice")
    ]
    replies.append(client.post(f"/api{link}", json={"answers": {"mine.answer": "Because."}}))
    for reply in replies:
        assert reply.status_code == 200 and "Set-Cookie" not in reply.headers
        reply.close()


def test_a_learning_systems_prefix_leads_even_the_owner_to_students_routes_alone(course):
    client, found = course.owner().client, set()
    name = course.app.config["SESSION_COOKIE_NAME"]
    client.set_cookie(name, client.get_cookie(name, path="/studio").value)
    with pytest.MonkeyPatch.context() as patch:
        for endpoint in course.app.view_functions:
            patch.setitem(course.app.view_functions, endpoint, lambda **_: ("", REACHED))
        for rule, method, path in requests_of(course.app, token=course.token):
            if client.open(f"/lti/in/1{path}", method=method).status_code != 404:
                found.add(rule.endpoint.partition(".")[0])
    assert found == {"students", "practice", "static", "markup_style"}
