"""Steps for the tests that go through a whole task in Chromium."""

import os
from itertools import count
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browser import accessible, passes_axe

PATIENCE = 60_000


@pytest.fixture
def look(request):
    """With a folder for screenshots, save each step there at two widths, and check it with axe."""
    folder, numbers = os.environ.get("AUTOGRADE_SCREENSHOTS"), count(1)

    def save(page, step):
        if not folder:
            return
        page.wait_for_load_state()
        accessible(page)
        for frame in page.main_frame.child_frames:
            passes_axe(frame)
        name = f"{request.path.stem.removeprefix('test_')}-{next(numbers):02}-{step}"
        for width in (360, 1200):
            page.set_viewport_size({"width": width, "height": 800})
            page.evaluate("scrollTo(0, 0)")
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)

    return save


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name).first.click()
        page.wait_for_load_state()


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    page.wait_for_load_state()


def sees(place, text):
    expect(place.get_by_text(text).first).to_be_visible(timeout=PATIENCE)
