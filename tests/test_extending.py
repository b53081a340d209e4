"""The example package, installed by pip, adds a kind and a format that work from end to end."""

import json
import os
import subprocess
import sys

import pytest

from support.commands import lines, rows, run
from support.paths import ROOT
from support.pdfs import words_of

BLUEPRINT = """
[[question]]
id = "tree"
pruned = 2

[[question]]
id = "size"
kind = "leaf-count"
max-depth = 4
"""


@pytest.fixture(scope="module")
def with_package(tmp_path_factory):
    """Run the command in a process that has the package, as this one has not."""
    site = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", site]
    subprocess.run([*pip, ROOT / "docs/example"], check=True, capture_output=True)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), str(ROOT)])}

    def command(*arguments, status=0):
        words = [sys.executable, "-m", "autograde", *map(str, arguments)]
        done = subprocess.run(words, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        return done

    return command


@pytest.fixture(scope="module")
def folder(with_package, tmp_path_factory):
    home = tmp_path_factory.mktemp("exam")
    (home / "exam.toml").write_text(BLUEPRINT)
    with_package("build", home / "exam.toml", "--papers", 6, "--seed", "s", "--out", home / "exam")
    return home / "exam"


def sizes(folder):
    """The branching and the depth on each worksheet, as a student reads them."""
    paragraphs = words_of(folder / "worksheets.pdf").split("Every node has ")[1:]
    return [(int(text[0]), int(text.split("down to depth ")[1][0])) for text in paragraphs]


def test_its_kind_is_built_with_a_variant_for_each_student(folder):
    drawn = sizes(folder)
    assert len(set(drawn)) == 6 and {depth for _, depth in drawn} == {3, 4}
    keys = [(row["size.count"], row["size.last"]) for row in rows(folder / "key.csv")]
    assert keys == [(str(b**d), "A" if d == 3 else "B") for b, d in drawn]


def test_its_kind_is_marked_and_diagnosed_with_or_without_the_package(with_package, folder):
    (b1, d1), (b2, d2), *_ = sizes(folder)
    answers = folder.parent / "answers.csv"
    answers.write_text(f"student,size.count\n1,{b1**d1}\n2,{b2 * d2}\n")
    printed = with_package("grade", folder, answers, "--json").stdout
    first, second = marks = [json.loads(line) for line in printed.splitlines()]
    assert (first["score"], second["score"]) == (2, 0)
    assert second["parts"]["size.count"]["mistakes"] == ["product"]

    assert lines("grade", folder) == marks
    run("feedback", folder)
    assert "Each level multiplies" in words_of(folder / "feedback/2.pdf")
    with_package("report", folder)
    assert "multiplies the branching" in (folder / "report.html").read_text(encoding="utf-8")


def test_its_format_exports_both_kinds(with_package, folder, tmp_path):
    done = with_package("export", folder, "--format", "cards", "--out", tmp_path / "cards.txt")
    assert "The cards show their answers." in done.stderr
    cards = (tmp_path / "cards.txt").read_text(encoding="utf-8")
    assert cards.count("Card ") == 12 and cards.count("Game tree.") == 6
    for branching, depth in sizes(folder):
        assert f"How many leaves are there? Answer: {branching**depth}\n" in cards


def test_its_kind_goes_into_a_built_in_format(folder, tmp_path):
    run("export", folder, "--format", "moodle", "--out", tmp_path / "bank.xml")
    exported = (tmp_path / "bank.xml").read_text(encoding="utf-8")
    assert all(f"NUMERICAL:={b**d}:0" in exported for b, d in sizes(folder))


def test_its_own_check_refuses_a_blueprint_at_its_place(with_package, tmp_path):
    (tmp_path / "exam.toml").write_text(BLUEPRINT.replace("max-depth = 4", "max-depth = 9"))
    arguments = ("build", tmp_path / "exam.toml", "--papers", 1, "--out", tmp_path / "exam")
    said = with_package(*arguments, status=1).stderr
    assert "line 6 (question 2): max-depth must be from 3 to 6." in said
