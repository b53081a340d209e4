"""The instructor's pages in Chromium: at phone width, and under reload, Back and double clicks."""

import shutil

import pytest
from playwright.sync_api import expect

from support.browser import accessible
from support.commands import lines, run, serving
from support.exams import given
from support.paths import ROOT

LONG = "Scanned_from_the_multifunction_printer_on_the_third_floor_" + "W" * 60
QUIZ = "scannable = true\n" + given("[[3,5],[2,9]]", "nodes = 2, value = 4", "minimax")
ROSTER = f"id,name\na,{'W' * 150}\n{'9' * 90},Student B\nc,Student C\n"
# Wider than any font that a reader is likely to have.
WIDE_FONT = """() => { const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { font-family: monospace !important; letter-spacing: 0.2em !important }");
    document.adoptedStyleSheets = [sheet] }"""


@pytest.fixture(scope="module")
def site(exam):
    made = exam(f'title = "{"W" * 100}"\n{QUIZ}', ROSTER)
    stray = shutil.copyfile(ROOT / "docs/images/worksheet.png", made.home / f"{LONG}.png")
    run("scan", made.folder, stray, made.folder / "worksheets.pdf")
    made.grade(made.file(f"student,q.value\na,{'tree' * 100}\n{LONG},3\n", f"{LONG}.csv"))
    run("correct", "override", made.folder, "9" * 90, "q.N2", 1, "--reason", LONG)
    with serving(made.folder) as (made.url, _):
        yield made


@pytest.fixture
def tab(site, page):
    page.goto(f"{site.url}/instructor")
    page.fill("#secret", (site.folder / "instructor-secret").read_text())
    page.keyboard.press("Enter")
    page.wait_for_url(f"{site.url}/instructor")
    return page


def test_every_page_fits_a_phone_in_any_font_and_with_any_name(site, tab):
    paths = ("", "/paper?student=a", "/uploads", "/review", "/history?number=1")
    for path in (*paths, "/scans", "/scans?student=a", "/scans/1", "/scans/2", "/scans/typing"):
        tab.goto(f"{site.url}/instructor{path}")
        tab.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
        accessible(tab)
        tab.evaluate(WIDE_FONT)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_no_form_acts_twice_on_a_double_click_a_reload_or_back(site, tab):
    before = len(lines("history", site.folder))
    tab.goto(f"{site.url}/instructor/paper?student=c")
    form = tab.locator("details", has_text="Override q.value")
    form.locator("summary").click()
    form.get_by_label("Points").fill("-4")
    form.get_by_label("Reason").fill("Seen on the sheet.")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("from 0 to 4")
    form.get_by_label("Points").fill("3")
    form.get_by_role("button").dblclick(delay=15)
    expect(tab.get_by_role("status")).to_contain_text("Override q.value for c")
    tab.get_by_role("button", name="Replace the link").dblclick(delay=15)
    expect(tab.get_by_role("status")).to_contain_text("The old link no longer works")
    link = tab.input_value("#url")
    for step in (tab.reload, tab.go_back, tab.go_forward):
        step()
        expect(tab.locator("#url")).to_have_value(link)
    assert len(lines("history", site.folder)) == before + 1


def test_a_download_follows_its_warnings(site, tab):
    tab.get_by_role("button", name="Marks", exact=True).click()
    expect(tab.get_by_role("alert")).to_contain_text("awaiting marking")
    accessible(tab)
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download grades.csv").click()
    assert download.value.path().read_bytes() == (site.folder / "grades.csv").read_bytes()


def test_back_does_not_put_old_times_over_a_newer_schedule(site, tab):
    tab.fill("[name=closes]", "2097-03-09T10:00")
    tab.get_by_role("button", name="Save the schedule").click()
    expect(tab.get_by_role("status")).to_have_text("The schedule is saved.")
    [moved] = lines("schedule", site.folder, "--closes", "2097-03-09 11:00")
    tab.go_back()
    tab.get_by_label("Attempts").fill("2")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Save the schedule").click()
    assert lines("schedule", site.folder)[0]["closes"] == moved["closes"]
