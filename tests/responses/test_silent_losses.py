"""An answer that is not counted, or may be misread, is always named."""

from contextlib import closing

import pytest
from openpyxl import Workbook

from autograde.tables.roster import read_roster
from autograde.web.served_exam import ServedExam

from support.commands import refusal, run
from support.exams import AIMA, given, marked, variants
from support.site import Site, hours

QUIZ = given("[[3,5],[2,9]]", "value = 1, move = 1, pruned = 4")
ROSTER = "id,name\na,First Alpha\nb,Second Beta\nc,Third Gamma\n"
HEAD = "student,q.value,q.move,q.pruned\n"


@pytest.fixture
def made(exam):
    return exam(QUIZ, ROSTER, "--spares", 1)


@pytest.mark.parametrize("title", ["Pruned leaves?", "1c", ""])
def test_an_unknown_column_of_answers_goes_to_review(made, title):
    made.grade(made.file(f"student,{title},Section,Notes,q.value\na,L4,2,Came late,3\n"))
    [entry] = made.review
    assert (title or "column 2") in entry["cause"]


def test_a_second_sheet_with_fewer_columns_goes_to_review(made):
    book = Workbook()
    for sheet, lines in (
        (book.active, [["student", "q.value", "q.move"], ["a", "3", "1"]]),
        (book.create_sheet("Marker 2"), [["student", "q.pruned"], ["a", "L4"]]),
        (book.create_sheet("Seats"), [["student", "seat"], ["a", "12"]]),
    ):
        for line in lines:
            sheet.append(line)
    book.save(made.home / "two.xlsx")
    made.grade(made.home / "two.xlsx")
    [entry] = made.review
    assert "'Marker 2'" in entry["cause"]


def test_a_file_written_over_another_markers_says_what_it_clears_and_how_to_get_it_back(made):
    first = HEAD + "a,3,1,\nb,3,1,\n"
    made.grade(made.file(first, "marks.csv"))
    told = run("grade", made.folder, made.file(HEAD + "a,,,L4\nb,,,L4\n", "marks.csv")).stderr
    assert "clear 4 stored answers" in told and "under another name" in told
    assert made.scores(made.file(first, "copy.csv")) == {"a": 6, "b": 6}


def test_two_files_that_give_a_student_different_papers_go_to_review(made):
    spare, own = made.key["spare-1"]["paper"], made.key["a"]["paper"]
    made.grade(made.file(f"student,paper,q.value\na,{spare},3\n"))
    made.grade(made.file(f"student,paper,q.pruned\na,{own},L4\n", "second.csv"))
    assert ["different papers" in entry["cause"] for entry in made.review] == [True]
    mended = made.file(f"student,paper,q.pruned\na,{spare},L4\n", "second.csv")
    made.grade(mended)
    assert made.review == []


def test_the_marks_are_refused_under_other_headers(made):
    made.grade(made.file(HEAD + "a,3,1,L4\nb,9,1,none\n"))
    text = (made.folder / "grades.csv").read_text().replace("score,max", "Total,Out of")
    assert "holds marks" in refusal("grade", made.folder, made.file(text))


@pytest.mark.parametrize("name", ["Beta, Second", "beta second", "Second J. Beta"])
@pytest.mark.parametrize("student", ["a", "spare-1"])
def test_another_students_name_in_any_order_goes_to_review(made, student, name):
    table = f'student,name,q.value\n{student},"{name}",3\nb,"{name}",3\n'
    assert made.scores(made.file(table)) == {"b": 1}
    assert "the name of b" in made.review[0]["cause"]


def test_times_in_another_script_are_not_passed_over(made):
    made.grade(made.file("時刻,student,q.value\n2026年3月2日 10時,a,3\n2026年3月1日 10時,a,9\n"))
    assert "which row is later" in made.review[0]["cause"]


@pytest.mark.parametrize(
    ("part", "text", "is_named"),
    [
        ("pruned", "N3: L5 L6", True),
        ("pruned", "L5 L6 (N3)", True),
        ("pruned", "N3 L9", False),
        ("cuts", "N3, L5, L6", True),
        ("cuts", "N3-L5", False),
        ("N3-in", "3 - ∞", True),
        ("N3-in", "(4, inf)", False),
        ("evaluated", "7/9", True),
        ("evaluated", "7/2", False),
    ],
)
def test_a_wrong_answer_with_a_second_reading_goes_to_review(part, text, is_named):
    ask = "pruned = 1, cuts = 1, windows = 4, evaluated = 1"
    [question] = variants(f'kind = "alphabeta-full"\ntree = "{AIMA}"\nask = {{ {ask} }}', 1)
    mark = marked(question, part, text)
    assert mark.status in ("wrong", "partial") and bool(mark.cause) == is_named


