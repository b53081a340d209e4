import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter

import openpyxl
import psutil
import pypdfium2
import pytest
from pypdf import PdfReader

from autograde.exam.codes import is_well_formed

from support import oracle
from support.commands import lines, refusal, rows, run
from support.exams import AIMA, ALL_KINDS, given
from support.paths import DATA
from support.stored_marks import assert_same_marks

SMALL = '[[question]]\nid = "q"\npruned = 2\nask = { value = 1, move = 1, pruned = 2 }'


def exported(built):
    run("export", built.folder, "--format", "json", "--out", built.home / "out.json")
    return [json.loads(line) for line in (built.home / "out.json").read_text().splitlines()]


def test_the_main_job_on_a_canvas_roster(exam, midterm, samples):
    built = exam(midterm, samples / "canvas_gradebook.csv")
    assert list(built.key) == ["7001", "7002", "7003", "7004", "7005"]
    header = (built.folder / "answers.csv").read_text(encoding="utf-8").splitlines()[0]
    assert header == (
        "student,name,paper,q1.N2,q1.N3,q1.N4,q1.value,q1.move,q2.value,q2.pruned,q3.value,q3.move"
    )
    assert len({line["tree"] for line in exported(built)}) == 15
    assert set(built.scores(built.folder / "key.csv").values()) == {12}
    assert [row["score"] for row in rows(built.folder / "grades.csv")] == ["12"] * 5
    assert built.review == []


def test_every_kind_and_part_has_a_right_key_that_earns_full_marks(exam):
    built = exam(ALL_KINDS, 12)
    for line in exported(built):
        tree, question = oracle.read(line["tree"]), line["question"]
        turns = {"maxn": "ABC", "paranoid": ("max", "min", "min")}.get(line["kind"], ("max", "min"))
        if line["kind"] == "paranoid":
            tree = oracle.refill(tree, (leaf[0] for leaf in oracle.leaves(tree)))
        answers = line["answers"]
        assert oracle.read(answers[f"{question}.value"]) == oracle.value(tree, turns)
        assert [int(answers[f"{question}.move"])] == oracle.best_moves(tree, turns)
        if line["kind"] in ("alphabeta", "paranoid"):
            labels = " ".join(f"L{leaf}" for leaf in oracle.pruned(tree, turns))
            assert answers[f"{question}.pruned"] == (labels or "none")
        assert all(built.key[line["student"]][c].lstrip("'") == text for c, text in answers.items())
    assert set(built.scores(built.folder / "key.csv", "--strict").values()) == {24}


def test_the_same_seed_gives_the_same_files(exam, midterm):
    first, second = exam(midterm), exam(midterm)
    for name in ("worksheets.pdf", "key.pdf", "key.csv", "answers.xlsx"):
        assert (first.folder / name).read_bytes() == (second.folder / name).read_bytes()


def test_a_paper_depends_on_its_student_not_on_the_rest_of_the_roster(exam, midterm):
    first, second = exam(midterm, "id\na\nb\n"), exam(midterm, "id\nz\nb\ny\na\n")
    assert all(second.key[student] == row for student, row in first.key.items())


