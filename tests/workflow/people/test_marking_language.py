"""Marking in an exam's own language."""

from autograde.exam.store import open_store
from autograde.grading.marker import Marker

from support.commands import lines, run
from support.exams import given

CATALOGUE = """
msgctxt "typed"
msgid "none"
msgstr "keine"

msgctxt "decimal mark"
msgid "."
msgstr ","

msgid "Feedback: {marks}"
msgstr "Rückmeldung: {marks}"
"""


def test_a_german_exam_reads_its_words_and_commas_and_knows_its_own_feedback(tmp_path):
    files = {
        "de.po": CATALOGUE,
        "exam.toml": 'language = "de"\n' + given("[[3,5],[4,9]]", "value = 3, pruned = 1"),
        "roster.csv": "id,name\na,Student A\nb,Student B\n",
        "marks.csv": 'student,q.pruned,q.value.marks\na,keine,"2,5"\nb,L4,\n',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    folder = tmp_path / "exam"
    run(
        "build",
        tmp_path / "exam.toml",
        "--roster",
        tmp_path / "roster.csv",
        "--out",
        folder,
        "--seed",
        "s",
    )
    assert [line["score"] for line in lines("grade", folder, tmp_path / "marks.csv")] == [3.5, 0]
    with open_store(folder) as store:
        assert Marker(store, only="a").mark("a").parts["q.pruned"].status == "right"
    run("feedback", folder)
    run("correct", "withdraw", folder, "b")
    assert "Removed b.pdf" in run("feedback", folder).stderr
