import shutil
from fractions import Fraction
from unittest.mock import patch

import openpyxl
import pytest

import autograde
from autograde import AutogradeError, ExamGroup

from support.commands import lines, rows, run
from support.paths import DATA
from support.term import NUMBER, RIGHT, SWAPPED, sat


@pytest.fixture(scope="module")
def exams(tmp_path_factory):
    home = tmp_path_factory.mktemp("term")
    return [
        sat(home / "quiz1", dict.fromkeys("abcd", SWAPPED), "abcd", title="=Quiz"),
        sat(
            home / "quiz2", {"a": RIGHT, "b": SWAPPED, "d": {"q.N2": "99"}}, "abcde", title="=Quiz"
        ),
        sat(home / "final", {"a": {"q.answer": "4"}, "c": {"q.answer": "5"}}, "abcde", NUMBER),
    ]


def test_the_gradebook_tells_absence_and_no_paper_from_zero(exams, tmp_path):
    before = [(exam / "exam.db").read_bytes() for exam in exams]
    flags = ["--group", "Quizzes=quiz*", "--weight", "Quizzes=30%", "--drop", "Quizzes=1"]
    run("term", *exams, *flags, "--out", tmp_path / "term.csv")
    a, b, c, _, e = rows(tmp_path / "term.csv")
    assert (a["total"], a["Quizzes (%)"], a["dropped"]) == ("100", "100", "'=Quiz (quiz1)")
    assert (b["final (out of 5)"], b["absent"]) == ("", "final")
    assert (c["final (out of 5)"], c["absent"]) == ("0", "'=Quiz (quiz2)")
    assert (e["total"], e["no paper"], e["dropped"]) == ("0", "'=Quiz (quiz1)", "")
    line = lines("term", *exams, *flags)[0]
    assert (line["total"], line["exams"]["quiz1"]["dropped"]) == (100, True)
    assert before == [(exam / "exam.db").read_bytes() for exam in exams]


def test_a_workbook_has_numbers_and_no_formula(exams, tmp_path):
    term = autograde.term(exams, out=tmp_path / "term.xlsx", out_of=20)
    header, first, *_ = openpyxl.load_workbook(tmp_path / "term.xlsx").active.rows
    assert (header[2].value, header[2].data_type) == ("=Quiz (quiz1) (out of 4)", "s")
    assert isinstance(term.students["a"].total, Fraction)
    assert first[5].value == round(float(term.students["a"].total) / 5, 4)


def test_a_learning_system_gets_the_totals(exams, tmp_path):
    out = tmp_path / "moodle.csv"
    autograde.term(exams, weights={"final": "100%"}, out=out, format="moodle", out_of=10)
    assert rows(out)[0] == {"ID number": "a", "Term total": "10"}


def test_mistakes_are_followed_only_where_they_were_tested(exams, tmp_path):
    term = autograde.term(exams, mistakes=tmp_path / "m.csv", student_mistakes=tmp_path / "s.csv")
    [mistake] = term.mistakes
    assert (mistake.name, mistake.made, mistake.tested) == ("swapped", [4, 1, 0], [4, 3, 0])
    [row] = rows(tmp_path / "m.csv")
    assert (row["title"], row["persists in"]) == ("MAX and MIN swapped", "b")
    assert {row["student"]: (row["trend"], row["final"]) for row in rows(tmp_path / "s.csv")} == {
        "a": ("mended", "not tested"),
        "b": ("persists", "not tested"),
        "c": ("not tested again", "not tested"),
        "d": ("unclear", "not tested"),
    }


