"""A student asks for a part to be looked at again, and staff reply."""

from contextlib import closing
from unittest.mock import patch

import pytest

from autograde.exam.appeals import Appeals
from autograde.web.served_exam import ServedExam
from autograde.workflow.correct import Corrections

from support.commands import run
from support.pdfs import text_of
from support.site import QUIZ, Site
from support.staff import Staff

ASKED = {"column": "q.value", "reason": "I <b>rounded</b> it."}


@pytest.fixture
def site(exam):
    """Student a has submitted a wrong value, sees their marks, and has an attempt left."""
    made = exam(QUIZ)
    run("schedule", made.folder, "--attempts", 2, "--feedback", "submit")
    with closing(ServedExam(made.folder)) as desk:
        site = Site(desk, made)
        site.staff, site.link = Staff(desk), f"/p/{site.tokens['a']}"
        site.paper("a", "/submit", {"answers": {"q.value": "414"}})
        yield site


def score(site):
    return site.paper("a", "/feedback")["parts"]["q.value"]["score"]


def test_an_appeal_needs_shown_marks_a_part_and_a_reason_and_is_made_once(site):
    site.paper("b", "/appeals", ASKED, 403)
    site.paper("b", "/appeals", status=403)
    for fault in ({"column": "q.other"}, {"reason": " \n"}, {"reason": "x" * 2001}):
        site.paper("a", "/appeals", ASKED | fault, 400)
    before = site.paper("a", "/status")["revision"]
    for _ in range(2):
        assert site.client.post(f"{site.link}/appeals", data=ASKED).status_code == 303
    assert len(site.paper("a", "/appeals", ASKED)["appeals"]) == 1
    assert site.paper("a", "/status")["revision"] != before
    refused = site.client.post(f"{site.link}/appeals", data=ASKED | {"reason": "Also this."})
    assert refused.status_code == 403 and "Also this." in refused.text
    for number in (1, 2, 3):
        site.paper("a", "/appeals", ASKED)
        site.staff.open(f"/appeals/{number}").press("Send the reply", {"text": "No."})
    assert "at most 3 times" in site.paper("a", "/appeals", ASKED, 403)["error"]


def test_a_reply_reaches_the_student_with_no_key_and_its_points_can_be_undone(site):
    assert "No student has appealed" in site.staff.open("/appeals").text
    site.paper("a", "/appeals", ASKED)
    assert "Appeals 1 waiting" in site.staff.open().text
    page = site.staff.open("/appeals/1")
    for shown in (ASKED["reason"], "414", "413.7", "0 of 2", "can still try again"):
        assert shown in page.text
    refused = page.press("Send the reply", {"text": "Half for that.", "points": "9"})
    assert "from 0 to 2" in refused.refusal
    refused.press("Send the reply", {"points": "1"})
    own = site.client.get(site.link).text
    assert "Half for that." in own and "I &lt;b&gt;rounded" in own and score(site) == 1
    assert "413.7" not in own and "4137" not in own
    assert site.paper("a", "/appeals")["appeals"][0]["replies"][0]["text"] == "Half for that."
    rival = page.press("Send the reply", {"text": "All of it.", "points": "2"})
    assert "has a new reply" in rival.refusal and "All of it." in rival.text
    site.staff.open("/history").press("Undo")
    assert score(site) == 0


def test_a_failure_or_a_second_sending_changes_the_points_once(site):
    site.paper("a", "/appeals", ASKED)
    page, typed = site.staff.open("/appeals/1"), {"text": "Half for that.", "points": "1"}
    with patch.object(Appeals, "add_reply", side_effect=OSError("The disk is full")):
        failed = page.press("Send the reply", typed)
    assert "disk is full" in failed.refusal and "Appeals 1 waiting" in failed.text
    corrections = Corrections(site.made.folder)
    corrections.override("b", "q.value", 2, reason="Another, in between.")
    for sent in (failed, failed, page):
        assert not sent.press("Send the reply", typed).refusal
    assert [entry.reason for entry in corrections.history()].count("Appeal 1") == 1
    assert len(site.paper("a", "/appeals")["appeals"][0]["replies"]) == 1 == score(site)


def test_points_are_not_given_for_an_answer_that_staff_have_not_seen(site):
    site.paper("a", "/appeals", ASKED)
    page = site.staff.open("/appeals/1")
    site.paper("a", "/attempt", {})
    site.paper("a", "/submit", {"answers": {"q.value": "7"}})
    assert "new answer" in page.press("Send the reply", {"text": "Yes.", "points": "2"}).refusal
    assert score(site) == 0


def test_the_feedback_pdf_has_the_reply_whatever_the_student_typed(site):
    site.paper("a", "/appeals", ASKED | {"reason": "Look \0 🙂 木\n\n" + "again" * 300})
    site.staff.open("/appeals/1").press("Send the reply", {"text": "The mark stands."})
    run("feedback", site.made.folder)
    text, *_ = text_of(site.made.folder / "feedback/a.pdf")
    assert "You asked about 1(a)" in text and "Reply: The mark stands." in text
