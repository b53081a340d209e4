"""Which marks go to the gradebook, and how they get there."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest

from autograde.course.store import open_course
from autograde.exam.sittings import stamp
from autograde.grading.marker import Marker
from autograde.lti import scopes, sender
from autograde.lti.marks import Mark, stands_for
from autograde.lti.released_marks import ReleasedMarks
from autograde.lti.score_report import has_failures, rows_of, tally

from support.accounts import marker
from support.lti_courses import CANVAS_SUBMISSION
from support.lti_marks import BLUEPRINT, TAB, Placed
from support.lti_platform import running_lms
from support.lti_studio import Connected

both = pytest.mark.parametrize("lms", ["moodle", "canvas"], indirect=True)
canvas = pytest.mark.parametrize("lms", ["canvas"], indirect=True)


@pytest.fixture
def sat(connected):
    """An exam on paper, with feedback out: a has 3 of 3, b has 2, and c did not sit."""
    placed = Placed(connected, offer="feedback")
    placed.upload("a,3,1", "b,3,2")
    placed.schedule(feedback="now")
    return placed


def is_failing(placed):
    with open_course(placed.course_folder) as course:
        return has_failures(course, placed.exam.number)


def regrade(placed, points, student="b"):
    placed.correct.override(student, "q.value", points, reason="On appeal")


def test_marks_go_when_the_clock_releases_them_and_after_each_correction(sat):
    copy, sat.lms.page_size = sat.activity.duplicate().line_item, 1
    sat.schedule(feedback=stamp(sat.now + 100))
    assert (sat.round(), sat.states()) == ([], ["held"] * 6)
    assert len(sat.round(100)) == 4
    assert sat.grades() == [copy.shown(sub) for sub in "abc"] == [30, 20, None]
    assert len(sat.lms.course.line_items) == 2

    del sat.lms.course.line_items[copy.id]
    sat.column.grades["b"].comment = "See me."
    regrade(sat, 1)
    with patch.object(Marker, "mark", autospec=True, side_effect=Marker.mark) as mark:
        assert len(sat.round(100)) == 1
        asked = len(sat.lms.requests)
        assert (sat.round(), len(sat.lms.requests)) == ([], asked)
    assert [call.args[1] for call in mark.call_args_list] == ["b"]
    assert (sat.grades(), sat.column.grades["b"].comment) == ([30, 10, None], "See me.")

    sat.correct.reweight("q.move", 4)
    assert [score["scoreMaximum"] for score in sat.round()] == [6, 6]
    assert (sat.grades(), sat.states()) == ([30, 5, None], ["sent", "sent", "absent"])


def test_a_grade_is_never_erased_by_review_withdrawal_or_holding(sat):
    sat.round()
    sat.upload("a,3,1", "b,three or so,2")
    sat.correct.withdraw("a")
    assert (sat.round(), sat.states()) == ([], ["absent", "review", "absent"])
    with open_course(sat.course_folder) as course:
        assert tally(rows_of(course, sat.exam.number)) == {"differs": 1, "waiting": 1, "none": 1}
    sat.correct.settle(student="b")
    sat.schedule(feedback="held")
    assert (sat.round(), sat.grades()) == ([], [30, 20, None])
    sat.schedule(feedback="now")
    sat.round()
    assert sat.grades() == [30, 0, None]


def test_nothing_goes_to_the_inactive_or_unconnected_or_to_another_exam_s_column(sat):
    sat.execute("UPDATE lti_enrolments SET is_active = 0 WHERE sub = 'a'")
    sat.execute("UPDATE lti_contexts SET state = 'declined'")
    sat.round()
    assert (sat.lms.requests, sat.states()) == ([], ["inactive", "unconnected", "absent"])
    sat.execute("UPDATE lti_contexts SET state = 'connected'")
    sat.execute("UPDATE lti_placements SET line_item_url = ?", sat.column.url)
    sat.execute("INSERT INTO exams VALUES (NULL, 'another', 'another')")
    sat.column.resource_id = "another"
    assert (sat.round(), sat.states()[1]) == ([], "no column")
    sat.column.resource_id = ""
    assert [score["userId"] for score in sat.round(300)] == ["b"]
    sat.execute("DELETE FROM offers")
    regrade(sat, 1)
    assert (sat.round(), sat.states()[1]) == ([], "unoffered")


def test_a_mark_that_went_to_the_wrong_account_is_shown_until_it_is_replaced(sat):
    sat.round()
    owner = sat.studio.owner()
    for sub in "ab":
        row = (sat.lms.issuer, sub, f"Account {sub}")
        sat.execute(
            "INSERT INTO lti_accounts VALUES (NULL, ?, ?, ?, '', '', 'matched', '', '[]')", *row
        )
        page = owner.open("/studio/lti/people").press("Undo").press("Undo the match")
        assert f"still gives Account {sub} marks of student {sub}" in page.text
    sat.schedule(feedback="held")
    owner.open("/studio/lti").press("Match", {"id": "b"}, account="1")
    assert sat.round() == []
    text = owner.open(f"{TAB}?show=differs").text
    assert text.count("a mark for another paper") == 2 and "Account b" in text

    sat.schedule(feedback="now")
    del sat.column.grades["b"]
    owner.open("/studio/lti").press("Ignore")
    owner.open(TAB).press("Check the gradebook now")
    sat.round()
    assert sat.grades() == [20, None, None]
    with open_course(sat.course_folder) as course:
        assert tally(rows_of(course, sat.exam.number)) == {"sent": 1, "none": 3}


def test_nothing_goes_by_a_column_or_a_mark_from_before_an_activity_changed(sat):
    sat.round()
    regrade(sat, 1)
    sat.execute("UPDATE lti_placements SET resource_link = 'another'")
    sat.lms.refuse("line_items", 503)
    assert (sat.round(), sat.states()[1]) == ([], "no column")

    sat.lms.recover()
    sat.execute("UPDATE lti_placements SET exam = exam + 1")
    sat.round(60)
    sat.schedule(feedback="held")
    sat.execute("UPDATE lti_placements SET exam = exam - 1")
    # The courier wakes before the marks are next worked out.
    with open_course(sat.course_folder) as course:
        sender.deliver(course, sat.connected.platform, lambda: sat.now)
    assert sat.grades() == [30, 20, None]


@canvas
def test_each_attempt_is_a_submission_and_a_regrade_is_not(connected):
    placed = Placed(connected)
    placed.schedule(attempts=3, feedback="submit", closes=stamp(placed.now + 1000))
    placed.column.attempts_allowed = 1
    for student in "ab":
        placed.online(student, "", {"answers": {"q.value": "3"}})
    with patch.object(Marker, "mark", side_effect=AssertionError):
        assert (placed.round(), placed.states()) == ([], ["open"] * 3)
    placed.online("a", "/submit")
    [first] = [score[CANVAS_SUBMISSION] for score in placed.round()]
    assert first["new_submission"] and first["prioritize_non_tool_grade"] and first["submitted_at"]
    regrade(placed, 1, "a")
    [second] = [score[CANVAS_SUBMISSION] for score in placed.round()]
    assert second == {"new_submission": False, "prioritize_non_tool_grade": False}

    placed.online("a", "/attempt")
    with patch("autograde.online.saves.stamp", lambda seconds: stamp(seconds + 5)):
        placed.online("a", "", {"answers": {"q.move": "1"}})
    assert (placed.round(), placed.grades()) == ([], [10, None, None])
    # Canvas has no attempt left for a, so it takes the mark only as a regrade.
    posted = [
        (each["userId"], each[CANVAS_SUBMISSION]["new_submission"]) for each in placed.round(1000)
    ]
    assert sorted(posted) == [("a", False), ("a", True), ("b", True)]
    assert placed.grades() == [20, 20, None]


def test_a_part_that_awaits_marking_holds_the_mark(connected):
    written = '[[question]]\nkind = "written"\nid = "q2"\ntext = "Explain."\npoints = 2\n'
    placed = Placed(connected, f"{BLUEPRINT}\n{written}")
    placed.schedule(feedback="submit")
    placed.online("a", "", {"answers": {"q.value": "3", "q2.answer": "Because."}})
    placed.online("a", "/submit")
    assert (placed.round(), placed.states()[0]) == ([], "awaiting")
    placed.correct.override("a", "q2.answer", 2, reason="Marked")
    placed.round()
    assert placed.grades() == [24, None, None]


@both
def test_a_lost_reply_or_a_crash_neither_loses_a_mark_nor_repeats_a_timestamp(sat):
    sat.lms.lose_reply("scores")
    assert len(sat.round()) == 2
    assert (sat.round(30), sat.states()) == ([], ["sent", "sent", "absent"])

    regrade(sat, 1)
    killed = patch("autograde.lti.delivery._Delivery._note_sent", side_effect=SystemExit)
    with killed, pytest.raises(SystemExit):
        sat.round()
    sat.marks = ReleasedMarks()
    regrade(sat, 0)
    assert sat.round(0) == []
    assert (len(sat.round(1)), sat.grades()) == (1, [30, 0, None])

    sat.column.grades["b"].timestamp += 20
    regrade(sat, 2)
    sat.round()
    assert sat.lms.seen("scores")[-1].status == {"moodle": 409, "canvas": 400}[sat.lms.kind]
    assert sat.states()[1] == "queued"
    sat.round(30)
    assert sat.grades() == [30, 20, None]


def test_retries_back_off_keep_to_retry_after_and_take_the_latest_mark(sat):
    sat.lms.refuse("scores", 429, times=1, headers={"Retry-After": "500"})
    assert [len(sat.round(after)) for after in (1, 499)] == [1, 0]
    assert is_failing(sat)
    sat.lms.refuse("scores", 503)
    assert [len(sat.round(after)) for after in (1, 29, 1, 30, 29)] == [2, 0, 1, 1, 0]
    sat.lms.recover()
    regrade(sat, 0)
    regrade(sat, 1)
    assert sorted(score["scoreGiven"] for score in sat.round(3600)) == [1, 3]
    assert not is_failing(sat)


@canvas
def test_a_refusal_stops_one_mark_until_it_is_tried_again(sat):
    user, owner = sat.lms.course.users.pop("a"), sat.studio.owner()
    sat.round()
    assert (sat.round(10_000), sat.states()) == ([], ["failed", "sent", "absent"])
    assert "not reaching the gradebook" in owner.open().text
    assert "failed: 1" in owner.open("/studio/lti").text
    assert marker(sat.studio, "quiz").client.get(TAB).status_code == 403
    page = owner.open(f"{TAB}?show=failed")
    assert "is not a student" in page.text and "Student B" not in page.text
    assert page.root.xpath(f"//nav[@aria-label='This exam']/a[@href='{TAB}']")
    sat.lms.course.users["a"] = user
    page.press("Try again")
    sat.round()
    assert sat.grades() == [30, 20, None]


@canvas
def test_a_teacher_s_grade_is_shown_and_replaced_only_on_request(sat):
    sat.lms.page_size, sat.column.overrides["a"], owner = 1, 12, sat.studio.owner()
    sat.round()
    sat.column.overrides["b"] = 25
    owner.open(TAB).press("Check the gradebook now")
    sat.round()
    assert sat.states() == ["differs", "differs", "absent"]
    regrade(sat, 1)
    assert (sat.round(), sat.grades()) == ([], [12, 25, None])
    page = owner.open(f"{TAB}?find=student+b")
    assert "The gradebook has 25 / 30" in page.text
    page.press("Send the studio's mark", sub="b").press("Replace")
    sat.round()
    assert sat.grades() == [12, 10, None]
    del sat.column.overrides["a"]
    owner.open(TAB).press("Check the gradebook now")
    sat.round()
    assert (sat.grades(), sat.states()) == ([30, 10, None], ["sent", "sent", "absent"])


@canvas
@pytest.mark.parametrize("status", [None, 404])
def test_marks_and_corrections_go_where_results_cannot_be_read(sat, status):
    if status:
        sat.execute("UPDATE lti_contexts SET line_items_url = ''")
        sat.execute("UPDATE lti_placements SET line_item_url = ?", sat.column.url)
        sat.lms.refuse("results", status)
    else:
        sat.lms.tool.scopes.remove(scopes.RESULTS)
    sat.round()
    regrade(sat, 1)
    sat.round()
    assert (sat.grades(), sat.states()) == ([30, 10, None], ["sent", "sent", "absent"])
    assert "cannot be seen" in sat.studio.owner().open(TAB).text and not is_failing(sat)


def test_a_platform_that_hangs_holds_up_no_other(sat):
    with running_lms("canvas") as other, ThreadPoolExecutor() as threads:
        column = sat.place(Connected(sat.studio, other)).line_item
        sat.lms.hang("line_items")
        running = threads.submit(sat.round)
        other.wait_until(lambda: len(column.grades) == 2)
        assert sat.grades() == [None] * 3
        sat.lms.recover()
        assert len(running.result()) == 2


def test_an_idle_courier_does_nothing_until_something_changes(sat):
    sat.round()
    courier = sender.Courier(sat.connected.platform.number, lambda: sat.now)
    with open_course(sat.course_folder) as course:
        courier.step(course)
        with patch.object(sender, "deliver", side_effect=AssertionError):
            courier.step(course)
        regrade(sat, 1)
        with open_course(sat.course_folder) as other:
            sat.marks.refresh(other, sat.now)
        courier.step(course)
        assert sat.grades()[1] == 20
        sat.now += 1
        courier.step(course)
    assert sat.grades()[1] == 10


def test_rescaling_rounding_and_clamping_are_no_difference():
    assert Mark.of(-2, 3).text == "0/3"
    assert all(stands_for(found, "2/3") for found in ("66.67/100", "6.66667/10", "2/3"))
    assert all(stands_for(found, "4/3") for found in ("30/30", "40/30"))
    assert not any(stands_for(found, "2/3") for found in ("67/100", "0/3", ""))
