"""What one question on a shared tree states about it holds whichever question leads the draw."""

import pytest

from autograde.blueprint.loader import read_blueprint
from autograde.issuing.author import Author

from support import oracle


def trees_of(*questions):
    """Return the trees of a few papers, on which each question has the tree of the one before."""
    tables = [questions[0]]
    tables += [f'same-tree = "q{n}"\n{keys}' for n, keys in enumerate(questions[1:], 1)]
    plan = read_blueprint("".join(f"[[question]]\n{table}\n" for table in tables), "exam.toml")
    author = Author(plan, plan.printing)
    return [[author.sample(n, paper).tree for n in range(len(tables))] for paper in range(6)]


@pytest.mark.parametrize(
    "questions",
    [
        ('kind = "paranoid"', 'kind = "maxn"\nmax-sum = 10'),
        ('kind = "maxn"\nmax-sum = 10', 'kind = "paranoid"\npruned = 2'),
        ('kind = "maxn"\nmax-sum = 12\nvalues = "0..9"\npruned = 1', 'kind = "maxn"\nmax-sum = 10'),
    ],
)
def test_no_leaf_breaks_any_questions_max_sum(questions):
    for first, second in trees_of(*questions):
        assert first == second
        assert max(map(sum, oracle.leaves(oracle.read(first)))) <= 10


def test_questions_with_drawn_probabilities_get_the_same_ones():
    drawn = 'kind = "expectiminimax"\nprobabilities = "drawn"'
    assert all(second == third for _, second, third in trees_of('kind = "minimax"', drawn, drawn))
