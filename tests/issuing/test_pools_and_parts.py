"""Pools of questions, and an instructor's own questions as further parts of another."""

from collections import Counter

import pytest

from autograde.blueprint.loader import read_blueprint
from autograde.errors import AutogradeError
from autograde.exam.store import open_store
from autograde.issuing.author import Author

from support.commands import lines, run

EXAM = """
[[question]]
id = "t"
tree = "[[3,12,8],[3,4,6],[14,5,2]]"
ask = { pruned = 2 }
[[question.part]]
id = "why"
kind = "written"
text = "Explain the first cutoff."
rubric = { "Names the bound" = 2 }
[[question.part]]
id = "facts"
kind = "true-false"
right = ["One.", "Two."]
wrong = ["Three.", "Four."]
pick = 2
points = 2
[[question.part]]
kind = "number"
text = "What is twice {{n}}?"
variables = { n = "10..99" }
answer = "2*n"

[[question]]
id = "p"
[[question.pool]]
id = "pruning"
kind = "alphabeta"
values = "1..5"
ask = { pruned = 3 }
[[question.pool]]
kind = "choice"
text = "Which is even?"
right = ["two"]
wrong = ["three", "five"]
points = 3
[[question.pool]]
kind = "minimax"
tree = "[[1,2],[3,4]]"
ask = { value = 3 }
"""
WRITTEN = 'kind = "written"\ntext = "Why?"\n'


def questions_at(made, position):
    with open_store(made.folder) as store:
        return [store.question(paper.number, position) for paper in store.papers()]


@pytest.fixture(scope="module")
def made(exam):
    return exam(EXAM, 12)


def test_further_parts_have_their_own_columns_and_draws(made):
    columns = [column for column in made.key["1"] if column.startswith("t.")]
    assert columns == ["t.pruned", "t.why", "t.facts-S1", "t.facts-S2", "t.part3"]
    numbers = set()
    for question in questions_at(made, 0):
        _, why, first, second, twice = question.posed.items
        assert why.label.startswith("Explain the first cutoff.")
        for statement in (first, second):
            is_true = statement.label.endswith(("One.", "Two."))
            assert question.key.accepted[statement.name] == ("true" if is_true else "false",)
        number = int(twice.label.removeprefix("What is twice ")[:2])
        assert question.key.accepted["part3"] == (str(2 * number),)
        assert all(len(each.answers) == 5 for each in question.key.predictions)
        numbers.add(number)
    assert len(numbers) > 6


def test_a_pool_is_dealt_evenly_and_everyone_can_earn_the_same(made):
    members = Counter(question.posed.member for question in questions_at(made, 1))
    assert members == {"pruning": 4, "2": 4, "3": 4}
    marks = made.grade(made.folder / "key.csv").values()
    assert {(line["score"], line["max"]) for line in marks} == {(8, 10)}
    assert made.review == []


def test_a_change_of_the_tie_rule_reaches_pools_and_keeps_further_parts(exam):
    made = exam(EXAM, 6)
    trees, pool = questions_at(made, 0), questions_at(made, 1)
    run("correct", "ties", made.folder, "keep", "--reason", "As taught")
    for old, new in zip(trees, questions_at(made, 0), strict=True):
        assert (old.key.accepted["pruned"], new.key.accepted["pruned"]) == (("L5 L6",), ("none",))
        assert new.posed.items[1:] == old.posed.items[1:]
        assert new.key.accepted | {"pruned": ("L5 L6",)} == old.key.accepted
        assert new.key.rubrics == old.key.rubrics
    for old, new in zip(pool, questions_at(made, 1), strict=True):
        assert (new == old) == (old.posed.member != "pruning")
        assert (new.tree, new.posed.member) == (old.tree, old.posed.member)


def test_the_audit_judges_each_member_of_a_pool(made):
    reports = {report["question"]: report for report in lines("audit", made.folder)}
    assert list(reports) == ["t", "p [2]", "p [3]", "p [pruning]"]
    assert reports["p [2]"]["warnings"] == []
    assert "same tree" in reports["p [3]"]["warnings"][0]


def test_a_pool_can_list_recipes():
    plan = read_blueprint('[[question]]\npool = ["unknown-function"]', "exam.toml")
    posed = Author(plan, plan.printing).sample(0).posed
    assert (posed.id, posed.kind, posed.member) == ("q1", "unknown", "unknown-function")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            f"[[question.pool]]\n{WRITTEN}points = 2\n[[question.pool]]\n{WRITTEN}points = 3",
            "equal points, but '1' is worth 2 and '2' is worth 3",
        ),
        (f"[[question.pool]]\n{WRITTEN}[[question.pool]]\n{WRITTEN}line = 3", "line 8 .*'lines'"),
        ('pool = ["unknown-function", "unknown-function"]', "in this pool twice"),
        ('pool = ["unknown-functon"]', "Did you mean 'unknown-function'"),
        ("pool = []", "from 1 to 100 entries"),
        ("pool = 3", r"\[\[question.pool\]\]"),
        ("[[question.pool]]\n[[question.pool.pool]]", "a pool cannot hold a pool"),
        ('[[question.part]]\nkind = "minimax"', "cannot be a further part"),
        ('[[question.part]]\ntext = "Why?"', "has no kind"),
        (f'[[question.part]]\nid = "value"\n{WRITTEN}', "taken for another column"),
        (f'[[question.part]]\nid = "N2"\n{WRITTEN}', "taken for another column"),
        (f'[[question.part]]\nid = "marks"\n{WRITTEN}', "taken for another column"),
        ('labels = ["A", "B", "b", "C"]', "line 2 .* two nodes have the name 'b'"),
        ('labels = ["A", "B"]', "Give 4 or 13 names"),
        ('labels = ["A", "N3", "B", "C"]', "the id of another node"),
        ('moves = ["2", "x", "y"]', "means move 2"),
        ('moves = ["up", "down"]', "the root has 3 moves"),
        ('branching = "2..3"\nlabels = ["A"]', "differ in shape"),
    ],
)
def test_a_fault_is_refused_with_its_place_and_remedy(keys, message):
    with pytest.raises(AutogradeError, match=message):
        plan = read_blueprint(f"[[question]]\n{keys}", "exam.toml")
        Author(plan, plan.printing)
