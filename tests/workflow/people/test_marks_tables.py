"""Marks, comments, a bonus and a late penalty that come in from a table. The exam is out of 10."""

import html
import json
import shutil
from datetime import date

import openpyxl
import pytest

from autograde.exam.store import open_store
from autograde.grading.marker import Marker

from support.commands import lines, rows, run
from support.paths import DATA

PROSE = 'First, "the bound";\nstudent,paper,q1.value\n\n12/03/2026 10:15 | α ≥ β\n' * 250 + "End."


def waiting(line):
    """The points of each part that awaits marking."""
    return {name: p["max"] for name, p in line["parts"].items() if p["status"] == "awaiting"}


def history(final):
    return [entry["change"] for entry in lines("history", final.folder)]


def test_a_written_part_awaits_a_person_and_everything_says_so(final):
    result = run("grade", final.folder, final.table(("student", "q1.value"), ("a", "3")))
    assert "Awaiting marking: a." in result.stdout and "q6.answer (1)" in result.stdout
    assert "No answers from b" in result.stdout
    [line] = final.grade().values()
    assert line["score"] == 1 and {"q1.why", "q6.answer"} <= set(waiting(line))
    first, second, *_ = rows(final.folder / "grades.csv")
    assert first["q6.answer"] == "" and "q6.answer" in first["awaiting marking"]
    assert second["score"] == second["awaiting marking"] == ""
    for system in ("canvas", "moodle"):
        assert "awaiting marking" in run("gradebook", final.folder, "--format", system).stderr


def test_a_table_gives_marks_comments_a_bonus_and_a_penalty_as_one_correction(final):
    final.answer_all()
    table = final.table(
        ("student", "Q6 Marks", "q6.comment", "q1.why.marks", "bonus", "Late penalty", "comment"),
        ("a", "2.5", "Which bound?", "2", "1", "", "=Well done"),
        ("b", "3", "", "", "", "10%", ""),
        ("c", "0", "", "", "", "5", ""),
        ("d", "3", "", "2", "9", "", ""),
        ("f", "", "", "", "1", "", ""),
    )
    expected = {"a": 6.5, "b": 3, "c": 0, "d": 15, "e": 1}
    assert final.scores(table, "--dry-run") == expected
    assert history(final) == [] and final.scores()["a"] == 1
    marks = final.grade(table)
    assert {who: line["score"] for who, line in marks.items()} == expected
    assert (marks["a"]["bonus"], marks["a"]["comment"]) == (1, "=Well done")
    assert marks["a"]["parts"]["q6.answer"]["comment"] == "Which bound?"
    assert marks["b"]["late_penalty"] == marks["c"]["late_penalty"] == 1
    a, b, *_ = rows(final.folder / "grades.csv")
    assert (a["bonus"], a["comment"], a["q6.comment"]) == ("1", "'=Well done", "Which bound?")
    assert b["penalty"] == "1"
    assert "takes d above" in run("gradebook", final.folder, "--format", "canvas").stderr
    assert len(history(final)) == 1
    with open_store(final.folder) as store:
        for student, line in marks.items():
            assert Marker(store, only=student).mark(student).as_json() == line
    run("correct", "undo", final.folder)
    assert set(final.scores().values()) == {1}
    assert "count again" in run("grade", final.folder, table).stderr
    assert final.grade() == marks


def test_a_file_that_is_loaded_again_changes_only_what_differs(final):
    final.answer_all()
    head = ("student", "q6.marks")
    table = final.table(head, ("a", "1"), ("b", "1"), ("c", "1"))
    final.grade(table)
    final.grade(final.table(head, ("a", "3"), ("b", ""), name="second.csv"))
    run("correct", "reweight", final.folder, "q6", "0.75")
    for same in (table, final.table(head, ("a", "3"), name="second.csv")):
        assert "nothing changes" in run("grade", final.folder, same).stderr
    run("correct", "undo", final.folder)
    marks = final.q6(final.table(head, ("c", ""), ("b", "2"), ("a", "1.0")))
    assert marks == {"a": 3, "b": 2, "c": None, "d": None, "e": None}
    assert history(final)[-1] == "Load 1 mark and 1 emptied cell from marks.csv"
    copy = shutil.copy(table, final.home / "copy.csv")
    assert "nothing changes" in run("grade", final.folder, copy).stderr


