"""The manual's examples run, and it covers what the product offers."""

import re
import shlex
import shutil

import pytest

import autograde
from autograde import extending
from autograde.blueprint import schema
from autograde.blueprint.loader import read_blueprint
from autograde.cli import commands
from autograde.kinds import all_habits, all_kinds

from support.commands import run
from support.paths import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
}
EVERYTHING = "\n".join(PAGES.values())


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/first-exam.md"])
def test_the_commands_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_text(blocks(PAGES["docs/first-exam.md"], "csv")[0])
    script = "".join(blocks(PAGES[page], "sh")).splitlines()
    for words in (shlex.split(line, comments=True) for line in script):
        if words[:1] == ["autograde"]:
            run(*words[1:])
            if words[1] == "grade" and "--dry-run" not in words:
                run("grade", words[2], f"{words[2]}/key.csv")  # Stands in for typing the answers.
    assert (tmp_path / "midterm/report.html").exists()


@pytest.mark.parametrize("system", ["moodle", "canvas", "prairielearn"])
def test_the_export_commands_run(system, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_text(blocks(PAGES["docs/first-exam.md"], "csv")[0])
    run("init", "--preset", "quiz")
    script = re.search(r"```sh\n(.*?)```", PAGES[f"docs/{system}.md"], re.DOTALL)[1]
    results = [run(*shlex.split(line)[1:]) for line in script.strip().splitlines()]
    assert "Wrote" in results[-1].stdout


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for code in blocks(PAGES["docs/api.md"], "python"):
        exec(code, {})
    assert (tmp_path / "quiz/report.html").exists()


def test_every_public_name_is_documented():
    for module, page in ((autograde, "docs/api.md"), (extending, "docs/extending.md")):
        assert all(getattr(module, name) for name in module.__all__)
        assert [name for name in module.__all__ if name not in PAGES[page]] == []


def test_the_blueprints_are_valid(tmp_path):
    for name in set(re.findall(r"[\w/-]+\.png", "".join(blocks(EVERYTHING, "toml")))):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / "question_bank/presets/final-logo.png", tmp_path / name)
    examples = blocks(EVERYTHING, "toml")
    assert examples
    assert all(read_blueprint(text, "example", home=tmp_path).specs for text in examples)


def test_every_command_key_and_mistake_is_documented():
    names = [f"autograde {name}" for name in commands.commands]
    names += [f"autograde correct {name}" for name in commands.commands["correct"].commands]
    names += [f"`{name}`" for name in all_habits()]
    for kind in all_kinds().values():
        names += [
            f"`{key}`" for key in (kind.name, *kind.parts, *kind.options.__struct_encode_fields__)
        ]
        names.append(f"images/gallery/{kind.name}.png")
    for table in (schema.QuestionTable, schema.PartTable, schema.Print):
        names += [f"`{key}`" for key in table.__struct_encode_fields__]
    assert [name for name in names if name not in EVERYTHING] == []


def test_the_modules_that_the_docs_name_exist():
    modules = [path.as_posix() for path in ROOT.glob("[abdt]*/**/*.py")]
    for name in re.findall(r"`([\w/]+\.py)`", EVERYTHING):
        assert any(module.endswith(f"/{name}") for module in modules), name


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
        for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", prose):
            path = (ROOT / page).parent / target
            assert path.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
