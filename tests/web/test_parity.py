"""One table of scenarios, run through the command line and through the instructor's pages."""

import re

import pytest
from click.testing import CliRunner

from autograde.cli import commands
from autograde.cli.remedies import for_terminal
from autograde.remedies import Message, Remedy
from autograde.web.remedies import for_page

from support.commands import rows
from support.exams import given
from support.paths import DATA
from support.staff import signed_in

QUIZ = given("[[3,5],[2,9]]", "value = 4, move = 1")
ROSTER = "id,name\n001,Student A\n002,Student B\n003,Student C\n"
HEAD = "student,q.value,q.move\n"


def load(name, body, head=HEAD, **options):
    return "load", name, head + body, options


def own_file(name, as_name):
    return "own_file", name, as_name


# Each has its steps, the scores that follow, the entries left in review, and a thing that is said.
SCENARIOS = {
    "the site's own marks": (
        [load("a.csv", "001,3,1\n002,3,2"), own_file("grades.csv", "grades.csv")],
        {"001": 5, "002": 4},
        0,
        "marks",
    ),
    "the marks under another name": (
        [load("a.csv", "001,3,1\n002,3,2"), own_file("grades.csv", "final.csv")],
        {"001": 5, "002": 4},
        0,
        "marks",
    ),
    "the key, then withdrawn": (
        [own_file("key.csv", "key.csv"), ("withdraw", "key.csv"), load("a.csv", "001,9,1")],
        {"001": 1},
        0,
        "is the key",
    ),
    "a bad id is mended": (
        [load("a.csv", "001,3,1\n02x,3,2"), load("a.csv", "001,3,1\n002,3,2")],
        {"001": 5, "002": 4},
        0,
        "",
    ),
    "a bad id is left": ([load("a.csv", "001,3,1\n02x,3,2")], {"001": 5}, 1, ""),
    "another student's id is mended": (
        [load("a.csv", "001,3,1\n003,3,2"), load("a.csv", "001,3,1\n002,3,2")],
        {"001": 5, "002": 4, "003": 4},
        1,
        "no longer has answers for 003",
    ),
    "a cell is emptied": ([load("a.csv", "001,3,1"), load("a.csv", "001,,1")], {"001": 1}, 0, ""),
    "an edit and back": (
        [load("a.csv", "001,3,1"), load("a.csv", "001,9,1"), load("a.csv", "001,3,1")],
        {"001": 5},
        0,
        "",
    ),
    "an edit after a second marker": (
        [load("a.csv", "001,9,2"), load("b.csv", "001,3,"), load("a.csv", "001,9,1")],
        {"001": 5},
        0,
        "",
    ),
    "the same file twice": (
        [load("a.csv", "001,9,1"), load("b.csv", "001,3,"), load("a.csv", "001,9,1")],
        {"001": 5},
        0,
        "loaded before",
    ),
    "a copy under a new name": (
        [load("a.csv", "001,9,1"), load("b.csv", "001,3,"), load("a (1).csv", "001,9,1")],
        {"001": 5},
        0,
        "loaded before",
    ),
    "a withdrawn file again": (
        [load("a.csv", "001,3,1"), ("withdraw", "a.csv"), load("a.csv", "001,3,1")],
        {},
        0,
        "It is withdrawn",
    ),
    "a withdrawal is undone": (
        [load("a.csv", "001,3,1"), ("withdraw", "a.csv"), ("undo", 1)],
        {"001": 5},
        0,
        "",
    ),
    "ids that lost their zeros": ([load("a.csv", "1,3,1")], {"001": 5}, 0, "matched 1 as 001"),
    "no id column": ([load("a.csv", "001,3,1", "who,q.value,q.move\n")], {}, 0, "no student"),
    "a form's titles": (
        [load("a.csv", "001,3", "Who,Root?\n", id_column="Who", map="Root?=q.value")],
        {"001": 4},
        0,
        "",
    ),
    "no table": ([load("a.csv", "", "%PDF-1.4")], {}, 0, "not a table"),
    "another exam's report": (
        [load("a.csv", "", (DATA / "moodle/responses-no-question-text.csv").read_text("utf-8"))],
        {},
        0,
        "question text",
    ),
    "an override, twice": (
        [load("a.csv", "001,tree,1"), *[("override", "001", "q.value", "2")] * 2, ("undo", 1)],
        {"001": 1},
        1,
        "already correction 1",
    ),
    "an override past the points": (
        [load("a.csv", "001,tree,1"), ("override", "001", "q.value", "5")],
        {"001": 1},
        1,
        "from 0 to 4",
    ),
    "an entry is settled": (
        [
            load("a.csv", "001,tree,1\nzz,3,1"),
            ("settle", "001"),
            load("a.csv", "zz,3,1\n001,tree,1"),
        ],
        {"001": 1},
        1,
        "",
    ),
    "a gradebook with an entry open": (
        [load("a.csv", "001,tree,1"), ("gradebook", "canvas")],
        {"001": 1},
        1,
        "may change a mark",
    ),
}


