"""Marking in an exam's own language."""

from autograde.exam.store import open_store
from autograde.grading.marker import Marker

from support.commands import run
from support.exams import given


def test_a_german_exam_reads_its_words_and_commas_and_knows_its_own_feedback(exam):
    german = exam('language = "de"\n' + given("[[3,5],[4,9]]", "value = 3, pruned = 1"))
    table = german.file('student,q.pruned,q.value.marks\na,keine,"2,5"\nb,L4,\n')
    assert german.scores(table) == {"a": 3.5, "b": 0} and german.review == []
    with open_store(german.folder) as store:
        assert Marker(store, only="a").mark("a").parts["q.pruned"].status == "right"
    run("feedback", german.folder)
    run("correct", "withdraw", german.folder, "b")
    assert "Removed b.pdf" in run("feedback", german.folder).stderr
