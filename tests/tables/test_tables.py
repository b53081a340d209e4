"""Rosters and answer tables as people save them."""

import datetime
import io
import json
import resource
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from autograde import AutogradeError
from autograde.tables.roster import read_roster

from support.commands import refusal, run
from support.exams import given

BLUEPRINT = given("[[-3,5],[-4,9,1],[-5/2,-7]]", "value = 1, move = 2, pruned = 4")
CLEAN = "student,q.value,q.move,q.pruned\n00123,-3,1,L4 L5\nZoë,-2.5,1,L4\n"
MARKS = {"00123": 7, "Zoë": 4}


@pytest.fixture(scope="module")
def built(exam):
    return exam(BLUEPRINT, "id\n00123\nZoë\n")


def workbook(*rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


HEADER = ["student", "q.value", "q.move", "q.pruned"]
SAVED = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("-2.5", "-2,5"),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs in utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.replace("-3", "–3").encode("cp1252"),
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
    "upper case and spaces": CLEAN.upper().replace(",", " , "),
    "title and empty rows": "Midterm, section A\n\n,,,\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "pasted together": CLEAN.replace("Zoë", ",".join(HEADER) + "\nZoë"),
    "lost zeros": CLEAN.replace("00123", "123"),
    "id as a float": CLEAN.replace("00123", "123.0"),
    "guarded id and minus": CLEAN.replace("00123", '"=""00123"""').replace("-3", "'-3"),
    "reordered": "Q.pruned,q_move,Student ID,Value\nL5 L4,1,00123,−3\nL4,1,Zoë,-5/2\n",
    "a row for each answer": "student,part,answer\n00123,q.value,-3\nZoë,q.move,1\n"
    "00123,q.move,1\n00123,q.pruned,L4 L5\nZoë,q.pruned,L4\n",
    "question and part": "id\tquestion\tpart\tanswer\n00123\tq\tvalue\t-3\n00123\tq\tmove\t1\n"
    "00123\tq\tpruned\tL4,L5\nZoë\tq\tmove\t1\nZoë\tq\tpruned\tL4\n",
    "xlsx": workbook(["Marks"], [], HEADER, [123, -3.0, 1, "L4 L5"], ["Zoë", -2.5, 1, "L4"]),
    "json list": json.dumps(
        [
            {"student": "00123", "q.value": -3, "q.move": 1, "q.pruned": ["L4", "L5"]},
            {"student": "Zoë", "answers": {"q": {"value": None, "move": 1, "pruned": "L4"}}},
        ]
    ),
    "json lines": '{"student": "00123", "q.value": -3, "q.move": 1, "q.pruned": "L4 L5"}\n'
    '{"student": "Zoë", "q.move": 1}\n{"student": "Zoë", "q.pruned": "L4"}',
    "json by student": '{"00123": {"q.value": -3, "q.move": 1, "q.pruned": "L4 L5"},'
    '"Zoë": {"q.move": 1, "q.pruned": "L4"}}',
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_marks(built, form):
    assert built.scores(built.file(SAVED[form]), "--dry-run", "--strict") == MARKS


def test_a_decimal_comma_in_a_semicolon_file_is_right(exam):
    halves = exam(given("[5/2,1]", "value = 1"))
    assert halves.scores(halves.file("student;q.value\na;2,5\nb;25\n"), "--strict") == {
        "a": 1,
        "b": 0,
    }


def test_guesses_come_with_a_notice(built):
    for form, notice in (("windows-1252", "--encoding"), ("lost zeros", "matched 123 as 00123")):
        assert notice in run("grade", built.folder, built.file(SAVED[form]), "--dry-run").stderr
    mac = built.file(CLEAN.encode("mac-roman"))
    assert built.scores(mac, "--dry-run", "--encoding", "mac-roman") == MARKS


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("00123,-3,1,L4, L5", "5 cells but the header has 4"),
        ('00123,"-3,1,L4 L5', "never closed"),
        ("00123,-3,1," + "L" * 30_000, "limit of 20,000 characters"),
        ("nobody,-3,1,L4 L5", "not on the roster"),
        (",-3,1,L4 L5", "names no student"),
        ("1.23E+02,-3,1,L4 L5", "rounded the id"),
    ],
    ids=lambda value: value[:25],
)
def test_one_bad_row_goes_to_review_and_stops_nobody(exam, row, cause):
    fresh = exam(BLUEPRINT, "id\n00123\nZoë\n")
    path = fresh.file(CLEAN.replace("00123,-3,1,L4 L5", row))
    assert fresh.scores(path) == {"Zoë": 4}
    [finding] = fresh.review
    assert (finding["file"], finding["line"]) == (path.name, "2")
    assert cause in finding["cause"]
    run("grade", fresh.folder, "--strict", status=1)


def test_dates_and_unsaved_formulas_in_a_workbook_are_unreadable(built):
    path = built.file(workbook(HEADER, ["00123", "=1-4", 1, datetime.datetime(2026, 4, 5)]))
    parts = built.grade(path, "--dry-run")["00123"]["parts"]
    assert [part["status"] for part in parts.values()] == ["unreadable", "right", "unreadable"]
    assert "date" in parts["q.pruned"]["cause"]


def test_a_second_sheet_of_answers_goes_to_review(built):
    book = openpyxl.load_workbook(io.BytesIO(SAVED["xlsx"]))
    book.copy_worksheet(book.active).title = "Section B"
    book.save(built.home / "two.xlsx")
    result = run("grade", built.folder, built.home / "two.xlsx", "--dry-run", "--strict", status=1)
    assert "'Section B'" in result.stderr


