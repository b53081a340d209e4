"""The preset `final`, from a roster to paper, to marks given by hand, to feedback."""

import csv
import re
from fractions import Fraction

from autograde.exam.store import open_store

from support import oracle
from support.commands import lines, rows, run
from support.pdfs import text_of, words_of

FALSE_STATEMENTS = ("communicate", "never changes", "guarantees", "every node")
# The least leaves that alpha-beta reads, by branching and depth (Knuth and Moore, 1975).
FEWEST = {3: (11, 17, 35), 4: (19, 31, 79), 5: (29, 49, 149), 6: (41, 71, 251)}


def worked_by_a_student(questions):
    """The right answers, from the oracle and the printed wording, with nodes and moves by name."""
    minimax, _, _, choice, statements, number, _ = (question.posed for question in questions)
    tree, names = oracle.read(questions[0].tree), minimax.figure.names
    replies = [leaves for move in tree for leaves in move]
    inner = [*(min(map(max, move)) for move in tree), *map(max, replies)]
    answers = {f"q1.N{node}": value for node, value in enumerate(inner, 2)}
    [best] = oracle.best_moves(tree)
    answers["q1.value"] = oracle.value(tree)
    answers["q1.move"] = ("left", "middle", "right")[best - 1]
    answers["q2.pruned"] = ", ".join(names[len(inner) + leaf] for leaf in oracle.pruned(tree))
    answers["q2.why"] = "MAX has better already,\nso it never goes there."
    answers["q3.value"] = f"{float(max(Fraction(sum(map(max, move)), 3) for move in tree)):.2f}"
    answers["q4.answer"] = "ABCD"[["root player" in o for o in choice.items[0].options].index(True)]
    for item in statements.items:
        is_false = any(words in item.label for words in FALSE_STATEMENTS)
        answers[f"q5.{item.name}"] = "F" if is_false else "T"
    branching, depth = map(int, re.findall(r"= (\d)", number.texts[0]))
    read = FEWEST[branching][depth - 3]
    answers["q6.answer"] = branching**depth - read if "prune?" in number.texts[0] else read
    return answers


def test_a_whole_exam(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_text("id,name\n1,Student A\n2,Student B\n3,Student C\n")
    run("init", "--preset", "final")
    run("build", "exam.toml", "--roster", "roster.csv", "--out", "exam", "--seed", "s")
    assert len(text_of("exam/worksheets.pdf")) == 3 * 4
    printed = words_of("exam/worksheets.pdf")
    assert printed.count("Example University") == printed.count("Signature") == 3
    for secret in ("Names the bound", "That is what max-n does", "X must take"):
        assert secret not in printed

    with open_store(tmp_path / "exam") as store:
        sheets = [
            {"student": paper.student, **worked_by_a_student(store.questions(paper.number))}
            for paper in store.papers()
        ]
    with (tmp_path / "answers.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, sheets[0])
        table.writeheader()
        table.writerows(sheets)
    for marks in lines("grade", "exam", "answers.csv"):
        awaiting = [name for name, part in marks["parts"].items() if part["status"] != "right"]
        assert (marks["score"], marks["max"], awaiting) == (23, 30, ["q2.why", "q7.answer"])

    (tmp_path / "marks.csv").write_text(
        "student,q2.why.marks,q7.marks,q7.comment,bonus,penalty\n"
        "1,3,4,,1,\n2,2,1.5,Look one move further.,,10%\n3,3,,,,\n"
    )
    assert [marks["score"] for marks in lines("grade", "exam", "marks.csv")] == [31, 23.5, 26]
    assert [row["awaiting marking"] for row in rows("exam/grades.csv")] == ["", "", "q7.answer"]
    run("feedback", "exam")
    second = words_of("exam/feedback/2.pdf")
    for shown in ("23.5 of 30", "Look one move further.", "never goes there", "penalty of 3"):
        assert shown in second
    assert "26 of 30 so far" in words_of("exam/feedback/3.pdf")

    run("correct", "undo", "exam")
    assert [row["score"] for row in rows("exam/grades.csv")] == ["23"] * 3