@pytest.mark.parametrize("what", [["--file", "marks.csv"], ["a"]])
def test_a_withdrawal_takes_marks_away_until_they_are_edited(final, what):
    table = final.table(("student", "q6.marks", "q1.why.marks"), ("a", "1", "1"))
    assert final.scores(table) == {"a": 2}
    run("correct", "withdraw", final.folder, *what)
    assert final.scores(table) == {}
    final.table(("student", "q6.marks", "q1.why.marks"), ("a", "2", "1"))
    assert final.scores(table) == {"a": 3}


def test_bad_cells_go_to_review_and_stop_nobody_else(final):
    final.answer_all()
    table = final.table(
        ("student", "q6.marks", "q1.why.marks", "q1.marks", "penalty", "q66.marks"),
        ("a", "4", "-1", "", "", "1"),
        ("b", "2/3", "1,5", "", "110%", ""),
        ("c", "2-Mar", "good", "1", "", ""),
        ("d", "1", "2", "", "", ""),
        ("d", "2", "2.0", "", "", ""),
        ("nobody", "1", "", "", "", ""),
        ("e", "3", "", "", "", ""),
    )
    assert final.scores(table) == {"a": 1, "b": 1, "c": 1, "d": 3, "e": 4}
    causes = {(row["line"], row["column"]): row["cause"] for row in final.review}
    expected = {
        ("2", "q6.marks"): "over the maximum of 3",
        ("2", "q1.why.marks"): "negative",
        ("3", "q6.marks"): "out of a total, or a fraction",
        ("3", "q1.why.marks"): "such as 1.5",
        ("3", "penalty"): "over the maximum of 100",
        ("4", "q6.marks"): "is a date",
        ("4", "q1.why.marks"): "not a number",
        ("4", "q1.marks"): "such as 'q1.why.marks'",
        ("6", "q6.marks"): "twice, differently (line 5 and 6)",
        ("7", ""): "not on the roster",
        ("", ""): "matches no part",
    }
    assert causes.keys() == expected.keys()
    assert all(words in causes[place] for place, words in expected.items())
    assert "nothing changes" in run("grade", final.folder, table).stderr
    mended = final.table(("student", "q6.marks"), ("a", "2,5"), separator=";")
    assert final.q6(mended)["a"] == 2.5 and final.review == []


def test_a_workbook_keeps_its_percentages_and_shows_up_its_dates(final):
    final.answer_all()
    book = openpyxl.Workbook()
    for row in (("student", "q6.marks", "penalty"), ("a", 3, 0.2), ("b", date(2026, 2, 3), 0.2)):
        book.active.append(row)
    book.active["C2"].number_format = "0%"
    book.save(final.home / "marks.xlsx")
    scores = final.scores(final.home / "marks.xlsx")
    assert (scores["a"], scores["b"]) == (2, 0.8)
    [entry] = final.review
    assert "is a date" in entry["cause"]


def test_marks_leave_the_answers_and_the_paper_that_was_sat_alone(final):
    [spare] = [row for who, row in final.key.items() if who not in "abcdef"]
    head = ("student", "paper")
    final.grade(final.table((*head, "q1.value"), ("guest", spare["paper"], "3"), name="one.csv"))
    assert final.q6(final.table(("student", "q6.marks"), ("guest", "2"))) == {"guest": 2}
    by_code = final.table((*head, "q6.marks"), ("", spare["paper"], "1"), name="by-code.csv")
    assert final.q6(by_code) == {"guest": 2} and "are guest's" in final.review[0]["cause"]
    final.grade(final.table((*head, "q1.value"), ("a", spare["paper"], "3"), name="one.csv"))
    prefilled = final.table(
        (*head, "q1.value", "q6.marks"), ("a", final.key["a"]["paper"], "", "3")
    )
    line = final.grade(prefilled)["a"]
    assert (line["paper"], line["score"]) == (spare["paper"], 4)