def test_a_misspelt_column_is_not_passed_over_in_silence(built):
    path = built.file(CLEAN.replace("q.pruned", "q.prund"))
    result = run("grade", built.folder, path, "--dry-run", "--strict", status=1)
    assert "Did you mean 'q.pruned'?" in result.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("a,b\n1,2\n", "no student or paper column"),
        ("student,x\n1,2\n", "--map"),
        ("student,q.value,Q.VALUE\n1,2,3\n", "both hold q.value"),
        ('[{"student": 1,]', "line 1, column 16"),
        (b"PK\x03\x04 broken", "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0 old", "is damaged"),
        (b"%PDF-1.4 ...", "not a table"),
    ],
)
def test_an_unusable_file_is_refused_by_name_and_nothing_is_stored(built, content, cause):
    good, bad = built.file(CLEAN), built.file(content)
    message = refusal("grade", built.folder, good, bad)
    assert bad.name in message
    assert cause in message
    assert built.scores("--dry-run") == {}


def with_sheet(blocks):
    out = io.BytesIO()
    source = zipfile.ZipFile(io.BytesIO(workbook(HEADER)))
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            with target.open(name, "w") as part:
                part.writelines(blocks if name.endswith("sheet1.xml") else [source.read(name)])
    return out.getvalue()


def sheet_of(rows):
    namespace = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    return with_sheet(
        [b'<worksheet xmlns="%s"><sheetData>' % namespace, rows, b"</sheetData></worksheet>"]
    )


OVERSIZED = {
    "50,000,000 bytes": lambda: b"x" * 50_000_001,
    "1,000,000 rows": lambda: b"student,q.value\n" + b"a,1\n" * 1_000_001,
    "10,000,000 cells": lambda: b"student,q.value\n" + b"," * 40_000_000,
    "5,000 columns": lambda: b"student,q.value" + b",x" * 9000 + b"\na,1" * 200_000,
    "20 levels": lambda: b"[" * 1_000_000,
    "bytes when unpacked": lambda: with_sheet([b" " * 1_000_000] * 201),
    "XML entities": lambda: with_sheet([b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet/>']),
    "rows. Split": lambda: sheet_of(b'<row r="2000000000"><c r="A2000000000"><v>1</v></c></row>'),
}


@pytest.mark.parametrize("limit", OVERSIZED)
def test_past_a_limit_the_refusal_fits_a_cap_on_memory_and_time(built, limit):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [
        sys.executable,
        "-m",
        "autograde",
        "grade",
        built.folder,
        built.file(OVERSIZED[limit]()),
    ]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, check=False)
    assert result.returncode == 1
    assert limit in result.stderr
    assert "Traceback" not in result.stderr


def roster_of(tmp_path, text, **options):
    (tmp_path / "r.csv").write_bytes(text.encode())
    roster = read_roster(tmp_path / "r.csv", **options)
    return [(student.id, student.name) for student in roster.students], " ".join(roster.notices)


def test_a_roster_is_read_whole_and_ids_stay_as_typed(tmp_path):
    text = "\ufeffid,name\r\n00123,Zoë\r\n123,B\r\n12345678901,C\r\nl213248,D\r\n"
    assert roster_of(tmp_path, text) == (
        [("00123", "Zoë"), ("123", "B"), ("12345678901", "C"), ("l213248", "D")],
        "",
    )


def test_bad_roster_rows_are_named_and_stop_nobody(tmp_path):
    students, notices = roster_of(tmp_path, "id,name\n1,A\n,B\n1,C\n1.2E+10,D\n2,E\n")
    assert students == [("1", "A"), ("2", "E")]
    assert all(
        f"line {line}: no paper for '{name}'" in notices for line, name in enumerate("BCD", 3)
    )
    with pytest.raises(AutogradeError, match="the id column option"):
        roster_of(tmp_path, "seat,name\n7,A\n")
    assert roster_of(tmp_path, "seat,name\n7,A\n", id_column="Seat")[0] == [("7", "A")]


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("canvas_gradebook.csv", "7001"),
        ("canvas_gradebook_semicolon_bom.csv", "7001"),
        ("blackboard_gradebook.csv", "s1"),
        ("blackboard_gradebook_utf16.xls", "s1"),
        ("brightspace_grades.csv", "s1"),
        ("gradescope_grades.csv", "s1@example.edu"),
        ("gradescope_roster.csv", "s1@example.edu"),
        ("moodle_grades.csv", "s2@example.edu"),
        ("moodle_participants.csv", "s1@example.edu"),
        ("moodle_responses.csv", "s5@example.edu"),
    ],
)
def test_each_systems_roster_loads_unedited(samples, name, first):
    students = read_roster(samples / name).students
    assert (len(students), students[0].id) == (5, first)
    assert (
        sum("Zoë" in student.name and "Exámple-Núñez" in student.name for student in students) == 1
    )


@pytest.mark.parametrize(
    "name", ["google_forms_download.csv", "google_forms_via_sheets.csv", "microsoft_forms.xlsx"]
)
def test_form_exports_load_with_a_mapping(exam, samples, name):
    question = given("[-5,[[-3],[1,2,3]]]", "value = 1, move = 1, pruned = 1")
    built = exam(question, samples / "canvas_gradebook.csv")
    pairs = ("Root value?=q.value", "Best move?=q.move", "Pruned leaves?=q.pruned")
    flags = [word for pair in pairs for word in ("--map", pair)]
    marks = built.grade(samples / name, *flags)
    assert list(marks) == ["7001", "7002", "7003"]
    assert all(line["parts"]["q.value"]["status"] == "right" for line in marks.values())
    assert marks["7001"]["parts"]["q.move"]["status"] == "right"
    assert built.grade(samples / name, *flags, "--id-column", "Student ID") == marks
    assert len(read_roster(samples / name).students) == 3
