"""An answer type is one module: dropping it in is enough, and leaving a piece out is an error."""

import subprocess
import sys

import pytest

from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.grading.scoring import mark_question

from support.paths import ROOT
from support.plain_questions import with_names, without_a_figure

WORD = """
from collections.abc import Iterator

from autograde.fields.base import Field, Setting
from autograde.fields.text_field import TextField
from autograde.tree.figure import Figure


class WordField(TextField, frozen=True, tag="word"):
    def read_text(self, typed: str, tidy: str, figure: Figure | None) -> str:
        return tidy

    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        yield from (right + ending for ending in "abcdefgh")


FIELD: type[Field] = WordField
"""

USE_IT = """
import sys

from autograde.fields import types

types.__path__.append(sys.argv[1])

from msgspec import json

from autograde.exports.gaps import Abilities, tasks_of
from autograde.fields.types.word import WordField
from autograde.grading.scoring import mark_question
from autograde.question.model import Explanation, Item, Key, Posed, Question
from autograde.tree.figure import NO_OVERLAY

made = Posed("q", "kind", "", (), (Item("who", "Who moves first?", WordField(), "1", ("who",)),))
posed = json.decode(json.encode(made), type=Posed)
key = Key({"who": ("max",)}, {}, (), (), "ltr", scoring_version=2)
print(*(mark_question(posed, key, {"who": text})["who"].status for text in (" MAX.", "min")))
[task] = tasks_of(Question("", posed, key, Explanation(NO_OVERLAY, (), ())), "code", Abilities())
print(*(option.label for option in task.gaps[0].options if option.is_right))
"""


def test_a_type_in_one_new_file_is_stored_marked_and_exported(tmp_path):
    (tmp_path / "word.py").write_text(WORD)
    done = subprocess.run([sys.executable, "-c", USE_IT, tmp_path], capture_output=True, text=True)
    assert (done.stderr, done.stdout.split()) == ("", ["right", "wrong", "max"])


def test_a_type_with_a_missing_piece_is_a_type_error(tmp_path):
    (tmp_path / "word.py").write_text(WORD.replace("def near_misses", "def near_miss"))
    command = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path, tmp_path / "word.py"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    [error] = [line for line in done.stdout.splitlines() if ": error:" in line]
    assert "word.py:17" in error and "type-abstract" in error


@pytest.mark.parametrize(
    ("part", "text", "status"),
    [
        ("count", "16.0", "right"),
        ("count", "46144", "wrong"),
        ("faster", "yes", "right"),
        ("faster", "left", "unreadable"),
        ("even", "a", "partial"),
        ("even", "N1 L2", "unreadable"),
    ],
)
def test_a_question_with_no_figure_is_marked(part, text, status):
    question = without_a_figure()
    mark = mark_question(question.posed, question.key, {part: text})[part]
    assert mark.status == status and "fault" not in mark.cause and "person" not in mark.cause


def test_members_show_names_while_answers_and_keys_hold_ids():
    posed = with_names().posed
    field = posed.item_of["pruned"].field
    fifth = field.members(posed.figure)[4]
    assert (fifth.id, fifth.name, fifth.label) == ("L5", "i", "i")
    assert field.with_names("L5 L6", posed.figure) == "i j"
    answer = read_answer("L6, L5", field, posed.figure)
    assert not isinstance(answer, Unreadable) and field.spelling(answer) == "L5 L6"
