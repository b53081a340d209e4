"""Timed sittings: the rules at chosen times, then changes to the schedule, then the routes."""

import shutil
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

import autograde
from autograde.errors import ExamError
from autograde.exam.schedule import END_OF_TIME, Extension, Schedule, SittingProgress, standing
from autograde.exam.sittings import stamp
from autograde.exam.store import open_store
from autograde.online.answers import Answers
from autograde.online.attempts import (
    reopen_paper,
    save_answers,
    saved_answers,
    standing_at,
    start_paper,
)
from autograde.online.refusals import NoAttemptLeft, PaperLocked
from autograde.online.saves import prepare_save
from autograde.online.visibility import last_attempt, reveal_solutions
from autograde.web.paper_status import time_offered
from autograde.web.served_exam import ServedExam
from autograde.workflow.schedule import set_course_extra

from support.commands import lines
from support.exams import AIMA, given
from support.mixed_exam import WIDTHS, build_mixed_exam
from support.site import Site
from support.staff import signed_in

NOW = time.time()


@pytest.fixture(autouse=True)
def _start_from_now(monkeypatch):
    """A change to the schedule goes by the real clock, and this file is imported long before."""
    monkeypatch.setitem(globals(), "NOW", time.time())


def at(minutes):
    return stamp(NOW + 60 * minutes)


@pytest.fixture(scope="module")
def built(exam):
    return exam(given(AIMA, "value = 2, move = 1")).folder


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "exam")


@pytest.fixture
def store(folder):
    with open_store(folder) as opened:
        yield opened


def start(store, minutes, paper=1):
    with store.transaction():
        return start_paper(store, store.paper(paper), NOW + 60 * minutes)


def place(store, minutes=0, paper=1):
    return standing_at(store, store.paper(paper), NOW + 60 * minutes)


def send(store, action, minutes, **answers):
    typed = Answers({f"q.{part}": text for part, text in answers.items()})
    save = prepare_save(store.paper(1), store.issued(1), typed, NOW + 60 * minutes)
    return action(store, save).standing


def warnings(folder, **settings):
    told = []
    autograde.schedule(folder, notify=told.extend, **settings)
    return " ".join(told)


@pytest.mark.parametrize(
    ("own", "course", "started", "deadline", "closes"),
    [
        ({}, "", 0, 40, 100),
        ({}, "", 90, 100, 100),
        ({"extra": "50%"}, "", 0, 60, 120),
        ({"extra": "30m"}, "", 90, 130, 130),
        ({}, "25%", 0, 50, 110),
        ({"extra": "5m"}, "25%", 0, 45, 105),
        ({"attempts": 2}, "25%", 0, 50, 110),
        ({"closes": 500}, "25%", 300, 350, 500),
    ],
)
def test_the_deadline_is_the_earlier_of_the_sitting_and_the_close(
    own, course, started, deadline, closes
):
    own = Extension(**own | {"closes": at(own["closes"]) if "closes" in own else ""})
    plan = Schedule(closes=at(100), minutes=40, extensions={"a": own}, course_extra={"a": course})
    progress = SittingProgress(started=at(started))
    assert standing(plan, "a", progress, at(deadline - 1 / 60))[:2] == ("open", at(deadline))
    assert standing(plan, "a", progress, at(deadline)).state == "closed"
    assert (plan.closes_for("a"), plan.last_close) == (at(closes), at(closes))


@pytest.mark.parametrize(
    ("minutes", "offered"),
    [
        (0, ("22.5 minutes", False)),
        (89.5, ("18 minutes", True)),
        (107, ("less than a minute", True)),
    ],
)
def test_the_time_offered_is_less_near_the_close(minutes, offered):
    plan = Schedule(closes=at(100), minutes=15, course_extra={"a": "50%"})
    assert time_offered(plan, "a", at(minutes)) == offered


def test_a_start_counts_once_and_a_late_save_is_kept_uncounted(folder, store):
    autograde.schedule(folder, minutes=30, opens=at(0))
    with pytest.raises(PaperLocked, match="not open yet"):
        start(store, -1)
    with pytest.raises(PaperLocked, match="until you start"):
        send(store, save_answers, 1, value="9")
    assert start(store, 2).closes == start(store, 20).closes == at(32)
    send(store, save_answers, 32 - 1 / 60, value="3")
    with pytest.raises(PaperLocked, match="has closed"):
        send(store, save_answers, 32, value="4")
    assert saved_answers(store, store.paper(1)) == {"q.value": "3"}
    assert [(entry.text, entry.why) for entry in store.uncounted.of(1)] == [("4", "closed")]


