"""The library names no command or flag, and each edge words a remedy in its own way."""

import ast
import pickle
import re

import pytest

from autograde.cli.remedies import for_terminal
from autograde.errors import ExamError, at
from autograde.remedies import Message, Remedy, joined, restored
from autograde.web.remedies import _WORDING as PAGE_WORDING
from autograde.web.remedies import for_page

from support.paths import ROOT

COMMAND_OR_FLAG = re.compile(r"(?<![\w<!-])--[a-z]|`(autograde|build|grade|print|solve|export)\b")


def test_no_text_below_the_command_line_names_a_command_or_a_flag():
    named = []
    for path in (ROOT / "autograde").rglob("*.py"):
        # The other keeps the spellings that stored fingerprints are made from.
        if path.parent.name == "cli" or path == ROOT / "autograde/remedies.py":
            continue
        tree = ast.parse(path.read_text(encoding="utf-8"))
        docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        for node in ast.walk(tree):
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
            if is_text and node not in docstrings and COMMAND_OR_FLAG.search(node.value):
                named.append(f"{path.name}: {node.value}")
    assert named == []


def test_each_edge_words_a_remedy_and_leaves_a_users_text_alone():
    message = Message("'the id column option' has no ids. Give ", Remedy.ID_COLUMN) + "."
    start = "'the id column option' has no ids. Give "
    assert message == f"{start}the id column option."
    assert for_terminal(message) == f"{start}--id-column."
    assert for_page(message) == f"{start}the option “Id column”."


def test_a_remedy_survives_a_place_a_join_another_process_and_the_store():
    with pytest.raises(ExamError) as caught, at("q1"):
        raise ExamError(joined(" ", ["Use", Message(Remedy.ID_COLUMN)]))
    error = pickle.loads(pickle.dumps(caught.value))
    assert for_terminal(error.message) == "q1: Use --id-column"
    assert for_terminal(restored(str(error))) == "q1: Use --id-column"


@pytest.mark.parametrize("remedy", Remedy)
def test_every_remedy_has_a_wording_for_pages_with_no_flag_or_file(remedy):
    assert not COMMAND_OR_FLAG.search(PAGE_WORDING[remedy])
    assert not re.search(r"\w\.(csv|db|pdf|toml|html)|command", PAGE_WORDING[remedy])


def test_a_page_names_no_path_and_leaves_an_uploads_name_alone(tmp_path):
    course, exam = tmp_path, tmp_path / "quiz 1"
    exam.mkdir()
    (exam / "exam.db").touch()
    for message, shown in {
        f"{exam} has no marks yet.": "this exam has no marks yet.",
        f"{exam}/exam.db is damaged.": "the exam's database is damaged.",
        f"{course}/other quiz/exam.db is damaged.": "the exam's database is damaged.",
        f"{exam}/review.csv: Permission denied.": "the list for review: Permission denied.",
        f"{exam}/uploads/0a1b/key.csv is the key.": "key.csv is the key.",
        f"{course}/drafts/final/exam.toml, line 3": "the draft, line 3",
    }.items():
        assert for_page(message, exam, course) == shown
