"""An instructor's own questions on a scannable sheet, filled in by their printed words."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from autograde.exam.store import open_store
from autograde.printing.scan_pictures import written_cutting
from autograde.responses.scan_stack import Stack

from support.commands import lines, run
from support.pen import blank_sheet, saved

QUIZ = """scannable = true
markup = "markdown"
[print]
duplex = false
[[question]]
id = "one"
kind = "choice"
text = "Which is even?"
right = ["two"]
wrong = ["one", "$\\\\frac{1}{2}$", "three"]
[[question]]
id = "many"
kind = "choice"
text = "Which are square?"
right = ["four", "nine"]
wrong = ["five", "seven, which has so long a text that each option needs a line of its own"]
[[question]]
id = "facts"
kind = "true-false"
right = ["Sound"]
wrong = ["Unsound"]
points = 2
[[question]]
id = "sum"
kind = "number"
text = "Add 40 and 2."
answer = "42"
[[question]]
id = "why"
kind = "written"
text = "Explain"
lines = 5
points = 3
"""


def level_with(sheet, word):
    """The rings on the line of a word, from the left, and the word's own place across."""
    [(x, y)] = [(x, y) for text, x, y in sheet.words if text == word]
    return sorted(ring for ring in sheet.rings if abs(ring[1] - y) < 5), x


def before(sheet, word):
    rings, x = level_with(sheet, word)
    return [ring for ring in rings if ring[0] < x][-1]


def answered(made, number):
    sheet = blank_sheet(made, number)
    sheet.fill(*(before(sheet, word) for word in ("two", "four", "nine")))
    (true, _), _ = level_with(sheet, "Sound")
    (_, false), _ = level_with(sheet, "Unsound")
    return sheet.fill(true, false, sheet.cell(1, "4"), sheet.cell(2, "2"))


@pytest.fixture(scope="module")
def scanned(exam):
    """Student A writes in the box and on under it. Student B leaves it empty."""
    made = exam(QUIZ)
    first, second = answered(made, 1), answered(made, 2)
    [(_, top)] = [(x, y) for text, x, y in first.words if text == "Explain"]
    first.stroke((100, top + 60), (0, 0), (200, 6))
    first.stroke((560, top + 165), (0, 0), (15, 0), grey=0)
    pages = (sheet.image.rotate(1.5, fillcolor=255) for sheet in (first, second))
    return made, lines("scan", made.folder, saved(made, "s.pdf", *pages))


def test_every_bubble_is_read_and_a_written_answer_waits_for_marking(scanned):
    made, pages = scanned
    assert [(page["status"], page["to_type"]) for page in pages] == [("read", 0)] * 2
    for marks in made.grade().values():
        statuses = {column: part["status"] for column, part in marks["parts"].items()}
        assert statuses.pop("why.answer") == "awaiting"
        assert list(statuses.values()) == ["right"] * 5
    assert "type" not in str(made.review)
    run("feedback", made.folder, "--scans")


def test_a_written_answer_is_cut_out_with_what_strays_from_its_box(scanned):
    made, _ = scanned
    with open_store(made.folder) as store:
        stack = Stack(store, store.papers())
    [written], [empty] = (stack.pages_of(student, "why.answer") for student in "ab")
    assert (written.scan.written, empty.scan.written) == (["why.answer"], [])

    def ink_in_margin(page):
        cutting = np.asarray(Image.open(BytesIO(written_cutting(made.folder, page, "why.answer"))))
        return (cutting[-100:, 2 * 558 :] < 128).sum()

    assert ink_in_margin(written) > 20
    assert ink_in_margin(empty) == 0


def test_an_unfilled_answer_is_not_looked_for_on_a_tree(exam):
    made = exam(QUIZ)
    sheet = blank_sheet(made, 1)
    run("scan", made.folder, saved(made, "s.pdf", sheet.fill(before(sheet, "two")).image))
    made.grade()
    causes = [row["cause"] for row in made.review if "no bubble" in row["cause"]]
    assert len(causes) == 4 and not any("tree" in cause for cause in causes)
