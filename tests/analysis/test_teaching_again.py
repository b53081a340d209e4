"""The class report's advice on what to teach again."""

import csv

import pytest
from bs4 import BeautifulSoup

from autograde.display.mistake_examples import example_of
from autograde.exam.store import open_store
from autograde.kinds import all_lessons
from autograde.workflow.drills import Drills
from autograde.workflow.report import report_page

from support import oracle

BLUEPRINT = """
[[question]]
id = "a"
kind = "minimax"
branching = [3, 2, 2]
traps = ["swapped"]
ask = { nodes = 3, value = 1 }
[[question]]
id = "b"
kind = "minimax"
title = "<b>Again</b>"
branching = [3, 2, 2]
traps = ["swapped"]
ask = { nodes = 3, value = 1 }
"""


def swapped(tree):
    """What a student answers who lets MIN move first, on a tree of 3, 2 and 2 moves."""
    lowest = [[min(pair) for pair in child] for child in tree]
    values = [*map(max, lowest), *(value for child in lowest for value in child)]
    return {f"N{n}": value for n, value in enumerate(values, 2)} | {"value": min(values[:3])}


def page_after(made, answers, **keywords):
    """Grade the key, changed by `answers` for some students, and return the report."""
    columns = [column for column in made.key["1"] if column.startswith(("a.", "b."))]
    with (made.home / "class.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["student", *columns], extrasaction="ignore")
        writer.writeheader()
        for student, key in made.key.items():
            writer.writerow(key | {"student": student} | answers.get(student, {}))
    made.grade(made.home / "class.csv")
    with open_store(made.folder) as store:
        return BeautifulSoup(report_page(store, **keywords), "html.parser")


def text_of(element):
    return " ".join(element.get_text(" ").split())


@pytest.fixture(scope="module")
def page(exam):
    made, answers = exam(BLUEPRINT, 6), {"4": {"a.value": "99"}}
    with open_store(made.folder) as store:
        for student, positions in [("1", (0, 1)), ("2", (0, 1)), ("3", (1,))]:
            for question in (store.question(int(student), position) for position in positions):
                for part, value in swapped(oracle.read(question.tree)).items():
                    answers.setdefault(student, {})[f"{question.posed.id}.{part}"] = value
    return page_after(made, answers, navigation='<nav><a href="/instructor">Class</a></nav>')


def test_a_student_counts_once_and_a_slip_counts_for_no_mistake(page):
    [row] = page.select("#mistakes tbody tr")
    assert text_of(row).startswith(f"{all_lessons()['swapped'].title} 3 students 50%")
    assert "Question 2, <b>Again</b> (3); Question 1, Minimax (2)" in text_of(row)
    assert "Of 6 wrong answers to a question, 1 had no clear cause" in text_of(page)


def test_the_report_leads_with_an_example_that_the_mistake_gets_wrong(page):
    assert page.h2.text == "What to teach again"
    [lesson] = page.select(".lesson")
    assert lesson.select_one(".rule").text == all_lessons()["swapped"].rule
    assert len(lesson.select("svg")) == 2
    rights, mistaken = lesson.select(".right"), lesson.select(".mistaken")
    assert rights and all(a.text != b.text for a, b in zip(rights, mistaken, strict=True))


def test_every_link_leads_somewhere_and_parts_are_named_in_words(page):
    addresses = [link["href"] for link in page.select("a")]
    assert addresses[0] == "/instructor"
    assert all(page.select_one(address) for address in addresses[1:])
    row = text_of(page.select("#parts tbody tr")[1])
    assert row.startswith("Question 1 (b) a.value Minimax What is the value of the root")


def test_with_no_common_mistake_it_names_the_parts_missed_most(exam):
    answers = {"1": {"b.value": "99", "a.N2": "99"}, "2": {"b.value": "98"}}
    section = page_after(exam(BLUEPRINT, 4), answers).select_one("#teach")
    assert not section.select(".lesson")
    assert [text_of(row.small) for row in section.select("tbody tr")] == ["b.value", "a.nodes"]
    assert text_of(section.select_one("tbody tr")).endswith("50%")


def test_the_example_of_a_mistake_at_chance_nodes_rings_one_and_weighs_its_outcomes(exam):
    blueprint = '[[question]]\nkind = "expectiminimax"\nask = { nodes = 3, value = 1, move = 1 }'
    with open_store(exam(blueprint, 1).folder) as store:
        drill = Drills(store).drill(store.question(1, 0), "unweighted-chance")
    example = example_of(drill.question, drill.mistake, drill.wrong_answers, all_lessons())
    assert "N2 is ringed" in example.solved or "N3 is ringed" in example.solved
    assert "×" in example.why[-1]
