"""Several questions on each student's one tree, held to the independent oracle."""

from collections import Counter
from fractions import Fraction

import pytest

from autograde.blueprint.loader import read_blueprint
from autograde.errors import AutogradeError
from autograde.exam.store import open_store
from autograde.issuing.author import Author

from support import oracle
from support.commands import run

THREE = """
[[question]]
id = "q1"
kind = "minimax"
branching = [3, 2, 2]
labels = "letters"
moves = ["Left", "Middle", "Right"]
traps = { high-leaf = "2/3" }
[[question]]
id = "q2"
kind = "alphabeta"
same-tree = "q1"
pruned = 4
traps = ["root-alpha"]
[[question]]
id = "q3"
kind = "alphabeta"
same-tree = "q2"
order = "rtl"
pruned = 2
[[question]]
id = "q4"
kind = "expectiminimax"
same-tree = "q1"
traps = ["chance-as-min"]
ask = { value = 1, move = 1 }
"""
FIRST = '[[question]]\nid = "a"\nkind = "minimax"\n'


def papers_of(made):
    with open_store(made.folder) as store:
        return [store.questions(paper.number) for paper in store.papers()]


def author_of(text):
    plan = read_blueprint(text, "exam.toml")
    return Author(plan, plan.printing)


def leaf_ids(numbers):
    return " ".join(f"L{number}" for number in sorted(numbers))


@pytest.fixture(scope="module")
def three(exam):
    return exam(THREE, 18)


def test_every_questions_constraints_hold_on_the_one_tree(three):
    best_moves, hidden = Counter(), 0
    for minimax, from_left, from_right, chance in papers_of(three):
        assert minimax.tree == from_left.tree == from_right.tree
        tree = oracle.read(minimax.tree)
        left, right = oracle.pruned(tree), oracle.pruned(tree, order="rtl")
        assert (len(left), len(right)) == (4, 2)
        assert from_left.key.accepted["pruned"] == (leaf_ids(left),)
        assert from_right.key.accepted["pruned"] == (leaf_ids(right),)
        means = [Fraction(sum(map(max, reply)), 2) for reply in tree]
        assert Fraction(chance.key.accepted["value"][0]) == max(means) != oracle.value(tree)
        assert chance.key.accepted["move"] == (str(means.index(max(means)) + 1),)
        assert chance.posed.figure.players == ("max", *["chance"] * 3, *["max"] * 6)
        [best] = oracle.best_moves(tree)
        best_moves[best] += 1
        hidden += max(oracle.leaves(tree)) not in oracle.leaves(tree[best - 1])
        for question in (from_left, chance):
            figure = question.posed.figure
            assert (figure.names[:2], figure.move_name(3)) == (("A", "B"), "Right")
    assert best_moves == {1: 6, 2: 6, 3: 6}
    assert hidden == 12


def test_a_repeated_tree_is_drawn_again_for_all_its_questions(exam):
    small = FIRST + 'branching = 2\ndepth = 2\nvalues = "1..4"\n'
    papers = papers_of(exam(small + '[[question]]\nsame-tree = "a"\nask = { value = 1 }', 20))
    assert len({first.tree for first, _ in papers}) == 20
    assert all(first.tree == second.tree for first, second in papers)


def test_a_late_student_and_a_change_of_the_tie_rule_keep_the_one_tree(exam):
    made = exam(FIRST + 'values = "1..4"\nlabels = "letters"\n[[question]]\nsame-tree = "a"')
    run("add", made.folder, "--roster", made.file("id,name\nc,Student C\n"))
    run("correct", "ties", made.folder, "keep", "--reason", "As taught")
    papers = papers_of(made)
    assert len(papers) == 3
    for minimax, pruning in papers:
        assert minimax.tree == pruning.tree
        kept = oracle.pruned(oracle.read(minimax.tree), ties="keep")
        assert pruning.key.accepted["pruned"] == (leaf_ids(kept) or "none",)
        assert pruning.posed.figure.labels == minimax.posed.figure.labels


def test_a_given_tree_is_shared_with_its_names():
    given = FIRST + 'tree = "[[3,12,8],[2,4,6],[14,5,2]]"\nlabels = ["R", "B", "C", "D"]\n'
    chance = author_of(given + '[[question]]\nkind = "expectiminimax"\nsame-tree = "a"').sample(1)
    assert chance.key.accepted["value"] == ("23/3",)
    assert chance.posed.figure.names[:5] == ("R", "B", "C", "D", "L1")


def test_ragged_trees_drawn_probabilities_and_vectors_are_shared():
    ragged = FIRST + 'branching = "2..3"\ndepth = "2..3"\n[[question]]\nkind = "expectiminimax"\n'
    drawn = 'same-tree = "a"\nprobabilities = "drawn"\ntraps = ["unweighted-chance"]'
    vectors = '[[question]]\nid = "a"\nkind = "maxn"\n[[question]]\nkind = "paranoid"\n'
    for text, turns in ((ragged + drawn, ("max",)), (vectors + 'same-tree = "a"', None)):
        author = author_of(text)
        for number in range(5):
            first, second = (oracle.read(author.sample(n, number).tree) for n in (0, 1))
            assert oracle.leaves(first) == oracle.leaves(second)
            if turns:
                key = author.sample(1, number).key.accepted["value"][0]
                assert Fraction(key) == oracle.value(second, turns)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('same-tree = "b"', "line 5 .* no earlier question has the id 'b'"),
        ('same-tree = "a"\ndepth = 3', "line 6 .* depth comes from a"),
        ('same-tree = "a"\nlabels = "letters"', "labels comes from a"),
        ('same-tree = "a"\nkind = "nim"', "nim makes its own cases"),
        ('same-tree = "a"\nkind = "maxn"', "players|payoffs"),
        ('same-tree = "a"\nprobabilities = "drawn"', "is for putting chance"),
        ('same-tree = "a"\nkind = "expectiminimax"\ntraps = ["unweighted-chance"]', '"drawn"'),
        (
            'same-tree = "a"\npruned = 4\n[[question]]\nsame-tree = "a"\npruned = 1',
            "found no tree that suits a, q2 and q3 together.* pruned = ",
        ),
    ],
)
def test_what_cannot_share_a_tree_is_refused(second, message):
    with pytest.raises(AutogradeError, match=message):
        author_of(f"{FIRST}[[question]]\n{second}")
