"""Signing in, invitations, roles, and the record of who changed what."""

from datetime import timedelta
from functools import partial

import pytest
from werkzeug.security import generate_password_hash

from autograde.course import activity, invitations, sign_ins, staff
from autograde.course.store import open_course, start_course
from autograde.studio.app import open_studio
from autograde.studio.sign_in import owner_path
from autograde.studio.uploads import MAX_REQUEST, most_bytes_from
from autograde.web.service import MAX_UPLOAD, Tally

from support.accounts import colleague, csrf_of, marker
from support.browser import accessible
from support.site import QUIZ

PASSWORD = "three plain words"
EMAIL = "owner@example.edu"


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    quick = partial(generate_password_hash, method="pbkdf2:sha256:1")
    monkeypatch.setattr(staff, "generate_password_hash", quick)


def is_in(visitor):
    return visitor.client.get("/studio/account").status_code == 200


def try_password(visitor, password=PASSWORD, email=EMAIL, address="127.0.0.1", **fields):
    action, form = visitor.open("/studio/sign-in").form("Sign in")
    form |= {"email": email, "password": password, **fields}
    return visitor.client.post(action, data=form, environ_base={"REMOTE_ADDR": address})


def with_password(studio):
    owner = studio.owner()
    owner.open("/studio/account").press("Save", {"email": EMAIL, "password": PASSWORD})
    return owner


def link_on(page):
    return page.root.get_element_by_id("new-link").get("value")


def invited(owner, name="Marker A", role="marker"):
    return link_on(owner.open("/studio/staff").press("Make a link", {"name": name, "role": role}))


def joined(studio, link, email="marker@example.edu", password=PASSWORD, button="Join"):
    visitor = studio.visitor()
    visitor.open(link).press(button, {"email": email, "password": password})
    return visitor


def test_the_owners_link_works_once_and_not_for_long(studio, monkeypatch):
    link, first, second = owner_path(studio.folder), studio.visitor(), studio.visitor()
    second.client.head(link)
    assert "Set up your sign-in" in first.open(link).text
    assert first.open(link).path == "/studio/?"
    assert "start the studio again" in second.client.get(link).text and not is_in(second)
    monkeypatch.setattr(sign_ins, "OWNER_LINK_LASTS", timedelta())
    assert second.client.get(owner_path(studio.folder)).status_code == 403
    monkeypatch.setattr(sign_ins, "SIGN_IN_LASTS", timedelta())
    assert not is_in(first)


def test_an_owner_with_no_password_has_none_to_guess(studio):
    studio.owner()
    assert try_password(studio.visitor(), "", "").status_code == 403


def test_a_new_password_ends_every_earlier_cookie(studio):
    owner, other, copy = with_password(studio), studio.visitor(), studio.visitor()
    assert try_password(other, email=" Owner@Example.edu").status_code == 303
    name = studio.app.config["SESSION_COOKIE_NAME"]
    copy.client.set_cookie(name, other.client.get_cookie(name, path="/studio").value)
    assert is_in(copy)
    page, new = other.open("/studio/account"), {"password": "some other words"}
    for typed in (new, {"email": "new@example.edu"}):
        refused = page.press("Save", typed | {"present": "wrong"})
        assert "present password" in refused.refusal and "other words" not in refused.reply.text
    assert not page.press("Save", new | {"present": PASSWORD}).refusal
    assert [is_in(each) for each in (other, owner, copy)] == [True, False, False]
    assert try_password(owner).status_code == 403
    # The link that is printed at the start makes up for a forgotten password.
    assert not studio.owner().open("/studio/account").press("Save", {"password": PASSWORD}).refusal
    assert try_password(owner).status_code == 303


def test_a_password_that_was_right_a_moment_ago_makes_no_sign_in(studio):
    with_password(studio)
    with open_course(studio.folder) as course:
        owner = staff.staff_with_email(course, EMAIL)
        staff.change_password(course, owner, "some other words")
        assert sign_ins.sign_in_with(course, sign_ins.start_sign_in(course, owner).token) is None


