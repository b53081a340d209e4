import pytest

from autograde.exam.store import open_store

from support.exams import AIMA, given


@pytest.fixture
def store(exam):
    """A new exam's store. The key is a value of 3, move 1, and L5 and L6 pruned."""
    made = exam(given(AIMA, "value = 2, move = 1, pruned = 1"))
    with open_store(made.folder) as opened, opened.transaction():
        yield opened
