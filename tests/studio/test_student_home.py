"""A student's one link: what it shows, when, and what ends it."""

import shutil

import pytest

import autograde
from autograde.exam.store import open_store
from autograde.web.service import FAILURES_PER_ADDRESS

from support.commands import run
from support.roster import home_of, members, offer, page_of, paper_links, quiz, store_roster
from support.site import hours


@pytest.fixture
def owner(studio):
    visitor = studio.owner()
    store_roster(visitor)
    return visitor


def plan_of(folder):
    with open_store(folder) as store:
        return store.sittings.schedule()


def test_an_exam_is_shown_only_once_it_is_put_online(studio, owner):
    folder = quiz(studio, "quiz")
    home = home_of(studio, "a")
    assert "quiz" not in home.text
    assert "Choose a topic" in home.text
    assert "Set-Cookie" not in home.reply.headers
    asked = owner.open("/studio/exams/quiz").press("Save the choice", {"offer": "online"})
    assert "as soon as you do this" in asked.doubts[0]
    assert paper_links(home_of(studio, "a")) == []
    asked.press("Put it online now")
    assert paper_links(home_of(studio, "b")) == [autograde.links(folder, "http://h")[1].url[8:]]

    autograde.schedule(folder, opens=hours(1), closes=hours(3), minutes=40, practice="off")
    home = home_of(studio, "a").text
    assert "Coming up quiz This paper opens at" in home
    assert "40 minutes" in home
    assert "Choose a topic" not in home
    offer(owner, "quiz", "off")
    assert paper_links(home_of(studio, "a")) == []


def test_a_mark_is_shown_only_when_the_papers_page_shows_it(studio, owner):
    folder, student = quiz(studio, "quiz"), studio.visitor()
    offer(owner, "quiz", "online")
    [link] = paper_links(home_of(studio, "a"))
    student.client.post(f"/api{link}/submit", json={"answers": {"q.value": "413.7"}})
    home = home_of(studio, "a")
    assert "Waiting for feedback quiz Submitted" in home.text
    assert not home.root.find_class("total")
    autograde.schedule(folder, feedback="submit", attempts=2)
    assert "2 of 3" in home_of(studio, "a").text
    assert "2 of 3" in student.open(link).text
    assert not home_of(studio, "b").root.find_class("total")
    student.client.post(f"/api{link}/attempt", json={})
    assert not home_of(studio, "a").root.find_class("total")


def test_earlier_marks_are_worked_out_on_request(studio, owner, monkeypatch):
    monkeypatch.setattr("autograde.studio.student_home.MARKS_AT_FIRST", 1)
    for name in ("first", "second"):
        autograde.schedule(quiz(studio, name), closes=hours(-1), feedback="now")
        offer(owner, name, "online")
    home = home_of(studio, "a")
    assert (len(paper_links(home)), len(home.root.find_class("total"))) == (2, 1)
    assert len(studio.visitor().open(home.path + "marks=all").root.find_class("total")) == 2


def test_feedback_only_never_takes_an_answer(studio, owner, tmp_path):
    folder = quiz(studio, "quiz")
    (tmp_path / "answers.csv").write_text("student,q.value\na,413.7\n")
    autograde.grade(folder, [tmp_path / "answers.csv"])
    offer(owner, "quiz", "feedback")
    assert "quiz" not in home_of(studio, "a").text
    autograde.schedule(folder, feedback="now")
    home = home_of(studio, "a")
    assert "2 of 3" in home.text
    assert "quiz" not in home_of(studio, "b").text
    autograde.schedule(folder, student="a", attempts=5)
    [link], client = paper_links(home), studio.visitor().client
    for path in ("/attempt", "", "/submit"):
        reply = client.post(f"/api{link}{path}", json={"answers": {"q.value": "1"}})
        assert reply.status_code == 403


def test_a_paper_is_never_shown_to_someone_who_may_not_be_its_owner(studio, owner):
    store_roster(owner, "id,name\n007,Student C\n")
    folder = quiz(studio, "quiz", "id,name\na,Someone Else\n7,Student C\n")
    offer(owner, "quiz", "online")
    assert [len(paper_links(home_of(studio, who))) for who in ("a", "b", "007")] == [0, 0, 1]
    page_of(studio, owner, "007").press("Save the details", {"name": "New Name"})
    assert len(paper_links(home_of(studio, "007"))) == 1
    (studio.folder.parent / "late.csv").write_text("id,name\nb,Student B\n")
    run("add", folder, "--roster", studio.folder.parent / "late.csv")
    assert "Student B" in studio.visitor().open(*paper_links(home_of(studio, "b"))).text


