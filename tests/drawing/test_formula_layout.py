"""Tall formulas, judged by the ink that a PDF reader draws for them."""

import pypdfium2
import pytest
from PIL import ImageChops

from autograde.drawing.formulas import set_formula
from autograde.drawing.pdf import write_pdf
from autograde.drawing.scene import Outline, Picture
from autograde.markup.maths.parser import parse_formula

# The pixels in an em, and the side of the page.
EM, SIDE = 30, 600
COLUMN = r"\begin{matrix} a \\ b \\ c \\ d \\ e \\ f \end{matrix}"


@pytest.fixture
def ink(tmp_path):
    """Return a formula's ink, after checking that its measures are those of the ink."""

    def drawn(source, is_displayed=True):
        formula = set_formula(parse_formula(source), is_displayed)
        outline = Outline(EM, SIDE / 2, "", EM, formula.path, formula.width, 0)
        write_pdf(tmp_path / "f.pdf", [Picture(SIDE, SIDE, [outline])], "")
        page = pypdfium2.PdfDocument((tmp_path / "f.pdf").read_bytes())[0]
        image = ImageChops.invert(page.render().to_pil().convert("L"))
        _, top, right, bottom = image.getbbox()
        assert SIDE / 2 - top == pytest.approx(formula.ascent * EM, abs=3)
        assert bottom - SIDE / 2 == pytest.approx(formula.descent * EM, abs=3)
        assert right - EM == pytest.approx(formula.width * EM, abs=0.3 * EM)
        return image.crop(image.getbbox())

    return drawn


def strokes(image):
    """Return the lengths of the runs of rows that have ink, from the top."""
    rows = "".join(map(str, image.getprojection()[1]))
    return [len(run) for run in rows.split("0") if run]


@pytest.mark.parametrize("is_displayed", [True, False])
@pytest.mark.parametrize(
    "source",
    [
        r"\begin{cases} U(s) & \text{if terminal} \\ \sum_{a} V(a) & \text{otherwise}\end{cases}",
        r"\begin{cases} \frac{1}{2} & x \\ \frac{1}{3} & y \end{cases}",
        r"\begin{cases} U & t \\ \max_a V & m \\ \min_a V & \\ \sum_r V & c \end{cases}",
        r"\begin{vmatrix} a & b \\ c & d \end{vmatrix}",
        r"\left( \sum_{c} p_c \right)",
        r"\left[ \frac{1}{1 + \dfrac{1}{1 + \dfrac{1}{x}}} \right]",
        r"\left\lceil \frac{d}{2} \right\rceil",
        *(rf"\left{sign} {COLUMN} \right{sign}" for sign in ["(", "[", r"\{", r"\|", r"\lfloor"]),
    ],
)
def test_a_bracket_is_one_stroke_as_tall_as_what_it_holds(ink, source, is_displayed):
    image = ink(source, is_displayed)
    assert image.height < 8 * EM
    bracket = image.crop((0, 0, int(0.6 * EM), image.height))
    assert max(strokes(bracket)) > 0.8 * image.height


def test_a_tall_root_has_its_sign(ink):
    image = ink(rf"\sqrt{{{COLUMN}}}")
    assert max(strokes(image)) > 0.9 * image.height


@pytest.mark.parametrize(("command", "share"), [("overline", 0), ("underline", 1)])
def test_a_bar_spans_a_long_term(ink, command, share):
    image = ink(rf"\{command}{{a + b + c + d + e}}")
    top = share * (image.height - 2)
    assert all(image.crop((0, top, image.width - 2, top + 2)).getprojection()[0])


def test_a_binomial_has_no_bar(ink):
    for command, count in (("binom", 2), ("frac", 3)):
        image = ink(rf"\{command}{{nnn}}{{mmm}}")
        middle = image.crop((image.width // 3, 0, 2 * image.width // 3, image.height))
        assert len(strokes(middle)) == count


def test_a_hat_is_no_wider_than_its_letter_and_a_box_holds_its_term(ink):
    assert ink(r"\hat{Q}").width <= ink("Q").width + 1
    assert ink(r"\boxed{x}").width > ink("x").width + 0.4 * EM
