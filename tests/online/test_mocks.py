"""A mock's palette and ranks."""

import shutil
import time
from contextlib import closing
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import pytest

import autograde
from autograde.grading.marker import Marker
from autograde.online import ranks
from autograde.online.visibility import marked_paper
from autograde.web.served_exam import ServedExam

from support.commands import run
from support.exams import AIMA, given
from support.site import Site, hours

# They earn 3, 2, 2 and 0.
ANSWERS = {"a": {"value": "3", "move": "1"}, "b": {"value": "3"}, "c": {"value": "3"}, "d": {}}


@pytest.fixture(scope="module")
def built(exam):
    return exam(given(AIMA, "value = 2, move = 1"), "id\na\nb\nc\nd\ne\n").folder


@pytest.fixture
def web(built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "exam")
    with closing(ServedExam(folder)) as desk:
        site = Site(desk, SimpleNamespace(folder=folder))
        site.desk = desk
        site.schedule("--minutes", "30", "--mock", "--feedback", "submit")
        yield site


def sit(web, *students):
    for student in students:
        web.paper(student, "/start", {})
        web.save(student, **ANSWERS[student])
        web.paper(student, "/submit", {})


def rank(web, student):
    return ranks.Rank(**web.paper(student, "/feedback")["rank"])


def rank_of_b(web, ranking, arrived):
    with web.desk.reading() as store:
        papers = store.papers()
        return ranking.of(store, papers, papers[1], marked_paper(store, "b", papers).marks, arrived)


def test_the_palette_is_kept_for_other_devices_and_is_no_answer(web):
    web.paper("a", "/start", {})
    revision = web.paper("a")["revision"]
    web.paper("a", "/palette", {"review": {"q": True}})
    marked = {"visited": ["q"], "review": ["q"]}
    assert web.paper("a", "/palette", {"visited": ["q"]}) == web.paper("a")["palette"] == marked
    assert (web.paper("a")["answers"], web.paper("a")["revision"]) == ({}, revision)
    web.paper("a", "/palette", {"visited": ["other"]}, 400)
    assert web.paper("a", "/palette", {"review": {"q": False}})["review"] == []
    web.paper("a", "/submit", {})
    web.paper("a", "/palette", {"review": {"q": True}}, 403)


def test_ties_share_a_rank_which_is_provisional_until_nobody_can_answer(web):
    sit(web, "b", "c")
    web.paper("a", "/start", {})
    web.save("a", **ANSWERS["a"])
    web.paper("d", "/start", {})
    assert rank(web, "b") == (1, 2, 100, True) and "Your rank so far" in web.page("b")
    web.paper("a", "/submit", {})
    assert rank(web, "b") == (2, 3, 66.66, True)
    web.schedule("--closes", hours(-1))
    final = [(1, 4, 100, False), (2, 4, 75, False), (2, 4, 75, False), (4, 4, 25, False)]
    assert [rank(web, student) for student in "abcd"] == final
    assert "2 of 4" in web.page("b") and "provisional" not in web.page("b")
    web.schedule("--no-mock")
    assert "rank" not in web.paper("b", "/feedback") and "Percentile" not in web.page("b")


def test_a_student_is_marked_again_only_when_their_marks_may_have_changed(web):
    sit(web, *"abcd")
    web.schedule("--closes", hours(-1))
    rank(web, "a")
    run("correct", "override", web.made.folder, "c", "q.move", "1", "--reason", "r")
    with patch.object(Marker, "mark", autospec=True, side_effect=Marker.mark) as mark:
        assert rank(web, "b") == rank(web, "b") == (3, 4, 50, False)
    assert [call.args[1] for call in mark.call_args_list] == ["b", "c", "b"]


def test_a_large_class_s_provisional_rank_lags_by_at_most_a_minute(web):
    ranking, now = ranks.Ranks(), time.time()
    sit(web, "b")
    with patch.object(ranks, "_PAPERS_A_SECOND", 0.01):
        rank_of_b(web, ranking, now)
        sit(web, "a")
        assert rank_of_b(web, ranking, now + 59)[:2] == (1, 1)
        assert rank_of_b(web, ranking, now + 60)[:2] == (2, 2)


def test_marking_that_takes_too_long_goes_on_in_the_background(web):
    sit(web, *"abcd")
    ranking = ranks.Ranks(clock=count(step=8).__next__)
    with patch.object(ranks, "Thread") as thread:
        for _ in range(2):
            with pytest.raises(ranks.RankNotReady):
                rank_of_b(web, ranking, time.time())
    [started] = thread.call_args_list
    started.kwargs["target"](*started.kwargs["args"])
    thread.return_value.is_alive.return_value = False
    assert rank_of_b(web, ranking, time.time())[:2] == (2, 4)


def test_a_mock_is_sat_in_a_studio_as_under_serve(studio):
    folder = studio.drop_in("mock", given(AIMA, "value = 2"))
    autograde.schedule(folder, minutes=5, mock=True, feedback="submit")
    api = autograde.links(folder, "http://localhost")[0].url.replace("/p/", "/api/p/")
    student = studio.visitor().client
    assert student.get(api).json["questions"] == []
    assert student.post(f"{api}/start").json["state"] == "open"
    assert student.post(f"{api}/palette", json={"review": {"q": True}}).json["review"] == ["q"]
    student.post(f"{api}/submit", json={"answers": {"q.value": "3"}})
    assert student.get(f"{api}/feedback").json["rank"]["rank"] == 1
