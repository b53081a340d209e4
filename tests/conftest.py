import csv
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

import pytest
from click.testing import CliRunner

from autograde.blueprint.reading import read_blueprint
from autograde.cli import commands
from autograde.generate.stream import Lot
from autograde.grading.scoring import mark_question
from autograde.kinds.making import Maker

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"

AIMA = "[[3,12,8],[2,4,6],[14,5,2]]"


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(commands, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def lines(*arguments, **keywords):
    return [json.loads(line) for line in run(*arguments, "--json", **keywords).stdout.splitlines()]


def refusal(*arguments):
    return run(*arguments, status=1).stderr


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def given(tree, ask, kind="alphabeta", more=""):
    """A blueprint with one question on a fixed tree."""
    return f'[[question]]\nid = "q"\nkind = "{kind}"\ntree = "{tree}"\nask = {{ {ask} }}\n{more}\n'


class Exam:
    """An exam built through the command line, in a folder of its own."""

    def __init__(self, home, blueprint, roster, flags):
        home.mkdir()
        self.home, self.folder, self._files = home, home / "exam", 0
        (home / "exam.toml").write_text(blueprint, encoding="utf-8")
        if isinstance(roster, str):
            (home / "roster.csv").write_text(roster, encoding="utf-8")
            roster = home / "roster.csv"
        who = ["--papers", roster] if isinstance(roster, int) else ["--roster", roster]
        self.built = run(
            "build", home / "exam.toml", *who, "--out", self.folder, "--seed", "s", *flags
        )
        self.key = {row["student"]: row for row in rows(self.folder / "key.csv")}

    def file(self, content, name=None):
        self._files += 1
        path = self.home / (name or f"answers-{self._files}.csv")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def grade(self, *arguments):
        return {line["student"]: line for line in lines("grade", self.folder, *arguments)}

    def scores(self, *arguments):
        return {student: line["score"] for student, line in self.grade(*arguments).items()}

    def mark(self, **answers):
        """The marks of student `a` for these answers to question `q`, without storing them."""
        record = {"student": "a"} | {f"q.{part}": text for part, text in answers.items()}
        parts = self.grade(self.file(json.dumps([record]), "one.json"), "--dry-run")["a"]["parts"]
        return {column.removeprefix("q."): part for column, part in parts.items()}

    @property
    def review(self):
        return rows(self.folder / "review.csv")


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    def make(blueprint, roster="id,name\na,Student A\nb,Student B\n", *flags):
        return Exam(tmp_path_factory.mktemp("t") / "home", blueprint, roster, flags)

    return make


@pytest.fixture(scope="session")
def midterm():
    return (ROOT / "question_bank/presets/midterm.toml").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def samples():
    return DATA / "samples"


@pytest.fixture(scope="session")
def schemas():
    folder = ROOT.parent / "shared/lms/schemas"
    if not folder.is_dir():
        pytest.skip("the third-party schemas in ../shared are absent")
    return folder


def lacking(name, packages):
    """Skip a test for want of a program, and say how to get it. In CI that is a failure."""
    advice = f"{name} is not installed. On Debian or Ubuntu: apt-get install {packages}"
    if os.environ.get("CI"):
        pytest.fail(advice)
    pytest.skip(advice)


def program(name, packages):
    return shutil.which(name) or lacking(name, packages)


def variants(keys, count=12):
    """The questions that a blueprint with one question of these keys gives, without printing."""
    maker = Maker(read_blueprint(f'[[question]]\nid = "q"\n{keys}', "test").specs[0])
    return [maker.question(Lot("test", (str(n), "q"), n)) for n in range(count)]


def marked(question, part, text, **others):
    return mark_question(question.posed, question.key, {part: text, **others})[part]


def key_of(question, part):
    return question.key.accepted[part][0]


@contextmanager
def serving(*arguments):
    """A real server on a free port of the loopback address. Gives its URL and its process."""
    command = [
        sys.executable,
        "-m",
        "autograde",
        "serve",
        *map(str, arguments),
        "--port",
        "0",
        "--json",
    ]
    with (
        TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            process.log = log
            yield json.loads(process.stdout.readline())["url"], process
        finally:
            process.terminate()
