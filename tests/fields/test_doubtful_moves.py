"""A move that is read one way, but may have been meant in another, goes to review."""

import pytest

from support.exams import marked, variants


@pytest.mark.parametrize(
    ("typed", "doubt"),
    [("2", "part of the name of another"), ("Take 2 (3)", "its value"), ("Take 3", "")],
)
def test_a_number_beside_or_inside_a_name(typed, doubt):
    keys = 'kind = "minimax"\ntree = "[[3,12,8],[2,4,6],[14,5,2]]"\n'
    [question] = variants(keys + 'moves = ["Take 2", "Take 3", "Take 4"]', 1)
    mark = marked(question, "move", typed)
    assert mark.status == "wrong"
    assert doubt in mark.cause and bool(mark.cause) == bool(doubt)
