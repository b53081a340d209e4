"""The kind `number`: values for each student, and an exact answer from the instructor's formula."""

import json
import math
import re
from fractions import Fraction

import pytest

from autograde.authoring.soundness import checked
from autograde.blueprint.loader import read_blueprint
from autograde.errors import BlueprintError
from autograde.generate.stream import VariantSeed
from autograde.grading.scoring import mark_question
from autograde.issuing.variant_maker import VariantMaker
from autograde.markup.text import source_of


def drawn(answer, variables="", keys="", *, count=1, text=None, top=""):
    if text is None:
        text = "Given " + " ".join(f"{{{{{name}}}}}" for name in re.findall(r"(\w+) =", variables))
    blueprint = f"""{top}\n[[question]]\nkind = "number"\ntext = {json.dumps(text)}
        answer = {json.dumps(answer)}\nvariables = {{ {variables} }}\n{keys}"""
    maker = VariantMaker(read_blueprint(blueprint, "exam.toml").specs[0])
    return [maker.question(VariantSeed("s", (str(n), "q"))) for n in range(count)]


def shown(question):
    return [Fraction(word) for word in question.posed.texts[0].split()[1:]]


def key(question):
    return question.key.accepted["answer"][0]


def status(question, text):
    return mark_question(question.posed, question.key, {"answer": text})["answer"].status


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("b^ceil(d/2) + b^floor(d/2) - 1", lambda b, d: b ** -(-d // 2) + b ** (d // 2) - 1),
        ("-b**2 + 2^-d", lambda b, d: -(b**2) + 1 / 2**d),
        ("b - d - 1 + b/d/2", lambda b, d: b - d - 1 + b / d / 2),
        ("d! + binomial(d, b)", lambda b, d: math.factorial(int(d)) + math.comb(int(d), int(b))),
        (
            "min(b, d, 3) * max(b, d) + abs(b - d)",
            lambda b, d: min(b, d, 3) * max(b, d) + abs(b - d),
        ),
        ("d // b + d % b + round(d/2)", lambda b, d: d // b + d % b + (d + 1) // 2),
        ("floor(log(b^d, b)) + log(b^d)/log(b)", lambda b, d: 2 * d),
        ("round((-0.999)^421 * 1000) + (-1)^(10^20 + d)", lambda b, d: -656 + (-1) ** d),
        ("floor((1 + sqrt(2))^13 * pi) + b", lambda b, d: int((1 + 2**0.5) ** 13 * math.pi) + b),
        ("sqrt(b)^2 * sqrt(d) * sqrt(d)", lambda b, d: b * d),
        ("ln(b) + ln(d) - ln(b*d) + (b^3)^(1/3)", lambda b, d: b),
    ],
)
def test_the_key_is_exact_for_the_values_that_a_student_sees(formula, expected):
    for question in drawn(formula, 'b = "2..5", d = [2, 3, 7]', count=25):
        assert Fraction(key(checked(question, ()))) == expected(*shown(question))


def test_an_irrational_answer_may_be_rounded():
    for question in drawn("w + sqrt(2*ln(n)) / pi", 'w = [0.5], n = "2..9"', count=10):
        w, n = shown(question)
        right = w + math.sqrt(2 * math.log(n)) / math.pi
        texts = [f"{right:.2f}", f"{right:.5f}", repr(right), f"{right + 0.01:.2f}"]
        assert [status(question, text) for text in texts] == ["right", "right", "right", "wrong"]


@pytest.mark.parametrize(
    ("answer", "keys", "right", "wrong"),
    [
        ("7/3", "", ["7/3", "2.33", "2,3333"], ["2.3", "2.34"]),
        ("7/3", "places = 1", ["2.3"], ["2"]),
        ("7/3", "tolerance = 0.5", ["2", "2.8"], ["1.8"]),
        ("1/3000", "", ["0.00033"], ["0", "0.0003"]),
        ("0.1 + 0.2", "", ["0.3", "3/10"], ["0.301"]),
        ("5^6", "", ["15625", "15,625", "15 625"], ["15.625", "46144"]),
    ],
)
def test_how_near_an_answer_must_be(answer, keys, right, wrong):
    [question] = drawn(answer, keys=keys)
    statuses = [status(question, text) for text in right + wrong]
    assert statuses == ["right"] * len(right) + ["wrong"] * len(wrong)


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ('"-1..1"', "-1 0 1"),
        ('"0.8..1.1"', "0.8 0.9 1 1.1"),
        ('"10..35 step 10"', "10 20 30"),
        ('"1/4..3/4 step 1/4"', "1/4 1/2 3/4"),
        ('["1/3", 0.50, "7..8"]', "1/3 0.50 7 8"),
    ],
)
def test_a_variable_takes_each_of_its_values(values, texts):
    questions = drawn("p", f"p = {values}", count=40)
    assert {question.posed.texts[0].split()[1] for question in questions} == set(texts.split())


def test_every_draw_meets_the_conditions_and_has_the_same_grid():
    where = 'where = ["a != b", "1 < a + b <= 6", "10/(a - b) > -99"]'
    questions = drawn("100^a/(a - b)", 'a = "0..3", b = "1..4"', where, count=150)
    allowed = {(a, b) for a in range(4) for b in range(1, 5) if a != b and 1 < a + b <= 6}
    assert {tuple(shown(question)) for question in questions} == allowed
    [item] = {question.posed.items[0] for question in questions}
    assert (item.digits, item.symbols, item.places) == (9, "./", 2)  # 1000000 needs 7 rows