def test_an_issued_exam_and_other_peoples_files_are_never_overwritten(exam):
    built = exam(SMALL)
    before = (built.folder / "exam.db").read_bytes()
    again = ["build", built.home / "exam.toml", "--papers", 1, "--out"]
    assert "never overwritten" in refusal(*again, built.folder)
    assert "already in use" in refusal(*again, built.home)
    assert "destroy" in refusal(
        "export", built.folder, "--format", "json", "--out", built.folder / "exam.db"
    )
    for command, name in (("print", "worksheets.pdf"), ("feedback", "key.pdf")):
        assert "destroy" in refusal(command, built.folder, "--out", built.folder / name)
    assert "destroy" in refusal(
        "export", "quiz", "--format", "json", "--out", built.folder / "answers.csv"
    )
    assert (built.folder / "exam.db").read_bytes() == before
    with sqlite3.connect(built.folder / "exam.db") as connection:
        for statement in ("DELETE FROM papers", "UPDATE variants SET tree = ''"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                connection.execute(statement)


def test_a_killed_build_leaves_no_exam_and_no_workers(tmp_path):
    (tmp_path / "b.toml").write_text(SMALL)
    command = [sys.executable, "-m", "autograde", "build", "b.toml", "--out", "out", "--jobs", "2"]
    with subprocess.Popen(
        [*command, "--papers", "20000"], cwd=tmp_path, stderr=subprocess.PIPE
    ) as job:
        assert b"Making questions" in job.stderr.readline()
        workers = psutil.Process(job.pid).children()
        job.send_signal(signal.SIGKILL)
    assert workers
    for _ in range(600):
        if not (workers := [w for w in workers if is_alive(w)]):
            break
        time.sleep(0.1)
    assert not workers
    assert not (tmp_path / "out").exists()
    run("build", tmp_path / "b.toml", "--papers", 1, "--out", tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b.toml", "out"]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_large_class_is_one_valid_pdf_whatever_the_number_of_jobs(exam):
    blueprint = 'title = "See 1 0 R"\n' + SMALL.replace(
        "pruned = 2\n", 'pruned = 2\nvalues = "0..3"\n'
    )
    built, alone = (exam(blueprint, 850, "--jobs", jobs, "--no-duplex") for jobs in (2, 1))
    assert built.key == alone.key
    assert len({line["tree"] for line in exported(built)}) == 850
    reader = PdfReader(built.folder / "worksheets.pdf", strict=True)
    assert (len(reader.pages), reader.metadata.title) == (850, "See 1 0 R")
    document = pypdfium2.PdfDocument(built.folder / "key.pdf")
    for number in (1, 400, 401, 850):
        assert built.key[str(number)]["paper"] in reader.pages[number - 1].extract_text()
        assert (
            built.key[str(number)]["paper"]
            in document[number - 1].get_textpage().get_text_bounded()
        )


def test_late_students_and_spares_change_nobody_elses_paper(exam, midterm):
    built = exam(midterm)
    before = exported(built)
    built.grade(built.folder / "key.csv")
    run("add", built.folder, "--student", "c", "--name", "Student C")
    run("add", built.folder, "--roster", built.file("id\nb\nd\n"), "--spares", 1)
    after = exported(built)
    assert after[: len(before)] == before
    everyone = ["a", "b", "c", "d", "spare-1"]
    assert [row["student"] for row in rows(built.folder / "answers.csv")] == everyone
    assert len(PdfReader(built.folder / "worksheets.pdf").pages) == 10
    assert "Student C" in PdfReader(built.folder / "worksheets-added-3.pdf").pages[0].extract_text()
    assert built.scores() == {"a": 12, "b": 12}
    spare = next(row for row in rows(built.folder / "key.csv") if row["student"] == "spare-1")
    sat = built.file(json.dumps([spare | {"student": "d"}]), "sat.json")
    assert built.scores(sat)["d"] == 12


@pytest.mark.parametrize("name", ["answers.csv", "answers.xlsx"])
def test_adding_keeps_an_answers_table_that_is_in_use(exam, name):
    built = exam(SMALL)
    typed = (built.folder / name).read_bytes() + b"typed"
    (built.folder / name).write_bytes(typed)
    run("add", built.folder, "--student", "c")
    assert (built.folder / name).read_bytes() == typed
    assert [row["student"] for row in rows(built.folder / "answers-added-3.csv")] == ["c"]


def test_build_warns_of_a_shared_answer_and_only_then(exam):
    warnings = exam(SMALL.replace("pruned = 2\n", "pruned = 4\n")).built.stderr
    assert "q.pruned: every student has the same answer (L5 L6 L8 L9)" in warnings
    assert "q.move: every student" in warnings
    assert "equal work" in exam(SMALL.replace("pruned = 2\n", "")).built.stderr
    assert exam(SMALL.replace("pruned = 2\n", "depth = 3\npruned = 6\n")).built.stderr == ""


def test_a_class_gets_each_best_move_about_equally(exam):
    roster = "id\n" + "".join(f"s{n}\n" for n in range(150))
    built = exam(SMALL.replace("pruned = 2\n", "depth = 3\npruned = 8\n"), roster)
    assert all(35 <= n <= 65 for n in Counter(row["q.move"] for row in built.key.values()).values())


def test_the_check_character_catches_any_one_slip(exam):
    code = exam(SMALL).key["a"]["paper"]
    assert is_well_formed(code)
    for at in range(6):
        typos = {code[:at] + c + code[at + 1 :] for c in "23456789ABCDEFGHJKMNPQRSTUVWXYZ"}
        typos.add(code[:at] + code[at : at + 2][::-1] + code[at + 2 :])
        assert not any(map(is_well_formed, typos - {code}))


def test_names_stay_text_in_spreadsheets(exam):
    built = exam(given("[-3,-7/2]", "value = 1"), 'id,name\n00123,=1+1\n-x,"@A & <b>"\n')
    assert [list(row.values())[:2] for row in built.key.values()] == [
        ["00123", "'=1+1"],
        ["'-x", "'@A & <b>"],
    ]
    assert built.key["00123"]["q.value"] == "-3"
    assert built.scores(built.folder / "key.csv", "--strict") == {"00123": 1, "-x": 1}
    book = openpyxl.load_workbook(built.folder / "answers.xlsx")
    sheet = book.active
    assert [(c.value, c.data_type, c.number_format) for c in sheet[2][:2]] == [
        ("00123", "s", "@"),
        ("=1+1", "s", "@"),
    ]
    assert sheet.column_dimensions["D"].number_format == "@"
    sheet["D2"] = "-3"
    book.save(built.home / "filled.xlsx")
    assert built.scores(built.home / "filled.xlsx", "--strict")["00123"] == 1


def test_export_from_a_blueprint_or_a_preset(tmp_path):
    (tmp_path / "b.toml").write_text(given("[[0,4],[-2,9]]", "value = 1"))
    out = ["--format", "json", "--out", tmp_path / "q.json", "--variants", 3]
    run("export", tmp_path / "b.toml", *out)
    found = [json.loads(line) for line in (tmp_path / "q.json").read_text().splitlines()]
    assert [line["answers"] for line in found] == [{"q.value": "0"}] * 3
    assert lines("export", "quiz", *out)[0]["questions"] == 6
    assert "Did you mean 'quiz'?" in refusal("export", "quizz", *out)


@pytest.mark.parametrize("stored", [f"format-{number}" for number in range(1, 7)])
def test_an_exam_folder_of_each_format_keeps_its_marks(tmp_path, stored):
    shutil.copy(DATA / stored / "exam.db", tmp_path)
    assert_same_marks(lines("grade", tmp_path), stored)
    for command in ("print", "feedback", "report", "history"):
        run(command, tmp_path)
    run("add", tmp_path, "--spares", 1)
    run("correct", "ties", tmp_path, "prune")


def test_what_left_an_exam_of_format_2_still_finds_its_way_back(tmp_path):
    """A sheet that it printed, and a report with the codes of variants that it exported."""
    stored = DATA / "format-2"
    shutil.copy(stored / "exam.db", tmp_path)
    [page] = lines("scan", tmp_path, stored / "sheet.png")
    assert (page["student"], page["status"]) == ("005", "read")
    marks = {line["student"]: line for line in lines("grade", tmp_path, stored / "report.csv")}
    assert marks["005"]["parts"]["q1.pruned"]["status"] == "right"
    assert marks["006"]["score"] == marks["006"]["max"]


def test_a_damaged_or_newer_database_is_refused(exam):
    built = exam(given(AIMA, "value = 1"))
    with sqlite3.connect(built.folder / "exam.db") as connection:
        connection.execute("PRAGMA user_version = 99")
    assert "newer autograde" in refusal("grade", built.folder)
    (built.folder / "exam.db").write_bytes(b"not a database" * 100)
    assert "damaged" in refusal("grade", built.folder)
    assert "has no exam.db" in refusal("grade", built.home)
