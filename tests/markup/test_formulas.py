"""Formulas as MathML, LaTeX and plain text."""

import subprocess

import pytest
from lxml import etree
from PIL import Image

from autograde.markup.checks import check_markdown
from autograde.markup.html import to_inline_html
from autograde.markup.latex import to_latex
from autograde.markup.maths import symbols
from autograde.markup.plain import to_plain
from autograde.markup.text import Markdown, MarkupError

from support.pdfs import words_of
from support.programs import program


def maths(source):
    return Markdown(f"$${source}$$")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\frac{a+b}{2}", "(a + b)/2"),
        (r"\frac12 x", "(1/2)x"),
        (r"O(b^{d/2})", "O(b^(d/2))"),
        (r"b^d x", "b^d x"),
        (r"2^10 - 2^-1", "2¹⁰ − 2⁻¹"),
        (r"\max(-1, x_1) \not= α", "max(−1, x₁) ≠ α"),
        (r"n \log n", "n log n"),
        (r"\sqrt2 3 + {2^2}^3", "√2 3 + (2²)³"),
        (r"\begin{matrix} a \\[2pt] b \\ [0, 1] \end{matrix}", "a; b; [0, 1]"),
        (r"V^*(s')", "V*(s′)"),
        (r"\sqrt{x+1} \in \mathbb{R}", "√(x + 1) ∈ ℝ"),
        (r"50% \text{ of 2,5}", "50% of 2,5"),
    ],
)
def test_plain_text_keeps_a_formulas_meaning(source, text):
    assert to_plain(maths(source)) == text


def test_mathml_has_the_structure_of_the_formula():
    math = etree.fromstring(to_inline_html(Markdown(r"$\frac{x_i}{\sqrt[3]{2}}$")))
    assert math.tag == "{http://www.w3.org/1998/Math/MathML}math"
    elements = [(etree.QName(each).localname, each.text) for each in math.iterdescendants()]
    assert [element for element in elements if element[0] != "mrow"] == [
        *(("mfrac", None), ("msub", None), ("mi", "x"), ("mi", "i")),
        *(("mroot", None), ("mn", "2"), ("mn", "3")),
    ]


def test_words_in_a_formula_stay_words():
    text = Markdown(r"$a<b \text{<script>&lt;}$")
    assert "".join(etree.fromstring(to_inline_html(text)).itertext()) == "a<b<script>&lt;"
    for_mathjax = etree.fromstring(to_inline_html(text, maths="tex"))
    assert for_mathjax.text == r"\(a < b \text{<script>&lt;}\)"


@pytest.mark.parametrize(
    "source",
    [
        r"\input{notes}",
        r"\write18{true}",
        r"\def\a{b}",
        r"\href{page}{x}",
        r"\style{color:red}{x}",
        r"^^5cinput",
        r"x\) y \(z",
        r"\text{\input notes}",
        r"\text{漢}",
        r"x} {y",
        r"\begin{document}",
        r"\begin{matrix} a \end{cases}",
        r"a & b",
        r"\left( x",
        r"\frac{1}",
        r"x^2^3",
        "{" * 500,
        "x" * 2001,
    ],
    ids=lambda source: source[:24],
)
def test_a_formula_that_is_unknown_or_broken_is_refused_and_never_passed_on(source):
    with pytest.raises(MarkupError, match="cannot be set: "):
        check_markdown(maths(source))
    assert to_latex(maths(source)).startswith(r"\texttt{")
    assert etree.fromstring(to_inline_html(maths(source))).tag == "code"


def test_pdflatex_sets_every_known_command_and_prints_the_rest_as_text(tmp_path):
    pdflatex = program("pdflatex", "texlive-latex-recommended")
    formulas = [
        *(f"a {name} b" for name in symbols.SYMBOLS),
        *(f"\\{name}" + "{x}" * count for name, count in symbols.ARGUMENTS.items()),
        *(f"\\{name}{{5% & a_b #1}}" for name in symbols.PHRASES),
        *(
            rf"\begin{{{name}}}{'{lr}' * (name == 'array')} [a & b \\ * & d \end{{{name}}}"
            for name in symbols.ENVIRONMENTS
        ),
    ]
    text = Markdown(
        " ".join(f"${formula}$" for formula in formulas) + "\n\n"
        "- [x] \\input{notes}\n  1. b\\\n     c\n     > d $$x$$\n\n"
        "```\n\\end{list} %\n\n  *b\n```\n\n"
        "| [a | $$b$$ |\n|-|-|\n| *c | " + "long words " * 20 + "|\n\n![p](p.png){width=20%}"
    )
    check_markdown(text)
    Image.new("L", (900, 90)).save(tmp_path / "p.png")
    (tmp_path / "t.tex").write_text(
        r"\documentclass{exam}\usepackage{amsmath,amssymb,graphicx}\begin{document}"
        rf"\begin{{questions}}\question\begin{{parts}}\part {to_latex(text, str)}"
        r"\end{parts}\end{questions}\end{document}",
        encoding="utf-8",
    )
    command = [pdflatex, "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout[-1500:]
    assert "input{notes}" in words_of(tmp_path / "t.pdf")