def test_an_answer_that_came_late_is_in_review_until_it_is_decided(made):
    with closing(ServedExam(made.folder)) as desk:
        web = Site(desk, made)
        assert "has passed" in run("schedule", made.folder, "--closes", hours(-1)).stderr
        for text in ("2", "3"):
            web.save("a", 403, value=text)
    assert made.scores() == {}
    [entry] = made.review
    assert entry["answer"] == "3" and "after the paper closed" in entry["cause"]
    run("correct", "override", made.folder, "a", "q.value", 1, "--reason", "The network was down.")
    assert (made.scores(), made.review) == ({"a": 1}, [])
    assert "q.value of a" in run("correct", "accept", made.folder, "q.value", "2").stderr


def test_an_edit_that_brings_a_withdrawn_student_back_says_so(made):
    made.grade(made.file(HEAD + "a,3,1,\n", "one.csv"))
    run("correct", "withdraw", made.folder, "a")
    told = run("grade", made.folder, made.file(HEAD + "a,3,2,\n", "one.csv")).stderr
    assert "answers count for a" in told


def test_a_version_with_no_time_does_not_beat_a_later_version_of_its_file(made):
    timed = "student,timestamp,q.value\na,2026-03-02 {}\n".format
    files = (timed("11:00,8"), "student,q.value\na,9\n", timed("10:00,3"))
    assert [made.scores(made.file(text, "one.csv"))["a"] for text in files] == [0, 0, 1]


def test_an_empty_time_column_does_not_hide_the_real_one(made):
    rows = "a,,2026-03-02 11:00,3\na,,2026-03-02 10:00,9\n"
    assert made.scores(made.file(f"student,Enviado,time,q.value\n{rows}")) == {"a": 1}


def test_tables_with_title_rows_or_empty_totals_load(made):
    titled = made.file("Code,ABC123\nEmail,x@example.edu\nwho,q.value,q.move\na,3,1\n")
    assert made.scores(titled, "--map", "who=student") == {"a": 2}
    assert made.scores(made.file("student,score,max,q.value\nb,,,3\n"))["b"] == 1


@pytest.mark.parametrize(
    ("table", "students"),
    [
        ("id,name,student number\n1,A,501\n2,B,502", [("1", "A"), ("2", "B")]),
        ("email,name,RA\na@x,A,no\nb@x,B,no", [("a@x", "A"), ("b@x", "B")]),
        ("ID,Enrolled,Seen,Email,Name\n501,2026-01-02,2026-01-03,a@x,A", [("501", "A")]),
        ("id,name,first name\n1,Given Surname,Nickname", [("1", "Given Surname")]),
        ("Studenten-Nr.,Vorname,Name\n7,Eins,Zwei", [("7", "Eins Zwei")]),
    ],
)
def test_a_roster_goes_by_the_column_that_holds_its_ids(made, table, students):
    assert [(s.id, s.name) for s in read_roster(made.file(table)).students] == students


def test_rows_that_a_roster_leaves_out_are_named(made):
    total = made.file("Nachname,Matrikelnummer\nSumme,123\nZwei,124")
    assert "'Summe' is taken for a total" in read_roster(total).notices[0]
    row = "<tr><td>{}</td><td>{}</td></tr>".format
    tables = f"<table>{row('id', 'name')}{row(1, 'A')}</table><table>{row(2, 'B')}</table>"
    assert "was not" in read_roster(made.file(tables, "roster.html")).notices[0]


def test_a_student_is_known_by_their_address_under_any_header_and_claimed_once(exam):
    made = exam(QUIZ, "id,name,email\n1,First Alpha,a@x\n")
    for table, said in (
        ("Matrikelnummer,name,E-Mail-Adresse\n101,First Alpha,a@x", "101 as 1"),
        ("id,name\n01,First\n001,Alpha", "could each be 1"),
    ):
        added = run("add", made.folder, "--roster", made.file(table))
        assert "Added 0" in added.stdout and said in added.stderr


def test_a_digit_after_a_latex_fraction_does_not_join_its_denominator():
    [question] = variants('kind = "minimax"\ntree = "[1/23,0]"\nask = { value = 1 }', 1)
    assert marked(question, "value", r"\frac{1}{2}3").status == "unreadable"


def test_a_tree_over_several_lines_that_lacks_a_comma_is_one_error():
    result = run("solve", "-", stdin="[[3,5],\n[2,9]\n[4,4]]\n", status=1)
    assert result.stdout == "" and result.stderr.count("Error") == 1
