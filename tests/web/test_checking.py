"""Checking handwriting, and showing students what was read. The reads are made up here."""

from contextlib import ExitStack, closing
from io import BytesIO

import pytest
from msgspec.structs import replace
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from autograde.exam.page_maps import SCALE
from autograde.exam.scans import Read, Scan, picture_path
from autograde.exam.store import open_store
from autograde.responses.scan_stack import Stack
from autograde.web.served_exam import ServedExam

from support.browser import accessible
from support.commands import run
from support.exams import given
from support.site import SECRET, Site
from support.thread_server import serving_here

BLUEPRINT = "scannable = true\n" + given("[[3,5],[2,9]]", "nodes = 2", "minimax")
SEVEN, EMPTY, CROSSED = Read("7", 0.9), Read("", 1), Read("8", 0.4, "it is crossed out")


def scanned(exam, *papers):
    """An exam with a scan for each pair of reads, and its columns. A sure 3 is accepted."""
    made = exam(BLUEPRINT, "id\n" + "".join(f"s{n}\n" for n in range(1, len(papers) + 1)))
    with open_store(made.folder) as store, store.transaction():
        for number, pair in enumerate(papers, 1):
            [sheet] = store.scans.printings_of(number, 1)
            page_map = store.scans.sheet(sheet).map
            columns = [place.column for place in page_map.places]
            reads = dict(zip(columns, pair, strict=True))
            image = Image.new("L", [round(SCALE * side) for side in page_map.size], "white")
            for place in page_map.places:
                box = [SCALE * edge for edge in place.box]
                ImageDraw.Draw(image).rectangle(box, outline=0)
                ImageDraw.Draw(image).text(box[:2], reads[place.column].text, font_size=30)
            path = picture_path(made.folder, f"d{number}")
            path.parent.mkdir(exist_ok=True)
            image.save(path)
            cells = {column: "3" for column, read in reads.items() if read == Read("3", 1)}
            store.scans.add(Scan(path.stem, "a.pdf", number, sheet, True, "", cells, reads=reads))
    return made, columns


@pytest.fixture
def signed_in():
    with ExitStack() as stack:

        def serve(made):
            site = Site(stack.enter_context(closing(ServedExam(made.folder))), made)
            site.sign_in()
            return site

        yield serve


def notes(made):
    with open_store(made.folder) as store:
        return store.scans.notes()


def test_boxes_are_grouped_checked_and_kept_for_the_first_to_save(exam, signed_in):
    made, (first, second) = scanned(
        exam, (SEVEN, SEVEN), (SEVEN, SEVEN), (Read("3", 1), CROSSED), (EMPTY, EMPTY)
    )
    site = signed_in(made)
    groups = site.client.get("/instructor/scans/checking/boxes").json["groups"]
    assert [(group["title"], group["count"], group["oneByOne"]) for group in groups] == [
        ("Read as 7", 4, False),
        ("Read as empty", 2, False),
        ("In doubt", 1, True),
    ]
    for address in ("scans", "review"):
        assert "1 box was accepted" in site.client.get(f"/instructor/{address}").text
    assert "Only a suggestion" in site.client.get("/instructor/scans/typing").text
    assert [part["status"] for part in made.grade()["s3"]["parts"].values()] == [
        "right",
        "awaiting",
    ]

    def save(fields):
        return site.act("scans/checking", **fields).json

    assert list(save({f"1:{first}": "7q"})["causes"]) == [f"1:{first}"]
    assert notes(made) == {}
    assert save({f"1:{first}": "7"})["saved"]
    assert "already typed" in save({f"1:{first}": "1", f"was 1:{first}": "9"})["notices"][0]
    assert notes(made) == {1: {first: "7"}}
    save({f"1:{first}": "1", f"was 1:{first}": "7"})
    assert notes(made) == {1: {first: "1"}}

    save({f"4:{first}": "", f"4:{second}": ""})
    made.grade()
    unused = [row["student"] for row in made.review if "no answer is seen" in row["cause"]]
    assert unused == ["s4"]


