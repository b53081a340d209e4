"""A command does all of its job or says what it did, and running it again finishes the job."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from pypdf import PdfReader, PdfWriter

from autograde.exam.packing import compressed

from support.commands import lines, refusal, rows, run
from support.paths import DATA, ROOT

VARIED = '[[question]]\nid = "q"\nkind = "minimax"\nvalues = "0..999"\nask = { value = 1 }\n'
# Runs the command line, and kills it outright just before it puts the named file in place.
KILLED_AT = """
import os, sys
from autograde.cli import main
name = sys.argv.pop(1)
def kill(event, arguments):
    if event == "os.rename" and os.fspath(arguments[1]).endswith(os.sep + name):
        os.kill(os.getpid(), 9)
sys.addaudithook(kill)
main()
"""


def process(*arguments, start=("-m", "autograde"), room=None, stdout=subprocess.PIPE, **options):
    """The real command. With `room`, no file can grow past that many bytes, as on a full disk."""

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    return subprocess.run(
        [sys.executable, "-B", *start, *map(str, arguments)],
        stdout=stdout,
        stderr=subprocess.PIPE,
        preexec_fn=None if room is None else fill_the_disk,
        **options,
    )


def texts(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def contents(folder):
    """Every file that a user sees, but for the database, which records times."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in files
        if not path.name.startswith((".", "exam.db"))
    }


def test_large_print_for_a_late_student_changes_nobody_elses_pages(exam):
    plain, large = (exam(VARIED, "id\na\nb\n", "--per-student") for _ in range(2))
    run("add", plain.folder, "--student", "z")
    warnings = run("add", large.folder, "--student", "z", "--large-print").stderr
    usual, found = contents(plain.folder), contents(large.folder)
    assert found.keys() == usual.keys()
    changed = {name for name in found if found[name] != usual[name]}
    assert changed == {"worksheets-added-3.pdf", "worksheets/z.pdf"}
    assert "The page settings apply to worksheets-added-3.pdf" in warnings


@pytest.fixture(scope="module")
def added_whole(exam):
    built = exam(VARIED)
    run("add", built.folder, "--student", "z", "--spares", 1)
    return contents(built.folder)


@pytest.mark.parametrize("name", ["worksheets-added-3.pdf", "answers.xlsx", "key.csv"])
def test_an_add_that_is_killed_is_finished_by_the_same_command(exam, added_whole, name):
    built = exam(VARIED)
    command = ["add", built.folder, "--student", "z", "--spares", 1]
    assert process(name, *command, start=("-c", KILLED_AT)).returncode == -signal.SIGKILL
    assert "Added 2 papers" in run(*command).stdout
    assert contents(built.folder) == added_whole
    assert "Added 0 papers" in run("add", built.folder, "--student", "z").stdout


@pytest.mark.parametrize("has_marker", [True, False])
def test_an_add_that_cannot_write_says_what_it_stored(exam, added_whole, has_marker):
    built = exam(VARIED)
    command = ["add", built.folder, "--student", "z", "--spares", 1]
    (built.folder / "worksheets-added-3.pdf").mkdir()
    assert "the exam now holds 2 more papers" in refusal(*command)
    (built.folder / "worksheets-added-3.pdf").rmdir()
    if has_marker:
        run("print", built.folder)
    else:
        (built.folder / ".adding-from-3").unlink()
    assert "Finished adding z and spare-1" in run(*command).stderr
    assert contents(built.folder) == added_whole


def test_finishing_an_add_keeps_what_was_typed_meanwhile(exam):
    built = exam(VARIED)
    (built.folder / "answers.csv").write_text("typed")
    (built.folder / "key.pdf").unlink()
    (built.folder / "key.pdf").mkdir()
    refusal("add", built.folder, "--student", "y")
    (built.folder / "key.pdf").rmdir()
    (built.folder / "answers-added-3.csv").write_text("typed too")
    run("add", built.folder, "--student", "z")
    assert (built.folder / "answers-added-3.csv").read_text() == "typed too"
    assert [row["student"] for row in rows(built.folder / "answers-added-4.csv")] == ["z"]
    assert [row["student"] for row in rows(built.folder / "key.csv")] == ["a", "b", "y", "z"]