def as_on_a_page(text):
    """What the command line said, with each of its remedies in the pages' words."""
    remedies = [Message(remedy) for remedy in Remedy]
    for remedy in sorted(remedies, key=lambda each: len(for_terminal(each)), reverse=True):
        # A message may start with the name of a user's file, which may be grades.csv.
        text = text[:1] + text[1:].replace(for_terminal(remedy), for_page(remedy))
    return text


class CommandLine:
    def __init__(self, made):
        self.made = made

    def _run(self, *arguments):
        result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
        said = re.findall(r"^(Note|Warning|Error): (.*)", result.stderr, re.MULTILINE)
        return [
            (label == "Error", as_on_a_page(text.replace(f"{self.made.home}/", "")))
            for label, text in said
        ]

    def load(self, name, content, options):
        flags = [f"--{flag.replace('_', '-')}={value}" for flag, value in options.items()]
        return self._run("grade", self.made.folder, self.made.file(content, name), *flags)

    def withdraw(self, name):
        return self._run("correct", "withdraw", self.made.folder, "--file", self.made.home / name)

    def undo(self, number):
        return self._run("correct", "undo", self.made.folder, number)

    def override(self, *arguments):
        return self._run("correct", "override", self.made.folder, *arguments, "--reason", "seen")

    def settle(self, student):
        return self._run("correct", "settle", self.made.folder, "--student", student)

    def gradebook(self, system):
        return self._run("gradebook", self.made.folder, "--format", system)


class Pages:
    def __init__(self, made, staff):
        self.made, self.staff = made, staff

    def _said(self, page):
        if page.refusal:
            return [(True, page.refusal.removeprefix("Nothing was stored: "))]
        return [(False, text) for text in page.warnings + page.doubts]

    def load(self, name, content, options):
        page = self.staff.upload(name, content, **options)
        return self._said(page.press("Store it anyway") if page.doubts else page)

    def withdraw(self, name):
        return self._said(self.staff.open("/uploads").press(f"Withdraw {name}"))

    def undo(self, number):
        return self._said(self.staff.open("/history").press("Undo", number=str(number)))

    def override(self, student, column, points):
        page = self.staff.open(f"/paper?student={student}")
        return self._said(page.press("Save", {"points": points, "reason": "seen"}, column=column))

    def settle(self, student):
        page = self.staff.open("/review")
        [entry] = page.root.xpath(f"//li[.//bdi='{student}']//*[@name='entry']/@value")
        return self._said(page.press("Settle it", entry=entry))

    def gradebook(self, system):
        return self._said(self.staff.open().press(system.title()))


def played(edge, steps):
    """All that was said, then the scores and the review list, less the paper codes."""
    said = []
    for step, *arguments in steps:
        if step == "own_file":
            content = (edge.made.folder / arguments[0]).read_bytes()
            step, arguments = "load", [arguments[1], content, {}]
        said += [(is_error, text.lower()) for is_error, text in getattr(edge, step)(*arguments)]
    return said, edge.made.scores(), rows(edge.made.folder / "review.csv")


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_pages_and_the_command_line_agree(exam, name):
    steps, scores, open_entries, words = SCENARIOS[name]
    by_command = played(CommandLine(exam(QUIZ, ROSTER)), steps)
    made = exam(QUIZ, ROSTER)
    with signed_in(made) as staff:
        by_page = played(Pages(made, staff), steps)
    assert by_page == by_command
    said, marked, review = by_page
    assert (marked, len(review)) == (scores, open_entries)
    text = " ".join(message for _, message in said)
    assert words.lower() in text
    assert not re.search(r"--[a-z]|`autograde", text)
