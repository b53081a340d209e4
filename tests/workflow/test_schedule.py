"""Times are read exactly or refused, and a change of the schedule tells of its consequences."""

import time

import pytest

import autograde
from autograde.exam.schedule import SittingProgress, standing
from autograde.exam.store import open_store

from support.commands import lines, refusal, run
from support.exams import given
from support.staff import signed_in

SHARED = given("[[3,5],[2,9]]", "value = 1")
VARIED = '[[question]]\nkind = "minimax"\n'


@pytest.fixture(autouse=True)
def new_york(monkeypatch):
    monkeypatch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.fixture(scope="module")
def folder(exam):
    return exam(SHARED).folder


def warnings(folder, *flags):
    return run("schedule", folder, *flags).stderr


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("2097-03-09 17.30", "2097-03-09T22:30:00"),
        ("2097-03-09 17h30", "2097-03-09T22:30:00"),
        ("2097-03-09T17.30.15", "2097-03-09T22:30:15"),
        ("2097-03-09 9:05", "2097-03-09T14:05:00"),
        ("2097-03-09 5:30 PM", "2097-03-09T22:30:00"),
        ("2097-03-09 12:30am", "2097-03-09T05:30:00"),
        ("20970309T173000Z", "2097-03-09T17:30:00"),
        ("2097-03-09T17:30:00.250+05:30", "2097-03-09T12:00:00"),
        ("2027-11-07 01:30-05:00", "2027-11-07T06:30:00"),
        ("2027-03-09T17+01:00", "2027-03-09T16:00:00"),
        ("2027-03-09 5pm", "2027-03-09T22:00:00"),
        ("9999-12-30T23:59Z", "9999-12-30T23:59:00"),
        ("2027-03-14 03:00", "2027-03-14T07:00:00"),
    ],
)
def test_a_time_is_read_as_it_is_meant(folder, typed, stored):
    assert lines("schedule", folder, "--closes", typed)[0]["closes"] == f"{stored}+00:00"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2027-03-14 02:30", "skip that time"),
        ("2027-11-07 01:30", "-0400 and again at -0500"),
        *(
            (text, "Write a date and a time")
            for text in (
                *("2027-03-09 17,30", "2027-03-09 17:30.5", "2027-03-09 17.5", "2027-03-09+05:30"),
                *("2027-03-09 17:00-18:00", "2027-03-09 17:30 pm", "2027-03-09 17:30 IST"),
                *("09/03/2027 17:30", "2027-02-30 10:00", "0027-03-09 10:00"),
            )
        ),
    ],
)
def test_a_time_in_doubt_is_refused(folder, typed, cause):
    assert cause in refusal("schedule", folder, "--closes", typed)


def test_a_fixed_extension_is_warned_of_and_extra_time_follows_the_class(exam):
    folder = exam(VARIED, "id\na\nb\nc\n").folder
    run("schedule", folder, "--closes", "2097-03-09 10:00", "--feedback", "close")
    assert "needs an opening time" in refusal(
        "schedule", folder, "--student", "c", "--extra", "50%"
    )
    run("schedule", folder, "--opens", "2097-03-09 09:00")
    run("schedule", folder, "--student", "a", "--closes", "2097-03-09 10:15")
    run("schedule", folder, "--student", "b", "--extra", "15m")
    run("schedule", folder, "--student", "c", "--extra", "50%")
    told = warnings(folder, "--closes", "2097-03-09 10:10")
    assert "change: a from 15 to 5." in told and "--extra" in told
    plan = autograde.schedule(folder)

    def seen(student, clock):
        place = standing(plan, student, SittingProgress(), f"2097-03-09T{clock}:00+00:00")
        return place.state, place.shows

    assert [plan.closes_for(student)[11:16] for student in "abc"] == ["15:15", "15:25", "15:45"]
    assert [seen("b", "15:24"), seen("b", "15:25")] == [("open", "nothing"), ("closed", "nothing")]
    assert seen("b", "15:45") == ("closed", "solution")
    assert "(15m extra)" in run("schedule", folder, "--student", "a", "--extra", "15 min").stdout
    assert warnings(folder, "--closes", "2097-03-09 11:00") == ""
    assert "as 30m" in refusal("schedule", folder, "--student", "a", "--extra", "15")


@pytest.mark.parametrize("order", [1, -1])
def test_feedback_before_an_extension_ends_is_warned_of(exam, order):
    folder = exam(SHARED).folder
    run("schedule", folder, "--closes", "2097-03-09 10:00")
    steps = [("--feedback", "2097-03-09 10:05"), ("--student", "a", "--closes", "2097-03-09 10:30")]
    first, second = (warnings(folder, *flags) for flags in steps[::order])
    assert first == "" and "until 2097-03-09 10:30" in second and "share a tree in q" in second
    assert warnings(folder, "--feedback", "close") == ""


def test_feedback_on_submitting_is_warned_of_only_if_a_tree_is_shared(exam):
    assert "share a tree" in warnings(exam(SHARED).folder, "--feedback", "submit")
    assert warnings(exam(VARIED).folder, "--feedback", "submit") == ""


def test_a_later_close_names_those_whom_it_leaves_shut_out(exam):
    folder = exam(VARIED).folder
    run("schedule", folder, "--closes", "2020-01-01 10:00", "--feedback", "close")
    with open_store(folder) as store, store.transaction():
        store.sittings.add_event(2, "key")
    assert "seen the solutions: b." in (told := warnings(folder, "--closes", "2097-01-01 10:00"))
    assert "which of their answers are wrong" in told


def test_saving_the_form_untouched_changes_no_time(exam):
    made = exam(VARIED)
    times = ("--opens", "2027-11-07 01:10:30-04:00", "--closes", "2027-11-07 01:30-05:00")
    run("schedule", made.folder, *times, "--feedback", "2027-11-07 01:50-05:00")
    run("schedule", made.folder, "--student", "a", "--closes", "2027-11-07 01:45-05:00")
    before = autograde.schedule(made.folder)
    with signed_in(made) as staff:
        assert "is saved" in staff.open().press("Save the schedule").text
        assert "is saved" in staff.open("/paper?student=a").press("Save the extension").text
    assert autograde.schedule(made.folder) == before


def test_nothing_typed_into_the_form_is_lost(exam):
    made = exam(VARIED)
    with signed_in(made) as staff:
        staff.open().press("Save the schedule", {"released": "2097-03-09T10:05"})
        assert autograde.schedule(made.folder).feedback == "2097-03-09T15:05:00+00:00"
        typed = {"opens": "2097-03-09T10:00", "closes": "2097-03-09T09:00", "practice": "off"}
        refused = staff.open().press("Save the schedule", typed)
        assert "close before it opens" in refused.refusal
        assert refused.form("Save the schedule")[1].items() >= typed.items()
        saved = refused.press("Save the schedule", {"closes": "2097-03-09T11:00"})
        assert "some can answer until" in saved.warnings[0]
        both = {"feedback": "now", "released": "2097-03-10T10:05"}
        assert "both a set time" in saved.press("Save the schedule", both).refusal
        saved.press("Save the schedule", {"feedback": "held"})
        staff.open("/paper?student=a").press("Save the extension", {"extra": "50%"})
    plan = autograde.schedule(made.folder)
    assert (plan.feedback, plan.practice, plan.closes_for("a")[11:16]) == ("held", "off", "16:30")
