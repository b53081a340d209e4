"""The box "None", ticked beside others, earns nothing: in any order, and wherever it is marked."""

import csv
import shutil
from itertools import permutations

import pytest

from support import lms
from support.commands import lines, rows
from support.exams import given
from support.paths import DATA
from support.quiz_reports import ROSTER, exported, moodle_report

TREE = "[[5,6],[1,2,3]]"
QUESTIONS = {
    "leaves": given(TREE, "pruned = 2"),
    "no leaves": given("[[1,2],[3,4]]", "pruned = 2"),
    "edges": given(TREE, "cuts = 2", "alphabeta-full"),
    "options": '[[question]]\nrecipe = "gate-statements-msq"\n',
}


def ticks_with_none(gap):
    """The right boxes and "None"; or, where that is the right one, it and another."""
    return [*gap.rights, next(iter(gap.shares)) if gap.rights == ["None"] else "None"]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("name", ["moodle", "gift", "qti21"])
def test_the_systems_give_nothing(exam, name, question):
    [[entry]] = exported(exam(QUESTIONS[question], 1), name)
    [gap] = entry.gaps
    assert (gap.score(gap.rights), gap.score(ticks_with_none(gap))) == (1, 0)
    assert "“None” with any other tick earns nothing." in entry.text


@pytest.mark.parametrize("question", QUESTIONS)
def test_grade_gives_nothing_in_any_order_and_asks_for_no_review(exam, question):
    made = exam(QUESTIONS[question], ROSTER)
    [[entry, *_]] = exported(made, "gift")
    [gap] = entry.gaps
    for ticks, status in ((gap.rights, "right"), (ticks_with_none(gap), "wrong")):
        for order in list(permutations(ticks))[::-1][:6]:
            report = moodle_report([("s1@example.edu", "2026-03-02", [(entry, [order])])])
            [part] = made.grade(made.file(report), "--dry-run", "--strict")["001"]["parts"].values()
            assert (part["status"], part["score"] > 0) == (status, status == "right")


def test_a_typed_answer_follows_the_same_rule(exam):
    made = exam(QUESTIONS["leaves"])
    assert "any other tick" in made.mark(pruned="none, L4 L5")["pruned"]["remark"]
    assert made.mark(pruned="L4 L5 and none of the rest")["pruned"]["status"] == "unreadable"


@pytest.mark.parametrize("name", ["canvas", "prairielearn"])
def test_a_system_with_a_rule_of_its_own_is_named(exam, name):
    made = exam(QUESTIONS["leaves"], 1)
    [line] = lines("export", made.folder, "--format", name, "--out", made.home / "out")
    assert any("“None” beside right ticks" in notice for notice in line["notices"])
    assert "Tick “None” only on its own." in next(lms.READERS[name](made.home / "out")).text


def test_moodles_own_report_of_a_gift_quiz(tmp_path):
    shutil.copy(DATA / "moodle/exam.db", tmp_path)
    report = DATA / "moodle/responses-gift.csv"
    with report.open(encoding="utf-8-sig", newline="") as file:
        assert any("None; L1" in row for row in csv.reader(file))
    marks = {line["student"]: line for line in lines("grade", tmp_path, report)}
    assert [row for row in rows(tmp_path / "review.csv") if "None" in row["answer"]] == []
    assert any("remark" in part for part in marks["s4@example.com"]["parts"].values())
    assert marks["s1@example.com"]["score"] > marks["s4@example.com"]["score"]
