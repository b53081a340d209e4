"""From registration to the gradebook in Chromium, with a real studio and the test platform.

The studio is at 127.0.0.1 and the platform at localhost, so every frame is a third party's.
Everyone takes turns in one browser, since starting another costs seconds.
"""

import json
import os
import signal
import subprocess
import sys
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import autograde
from autograde.course.roster import add_students
from autograde.course.store import open_course, start_course
from autograde.tables.roster import read_roster

from support.browser import watched
from support.journeys import PATIENCE, follow, press, sees
from support.lti_platform import running_lms
from support.programs import program

BLUEPRINT = """title = "Quiz 1"
[[question]]
id = "q"
kind = "minimax"
tree = "[[3, 12, 8], [2, 4, 6], [14, 5, 1]]"
ask = { value = 3, move = 1 }
"""
ROSTER = "id,name,email\n007,Student A,a@example.edu\n"
KEEPS_A_COOKIE = """() => {
  document.cookie = "probe=1; Secure; SameSite=None";
  return document.cookie.includes("probe");
}"""
# A further name of the platform. Under it, the browser lets a frame keep no cookie of any kind.
STRICT = "127.0.0.2"
PREFERENCES = {
    "cookie_controls_mode": 1,  # Block third-party cookies.
    "content_settings": {"exceptions": {"cookies": {f"127.0.0.1,{STRICT}": {"setting": 2}}}},
}


class RealStudio:
    """`autograde studio` on a course with one exam. It starts again on the port that it had."""

    def __init__(self, folder):
        self.course, self.exam, self.url = folder / "course", folder / "course/quiz", ""
        (folder / "exam.toml").write_text(BLUEPRINT)
        (folder / "roster.csv").write_text(ROSTER)
        start_course(self.course)
        with open_course(self.course) as course, course.transaction():
            add_students(course, read_roster(folder / "roster.csv").students)
        autograde.build(folder / "exam.toml", self.exam, roster=folder / "roster.csv", seed="1")

    def start(self):
        command = [sys.executable, "-m", "autograde", "studio", self.course, "--no-browser"]
        command += ["--port", str(urlsplit(self.url).port or 0), "--json"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True)
        with self.process.stdout as output:
            ready = json.loads(output.readline())
        self.url, self.sign_in = ready["url"], ready["sign_in"]

    def kill(self):
        """End it with its workers and its sender of marks, as a power cut would."""
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@pytest.fixture
def real(tmp_path):
    studio = RealStudio(tmp_path)
    studio.start()
    yield studio
    studio.kill()


@pytest.fixture
def moodle():
    with running_lms(host="localhost") as lms:
        lms.page_size = 2
        lms.course.enrol("11", "Student A", "a@example.edu", "007")
        lms.course.enrol("12", "Student B", "b@example.edu")
        yield lms


@pytest.fixture
def page(tmp_path):
    profile = tmp_path / "profile"
    (profile / "Default").mkdir(parents=True)
    (profile / "Default/Preferences").write_text(json.dumps({"profile": PREFERENCES}))
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=program("chromium", "chromium"),
            args=[f"--host-resolver-rules=MAP {STRICT} 127.0.0.1"],
        )
        yield from watched(context, ("127.0.0.1", "localhost", STRICT))


def framed(page, lms, address, host="localhost"):
    """Show an address in a frame of the platform's page, as that is reached by this name."""
    page.goto(lms.framing(address).replace("localhost", host, 1))
    return page.frame("tool")


def launched(page, lms, sub, place, host="localhost"):
    return framed(page, lms, lms.start_url(sub, place), host)


def register(owner, real, lms, look):
    owner.goto(real.sign_in)
    follow(owner, "LMS", "Add a learning system")
    owner.get_by_label("The learning system's address").fill(lms.url)
    owner.get_by_label("Further addresses").fill(lms.url.replace("localhost", STRICT))
    press(owner, "Approve")
    press(owner, "Approve it")
    sees(owner, "may register")
    address = owner.get_by_label("Registration URL", exact=True).input_value()
    frame = framed(owner, lms, f"{address}?{urlencode(lms.registration_query())}")
    sees(frame, "The studio is registered")
    look(owner, "registered")
    frame.get_by_role("button", name="Close").click()
    expect(owner.locator("iframe")).to_have_count(0)


