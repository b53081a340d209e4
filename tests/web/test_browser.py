"""The pages in real Chromium, with axe."""

import re
import time
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

import autograde
from autograde.exam.schedule import Schedule
from autograde.exam.store import open_store
from autograde.kinds import all_kinds

from support.browser import accessible, device
from support.commands import run, serving
from support.exams import given
from support.site import SECRET
from support.thread_server import serving_here

RECIPES = ("both-backups", "gate-statements-msq")
TREE_KINDS = [name for name, kind in all_kinds().items() if not kind.is_own]
EVERY_KIND = "".join(f'[[question]]\nkind = "{kind}"\n' for kind in TREE_KINDS)
EVERY_KIND += "".join(f'[[question]]\nrecipe = "{name}"\n' for name in RECIPES)
TREE = "[[[3,5],[6,9]],[[1,2],[0,-1]]]"
QUIZ = given(TREE, "nodes = 6, value = 1, move = 1, pruned = 2")

expect.set_options(timeout=15_000)


@pytest.fixture
def phone(browser):
    """A second device, which shares no storage with `page`."""
    yield from device(browser)


@pytest.fixture(scope="module")
def quiz(exam):
    made = exam(QUIZ, 10)
    with serving(made.folder) as (url, _):
        made.url, made.links = url, [link.url for link in autograde.links(made.folder, url)]
        yield made


def saved(page):
    expect(page.locator("#status")).to_have_text("Saved")


def cut_off(page):
    """Until sessionStorage is cleared. Playwright's routes can miss a request during a reload."""
    script = """{ const send = fetch;
        window.fetch = (...given) => sessionStorage.cut ? Promise.reject() : send(...given); }"""
    page.add_init_script(script)
    page.evaluate(f"() => {{ sessionStorage.cut = 1; {script} }}")


def look_again(page):
    # A page that has reloaded itself shows its text before its script listens.
    page.wait_for_load_state()
    page.evaluate("dispatchEvent(new Event('focus'))")


def submit(page):
    page.dblclick("#finish")
    page.click('[value="submit"]')
    expect(page.get_by_role("heading", name="Submitted")).to_be_visible()


def test_every_kind_can_be_answered_on_the_page(exam, page):
    made = exam(EVERY_KIND)
    with serving_here(made.folder) as url, open_store(made.folder) as store:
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
    expect(page.locator("#uncounted")).to_contain_text("1(b): “1”")
    expect(page.locator('[name="q.value"]')).to_have_value("5")


@pytest.mark.parametrize(("link", "clock_error"), [(6, -3600), (7, 3600)])
def test_the_later_entry_counts_whatever_the_clocks_say(quiz, page, phone, link, clock_error):
    phone.clock.install(time=time.time() + clock_error)
    page.goto(quiz.links[link])
    phone.goto(quiz.links[link])
    phone.context.set_offline(True)
    phone.fill('[name="q.value"]', "1")
    page.fill('[name="q.value"]', "5")
    page.get_by_label("Move 2").check()
    saved(page)
    phone.get_by_label("Move 1").check()
    phone.context.set_offline(False)
    saved(phone)
    look_again(page)
    for _ in range(2):
        for each in (page, phone):
            expect(each.get_by_label("Move 1")).to_be_checked()
            expect(each.locator('[name="q.value"]')).to_have_value("5")
            expect(each.locator("#uncounted strong")).to_have_text(["1(b): “1”", "1(c): “2”"])
            expect(each.locator("#told")).to_be_visible()
            each.reload()
    accessible(phone)
    phone.click("#acknowledge")
    expect(phone.locator("#told")).to_be_hidden()
    look_again(page)
    expect(page.locator("#told")).to_be_hidden()
    expect(page.get_by_text("Earlier entries that do not count (2)")).to_be_visible()


@pytest.mark.parametrize("script", ["paper", "saving", "question", "board"])
def test_the_fields_are_off_if_a_script_does_not_load(quiz, page, script):
    page.route(f"**/static/{script}.js", lambda route: route.abort())
    page.goto(quiz.links[8])
    expect(page.locator("#starting")).to_contain_text("takes no answers")
    expect(page.get_by_text("saved as you go")).to_be_hidden()
    expect(page.locator("#answers :is(input, button):enabled")).to_have_count(0)
    page.unroute_all()
    page.reload()
    expect(page.locator('[name="q.value"]')).to_be_enabled()
    expect(page.locator("#starting")).to_have_count(0)


def test_an_exercise_takes_no_answers_without_its_script(quiz, page):
    page.route("**/static/question.js", lambda route: route.abort())
    page.goto(f"{quiz.url}/practice/minimax-first/1")
    expect(page.locator("#starting")).to_contain_text("takes no answers")
    expect(page.get_by_text("Check my answers")).to_be_disabled()


