"""Remake docs/images/studio.png with Chromium. Run it after a change to how the editor looks."""

import json
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from autograde.course.drafts import new_draft
from autograde.course.store import start_course

PICTURE = Path(__file__).parent / "images" / "studio.png"
DRAFT = """title = "Midterm: game trees"
[[question]]
kind = "minimax"
branching = 3
depth = 2
[[question]]
kind = "alphabeta"
branching = 2
depth = 3
pruned = "2..3"
[[question]]
kind = "written"
title = "Why prune?"
text = "Why can a pruned leaf not change the root's value?"
points = 3
"""


def photograph_editor(sign_in: str) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1680, "height": 960}, device_scale_factor=5 / 6)
        page.goto(sign_in)
        page.get_by_role("link", name="Course settings").click()
        page.get_by_label("The course's name").fill("Artificial Intelligence")
        page.get_by_role("button", name="Save the settings").click()
        page.get_by_role("link", name="Exams").click()
        page.get_by_role("link", name="Midterm").first.click()
        page.get_by_role("link", name="Alpha").click()
        page.wait_for_selector("#preview-page .board")
        page.wait_for_load_state("networkidle")
        return page.screenshot()


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        start_course(folder)
        new_draft(folder, DRAFT, "midterm")
        command = [sys.executable, "-m", "autograde", "studio", scratch]
        command += ["--no-browser", "--port", "0", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as studio:
            assert studio.stdout
            try:
                picture = photograph_editor(json.loads(studio.stdout.readline())["sign_in"])
            finally:
                studio.terminate()
    in_few_colours = Image.open(BytesIO(picture)).convert("RGB").quantize()
    in_few_colours.save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
