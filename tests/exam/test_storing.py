"""Whose answers a row holds, which row counts, and that none is lost."""

import json
import resource
import signal
import sqlite3
import subprocess
import sys
import time

import pytest

from support.commands import rows, run
from support.exams import AIMA, given

BLUEPRINT = given(AIMA, "value = 1, move = 2")
VARIED = '[[question]]\nid = "q"\nkind = "minimax"\nvalues = "0..999"\nask = { value = 1 }'
HEAD = "student,q.value,q.move\n"


def stored(built):
    with sqlite3.connect(built.folder / "exam.db") as connection:
        return connection.execute("SELECT count(*) FROM responses").fetchone()[0]


def grading(built, path, **options):
    command = [sys.executable, "-m", "autograde", "grade", built.folder, path]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def test_lines_come_in_roster_order_for_students_with_answers(exam):
    built = exam(BLUEPRINT, "id\nc\nb\na\n")
    assert list(built.scores(built.file(HEAD + "a,3,1\nb,,\nc,3,\n")).items()) == [
        ("c", 1),
        ("a", 3),
    ]
    assert [row["score"] for row in rows(built.folder / "grades.csv")] == ["1", "", "3"]


def test_a_dry_run_writes_nothing(exam):
    built = exam(BLUEPRINT)
    before = {path: path.read_bytes() for path in built.folder.iterdir()}
    assert built.scores(built.file(HEAD + "a,3,1\n"), "--dry-run") == {"a": 3}
    assert {path: path.read_bytes() for path in built.folder.iterdir()} == before


def test_the_later_row_counts_with_a_notice_and_both_are_kept(exam):
    built = exam(BLUEPRINT)
    result = run("grade", built.folder, built.file(HEAD + "a,3,1\na,3,\n"))
    assert "more than one row" in result.stderr
    assert (built.scores(), stored(built)) == ({"a": 1}, 2)


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2026-03-02 10:00", "2026-03-02 9:00"),
        ("2026/03/02 1:10:05 PM EST", "2026/03/02 11:10:05 AM EST"),
        ("01/04/2026 9:00", "30/03/2026 9:00"),
        ("2026-03-02T09:00-05:00", "2026-03-02T10:00Z"),
        ("46083.5", "46083.25"),
    ],
)
def test_timestamps_decide_which_row_is_later(exam, later, earlier):
    built = exam(BLUEPRINT)
    path = built.file(f"Timestamp,{HEAD}{later},a,3,1\n{earlier},a,0,2\n")
    assert built.scores(path, "--strict") == {"a": 3}


def test_dates_that_read_two_ways_go_to_review(exam):
    built = exam(BLUEPRINT)
    built.grade(built.file(f"Timestamp,{HEAD}01/04/2026,a,3,1\n02/03/2026,a,0,2\n"))
    assert "which row is later" in built.review[0]["cause"]


def test_loading_a_file_again_changes_nothing(exam):
    built = exam(BLUEPRINT)
    first = built.file(HEAD + "a,0,2\nb,3,1\n")
    built.grade(first)
    built.grade(built.file(HEAD + "a,3,1\n"))
    before = (built.folder / "exam.db").read_bytes()
    assert built.scores(first, built.file(first.read_bytes())) == {"a": 3, "b": 3}
    assert (built.folder / "exam.db").read_bytes() == before


def test_editing_a_file_changes_only_the_edited_rows(exam):
    built = exam(BLUEPRINT)
    built.grade(built.file(HEAD + "a,0,2\nb,3,1\n", "main.csv"), built.file(HEAD + "a,3,1\n"))
    assert built.scores(built.file(HEAD + "a,0,2\nb,3,\n", "main.csv")) == {"a": 3, "b": 1}
    assert built.scores(built.file(HEAD + "a,0,2\nb,3,1\n", "main.csv")) == {"a": 3, "b": 3}
    assert built.scores(built.file(HEAD + "b,3,1\n", "main.csv")) == {"a": 3, "b": 3}


def test_two_markers_can_each_fill_in_some_columns(exam):
    built = exam(BLUEPRINT)
    assert built.scores(built.file(HEAD + "a,3,\n"), built.file(HEAD + "a,,1\n")) == {"a": 3}


def test_a_row_is_never_graded_against_the_wrong_tree(exam):
    built = exam(VARIED, "id\na\nb\nc\nd\n")
    a, b, c = (built.key[student] for student in "abc")
    typo = c["paper"][:-1] + ("2" if c["paper"][-1] != "2" else "3")
    table = f"student,paper,q.value\na,{b['paper']},{b['q.value']}\nc,{typo},1\n"
    table += f",{a['paper'].lower()},{a['q.value']}\n"
    assert built.scores(built.file(table)) == {"a": 1}
    assert ["disagree" in row["cause"] for row in built.review] == [True, False]
    assert "mistyped" in built.review[1]["cause"]


def test_ids_that_a_spreadsheet_made_equal_are_not_guessed(exam):
    built = exam(BLUEPRINT, "id\n00123\n123\n12345678901\n")
    assert built.scores(built.file(HEAD + "00123,3,1\n123,3,2\n"), "--dry-run") == {
        "00123": 3,
        "123": 1,
    }
    assert built.scores(built.file(HEAD + "123,3,1\n123,3,2\n")) == {}
    assert all("could be 00123 or 123" in row["cause"] for row in built.review)
    rounded = f"student,paper,q.value\n1.23457E+10,{built.key['12345678901']['paper']},3\n"
    assert built.scores(built.file(rounded)) == {"12345678901": 1}


def test_a_row_that_waited_for_a_late_student_is_marked_when_loaded_again(exam):
    built = exam(BLUEPRINT)
    path = built.file(HEAD + "late,3,1\n")
    assert built.scores(path) == {}
    run("add", built.folder, "--student", "late")
    assert built.scores(path, "--strict") == {"late": 3}


