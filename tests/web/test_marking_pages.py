"""The marking pages, for answers that are blank, on paper or scanned."""

import csv
import io
import re
from contextlib import closing
from types import SimpleNamespace

import pytest
from PIL import Image

from autograde.exam import markings
from autograde.web.served_exam import ServedExam

from support.commands import refusal, rows, run
from support.site import Site
from support.staff import signed_in

BLUEPRINT = """scannable = true
[[question]]
id = "q"
kind = "written"
text = "Why?"
rubric = { "Names the bound" = 2, "Says who" = 1 }
"""
ROSTER = "id,name\nid-a,Student A\nid-b,Student B\nid-c,Student C\n"


@pytest.fixture
def made(exam):
    return exam(BLUEPRINT, ROSTER)


def marking(staff):
    return staff.open("/marking").press("Go on", {"marker": "AB"})


def give(page, **fields):
    """Send a marking as the page's script does."""
    action, hidden = page.form("Save")
    [version] = page.root.xpath("//@data-version")
    return page.staff.client.post(action, data=hidden | {"version": version, **fields})


def downloaded(staff):
    reply = staff.open().press("Marks")
    if not hasattr(reply, "mimetype"):
        reply = reply.press("Download")
    table = csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig")))
    return {row["student"]: row["q.answer"] for row in table}


def test_blanks_get_zero_at_once_and_downloads_and_history_follow(made):
    with closing(ServedExam(made.folder)) as desk:
        web = Site(desk, SimpleNamespace(folder=made.folder))
        web.save("id-a", answer="Because.")
        for student in made.key:
            web.paper(student, "/submit", {})
    with signed_in(made) as staff:
        overview = staff.open().text
        assert "3 students have answers that await marking" in overview and "Submitted3" in overview
        listing = marking(staff).press("Give 0 to 2 blank answers")
        assert "2 blank answers have 0 now" in listing.text and "2 of 3 marked" in listing.text
        page = listing.press("Mark the next answer")
        assert "Because." in page.text and not re.search("id-a|Student A", page.reply.text)
        assert give(page, points="4").status_code == 400
        assert give(page, met="1", onward="yes").json["next"].endswith("finished=q.answer")
        assert [row["q.answer"] for row in rows(made.folder / "grades.csv")] == ["1", "0", "0"]
        assert downloaded(staff) == {"id-a": "1", "id-b": "0", "id-c": "0"}
        refused = page.press("Change", {"points": "lots"}, number="2")
        assert refused.refusal and refused.form("Change", number="2")[1]["points"] == "lots"
        assert "1 mark has changed" in page.press("Change", {"points": "0.5"}, number="2").text
        assert downloaded(staff)["id-a"] == "0.5"
        history = staff.open("/history").text
        assert "criterion 2 of q.answer earn 0.5 points" in history and "By AB" in history
        assert re.search(r"ABq\.answer Question 1.*?1\d{4}-", history)


def test_a_script_on_paper_is_found_by_its_code(made):
    with signed_in(made) as staff:
        listing = marking(staff)
        assert "No paper has the code" in listing.press("Find", {"code": "ZZZ"}).refusal
        page = listing.press("Find", {"code": made.key["id-b"]["paper"].lower()})
        assert give(page, points="2,5").status_code == 200
        assert downloaded(staff) == {"id-a": "", "id-b": "2.5", "id-c": ""}


def test_a_scanned_answer_is_cut_out_of_its_page(made):
    run("scan", made.folder, made.folder / "worksheets.pdf")
    with signed_in(made) as staff:
        page = marking(staff).press("Mark the next answer")
        addresses = [*page.root.xpath("//img/@src | //@data-more"), "/instructor/scans/1/picture"]
        heights = [Image.open(io.BytesIO(staff.client.get(url).data)).height for url in addresses]
        assert len(heights) == 3 and heights == sorted(set(heights))
        assert staff.app.test_client().get(addresses[0]).status_code == 302
        assert not staff.open("/scans/1").root.xpath("//*[@name='1:q.answer']")


