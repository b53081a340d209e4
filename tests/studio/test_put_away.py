"""Putting an exam online or away, and what the pages then say of it."""

import pytest

import autograde
from autograde.course.store import open_course
from autograde.course.weighting import weighting_of

from support.roster import home_of, members, offer, paper_links, quiz, store_roster


@pytest.fixture
def owner(studio):
    visitor = studio.owner()
    store_roster(visitor)
    return visitor


def test_an_exam_is_put_away_and_brought_back(studio, owner):
    quiz(studio, "old"), quiz(studio, "new")
    owner.open("/studio/term/weights").press("Save the weights", {"weight-2": "3"})
    asked = owner.open("/studio/exams/old").press("Save the choice", {"offer": "online"})
    assert "stepper solves any tree" in asked.doubts[1]
    shown = asked.press("Put it online, with practice off")
    [link] = paper_links(home := home_of(studio, "a"))
    assert "Choose a topic" not in home.text
    studio.visitor().client.post(f"/api{link}/submit", json={"answers": {"q.value": "1"}})
    assert members(studio)["a"].token not in studio.visitor().open(link).reply.text

    asked = shown.press("Put it away")
    assert "no longer count" in asked.doubts[0]
    away = asked.press("Put it away anyway")
    assert "put away" in shown.press("Save the choice", {"offer": "online"}).refusal
    home = home_of(studio, "a")
    assert not paper_links(home) and "Choose a topic" in home.text
    assert "Put away 1 exam old" in owner.open().text
    assert [exam.name for exam in autograde.term(studio.folder).exams] == ["new"]
    assert "in no total: “old”" in owner.open("/studio/term").text
    owner.open("/studio/term/weights").press("Save the weights")

    back = away.press("Bring it back")
    assert "old not on students' pages" in back.text
    with open_course(studio.folder) as course:
        assert weighting_of(course, {2: "old"}).weights == {"old": "3"}
    back.press("Put it away", {"in_term": "on"})
    assert len(autograde.term(studio.folder).exams) == 2


def test_exams_with_one_title_are_told_apart(studio, owner):
    blueprint = quiz(studio, "quiz").parent.parent / "exam.toml"
    studio.drop_in("again", blueprint.read_text())
    for path in ("/studio/", f"/studio/students/{members(studio)['a'].number}"):
        assert "quiz (again)" in owner.open(path).text


def test_a_timed_paper_leaves_the_time_to_its_clock(studio, owner):
    folder = quiz(studio, "quiz", head="header = { time-allowed = 20 }")
    offer(owner, "quiz", "online")
    [link] = paper_links(home_of(studio, "a"))
    assert "20 minutes" in studio.visitor().open(link).text
    autograde.schedule(folder, minutes=5)
    assert "20 minutes" not in studio.visitor().open(link).text


def test_only_staff_get_the_navigation_on_an_error(studio, owner):
    assert "Sign out" in owner.client.get("/studio/exams/nope").text
    assert "Sign out" in owner.client.get("/studio/nothing").text
    assert "Sign out" not in owner.client.get("/p/nope").text
