"""How ranges, functions, formulas and lists may be typed."""

import random
from fractions import Fraction

import pytest
import sympy

from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.fields.types.range import RangeField
from autograde.parsing.formulas import parse_formula, value_of
from autograde.parsing.surds import terms_of

from support.exams import marked, variants


def one(keys):
    return variants(keys, 1)[0]


CLAMP = 'kind = "unknown"\ntree = "[3,[x,7]]"\nask = { function = 2 }\n'
FORMULA = 'kind = "shape"\nask = { formula = 1 }\n'
FULL = 'kind = "alphabeta-full"\ntree = "[[[1,4],[5,2]],[[0,3],[6,7]]]"'


def read_range(text, integer=False):
    return read_answer(text, RangeField("x", integer), None)


@pytest.mark.parametrize(
    ("plain", "spellings"),
    [
        (
            "x <= 2",
            [
                "x<=2",
                "2 ≥ x",
                "(-inf, 2]",
                "]-∞;2]",
                "X ≤ 2.0",
                "x ∈ (−∞, 2]",
                "<=2",
                "x =< 4/2",
                "{x | x <= 2}",
                "x<2 or x=2",
                "-infinity < x <= 2",
                "2 or less",
                "for all x <= 2",
                r"(-\infty, 2]",
                r"x \leq 2",
                r"$x\le\frac{4}{2}$",
                r"\(x \in \left(-\infty,\, 2\right]\)",
                r"\{x \in \mathbb{R} \mid x \leqslant 2\}",
                r"x \lt 2\text{or}x=2",
            ],
        ),
        ("x > -2.5", ["x>-2,5", "]-2,5;+∞[", "(-5/2, oo)", "−2.5 < x", r"x>-\tfrac52", "x>-2{,}5"]),
        ("1 < x <= 4", ["(1,4]", "4>=x>1", "x>1 and x<=4", "x > 1, x ≤ 4", "(x>1) & (x<=4)"]),
        ("x < 1 or x >= 4", ["(-inf,1) U [4,inf)", "x>=4, x<1", "(-∞,1)∪[4,∞)", "x<1 || x>=4"]),
        ("x < 3 or x > 3", ["x != 3", "x ≠ 3", r"x \neq 3", r"(-\infty,3) \cup (3,+\infty)"]),
        ("x = 3", ["3", "{3}", "[3,3]", "x==3"]),
        ("any x", ["any", "all x", "ℝ", "(-inf, inf)", "all real numbers", "always"]),
        ("none", ["∅", "never", "no x", "{}", "x<1 and x>2", r"\emptyset", "x<-inf", "(1,1]"]),
    ],
)
def test_the_spellings_of_a_range_are_one_answer(plain, spellings):
    assert {text: read_range(text) for text in [plain, *spellings]} == dict.fromkeys(
        [plain, *spellings], plain
    )


def test_integer_ranges_are_compared_as_integers():
    assert {
        read_range(t, True)
        for t in ("1<x<5", "[2,4]", "{2, 3, 4}", "2..4", "x=2,3,4", "(1.5, 4.5)")
    } == {"2 <= x <= 4"}


@pytest.mark.parametrize(
    "text",
    [
        "x",
        "y<2",
        "x=2,5",
        "[4,1]",
        "x<1,000",
        "x<3, x<5",
        "x<1/0",
        "x < 9**9**9",
        "x<1e999999999",
        "__import__('os')",
        " or ".join(f"x!={n}" for n in range(25)),
        "(" * 500 + "x<1" + ")" * 500,
        "1 2",
        "x<" + "7" * 800,
        r"x \nleq 2",
        r"x < 2\frac{1}{2}",
    ],
)
def test_a_doubtful_range_goes_to_review(text):
    assert isinstance(read_range(text), Unreadable)


