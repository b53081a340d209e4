"""Marking written answers one at a time, by several people."""

import time
from fractions import Fraction

import pytest

from autograde.errors import ExamError
from autograde.exam.schedule import Standing
from autograde.exam.store import open_store
from autograde.grading.marker import Marker
from autograde.workflow import marking_page
from autograde.workflow.marking_page import (
    MarkedMeanwhile,
    answer_to_mark,
    claim_next,
    give_mark,
    parts_to_mark,
)
from autograde.workflow.marking_queue import answers_by_student, handle_of

from support.commands import lines, refusal, run

Q6 = "q6.answer"


@pytest.fixture
def store(final):
    final.answer_all()
    with open_store(final.folder) as opened:
        yield opened


def answers_to(store, column):
    return list(answers_by_student(store, Marker(store), column).values())


def answers(store, column=Q6):
    return [answer_to_mark(store, column, each.handle) for each in answers_to(store, column)]


def answer_of(store, student):
    return next(answer for answer in answers(store) if answer.text == f"Words of {student}.")


def give(store, answer, marker="Marker 1", **marking):
    given = {"marker": marker, "version": answer.version, **marking}
    return give_mark(store, answer.column, answer.handle, **given)


def test_the_order_is_fixed_and_is_not_that_of_the_roster(store):
    texts = [answer.text for answer in answers(store)]
    assert sorted(texts) == [f"Words of {student}." for student in "abcde"] != texts
    give(store, answers(store)[2], points="1")
    assert [answer.text for answer in answers(store)] == texts
    progress = {part.column: (part.marked, part.awaiting) for part in parts_to_mark(store)}
    assert (progress["q1.why"], progress[Q6]) == ((0, 5), (1, 4))
    handles = [{each.handle for each in answers_to(store, column)} for column in (Q6, "q1.why")]
    assert handles[0].isdisjoint(handles[1])


def test_a_criterion_re_marks_those_who_meet_it_within_the_points(final, store):
    give(store, answer_of(store, "a"), met=[0, 1], comment="Good.\r\nVery.")
    give(store, answer_of(store, "b"), met=[1])
    give(store, answer_of(store, "c"), points="1")
    give(store, answer_of(store, "d"), met=[])
    assert final.q6() == {"a": 3, "b": 1, "c": 1, "d": 0, "e": None}
    [entry] = lines("correct", "criterion", final.folder, "q6", "2", "1.5", "--text", "Who")
    assert entry["students"] == 1 and "adds up to 3.5" in entry["notices"][0]
    part = final.grade()["b"]["parts"][Q6]
    assert part["score"] == 1.5 and part["rubric"][1] == {"text": "Who", "points": 1.5, "met": True}
    assert final.grade()["a"]["parts"][Q6]["comment"] == "Good.\nVery."
    run("correct", "reweight", final.folder, "q6", "6")
    assert final.q6() == {"a": 6, "b": 3, "c": 2, "d": 0, "e": None}
    run("correct", "undo", final.folder, "1")
    assert final.q6()["b"] == 2
    run("correct", "drop", final.folder, "q6")
    assert None not in final.q6().values()
    assert Q6 not in [part.column for part in parts_to_mark(store)]


def test_nobody_overwrites_another_marker_or_marks_a_changed_answer_unawares(final, store):
    opened = answer_of(store, "a")
    give(store, opened, points="1")
    give(store, opened, points="2")
    with pytest.raises(MarkedMeanwhile, match="Marker 1 has marked"):
        give(store, opened, "Marker 2", points="3")
    assert final.q6()["a"] == 2
    opened = give(store, answer_of(store, "a"), "Marker 2", points="2,5")
    assert (opened.score, opened.marker) == (Fraction(5, 2), "Marker 2")
    final.grade(final.table(("student", Q6), ("a", "New words."), name="new.csv"))
    with pytest.raises(MarkedMeanwhile, match="answer has changed"):
        give(store, opened, "Marker 2", points="3")
    changed = answer_to_mark(store, Q6, opened.handle)
    assert changed.has_changed and not give(store, changed, points="3").has_changed


