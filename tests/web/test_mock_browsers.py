"""A timed mock in real Chromium and Firefox."""

import re
import shutil
import time

import pytest
from playwright.sync_api import expect

import autograde
from autograde.exam.sittings import stamp

from support.browser import accessible
from support.exams import AIMA, given
from support.firefox import firefox_in
from support.thread_server import serving_here

MOCK = given(AIMA, "value = 2, pruned = 2") + "".join(
    given("[[1,2],[3,4]]", "value = 1, move = 1", "minimax").replace('"q"', f'"{name}"')
    for name in "rst"
)


@pytest.fixture(scope="module")
def built(exam):
    return exam(MOCK, "id,name\na,Student A\n").folder


@pytest.fixture
def folder(built, tmp_path):
    copy = shutil.copytree(built, tmp_path / "exam")
    autograde.schedule(copy, minutes=90, mock=True, feedback="submit")
    return copy


@pytest.fixture
def link(folder):
    with serving_here(folder) as url:
        yield autograde.links(folder, url)[0].url


def test_a_timed_mock_in_chromium(page, folder, link):
    def button(name):
        return page.get_by_role("button", name=name, exact=True)

    page.goto(link)
    expect(page.locator("#offered")).to_have_text("90 minutes")
    button("Start").dblclick()
    expect(page.locator("#clock")).to_have_text(re.compile(r"1:29:\d\d left"))
    page.fill('[name="q.value"]', "3")
    button("Clear response").click()
    expect(button("Question 1, Not answered")).to_be_visible()
    button("Undo clearing").click()
    button("Next").press("Enter")
    expect(page.get_by_role("heading", name="Question 2")).to_be_focused()
    button("Question 3, Not visited").click()
    page.go_back()
    expect(page.locator("#status")).to_have_text("Saved")
    page.reload()
    with page.expect_response(lambda reply: '"r":true' in (reply.request.post_data or "")):
        page.get_by_label("Mark for review").check()

    page.evaluate("localStorage.clear()")
    page.goto(link)
    expect(button("Question 2, Not answered, Marked for review")).to_be_visible()
    expect(page.locator(".question:visible")).to_have_count(1)
    accessible(page)
    button("Submit…").click()
    expect(page.locator("#tally strong")).to_have_text(["1", "2", "1", "1"])
    button("Go back").click()

    # The device's clock jumps, as it does after a sleep, and the page asks the server.
    autograde.schedule(folder, closes=stamp(time.time() + 290))
    page.evaluate("{ const real = Date.now; Date.now = () => real() + 864e5; } null")
    expect(page.locator("#clock")).to_have_text(re.compile(r"^4:\d\d left"))
    expect(page.locator("#time-warning")).to_have_text("Less than 5 minutes left.")
    autograde.schedule(folder, closes=stamp(time.time()))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.get_by_role("heading", name="Your time is up")).to_be_visible()
    expect(page.locator("#rank")).to_have_text("1 of 1")


def test_a_timed_mock_in_firefox(link, tmp_path):
    with firefox_in(tmp_path / "profile") as firefox:

        def find(selector):
            return firefox.find_element("css selector", selector)

        firefox.navigate(link)
        find("#start:enabled").click()
        find('[name="q.value"]:enabled').send_keys("3")
        for leaf in ("L5", "L6"):
            find(f'[data-cut="{leaf}"]').click()
        find("#palette button:nth-child(3)").click()
        assert find("#status.saved").text == "Saved"
        firefox.refresh()
        assert find(".question.current").get_attribute("data-question") == "s"
        assert find("#palette button.answered").text == "1"
        assert re.fullmatch(r"1:(2\d|30):\d\d left", find("#clock").text)
        find("#finish").click()
        find('dialog[open] [value="submit"]').click()
        assert (find(".total").text, find("#rank").text) == ("4 of 10", "1 of 1")
