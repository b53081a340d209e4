"""A fraction that a spreadsheet made into a day number goes to review, and no mark changes."""

import pytest

from autograde.grading.scoring import mark_question
from autograde.online.answers import unreadable

from support.commands import run
from support.exams import given, key_of, marked, variants

CHANCE = "[{1/2:2,1/2:3},1]"


def question(tree, ask="value = 1", kind="expectiminimax", more=""):
    return variants(f'kind = "{kind}"\ntree = "{tree}"\nask = {{ {ask} }}\n{more}', 1)[0]


@pytest.mark.parametrize("text", ["46144", "46144.0", "11871"])
def test_a_day_number_goes_to_review_and_the_web_says_so(text):
    asked = question(CHANCE)
    mark = marked(asked, "value", text)
    assert (mark.status, mark.score) == ("unreadable", 0)
    assert "day number" in mark.cause
    assert "day number" in unreadable({"q.value": text}, [asked.posed])["q.value"]


def test_a_number_that_could_be_honest_is_only_wrong():
    cubed = question("[{1/2:2,1/2:46},1]", "new-value = 1", "rescale", 'rescale = "cube"')
    counting = variants('kind = "shape"\nask = { count = 1 }', 1)[0]
    for asked, part, text in (
        (question(CHANCE), "value", "4614"),
        (question("[{1/2:2,1/2:90000},1]"), "value", "46144"),
        (cubed, "new-value", "46144"),
        (counting, "count", "46656"),
    ):
        mark = marked(asked, part, text)
        assert (mark.status, mark.cause) == ("wrong", "")
    assert unreadable({"q.new-value": key_of(cubed, "new-value")}, [cubed.posed]) == {}


@pytest.mark.parametrize("others", [{"value": "46144", "move": "2"}, {"N2": "4", "value": "4"}])
def test_follow_through_is_that_of_any_other_wrong_number(others):
    asked = question("[{1/2:2,1/2:3},{1/2:1,1/2:2}]", "nodes = 2, value = 1, move = 1")
    dated = {"N3": "46144", **others}
    plain = {part: text.replace("46144", "999") for part, text in dated.items()}
    found, expected = (mark_question(asked.posed, asked.key, sheet) for sheet in (dated, plain))
    assert [mark.score for mark in found.values()] == [mark.score for mark in expected.values()]


def test_a_day_number_that_was_accepted_keeps_its_mark(exam):
    built = exam(given(CHANCE, "value = 1", "expectiminimax"))
    assert built.scores(built.file("student,q.value\na,46144\n")) == {"a": 0}
    assert "day number" in built.review[0]["cause"]
    run("correct", "accept", built.folder, "q.value", "46144")
    assert (built.scores(), built.review) == ({"a": 1}, [])
