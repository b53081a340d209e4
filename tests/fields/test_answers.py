"""Answers as students type them."""

import random
from fractions import Fraction

import pytest

from autograde.authoring.search_questions import figure_of
from autograde.fields.answers import Amount, Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.fields.types.subset import SubsetField
from autograde.fields.types.vector import VectorField
from autograde.tree.notation import parse_tree

FIGURE = figure_of(parse_tree("[[3,12,8],[2,4,6],[14,5,2]]"), ("3",))
NUMBER, NODE, VECTOR = NumberField(), NumberField(searched=True), VectorField(3)
MOVE, LEAVES = ChoiceField(3), SubsetField(9)

SPELLINGS = [
    (
        NUMBER,
        Amount(-3),
        "−3|－3|- 3|-3.0|-6/2|–3|'-3|=-3|(-3)|-3,0|minus 3|value = -3| -3 |-3.|3-|-٣",
    ),
    (NUMBER, Amount(Fraction(5, 2)), "2,5|2.50|5/2|5 / 2|2 1/2|2½|+2.5|2.5E+00|５／２"),
    (NUMBER, Amount(Fraction(5, 2)), r"\frac{5}{2}|$\dfrac52$|2\frac{1}{2}|\(2{,}5\)|\boxed{2.5}"),
    (NUMBER, Amount(Fraction(-5, 2)), r"-\frac{5}{2}|\frac{-5}{2}|-2\tfrac12"),
    (NODE, Amount(2, "<="), r"\leq 2|$v \le 2$|N_3 \leqslant 2"),
    (VECTOR, Amount((7, -3, 0)), r"\langle 7, -3, 0 \rangle|\left(7,\,-3,\,0\right)"),
    (MOVE, {2}, r"$2$|N_{3}|\text{move } 2"),
    (LEAVES, {5, 6}, r"\{L_5, L_{6}\}|$L_5$, $L_6$|\mathrm{L}_5 \text{ and } \mathrm{L}_6"),
    (LEAVES, set(), r"\emptyset|$\varnothing$|\{\}|\text{none}"),
    (NUMBER, Amount(0), "0|-0|0.0|zero|\u200b0"),
    (NODE, Amount(2, "<="), "<=2|≤ 2|=<2|v ≤ 2|at most 2|2 or less|N3 <= 2|⩽2"),
    (NODE, Amount(-2, ">="), ">=-2|≥ −2|=> -2"),
    (NODE, Amount(None), "X|x|×|pruned|not visited|n/a"),
    (
        VECTOR,
        Amount((7, -3, 0)),
        "(7,-3,0)|7, -3, 0|7 −3 0|[7;-3;0]|<7,-3,0>|A=7, B=-3, C=0|B=-3,A=7,C=0",
    ),
    (VECTOR, Amount((Fraction(5, 2), 3, 0)), "2,5; 3; 0|(2,5, 3, 0)|(2.5,3,0)"),
    (
        MOVE,
        {2},
        "2|move 2|Move #2|2.0|2nd|second|middle|N3|the middle move|the middle one|(2)|M2|2.",
    ),
    (MOVE, {1, 3}, "1 or 3|1,3|left and right"),
    (LEAVES, {5, 6}, "L5;L6;|l6, l5|{L5, L6}|L5 and L6|L5-L6|L5L6|L 5 L 6|leaf 5, L6|L5\nL6"),
    (LEAVES, {4, 5, 6}, "N3|n3|L4..L6|L4 to L6|N3 L5"),
    (LEAVES, {7, 9}, "7 9|9,7"),
    (LEAVES, {2, 7}, "12 14"),
    (LEAVES, set(), "none|None.|nothing|{}|∅|no leaves are pruned|No pruning|nil|empty set"),
]


@pytest.mark.parametrize(
    ("field", "expected", "text"),
    [(field, expected, text) for field, expected, texts in SPELLINGS for text in texts.split("|")],
)
def test_every_spelling_reads_alike(field, expected, text):
    answer = read_answer(text, field, FIGURE)
    assert answer == expected
    assert field.read_stored(field.spelling(answer)) == answer


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        (LEAVES, "5 6", "labels or leaf values"),
        (LEAVES, "2", "values that repeat"),
        (LEAVES, "0", "no leaves or a leaf"),
        (LEAVES, "-", "no answer or no leaves"),
        (LEAVES, "L10", "L1 to L9"),
        (LEAVES, "none L5", "not a list"),
        (LEAVES, "not L5", "not a list"),
        (LEAVES, "05-Jun", "date"),
        (LEAVES, "5/6/2026", "date"),
        (NUMBER, "2026-07-02 00:00:00", "date"),
        (NUMBER, "Jul-02", "date"),
        (NUMBER, "#NAME?", "spreadsheet's error"),
        (NUMBER, "1,200", "thousands comma"),
        (NUMBER, "(3)", "negative"),
        (NUMBER, "2²", "not a number"),
        (NUMBER, "3 or 4", "not a number"),
        (NUMBER, "9**9**9", "not a number"),
        (NUMBER, "1e999999999", "not a number"),
        (NUMBER, "1/0", "zero"),
        (NUMBER, "9" * 3000, "over the limit"),
        (NUMBER, "ﷺ" * 2000, "over the limit"),
        (NUMBER, r"\sqrt{4}", "not a number"),
        (NUMBER, r"\pm 3", "not a number"),
        (NODE, "<2", "strict"),
        (VECTOR, "7", "3 payoffs"),
        (VECTOR, "B=3 B=7 C=0", "each player once"),
        (MOVE, "4", "1 to 3"),
        (MOVE, "-1", "1 to 3"),
        (MOVE, "not 2", "1 to 3"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_in_doubt_is_unreadable_and_says_why(field, text, cause):
    assert cause in read_answer(text, field, FIGURE).cause


def test_fuzzed_answers_read_or_are_unreadable():
    rng, readable = random.Random(0), 0
    pieces = [
        *"0123456789-−+/.,;()[]{}<>=≤ LlNnex'\0\u202e½²٣૩",
        "none",
        "and",
        "to",
        "9" * 400,
        "1/0",
    ]
    for _ in range(20_000):
        field = rng.choice([NUMBER, NODE, VECTOR, MOVE, LEAVES])
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7))) * rng.choice([1, 1, 1, 250])
        answer = read_answer(text, field, FIGURE)
        if answer is None:
            assert not text.strip()
        elif not isinstance(answer, Unreadable):
            assert field.read_stored(field.spelling(answer)) == answer
            readable += 1
    assert readable > 300