def test_follow_through_and_advice_wait_for_the_last_box_of_a_question(exam, signed_in):
    blueprint = "scannable = true\n" + given("[[3,5],[2,9]]", "nodes = 2, value = 1", "minimax")
    made = exam("handwriting = true\n" + blueprint, "id\na\n")
    with open_store(made.folder) as store, store.transaction():
        [sheet] = store.scans.printings_of(1, 1)
        columns = [place.column for place in store.scans.sheet(sheet).map.places]
        texts = dict(zip(columns, "525", strict=True))
        reads = {column: Read(text, 0.5) for column, text in texts.items()}
        store.scans.add(Scan("d", "a.pdf", 1, sheet, True, reads=reads))
    site, (first, second, root) = signed_in(made), columns
    site.act("scans/checking", **{f"1:{second}": "2", f"1:{root}": "5"})
    parts = made.grade()["a"]["parts"]
    assert parts[first]["status"] == "awaiting"
    assert not any(part.get("first_error") or part.get("mistakes") for part in parts.values())
    site.act("scans/checking", **{f"1:{first}": "5"})
    typed = made.mark(**{column.removeprefix("q."): text for column, text in texts.items()})
    assert list(made.grade()["a"]["parts"].values()) == list(typed.values())


def test_an_id_that_is_not_on_the_roster_is_saved_only_when_confirmed(exam, signed_in):
    made = exam("handwriting = true\n" + BLUEPRINT, "id\n1234\n", "--spares", 1)
    with open_store(made.folder) as store, store.transaction():
        [sheet] = store.scans.printings_of(2, 1)
        store.scans.add(Scan("d", "a.pdf", 1, sheet, True, reads={"student": Read("1284", 0.9)}))
    site = signed_in(made)
    [group] = site.client.get("/instructor/scans/checking/boxes").json["groups"]
    assert group["oneByOne"] and "not on the roster" in group["boxes"][0]["doubt"]
    reply = site.act("scans/checking", **{"1:student": "1284"}).json
    assert "not on the roster" in reply["notices"][0] and notes(made) == {}
    site.act("scans/checking", confirmed="yes", **{"1:student": "1284"})
    assert notes(made) == {1: {"student": "1284"}}


@pytest.mark.parametrize(
    ("again", "is_conflict"), [(Read("3", 0.6), False), (SEVEN, True), (CROSSED, True)]
)
def test_a_second_scan_conflicts_only_if_it_reads_differently(exam, again, is_conflict):
    made, (first, _) = scanned(exam, (Read("3", 1), SEVEN))
    with open_store(made.folder) as store, store.transaction():
        scan = store.scans.scan(1)
        store.scans.add(replace(scan, digest="e", cells={}, reads=scan.reads | {first: again}))
        assert Stack(store, store.papers()).pages[1].is_in_conflict == is_conflict


def test_a_student_sees_only_their_own_writing_and_only_after_release(exam, signed_in):
    made, (first, _) = scanned(exam, (Read("3", 1), SEVEN), (EMPTY, EMPTY))
    site = signed_in(made)

    def picture(student):
        return site.client.get(f"/p/{site.tokens[student]}/writing?column={first}")

    assert picture("s1").status_code == 404
    site.schedule("--closes", "2020-01-01T00:00Z", "--feedback", "close")
    assert "Read as 3" in site.page("s1") and "Not checked yet" in site.page("s1")
    own = site.client.get(f"/instructor/scans/checking/cutting?scan=1&column={first}")
    assert picture("s1").data == own.data != picture("s2").data
    run("feedback", made.folder)
    assert b"/DCTDecode" in (made.folder / "feedback/s1.pdf").read_bytes()


def test_a_damaged_picture_does_not_stop_the_feedback(exam):
    made, _ = scanned(exam, (Read("3", 1), SEVEN))
    picture_path(made.folder, "d1").write_bytes(b"")
    run("feedback", made.folder)
    assert (made.folder / "feedback/s1.pdf").is_file()


def test_an_answer_that_waits_to_be_typed_does_not_hold_back_a_diagnosis(exam):
    made = exam(BLUEPRINT, "id\na\n")
    with open_store(made.folder) as store, store.transaction():
        [sheet] = store.scans.printings_of(1, 1)
        first, _ = (place.column for place in store.scans.sheet(sheet).map.places)
        store.scans.add(Scan("d", "a.pdf", 1, sheet, True, cells={first: "5"}))
    part = made.grade()["a"]["parts"][first]
    assert part.get("first_error") or part.get("mistakes")