def test_random_ranges_hold_where_python_says():
    rng = random.Random(0)
    for _ in range(150):
        clauses = [
            f"x {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {rng.randint(0, 4)}"
            for _ in range(4)
        ]
        text = clauses[0] + "".join(f" {rng.choice(['and', 'or'])} {c}" for c in clauses[1:])
        plain = (
            read_range(text)
            .replace(" = ", " == ")
            .replace("any x", "True")
            .replace("none", "False")
        )
        for x in (Fraction(n, 2) for n in range(-2, 11)):
            assert eval(plain, {"x": x}) == eval(text, {"x": x}), text


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("min(7, max(x, 3))", 2),
        ("f(x) = MAX{3, min{x,7}}", 2),
        ("3 if x<3; x if 3<=x<=7; 7 if x>7", 2),
        ("3 for x ≤ 3, 7 for x ≥ 7, x otherwise", 2),
        ("x<3: 3; x in [3,7): x; else 7", 2),
        ("3, x<3; x, 3<=x<7; 7, x>=7", 2),
        ("if x<3 then 3, else min(x,7)", 2),
        ("3 if x<3 else min(x,7)", 2),
        ("3 if x<3; x if 3<x<7; 7 if x>7", 1),
        ("3 if x<=3; x if 4<=x<=7; 7 if x>7", 0),
        ("if x<3 then 3; else if x<7 then x; else 7", 2),
        ("3 if x<3 else x if x<7 else 7", 2),
        ("3 if x<3\nx if 3<=x<7\n7 otherwise", 2),
        (r"$\max\left\{3, \min(x, \frac{14}{2})\right\}$", 2),
        (
            "f(x) = \\begin{cases}\n3, & x < 3 \\\\\nx & \\text{if } 3 \\le x \\le 7 \\\\\n"
            "7 & \\text{otherwise}\n\\end{cases}",
            2,
        ),
        ("max(3, x)", 0),
        ("max(3, min(x, 7.01))", 0),
        ("7", 0),
    ],
)
def test_functions(text, score):
    mark = marked(one(CLAMP), "function", text)
    assert (mark.score, mark.cause) == (score, "")


def test_cases_that_overlap_and_differ_go_to_review():
    assert "overlap" in marked(one(CLAMP), "function", "3 if x<=3, x if x<=7, else 7").cause


def test_an_integer_function_needs_no_values_in_between():
    question = one(CLAMP + "integer = true")
    assert marked(question, "function", "3 if x<=3; x if 4<=x<=7; 7 if x>=8").score == 2


@pytest.mark.parametrize(
    ("parity", "text", "status"),
    [
        ("any", "b^⌊d/2⌋ + b^⌈d/2⌉ − 1", "right"),
        ("any", "b**((d+1)//2) + b**(d//2) - 1", "right"),
        ("any", r"b^{\lceil d/2 \rceil}+b^{\lfloor d/2 \rfloor}-1", "right"),
        ("any", "2b^(d/2) - 1", "wrong"),
        ("even", "2b^(d/2) - 1", "right"),
        ("even", "2 × sqrt(b^d) - 1", "right"),
        ("even", "b^ceil(d/2)+b^floor(d/2)-1", "right"),
        ("even", "(2b)^(d/2) - 1", "wrong"),
        ("odd", "(b+1) b^((d-1)/2) - 1", "right"),
        ("odd", "b^(d/2)(√b + 1/√b) - 1", "right"),
        ("any", r"$b^{\left\lceil\frac{d}{2}\right\rceil}+b^{\lfloor\frac d2\rfloor}-1$", "right"),
        ("even", r"2 \cdot \sqrt{b^{d}} - 1", "right"),
        ("even", r"\frac{2b^{\frac{d}{2}+1}}{b} - 1", "right"),
        ("even", r"b^{d/2}/\frac{1}{2} - 1", "right"),
        ("even", "".join(f"(1+√{n})" for n in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29)), "unreadable"),
        ("even", "9**9**9**9", "wrong"),
        ("even", "1/(b-b)", "wrong"),
        ("even", "2b^d/2 - 1", "unreadable"),
        ("even", "2*b^0.5d-1", "unreadable"),
        ("even", "2bd/2-1", "unreadable"),
        ("even", "O(b^(d/2))", "unreadable"),
        ("even", "2*n^(d/2)", "unreadable"),
        ("even", "exec('1')", "unreadable"),
        ("even", "b+" * 200 + "1", "unreadable"),
    ],
)
def test_formulas(parity, text, status):
    assert marked(one(f'{FORMULA}parity = "{parity}"'), "formula", text).status == status


def test_sums_of_roots_are_worked_out_as_sympy_does():
    rng = random.Random(0)

    def drawn(depth):
        if not depth:
            top, bottom = rng.randint(1, 50), rng.randint(1, 4)
            return f"√({top}/{bottom})", sympy.sqrt(sympy.Rational(top, bottom))
        (left, x), (right, y), (root, z) = drawn(depth - 1), drawn(depth - 1), drawn(0)
        return rng.choice(
            [
                (f"({left}+{right})", x + y),
                (f"({left}-{right})", x - y),
                (f"({left}*{right})", x * y),
                (f"({left}/{root}^3)", x / z**3),
                (f"min({left},{right})", min(x, y)),
                (f"ceil({left}-{right})", sympy.ceiling(x - y)),
            ]
        )

    for _ in range(60):
        text, expected = drawn(2)
        terms = terms_of(value_of(parse_formula(text, "", ""), {}))
        assert sum(sympy.sqrt(root) * factor for root, factor in terms) == expected.expand(), text


