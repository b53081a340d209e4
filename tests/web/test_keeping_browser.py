"""What staff type outlasts a reload, a refusal, a dropped connection and an ended sign-in."""

from playwright.sync_api import expect

from support.commands import run
from support.exams import given
from support.site import SECRET
from support.thread_server import serving_here


def sign_in(page, url):
    page.goto(f"{url}/instructor")
    page.fill("#secret", SECRET)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{url}/instructor")


def test_what_is_typed_is_kept_until_its_form_has_acted(exam, page):
    made = exam(given("[[3,5],[2,9]]", "value = 4", "minimax"))
    note, reason = page.locator(".kept"), page.get_by_label("Reason", exact=True)
    points, save = page.get_by_label("Points"), page.get_by_role("button", name="Save", exact=True)
    with serving_here(made.folder) as url:
        sign_in(page, url)
        page.get_by_label("Attempts").fill("7")
        run("schedule", made.folder, "--attempts", 2)
        page.reload()
        expect(note).to_contain_text("“7” was not put back")
        expect(page.get_by_label("Attempts")).to_have_value("2")
        note.get_by_role("button").click()

        page.goto(f"{url}/instructor/paper?student=a")
        page.get_by_text("Override q.value").click()
        points.fill("40")
        reason.fill("Seen on the sheet.")
        save.click()
        expect(page.get_by_role("alert")).to_contain_text("from 0 to 4")
        points.fill("3")
        page.route("**/override", lambda route: route.fulfill(status=502, body="Down"), times=1)
        save.click()
        page.context.clear_cookies()
        sign_in(page, url)
        page.goto(f"{url}/instructor/paper?student=b")
        expect(note).to_have_count(0)
        page.goto(f"{url}/instructor/paper?student=a")
        expect(note).to_contain_text("it may not have been saved")
        expect(reason).to_have_value("Seen on the sheet.")
        save.click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("3 of 4")
        assert page.evaluate("localStorage.length") == 0

        page.goto(f"{url}/instructor")
        upload = page.locator("#table")
        upload.evaluate("(input) => (input.dataset.mostBytes = 10000)")
        upload.set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"x" * 20_000})
        assert "the limit is 0.01 MB" in upload.evaluate("(input) => input.validationMessage")


def test_boxes_typed_from_a_scan_come_back_and_discarded_ones_keep_waiting(exam, page):
    made = exam("scannable = true\n" + given("[[3,5],[2,9]]", "nodes = 2", "minimax"), "id\na\n")
    run("scan", made.folder, made.folder / "worksheets.pdf")
    first, second = (page.get_by_role("textbox").nth(position) for position in (0, 1))
    with serving_here(made.folder) as url:
        sign_in(page, url)
        page.goto(f"{url}/instructor/scans/typing")
        first.fill("3")
        page.reload()
        expect(first).to_have_value("3")
        expect(second).to_be_focused()
        page.get_by_role("button", name="Discard it").click()
        second.fill("2")
        second.press("Enter")
        expect(page.get_by_role("textbox")).to_have_count(1)
    assert [part["status"] for part in made.grade()["a"]["parts"].values()] == ["awaiting", "right"]
