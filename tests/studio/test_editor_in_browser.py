from playwright.sync_api import expect

from autograde.course.editing.toml_values import parsed

from support.browser import accessible
from support.editor import Editor

EXAM = """\
[[question]]
branching = 2
depth = 4

[[question]]
kind = "choice"
text = "Which?"
right = ["A"]
"""


def test_typing_is_saved_checked_and_survives_a_dropped_connection(studio, page):
    editor = Editor(studio, EXAM)
    status = page.locator("#status")
    with studio.in_browser(page) as url:
        page.goto(url + editor.path)
        page.get_by_label("Leaves pruned").fill("15")
        expect(page.locator("#f-pruned-fault")).to_contain_text("0 to 9 leaves", timeout=15_000)
        expect(page.locator("#o-question-0-flag")).to_have_text("Needs mending")
        expect(page.get_by_label("Leaves pruned")).to_be_focused()
        accessible(page)

        # A button waits for what was just typed.
        page.get_by_label("Leaves pruned").fill("5")
        page.get_by_role("button", name="Move down").click()
        expect(page.get_by_role("button", name="Move up")).to_be_focused(timeout=15_000)
        assert parsed(editor.text)["question"][1]["pruned"] == 5

        page.get_by_role("link", name="Which?").click()
        page.wait_for_selector("#status.saved")
        page.route("**/save?*", lambda route: route.abort())
        page.locator("[name='wrong:0:0']").fill("B")
        page.locator("[name='wrong:1:0']").fill("C")
        expect(status).to_contain_text("No connection", timeout=15_000)
        assert "wrong" not in editor.text
        page.unroute("**/save?*")
        page.reload()
        expect(page.locator("[name='wrong:1:0']")).to_have_value("C", timeout=15_000)
        assert parsed(editor.text)["question"][0]["wrong"] == ["B", "C"]

        page.wait_for_selector("#status.saved")
        editor.open().type({"text": "Theirs"}).autosave()
        page.get_by_label("Text", exact=True).fill("Mine")
        page.get_by_role("button", name="Keep mine").click()
        page.wait_for_selector("#status.saved")
        assert parsed(editor.text)["question"][0]["text"] == "Mine"
        assert page.evaluate("Object.keys(localStorage).filter(k => k.startsWith('draft-'))") == []