def test_replacing_a_link_ends_the_paper_links_that_it_led_to(studio, owner):
    for name in ("first", "second"):
        quiz(studio, name)
        offer(owner, name, "online")
    home, client = home_of(studio, "a"), studio.visitor().client
    others = paper_links(home_of(studio, "b"))
    client.post(f"/api{paper_links(home)[1]}", json={"answers": {"q.value": "5"}})
    offer(owner, "second", "off")
    page_of(studio, owner, "a").press("Replace the link").press("Replace it now")
    assert {client.get(path).status_code for path in [home.path, *paper_links(home)]} == {404}
    [link] = paper_links(home_of(studio, "a"))
    assert client.get(f"/api{link}").json["answers"] == {"q.value": "5"}
    assert {client.get(path).status_code for path in others} == {200}

    shutil.move(studio.folder / "second", studio.folder.parent / "away")
    page = page_of(studio, owner, "a").press("Replace the link").press("Replace it now")
    assert "the old link to that paper has not ended" in page.warnings[0]


def test_a_link_opens_nothing_while_its_student_has_left(studio, owner):
    path, client = f"/s/{members(studio)['a'].token}", studio.visitor().client
    page = page_of(studio, owner, "a").press("Mark as left")
    assert client.get(path).status_code == 404
    page.press("Bring them back")
    statuses = [client.get("/s/x").status_code for _ in range(FAILURES_PER_ADDRESS.amount)]
    assert (statuses[0], statuses[-1], client.get(path).status_code) == (404, 429, 200)


def test_the_page_speaks_the_language_that_the_exams_share(studio, owner):
    for name, language, expected in (("eins", "de", "de"), ("two", "en", "en")):
        quiz(studio, name, head=f'language = "{language}"')
        offer(owner, name, "online")
        assert home_of(studio, "a").root.get("lang") == expected


def test_extra_time_holds_in_every_exam(studio, owner):
    timed, own, over = (quiz(studio, name) for name in ("timed", "own", "over"))
    autograde.schedule(timed, minutes=60)
    autograde.schedule(own, minutes=60)
    autograde.schedule(own, student="a", extra="5m")
    closed = autograde.schedule(over, opens=hours(-9), closes=hours(-1), feedback="close")
    page = page_of(studio, owner, "a")
    assert "Write it as 30m" in page.press("Save the extra time", {"extra": "lots"}).refusal
    page = page.press("Save the extra time", {"extra": "50%"})
    assert [plan_of(exam).seconds_for("a") // 60 for exam in (timed, own)] == [90, 65]
    assert plan_of(over).closes_for("a") == closed.closes

    dropped = quiz(studio, "dropped")
    autograde.schedule(dropped, minutes=10)
    studio.visitor().open(autograde.links(dropped, "http://localhost")[0].url)
    assert [plan_of(dropped).seconds_for(who) // 60 for who in "ab"] == [15, 10]
    page.press("Save the extra time", {"extra": ""})
    assert plan_of(timed).seconds_for("a") == 3600


def test_leaving_ends_the_links_to_papers(studio, owner):
    quiz(studio, "quiz")
    offer(owner, "quiz", "online")
    client = studio.visitor().client
    [gone], [other] = (paper_links(home_of(studio, student)) for student in "ab")
    client.post(f"/api{gone}", json={"answers": {"q.value": "5"}})
    page_of(studio, owner, "a").press("Mark as left")
    assert [client.get(path).status_code for path in (gone, other)] == [404, 200]
    page_of(studio, owner, "a").press("Bring them back")
    [link] = paper_links(home_of(studio, "a"))
    assert client.get(f"/api{link}").json["answers"] == {"q.value": "5"}
    store_roster(owner, "id,name\na,Student A\n", missing="yes")
    assert [client.get(path).status_code for path in (link, other)] == [200, 404]


def test_who_never_started_is_not_told_to_wait_for_feedback(studio, owner):
    autograde.schedule(quiz(studio, "quiz"), minutes=5, closes=hours(-1), feedback="close")
    offer(owner, "quiz", "online")
    text = home_of(studio, "a").text
    assert "You did not start it" in text and "Waiting for feedback" not in text