@pytest.mark.parametrize(
    ("marking", "cause"),
    [
        ({"points": "3.1"}, "over the maximum"),
        ({"met": [2]}, "no such criterion"),
        ({"comment": "x" * 5001}, "over the limit"),
        ({"marker": " "}, "your name"),
    ],
)
def test_a_bad_marking_is_refused(store, marking, cause):
    with pytest.raises(ExamError, match=cause):
        give(store, answers(store)[0], **marking)
    assert store.markings.count() == 0


def test_markers_in_different_processes_get_different_answers(final, store, monkeypatch):
    def handed_to(marker, **options):
        with open_store(final.folder) as own:
            listed = answers_by_student(own, Marker(own), Q6)
            return claim_next(own, Q6, marker, listed, own.markings.count(), **options)

    order = [each.handle for each in answers_to(store, Q6)]
    give(store, answers(store)[0], points="1")
    assert [handed_to(marker) for marker in "WXYW"] == [order[1], order[2], order[3], order[1]]
    assert handed_to("W", after=order[1]) == order[4]
    assert (handed_to("Z"), handed_to("V")) == (order[1], None)
    later = time.time() + marking_page.CLAIM_SECONDS + 1
    monkeypatch.setattr(marking_page.time, "time", lambda: later)
    assert handed_to("V") == order[1]


def test_the_latest_of_a_table_and_the_page_counts_and_an_empty_cell_erases_nothing(final, store):
    head = ("student", "q6.marks", "q6.comment")
    for student in "abc":
        give(store, answer_of(store, student), met=[0], comment="From the page.")
    table = final.table(head, ("a", "", ""), ("b", "1", ""), ("c", "2", ""), ("d", "1", ""))
    assert "given elsewhere: q6.answer of b." in run("grade", final.folder, table).stderr
    assert answer_of(store, "c").is_by_rubric and answer_of(store, "b").comment == "From the page."
    give(store, answer_of(store, "d"), points="3")
    final.table(head, ("a", "", ""), ("b", "", ""), ("c", "2", ""), ("d", "1", ""))
    assert final.q6(table) == {"a": 2, "b": 2, "c": 2, "d": 3, "e": None}
    assert give(store, answer_of(store, "d")).score is None


def test_each_question_of_a_pool_has_its_own_rubric(final, store):
    pool = answers(store, "q7.answer")
    assert {answer.member for answer in pool} == {"cut", "order"} and len(pool) < 5
    for answer in pool:
        give(store, answer, met=[0])
    assert "--member" in refusal("correct", "criterion", final.folder, "q7", "1", "0.25")
    run("correct", "criterion", final.folder, "q7", "1", "0.25", "--member", "cut")
    scores = {answer.member: answer.score for answer in answers(store, "q7.answer")}
    assert scores == {"cut": Fraction(1, 4), "order": 1}


def test_a_sheet_of_which_nothing_is_stored_can_be_marked(final, store):
    sheet = answer_to_mark(store, Q6, handle_of(store, Q6, "f"))
    assert (sheet.code, sheet.text, sheet.score) == (final.key["f"]["paper"], "", None)
    assert "f" not in final.q6()
    give(store, sheet, met=[0])
    assert final.q6()["f"] == 2 and len(answers_to(store, Q6)) == 6


def test_only_answers_left_blank_online_are_given_zero_together(final, store):
    with store.transaction():
        store.sittings.add_save(6, {"q1.value": "3"})
    released = Standing._make(["closed"] * len(Standing._fields))
    before = [store.sittings.revision(paper, released) for paper in (1, 6)]
    give(store, answer_of(store, "a"), points="1")
    after = [store.sittings.revision(paper, released) for paper in (1, 6)]
    assert before[0] != after[0] and before[1] == after[1]
    [entry] = lines("correct", "blanks", final.folder, "q1.why")
    assert {row["student"] for row in entry["marks"]} == {"f"}
    assert final.grade()["f"]["parts"]["q1.why"]["status"] == "wrong"