def test_what_may_change_is_flagged(exams, tmp_path):
    written = '[[question]]\nid = "q"\nkind = "written"\ntext = "Why?"\npoints = 4\n'
    answers = {"a": {"q.answer": "So."}, "b": {"q.marks": "4", "bonus": "2"}}
    essay = sat(tmp_path / "essay", answers, "abcf", written)
    unsat = sat(tmp_path / "next" / "essay", {}, "abcF")
    folders = [essay, unsat, essay]
    term = autograde.term(folders)
    a, b, c, f, _ = term.students.values()
    assert [exam.name for exam in term.exams] == [f"{tmp_path.name}/essay", "next/essay"]
    assert (a.total, a.doubts) == (0, ("awaiting marking", "not sat"))
    assert (b.total, c.total) == (150, 0)
    assert "similar id" in f.doubts
    assert term.students["F"].total is None
    assert autograde.term(folders, no_paper_is_zero=True).students["F"].total == 0
    for words in ("counts once", "'f' / 'F'", "above 100%", "await marking", "no paper for F"):
        assert words in " ".join(term.notices)

    autograde.schedule(essay, closes="2090-01-01 10:00Z")
    autograde.schedule(essay, student="b", closes="2090-01-03 10:00Z")
    assert autograde.term(essay).students["a"].total is None
    with patch("autograde.course.term.now", lambda: "2090-01-02T00:00:00+00:00"):
        a, b, *_ = autograde.term(essay).students.values()
    assert (a.total, b.total, b.doubts) == (0, None, ("open",))


def test_a_spare_paper_counts_only_under_a_students_id(tmp_path):
    exam = sat(tmp_path / "quiz", {}, "ab", spares=3)
    codes = {row["student"]: row["paper"] for row in rows(exam / "key.csv")}
    table = tmp_path / "spares.csv"
    on_spares = f"spare-1,{codes['spare-1']},3\nz,{codes['spare-2']},3"
    table.write_text(f"student,paper,q.value\n{on_spares}\na,,what\n")
    autograde.grade(exam, [table])
    term = autograde.term(exam)
    assert {each.student: (each.total, each.doubts) for each in term.students.values()} == {
        "a": (0, ("in review",)),
        "b": (0, ("in review",)),
        "z": (25, ()),
    }
    assert any("spare-1 count for nobody" in notice for notice in term.notices)
    with pytest.raises(AutogradeError, match="holds answers"):
        autograde.term(exam, out=table)


def test_an_exam_of_an_old_format_is_left_as_it_is(tmp_path):
    old = shutil.copytree(DATA / "format-1", tmp_path / "old")
    before = (old / "exam.db").read_bytes()
    students = autograde.term(old).students.values()
    assert (old / "exam.db").read_bytes() == before
    scores = {each.student: each.marks["old"].score for each in students}
    assert autograde.grade(old).scores.items() - scores.items() == {("spare-1", 25)}


def test_refusals_come_before_anything_is_written(exams, tmp_path):
    out, copy = tmp_path / "term.csv", shutil.copytree(exams[0], tmp_path / "copy")
    for cause, options in {
        "copies of one exam": {"folders": [*exams, copy]},
        "has no exam.db": {"folders": [tmp_path]},
        "Did you mean 'final'": {"groups": [ExamGroup("G", ["finl"])]},
        "two weights": {"weights": {"quiz*": 1, "quiz1": 2}},
        "two purposes": {"mistakes": out},
        "belongs to an exam": {"mistakes": exams[0] / "grades.csv"},
        "End it with .csv or .xlsx": {"mistakes": tmp_path / "m.pdf"},
        "for a learning system": {"column": "Total"},
    }.items():
        with pytest.raises(AutogradeError, match=cause):
            autograde.term(**{"folders": exams, "out": out} | options)
    assert not out.exists()


def test_one_id_with_two_names_is_reported_though_they_share_a_word(exams, tmp_path):
    other = [autograde.Student("a", "Student Other")]
    autograde.build(exams[2].with_suffix(".toml"), tmp_path / "other", students=other)
    notices = autograde.term([exams[2], tmp_path / "other"]).notices
    assert any("a ('Student a' / 'Student Other')" in notice for notice in notices)
