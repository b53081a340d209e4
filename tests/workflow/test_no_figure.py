"""A question with no figure passes through the jobs that follow the issuing of an exam."""

import sqlite3
from contextlib import closing

import pytest

import autograde
from autograde.demo.simulated_class import simulate_class
from autograde.exam.packing import pack
from autograde.exam.store import open_store

from support.commands import lines, refusal, rows, run
from support.exams import AIMA, given
from support.pdfs import words_of
from support.plain_questions import with_names, without_a_figure

ANSWERS = "student,q.count,q.faster,q.even\n1,16,A,A B\n2,8,B,A B\n"
STAND_IN = given(AIMA, "value = 1", kind="minimax")
ON_A_TREE = (
    '[[question]]\nid = "t"\nkind = "alphabeta"\ntree = "[[3,5],[3,1]]"\nask = { pruned = 4 }\n'
)


def with_q_replaced(made):
    """No shipped kind leaves the figure out, so the stored variants of `q` are swapped."""
    update = "UPDATE variants SET tree = ?, posed = ?, key = ?, explanation = ? WHERE position = 0"
    with closing(sqlite3.connect(made.folder / "exam.db")) as database, database:
        database.execute("DROP TRIGGER variants_no_update")
        database.execute(update, pack(without_a_figure()))
    with open_store(made.folder) as store, store.transaction():
        store.add_batch([f"{posed.id}.{part}" for posed in store.issued(1) for part in posed.parts])
    return made


@pytest.fixture
def marked(exam):
    made = with_q_replaced(exam(STAND_IN + ON_A_TREE, 2))
    assert made.scores(made.file(ANSWERS)) == {"1": 3, "2": 1}
    return made


def test_corrections(marked):
    run("correct", "accept", marked.folder, "q.count", 8)
    run("correct", "override", marked.folder, 2, "q.faster", 0.5, "--reason", "seen")
    run("correct", "drop", marked.folder, "q.even")
    assert marked.scores() == {"1": 2, "2": 1.5}


def test_the_tie_rule_leaves_alone_a_question_that_prunes_nothing(marked):
    [entry] = lines("correct", "ties", marked.folder, "keep", "--dry-run")
    assert entry["change"] == "Mark t under ties = keep"
    assert {row["column"] for row in entry["keys"]} == {"t.pruned"}
    assert "no 'q' here" in refusal("correct", "ties", marked.folder, "keep", "--question", "q")


def test_the_keys_are_written_again_under_a_new_tie_rule(marked):
    run("correct", "ties", marked.folder, "keep")
    key = rows(marked.folder / "key.csv")[0]
    assert (key["q.count"], key["t.pruned"]) == ("16", "none")


def test_feedback(marked):
    run("feedback", marked.folder)
    assert "A tree has branching 2 and depth 4." in words_of(marked.folder / "feedback/2.pdf")


def test_the_report(marked):
    run("report", marked.folder)
    assert "q.faster" in (marked.folder / "report.html").read_text(encoding="utf-8")


def test_the_audit(marked):
    assert [found["question"] for found in lines("audit", marked.folder, "--jobs", 1)] == ["q", "t"]


def test_a_simulated_class_gets_it_right_and_wrong(exam):
    made = with_q_replaced(exam(STAND_IN, 30))
    simulate_class(made.folder, made.home / "class.csv", "seed")
    scores = made.scores(made.home / "class.csv", "--strict").values()
    assert min(scores) < max(scores) == 3


def previewed(question, monkeypatch):
    recipe = autograde.recipes()[0]
    monkeypatch.setattr("autograde.workflow.bank.preview", lambda *_, **__: (recipe, question))
    return run("bank", recipe.name).stdout


def test_a_preview_goes_from_the_text_to_the_items(monkeypatch):
    shown = previewed(without_a_figure(), monkeypatch)
    assert "depth 4.\n\nHow many leaves has it?\n  count: 16\n" in shown


def test_a_preview_calls_nodes_by_their_names(monkeypatch):
    shown = previewed(with_names(), monkeypatch)
    assert "B: 3" in shown
    assert "pruned: i j" in shown
