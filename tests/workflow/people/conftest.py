"""One exam with written parts and a pool, of which each test gets its own copy."""

import copy
import csv
import io
import shutil

import pytest

from support.exams import Exam

BLUEPRINT = """
markup = "markdown"

[[question]]
id = "q1"
kind = "minimax"
tree = "[[3,5],[2,9]]"
ask = { value = 1 }
[[question.part]]
id = "why"
kind = "written"
text = "Why?"
points = 2

[[question]]
id = "q3"
kind = "choice"
text = "Which prunes?"
right = ["**alpha-beta**"]
wrong = ["minimax", "negamax", "max-n"]
points = 1

[[question]]
id = "q4"
kind = "true-false"
right = ["Order matters.", "The value is exact."]
wrong = ["Rivals must talk."]
pick = 2
points = 2

[[question]]
id = "q6"
kind = "written"
text = "Why can a pruned leaf not change the root's value?"
rubric = { "Names the bound" = 2, "Says who avoids the branch" = 1 }

[[question]]
id = "q7"
[[question.pool]]
id = "cut"
kind = "written"
text = "Explain a cutoff."
rubric = { "Alpha" = 0.5, "Beta" = 0.5 }
[[question.pool]]
id = "order"
kind = "written"
text = "Explain move ordering."
rubric = { "Best first" = 1 }
[[question.pool]]
id = "facts"
kind = "true-false"
right = ["Chance nodes average."]
wrong = ["MIN maximises."]
points = 1
"""
STUDENTS = "abcdef"


class Class(Exam):
    def table(self, *rows, name="marks.csv", separator=","):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        return self.file(text.getvalue(), name)

    def answer_all(self):
        """Students a to e answer q1 rightly and write something for q6. f is absent."""
        rows = [(student, "3", f"Words of {student}.") for student in STUDENTS[:-1]]
        return self.grade(self.table(("student", "q1.value", "q6.answer"), *rows, name="typed.csv"))

    def q6(self, *arguments):
        """Each student's mark for q6, or None while it waits."""
        parts = {who: line["parts"]["q6.answer"] for who, line in self.grade(*arguments).items()}
        return {who: None if p["status"] == "awaiting" else p["score"] for who, p in parts.items()}


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    roster = "id,name\n" + "".join(f"{who},Student {who.upper()}\n" for who in STUDENTS)
    return Class(tmp_path_factory.mktemp("t") / "home", BLUEPRINT, roster, ("--spares", "1"))


@pytest.fixture
def final(built, tmp_path):
    own = copy.copy(built)
    own.home, own.folder = tmp_path / "home", tmp_path / "home/exam"
    shutil.copytree(built.home, own.home)
    return own
