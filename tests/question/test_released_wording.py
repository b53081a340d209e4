"""An exam that was stored with its wording in one piece gives each medium the right words."""

import shutil

import pytest

from autograde.exam.store import open_store
from autograde.question.model import Prompt
from autograde.question.prompts import as_on_paper
from autograde.question.released_wording import split_label

from support.commands import run
from support.exams import AIMA, variants
from support.paths import DATA
from support.pdfs import words_of


@pytest.mark.parametrize(
    ("label", "prompt"),
    [
        (
            "Which leaves are pruned? Give their labels, or write “none”.",
            Prompt("Which leaves are pruned?", instruction="Give their labels, or write “none”."),
        ),
        (
            "Write the value of each inner node in its box.",
            Prompt(
                "Give the value of each inner node.",
                as_choice="Choose the value of each inner node.",
            ),
        ),
        (
            "Which move is best at the root? If moves tie, give one.",
            Prompt("Which move is best at the root?", on_ties="If moves tie, choose one."),
        ),
        ("Wert der Wurzel?", Prompt("Wert der Wurzel?")),
    ],
)
def test_a_released_label_is_split(label, prompt):
    assert split_label(label) == prompt


@pytest.mark.parametrize(("release", "has_bubbles"), [("format-1", False), ("format-2", True)])
def test_a_released_exam_prints_for_paper_and_exports_for_the_screen(
    release, has_bubbles, tmp_path
):
    folder = shutil.copytree(DATA / release, tmp_path / "exam")
    with open_store(folder) as store:
        assert all(item.prompt is None for posed in store.issued(1) for item in posed.items)
    run("print", folder, "--out", tmp_path / "paper.pdf")
    printed = words_of(tmp_path / "paper.pdf")
    assert "Which leaves are pruned?" in printed
    assert ("Give their labels" in printed) != has_bubbles
    run("export", folder, "--format", "gift", "--out", tmp_path / "bank.txt")
    exported = (tmp_path / "bank.txt").read_text(encoding="utf-8")
    assert "Which leaves are pruned?" in exported and "Give their labels" not in exported


def test_a_question_on_paper_is_the_same_however_its_wording_is_stored():
    [question] = variants(f'kind = "alphabeta"\ntree = "{AIMA}"', 1)
    printed = as_on_paper(question.posed)
    assert printed.texts == question.posed.texts
    assert [item.label for item in printed.items] == [item.label for item in question.posed.items]
    assert printed != question.posed and as_on_paper(printed) == printed
