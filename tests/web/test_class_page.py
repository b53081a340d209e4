"""The class page as it keeps up with a class, and the exam's other tabs when they are empty."""

import io
from unittest.mock import patch

from lxml import html
from PIL import Image
from playwright.sync_api import expect

import autograde
from autograde.grading.marker import Marker

from support.browser import accessible
from support.commands import run
from support.exams import given
from support.paths import ROOT
from support.staff import signed_in

QUIZ = given("[[3,5],[2,9]]", "nodes = 2, value = 4", "minimax")


def links_to(folder):
    return {
        link.student: link.url.removeprefix("http://x")
        for link in autograde.links(folder, "http://x")
    }


def test_a_poll_counts_the_class_and_marks_only_whom_it_names(exam):
    made = exam(QUIZ, "id\na\nb\nc\n")
    made.grade(made.file("student,q.value\nc,3\n"))
    run("schedule", made.folder, "--minutes", 65)
    with signed_in(made) as staff:
        for student, step in (("a", "start"), ("b", "start"), ("b", "submit")):
            staff.client.post(f"/api{links_to(made.folder)[student]}/{step}", json={})
        with patch.object(Marker, "_marks_of", side_effect=AssertionError("marked")):
            text = staff.open("/live?status=started").text
        for shown in ("Submitted1", "Started1", "Answers loaded1", "started 1 h 5 min left"):
            assert shown in text
        rows = html.fromstring(staff.open("/live?mark=c").reply.text).xpath("//td[last()]")
        assert [cell.text_content() for cell in rows] == ["", "", "4 of 6"]


def test_a_scan_stays_turned_and_what_waits_is_told_truly(exam):
    made = exam(f"scannable = true\n{QUIZ}", "id\na\n")
    with signed_in(made) as staff:
        assert "No page has been scanned yet" in staff.open("/scans").text
        run("scan", made.folder, ROOT / "docs/images/worksheet.png")
        for path in ("/scans", "/scans/typing"):
            assert "1 entry about the scans waits" in staff.open(path).text

        def size():
            return Image.open(io.BytesIO(staff.client.get("/instructor/scans/1/picture").data)).size

        before = size()
        turned = staff.open("/scans/1").press("Turn right")
        assert size() == before[::-1]
        turned.press("Turn left").press("Set it aside")
        assert size() == before and "Nothing is waiting" in staff.open("/scans/typing").text

        run("scan", made.folder, made.folder / "worksheets.pdf")
        staff.open("/scans/2").press("Save", {"2:q.N2": "tree"})
        [entry] = staff.open("/review").root.xpath("//li[p[@class='typed']]")
        assert entry.xpath(".//a[@href='/instructor/scans/2']")
        assert "Question 1 (a) q.N2" in entry.text_content()


def test_the_served_report_has_the_sites_navigation_and_the_file_stands_alone(studio):
    folder, owner = studio.drop_in("quiz", QUIZ), studio.owner()
    assert "has no answers yet" in owner.open("/studio/exams/quiz/report").text
    owner.client.post(f"/api{links_to(folder)['a']}", json={"answers": {"q.value": "tree"}})
    served = owner.open("/studio/exams/quiz/report")
    assert served.root.xpath("//nav//a[@href='/studio/exams/quiz/review']")
    assert "script-src" not in served.reply.headers["Content-Security-Policy"]
    assert "the web, Question 1 (b) q.value" in served.text
    alone = html.parse(autograde.write_report(folder))
    assert all(address.startswith("#") for address in alone.xpath("//@href"))


def test_an_open_page_follows_the_class_and_an_appeal_outlasts_a_reload(studio, page):
    folder = studio.drop_in("quiz", QUIZ)
    run("schedule", folder, "--feedback", "submit")
    link, search = links_to(folder)["a"], page.get_by_role("searchbox")
    with studio.in_browser(page) as url:
        page.clock.install()
        page.goto(f"{url}/studio/exams/quiz")
        search.fill("half typed")
        scrolled = page.evaluate("scrollY")
        studio.app.test_client().post(f"/api{link}/submit", json={"answers": {"q.value": "3"}})
        page.clock.run_for(5000)
        expect(page.locator("#figure-submitted strong")).to_have_text("1")
        page.context.set_offline(True)
        page.clock.run_for(60_000)
        expect(page.locator("#live")).to_contain_text("connection is lost")
        page.context.set_offline(False)
        expect(page.locator("tr[data-student=a]")).to_contain_text("4 of 6")
        expect(search).to_be_focused()
        assert (search.input_value(), page.evaluate("scrollY")) == ("half typed", scrolled)

        page.goto(url + link)
        page.get_by_text("Ask for a part").click()
        page.get_by_role("combobox").select_option("q.N2")
        page.get_by_label("Why should").fill("I wrote it on the tree.")
        page.reload()
        expect(page.locator(".kept")).to_contain_text("has not been sent")
        accessible(page)
        page.get_by_role("button", name="Send the request").dblclick(delay=15)
        expect(page.get_by_role("heading", name="You asked about 1(a) N2")).to_have_count(1)
        expect(page.get_by_label("Why should")).to_have_value("")