def connect_and_pick(owner, lms, look):
    frame = launched(owner, lms, "teacher", lms.course)
    sees(frame, "Connect this course first")
    assert "Quiz 1" not in frame.content()
    look(owner, "not-connected")
    with owner.expect_popup() as opened:
        frame.get_by_role("link", name="Open the studio").click()
    sees(opened.value, "Games and Search")
    look(opened.value, "request")
    press(opened.value, "Connect")
    sees(opened.value, "Connected courses")
    opened.value.close()
    follow(frame, "Check again")
    sees(frame, "Choose an exam or a topic")
    look(owner, "picker")
    press(frame, "Put it online")
    sees(frame, "Before you go on")
    look(owner, "doubts")
    press(frame, "Put it online now")
    sees(frame, "Added Quiz 1")
    [activity] = lms.course.activities
    assert activity.line_item.maximum == 4
    return activity


def answer(place, name, value, look, page):
    expect(place.locator(".who")).to_have_text(name, timeout=PATIENCE)
    place.get_by_role("textbox", name="N1").fill(value)
    place.get_by_label("Move 1").check()
    look(page, "sitting")
    press(place, "Submit…")
    place.get_by_role("dialog").get_by_role("button", name="Submit").click()
    sees(place, "Your saved answers are stored")


def sit_in_the_frame(student, lms, activity, look):
    frame = launched(student, lms, "11", activity)
    answer(frame, "Student A", "3", look, student)
    assert not frame.evaluate(KEEPS_A_COOKIE)
    lms.course.enrol("13", "Student C", "c@example.edu")
    frame = launched(student, lms, "13", activity)
    answer(frame, "Student C", "14", look, student)
    return frame.url


def sit_in_a_window(student, lms, activity, look):
    frame = launched(student, lms, "12", activity, STRICT)
    sees(frame, "Your browser cannot show this activity inside another page.")
    look(student, "needs-a-window")
    with student.expect_popup() as opened:
        frame.get_by_role("link", name="Open in a new window").click()
    answer(opened.value, "Student B", "3", look, opened.value)
    assert opened.value.evaluate(KEEPS_A_COOKIE)
    return opened.value


def check_that_no_other_origin_frames(page, lms, paper):
    with page.expect_console_message(lambda said: "frame-ancestors" in said.text):
        frame = framed(page, lms, paper, "127.0.0.1")
    expect(frame.locator(".who")).to_have_count(0)


def check_roster(owner, real, look):
    owner.goto(f"{real.url}/studio/students")
    for name in ("Student A", "Student B", "Student C"):
        expect(owner.get_by_role("row", name=name)).to_have_count(1)
    look(owner, "roster")


def release(owner, real):
    owner.goto(f"{real.url}/studio/exams/quiz")
    owner.get_by_label("Release feedback").select_option("now")
    press(owner, "Save the schedule")


def correct_through_a_crash(real, lms, column):
    lms.refuse("scores", 503, headers={"Retry-After": "1"})
    autograde.Corrections(real.exam).override("007", "q.value", 1, reason="Copied")
    lms.wait_until(lambda: lms.seen("scores")[-1].status == 503)
    real.kill()
    assert column.shown("11") == 4
    lms.recover()
    real.start()
    lms.wait_until(lambda: column.shown("11") == 2)


def test_from_registration_to_a_corrected_mark(real, moodle, page, look):
    register(page, real, moodle, look)
    activity = connect_and_pick(page, moodle, look)
    moodle.wait_until(lambda: any("page=2" in each.url for each in moodle.seen("roster")))

    owners_cookies = page.context.cookies()
    page.context.clear_cookies()
    paper = sit_in_the_frame(page, moodle, activity, look)
    with sit_in_a_window(page, moodle, activity, look) as window:
        check_that_no_other_origin_frames(window, moodle, paper)
    page.context.add_cookies(owners_cookies)
    check_roster(page, real, look)

    column, marks = activity.line_item, {"11": 4, "12": 4, "13": 1}
    assert not moodle.seen("scores")
    release(page, real)
    moodle.wait_until(lambda: {sub: column.shown(sub) for sub in column.grades} == marks)
    follow(page, "Gradebook")
    look(page, "gradebook")
    correct_through_a_crash(real, moodle, column)
    assert [column.shown(sub) for sub in marks] == [2, 4, 1]