def test_values_are_put_in_as_text_and_latex_keeps_its_braces():
    text = r"{{ d }}: $2^{{d}}$, $\frac{{d}}{{a+b}}$, $x_{y^{2}} = {{d}}$ {% raw %} {0}"
    keys = 'title = "Depth {{d}}"\nreason = "Twice {{d}} is {{answer}}."'
    [question] = drawn("2*d", "d = 12", keys, text=text, top='markup = "markdown"')
    filled = r"12: $2^{12}$, $\frac{12}{{a+b}}$, $x_{y^{2}} = 12$ {% raw %} {0}"
    assert (question.posed.blocks[0].text, question.posed.title) == (filled, "Depth 12")
    assert question.explanation.reasons["answer"].text == "Twice 12 is 24."


@pytest.mark.parametrize(
    ("answer", "variables", "keys", "cause"),
    [
        (
            "1/(b - d)",
            'b = "1..40", d = [37]',
            "",
            "with b = 37 and d = 37, answer divides by zero",
        ),
        ("1/(sqrt(b)^2 - 3)", 'b = "2..3"', "", "with b = 3, answer divides by zero"),
        ("b^-1", 'b = "0..1"', "", "with b = 0, answer divides by zero"),
        ("sqrt(3 - b)", 'b = "1..4"', "", "with b = 4, answer takes a root of a negative"),
        ("ln(b)", 'b = "0..4"', "", "with b = 0, answer takes the logarithm"),
        ("log(8, b)", 'b = "1..4"', "", "with b = 1, answer divides by zero"),
        ("(b/2)!", 'b = "2..3"', "", "with b = 3, answer gives factorial"),
        ("10^b", 'b = "1..20"', "", "with b = 15, answer is too large"),
        ("10^-b", 'b = "1..20"', "", "with b = 7, answer is too small"),
        ("9^9^9^9", "", "", "too large"),
        ("exp(9^99) + 1", "", "", "too large"),
        ("binomial(10^20, 10^10)", "", "", "too large"),
        ("(10^9)!", "", "", "too large"),
        ("a*b", 'a = "1..1000", b = "1..1000"', "", "over 50,000 combinations"),
        ("a", 'a = "1..999999999999"', "", "over 50,000 combinations"),
        ("a", 'a = "5..2"', "", "runs backwards"),
        ("a", "a = []", "", "has no values"),
        ("a", 'a = ["x"]', "", "the variable a cannot be 'x'"),
        ("2a", "a = 1", "", "cannot be read at 'a'"),
        ("(a", "a = 1", "", "cannot be read at its end"),
        ("__import__('os')", "", "", "cannot be read"),
        ("dept", "depth = 1", "", "Did you mean 'depth'"),
        ("log(8)", "", "", "log with no base"),
        ("min(1)", "", "", "two numbers or more"),
        ("a", "a = 1", 'title = "{{c}}"', "title has {{c}}, which is not a variable"),
        ("a", "a = 1", 'where = "a > 1"', "no values of the variables meet"),
        ("1", "", "places = 2\ntolerance = 0.1", "Remove one"),
        ("1", "", "tolerance = -1", "tolerance must be 0"),
    ],
)
def test_a_fault_is_refused_before_any_paper_is_made(answer, variables, keys, cause):
    with pytest.raises(BlueprintError, match=r"exam\.toml, line \d+ \(question 1") as refusal:
        drawn(answer, variables, keys, count=0)
    assert cause in str(refusal.value)


def test_the_answer_may_not_depend_on_a_value_that_is_not_shown():
    with pytest.raises(BlueprintError, match="depends on d, which students are not told"):
        drawn("b^d", "b = [2, 3], d = [2, 3]", text="Given {{b}}")
    [question] = drawn("d", 'n = [8], d = "1..5"', 'where = "2^d = n"', text="Given {{n}}")
    assert key(question) == "3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("${{a}}^2$ and {{p}}²", "$(-3)^2$ and (1/3)²"),
        ("8 - {{a}} and -{{a}} and 2×{{a}} + {{p}}", "8 - (-3) and -(-3) and 2×(-3) + 1/3"),
        ("{{p}}^{{p}} and 2/{{p}} and {{p}}x, {{a}}", "(1/3)^(1/3) and 2/(1/3) and (1/3)x, -3"),
        (r"$2^{{a}} \cdot {{a}} + \frac{{a}}{{p}}$", r"$2^{-3} \cdot (-3) + \frac{-3}{1/3}$"),
        ("Leaves **{{a}}** and *{{a}}*:\n\n- {{a}}, {{p}}", "Leaves **-3** and *-3*:\n\n- -3, 1/3"),
    ],
)
def test_a_value_gets_brackets_where_a_sign_would_bind_a_piece_of_it(text, expected):
    [question] = drawn("a*p", 'a = [-3], p = ["1/3"]', text=text, top='markup = "markdown"')
    assert source_of(question.posed.texts[0]) == expected


def test_the_grid_is_alike_for_fixed_answers_of_several_lengths_and_forms():
    items = [drawn(answer, text="What?")[0].posed.items[0] for answer in ("1000", "15625", "2.125")]
    assert {(item.digits, item.symbols) for item in items} == {(6, "./")}


def test_a_text_that_is_indented_in_its_blueprint_keeps_no_indent():
    [question] = drawn("1", text="    First.\n\n    Second.\n", top='markup = "markdown"')
    assert source_of(question.posed.texts[0]) == "First.\n\nSecond."
