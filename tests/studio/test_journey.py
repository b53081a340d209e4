"""A whole course in Chromium, from an empty folder to the term's gradebook, on a real studio."""

import csv
import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from support.browser import device
from support.journeys import PATIENCE, follow, press, sees

ROSTER = b"id,name,email\n007,Student A,a@example.edu\n12,Student B,b@example.edu\n"
TREE = [[3, 12, 8], [2, 4, 6], [14, 5, 1]]

# Each person has a browser of their own, with its own cookies.
student = pytest.fixture(device, name="student")
marker = pytest.fixture(device, name="marker")


@pytest.fixture
def sign_in(tmp_path):
    command = [sys.executable, "-m", "autograde", "studio", tmp_path / "course"]
    command += ["--no-browser", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["sign_in"]
        finally:
            process.terminate()


def download(page, name):
    """Wait for a job to offer a file, and fetch it."""
    link = page.get_by_role("link", name=name)
    link.wait_for(timeout=PATIENCE)
    with page.expect_download() as started:
        link.click()
    return started.value.path()


def downloaded_rows(page, name):
    return list(csv.DictReader(download(page, name).read_text("utf-8-sig").splitlines()))


def set_up_course(page, look):
    look(page, "empty-course")
    follow(page, "Name the course")
    page.get_by_label("The course's name").fill("Artificial Intelligence")
    press(page, "Save the settings")
    follow(page, "Students")
    look(page, "no-students")
    page.set_input_files("#roster", {"name": "class.csv", "mimeType": "text/csv", "buffer": ROSTER})
    press(page, "Read the file")
    look(page, "roster-as-read")
    press(page, "Store the roster")
    look(page, "roster")
    follow(page, "007")
    look(page, "one-student")
    return page.inner_text(".link")


def write_draft(page, look):
    follow(page, "Exams", "New exam")
    press(page, "Start an empty draft")
    follow(page, "Exam settings")
    page.get_by_label("Title", exact=True).fill("Quiz 1")
    expect(page.locator("h1").first).to_contain_text("Quiz 1", timeout=PATIENCE)
    follow(page, "Add a question")
    look(page, "kinds")
    page.click("button[name=kind][value=minimax]")
    press(page, "My own tree")
    page.locator("#f-tree").fill(str(TREE))
    sees(page.locator("#preview-page svg"), re.compile("^14$"))
    look(page, "own-tree")
    follow(page, "Add a question")
    page.click("button[name=kind][value=written]")
    page.get_by_label("Text", exact=True).fill("Why does MAX avoid the leaf 14?")
    for row, (criterion, points) in enumerate([("Names MIN's reply", "2"), ("Compares", "1")]):
        page.fill(f"[name='rubric:{row}:0']", criterion)
        page.fill(f"[name='rubric:{row}:1']", points)
    sees(page.locator("#preview-page"), "3 points")
    look(page, "written-question")


def issue(page, look):
    follow(page, "Issue…")
    look(page, "issue")
    press(page, "Issue the exam")
    sees(page, "Download the worksheets")
    look(page, "issued")
    assert download(page, "Download the worksheets").read_bytes().startswith(b"%PDF")
    follow(page, "Open the exam")
    page.get_by_label("Minutes from each student's start").fill("30")
    press(page, "Save the schedule")
    page.get_by_role("radio", name="Online").check()
    press(page, "Save the choice")
    press(page, "Put it online now")
    look(page, "online")


def sit(student, link, look):
    student.goto(link)
    look(student, "students-page")
    follow(student, "Open the paper")
    sees(student, "30 minutes")
    expect(student.locator(".who")).to_have_text("Student A")
    look(student, "start")
    press(student, "Start")
    expect(student.get_by_role("timer")).to_contain_text("left", timeout=PATIENCE)
    values = [min(leaves) for leaves in TREE]
    boxes = {"N1": max(values), "N2": values[0], "N3": values[1], "N4": values[2]}
    for node, value in boxes.items():
        student.get_by_role("textbox", name=node).fill(str(value))
    student.get_by_label("Move 3").check()  # The wrong move: towards the highest leaf.
    student.locator("#answers textarea").fill("MIN would answer with 1.")
    look(student, "sitting")
    press(student, "Submit…")
    student.get_by_role("dialog").get_by_role("button", name="Submit").click()
    sees(student, "Your saved answers are stored")


def have_marked(page, marker, look):
    follow(page, "Staff")
    page.get_by_label("Their name").fill("Marker A")
    press(page, "Make a link")
    look(page, "invitation")
    marker.goto(page.input_value("#new-link"))
    marker.get_by_label("Email").fill("marker@example.edu")
    marker.get_by_label("Password, of").fill("a long enough phrase")
    look(marker, "join")
    press(marker, "Join")
    follow(page, "Exams")
    page.locator("section", has_text="Issued").get_by_role("link", name="Quiz 1").first.click()
    follow(page, "Marking")
    page.get_by_label("Every written part").check()
    press(page, "Save the parts of Marker A")
    look(page, "markers")
    follow(marker, "Your marking")
    look(marker, "markers-work")
    follow(marker, "Open Quiz 1")
    press(marker, "Mark the next answer")
    sees(marker, "MIN would answer with 1.")
    assert "Student A" not in marker.content()
    marker.get_by_label("Names MIN's reply").check()
    marker.get_by_label("Comment for the student").fill("Compare it with the other moves.")
    look(marker, "marking")
    press(marker, "Save, and next unmarked")
    sees(marker, "Every answer so far is marked.")


def release_and_hear_appeal(page, student, link, look):
    follow(page, "Class")
    page.get_by_role("heading", name="Schedule").click()
    page.get_by_label("Closes", exact=True).fill("2020-01-01T10:00")
    page.get_by_label("Release feedback").select_option("now")
    press(page, "Save the schedule")
    look(page, "released")
    student.goto(link)
    expect(student.locator(".total")).to_have_text("6 of 8")
    follow(student, "See the feedback")
    sees(student, "Compare it with the other moves.")
    appeal = student.locator(".appeals").last
    appeal.get_by_text("Ask for a part").click()
    appeal.get_by_label("Why should it").fill("1 is less than 3.")
    look(student, "feedback")
    appeal.get_by_role("button", name="Send the request").click()
    sees(student, "Your request was received")
    follow(page, "Appeals")
    look(page, "appeals")
    follow(page, "Answer the oldest")
    page.get_by_label("For the student").fill("That earns half of the last point.")
    page.get_by_label("New points").fill("2.5")
    look(page, "appeal")
    press(page, "Send the reply")
    student.reload()
    sees(student, "That earns half of the last point.")
    look(student, "reply")


def moodle_gradebook(page, look):
    follow(page, "Files")
    page.locator("summary", has_text="Gradebook").click()
    page.get_by_role("combobox", name="System").select_option("moodle")
    look(page, "files")
    press(page, "Prepare the gradebook")
    return downloaded_rows(page, "Download")


def term_gradebook(page, look):
    follow(page, "Term")
    look(page, "term")
    follow(page, "Files")
    press(page, "Make CSV files")
    rows = downloaded_rows(page, "Download gradebook.csv")
    look(page, "term-files")
    return rows


def test_from_an_empty_folder_to_the_terms_gradebook(sign_in, page, student, marker, look):
    page.goto(sign_in)
    link = set_up_course(page, look)
    write_draft(page, look)
    issue(page, look)
    sit(student, link, look)
    have_marked(page, marker, look)
    release_and_hear_appeal(page, student, link, look)

    # The inner nodes, the root, the wrong move, and the written answer after its appeal.
    mark, out_of = 3 + 1 + 0 + 2.5, 3 + 1 + 1 + 3
    (row,) = moodle_gradebook(page, look)
    assert (row["Email address"], float(row["Quiz 1"])) == ("a@example.edu", mark)
    sat, absent = term_gradebook(page, look)
    assert (sat["student"], float(sat[f"Quiz 1 (out of {out_of})"])) == ("007", mark)
    assert (float(sat["total"]), sat["provisional"]) == (100 * mark / out_of, "")
    assert (absent["student"], absent["total"], absent["absent"]) == ("12", "0", "Quiz 1")
