"""Issuing a draft from its page."""

from functools import partial

import pytest

from autograde.course import issuing
from autograde.course.drafts import drafts_of, new_draft
from autograde.course.exams import exam_folders
from autograde.course.jobs import control, runner
from autograde.course.roster import add_students
from autograde.course.store import open_course
from autograde.exam.store import open_store
from autograde.tables.roster import read_roster

from support.browser import accessible

BLUEPRINT = """# Mine.
title = "Drafts"
[[question]]
kind = "minimax"
tree = "[[1,2],[3,4]]"
"""
ROSTER = "id,name,email\n007,Student A,a@example.edu\n008,Student B,b@example.edu\n"

pytestmark = pytest.mark.usefixtures("quick_jobs")


def enrol(studio, text=ROSTER):
    (path := studio.folder.parent / "class.csv").write_text(text)
    with open_course(studio.folder) as course, course.transaction():
        add_students(course, read_roster(path).students)


def issue_page(studio, text=BLUEPRINT):
    draft = new_draft(studio.folder, text)
    return draft, studio.owner().open(f"/studio/drafts/{draft.name}/issue")


def papers_in(folder):
    with open_store(folder) as store:
        return [(paper.student, paper.name, paper.identifiers) for paper in store.papers()]


def test_a_draft_becomes_the_exam_that_the_command_would_build(studio):
    enrol(studio)
    _, page = issue_page(studio)
    assert "2 students" in page.text and "a@example.edu" in page.text
    for _ in range(2):
        done = page.press("Issue the exam", {"spares": "1", "paper": "letter"})
    assert "issued, with 3 papers" in done.text and "/jobs/1" in done.path
    [folder] = exam_folders(studio.folder)
    assert folder.name == "drafts-2" and drafts_of(studio.folder) == []
    assert (folder / "blueprint/exam.toml").read_text() == BLUEPRINT
    assert papers_in(folder)[:2] == papers_in(studio.drop_in("twin", BLUEPRINT, ROSTER))
    with open_store(folder) as store:
        assert store.exam.printing.paper == "letter"


def test_what_changed_since_the_page_was_shown_is_not_issued_unseen(studio):
    enrol(studio)
    draft, page = issue_page(studio)
    draft.save(BLUEPRINT + "# More.\n")
    page = page.press("Issue the exam", {"spares": "7"})
    assert "draft has changed" in page.refusal and page.form("Issue")[1]["spares"] == "7"
    enrol(studio, "id,name\n009,Student C\n")
    page = page.press("Issue the exam")
    assert "roster has changed" in page.refusal
    assert "whole number" in page.press("Issue the exam", {"spares": "-1"}).refusal
    assert exam_folders(studio.folder) == []


def test_a_draft_that_is_edited_meanwhile_is_kept(studio, monkeypatch):
    draft, page = issue_page(studio)

    def edit(*progress):
        draft.save(BLUEPRINT.replace("Drafts", "Later"))

    monkeypatch.setattr(control, "launch", partial(runner.run, progress=edit))
    done = page.press("Issue the exam", {"papers": "2"})
    assert "the draft is kept" in done.warnings[-1] and "Later" in draft.text()
    assert [folder.name for folder in exam_folders(studio.folder)] == ["drafts-2"]


def test_running_again_never_issues_what_has_since_been_mended(studio, monkeypatch):
    draft, page = issue_page(studio)
    with monkeypatch.context() as patch:
        patch.setattr(issuing, "seed_for", None)
        stopped = page.press("Issue the exam", {"papers": "1"})
    draft.save(BLUEPRINT.replace("[3,4]", "[5,6]"))
    assert "edited since" in stopped.press("Run again").refusal
    assert exam_folders(studio.folder) == []


@pytest.mark.parametrize("step", ["move_into_course", "retire"])
def test_a_stopped_issue_never_makes_two_exams(studio, monkeypatch, step):
    draft, page = issue_page(studio)
    with monkeypatch.context() as patch:
        patch.setattr(issuing, step, None)
        stopped = page.press("Issue the exam", {"papers": "1"})
    afresh = studio.owner().open(f"/studio/drafts/{draft.name}/issue")
    assert "issued, with 1 paper" in afresh.press("Issue the exam", {"papers": "1"}).text
    assert "not made again" in stopped.press("Run again").warnings[0]
    assert len(exam_folders(studio.folder)) == 1 and drafts_of(studio.folder) == []


def test_a_faulty_draft_is_explained_with_no_path(studio):
    _, page = issue_page(studio, BLUEPRINT + "depht = 2\n")
    assert "cannot be issued yet Question 1:" in page.text and "exam.toml" not in page.text


def test_issuing_in_a_browser_follows_the_job(studio, page, held_jobs):
    enrol(studio)
    draft = new_draft(studio.folder, BLUEPRINT)
    with studio.in_browser(page) as url:
        page.goto(f"{url}/studio/drafts/{draft.name}/issue")
        page.get_by_role("button", name="Issue the exam").click()
        page.get_by_text("Waiting for its turn").wait_for()
        runner.run(studio.folder, 1)
        page.get_by_role("link", name="The key and other files").click()
        accessible(page)


def test_a_fault_that_the_editor_finds_stops_issuing_and_leads_to_its_question(studio):
    draft, sound = issue_page(studio)
    draft.save(BLUEPRINT + "[[question]]\nbranching = 2\ndepth = 2\npruned = 3\n")
    page = sound.press("Issue the exam", {"papers": "1"})
    assert "Nothing was issued" in page.refusal and "cannot be issued yet Question 2:" in page.text
    assert page.root.xpath("//a[.='Mend Question 2']/@href")[0].endswith("?question=2")


def test_questions_are_named_as_in_the_outline(studio):
    draft, page = issue_page(studio, BLUEPRINT + '[[question]]\nrecipe = "gate-strategy-nat"\n')
    editor = studio.owner().open(f"/studio/drafts/{draft.name}")
    names = editor.root.xpath("//span[@class='what']//bdi/text()")
    assert names[1] == "Numerical answer: the number of the best strategy"
    assert page.root.xpath("//ol[@class='questions']/li/bdi/text()") == names


@pytest.mark.parametrize("start", ["0x", ""])
def test_a_huge_number_is_a_fault_with_its_line(studio, start):
    draft, owner = new_draft(studio.folder, BLUEPRINT), studio.owner()
    path, typed = f"/studio/drafts/{draft.name}", BLUEPRINT.replace('"Drafts"', start + "7" * 5000)
    assert "Line 2" in owner.open(f"{path}/text").press("Save", {"toml": typed}).text
    for page in ("", "/issue"):
        assert "over 1,000 digits" in owner.open(path + page).text
    assert "Untitled exam" in owner.open().text
