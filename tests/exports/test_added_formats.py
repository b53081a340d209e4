"""Export formats that other installed packages add."""

import sys

import pytest

import autograde
from autograde import entry_points
from autograde.exports.formats import format_names
from autograde.workflow.export import FORMATS

from support.commands import lines, refusal, run

MODULE = """
from autograde.exports.export_format import Format

def by_paper(contents, path):
    variants = [variant for paper in contents.papers() for variant in paper]
    path.write_text("".join(f"{v.code} {v.picture.name}\\n" for v in variants))
    contents.note("has no solutions.", "q1")

def backwards(contents, path):
    for group in reversed(list(contents.groups())):
        ids = [variant.question.posed.id for variant in group.variants]
        (path / group.id).write_text(" ".join(ids))

LISTING = Format(by_paper, ".txt", pictures="question", most=4, has_responses=True)
BACKWARDS = Format(backwards, "")
IDLE = Format(lambda contents, path: None, ".txt")
"""
ENTRY_POINTS = """[autograde.formats]
listing = more_formats:LISTING
backwards = more_formats:BACKWARDS
idle = more_formats:IDLE
function = more_formats:by_paper
missing = no_such_module:FORMAT
json = no_such_module:FORMAT
"""


@pytest.fixture
def blueprint(tmp_path, monkeypatch):
    """A blueprint of two questions, with a package of formats installed."""
    about = tmp_path / "more_formats-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: more-formats\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)
    (tmp_path / "more_formats.py").write_text(MODULE)
    (tmp_path / "exam.toml").write_text('[[question]]\nkind = "minimax"\n' * 2)
    monkeypatch.syspath_prepend(tmp_path)
    entry_points._entries.cache_clear()
    yield tmp_path / "exam.toml"
    entry_points._entries.cache_clear()
    sys.modules.pop("more_formats", None)


def flags(blueprint, name, variants=2):
    out = blueprint.parent / "out"
    return "export", blueprint, "--format", name, "--variants", variants, "--out", out


def test_an_added_format_gets_its_pictures_its_notices_and_its_limit(blueprint):
    [said] = lines(*flags(blueprint, "listing"))
    rows = [line.split() for line in (blueprint.parent / "out").read_text().splitlines()]
    assert [picture == f"tree-{code.lower()}.png" for code, picture in rows] == [True] * 4
    assert said["notices"][0] == "q1: has no solutions." and "--keep" in said["notices"][1]
    assert "over the limit of 4 for listing" in refusal(*flags(blueprint, "listing", 3))


def test_an_added_format_may_take_the_questions_in_any_order(blueprint):
    out = blueprint.parent / "out"
    autograde.export(blueprint, out, format="backwards", variants=2)
    assert {path.name: path.read_text() for path in out.iterdir()} == {"q1": "q1 q1", "q2": "q2 q2"}


def test_a_built_in_name_wins_and_nothing_else_is_imported(blueprint):
    run(*flags(blueprint, "json"))
    assert format_names() == [*FORMATS, "backwards", "function", "idle", "listing", "missing"]
    assert "more_formats" not in sys.modules


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing", "more-formats cannot add 'missing' (ModuleNotFoundError"),
        ("function", "more_formats:by_paper is not a Format"),
        ("idle", "wrote no file"),
        ("listng", "Did you mean 'listing'"),
    ],
)
def test_a_broken_or_unknown_format_is_refused(blueprint, name, message):
    assert message in refusal(*flags(blueprint, name))
    assert not (blueprint.parent / "out").exists()