def test_a_pool_is_answered_marked_and_corrected_by_member(exam):
    members = {
        "facts": 'kind = "true-false"\nright = ["It prunes."]\npoints = 2',
        "why": 'kind = "written"\ntext = "Why?"\nrubric = { "The bound" = 2 }',
        "how": 'kind = "written"\ntext = "How?"\nrubric = { "The order" = 2 }',
    }
    pool = [f'[[question.pool]]\nid = "{name}"\n{keys}\n' for name, keys in members.items()]
    made = exam('[[question]]\nid = "q"\n' + "".join(pool), 3)
    with closing(ServedExam(made.folder)) as desk:
        web = Site(desk, SimpleNamespace(folder=made.folder))
        for student in made.key:
            is_written = "<textarea" in web.page(student)
            web.save(student, **({"answer": "Because."} if is_written else {"S1": "false"}))
    with signed_in(made) as staff:
        listing = marking(staff)
        for _ in range(2):
            page = listing.press("Mark the next answer")
            assert give(page, met="0").status_code == 200
        assert "1 mark has changed" in page.press("Change", {"points": "1"}).text
        typed = {"question": "q", "statement": "It prunes.", "member": "facts"}
        assert not staff.open("/history").press("Swap its key", typed).refusal
    assert sorted(made.scores().values()) == [1, 2, 2]


def test_a_zero_for_nothing_is_marked_again_once_the_sheet_is_scanned(made):
    with signed_in(made) as staff:
        listing = marking(staff)
        for student, points in (("id-a", "0"), ("id-b", "2")):
            give(listing.press("Find", {"code": made.key[student]["paper"]}), points=points)
    made.grade(made.file("student,q.marks\nid-c,0\n"))
    run("scan", made.folder, made.folder / "worksheets.pdf")
    made.grade()
    changed = [row["student"] for row in made.review if "since it was marked" in row["cause"]]
    assert changed == ["id-a"]
    with signed_in(made) as staff:
        give(marking(staff).press("Mark the next answer"), points="1")
    assert made.scores() == {"id-a": 1, "id-b": 2, "id-c": 0}
    assert not any("since it was marked" in row["cause"] for row in made.review)


def test_a_mark_under_an_override_stays_in_its_box_and_a_lost_answer_is_not_found(made):
    made.grade(made.file("student,q.marks\nid-a,2\n"))
    run("correct", "override", made.folder, "id-a", "q", "3", "--reason", "Appeal.")
    with signed_in(made) as staff:
        page = marking(staff).press("Look through all")
        assert page.form("Save")[1]["points"] == "2"
        for address in ("q.answer/nobody", "q.answer/nobody/scan/0", "other/nobody"):
            assert staff.client.get(f"/instructor/marking/{address}").status_code == 404


def test_a_marker_takes_back_their_own_markings_one_by_one(made, monkeypatch):
    def marked():
        part = made.grade()["id-a"]["parts"]["q.answer"]
        return part["score"], part.get("comment")

    made.grade(made.file("student,q.marks,q.comment\nid-a,1,Table.\n"))
    monkeypatch.setattr(markings, "now", lambda: "2999-01-01T00:00:00+00:00")
    with signed_in(made) as staff:
        assert "Take back" not in marking(staff).press("Look through all").text
        for points in "23":
            give(staff.open("/marking").press("Look through all"), points=points, comment="Page.")
        assert "give its number" in refusal("correct", "undo", made.folder)
        assert "1 answer was marked on the marking page" in run("history", made.folder).stdout
        [address] = staff.open("/marking").root.xpath("//a[starts-with(., 'Back to')]/@href")
        stale, page = (staff.open(address.removeprefix("/instructor")) for _ in range(2))
        page = page.press("Take back my last marking")
        assert "nothing was taken back" in stale.press("Take back my last marking").refusal
        assert marked() == (2, "Page.")
        page = page.press("Take back my last marking")
        assert marked() == (1, "Table.") and "Take back" not in page.text
        assert len(page.root.xpath("//*[@id='history']//*[.='taken back']")) == 3


def test_an_own_choice_of_several_offers_just_its_options(exam):
    keys = 'kind = "choice"\ntext = "Which?"\nright = ["x", "y"]\nwrong = ["z"]'
    made = exam(f'[[question]]\nid = "q"\n{keys}', 1)
    with closing(ServedExam(made.folder)) as desk:
        page = Site(desk, SimpleNamespace(folder=made.folder)).page("1")
    assert re.findall(r'type="checkbox" name="q.answer" value="(\w+)"', page) == ["A", "B", "C"]
