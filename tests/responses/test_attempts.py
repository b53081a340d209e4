"""Which attempt counts, when a report from a learning system has several for one student."""

import csv
import shutil

import pytest

import autograde

from support.commands import lines, rows, run
from support.paths import DATA
from support.quiz_reports import ROSTER, TWO, canvas_report, exported, moodle_report, right, table

WARNING = "scored more in an earlier one"


class Quiz:
    """An exported exam with q1 worth 5 and q2 worth 4."""

    def __init__(self, made, system="moodle"):
        self.made, self.folder = made, made.folder
        self.groups = exported(made, system)

    def drawn(self, paper, *answered, asked=(1, 2)):
        """The questions of one paper, with the key in those that are `answered`."""
        entries = {number: self.groups[number - 1][paper] for number in asked}
        return [(entry, right(entry) if n in answered else []) for n, entry in entries.items()]

    def report(self, *attempts, name=None):
        """Each attempt is a student's number, a day of March, and what was drawn."""
        timed = [(f"s{n}@example.edu", f"2026-03-{day:02} 09:00", d) for n, day, d in attempts]
        return self.made.file(moodle_report(timed), name)

    def scores_under(self, rule):
        run("correct", "attempts", self.folder, rule)
        return self.made.scores()


@pytest.fixture
def quiz(exam):
    return Quiz(exam(TWO, ROSTER))


def test_each_rule_takes_one_whole_attempt_and_can_be_undone(quiz):
    report = quiz.report(
        (1, 3, quiz.drawn(2)),
        (1, 1, quiz.drawn(0, 2)),
        (1, 2, quiz.drawn(1, 1)),
        (2, 1, quiz.drawn(3, 1, 2)),
    )
    assert quiz.made.scores(report) == {"001": 0, "002": 9}
    assert quiz.scores_under("highest") == {"001": 5, "002": 9}
    assert quiz.scores_under("first") == {"001": 4, "002": 9}
    run("correct", "undo", quiz.folder)
    assert quiz.made.scores() == {"001": 5, "002": 9}
    assert quiz.scores_under("latest") == {"001": 0, "002": 9}
    assert lines("history", quiz.folder)[0]["change"] == "Count each student's highest attempt"


def test_the_warning_names_those_who_lose_until_a_choice_is_made(quiz):
    improving = [(2, 1, quiz.drawn(0)), (2, 2, quiz.drawn(1, 1))]
    assert WARNING not in run("grade", quiz.folder, quiz.report(*improving)).stderr
    report = quiz.report(*improving, (1, 1, quiz.drawn(0, 1, 2)), (1, 2, quiz.drawn(1, 2)))
    commands = [("grade", quiz.folder, report), ("gradebook", quiz.folder, "--format", "moodle")]
    for command in commands:
        assert f"1 student {WARNING}: 001 (9, then 4)." in run(*command).stderr
    run("correct", "attempts", quiz.folder, "latest")
    for command in commands:
        assert WARNING not in run(*command).stderr


def test_the_highest_follows_later_reports_and_corrections(quiz):
    corrections = autograde.Corrections(quiz.folder)
    corrections.attempts("highest")
    quiz.made.grade(quiz.report((1, 1, quiz.drawn(0, 1))))
    assert quiz.made.scores(quiz.report((1, 2, quiz.drawn(1, 2)))) == {"001": 5}
    corrections.reweight("q2.pruned", 8)
    assert quiz.made.scores() == {"001": 8}
    with pytest.raises(autograde.AutogradeError, match="highest, latest or first"):
        corrections.attempts("best")


def test_an_exam_split_over_two_quizzes_keeps_an_attempt_at_each(quiz):
    for number in (1, 2):
        good, blank = quiz.drawn(0, number, asked=[number]), quiz.drawn(1, asked=[number])
        quiz.made.grade(quiz.report((1, 2 * number, good), (1, 2 * number + 1, blank)))
    assert quiz.scores_under("highest") == quiz.scores_under("first") == {"001": 9}


@pytest.mark.parametrize("name", ["report.csv", "mended.csv"])
def test_a_mended_attempt_replaces_its_earlier_copy(quiz, name):
    last = (1, 2, quiz.drawn(1))
    quiz.made.grade(quiz.report((1, 1, quiz.drawn(0, 1, 2)), last, name="report.csv"))
    quiz.made.grade(quiz.report(last, (1, 1, quiz.drawn(0, 2)), name=name))
    assert quiz.scores_under("highest") == quiz.scores_under("first") == {"001": 4}


def test_two_attempts_in_one_minute_on_the_same_trees_are_two(quiz):
    report = quiz.report((1, 1, quiz.drawn(0, 1)), (1, 1, quiz.drawn(0, 2)))
    assert quiz.made.scores(report) == {"001": 4}
    assert quiz.scores_under("highest") == {"001": 5}


def test_only_the_attempt_that_counts_is_reviewed(quiz):
    [(entry, answers), second] = quiz.drawn(1, 1)
    garbled = [(entry, ["what?", *answers[1:]]), second]
    quiz.made.grade(quiz.report((1, 1, quiz.drawn(0, 1, 2)), (1, 2, garbled)))
    assert [row["answer"] for row in quiz.made.review] == ["what?"]
    assert quiz.scores_under("highest") == {"001": 9}
    assert quiz.made.review == []


def test_an_answer_typed_in_for_an_attempt_that_is_set_aside_goes_to_review(quiz):
    quiz.made.grade(quiz.report((1, 1, quiz.drawn(1, 1, 2)), (1, 2, quiz.drawn(0))))
    quiz.made.grade(quiz.made.file("student,q1.value\n001,99\n"), "--strict")
    quiz.scores_under("first")
    [entry] = quiz.made.review
    assert entry["column"] == "q1.value" and "attempt that does not count" in entry["cause"]


def test_canvas_lists_the_newest_attempt_first(exam):
    quiz = Quiz(exam(TWO, ROSTER), "canvas")
    report = canvas_report(
        [
            ("001", "2026-03-03 10:30:00 UTC", quiz.drawn(1, 2)),
            ("001", "2026-03-02 10:30:00 UTC", quiz.drawn(0, 1, 2)),
        ]
    )
    assert quiz.made.scores(quiz.made.file(report)) == {"001": 4}
    assert quiz.scores_under("first") == {"001": 9}


def test_a_poor_second_attempt_in_moodles_own_report(tmp_path):
    shutil.copy(DATA / "moodle/exam.db", tmp_path)
    with (DATA / "moodle/responses.csv").open(encoding="utf-8-sig", newline="") as file:
        header, perfect, _, poor, *_ = csv.reader(file)
    who = dict(zip(header[:3], perfect, strict=False))
    second = [who.get(title, cell) for title, cell in zip(header, poor, strict=True)]
    (tmp_path / "report.csv").write_text(table([header, perfect, second]), encoding="utf-8")
    assert WARNING in run("grade", tmp_path, tmp_path / "report.csv").stderr
    run("correct", "attempts", tmp_path, "highest")
    run("gradebook", tmp_path, "--format", "moodle", "--out-of", 100, "--column", "Quiz")
    assert [row["Quiz"] for row in rows(tmp_path / "gradebook-moodle.csv")] == ["100"]