def test_random_functions_are_right_where_python_says():
    rng, question, scores = random.Random(0), one(CLAMP), set()

    def formula(depth):
        if not depth:
            return rng.choice(["x", "x", "3", "7", "5"])
        return (
            f"{rng.choice(['min', 'max'])}({formula(depth - 1)}, {formula(rng.randrange(depth))})"
        )

    for _ in range(400):
        when = f"x {rng.choice(['<', '<=', '>', '>=', '!='])} {rng.choice([3, 5, 7])}"
        text = f"{formula(rng.randint(0, 2))} if {when} else {formula(rng.randint(1, 2))}"
        points = [Fraction(n, 2) for n in range(20)]
        is_same = all(eval(text, {"x": x}) == max(3, min(x, 7)) for x in points)
        scores.add(score := marked(question, "function", text).score)
        assert score == (2 if is_same else 0), text
    assert scores == {0, 2}


@pytest.mark.parametrize(
    ("part", "text", "status"),
    [
        ("N5-in", "−∞, 4", "right"),
        ("N5-in", "[-inf; 4.0]", "right"),
        ("N5-in", "beta = 4, alpha = -infinity", "right"),
        ("N5-in", r"$\alpha = -\infty,\ \beta = 4$", "right"),
        ("N7-in", r"\times", "right"),
        ("cuts", r"N_5 \to L_4, N_{7}", "right"),
        ("line", r"N_1 \rightarrow N_2 \rightarrow N_4 \rightarrow L_2", "right"),
        ("N5-in", "4, -inf", "wrong"),
        ("N5-in", "4", "unreadable"),
        ("N7-in", "x", "right"),
        ("cuts", "L4, N7", "right"),
        ("cuts", "N5-L4 and N3 -> N7", "right"),
        ("cuts", "(N5, L4), (N3,N7)", "right"),
        ("cuts", "L4 N7 L7 L8", "right"),
        ("cuts", "N5 L4, N3 N7", "right"),
        ("cuts", "N5/L4 N3/N7", "right"),
        ("cuts", "N5 L4", "unreadable"),
        ("cuts", "N7", "partial"),
        ("cuts", "N2-L4", "unreadable"),
        (
            "cuts",
            " ".join([*(f"N{n}" for n in range(2, 8)), *(f"L{n}" for n in range(1, 9))]),
            "wrong",
        ),
        ("sequence", "l1,l2,l3,l5,l6", "right"),
        ("sequence", "L1-L2-L3-L5-L6", "right"),
        ("sequence", "1 4 5 0 3", "right"),
        ("sequence", "L2 L1 L3 L5 L6", "wrong"),
        ("sequence", "L1-L3 L5 L6", "unreadable"),
        ("line", "N1 → N2 → N4 → L2", "right"),
        ("line", "n2-n4-l2", "right"),
        ("line", "N1 N2 N5 L3", "wrong"),
    ],
)
def test_windows_edges_and_sequences(part, text, status):
    assert marked(one(FULL), part, text).status == status


def test_options_go_by_letter_or_by_their_own_text():
    question = one('kind = "gate"\nstyle = "single"')
    [letter], options = question.key.accepted["value"], question.posed.items[0].field.options
    for text in (f"({letter.lower()})", f"Option {letter}", options["ABCD".index(letter)]):
        assert marked(question, "value", text).status == "right"
    statuses = [marked(question, "value", text).status for text in ("A B C D", "none", "E", "999")]
    assert statuses == ["wrong", "wrong", "unreadable", "unreadable"]


def test_no_text_crashes_a_reader():
    rng = random.Random(2)
    words = [
        *"()[]{},;:<>=-/^*|&.xbd0137 ",
        "inf",
        " if ",
        " or ",
        "min",
        "else",
        "L1",
        "N2",
        "√",
        "≤",
    ]
    questions = [
        one(keys)
        for keys in (
            FULL,
            FORMULA,
            CLAMP,
            'kind = "unknown"',
            'kind = "construct"',
            'kind = "ordering"',
        )
    ]
    statuses = set()
    for _ in range(1500):
        text = "".join(rng.choices(words, k=rng.randint(1, 7)))
        for question in questions:
            statuses |= {
                marked(question, item.parts[0], text).status for item in question.posed.items
            }
    assert {"wrong", "unreadable"} <= statuses
