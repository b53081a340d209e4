"""Each remedy reaches the terminal as a command or a flag, by whatever way its message travels."""

import shutil
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from pathlib import Path

import pytest

import autograde

from support.commands import lines, refusal, rows, run
from support.quiz_reports import TWO, exported, moodle_report, right

FILES = {
    "exam.toml": TWO,
    "roster.csv": "id,name,email\na,Student A,a@example.edu\nb,Student B,b@example.edu\n",
    "answers.csv": "student,q1.value\na,1\nb,2\n",
    "only-a.csv": "student,q1.value\na,5\n",
    "no-ids.csv": "colour,size\nred,large\n",
    "no-answers.csv": "student,colour\na,red\n",
    "stray.csv": "student,q1.value,q1.valu\na,1,2\n",
    "two-ids.csv": "id,email,q1.value\na,b@example.edu,1\n",
    "gap.csv": "id,name\nc,Student C\n,Student D\n",
    "all-gaps.csv": "id,name\n,Student D\n",
    "unknown.toml": '[[question]]\ntree = "[2,[x,1]]"\n',
    "recipe.toml": '[[question]]\nrecipe = "zzzz"\n',
    "canvas.csv": "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n"
    "    Points Possible,,,,,100\nStudent A,1,a,a@example.edu,1,\n",
    "twice.csv": "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Quiz (8)\n"
    "Student A,1,a,a@example.edu,1,,\n",
}

# A command, and what its refusal says. `marked` has answers, and `new` has none yet.
REFUSALS = [
    ("build exam.toml --roster no-ids.csv --out x", "or name the column with --id-column."),
    ("build exam.toml --roster all-gaps.csv --out x", "Mend the row, then use `autograde add`."),
    ("build exam.toml --roster latin.csv --encoding ascii --out x", "or give --encoding."),
    ("build exam.toml --papers 1 --out new", "Choose another --out, or use `autograde add` for"),
    ("build exam.toml --papers 1 --out .", "Give --out the name of a new folder."),
    ("build exam.toml --papers 1 --out x --font exam.toml", "Give --font a .ttf, .otf or .ttc"),
    ("build unknown.toml --papers 1 --out x", "or ask `solve --when-pruned` for its range."),
    ("build recipe.toml --papers 1 --out x", "`autograde bank` lists them."),
    ("bank zzzz", "`autograde bank` lists them."),
    ("solve [2,[x,1]]", "or ask `solve --when-pruned` for its range."),
    ("print new --key", "give --out, the file or folder to print to."),
    ("print new --out new/key.pdf", "Give another --out."),
    ("print new --student z --out z.pdf", "See key.csv for both."),
    ("grade .", "Give a folder that `autograde build` made."),
    ("grade new no-ids.csv", "or name it with --id-column."),
    ("grade new no-answers.csv", "or map each, as in --map 'Root value?=q1."),
    ("feedback new", "new has no answers yet. Run `autograde grade` first."),
    ("report new", "new has no answers yet. Run `autograde grade` first."),
    ("gradebook new --format moodle", "new has no marks yet. Run `autograde grade` first."),
    ("correct override marked a q1.value 1", "needs a reason. Give one with --reason."),
    ("correct undo marked", "See `autograde history`."),
    ("correct accept marked q1.value", "give either an answer or --mistake."),
    ("correct accept marked q1.value 3", "Give --student for one paper, --mistake for each"),
    ("gradebook marked --format moodle --out answers.csv", "Give --out another name."),
    ("gradebook marked --format moodle --out-of 0", "Error: --out-of must be above 0."),
    ("gradebook marked --format moodle --out-of ten", "Error: --out-of cannot be 'ten'"),
    ("gradebook marked --format blackboard", "Give --roster its own download, or --key the"),
    ("gradebook marked --format moodle --key id=x", "--key 'id=HEADER', with Email address"),
    ("gradebook marked --format canvas --roster canvas.csv --column Quiz", "Give --out-of 100"),
    ("gradebook marked --format canvas --roster twice.csv --column Quiz", "Give --column a whole"),
    ("backup new --out marked", "Give --out the name of a new folder."),
    ("backup new --out new/scans/x", "Give another --out."),
    ("export exam.toml --format json --out -", "Give --out the name of another file."),
    ("export new --format gift --out marked", "Give --out a file, such as bank."),
    ("export new --format gift --out x.txt --keep y", "Error: --keep needs a new folder"),
    ("export new --format gift --out x.txt --templates y", "`autograde templates DIR` makes one"),
]

# A command that succeeds, and what a notice or a finding says.
NOTICES = [
    ("add new --roster gap.csv", "Mend the row, then use `autograde add`."),
    ("add new --roster roster.csv", "Choose another with --id-column."),
    ("add new --roster latin.csv", "If names or signs come out wrong, give --encoding."),
    ("add new --student c --name \U00013460", "give one with --font, then run `autograde print`."),
    ("grade new stray.csv", "Rename it, or use --map."),
    ("grade new stray.csv --dry-run", "Rename it, or use --map."),
    ("grade new two-ids.csv", "or choose the column with --id-column."),
    ("grade new new/key.csv", "aside with `autograde correct withdraw DIR --file FILE`."),
    ("gradebook marked --format moodle", "or give --out-of the maximum that it has"),
    ("gradebook marked --format blackboard --key id", "and give that as --roster."),
    ("export exam.toml --format gift --variants 1 --out x.txt", "again with --keep DIR, or from"),
]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    home = tmp_path_factory.mktemp("prepared")
    for name, text in FILES.items():
        (home / name).write_text(text, encoding="utf-8")
    (home / "latin.csv").write_text("id,name\nc,Étudiante C\n", encoding="cp1252")
    roster, new = home / "roster.csv", home / "new"
    run("build", home / "exam.toml", "--roster", roster, "--out", new, "--seed", "s")
    return home