def test_guesses_are_limited_but_cannot_lock_the_owner_out(studio):
    owner, stranger = with_password(studio), studio.visitor()
    owner.open("/studio/account").press("Sign out")
    tries = [try_password(stranger, "guess", address=f"192.0.2.{n}") for n in range(11)]
    assert [reply.status_code for reply in tries] == [403] * 10 + [429]
    assert try_password(stranger).status_code == 429
    tries = [try_password(stranger, email=f"{n}@example.edu") for n in range(30)]
    assert [reply.status_code for reply in tries[-2:]] == [403, 429]
    assert try_password(owner).status_code == 303 and is_in(studio.owner())


def test_right_passwords_use_up_no_limit(studio):
    with_password(studio)
    assert {try_password(studio.visitor()).status_code for _ in range(11)} == {303}


def test_only_a_browser_of_the_staff_may_send_a_very_large_request(studio):
    name = studio.app.config["SESSION_COOKIE_NAME"]
    owner, stranger = studio.owner(), studio.visitor()
    stranger.open("/studio/sign-in")
    cookies = [each.client.get_cookie(name, path="/studio").value for each in (owner, stranger)]
    limits = [most_bytes_from(studio.app, f"{name}={value}") for value in (*cookies, "junk")]
    assert limits == [MAX_REQUEST, MAX_UPLOAD, MAX_UPLOAD]


def test_next_leads_only_to_a_page_of_the_studio(studio):
    owner = studio.owner()

    def after(address):
        return owner.client.get("/studio/sign-in", query_string={"next": address}).location

    assert after("/studio/activity?person=1") == "/studio/activity?person=1"
    away = ("//example.org", "https://example.org/studio/", "/studio/exams/%2e%2e/history", "/p/x")
    for address in (*away, "/studio/\\example.org", "/studio/staff/invite", "/studio/\nx", ""):
        assert after(address) == "/studio/"


def test_each_course_has_a_cookie_of_its_own(studio, tmp_path):
    start_course(tmp_path / "other")
    with open_studio(tmp_path / "other", True, Tally()) as app:
        cookie = app.test_client().get(owner_path(tmp_path / "other")).headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/studio"} <= set(cookie.split("; "))
    assert not cookie.startswith(studio.app.config["SESSION_COOKIE_NAME"])


def test_an_invitation_is_used_up_only_by_joining_and_no_secret_is_stored(studio):
    owner = with_password(studio)
    link = invited(owner)
    assert link in owner.open("/studio/staff").reply.text
    assert link not in colleague(studio).open("/studio/staff").reply.text
    visitor = studio.visitor()
    action, form = visitor.open(link).form("Join")
    for email, password in ((EMAIL, PASSWORD), ("m@example.edu", "short"), ("m", PASSWORD)):
        reply = visitor.client.post(action, data=form | {"email": email, "password": password})
        assert reply.status_code == 400 and f'value="{email}"' in reply.text
    newcomer = joined(studio, link)
    assert "Nothing to mark yet" in newcomer.open().text
    assert visitor.client.get(link).status_code == 403
    with newcomer.client.session_transaction("/studio/") as session:
        secrets = (PASSWORD, link.rpartition("/")[2], session["_user_id"])
    with open_course(studio.folder) as course:
        stored = "\n".join(course.db.iterdump())
    assert not any(secret in stored for secret in secrets)


def test_a_link_can_be_replaced_revoked_or_too_old_and_resets_a_password(studio, monkeypatch):
    owner, client = studio.owner(), studio.visitor().client
    member = joined(studio, invited(owner))
    replaced, revoked = (link_on(owner.open("/studio/staff").press("Reset")) for _ in range(2))
    assert client.get(replaced).status_code == 403
    owner.open("/studio/staff").press("Revoke")
    assert client.get(revoked).status_code == 403 and is_in(member)
    link = link_on(owner.open("/studio/staff").press("Reset"))
    assert is_in(joined(studio, link, password="some other words", button="Save"))
    assert not is_in(member)
    monkeypatch.setattr(invitations, "INVITATION_LASTS", timedelta())
    assert "/studio/join" not in owner.open("/studio/staff").press("Reset").reply.text