def test_a_mark_stays_and_goes_to_review_if_its_answer_changes(final):
    final.answer_all()
    final.grade(final.table(("student", "q6.marks", "q1.value.marks"), ("a", "2", "0.5")))
    assert final.review == []
    new = final.table(
        ("student", "q6.answer", "q1.value"), ("a", "Other words.", "4"), name="n.csv"
    )
    assert final.scores(new)["a"] == 2.5
    changed = {row["column"] for row in final.review if "since it was marked" in row["cause"]}
    assert changed == {"q6.answer", "q1.value"}


def _workbook(path, table):
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    book.save(path)
    return path


def _web_page(table):
    def cell(text):
        return "<td>" + html.escape(text).replace("\n", "<br/>\n") + "</td>"

    return "<table>" + "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in table) + "</table>"


@pytest.mark.parametrize("form", [",", ";", "\t", "xlsx", "html", "json", "long"])
def test_prose_survives_every_form_of_table(final, form):
    head, *body = table = [
        ("student", "q6.answer", "q1.value"),
        ("a", PROSE, "3"),
        ("b", "id", "3"),
    ]
    if form == "xlsx":
        path = _workbook(final.home / "prose.xlsx", table)
    elif form == "html":
        path = final.file(_web_page(table), "prose.html")
    elif form == "json":
        path = final.file(json.dumps([dict(zip(head, row, strict=True)) for row in body]), "p.json")
    elif form == "long":
        path = final.table(("student", "question", "answer"), ("a", "q6", PROSE), ("b", "q6", "id"))
    else:
        path = final.table(*table, separator=form)
    assert list(final.grade(path)) == ["a", "b"] and final.review == []
    with open_store(final.folder) as store:
        assert Marker(store).mark("a").parts["q6.answer"].answer == PROSE


def test_the_blank_table_has_room_for_marks_and_the_key_can_be_graded(final):
    blank = rows(final.folder / "answers.csv")
    assert {"q1.why.marks", "q1.why.comment", "q6.marks", "q6.comment", "q7.marks"} <= {*blank[0]}
    assert "q3.marks" not in blank[0]
    assert final.grade(final.folder / "answers.xlsx") == {} and history(final) == []
    assert "is the key" in run("grade", final.folder, final.folder / "key.csv").stderr
    for line in final.grade().values():
        assert line["score"] == 10 - sum(waiting(line).values())
    assert final.review == []


def test_a_bonus_column_that_an_earlier_release_ignored_stays_ignored(tmp_path):
    folder = shutil.copytree(DATA / "graded-in-format-2", tmp_path / "exam")
    before = lines("grade", folder, folder / "marker.csv")
    head, *body = (folder / "marker.csv").read_text(encoding="utf-8").splitlines()
    with_bonus = [f"{head},bonus,comment", *(f"{row},1,Private." for row in body)]
    (folder / "marker.csv").write_text("\n".join(with_bonus), encoding="utf-8")
    assert "they still are" in run("grade", folder, folder / "marker.csv").stderr
    assert lines("grade", folder) == before
    after = lines("grade", folder, folder / "marker.csv", "--map", "bonus=bonus")
    assert any(line.get("bonus") == 1 for line in after)
    assert lines("grade", folder, folder / "marker.csv", "--map", "bonus=bonus") == after
    assert not any("comment" in line for line in after)


def test_feedback_from_before_a_comment_is_called_out_of_date(final):
    final.answer_all()
    (final.folder / "feedback").mkdir()
    for student in "ab":
        (final.folder / f"feedback/{student}.pdf").touch()
    said = run("grade", final.folder, final.table(("student", "comment"), ("a", "See me."))).stderr
    assert "The feedback of a is from before" in said
