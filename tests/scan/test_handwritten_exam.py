"""A handwritten exam from the blueprint to the marks, with digits drawn as strokes."""

import json

from autograde.workflow.scan import type_in

from support.commands import lines, run
from support.exams import given
from support.pen import blank_sheet, saved

TREE = "[[[-13,-15],[6,9]],[[-21,-22],[0,-1]]]"
QUIZ = "scannable = true\nhandwriting = true\n" + given(TREE, "nodes = 6, value = 1")
# Worked out by hand: N5 is cut at 6, N3 is cut at -21, and N7 is never reached.
RIGHT = {"N2": "-13", "N3": "-21", "N4": "-13", "N5": "6", "N6": "-21", "N7": "X", "value": "-13"}


def statuses(made):
    parts = made.grade()["a"]["parts"]
    return {column.removeprefix("q."): part["status"] for column, part in parts.items()}


def test_right_answers_count_and_the_rest_wait_for_a_person(exam):
    made = exam(QUIZ, "id\na\n")
    run("print", made.folder, "--map", made.home / "map.jsonl")
    mapped = map(json.loads, (made.home / "map.jsonl").read_text().splitlines())
    boxes = {box["column"].removeprefix("q."): box for box in mapped}
    sheet = blank_sheet(made)
    for part, text in (RIGHT | {"N5": "30"}).items():
        sheet.write(boxes[part], text)
    sheet.scribble(boxes["value"])

    [page] = lines("scan", made.folder, saved(made, "page.png", sheet))
    all_right = dict.fromkeys(RIGHT, "right")
    assert page["to_type"] == page["to_check"] == 2 and page["accepted"]
    assert statuses(made) == all_right | {"N5": "awaiting", "value": "awaiting"}

    type_in(made.folder, {page["scan"]: {"q.N5": "30", "q.value": ""}})
    assert statuses(made) == all_right | {"N5": "wrong", "value": "blank"}
    assert made.scores() == {"a": 5} and made.review == []