def test_a_role_changes_at_once_and_takes_its_links_with_it(studio):
    owner, second = studio.owner(), colleague(studio)
    link, number = invited(second, role="instructor"), str(second.member.number)
    owner.open("/studio/staff").press("Make marker", member=number)
    assert second.client.get("/studio/staff").status_code == 403
    assert studio.visitor().client.get(link).status_code == 403
    asked = owner.open("/studio/staff").press("Make instructor", member=number)
    assert second.client.get("/studio/staff").status_code == 403
    asked = asked.press("Make them").press("Remove", member=number)
    assert second.client.get("/studio/staff").status_code == 200
    assert "Removed Instructor B" in asked.press("Remove them").text and not is_in(second)


def test_nobody_can_remove_demote_or_take_over_the_owner(studio):
    owner, second = studio.owner(), colleague(studio)
    form = {"csrf": csrf_of(second), "role": "marker", "confirmed": "yes"}
    for action in ("remove", "role", "link"):
        for member in ("1", str(second.member.number), "9" * 30, ""):
            assert second.post(f"/studio/staff/{action}", form | {"member": member}).refusal
    assert "Instructor B" in owner.open("/studio/staff").text


def test_a_signature_is_never_given_to_another(studio):
    first = marker(studio, name="Sam")
    first.open("/studio/account").press("Save", {"name": "Samuel"})
    assert marker(studio, name=" SAM\u200b").member.signature.endswith(" (2)")
    assert "as by Sam." in first.open("/studio/account").press("Save", {"name": "Sam"}).text


def test_each_change_is_listed_with_who_made_it(studio):
    studio.drop_in("quiz", QUIZ)
    owner, second = studio.owner(), colleague(studio)
    history, typed = second.open("/studio/exams/quiz/history"), {"column": "q.value", "points": "3"}
    assert history.press("Change the points", typed | {"points": "many"}).refusal
    for _ in range(2):
        after = history.press("Change the points", typed)
    assert "Instructor B ·" in after.text
    owner.post("/studio/exams/quiz/revoke", {"csrf": csrf_of(owner), "student": "a"})
    invited(owner)

    def listed(query=""):
        page = owner.open(f"/studio/activity{query}")
        return [" ".join(li.text_content().split()) for li in page.root.xpath("//main//li")]

    invitation, new_link, correction = listed()
    assert "Marker A" in invitation and "Owner" in new_link and "/p/" not in new_link
    assert "q.value worth 3" in correction and "Instructor B" in correction
    assert "2 times" not in correction
    assert listed("?of=1") == [new_link, correction] and listed("?person=2") == [correction]
    with open_course(studio.folder) as course:
        course.db.execute("PRAGMA synchronous = OFF")
        for message in [*map(str, range(100)), "Edited.", "Edited."]:
            activity.add_entry(course, 1, message)
    assert listed()[0].startswith("Edited. 2 times")
    assert listed("?page=2")[1:] == [invitation, new_link, correction]


def test_a_form_that_is_sent_after_signing_out_loses_nothing(studio, page):
    with studio.in_browser(page) as url:
        page.get_by_role("link", name="Set up your sign-in").click()
        page.get_by_label("Email").fill(EMAIL)
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_role("button", name="Save").dblclick()
        page.get_by_text("It has a new password").wait_for()
        page.goto(f"{url}/studio/staff")
        page.get_by_label("Their name").fill("Marker A")
        with open_course(studio.folder) as course:
            course.db.execute("DELETE FROM sign_ins")
        page.get_by_role("button", name="Make a link").click()
        page.get_by_label("Email").fill(EMAIL)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.locator(".kept").wait_for()
        page.get_by_role("button", name="Make a link").click()
        page.get_by_text("Send this link to Marker A").wait_for()
        accessible(page)
