"""The kinds whose questions the instructor writes: choice, true-false and written."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from autograde.authoring.soundness import checked
from autograde.blueprint.loader import read_blueprint
from autograde.errors import BlueprintError
from autograde.generate.stream import VariantSeed
from autograde.grading.scoring import mark_question
from autograde.issuing.variant_maker import VariantMaker


def drawn(kind, keys, count=1, *, take_turns=False, top=""):
    text = "" if kind == "true-false" else 'text = "Which?"'
    blueprint = f'{top}\n[[question]]\nkind = "{kind}"\n{text}\n{keys}'
    maker = VariantMaker(read_blueprint(blueprint, "exam.toml").specs[0])
    seeds = [VariantSeed("s", (str(n), "q"), n if take_turns else None) for n in range(count)]
    return [maker.question(seed) for seed in seeds]


def options(question):
    return question.posed.items[0].options


def key(question):
    return question.key.accepted["answer"][0]


def ticked(question, letters):
    return {options(question)[ord(letter) - ord("A")] for letter in letters.split()}


def mark(question, text, part="answer"):
    return mark_question(question.posed, question.key, {part: text})[part]


ONE_OF_FOUR = 'right = ["r"]\nwrong = ["w1", "w2", "w3", "w4", "w5"]\npick = 4'
SEVERAL = 'right = ["r1", "r2", "r3"]\nwrong = ["w1", "w2", "w3", "w4"]\n'


def test_the_right_option_takes_each_place_equally_often():
    questions = drawn("choice", ONE_OF_FOUR, 40, take_turns=True)
    assert Counter(map(key, questions)) == dict.fromkeys("ABCD", 10)
    assert all(ticked(question, key(question)) == {"r"} for question in questions)
    by_student = Counter(map(key, drawn("choice", ONE_OF_FOUR, 400)))
    assert all(75 < by_student[letter] < 125 for letter in "ABCD")


@pytest.mark.parametrize(
    ("keys", "shown", "rights", "many"),
    [
        ("", 7, {3}, True),
        ("pick = 3", 3, {1, 2}, True),
        ("pick = 4\npick-right = 2", 4, {2}, True),
        ('pick = 3\npick-right = "1..3"', 3, {1, 2, 3}, True),
        ("pick = 4\npick-right = 1", 4, {1}, False),
        ("pick-right = 1\nmultiple = true", 5, {1}, True),
        ("multiple = false", 5, {1}, False),
    ],
)
def test_options_are_drawn_as_the_keys_say(keys, shown, rights, many):
    questions = drawn("choice", SEVERAL + keys, 40)
    assert {len(key(question).split()) for question in questions} == rights
    for question in questions:
        assert len(set(options(question))) == shown and question.posed.items[0].picks_many == many
        assert ticked(question, key(question)) == {o for o in options(question) if o[0] == "r"}


def test_an_option_can_come_last_and_keeps_its_feedback():
    keys = """right = [{ text = "r", feedback = "Because r." }]
        wrong = [{ text = "Neither", last = true, feedback = "Because Neither." }, "w1", "w2"]
        pick = 3
        reason = "So it is." """
    for question in drawn("choice", keys, 10):
        reason = question.explanation.reasons["answer"]
        assert (options(question)[-1], reason.text) == ("Neither", "So it is.")
        assert reason.by_option == tuple(
            "" if o[0] == "w" else f"Because {o}." for o in options(question)
        )


@pytest.mark.parametrize(
    ("keys", "order", "letter"),
    [
        ("right = [10]\nwrong = [2.5, -1, 30]", ("-1", "2.5", "10", "30"), "C"),
        ('options = ["z", "a", "m"]\nright = "a"', ("z", "a", "m"), "B"),
    ],
)
def test_unshuffled_options_do_not_start_with_the_right_one(keys, order, letter):
    questions = drawn("choice", f"{keys}\nshuffle = false", 5)
    assert {(options(question), key(question)) for question in questions} == {(order, letter)}


@pytest.mark.parametrize("multiple", ["true", "false"])
def test_a_letter_is_a_letter_whatever_the_options_say(multiple):
    keys = f'right = ["B"]\nwrong = ["A", "2", "A C", "1/2/2020", "None"]\nmultiple = {multiple}'
    for question in drawn("choice", keys, 12):
        checked(question, ())
        right = [letter for letter in "ABCDEF" if mark(question, letter).status == "right"]
        assert ticked(question, " ".join(right)) == {"B"}
        assert mark(question, "2").status == "wrong"


def test_an_options_text_is_read_unless_it_could_be_letters():
    keys = 'options = ["bad", "4", "A and B", "None of these"]\nshuffle = false\nright = '
    for text in ("bad", "4", "None of these"):
        assert mark(drawn("choice", keys + json.dumps(text))[0], text.upper()).status == "right"
    [question] = drawn("choice", keys + '"A and B"')
    assert "only the letter" in mark(question, "A and B").cause
    assert mark(question, "(C) A and B").status == "right"


@pytest.mark.parametrize(
    ("keys", "text", "score"),
    [
        ('right = ["a1", "a2"]', "A", 3),
        ('right = ["a1", "a2"]', "A B C D", 0),
        ('right = ["a1", "a2"]\nscoring = "all-or-nothing"', "A", 0),
        ('right = ["a1"]\nscoring = "gate"', "B", -2),
    ],
)
def test_the_scoring_rule_applies(keys, text, score):
    [question] = drawn("choice", f'{keys}\nwrong = ["b1", "b2"]\nshuffle = false\npoints = 6')
    assert mark(question, text).score == score


def truths(question):
    return tuple(answers[0] == "true" for answers in question.key.accepted.values())


def test_every_pattern_of_true_and_false_is_equally_likely():
    keys = 'right = ["t1", "t2", "t3", "t4", "t5", "t6"]\nwrong = ["f1", "f2", "f3"]\npick = 3'
    questions = drawn("true-false", keys, 32, take_turns=True)
    assert Counter(map(truths, questions)) == dict.fromkeys(product([True, False], repeat=3), 4)
    for question in questions:
        assert truths(question) == tuple(item.label[0] == "t" for item in question.posed.items)
        assert question.posed.parts == ["S1", "S2", "S3"] and not question.posed.blocks


def test_a_student_gets_one_phrasing_or_opposite_of_a_statement():
    keys = """right = [["t1", "t1 again"], { text = "t2", opposite = "f2", feedback = "See 2." }]
        wrong = ["f3", { text = "f4", opposite = ["t4", "t4 again"] }]\npick = """
    for pick in (2, 3, 4):
        seen = set()
        for question in drawn("true-false", f"{keys}{pick}", 60):
            labels = [item.label for item in question.posed.items]
            assert len({label[1] for label in labels}) == pick
            assert truths(question) == tuple(label[0] == "t" for label in labels)
            explained = {f"S{n}" for n, label in enumerate(labels, 1) if label[1] == "2"}
            assert question.explanation.reasons.keys() == explained
            seen.update(labels)
        assert len(seen) == 8


@pytest.mark.parametrize(
    ("text", "status"),
    [("T", "right"), ("1", "right"), ("no", "wrong"), ("true false", "wrong"), ("A", "unreadable")],
)
def test_a_statement_has_its_share_of_the_points(text, status):
    [question] = drawn("true-false", 'right = ["a", "b", "c"]\npoints = 2')
    marked = mark(question, text, "S2")
    assert (marked.status, marked.max) == (status, Fraction(2, 3))


@pytest.mark.parametrize("prose", ["1/2/2020", "#NAME?", "...", "long " * 3000, "\\frac{"])
def test_prose_waits_for_a_person_and_is_never_unreadable(prose):
    [question] = drawn("written", 'rubric = { "One" = 1.5, "Two" = 1 }')
    marked = mark(question, prose)
    assert (marked.status, marked.cause, marked.max) == ("awaiting", "", Fraction(5, 2))


def test_markdown_is_flagged_on_every_text():
    for top, flag in (('markup = "markdown"', True), ("", False)):
        [question] = drawn("choice", ONE_OF_FOUR, top=top)
        posed = question.posed
        flags = {posed.title_is_markdown, posed.blocks[0].is_markdown, posed.items[0].is_markdown}
        assert flags == {flag}


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        ("choice", 'wrong = ["a", "b"]', "needs a right option"),
        ("choice", 'right = ["a"]', "at least 2 options"),
        ("choice", 'right = ["a b"]\nwrong = ["a  b"]', "is given twice"),
        ("choice", f"right = [0]\nwrong = {list(range(1, 9))}", "at most 8 options"),
        ("choice", SEVERAL + "pick = 8", "there are 7 options"),
        ("choice", SEVERAL + "pick = 6\npick-right = 1", "cannot be drawn"),
        ("choice", SEVERAL + "pick-right = 4", "cannot be drawn"),
        ("choice", SEVERAL + "pick-right = 0", "whole number from 1"),
        ("choice", SEVERAL + "pick-right = 2\nmultiple = false", "only one option is right"),
        ("choice", 'right = [{ text = "a", feedbak = "b" }]', "Did you mean 'feedback'"),
        ("choice", "right = [true]", "must be text"),
        ("choice", 'options = ["a", "b"]\nright = "c"', "not among options"),
        ("choice", SEVERAL + "points = 0", "points must be above 0"),
        ("true-false", "", "needs statements"),
        ("true-false", 'right = ["a"]\nwrong = ["a"]', "is given twice"),
        ("true-false", 'right = [["a", "b"]]\npick = 2', "only 1 statement"),
        ("written", "points = 4\nrubric = { a = 2, b = 1 }", "adds up to 3, but points is 4"),
        ("written", "rubric = { a = 2, b = -1 }", "'b' needs points above 0"),
        ("written", "".join(f"rubric.c{n} = 1\n" for n in range(10)), "only 9"),
        ("written", "lines = 0", "lines must be from 1"),
    ],
)
def test_a_fault_is_refused_with_its_place(kind, keys, cause):
    with pytest.raises(BlueprintError, match=r"exam\.toml, line \d+ \(question 1") as refusal:
        drawn(kind, keys, 0)
    assert cause in str(refusal.value)
