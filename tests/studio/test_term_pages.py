from unittest.mock import patch

import autograde
from autograde.course import term_cache
from autograde.course.exams import shelf_of
from autograde.course.offers import set_offer
from autograde.course.roster import add_students, members_of, store_member
from autograde.course.seats import bring_all_in_step
from autograde.course.store import open_course
from autograde.exam.store import open_store

from support.term import RIGHT, SWAPPED, sat


def totals(page):
    return {row[0].xpath("string(a)"): row[1][0].text for row in page.root.xpath("//tbody/tr")}


def two_exams(studio):
    sat(studio.folder / "quiz", {"a": SWAPPED, "b": SWAPPED})
    return sat(studio.folder / "final", {"a": RIGHT, "b": SWAPPED})


def test_the_page_and_the_command_share_weights_and_roster(studio):
    owner = studio.owner()
    assert "No exams yet" in owner.open("/studio/term").text
    final = two_exams(studio)
    form = owner.open("/studio/term/weights")
    [number] = form.root.xpath("//strong[bdi='final']/@id")
    weight = number.replace("exam", "weight")
    refused = form.press("Save the weights", {weight: "lots"})
    assert "weight of 'final' cannot be 'lots'" in refused.refusal
    assert refused.form("Save the weights")[1][weight] == "lots"
    form.press("Save the weights", {weight: "80%", number.replace("exam", "order"): "9"})
    final.rename(studio.folder / "renamed")
    with open_course(studio.folder) as course, course.transaction():
        add_students(course, [autograde.Student("c", "Student c")])
        store_member(course, members_of(course)[0]._replace(has_left=True))

    term = autograde.term(studio.folder)
    assert {exam.name: 100 * exam.share for exam in term.exams} == {"quiz": 20, "renamed": 80}
    shown = {each.student: f"{each.total}%" for each in term.students.values()}
    assert totals(owner.open("/studio/term")) == shown == {"a": "80%", "b": "0%"}
    assert list(totals(owner.open("/studio/term?find=student+B"))) == ["b"]
    assert "MAX and MIN swapped" in owner.open("/studio/term/mistakes").text
    who = owner.open("/studio/term/mistake?mistake=swapped")
    assert totals(who) == {"b": "persists", "a": "mended"}
    assert owner.open("/studio/term/student?student=b").root.xpath("//td/span[.='persists']")


def test_weights_that_a_lost_exam_leaves_unsound_can_be_reached(studio, tmp_path):
    owner = studio.owner()
    sat(studio.folder / "a", {})
    sat(studio.folder / "b", {})
    form = owner.open("/studio/term/weights")
    form.press("Save the weights", {"weight-1": "0"})
    (studio.folder / "b").rename(tmp_path / "b")
    page = owner.open("/studio/term")
    assert "Every weight of a is 0" in page.refusal and "Check the weights" in page.text


def test_only_a_changed_exam_is_marked_again_and_a_large_one_by_a_job(studio, quick_jobs):
    owner, final = studio.owner(), two_exams(studio)
    with (
        patch("autograde.studio.term.MOST_MARKED_AT_ONCE", 0),
        patch.object(term_cache, "summarise", wraps=term_cache.summarise) as marking,
    ):
        assert "up to date" in owner.open("/studio/term").press("Work out the term").text
        assert "out of date" not in owner.open("/studio/term").text
        autograde.Corrections(final).override("c", "q.value", 1, reason="Seen on paper.")
        outdated = owner.open("/studio/term")
        assert "changes in final" in outdated.text
        assert totals(outdated)["c"] == "0%"
        made = owner.open("/studio/term/files").press("Make CSV files")
        assert totals(owner.open("/studio/term"))["c"] == "12.5%"
        assert marking.call_count == 3
    [link] = made.root.xpath("//a[contains(@href, 'gradebook.csv')]/@href")
    with owner.client.get(link) as file:
        assert ",12.5,quiz," in file.text

    download = ("class.csv", b"Username,Student ID\nalpha,a\n")
    choice = {"system": "blackboard", "roster": download}
    made = owner.open("/studio/term/files").press("Make the file", choice)
    [link] = made.root.xpath("//a[contains(@href, 'blackboard.csv')]/@href")
    with owner.client.get(link) as file:
        assert file.text.splitlines() == ['"Username","Term total"', '"alpha","50"']


def test_papers_that_the_roster_ties_to_one_student_share_a_row(studio):
    sat(studio.folder / "quiz", {"A": SWAPPED, "b": RIGHT}, "Ab")
    sat(studio.folder / "final", {"a": RIGHT, "b": RIGHT}, "ab")
    owner = studio.owner()
    assert set(totals(owner.open("/studio/term"))) == {"A", "a", "b"}
    with open_course(studio.folder) as course:
        with course.transaction():
            add_students(course, [autograde.Student("a", "Student a")])
        assert totals(owner.open("/studio/term")) == {"a": "50%", "b": "100%"}
        bring_all_in_step(course)
    students = autograde.term(studio.folder).students
    assert {id_: each.total for id_, each in students.items()} == {"a": 50, "b": 100}
    links = owner.open("/studio/term/student?student=a").root.xpath("//th/a/@href")
    assert sorted(link[-1] for link in links if "student=" in link) == ["A", "a"]


def test_a_paper_that_is_not_a_students_own_does_not_count_for_them(studio):
    owner = studio.owner()
    with open_course(studio.folder) as course, course.transaction():
        add_students(course, [autograde.Student("a", "Student Other")])
    sat(studio.folder / "quiz", {"a": RIGHT})
    page = owner.open("/studio/term")
    assert "the paper with the id a ('Student a') is not tied" in page.text
    student = autograde.term(studio.folder).students["a"]
    assert (student.total, student.doubts) == (None, ("paper in doubt",))
    with open_course(studio.folder) as course, course.transaction():
        store_member(course, members_of(course)[0]._replace(name="Student a"))
    assert totals(owner.open("/studio/term"))["a"] == "100%"


def test_an_online_exam_with_no_closing_time_makes_nobody_absent(studio):
    owner, exam = studio.owner(), sat(studio.folder / "mock", {"a": RIGHT})
    assert totals(owner.open("/studio/term"))["b"] == "0%"
    with open_course(studio.folder) as course:
        set_offer(course, shelf_of(course).exams[0], "online", lambda doubts: None)
    assert "still open for b and c" in owner.open("/studio/term").text
    assert autograde.term(studio.folder).students["a"].total == 100
    with open_store(exam) as store, store.transaction():
        store.sittings.add_event(2, "start")
    students = autograde.term(exam).students
    assert (students["a"].total, students["c"].total, students["c"].doubts) == (
        100,
        None,
        ("open",),
    )
    autograde.schedule(exam, closes="2020-01-01 10:00Z")
    assert totals(owner.open("/studio/term")) == {"a": "100%", "b": "0%", "c": "0%"}
