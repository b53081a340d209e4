"""Any text in any field gets a mark, and goes on to feedback, the report and the web."""

import random
import shutil
from contextlib import closing

import pytest
from msgspec.structs import replace

import autograde
from autograde.exam.store import open_store
from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import READER_FAULT, read_answer
from autograde.fields.types import all_field_types, subset
from autograde.fields.types.subset import SubsetField
from autograde.grading.scoring import MARKING_FAILED, mark_question
from autograde.kinds import all_kinds
from autograde.web.app import create_app
from autograde.web.served_exam import ServedExam
from autograde.web.service import Service

from support import fake_answers
from support.commands import lines, rows, run
from support.exams import marked, variants
from support.paths import DATA
from support.plain_questions import with_names

WHEN_L3 = 'kind = "unknown"\ntree = "[2,[x,1]]"\nleaf = "L3"\nask = { when-pruned = 2 }'


@pytest.fixture(scope="module")
def questions():
    return list(fake_answers.questions(1))


def assert_nothing_was_caught(causes):
    """An error that a safety net caught leaves its trace in the cause."""
    assert not [cause for cause in causes if READER_FAULT in cause or MARKING_FAILED in cause]


def test_the_corpus_has_every_kind_and_field(questions):
    assert {question.posed.kind for question in questions} == set(all_kinds())
    fields = {type(item.field) for question in questions for item in question.posed.items}
    assert fields == set(all_field_types())


def test_fuzzed_sheets_are_marked_with_no_error(questions):
    rng, statuses, diagnosed = random.Random(0), set(), 0
    for question in questions:
        for _ in range(40):
            sheet = fake_answers.fuzzed_sheet(question, rng)
            marks = mark_question(question.posed, question.key, sheet).values()
            assert_nothing_was_caught(mark.cause for mark in marks)
            statuses |= {mark.status for mark in marks}
            diagnosed += any(mark.mistakes or mark.first_error for mark in marks)
    marked_by_keys = {"right", "partial", "follow-through", "wrong", "blank", "unreadable"}
    assert statuses == {*marked_by_keys, "awaiting"}
    assert diagnosed > 100


def test_the_costliest_answers_are_marked_with_no_error(questions):
    by_field = {type(item.field): (q, item) for q in questions for item in q.posed.items}
    for question, item in by_field.values():
        part = item.parts[0]
        texts = fake_answers.costly_answers(item.field, question.key.accepted[part][0])
        assert_nothing_was_caught(marked(question, part, text).cause for text in texts)


def test_whatever_can_be_read_is_right_once_it_is_accepted(questions):
    rng, tried = random.Random(1), 0
    for question in questions:
        for item in question.posed.items:
            if item.field.is_marked_by_people:
                continue
            part = item.parts[0]
            for _ in range(10):
                text = fake_answers.fuzzed_answer(question, item, part, rng)
                answer = read_answer(text, item.field, question.posed.figure)
                if answer is None or isinstance(answer, Unreadable) or answer == frozenset():
                    continue
                accepted = (*question.key.accepted[part], item.field.spelling(answer))
                key = replace(question.key, accepted=question.key.accepted | {part: accepted})
                assert mark_question(question.posed, key, {part: text})[part].status == "right"
                other = mark_question(question.posed, key, fake_answers.fuzzed_sheet(question, rng))
                assert_nothing_was_caught(mark.cause for mark in other.values())
                tried += 1
    assert tried > 400


def test_fuzzed_answers_reach_feedback_the_report_corrections_and_the_web(exam):
    built, rng = exam("".join(fake_answers.question_tables())), random.Random(2)
    with open_store(built.folder) as store:
        papers = {paper.student: store.questions(paper.number) for paper in store.papers()}
    sheets = {
        student: {
            f"{question.posed.id}.{part}": text
            for question in paper
            for part, text in fake_answers.fuzzed_sheet(question, rng).items()
        }
        for student, paper in papers.items()
    }
    tokens = [link.url.rpartition("/")[2] for link in autograde.links(built.folder, "http://h")]
    with closing(ServedExam(built.folder)) as desk:
        client = create_app(Service(desk, "a secret of some length", False)).test_client()
        for token, sheet in zip(tokens, sheets.values(), strict=True):
            assert client.post(f"/api/p/{token}/submit", json={"answers": sheet}).status_code == 200
        run("schedule", built.folder, "--feedback", "now")
        for token in tokens:
            assert client.get(f"/api/p/{token}/feedback").json["solutions"]
            assert client.get(f"/p/{token}").status_code == 200

    before = built.grade()["a"]["parts"]
    for column in rng.sample([c for c, part in before.items() if part["status"] == "wrong"], 2):
        autograde.Corrections(built.folder).accept(column, sheets["a"][column], student="a")
        assert built.grade()["a"]["parts"][column]["status"] == "right"
    assert_nothing_was_caught(row["cause"] for row in built.review)
    run("feedback", built.folder)
    run("report", built.folder)
    assert sorted(path.name for path in (built.folder / "feedback").iterdir()) == ["a.pdf", "b.pdf"]


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("x<=0.333333333333333", 0),
        ("x <= 2.000000000000000000000000001", 0),
        ("x<=1.99999999999999 or 1.99999999999999<x<2", 1),
        (" and ".join(f"x!={n}" for n in range(24)), 0),
    ],
)
def test_a_range_that_is_longer_when_written_out_gets_a_mark(text, score):
    mark = marked(variants(WHEN_L3, 1)[0], "when-pruned", text)
    assert (mark.score, mark.cause) == (score, "")


def test_a_key_that_is_longer_than_an_answer_may_be_can_be_earned():
    question = variants(WHEN_L3.replace("[2,", "[0.333333333333333,"), 1)[0]
    assert marked(question, "when-pruned", "x ≤ 0.333333333333333").status == "right"
    assert marked(question, "when-pruned", "x < 0.333333333333333").score == 1


def test_an_unforeseen_error_in_a_reader_makes_the_answer_unreadable(monkeypatch):
    monkeypatch.setattr(subset, "read_leaves", lambda text, figure: [][0])
    assert read_answer("L1", SubsetField(3), with_names().posed.figure) == Unreadable(
        f"{READER_FAULT} (IndexError)"
    )


def test_an_exam_that_a_release_left_stuck_on_an_answer_works_again(tmp_path):
    """Its student `a` answered `x<=0.333333333333333`, on which format 2's `grade` crashed."""
    shutil.copy(DATA / "stuck/exam.db", tmp_path)
    assert [(line["student"], line["score"]) for line in lines("grade", tmp_path)] == [
        ("a", 0),
        ("b", 2),
    ]
    assert rows(tmp_path / "review.csv") == []
    run("correct", "accept", tmp_path, "q.when-pruned", "x<=0.333333333333333")
    for command in ("report", "feedback", "history"):
        run(command, tmp_path)
    assert [line["score"] for line in lines("grade", tmp_path)] == [2, 2]


def test_an_accepted_function_with_a_bar_stays_one_answer(exam):
    built = exam(
        '[[question]]\nid = "q"\nkind = "unknown"\ntree = "[3,[x,7]]"\nask = { function = 2 }'
    )
    text = "3 if x<3 | x>9; x otherwise"
    built.grade(built.file(f"student,q.function\na,{text}\nb,5\n"))
    run("correct", "accept", built.folder, "q.function", text)
    assert (built.scores(), built.review) == ({"a": 2, "b": 0}, [])
