"""Kinds that other packages add through entry points, with or without a tree."""

import os
import re
import subprocess
import sys

import msgspec
import pytest

from autograde import entry_points, kinds
from autograde.blueprint.loader import read_blueprint
from autograde.errors import AutogradeError
from autograde.issuing.variant_maker import reworked
from autograde.question.model import Posed, Prompt
from autograde.search.mistakes import MISTAKES
from autograde.tree.figure import NO_OVERLAY

from support.commands import run
from support.exams import key_of, marked, variants
from support.paths import ROOT

COUNTING = """
from autograde.authoring.assembly import PredictionDraft, assemble, counting
from autograde.authoring.spec import Case, Kind, KindMistake, Options


class Keys(Options, frozen=True, kw_only=True):
    max_depth: int = 5


def deal(spec, seed):
    stream = seed.stream("size")
    return Case.of(b=stream.between(2, 9), d=stream.between(3, spec.options.max_depth))


def pose(spec, case):
    b, d = int(case.detail("b")), int(case.detail("d"))
    return assemble(
        spec,
        case,
        title="Counting leaves",
        task=f"A tree has branching {b} and depth {d}.",
        parts={"count": counting("How many leaves has it?", b**d, digits=5)},
        explanation=f"It has {b}^{d} = {b**d} leaves.",
        guesses=[PredictionDraft("product", {"count": [str(b * d)]}, "Each level multiplies.")],
    )


KIND = Kind(
    name="counting",
    ask={"count": 1},
    deal=deal,
    pose=pose,
    options=Keys,
    mistakes={"product": KindMistake("multiplies the branching by the depth")},
)
"""
# Its own keys include one with the name of a common key, and it sets its own trap.
FLAGGED = """
from typing import Literal
from autograde.authoring.assembly import assemble, one
from autograde.authoring.spec import Case, Kind, KindMistake, Options
from autograde.fields.types.number import NumberField

class Keys(Options, frozen=True, kw_only=True):
    depth: int = 1
    share: float = 0.0
    colours: list[Literal["red", "blue"]] = []

def deal(spec, seed):
    return Case.of(is_trap=spec.wants("slip", seed))

def pose(spec, case):
    parts = {"first": one("First?", NumberField(), "1/2"), "second": one("?", NumberField(), "2")}
    return assemble(spec, case, title="T", task="Do it.", parts=parts)

KIND = Kind(
    name="another-name",
    ask={"first": 1},
    parts={"first": (), "second": (), "forgotten": ()},
    deal=deal,
    pose=pose,
    options=Keys,
    mistakes={"slip": KindMistake("slips"), "swapped": KindMistake("has another habit")},
)
"""
WITH_A_TREE = """
from dataclasses import replace
from autograde.kinds.depth_limit import KIND as built_in
KIND = replace(built_in, name="shallow")
"""
BROKEN = "import a_library_that_is_not_installed"


