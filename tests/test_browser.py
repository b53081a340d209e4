"""The pages in real Chromium, with axe."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import given, program, run, serving
from playwright.sync_api import expect, sync_playwright

import autograde
from autograde.exam.store import open_store
from autograde.kinds import all_kinds

RECIPES = ("both-backups", "gate-statements-msq")
EVERY_KIND = "".join(f'[[question]]\nkind = "{kind}"\n' for kind in all_kinds())
EVERY_KIND += "".join(f'[[question]]\nrecipe = "{name}"\n' for name in RECIPES)
TREE = "[[[3,5],[6,9]],[[1,2],[0,-1]]]"
QUIZ = given(TREE, "nodes = 6, value = 1, move = 1, pruned = 2")


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """It fails the test on any script error, breach of the policy, or request to another host."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(15_000)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def quiz(exam):
    made = exam(QUIZ, 6)
    with serving(made.folder) as (url, _):
        made.url, made.links = url, [link.url for link in autograde.links(made.folder, url)]
        yield made


def saved(page):
    expect(page.locator("#status")).to_have_text("Saved", timeout=15_000)


def cut_off(page):
    """Until sessionStorage is cleared. Playwright's routes can miss a request during a reload."""
    script = """{ const send = fetch;
        window.fetch = (...given) => sessionStorage.cut ? Promise.reject() : send(...given); }"""
    page.add_init_script(script)
    page.evaluate(f"() => {{ sessionStorage.cut = 1; {script} }}")