def test_a_reload_while_offline_is_warned_against(quiz, page):
    page.goto(quiz.links[9])
    page.fill('[name="q.value"]', "5")
    page.click("h1")
    saved(page)
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_contain_text("Do not reload")
    expect(page.locator("#offline")).to_be_in_viewport()
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"


def test_a_second_device_follows_the_mark_and_the_attempts(exam, page, phone):
    made = exam(QUIZ)
    run("schedule", made.folder, "--attempts", 3, "--feedback", "submit")
    with serving_here(made.folder) as url:
        link = autograde.links(made.folder, url)[0].url
        phone.goto(link)
        submit(phone)
        page.clock.install()
        page.goto(link)
        expect(page.locator(".done")).to_contain_text(re.compile("0 of 10.*2 more", re.DOTALL))
        phone.dblclick("#again")
        phone.fill('[name="q.value"]', "5")
        submit(phone)
        # Nobody touches this device.
        page.clock.fast_forward(21_000)
        expect(page.locator(".done")).to_contain_text(re.compile("1 of 10.*1 more", re.DOTALL))
        page.goto(url)
        made.grade(made.file("student,q.move\na,1\n"))
        page.go_back()
        expect(page.locator(".total")).to_have_text("2 of 10")
        look_again(phone)
        expect(phone.locator(".total")).to_have_text("2 of 10")


def test_an_open_tab_does_not_open_the_solutions(exam, page):
    made = exam(QUIZ)
    with serving_here(made.folder) as url:
        page.goto(autograde.links(made.folder, url)[0].url)
        for is_asked in (False, True):
            expect(page.locator('[name="q.value"]')).to_be_enabled()
            run("schedule", made.folder, "--closes", "2020-01-01 09:00", "--feedback", "submit")
            look_again(page)
            expect(page.locator(".total")).to_be_visible()
            expect(page.get_by_text("Right answer")).to_have_count(0)
            if is_asked:
                page.get_by_text("Show the solutions").dblclick()
                expect(page.get_by_text("Right answer")).to_be_visible()
            run("schedule", made.folder, "--closes", "none")
            look_again(page)
        page.reload()
        expect(page.get_by_text("Right answer")).to_be_visible()


def test_answers_typed_while_the_server_is_held_up_past_the_close_all_count(exam, page):
    made = exam(QUIZ)
    with serving(made.folder) as (url, _), open_store(made.folder) as store:
        page.goto(autograde.links(made.folder, url)[0].url)
        with store.transaction():
            # More requests than a browser will have open at once.
            parts = ("N2", "N3", "N4", "N5", "N6", "N7", "value")
            for part, value in zip(parts, "52562X5", strict=True):
                with page.expect_request(lambda request: request.method == "POST"):
                    page.fill(f'[name="q.{part}"]', value)
            closes = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=2)
            store.sittings.set_schedule(Schedule(closes=closes.isoformat()))
            page.wait_for_timeout(2100)
        expect(page.get_by_text("This paper has closed")).to_be_visible()
        expect(page.locator("#uncounted li")).to_have_count(0)
    assert made.scores() == {"a": 7}


def test_two_windows_do_not_undo_each_other(quiz, page):
    page.goto(quiz.links[4])
    api = quiz.links[4].replace("/p/", "/api/p/")
    page.request.post(api, data={"answers": {"q.pruned": "L4", "q.N2": "5"}})
    page.locator('[data-cut="N7"]').click()
    expect(page.locator("#uncounted")).to_contain_text("What counts now: “L4 L7 L8”")
    expect(page.locator('[data-cut="L4"]')).to_be_checked()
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
    with serving_here(made.folder) as url:
        page.goto(autograde.links(made.folder, url)[0].url)
        run("schedule", made.folder, "--closes", "2020-01-01 09:00")
        page.fill('[name="q.value"]', "5")
        expect(page.locator("#uncounted")).to_contain_text("1(b): “5”")
        expect(page.locator('[name="q.value"]')).to_be_disabled()
        run("schedule", made.folder, "--closes", "none")
        look_again(page)
        saved(page)
        expect(page.locator("#told")).to_be_hidden()
        assert made.scores() == {"a": 1}


def test_a_click_does_not_erase_leaves_that_disagree_with_the_cuts(exam, page):
    made = exam(given(TREE, "cuts = 1, pruned = 1", "alphabeta-full"))
    with serving_here(made.folder) as url:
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
    expect(page.get_by_text("Nothing needs a person")).to_be_visible()


def test_handwriting_is_typed_in_by_keyboard_with_no_key_in_sight(exam, page):
    made = exam("scannable = true\n" + given("[[4137,9000],[-2,5]]", "nodes = 2", "minimax"))
    run("scan", made.folder, made.folder / "worksheets.pdf")
    with serving_here(made.folder) as url:
        page.goto(f"{url}/instructor")
        page.fill("#secret", SECRET)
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
    with serving_here() as url:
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