def test_running_out_of_time_ends_an_attempt_and_only_asking_begins_the_next(folder, store):
    autograde.schedule(folder, minutes=30, attempts=2, feedback="submit")
    start(store, 0)
    send(store, save_answers, 1, value="3")
    assert start(store, 40)[:4] == ("closed", at(30), 1, "marks")
    for minutes in (50, 51):
        assert send(store, reopen_paper, minutes)[:4] == ("open", at(80), 1, "nothing")
    assert last_attempt(store, store.paper(1), NOW + 3600, store.papers()).marks.score == 2
    assert place(store, 80)[:4] == ("closed", at(80), 0, "solution")
    with pytest.raises(NoAttemptLeft):
        send(store, reopen_paper, 81)


@pytest.mark.parametrize("feedback", ["now", "submit", "close"])
def test_who_never_started_is_shown_nothing_and_can_be_given_a_sitting(folder, store, feedback):
    autograde.schedule(folder, minutes=30, closes=at(60), feedback=feedback, practice="closed")
    start(store, 0, paper=2)
    assert place(store, 59)[::3] == ("ready", "nothing")
    assert (place(store, 59, paper=2).shows == "solution") == (feedback != "close")
    assert not store.sittings.schedule().allows_practice(at(59))
    assert place(store, 60) == ("closed", at(60), 0, "nothing", True)
    with pytest.raises(PaperLocked, match="has closed"):
        start(store, 60)
    autograde.schedule(folder, student="a", extra="50%")
    autograde.schedule(folder, student="a", closes=at(500))
    assert start(store, 100).closes == at(145)


def test_new_minutes_move_running_clocks_but_not_past_a_seen_solution(folder, store):
    autograde.schedule(folder, minutes=30, feedback="submit")
    start(store, -20), start(store, -40, paper=2)
    told = warnings(folder, minutes=60)
    assert "sitting now: a." in told and "had run out: b." in told and "may have seen" in told
    assert place(store).closes == at(40)
    assert "ends the time of a and b at once" in warnings(folder, minutes=10)
    assert "time of a has still run out" in warnings(folder, student="a", extra="5m")
    with store.transaction():
        reveal_solutions(store, store.paper(2), NOW)
    assert "seen the solutions: b" in warnings(folder, minutes="none")
    assert [place(store, 1, paper).state for paper in (1, 2)] == ["open", "closed"]


def test_minutes_set_late_keep_the_answers_and_ask_for_a_start(folder, store):
    with store.transaction():
        send(store, save_answers, -5, value="3")
    told = warnings(folder, minutes=30, closes=at(20))
    assert "answering already: a." in told and "closes too soon" in told
    assert place(store).state == "ready" and not place(store, 20).is_sealed
    assert start(store, 0).state == "open"
    assert saved_answers(store, store.paper(1)) == {"q.value": "3"}


@pytest.mark.parametrize("minutes", [-1, 10_001, "1.5", "ten", True])
def test_impossible_minutes_are_refused(folder, minutes):
    with pytest.raises(ExamError, match="whole number up to 10,000"):
        autograde.schedule(folder, minutes=minutes)


def test_the_command_and_the_form_set_and_remove_minutes(folder):
    released = lines("schedule", folder)
    assert "minutes" not in released[0]
    [shown] = lines("schedule", folder, "--minutes", "45", "--mock")
    assert (shown["minutes"], shown["mock"]) == (45, True)
    with signed_in(SimpleNamespace(folder=folder)) as staff:
        page = staff.open().press("Save the schedule", {"attempts": "1"})
        assert lines("schedule", folder) == [shown]
        page.press("Save the schedule", {"minutes": "", "layout": "exam"})
    assert lines("schedule", folder) == released