def forget_packages():
    for cached in (entry_points._entries, kinds._added_kind, kinds.all_kinds):
        cached.cache_clear()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install a package that offers one kind, and return the file that lists its entry point."""
    site, modules = tmp_path / "site", []
    site.mkdir()

    def add(name, source):
        module = f"plugin_{name}"
        modules.append(module)
        (site / f"{module}.py").write_text(source)
        info = site / f"{module}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[autograde.kinds]\n{name} = {module}:KIND\n")
        monkeypatch.syspath_prepend(site)
        forget_packages()
        return info / "entry_points.txt"

    yield add
    for module in modules:
        sys.modules.pop(module, None)
    forget_packages()


def refusal_of(keys):
    with pytest.raises(AutogradeError) as caught:
        variants(keys, 1)
    return str(caught.value)


def test_a_kind_with_no_tree_makes_a_question_that_can_be_stored_and_marked(install):
    install("counting", COUNTING)
    questions = variants('kind = "counting"\nmax_depth = 3', 8)
    assert len({question.posed.texts for question in questions}) > 1
    for question in questions:
        branching = int(question.key.details["b"][0])
        assert question.posed.texts == (f"A tree has branching {branching} and depth 3.",)
        assert (question.tree, question.posed.figure) == ("", None)
        assert (question.explanation.marks, question.explanation.trace) == (NO_OVERLAY, ())
        assert key_of(question, "count") == str(branching**3)
        assert marked(question, "count", str(branching**3)).status == "right"
        assert marked(question, "count", str(branching * 3)).mistakes == ("product",)
        [item] = question.posed.items
        assert (item.digits, item.symbols) == (5, "")
        assert item.prompt == Prompt("How many leaves has it?")
        stored = msgspec.json.encode(question.posed)
        assert msgspec.json.decode(stored, type=Posed) == question.posed
    assert kinds.all_habits()["product"] == "multiplies the branching by the depth"


def test_the_exams_conventions_leave_a_kind_with_no_tree_alone(install):
    install("counting", COUNTING)
    question = '[[question]]\nid = "q"\nkind = "counting"\ntext = "Mine."'
    [spec] = read_blueprint(f'[conventions]\nties = "keep"\n{question}', "b").specs
    [variant] = variants('kind = "counting"\ntext = "Mine."', 1)
    assert not spec.rules.prunes
    assert reworked(spec, variant, "keep") == variant
    assert variant.posed.texts == ("Mine.",)


@pytest.mark.parametrize(
    "key",
    ['tree = "[1,2]"', "depth = 3", 'ties = "keep"', 'payoff = "own"', 'algorithm = "minimax"'],
)
def test_a_key_for_trees_is_refused_at_its_line(key, install):
    install("counting", COUNTING)
    name, _ = key.split(" = ")
    assert refusal_of(f'kind = "counting"\n{key}') == (
        f"test, line 4 (question 1): {name} does not apply to counting, which searches no tree. "
        "Remove it."
    )


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("max-dept = 3", "Did you mean 'max-depth'?"),
        ("brnching = 3", "Choose from: id, recipe, kind,"),
        ('max-depth = "3"', "max-depth must be a whole number."),
        ("ask = { value = 1 }", "there is no part 'value' in counting. Choose from: count."),
        ('traps = ["high-leaf"]', "there is no trap 'high-leaf'. Choose from: product."),
    ],
)
def test_a_fault_is_explained_in_the_kinds_own_terms(keys, expected, install):
    install("counting", COUNTING)
    assert expected in refusal_of(f'kind = "counting"\n{keys}')


def test_its_own_keys_parts_and_traps_work_under_the_name_of_its_entry_point(install):
    install("flagged", FLAGGED)
    keys = 'kind = "flagged"\ndepth = 7\nshare = 0.25\ncolours = ["red"]\ntraps = { slip = 0.5 }'
    [spec] = read_blueprint(f"[[question]]\n{keys}", "b").specs
    assert msgspec.structs.astuple(spec.options) == (7, 0.25, ["red"])
    questions = variants(f"{keys}\nask = {{ second = 2, first = 1 }}", 6)
    assert [question.key.details["is_trap"] for question in questions].count(("True",)) == 3
    posed = questions[0].posed
    assert (posed.kind, posed.parts) == ("flagged", ["second", "first"])
    # The grid does not tell the whole number from the fraction.
    assert [(item.digits, item.symbols) for item in posed.items] == [(4, "./"), (4, "./")]
    assert kinds.all_habits()["swapped"] == MISTAKES["swapped"].habit


def test_a_built_in_name_wins(install):
    install("minimax", BROKEN)
    assert variants('kind = "minimax"', 1)[0].posed.title == "Minimax"
    assert kinds.all_kinds()["minimax"].algorithm == "minimax"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (BROKEN, "ModuleNotFoundError"),
        ("KIND = 3", "is not a Kind"),
        (COUNTING.replace("deal=deal,", ""), "needs an algorithm, or a deal function"),
        (COUNTING.replace("KindMistake(", "("), "must be a KindMistake"),
    ],
    ids=["import", "type", "deal", "mistake"],
)
def test_a_broken_package_is_refused_only_to_those_who_use_it(source, cause, install):
    install("faulty", source)
    message = refusal_of('kind = "faulty"')
    assert "line 3 (question 1): the package plugin_faulty cannot add 'faulty'" in message
    assert cause in message
    assert list(kinds.all_kinds()) == list(kinds.built_in_names())
    assert "Did you mean 'depth'?" in refusal_of("dept = 2")


def test_a_bug_in_an_added_kind_is_a_refusal_that_names_it(install):
    install("flagged", FLAGGED)
    message = refusal_of('kind = "flagged"\nask = { forgotten = 1 }')
    assert "the kind 'flagged' failed (KeyError: 'forgotten', at " in message


def test_an_absent_package_is_suggested_unless_the_name_is_a_slip():
    assert "install that package" in refusal_of('kind = "bayes"')
    assert refusal_of('kind = "minmax"').endswith("Did you mean 'minimax'?")


def test_a_bank_serves_its_other_recipes_when_one_lacks_its_kind(install, tmp_path):
    install("counting", COUNTING)
    install("faulty", BROKEN)
    names = ("minimax", "counting", "faulty", "bayes")
    recipes = "".join(f'[[question]]\nname = "my-{name}"\nkind = "{name}"\n' for name in names)
    (tmp_path / "bank.toml").write_text(f'[conventions]\nties = "keep"\n{recipes}')

    def spec_of(name):
        text = f'banks = "."\n[[question]]\nrecipe = "my-{name}"'
        return read_blueprint(text, "b", home=tmp_path).specs[0]

    assert spec_of("minimax").rules.ties == "keep"
    assert spec_of("counting").kind == "counting"
    with pytest.raises(AutogradeError, match="cannot add 'faulty'"):
        spec_of("faulty")
    with pytest.raises(AutogradeError, match="no kind 'bayes'"):
        spec_of("bayes")


@pytest.mark.parametrize("entries", ["", "[autograde.kinds]\nshallow = gone:KIND\n"])
def test_a_stored_exam_is_marked_after_its_package_has_gone(entries, install, exam, tmp_path):
    listing = install("shallow", WITH_A_TREE)
    built = exam('[[question]]\nkind = "shallow"\nlimit = 1')
    listing.write_text(entries)
    forget_packages()
    assert "shallow" not in kinds.all_kinds()
    assert built.scores(built.folder / "key.csv") == {"a": 4, "b": 4}
    run("report", built.folder)
    run("feedback", built.folder, "--out", tmp_path / "feedback")
    assert list((tmp_path / "feedback").iterdir())


def test_a_blueprint_imports_only_its_own_kinds_and_scans_no_packages(tmp_path):
    path = tmp_path / "b.toml"
    path.write_text('[[question]]\nkind = "minimax"\n[[question]]\nrecipe = "nim-one-heap"')
    program = """
