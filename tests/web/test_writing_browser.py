"""Writing an answer, and marking it, in real Chromium."""

import csv
import re
from types import SimpleNamespace
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

import autograde
from autograde.workflow.practice_recipes import practice_recipes

from support.browser import accessible, device
from support.commands import serving
from support.mixed_exam import WIDTHS, build_mixed_exam

ESSAY = "essay.answer"
BOX = f'[name="{ESSAY}"]'

expect.set_options(timeout=30_000)


@pytest.fixture
def other(browser):
    """A second device, which shares no storage with `page`."""
    yield from device(browser)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = build_mixed_exam(tmp_path_factory.mktemp("mixed"), students=4)
    with serving(folder) as (url, _):
        links = [link.url for link in autograde.links(folder, url)]
        # The first page waits for a worker of low priority to start, which takes long under load.
        urlopen(links[0]).close()
        yield SimpleNamespace(folder=folder, url=url, links=links)


def api(link):
    return link.replace("/p/", "/api/p/")


def saved(page):
    page.locator(BOX).blur()
    expect(page.locator("#status")).to_have_text("Saved")


def test_a_written_answer_is_never_lost_or_cut_short(site, page, other):
    link = site.links[0]
    page.goto(link)
    accessible(page)
    widths = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
    assert widths == [WIDTHS["logo.png"], WIDTHS["stem.png"]]
    page.get_by_label("Cut the edge from C to far i").check()
    page.get_by_label("Cut the edge from C to j").check()
    expect(page.locator('[name="tree.pruned"]')).to_have_value("far i, j")
    page.locator(BOX).press_sequentially("Größer 🌲\n\nas α.")
    saved(page)
    page.locator(BOX).press_sequentially(" More.")
    saved(page)
    text = "Größer 🌲\n\nas α. More."
    paper = page.request.get(api(link)).json()
    assert (paper["answers"], paper["uncounted"]) == ({ESSAY: text, "tree.pruned": "L5 L6"}, [])

    # Too long: it stays whole in the browser, and holds up no other answer.
    overlong = text + "x" * 20_000
    page.fill(BOX, overlong)
    page.fill('[name="count.answer"]', "10")
    page.click("#finish")
    expect(page.locator("#problem")).to_contain_text(
        "too long to be saved, so shorten them: Question 5."
    )
    assert page.request.get(api(link)).json()["answers"]["count.answer"] == "10"
    page.reload()
    expect(page.locator(BOX)).to_have_value(overlong)
    expect(page.locator("#status")).to_have_text("Not saved")
    expect(page.locator('[name="tree.pruned"]')).to_have_value("far i, j")

    # With no connection, while another device writes: both texts are kept.
    other.goto(link)
    expect(other.locator(BOX)).to_have_value(text)
    page.context.set_offline(True)
    page.fill(BOX, "Written\noffline")
    expect(page.locator("#status")).to_have_text("Not saved: retrying")
    other.fill(BOX, "Written elsewhere")
    saved(other)
    page.context.set_offline(False)
    expect(page.locator("#uncounted")).to_contain_text("Written\noffline")
    expect(page.locator(BOX)).to_have_value("Written elsewhere")


def start_marking(page, site, name):
    page.goto(f"{site.url}/instructor")
    page.fill("#secret", (site.folder / "instructor-secret").read_text())
    page.keyboard.press("Enter")
    page.get_by_role("link", name="marking", exact=True).click()
    page.get_by_label("Your name or initials").fill(name)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Mark the next answer").last.click()
    ready(page)


def ready(page):
    expect(page.locator("#onward")).to_be_enabled()


def press_and_wait(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_two_people_mark_by_keyboard_and_lose_nothing(site, page, other):
    for number, link in enumerate(site.links):
        page.request.post(api(link), data={"answers": {ESSAY: f"Essay {number + 1}"}})
    start_marking(page, site, "AB")
    start_marking(other, site, "CD")
    first = page.url
    assert other.url != first
    assert not re.search(r"Student \d|\bs\d\b", page.content())
    student = "s" + page.locator(".script p").inner_text()[-1]
    accessible(page)

    # After a refusal, the number is typed again where it was, and ticks no criterion.
    page.keyboard.type("p11\n")
    expect(page.locator("#problem")).to_contain_text("over the maximum")
    page.keyboard.type("1")
    expect(page.locator('#marking [name="points"]')).to_have_value("1")
    page.keyboard.press("Escape")

    page.keyboard.type("1cSee 2 and 0.")
    page.reload()
    expect(page.locator("#comment")).to_have_value("See 2 and 0.")
    expect(page.locator("#total")).to_have_text("2 of 3")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("did not answer")
    page.context.set_offline(False)

    # The other marker gets there first, with an explicit zero.
    other.goto(first)
    ready(other)
    other.keyboard.press("0")
    press_and_wait(other, "Enter")
    page.locator("#onward").dblclick()
    expect(page.locator("#problem")).to_contain_text("CD has marked this answer")
    expect(page.locator("#stored")).to_have_text("Stored: 0 of 3, by CD.")
    expect(page.locator("#comment")).to_have_value("See 2 and 0.")
    ready(page)
    press_and_wait(page, "Enter")
    assert page.url not in (first, other.url)
    page.go_back()
    expect(page.locator("#stored")).to_have_text("Stored: 2 of 3, by AB.")
    expect(page.locator("#restored")).to_be_hidden()
    expect(page.locator("#history strong")).to_have_text(["2 of 3", "0 of 3"])
    accessible(page)

    page.get_by_text("Change the rubric").click()
    page.locator('.criterion [name="points"]').first.fill("1.5")
    page.get_by_role("button", name="Change criterion 1").click()
    expect(page.locator("p[role=status]")).to_contain_text("1 mark has changed")
    with (site.folder / "grades.csv").open(encoding="utf-8-sig") as file:
        marks = {row["student"]: row[ESSAY] for row in csv.DictReader(file)}
    assert marks[student] == "1.5"


def test_practice_keeps_a_written_answer_and_shows_its_rubric_unmarked(site, page):
    recipe = next(name for name, each in practice_recipes().items() if each.kind == "written")
    page.goto(f"{site.url}/practice/{recipe}/1")
    page.locator("textarea").press_sequentially("One\ntwo")
    page.reload()
    page.get_by_text("Check my answers").click()
    expect(page.locator("h1")).to_have_text("Compare your answer")
    for heading in ("Model answer", "Rubric"):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
    expect(page.locator(".tag")).to_have_count(0)
    page.go_back()
    expect(page.locator("textarea")).to_have_value("One\ntwo")
