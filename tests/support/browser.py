"""A real browser, and the accessibility check."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from support.programs import program


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def device(browser, **options):
    yield from watched(browser.new_context(**options))


def watched(context, hosts=("127.0.0.1",)):
    """A page that fails the test on any script error, breach of the policy, or other host."""
    faults = []

    def is_allowed(url):
        return any(f"//{host}:" in url for host in hosts)

    context.set_default_timeout(15_000)
    # The first page waits for a worker of low priority to start, which is slow on a busy machine.
    context.set_default_navigation_timeout(60_000)
    page = context.pages[0] if context.pages else context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    page.on("request", lambda sent: is_allowed(sent.url) or faults.append(sent.url))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def page(browser):
    yield from device(browser)


def accessible(page):
    for width in (1200, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
    passes_axe(page)


def passes_axe(place):
    """Check a page or a frame, but not the frames inside it."""
    # To preload a shadow tree's sheets, axe would add inline styles, which the policy forbids.
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(place, options=options).response["violations"]
    assert [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ] == []
