"""What a marker sees and does on the marking pages."""

import io
import re

import pytest
from msgspec.structs import replace
from PIL import Image

import autograde
from autograde.exam.page_maps import SCALE
from autograde.exam.store import open_store
from autograde.printing.lone_cutting import lone_cutting
from autograde.printing.scan_pictures import picture_of
from autograde.responses.scan_stack import read_page

from support.accounts import csrf_of, marker
from support.commands import run
from support.studio import studio_in

BLUEPRINT = """markup = "markdown"
scannable = true
[[question]]
id = "q"
kind = "minimax"
depth = 2
branching = 2
[[question.part]]
id = "why"
kind = "written"
lines = 2
text = "Why? ![Mine](mine.png)"
rubric = { "Names the bound" = 2 }
[[question.part]]
id = "how"
kind = "written"
lines = 2
text = "How so? ![Other](other.png)"
rubric = { "Names the order" = 2 }
"""
MARKING = "/studio/exams/quiz/marking"


def with_quiz(studio, roster):
    for name in ("mine", "other"):
        Image.new("L", (40, 4)).save(studio.folder.parent / f"{name}.png")
    return studio.drop_in("quiz", BLUEPRINT, roster)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    with studio_in(tmp_path_factory.mktemp("markers") / "course") as opened:
        folder = with_quiz(opened, "id,name\nid-a,Student A\nid-b,Student B\nid-c,Student C\n")
        client = opened.visitor().client
        for link, words in zip(
            autograde.links(folder, "http://x"), ("One.", "Two.", ""), strict=True
        ):
            answers = {"q.why": words, "q.how": "Not for this marker."}
            client.post(f"/api/p/{link.url.rpartition('/')[2]}", json={"answers": answers})
        yield opened


def give(page, **fields):
    action, hidden = page.form("Save")
    [version] = page.root.xpath("//@data-version")
    return page.staff.client.post(action, data=hidden | {"version": version, **fields})


def test_an_instructor_gives_parts_and_takes_them_away(course):
    visitor, owner = marker(course, name="Marker G"), course.owner()

    def give_out(*parts):
        page = owner.open(MARKING)
        return page.press("Save", {"part": list(parts)}, member=str(visitor.member.number))

    assert "now has q.how to mark" in give_out("q.how").text
    assert "Question 1 (e)" in visitor.open().text
    assert visitor.open().text.count("Question 1") == 1
    assert give_out("q.value").refusal
    give_out("*")
    assert "Question 1 (d)" in visitor.open(MARKING).text
    give_out()
    assert "Nothing to mark yet" in visitor.open().text
    assert visitor.client.get(MARKING).status_code == 403


def test_a_marker_sees_no_name_no_key_and_no_other_part(course):
    visitor = marker(course, "quiz", ["q.why"])
    listing = visitor.open(MARKING)
    page = listing.press("Look through all")
    hidden = "id-[abc]|Student [ABC]|q.how|How so|the order|Not for this|Give 0|Change the rubric"
    for shown in (visitor.open(), listing, page):
        assert not re.search(f"{hidden}|Who is marking", shown.reply.text)
        for address in shown.root.xpath("//a/@href"):
            visitor.open(address)
    [picture] = page.root.xpath("//main//img/@src")
    assert visitor.client.get(picture).mimetype == "image/png"
    assert visitor.client.get(picture.replace("mine.png", "other.png")).status_code == 404

    def labels(shown):
        return shown.root.xpath("//div[@class='board']//text/text()")

    with open_store(course.folder / "quiz") as store:
        assert len(labels(page)) + store.issued(1)[0].figure.shape.inner <= len(
            labels(course.owner().open(page.path))
        )


def test_a_refused_form_shows_a_marker_no_other_page(course):
    visitor = marker(course, "quiz", ["q.why"])
    form = {"csrf": csrf_of(visitor), "column": "q.why", "code": "none"}
    assert "No paper has the code" in visitor.post(f"{MARKING}/find", form).refusal
    for back in ("overview", "paper", "review", "history", "uploads"):
        reply = visitor.client.post(
            f"{MARKING}/find", data=form | {"back": back, "student": "id-a"}
        )
        assert reply.status_code == 403 and "Student A" not in reply.text
    other = visitor.open(MARKING).press("Look through all").path.replace("q.why", "q.how")
    assert visitor.client.post(other, data=form | {"onward": "yes"}).status_code == 403


def test_two_markers_with_one_name_are_told_apart(course):
    first, second = (marker(course, "quiz", ["q.why"], name="S" * 200) for _ in range(2))
    own, other = (each.open(MARKING).press("Mark the next answer") for each in (first, second))
    assert own.path != other.path
    stale = second.open(own.path)
    assert give(own, met="0").status_code == 200
    assert give(stale, points="1").status_code == 409
    assert "Take back" in first.open(own.path).text
    assert "Take back" not in second.open(own.path).text
    assert give(other, points="1").status_code == give(other, points="2").status_code == 200
    listed = course.owner().open(f"/studio/activity?person={second.member.number}").text
    assert "Marked an answer in q.why. 2 times" in listed


def test_a_markers_cutting_has_no_other_answer_and_no_name(studio):
    folder = with_quiz(studio, "id,name\nid-a,Student A\n")
    run("scan", folder, folder / "worksheets.pdf")
    with open_store(folder) as store:
        scanned = read_page(store, 1)
    # The page is made white, but for the other answers and the footer.
    with Image.open(path := picture_of(folder, scanned)) as picture:
        image, kind = Image.new("L", picture.size, 255), picture.format
    image.paste(0, (0, image.height - 60, image.width, image.height))
    for place in scanned.places:
        left, top, right, bottom = (round(SCALE * edge) for edge in place.box)
        inside = (left + 2, top + 2, right - 2, bottom - 2)
        image.paste(255 if place.column == "q.why" else 0, inside)
    image.save(path, kind)
    visitor, owner = marker(studio, "quiz", ["q.why"]), studio.owner()
    page = visitor.open(MARKING).press("Mark the next answer")
    plain, more = page.root.xpath("//img[@class='sheet']/@src | //@data-more")

    def darkest(viewer, address):
        return Image.open(io.BytesIO(viewer.client.get(address).data)).getextrema()[0]

    assert darkest(owner, more) < 50 < 200 < min(darkest(visitor, plain), darkest(visitor, more))
    scanned.scan = replace(scanned.scan, sheet=0)
    assert lone_cutting(folder, scanned, "q.why") is None