def test_four_versions_serve_a_hall(exam):
    built = exam(VARIED, 4)
    versions = list(built.key.values())
    students = [str(n) for n in range(1, 10)] + ["007"]
    records = [versions[(n + 1) % 4] | {"student": student} for n, student in enumerate(students)]
    assert built.scores(built.file(json.dumps(records)), "--strict") == dict.fromkeys(students, 1)
    built.grade(built.file("student,q.value\n3,5\n"))
    assert "give this row's paper code" in built.review[0]["cause"]


def test_a_row_with_no_code_is_for_the_spare_that_the_student_sat(exam):
    built = exam(VARIED + "\n" + VARIED.replace('"q"', '"r"'), "id\na\nb\n", "--spares", 1)
    spare, own = built.key["spare-1"], built.key["a"]
    first = built.file(f"student,r.value\na,{spare['r.value']}\n")
    second = built.file(f"student,paper,q.value\na,{spare['paper']},{spare['q.value']}\n")
    assert built.scores(first, second, "--strict") == {"a": 2}
    built.grade(built.file(f"student,paper,r.value\na,{own['paper']},5\n"))
    assert "different papers" in built.review[0]["cause"]
    strays = built.file(f"student,paper,q.value\nb,{spare['paper']},1\nz,{spare['paper']},1\n")
    notices = run("grade", built.folder, strays).stderr
    assert "b and z are all marked on the one paper" in notices
    assert "not on the roster: z" in notices


def test_people_on_a_numbered_paper_are_never_merged(exam):
    built = exam(VARIED, 2)
    people = [",Al", ",Bea", "1,Cy", "1,Di", "1.23457E+10,Ed", "ab1,Flo", "AB1,Flo"]
    table = "".join(f"{who},{built.key['1']['paper']},5\n" for who in people)
    result = run("grade", built.folder, built.file("student,name,paper,q.value\n" + table))
    assert [row["line"] for row in built.review] == ["2", "3", "4", "5", "6"]
    assert [row["name"] for row in rows(built.folder / "grades.csv")] == ["Flo", "Flo"]
    assert "ab1 and AB1 count as different students" in result.stderr


def test_a_wrong_id_that_shows_goes_to_review(exam):
    built = exam(BLUEPRINT)
    built.grade(built.file("student,name,q.value\na,Student B,3\n", "x.csv"))
    assert "has the name of b" in built.review[0]["cause"]
    built.grade(built.file("student,q.value\na,3\n", "x.csv"))
    built.grade(built.file("student,q.value\nb,3\n", "x.csv"))
    assert [(row["student"], "withdraw" in row["cause"]) for row in built.review] == [("a", True)]
    run("correct", "withdraw", built.folder, "a")
    assert built.scores("--strict") == {"b": 1}


def test_editing_one_cell_does_not_revert_a_fix_to_another(exam):
    built = exam(BLUEPRINT)
    built.grade(built.file(HEAD + "a,0,2\n", "main.csv"), built.file("student,q.move\na,1\n"))
    assert built.scores(built.file(HEAD + "a,3,2\n", "main.csv")) == {"a": 3}


def test_a_stored_key_comes_with_a_warning_and_can_be_withdrawn(exam):
    built = exam(BLUEPRINT)
    assert "correct withdraw" in run("grade", built.folder, built.folder / "key.csv").stderr
    built.grade(built.file("student,q.value\na,3\n"))
    run("correct", "withdraw", built.folder, "--file", built.folder / "key.csv")
    assert built.scores("--strict") == {"a": 1}


def test_answers_stay_text_in_review(exam):
    built = exam(BLUEPRINT)
    built.grade(built.file(HEAD + "a,=cmd|x,@x\n+y,3,1\n"))
    cells = [cell for row in built.review for cell in row.values()]
    assert {"'=cmd|x", "'@x", "'+y"} <= set(cells)


@pytest.fixture(scope="module")
def bulky():
    return "student,q.value\n" + "".join(f"x{n},{'7' * 500}\n" for n in range(20_000))


def test_a_kill_in_the_middle_of_a_write_loses_nothing(exam, bulky):
    built = exam(BLUEPRINT)
    built.grade(built.file(HEAD + "a,3,1\n"))
    size = (built.folder / "exam.db").stat().st_size
    with grading(built, path := built.file(bulky)) as job:
        while (built.folder / "exam.db").stat().st_size == size and job.poll() is None:
            time.sleep(0.0005)
        job.send_signal(signal.SIGKILL)
    assert job.returncode == -signal.SIGKILL
    assert built.scores() == {"a": 3}
    assert stored(built) in (1, 20_001)
    built.grade(path)
    assert stored(built) == 20_001


def test_a_full_disk_loses_nothing(exam, bulky):
    built = exam(BLUEPRINT)
    built.grade(built.file(HEAD + "a,3,1\n"))
    grades = (built.folder / "grades.csv").read_bytes()

    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    with grading(built, built.file(bulky), preexec_fn=cap) as job:
        _, message = job.communicate()
    assert job.returncode == 1
    assert "disk has room" in message
    assert (built.folder / "grades.csv").read_bytes() == grades
    assert (built.scores(), stored(built)) == ({"a": 3}, 1)


def test_commands_at_once_keep_every_answer(exam):
    built = exam(BLUEPRINT, "id\n" + "".join(f"s{n}\n" for n in range(6)))
    jobs = [grading(built, built.file(f"{HEAD}s{n},3,1\n")) for n in range(6)]
    assert [(job.communicate()[1], job.returncode) for job in jobs] == [("", 0)] * 6
    assert [row["score"] for row in rows(built.folder / "grades.csv")] == ["3"] * 6