def test_print_gives_the_paper_that_a_student_sat(exam):
    built = exam(VARIED, "id,name\na,Student A\nb,Student B\n", "--spares", 2)
    own, spare, other = (built.key[name]["paper"] for name in ("a", "spare-1", "spare-2"))
    built.grade(built.file(f"student,paper,q.value\na,{spare},1\nguest,{other},1\n"))
    out = built.home / "out.pdf"

    def printed(student, *flags):
        run("print", built.folder, "--student", student, "--out", out, *flags)
        return texts(out)[0]

    key = printed("a", "--key")
    assert spare in key and own not in key and "Student A" in key
    assert built.key["spare-1"]["q.value"] in key
    assert spare in printed("a")
    assert other in printed("guest", "--key")
    assert own in printed(own, "--key")
    assert built.key["b"]["paper"] in printed("b", "--key")


def test_the_key_of_a_student_who_answered_on_two_papers_has_each_of_their_trees(exam):
    built = exam(VARIED + VARIED.replace('"q"', '"r"'), "id\na\n", "--spares", 1)
    own, spare = built.key["a"], built.key["spare-1"]
    built.grade(built.file(f"student,paper,q.value\na,{own['paper']},1\n"))
    built.grade(built.file(f"student,paper,r.value\na,{spare['paper']},1\n"))
    run(
        "print", built.folder, "--student", "a", "--key", "--per-student", "--out", built.home / "k"
    )
    words = " ".join(texts(built.home / "k/a.pdf")).split()
    assert own["q.value"] in words and spare["r.value"] in words
    assert spare["q.value"] not in words


def cut_by(count):
    return lambda data: data[:-count]


def flip_a_bit_of_a_question(data):
    header = compressed({})[:2]
    place = data.index(b"]]" + header) + 20
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.parametrize(
    "damage", [cut_by(1), cut_by(3000), cut_by(4096), cut_by(50_000), flip_a_bit_of_a_question]
)
def test_a_damaged_exam_is_not_backed_up(exam, damage):
    built = exam(VARIED)
    database = built.folder / "exam.db"
    database.write_bytes(damage(database.read_bytes()))
    assert "is damaged" in refusal("backup", built.folder, "--out", built.home / "copy")
    assert not (built.home / "copy").exists()


def test_a_backup_that_fails_is_no_exam_until_it_is_run_again(exam):
    built = exam(VARIED)
    built.grade(built.folder / "key.csv")
    (built.folder / "scans").mkdir()
    (built.folder / "scans/page.jpg").write_bytes(b"picture")
    copy = built.home / "copy"
    (copy / "scans/page.jpg").mkdir(parents=True)
    assert "page.jpg" in refusal("backup", built.folder, "--out", copy)
    assert not (copy / "exam.db").exists()
    (copy / "scans/page.jpg").rmdir()
    run("backup", built.folder, "--out", copy)
    assert (copy / "scans/page.jpg").read_bytes() == b"picture"
    assert lines("grade", copy) == lines("grade", built.folder)


@pytest.mark.parametrize(
    ("command", "room"),
    [
        ("build exam.toml --papers 2 --out new", 0),
        ("build exam.toml --papers 2 --out new", 20_000),
        ("init new", 0),
        ("templates new", 500),
        ("backup exam --out .", 20_000),
        ("export exam --format prairielearn --out new", 600),
        ("add exam --student z", 0),
    ],
)
def test_a_full_disk_gets_a_message_and_leaves_nothing_in_the_way(exam, command, room):
    built = exam(VARIED)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    before = contents(built.home)
    failed = process(*command.split(), room=room, cwd=built.home, env=environment)
    assert (failed.returncode, failed.stderr[:7]) == (1, b"Error: ")
    assert b"Traceback" not in failed.stderr and b".partial" not in failed.stderr
    assert contents(built.home) == before
    assert not (built.home / "new").exists() and not (built.home / "exam.db").exists()