@pytest.fixture(autouse=True)
def in_a_copy(prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "home"))
    shutil.copytree("new", "marked")
    run("grade", "marked", "answers.csv")


def graded(text, name="answers.csv"):
    """Write a file of answers, grade it, and return what the terminal says of it."""
    Path(name).write_text(text, encoding="utf-8")
    return run("grade", "marked", name).stderr


def review_causes():
    return " ".join(row["cause"] for row in rows("marked/review.csv"))


@pytest.mark.parametrize(("command", "remedy"), REFUSALS, ids=[c for c, _ in REFUSALS])
def test_a_refusal(command, remedy):
    assert remedy in refusal(*command.split())


@pytest.mark.parametrize(("command", "remedy"), NOTICES, ids=[c for c, _ in NOTICES])
def test_a_notice(command, remedy):
    assert remedy in run(*command.split()).stderr


def test_the_notices_in_json():
    [gradebook] = lines("gradebook", "marked", "--format", "moodle")
    assert "or give --out-of the maximum" in " ".join(gradebook["notices"])
    [export] = lines("export", "exam.toml", "--format", "gift", "--variants", 1, "--out", "x.txt")
    assert "with --keep DIR" in " ".join(export["notices"])


def test_a_file_that_changes_under_its_name():
    said = graded("student,q1.value\na,1\n")
    assert "To set a student's aside, use `autograde correct withdraw`." in said
    graded("student,q1.value\na,2\n")
    assert "set it aside with `autograde correct withdraw`" in review_causes()
    said = graded("student,q2.pruned\nb,L3\n")
    assert "grade a copy of the earlier file, under another name." in said


def test_a_withdrawn_file_that_is_given_again():
    run("correct", "withdraw", "marked", "--file", "answers.csv")
    assert "comes back with `autograde correct undo`." in graded(FILES["answers.csv"])


def test_a_report_from_a_learning_system():
    class Made:
        folder, home = Path("marked"), Path()

    (on_paper_1, on_paper_2), _ = exported(Made, "moodle")
    attempts = [
        ("a@example.edu", "2026-03-01 09:00", [(on_paper_1, right(on_paper_1))]),
        ("a@example.edu", "2026-03-02 09:00", [(on_paper_2, [])]),
    ]
    said = graded(moodle_report(attempts), "report.csv")
    assert "take its parts out with `autograde correct drop`." in said
    assert "Choose with `autograde correct attempts DIR highest`, `latest` or `first`." in said
    assert "or else use `autograde correct override`." in graded(FILES["only-a.csv"], "late.csv")
    assert "or else use `autograde correct override`" in review_causes()


def test_a_correction_whose_files_cannot_be_written():
    Path("marked/grades.csv").unlink()
    Path("marked/grades.csv").mkdir()
    said = refusal("correct", "drop", "marked", "q1.value")
    assert "Then run `autograde grade DIR` to finish." in said


def test_an_extension_that_does_not_follow_the_class():
    run("schedule", "new", "--closes", "2099-01-01 10:00")
    run("schedule", "new", "--student", "a", "--closes", "2099-01-01 11:00")
    said = run("schedule", "new", "--closes", "2099-01-01 10:30").stderr
    assert "use --student ID --extra 15m." in said


def test_papers_whose_adding_was_stopped():
    Path("new/.adding-from-2").touch()
    assert "`autograde print` gives others." in run("add", "new", "--student", "c").stderr


def test_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        _, port = taken.getsockname()
        command = [sys.executable, "-m", "autograde", "serve", "--port", str(port)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "Give another --host or --port." in done.stderr


def test_a_worker_process_that_stops(monkeypatch):
    def stopped(*arguments):
        raise BrokenProcessPool

    monkeypatch.setattr("concurrent.futures.process.ProcessPoolExecutor.submit", stopped)
    assert "Run again with --jobs 1." in refusal("audit", "new", "--jobs", 2)


def test_the_files_that_commands_write_name_commands_too():
    run("grade", "marked", "stray.csv")
    assert "Rename it, or use --map" in review_causes()
    run("correct", "drop", "marked", "q2.pruned")
    assert "Rename it, or use --map" in review_causes()
    run("report", "marked")
    assert "Rename it, or use --map" in Path("marked/report.html").read_text(encoding="utf-8")


def test_a_program_is_told_of_no_flag():
    [finding] = autograde.grade("marked", ["stray.csv"]).findings
    assert finding.cause.endswith("Rename it, or map it to a part")
    assert review_causes() == finding.cause


def test_a_problem_is_stored_as_the_release_stored_it():
    """A file's digest is made from it, and tells whether an old exam has had that file before."""
    run("grade", "marked", "stray.csv", "two-ids.csv")
    with closing(sqlite3.connect("marked/exam.db")) as database:
        query = "SELECT problem FROM responses WHERE problem != '' ORDER BY number"
        [(stray,), (two_ids,)] = database.execute(query)
    assert stray.endswith("Rename it, or use --map")
    assert two_ids.endswith("choose the column with --id-column")


def test_a_settled_finding_is_known_by_the_fingerprint_that_exams_have_stored():
    [finding] = autograde.grade("marked", ["stray.csv"]).findings
    assert finding.fingerprint == "ae0749bb82085d49"
