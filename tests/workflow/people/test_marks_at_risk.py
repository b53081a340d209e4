"""Slips, and orders of events, that could lose a mark or leave a wrong one unnoticed."""

import pytest

from autograde.exam.store import Store, open_store
from autograde.online.answer_lists import AnswerLists
from autograde.workflow import correct
from autograde.workflow.marking_page import MarkedMeanwhile, answer_to_mark, give_mark
from autograde.workflow.marking_queue import handle_of

from support.commands import run

Q6 = "q6.answer"
HEAD = ("student", "q6.marks")


@pytest.fixture
def store(final):
    final.answer_all()
    with open_store(final.folder) as opened:
        yield opened


def opened(store, student, column=Q6):
    return answer_to_mark(store, column, handle_of(store, column, student))


def give(store, answer, **marking):
    return give_mark(
        store, answer.column, answer.handle, marker="AB", version=answer.version, **marking
    )


def said(final, *table):
    return run("grade", final.folder, final.table(*table)).stderr


def test_a_mark_under_a_mended_id_or_header_is_pointed_out(final, store):
    assert "no longer" not in said(final, HEAD, ("f", "2"))
    assert "no longer gives q6.answer of f;" in said(final, HEAD, ("e", "2"))
    assert "no longer" not in said(final, HEAD, ("e", "2"), ("f", ""))
    assert "f" not in final.q6()
    assert "gives q6.answer of e;" in said(final, ("student", "q1.why.marks"), ("e", "2"))


def test_another_markers_file_of_the_same_name_is_doubted_in_a_small_class(final, store):
    head = (*HEAD, "q1.why.marks")
    final.grade(final.table(head, *((who, "1", "") for who in "abcde")))
    assert "another marker" not in said(final, head, ("a", "", "2"))
    assert "another marker" in said(final, head, *((who, "", "2") for who in "abcde"))


def test_a_table_says_when_it_replaces_a_comment_or_meets_other_points(final, store):
    give(store, opened(store, "a"), points="1", comment="From the page.")
    stale = opened(store, "b")
    run("correct", "reweight", final.folder, "q6", "6")
    with pytest.raises(MarkedMeanwhile, match="points"):
        give(store, stale, points="3")
    notices = said(final, (*HEAD, "q6.comment"), ("a", "", "From a table."), ("b", "3", ""))
    assert "given elsewhere: q6.comment of a." in notices
    assert "not the printed ones: q6.answer of b." in notices


def test_the_marks_for_a_pools_written_question_leave_the_keys_of_the_others(exam):
    members = ('kind = "written"\ntext = "Why?"', 'kind = "number"\ntext = "One?"\nanswer = "1"')
    pool = "".join(f"[[question.pool]]\n{keys}\npoints = 2\n" for keys in members)
    made = exam(f'[[question]]\nid = "bonus"\n{pool}', 2)
    made.grade(made.file("student,bonus.answer\n1,1\n2,1\n"))
    zeros = made.file("student,bonus.marks\n1,0\n2,0\n")
    assert sorted(made.scores(zeros).values()) == [0, 2]
    [entry] = made.review
    assert "'bonus.answer.marks'" in entry["cause"]
    by_part = made.file("student,bonus.answer.marks,bonus,bonus points\n1,1,2,0.5\n2,1,2,0.5\n")
    assert made.scores(by_part) == {"1": 1.5, "2": 1.5}
    assert ["'bonus' matches no part" in entry["cause"] for entry in made.review] == [True]


def test_the_only_mark_of_a_guest_can_be_cleared(final, store):
    [spare] = [row["paper"] for who, row in final.key.items() if who not in "abcdef"]
    final.grade(final.table(("student", "paper", "q6.marks"), ("guest", spare, "2")))
    cleared = give(store, opened(store, "guest"))
    assert (cleared.code, cleared.score) == (spare, None)


def test_zeros_for_blanks_spare_a_mark_that_is_given_meanwhile(final, store, monkeypatch):
    with store.transaction():
        for paper in (6, 7):
            store.sittings.add_save(paper, {"q1.value": "3"})
    propose, waiting = correct.propose_zero_for_blanks, [opened(store, "f")]

    def while_a_marker_works(*arguments):
        proposal = propose(*arguments)
        if waiting:
            give(store, waiting.pop(), points="2")
        return proposal

    monkeypatch.setattr(correct, "propose_zero_for_blanks", while_a_marker_works)
    store.share(True)
    correct.Corrections(final.folder).zero_blanks("q6")
    marks = final.q6()
    assert (marks["f"], marks["spare-1"]) == (2, 0)


def test_a_new_key_names_the_marks_from_a_table_that_it_cannot_move(final, store):
    final.grade(final.table(("student", "q1.value.marks", "q1.why.marks"), ("a", "0", "1")))
    result = run("correct", "accept", final.folder, "q1.value", "4")
    assert "stay as they are: q1.value of a." in result.output


def test_a_mark_in_a_pool_has_only_its_own_paper_read_again(store, monkeypatch):
    lists, column = AnswerLists(Store.papers), "q7.answer"
    student, *_ = lists.of(store, column).answers
    give(store, opened(store, student, column), met=[0])
    read, issued_at = [], store.issued_at
    monkeypatch.setattr(store, "issued_at", lambda *place: read.append(place) or issued_at(*place))
    assert lists.of(store, column).answers[student].is_marked and len(read) == 1


def test_two_stray_quotes_far_apart_swallow_no_rows(final):
    others = "".join(f"nobody{number},3\n" for number in range(250))
    table = final.file(f'student,q1.value\na,"3\nb,3\n{others}c,3"\nd,3\n')
    assert final.scores(table) == {"b": 1, "c": 1, "d": 1}
    assert "never closed" in final.review[0]["cause"]


def test_a_mistyped_header_for_marks_or_comments_is_given_its_near_match(final):
    head = (*HEAD, "q7.coment", "q1.wy.marks", "essay.marks")
    final.grade(final.table(head, ("a", "1", "Good.", "1", "1")))
    comment, marks, unknown = (row["cause"] for row in final.review)
    assert "Did you mean 'q7.comment'?" in comment and "Did you mean 'q1.why.marks'?" in marks
    assert "'essay.marks' matches no part" in unknown