def test_an_export_appears_only_with_the_exam_that_it_keeps(tmp_path):
    (tmp_path / "file").touch()
    command = ["export", "quiz", "--variants", 1, "--format", "json", "--out", tmp_path / "q.json"]
    refusal(*command, "--keep", tmp_path / "file/exam")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_demo_that_fails_leaves_no_folder(tmp_path, monkeypatch):
    def fail(*arguments, **keywords):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("autograde.demo.tour.STUDENTS", 4)
    monkeypatch.setattr("autograde.demo.tour.simulate_class", fail)
    assert "Free some space" in refusal("demo", "--out", tmp_path / "demo")
    assert list(tmp_path.iterdir()) == []


def test_withdrawn_feedback_goes_and_nobody_elses_file_does(exam):
    built = exam(VARIED, "id\na\nb\nc\nd\ne\n")
    built.grade(built.file("student,q.value\na,1\nb,1\nc,1\nd,1\ne,1\n"))
    run("feedback", built.folder)
    folder = built.folder / "feedback"
    shutil.copy(folder / "a.pdf", folder / "a-before-appeal.pdf")
    commented = PdfWriter(folder / "c.pdf", incremental=True)
    commented.add_metadata({"/Subject": "Seen"})
    commented.write(folder / "c.pdf")
    run("print", built.folder, "--student", "d", "--out", folder / "d.pdf")
    (folder / "e.pdf").write_text("notes")
    for student in "acde":
        run("correct", "withdraw", built.folder, student)
    assert "Removed a.pdf," in run("feedback", built.folder).stderr
    assert {path.stem for path in folder.iterdir()} == {"a-before-appeal", *"bcde"}
    run("correct", "withdraw", built.folder, "b")
    assert "Removed b.pdf," in refusal("feedback", built.folder)


def test_another_exams_feedback_in_the_same_folder_stays(exam, tmp_path):
    built = exam(VARIED, "id\n003\nz\n")
    shutil.copy(DATA / "format-2/exam.db", tmp_path)
    run("feedback", tmp_path, "--out", built.home / "all")
    before = contents(built.home / "all")
    built.grade(built.file("student,q.value\nz,1\n"))
    run("feedback", built.folder, "--out", built.home / "all")
    assert contents(built.home / "all").keys() == {*before, "z.pdf"} > {"003.pdf"}


def test_the_longest_ids_get_files_of_their_own(exam):
    ids = ["𠮷" * 99 + end for end in "𠮷𠮟"]
    built = exam(VARIED, "\n".join(["id", *ids]), "--per-student")
    built.grade(built.folder / "key.csv")
    run("feedback", built.folder)
    for name in ("worksheets", "feedback"):
        assert len(list((built.folder / name).iterdir())) == 2


def test_redirected_output_is_utf_8_whatever_the_console_is(exam):
    built = exam(VARIED, "id,name\n学1,Ünal 学\n")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    found = process("links", built.folder, "--base-url", "http://h", env=environment)
    assert "学1,Ünal 学,http://h/p/" in found.stdout.decode()


def test_links_that_cannot_be_written_out_say_that_the_old_ones_are_revoked(exam):
    built = exam(VARIED)
    room = 10 * (built.folder / "exam.db").stat().st_size
    with (built.home / "links.csv").open("wb") as full:
        full.seek(room)
        command = ["links", built.folder, "--base-url", "http://h", "--revoke", "a"]
        failed = process(*command, room=room, stdout=full)
    assert failed.returncode == 1
    [message] = failed.stderr.decode().splitlines()
    assert "the old links are revoked" in message


def test_a_lock_that_cannot_be_made_gets_a_message(exam):
    built = exam(VARIED)
    (built.folder / "exam.db-adding").mkdir()
    assert "folder can be written" in refusal("add", built.folder, "--student", "z")
    with closing(sqlite3.connect(built.folder / "exam.db")) as connection:
        assert connection.execute("SELECT count(*) FROM papers").fetchone() == (2,)
