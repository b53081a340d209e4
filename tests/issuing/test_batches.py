"""A variant that is made in a batch is the one that its paper would get alone."""

import pytest

from autograde.blueprint.loader import read_blueprint
from autograde.exam.records import Paper
from autograde.issuing.author import Author, SeenVariants
from autograde.parallel import BATCH, batches

SAME_TREE = """
[[question]]
id = "q1"
kind = "minimax"
[[question]]
id = "q2"
kind = "alphabeta"
same-tree = "q1"
"""
POOL_AND_PART = """
[[question]]
id = "q1"
kind = "minimax"
[[question.part]]
id = "why"
kind = "written"
text = "Why?"
[[question]]
pool = [{ kind = "minimax", ask = { value = 1 } }, { kind = "alphabeta", ask = { value = 1 } }]
"""
# In large print, some of these shapes are too wide for the page and are drawn again.
RANDOM_SHAPE = """
[print]
large-print = true
[[question]]
kind = "minimax"
branching = "2..6"
depth = 3
"""


@pytest.mark.parametrize(
    "blueprint", [SAME_TREE, POOL_AND_PART, RANDOM_SHAPE], ids=["same tree", "pool", "shape"]
)
def test_a_batch_changes_no_variant(blueprint):
    plan = read_blueprint(blueprint, "exam.toml")
    author = Author(plan, plan.printing)
    papers = [Paper(number, "", str(number), "", (), True) for number in range(1, 9)]
    for first in author.groups:
        alone = [author.variants(first, "s", paper, SeenVariants()) for paper in papers]
        assert author.first_variants(first, "s", papers) == alone


def test_batches_keep_the_order_and_take_no_more_than_they_yield():
    numbers = iter(range(2 * BATCH + 1))
    in_batches = batches(numbers)
    assert next(in_batches) == list(range(BATCH))
    assert next(numbers) == BATCH
    assert list(in_batches) == [list(range(BATCH + 1, 2 * BATCH + 1))]
