"""Feedback, the class report and the demo."""

import re
from html.parser import HTMLParser

import pytest

from autograde.analysis.class_results import analyse
from autograde.analysis.statistics import cronbach_alpha, histogram, part_statistics
from autograde.demo.simulated_class import simulate_class
from autograde.exam.store import open_store
from autograde.grading.marker import Marker

from support.commands import refusal, rows, run
from support.exams import AIMA, ALL_KINDS, given
from support.paths import ROOT
from support.pdfs import assert_legible, text_of


def feedback_for(built, answers):
    built.grade(built.file(answers))
    run("feedback", built.folder)
    return " ".join(" ".join(text_of(built.folder / "feedback/a.pdf")).split())


def analysis_of(built):
    with open_store(built.folder) as store:
        return analyse(Marker(store))


def test_feedback_names_the_mistake_on_this_tree_and_shows_the_working(exam):
    built = exam(given(AIMA, "value = 1, pruned = 4"))
    text = feedback_for(built, "student,q.value,q.pruned\na,3,L4 L5 L6\n")
    assert "Feedback: 3 of 5" in text
    assert "pruned L4 L5 L6 L5 L6 2 of 4 partly right" in text
    assert "“trigger-pruned”" in text
    assert "has to read L4 before it can cut" in text
    assert "Cutoff at N3: 2 ≤ α = 3, so skip L5 and L6." in text
    assert [path.name for path in (built.folder / "feedback").iterdir()] == ["a.pdf"]


def test_feedback_points_to_the_first_wrong_step(exam):
    built = exam(given(AIMA, "nodes = 3, value = 1", "minimax"))
    text = feedback_for(built, "student,q.N2,q.N3,q.N4,q.value\na,3,4,<b>&,4\n")
    assert "first differs from the correct search at N3" in text
    assert "N3 = min(2, 4, 6) = 2" in text
    assert "follows from your values" in text
    assert "<b>&" in text


def test_feedback_says_when_the_tie_rule_was_changed(exam):
    built = exam(given("[[3,5],[3,1]]", "pruned = 1"))
    assert "other rule for ties" not in feedback_for(built, "student,q.pruned\na,L4\n")
    run("correct", "ties", built.folder, "keep")
    text = feedback_for(built, "student,q.pruned\na,L4\n")
    assert "Your sheet gave the other rule for ties" in text
    assert "fit the mistake “tie-cutoff”" in text


def test_feedback_is_legible_for_every_kind_and_the_largest_tree(exam):
    built = exam(
        ALL_KINDS + "[[question]]\ndepth = 4\npruned = 20\nask = { nodes = 1, pruned = 1 }", 25
    )
    simulate_class(built.folder, built.home / "a.csv", "x")
    scores = built.scores(built.home / "a.csv", "--strict")
    run("feedback", built.folder, "--out", built.home / "all.pdf")
    assert sum("Feedback:" in page for page in text_of(built.home / "all.pdf")) == 25
    weakest = min(scores, key=scores.get)
    run("feedback", built.folder, "--student", weakest, "--out", built.home / "one.pdf")
    assert_legible(built.home / "one.pdf", 7)


def test_statistics_match_values_worked_by_hand():
    # Item variances 1/4, 3/16 and 3/16; totals 3, 2, 1, 0 have variance 5/4.
    columns = [[1, 1, 0, 0] * 10, [1, 1, 1, 0] * 10, [1, 0, 0, 0] * 10]
    assert cronbach_alpha(columns) == pytest.approx(0.75)
    part = part_statistics("p", 1, columns[0], [3, 2, 1, 0] * 10)
    assert (part.facility, part.discrimination) == (0.5, pytest.approx(0.5**0.5))
    assert part_statistics("p", 1, [1] * 40, [3, 2, 1, 0] * 10).discrimination is None
    assert cronbach_alpha([column[:29] for column in columns]) is None
    assert histogram([-0.3, 0, 0.5, 1], 1) == [(-0.5, 0, 1), (0, 0.5, 1), (0.5, 1, 2)]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


def test_the_report_is_self_contained_keeps_text_as_text_and_admits_a_small_class(exam):
    built = exam('title = "<script>x</script> {{ 7*7 }}"\n' + given(AIMA, "value = 1, move = 1"))
    assert "no answers yet" in refusal("report", built.folder)
    built.grade(built.file("student,q.value,q.move\na,14,3\nb,<img src=x>,1\n"))
    run("correct", "drop", built.folder, "q.move", "--reason", "<iframe>")
    run("report", built.folder)
    page = Page(built.folder / "report.html")
    assert not page.tags & {"script", "img", "link", "iframe"}
    assert not page.attributes & {"src", "href"}
    assert "svg" in page.tags
    for text in ("<script>x</script> {{ 7*7 }}", "too small to estimate reliability", "high-leaf"):
        assert text in page.text


def test_a_copier_is_listed_and_honest_classmates_are_not(exam):
    built = exam((ROOT / "benchmarks/all_nodes.toml").read_text(), 60)
    simulate_class(built.folder, built.home / "a.csv", "x", copiers=2)
    built.grade(built.home / "a.csv")
    assert [(r.student, r.paper) for r in analysis_of(built).resemblances] == [("59", 2), ("60", 1)]


def test_the_demo_shows_everything_and_says_that_it_is_simulated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = run("demo").stdout
    assert "simulated" in text
    named = re.findall(r"^  (demo-exam/\S+)", text, re.MULTILINE)
    assert len(named) == 7
    assert all((tmp_path / name).exists() for name in named)
    assert len(rows(tmp_path / "demo-exam/grades.csv")) == 40
    report = Page(tmp_path / "demo-exam/report.html").text
    for expected in ("simulated", "Cronbach", "not a verdict", "Student 40", "Undo correction 2"):
        assert expected in report
    assert "demo-exam-2" in run("demo").stdout