def test_a_screenful_is_confirmed_with_one_key_but_never_unseen(exam, page):
    made, (first, second) = scanned(exam, (SEVEN, SEVEN), (SEVEN, SEVEN), (EMPTY, CROSSED))
    boxes, keys = page.get_by_role("textbox"), page.keyboard

    def look():
        page.wait_for_load_state("networkidle")
        page.evaluate("Promise.allSettled([...document.images].map((image) => image.decode()))")
        page.screenshot()
        page.clock.fast_forward(1000)

    page.clock.install()
    with serving_here(made.folder) as url:
        page.goto(f"{url}/instructor")
        page.fill("#secret", SECRET)
        keys.press("Enter")
        page.wait_for_url(f"{url}/instructor")
        page.route(f"**/cutting?scan=2&column={second}", lambda route: route.abort())
        page.goto(f"{url}/instructor/scans/checking")
        expect(boxes.first).to_be_focused()
        keys.press("ArrowRight")
        keys.type("1")
        page.reload()
        expect(boxes.nth(1)).to_have_value("1")
        look()
        keys.down("Enter")
        expect(boxes).to_have_count(1)
        look()
        keys.down("Enter")
        keys.up("Enter")
        page.get_by_role("button", name="Last screenful").click()
        expect(boxes).to_have_count(4)
        assert notes(made) == {1: {first: "7", second: "1"}, 2: {first: "7"}}
        keys.type("3")
        look()
        keys.press("Enter")
        expect(boxes).to_have_count(1)
        assert notes(made)[1][first] == "3"

        def lose_the_reply(route):
            route.fetch()
            route.abort()

        page.route("**/scans/checking", lose_the_reply, times=1)
        keys.type("4 ")
        look()
        keys.press("Enter")
        expect(page.locator("#notice")).to_contain_text("may not have been saved")
        boxes.first.fill("5")
        boxes.first.select_text()
        keys.press("Space")
        look()
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
        keys.press("Enter")
        expect(page.locator("#group")).to_have_value("In doubt")
        # A doubled key, quick or slow, does not confirm the next screenful.
        keys.press("Enter")
        page.clock.fast_forward(300)
        keys.press("Enter")
        expect(page.locator("#notice")).to_contain_text("Not confirmed")
        page.clock.resume()
        assert notes(made)[3] == {first: "5"}
        accessible(page)


def test_a_box_in_doubt_is_saved_only_if_a_person_answers_it(exam, page):
    made, (first, second) = scanned(exam, *[(CROSSED, CROSSED)] * 3)
    boxes, keys = page.get_by_role("textbox"), page.keyboard
    page.clock.install()
    with serving_here(made.folder) as url:
        page.goto(f"{url}/instructor")
        page.fill("#secret", SECRET)
        keys.press("Enter")
        page.wait_for_url(f"{url}/instructor")
        page.goto(f"{url}/instructor/scans/checking")
        expect(boxes.first).to_have_value("")
        expect(page.locator("[data-lacks]")).to_have_count(0)
        page.screenshot()
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
        keys.type("71")
        boxes.first.click()
        keys.type("-1")
        for key in ("Enter", "Enter", "Delete", "Enter", "=", "Enter", "Enter", "Enter"):
            keys.press(key)
        expect(page.locator("#notice")).to_contain_text("The rest were skipped")
        assert notes(made) == {1: {first: "-1"}, 2: {first: "", second: "8"}}

        page.clock.resume()
        page.goto(f"{url}/instructor/scans/typing")
        expect(boxes.first).to_be_focused()
        with page.expect_navigation():
            for key in ("Enter", "Delete", "Enter", "Enter"):
                keys.press(key)
        assert (notes(made)[1], notes(made)[3]) == ({first: "-1"}, {first: ""})


def test_a_box_in_doubt_has_a_wider_cutting(exam, signed_in):
    made, (first, _) = scanned(exam, (SEVEN, SEVEN), (CROSSED, SEVEN))
    site, address = signed_in(made), f"/instructor/scans/checking/cutting?column={first}&scan="
    plain, wide = (Image.open(BytesIO(site.client.get(address + scan).data)) for scan in "12")
    assert wide.width > plain.width + 40 * SCALE
    run("feedback", made.folder)
    assert b"/DCTDecode" in (made.folder / "feedback/s2.pdf").read_bytes()