def accessible(page):
    for width in (1200, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
    found = Axe().run(page).response["violations"]
    assert [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ] == []


def test_every_kind_can_be_answered_on_the_page(exam, page):
    made = exam(EVERY_KIND)
    with serving(made.folder) as (url, _), open_store(made.folder) as store:
        page.goto(autograde.links(made.folder, url)[0].url)
        accessible(page)
        page.set_viewport_size({"width": 1200, "height": 800})
        for question in store.questions(1):
            section = page.locator(f'[data-question="{question.posed.id}"]')
            for part, (text, *_) in question.key.accepted.items():
                control = section.locator(f'[name="{question.posed.id}.{part}"]')
                if part in ("pruned", "cuts") and text != "none":
                    for label in text.split():
                        section.locator(f'[data-cut="{label}"]').check()
                elif part == "leaves":
                    for leaf, value in enumerate(text.split(", "), 1):
                        section.get_by_label(f"Value of L{leaf}", exact=True).fill(value)
                elif control.first.get_attribute("type") == "text":
                    control.fill(text)
                else:
                    for value in text.split():
                        control.and_(page.locator(f'[value="{value}"]')).check()
        page.click("#finish")
        expect(page.locator("#summary")).to_have_text("Every part has an answer that can be read.")
        run("schedule", made.folder, "--feedback", "submit")
        page.click('[value="submit"]')
        line = made.grade()["a"]
        assert line["score"] == line["max"]
        expect(page.locator(".total")).to_have_text(f"{line['max']} of {line['max']}")
        accessible(page)


def test_a_paper_by_keyboard_alone(quiz, page):
    page.goto(quiz.links[0])
    presses = {
        "Value of N1": "5",
        "Value of N2": "5",
        "Value of N3": "2",
        "Value of N4": "5",
        "Value of N5": "6",
    }
    presses |= {
        "Value of N6": "2",
        "Value of N7": "X",
        "q.move": " ",
        "Cut the edge from N3 to N7": " ",
    }
    presses["Cut the edge from N5 to L4"] = " "
    for _ in range(60):
        page.keyboard.press("Tab")
        name = page.evaluate("(e => e.ariaLabel || e.name || e.id)(document.activeElement)")
        if name == "finish":
            break
        page.keyboard.type(presses.get(name, ""))
    page.keyboard.press("Enter")
    expect(page.locator("#confirm")).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Submitted")).to_be_visible()
    expect(page.locator('[name="q.pruned"]')).to_have_value("L4 L7 L8")
    assert quiz.scores()["1"] == 10


def test_a_dropped_connection_and_a_reload_lose_nothing(quiz, page):
    page.goto(quiz.links[1])
    page.fill('[name="q.N2"]', "5")
    saved(page)
    cut_off(page)
    page.fill('[name="q.N3"]', "2")
    page.locator('[data-edge="N7"] .hit').click(position={"x": 8, "y": 8})
    page.get_by_label("Move 1").check()
    expect(page.locator("#status")).to_have_text("Not saved: retrying")
    page.reload()
    expect(page.locator('[name="q.N3"]')).to_have_value("2")
    expect(page.locator('[data-cut="N7"]')).to_be_checked()
    assert quiz.scores()["2"] == 1
    page.evaluate("sessionStorage.clear()")
    saved(page)
    assert quiz.scores()["2"] == pytest.approx(3 + 4 / 3)


def test_an_answer_left_in_one_browser_does_not_replace_a_later_one(quiz, page):
    page.goto(quiz.links[2])
    cut_off(page)
    page.fill('[name="q.value"]', "1")
    expect(page.locator("#status")).to_have_text("Not saved: retrying")
    page.request.post(quiz.links[2].replace("/p/", "/api/p/"), data={"answers": {"q.value": "5"}})
    page.reload()
    page.evaluate("sessionStorage.clear()")
    expect(page.locator("#elsewhere")).to_contain_text("To have “1”, enter it", timeout=15_000)
    expect(page.locator('[name="q.value"]')).to_have_value("5")
    page.reload()
    saved(page)
    expect(page.locator("#elsewhere")).to_be_hidden()


def test_two_windows_do_not_undo_each_other(quiz, page):
    page.goto(quiz.links[4])
    api = quiz.links[4].replace("/p/", "/api/p/")
    page.request.post(api, data={"answers": {"q.pruned": "L4", "q.N2": "5"}})
    page.locator('[data-cut="N7"]').click()
    expect(page.locator("#elsewhere")).to_contain_text("1(d) is “L4”, which was saved from another")
    page.locator('[data-cut="N7"]').click()
    page.click("#finish")
    expect(page.locator('[name="q.N2"]')).to_have_value("5")
    assert page.request.get(api).json()["answers"] == {"q.pruned": "L4 L7 L8", "q.N2": "5"}


def test_the_tree_leaves_alone_a_spelling_that_only_the_server_reads(quiz, page):
    page.goto(quiz.links[5])
    page.fill('[name="q.pruned"]', "4, L7-L8")
    page.locator('[data-edge="N7"] .hit').click(position={"x": 8, "y": 8})
    expect(page.get_by_text("is read as you typed it")).to_be_visible()
    saved(page)
    assert quiz.scores()["6"] == 2
    page.fill('[name="q.pruned"]', "L4")
    page.locator('[data-cut="N7"]').check()
    expect(page.locator('[name="q.pruned"]')).to_have_value("L4 L7 L8")


def test_what_is_typed_after_the_close_is_listed(exam, page):
    made = exam(QUIZ)
    with serving(made.folder) as (url, _):
        page.goto(autograde.links(made.folder, url)[0].url)
        run("schedule", made.folder, "--closes", "2020-01-01 09:00")
        page.fill('[name="q.value"]', "5")
        expect(page.locator("#problem")).to_contain_text("instructor. 1(b) “5”", timeout=15_000)
        expect(page.locator('[name="q.value"]')).to_be_disabled()
        run("schedule", made.folder, "--closes", "none")
        page.evaluate("dispatchEvent(new Event('focus'))")
        saved(page)
        assert made.scores() == {"a": 1}


def test_a_click_does_not_erase_leaves_that_disagree_with_the_cuts(exam, page):
    made = exam(given(TREE, "cuts = 1, pruned = 1", "alphabeta-full"))
    with serving(made.folder) as (url, _):
        page.goto(autograde.links(made.folder, url)[0].url)
        page.fill('[name="q.pruned"]', "L4 L7 L8")
        page.fill('[name="q.cuts"]', "N7")
        expect(page.locator('[data-cut="L2"]')).to_be_disabled()
        page.fill('[name="q.cuts"]', "")
        page.locator('[data-cut="L2"]').check()
        expect(page.locator('[name="q.pruned"]')).to_have_value("L2 L4 L7 L8")
        expect(page.locator('[name="q.cuts"]')).to_have_value("N7 L2 L4")


def test_an_unreadable_entry_is_pointed_out_and_a_wrong_one_is_not(quiz, page):
    page.goto(quiz.links[3])
    page.fill('[name="q.N2"]', "99")
    page.fill('[name="q.N3"]', "about two")
    page.click("#finish")
    expect(page.locator("#summary")).to_contain_text("cannot be read as they stand: 1(a) N3.")
    expect(page.locator('[aria-invalid="true"]')).to_have_attribute("name", "q.N3")
    accessible(page)


def test_the_instructors_pages(quiz, page):
    page.request.post(
        quiz.links[3].replace("/p/", "/api/p/"), data={"answers": {"q.N3": "about two"}}
    )
    page.goto(f"{quiz.url}/instructor")
    accessible(page)
    page.fill("#secret", (quiz.folder / "instructor-secret").read_text())
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Save the schedule").click()
    expect(page.get_by_role("status")).to_have_text("The schedule is saved.")
    for path in ("", "/paper?student=4", "/report", "/review"):
        page.goto(f"{quiz.url}/instructor{path}")
        accessible(page)
    page.get_by_text("Override").click()
    page.get_by_label("Points").fill("1")
    page.get_by_label("Reason").fill("It is 2.")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing needs a person.")).to_be_visible()


def test_handwriting_is_typed_in_by_keyboard_with_no_key_in_sight(exam, page):
    made = exam("scannable = true\n" + given("[[4137,9000],[-2,5]]", "nodes = 2", "minimax"))
    run("scan", made.folder, made.folder / "worksheets.pdf")
    with serving(made.folder) as (url, _):
        page.goto(f"{url}/instructor")
        page.fill("#secret", (made.folder / "instructor-secret").read_text())
        page.keyboard.press("Enter")
        page.wait_for_url(f"{url}/instructor")
        for path in ("", "/1", "/typing"):
            page.goto(f"{url}/instructor/scans{path}")
            accessible(page)
            assert "4137" not in page.content()
        assert page.evaluate("[...document.images].map(i => i.naturalWidth > 50)") == [True] * 4
        page.reload()
        page.keyboard.type("4137")
        page.get_by_text("Save, and go on").click()
        expect(page.locator('[name="1:q.N3"]')).to_be_focused()
        page.keyboard.type("-2\n\nminus 2?\n")
        expect(page.get_by_text("cannot be read as answers")).to_be_visible()
        expect(page.locator('[name="3:q.N3"]')).to_be_focused()
        page.keyboard.press("Control+A")
        page.keyboard.type("-2\n")
        expect(page.get_by_text("Nothing is waiting.")).to_be_visible()
    assert made.scores() == {"a": 2, "b": 1}


def test_practice_and_the_stepper(page):
    with serving() as (url, _):
        for path in ("/", "/nowhere", "/practice"):
            page.goto(url + path)
            accessible(page)
        page.get_by_label("Hard: Pruning").click()
        accessible(page)
        page.fill('[name="q.value"]', "no idea")
        page.get_by_text("Nothing is cut").click()
        page.get_by_text("Check my answers").click()
        expect(page.locator('[name="q.pruned"]')).to_have_value("none")
        page.fill('[name="q.value"]', "0")
        page.get_by_text("Check my answers").click()
        expect(page.locator("h1")).to_contain_text("Not all right")
        accessible(page)
        page.get_by_text("Step through it").click()
        page.fill("#tree", "[[3,5],[2,9]]")
        page.get_by_text("Load it").click()
        expect(page.locator("[data-edge]")).to_have_count(6)
        for _ in range(9):
            page.click("#forward")
        expect(page.locator("#said")).to_contain_text(
            "Cutoff at N3: 2 ≤ α = 3, so skip L4. MAX can already get 3"
        )
        expect(page.locator("#path tr").last).to_have_text("N3322")
        expect(page.locator('[data-edge="L4"]')).to_have_class(re.compile("cut"))
        accessible(page)
        page.click("#back")
        expect(page.locator(".cut")).to_have_count(0)