import pathlib, sys
from autograde import entry_points
from autograde.blueprint.loader import load_blueprint
from autograde.issuing.variant_maker import VariantMaker
[VariantMaker(spec) for spec in load_blueprint(pathlib.Path(sys.argv[1])).specs]
print(*sorted(name for name in sys.modules if name.startswith(("autograde.kinds.", "bs4"))))
print(entry_points._entries.cache_info().misses)
"""
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", program, path], env=env, text=True)
    assert printed.splitlines() == ["autograde.kinds.minimax autograde.kinds.nim", "0"]


UNSOUND = """
from autograde.extending import *

def pose(spec, case):
    return assemble(spec, case, title="T", task="Do it.", parts={"it": one("Which?", %s)})

KIND = Kind(name="unsound", ask={"it": 1}, deal=lambda spec, seed: Case.of(), pose=pose)
"""


@pytest.mark.parametrize(
    "item",
    [
        "NumberField(), 16",
        "NumberField(), 'sixteen'",
        "NumberField()",
        "ChoiceField(2, ('Yes', 'No')), 'Yes'",
        "ChoiceField(2, ('Yes', 'No')), 'C'",
        "ChoiceField(3, ('Yes', 'No')), 'A'",
        "ChoiceField(2), '1'",
        "SubsetField(2, ('Yes', 'No')), 'A, B'",
        "SubsetField(2, ('Yes', 'No')), 'none'",
    ],
)
def test_a_key_that_could_not_be_marked_is_refused_before_it_is_stored(install, item):
    install("unsound", UNSOUND % item)
    with pytest.raises(AutogradeError, match="the kind 'unsound' failed"):
        variants('kind = "unsound"', 1)


HIGHEST = """
from autograde.extending import *

def pose(spec, case):
    parts = {"top": one("What is the highest leaf?", NumberField(), str(max(case.tree.leaves)))}
    figure = figure_of(case.tree)
    return assemble(spec, case, title="T", task="Look.", parts=parts, figure=figure)

KIND = Kind(name="highest", algorithm="minimax", ask={"top": 1}, pose=pose)
"""


def test_a_kind_on_generated_trees_needs_no_solution_on_its_figure(install, exam):
    install("highest", HIGHEST)
    made = exam('[[question]]\nid = "q"\nkind = "highest"\nvalues = "1..9"')
    assert made.scores(made.file("student,q.top\na,9\nb,8\n")) == {"a": 1, "b": 0}
    run("feedback", made.folder)
    run("export", made.folder, "--format", "moodle", "--out", made.home / "bank.xml")


def test_a_fraction_may_be_rounded_or_else_its_kind_is_refused(install):
    install("unsound", UNSOUND % "NumberField(), '4/3'")
    [question] = variants('kind = "unsound"', 1)
    assert [marked(question, "it", text).status for text in ("1.33", "1.3")] == ["right", "wrong"]
    install("highest", HIGHEST.replace("str(max(case.tree.leaves))", "'4/3'"))
    with pytest.raises(AutogradeError, match="say how it may be rounded"):
        variants('kind = "highest"', 1)


def test_an_error_in_a_kind_is_reported_with_its_line(install):
    install("unsound", UNSOUND % "1 / 0")
    with pytest.raises(AutogradeError, match=r"ZeroDivisionError.*plugin_unsound.py, line 5"):
        variants('kind = "unsound"', 1)


def test_the_manuals_kind_on_trees_follows_the_blueprints_turns_and_traps(install):
    manual = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
    install("gap", re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1] + "KIND = GAP")
    [question] = variants('kind = "gap"\ntree = "[[3,12],[2,9]]"\nturns = "min,max"', 1)
    assert key_of(question, "gap") == "3"
    trapped = variants('kind = "gap"\ntraps = ["high-leaf"]')
    assert all(int(key_of(question, "gap")) > 0 for question in trapped)