def test_course_extra_is_written_only_when_it_changes(folder, store):
    for _ in range(2):
        plan = set_course_extra(folder, {"a": "50%", "b": "1h", "stranger": "5m"})
    assert (
        plan.course_extra == {"a": "50%", "b": "60m"} and store.attendance.extent().schedules == 1
    )
    assert autograde.schedule(folder, closes=at(10)).closes_for("a") == at(10)
    assert autograde.schedule(folder, closes="9999-12-31 23:30Z").last_close == END_OF_TIME
    assert set_course_extra(folder, {}).course_extra == {}


def test_course_extra_reopens_nothing_and_waits_for_a_new_date(folder, store):
    autograde.schedule(folder, minutes=30)
    start(store, -31), start(store, -29, paper=2)
    set_course_extra(folder, {"a": "10m", "b": "10m"})
    assert [place(store, 0, paper).closes for paper in (1, 2)] == [at(-1), at(11)]
    autograde.schedule(folder, minutes=0, closes=at(-20), feedback="close")
    assert set_course_extra(folder, {"a": "2h", "b": "2h"}).has_released_feedback(at(0))
    assert autograde.schedule(folder, closes=at(60)).closes_for("a") == at(180)


def test_a_schedule_that_is_rolled_back_is_forgotten(folder, store):
    with store.transaction(keep=False):
        store.sittings.set_schedule(Schedule(minutes=5))
        assert store.sittings.schedule().minutes == 5
    autograde.schedule(folder, minutes=7)
    assert store.sittings.schedule().minutes == 7


def test_an_exam_on_paper_never_opens():
    plan = Schedule(closes=at(60), minutes=5, on_paper=True, feedback=at(30))
    assert standing(plan, "a", SittingProgress(), at(0))[2:] == (0, "nothing", True)
    assert standing(plan, "a", SittingProgress(), at(30))[2:] == (0, "solution", False)


def test_no_route_tells_of_a_paper_before_its_start(tmp_path):
    folder = build_mixed_exam(tmp_path)
    with closing(ServedExam(folder)) as desk:
        web = Site(desk, SimpleNamespace(folder=folder))
        token = web.tokens["s1"]
        untimed = web.paper("s1", "", {"answers": {"essay.answer": "Typed before."}})
        assert not {"sitting", "mock"} & untimed.keys()
        web.schedule("--minutes", "30", "--mock", "--feedback", "now")

        def pictures():
            address = f"/api/p/{token}/picture?name="
            return {name for name in WIDTHS if web.client.get(address + name).status_code == 200}

        paper = web.paper("s1")
        assert (paper["state"], paper["questions"], paper["answers"]) == ("ready", [], {})
        assert pictures() == {paper["header"]["logo"]}
        page = web.page("s1") + web.client.get(f"/p/{token}/uncounted").text
        assert "30 minutes" in page and "essay" not in page and "data-question" not in page
        web.paper("s1", "/feedback", status=403)
        for end in ("", "/submit", "/attempt"):
            tries = [{"essay.answer": "x"}, {"no.such": "x"}, {"essay.answer": "x" * 900_000}]
            assert len({web.paper("s1", end, {"answers": a}, 403)["error"] for a in tries}) == 1
        assert web.paper("s1", "/palette", {"visited": ["no"]}, 403)
        assert web.paper("s1", "/status")["state"] == "ready"

        started = web.paper("s1", "/start", {})
        assert started["questions"] and started["answers"] == {"essay.answer": "Typed before."}
        assert len(pictures()) > 1
    with closing(ServedExam(folder)) as desk:
        again = Site(desk, SimpleNamespace(folder=folder)).paper("s1", "/start", {})
    assert (again["state"], again["closes"]) == ("open", started["closes"])


@pytest.mark.parametrize("attempts_at_first", [1, 2])
def test_course_extra_that_came_too_late_holds_in_the_next_attempt(
    folder, store, attempts_at_first
):
    autograde.schedule(folder, minutes=30, attempts=attempts_at_first)
    start(store, -100)
    set_course_extra(folder, {"a": "50%"})
    autograde.schedule(folder, attempts=2)
    with store.transaction():
        assert send(store, reopen_paper, 0).closes == at(45)


def test_a_share_of_an_endless_exam_does_not_overflow():
    plan = Schedule(opens=at(0), closes="9999-01-01T00:00:00+00:00", course_extra={"a": "1000%"})
    assert plan.last_close == END_OF_TIME
