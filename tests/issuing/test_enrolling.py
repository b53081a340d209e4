"""Who gets a paper from a roster: nobody twice, and nobody merged or left out in silence."""

import pytest

from autograde.exam.store import open_store

from support.commands import lines, rows, run
from support.exams import AIMA, given
from support.pen import blank_sheet, saved

VARIED = '[[question]]\nid = "q"\nkind = "minimax"\nvalues = "0..999"\nask = { value = 1 }\n'
SCANNABLE = "scannable = true\n" + given(AIMA, "move = 1")
ROSTER = "id,name,email\n00123,Student A,a@example.edu\nAB7,Student B,b@example.edu\n"


def add(built, *arguments):
    """The ids that gained a paper, and the warnings."""
    before = len(rows(built.folder / "key.csv"))
    warnings = run("add", built.folder, *arguments).stderr
    return [row["student"] for row in rows(built.folder / "key.csv")][before:], warnings


def test_a_student_whose_id_lost_its_zeros_keeps_their_paper_and_their_marks(exam):
    built = exam(VARIED, ROSTER)
    added, warnings = add(built, "--roster", built.file("id,name\n123,Student A\n125,Student C\n"))
    assert added == ["125"]
    assert "Matched 123 as 00123" in warnings
    answers = built.file(f"student,q.value\n123,{built.key['00123']['q.value']}\n")
    assert built.scores(answers) == {"00123": 1}


@pytest.mark.parametrize(
    ("roster", "added", "warning"),
    [
        ("id,name\n123.0,Student A\nab7,Student B\n", [], "123.0 as 00123 and ab7 as AB7"),
        ('id,name\n123,"A, Student"\n', [], "123 as 00123"),
        (
            "email,name\nA@Example.edu,Student A\nc@example.edu,Student C\n",
            ["c@example.edu"],
            "1 of",
        ),
        ("id,name,email\n999,Student A,a@example.edu\n", [], "999 as 00123"),
        ("id,name\n123,Student C\n", [], "No paper was added for 123 (Student C): this could be"),
        ("id,name\n00123,Student C\n", [], "the paper with that id is for 'Student A'"),
        ("id,name,email\n123,,b@example.edu\n", [], "00123 (Student A) or AB7 (Student B)"),
        ("username,name\nsa,Student A\n", [], "the two rosters share no id column"),
        ("id,name\n00123,Student A\n123,Student C\n", ["123"], "00123 and 123 each have a paper"),
        ("id,name\n00123,Student A\n123,Student A\n", [], "also listed as 00123"),
        ("id,name\n500,Student A\n", ["500"], "00123 has the same name"),
        ("id,name\n0500,Student C\n500,Student C\n", ["0500"], "also listed as 0500"),
        ("id,name,email\n7,Student C,c@x\n8,Student C,c@x\n", ["7", "8"], "share a name and"),
    ],
)
def test_a_newer_roster(exam, roster, added, warning):
    built = exam(VARIED, ROSTER)
    found, warnings = add(built, "--roster", built.file(roster))
    assert found == added
    assert warning in warnings


def test_one_student_is_looked_up_by_any_id_of_the_roster(exam):
    built = exam(VARIED, ROSTER)
    assert add(built, "--student", "123")[0] == add(built, "--student", "b@example.edu")[0] == []


def test_a_value_that_many_share_or_another_columns_number_identifies_nobody(exam):
    header = "id,name,email,username,sis user id\n"
    built = exam(VARIED, header + "s1,Student A,n/a,70,80\ns2,Student B,n/a,71,81\n")
    assert add(built, "--roster", built.file(header + "s3,Student C,n/a,80,70\n"))[0] == ["s3"]


def test_a_student_cannot_take_the_id_of_a_numbered_paper_in_silence(exam):
    added, warnings = add(exam(VARIED, 2), "--student", "2", "--name", "Student B")
    assert added == []
    assert "a numbered or spare paper has that id" in warnings


def test_papers_with_no_name_are_warned_of(exam):
    built = exam(VARIED, "id,name\na,Student A\nb,\n", "--spares", 1)
    assert "no name on 1 paper, only the id: b." in built.built.stderr
    assert "no name on 2 papers" in add(built, "--roster", built.file("id\nc\nd\n"))[1]
    assert "no name" not in add(built, "--student", "e", "--name", "Student E", "--spares", 1)[1]


@pytest.mark.parametrize(
    ("settings", "ids", "grid", "misfit"),
    [
        ("", "004211 123456", (6, "0123456789"), ""),
        ("", "24cs1 24EE2", (5, "0123456789CES"), ""),
        ("", "12345 123456", (6, "0123456789"), "12345"),
        ("", "a@example.edu", (8, "0123456789"), "a@example.edu"),
        ("", "abcdefghijklm nopqrstuvwxyz", (8, "0123456789"), "abcdefghijklm"),
        ("id-length = 8\n", "123456", (8, "0123456789"), "123456"),
    ],
)
def test_the_id_grid_fits_the_roster_or_a_warning_says_whom_it_does_not(
    exam, settings, ids, grid, misfit
):
    built = exam(settings + SCANNABLE, "\n".join(["id", *ids.split()]), "--spares", 1)
    with open_store(built.folder) as store:
        assert (store.exam.printing.id_length, store.exam.printing.id_alphabet) == grid
    for warnings in (built.built.stderr, add(built, "--spares", 1)[1]):
        assert f"does not fit {misfit}" in warnings if misfit else "id grid" not in warnings


def test_an_id_on_a_fitted_grid_is_read_with_nothing_to_review(exam):
    built = exam(SCANNABLE, "id,name\n004211,Student A\n", "--spares", 1, "--no-duplex")
    sheet = blank_sheet(built, 2)
    sheet.fill(*(sheet.cell(row, digit) for row, digit in enumerate("004211", 1)))
    [page] = lines("scan", built.folder, saved(built, "s.png", sheet.fill(sheet.after("1"))))
    assert (page["student"], page["status"]) == ("004211", "read")
    assert (built.scores(), built.review) == ({"004211": 1}, [])
