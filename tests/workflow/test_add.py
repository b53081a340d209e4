"""Adding to a class draws only the new papers, and ends as printing the whole class would."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing

import pypdfium2
import pytest

import autograde
from autograde.exam.store import Store, open_store
from autograde.printing import print_runs
from autograde.printing.class_files import SMALL_CLASS

from support.commands import rows, run
from support.pdfs import words_of

SIZE = SMALL_CLASS + 1
# Its values are so few that ties are common, and that trees repeat unless they are drawn again.
BLUEPRINT = """
[[question]]
id = "q"
branching = 2
depth = 2
values = "0..3"
distinct = false
ask = { value = 1, pruned = 1 }
"""
CLASS_FILES = ("worksheets.pdf", "key.pdf", "key.csv")
# Runs the command line, with a kill or a full disk just as it puts the named file in place.
STOPPED_AT = """
import os, sys
from autograde.cli import main
how, name = sys.argv.pop(1), sys.argv.pop(1)
def stop(event, arguments):
    if event == "os.rename" and os.fspath(arguments[1]).endswith(os.sep + name):
        if how == "kill":
            os.kill(os.getpid(), 9)
        raise OSError(28, "No space left on device")
sys.addaudithook(stop)
main()
"""


@pytest.fixture(scope="module")
def original(exam):
    return exam(BLUEPRINT, SIZE).folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "exam")


@pytest.fixture
def drawn(monkeypatch):
    """Counts the papers that are drawn, as worksheets and as keys."""
    counts = Counter()

    def counting(name, draw):
        return lambda *arguments: counts.update([name]) or draw(*arguments)

    for name in ("worksheet_pages", "key_pages"):
        monkeypatch.setattr(print_runs, name, counting(name, getattr(print_runs, name)))
    return counts


def shown(folder):
    """The key table, and the size and the words of each page. Their order varies within a file."""
    pdfs = [pypdfium2.PdfDocument(folder / name) for name in ("worksheets.pdf", "key.pdf")]
    pages = [
        (page.get_size(), sorted(page.get_textpage().get_text_bounded().split()))
        for pdf in pdfs
        for page in pdf
    ]
    return pages, (folder / "key.csv").read_bytes()


def assert_whole(folder, papers):
    found = shown(folder)
    run("print", folder)
    assert found == shown(folder)
    assert len(rows(folder / "key.csv")) == len(rows(folder / "answers.csv")) == papers


def forget_receipts(folder):
    """Leave the exam as an earlier release would have."""
    with closing(sqlite3.connect(folder / "exam.db")) as connection:
        connection.executescript("DROP TRIGGER receipts_no_delete; DELETE FROM receipts")


def test_only_the_new_paper_is_drawn_or_read(folder, drawn, monkeypatch):
    read = set()

    def noting(method):
        return lambda store, paper: read.add(paper) or method(store, paper)

    for name in ("issued", "keys", "questions", "solutions"):
        monkeypatch.setattr(Store, name, noting(getattr(Store, name)))
    for student in "xyz":
        run("add", folder, "--student", student)
    # Each worksheet is also in a file of its own. The first paper stands for the exam's text.
    assert drawn == {"worksheet_pages": 6, "key_pages": 3}
    assert read == {1, SIZE + 1, SIZE + 2, SIZE + 3}
    assert_whole(folder, SIZE + 3)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("worksheets.pdf", "replaced"),
        ("key.pdf", "deleted"),
        ("key.pdf", "edited"),
        ("key.csv", "deleted"),
        ("key.csv", "edited"),
    ],
)
def test_a_file_that_was_changed_is_written_again(folder, name, change):
    path = folder / name
    if change == "deleted":
        path.unlink()
    elif change == "edited":
        path.write_bytes(path.read_bytes().replace(b"595.28", b"595.99").replace(b"L4", b"L9"))
    else:
        shutil.copy(folder / "key.pdf", path)
    run("add", folder, "--student", "z")
    assert_whole(folder, SIZE + 1)


def test_files_that_were_printed_with_other_options_get_the_exams_own_again(folder):
    run("print", folder, "--paper", "letter")
    run("add", folder, "--student", "z")
    assert_whole(folder, SIZE + 1)


def test_files_that_were_put_back_from_before_an_add_catch_up(folder, original):
    run("add", folder, "--student", "y")
    shutil.copy(original / "key.pdf", folder)
    run("add", folder, "--student", "z")
    assert_whole(folder, SIZE + 2)


def test_keys_from_before_a_correction_are_not_extended(folder, original):
    run("correct", "ties", folder, "keep")
    assert (folder / "key.csv").read_bytes() != (original / "key.csv").read_bytes()
    for name in CLASS_FILES:
        shutil.copy(original / name, folder)
    run("add", folder, "--student", "z")
    assert_whole(folder, SIZE + 1)


def test_names_are_printed_again_once_a_font_has_their_characters(folder, drawn, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(print_runs.PrintRun, "missing_characters", lambda *arguments: "学")
        run("add", folder, "--student", "y")
    drawn.clear()
    run("add", folder, "--student", "z")
    assert drawn["key_pages"] == SIZE + 2


def test_an_earlier_releases_exam_gets_the_same_papers_and_is_read_only_once(
    folder, original, tmp_path, drawn
):
    older = shutil.copytree(original, tmp_path / "older")
    forget_receipts(older)
    for exam_folder in (folder, older):
        run("add", exam_folder, "--spares", 20)
        drawn.clear()
        run("add", exam_folder, "--spares", 20)
        assert drawn["key_pages"] == 20
    assert shown(older) == shown(folder)
    with open_store(folder) as store:
        assert len({tree for _, _, tree in store.trees()}) == SIZE + 40


def test_a_new_column_reaches_every_row_of_the_key(folder, monkeypatch):
    """A late student's tree may have a node that no earlier tree has."""
    columns = Store.columns
    monkeypatch.setattr(Store, "columns", lambda store: ["q.N9", *columns(store)])
    run("add", folder, "--student", "z")
    assert {row["q.N9"] for row in rows(folder / "key.csv")} == {""}
    assert_whole(folder, SIZE + 1)


@pytest.mark.parametrize(("how", "name"), [("kill", "key.pdf"), ("full disk", "worksheets.pdf")])
def test_an_add_that_is_stopped_leaves_whole_files_and_is_finished(folder, original, how, name):
    command = [sys.executable, "-c", STOPPED_AT, how, name, "add", os.fspath(folder)]
    stopped = subprocess.run([*command, "--student", "z"], capture_output=True)
    assert stopped.returncode == (-signal.SIGKILL if how == "kill" else 1)
    assert (folder / name).read_bytes() == (original / name).read_bytes()
    assert "Finished adding z" in run("add", folder, "--student", "z").stderr
    assert_whole(folder, SIZE + 1)


def test_a_tie_correction_during_an_add_leaves_the_corrected_keys(folder):
    corrected = []

    def correct_once(stage, done, total):
        if stage == "Writing key.pdf" and not corrected:
            corrected.append(autograde.Corrections(folder).ties("keep"))

    autograde.add_papers(folder, students=[autograde.Student("late")], progress=correct_once)
    key = words_of(folder / "key.pdf")
    assert corrected and key.count("so a tie does not prune") == SIZE + 1


def test_add_warns_again_of_an_earlier_name_that_no_font_has(exam):
    made = exam(BLUEPRINT, "id,name\na,\ue001\U00010a00\n")
    assert "empty box" in made.built.stderr
    assert "empty box" in run("add", made.folder, "--student", "late").stderr
