"""Markdown on a page, read back with independent libraries."""

import math
from io import BytesIO

import pdfplumber
import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageStat
from pypdf import PdfReader

from autograde.drawing.formulas import set_formula
from autograde.drawing.pdf import write_pdf
from autograde.drawing.pdf_join import join_pdfs
from autograde.drawing.raster import to_image
from autograde.drawing.rich_text import RichText
from autograde.drawing.scene import Bitmap, Group, Layer, Outline, Picture, Text, placed
from autograde.drawing.svg import to_svg
from autograde.drawing.typesetting import Typesetter
from autograde.errors import DrawingError
from autograde.markup.maths import symbols
from autograde.markup.maths.parser import parse_formula
from autograde.markup.text import Markdown

from support.pdfs import words_of

MARGIN, WIDTH = 40, 300


def encoded(image, format):
    image.save(file := BytesIO(), format)
    return file.getvalue()


@pytest.fixture(scope="module")
def pictures():
    return {
        "clear.png": encoded(Image.new("RGBA", (800, 400), (255, 0, 0, 128)), "PNG"),
        "tall.jpg": encoded(Image.new("RGB", (100, 1000), "blue"), "JPEG"),
    }


@pytest.fixture(scope="module")
def rich(pictures):
    return RichText(Typesetter(), pictures, tallest=200)


def page_of(lines):
    items, y = [], MARGIN
    for line in lines:
        items.append(Group(MARGIN, y, line.items))
        y += line.height
    return Picture(WIDTH + 2 * MARGIN, y + MARGIN, [Layer(items)])


def rendered(path, page=0):
    return pypdfium2.PdfDocument(path)[page].render(scale=2).to_pil().convert("RGB")


def ink_box(image):
    """Return the left, top, right and bottom of all that is not white, in points."""
    return [side / 2 for side in ImageChops.invert(image).getbbox()]


def items_of(lines, kind):
    items = [each for line in lines for each in placed(line.items)]
    return [(x + item.x, item) for x, _, item in items if isinstance(item, kind)]


def test_each_style_has_its_own_font_and_stays_searchable(rich, tmp_path):
    text = Markdown(r"a **b** *é(* ***d*** `e\` costs $b^2$")
    write_pdf(tmp_path / "a.pdf", [page_of(rich.lines(text, WIDTH, 11))], "t")
    with pdfplumber.open(tmp_path / "a.pdf") as pdf:
        fonts = {char["text"]: char["fontname"].split("+")[1] for char in pdf.pages[0].chars}
    assert [fonts[letter] for letter in "abéde"] == [
        *("FiraGO-Regular", "FiraGO-Bold", "FiraGO-Italic", "FiraGO-BoldItalic"),
        "CascadiaMono-Regular",
    ]
    assert words_of(tmp_path / "a.pdf") == "a b é( d e\\ costs b²"


@pytest.mark.parametrize("size", [10, 16])
@pytest.mark.parametrize(
    "text",
    [
        "some *long* words " * 9 + "x" * 90,
        "$" + " + ".join(f"x_{n}" for n in range(25)) + "$",
        "$$" + " + ".join(f"x_{n}" for n in range(14)) + "$$",
        r"$\dfrac{\dfrac{a}{b}}{\sqrt{\dfrac{c}{d}}}$",
        "9. a\n10. " + "word " * 30 + "\n    > - ![](clear.png)",
        "```\n" + "code " * 40 + "\n```",
        "| a | b | c |\n|-|-|-|\n| " + "cell " * 30 + "| ![](clear.png) | " + "y" * 40 + " |",
        "שלום **עולם** $x^2$ " * 8,
    ],
    ids=["words", "inline", "displayed", "tall", "list", "code", "table", "hebrew"],
)
def test_no_ink_leaves_the_column_or_the_lines(pictures, tmp_path, text, size):
    rich = RichText(Typesetter(), pictures, tallest=600)
    page = page_of(rich.lines(Markdown(text), WIDTH, size))
    write_pdf(tmp_path / "a.pdf", [page], "t")
    left, top, right, bottom = ink_box(rendered(tmp_path / "a.pdf"))
    assert min(left, top) >= MARGIN - 1.5
    assert right <= MARGIN + WIDTH + 1.5 and bottom <= page.height - MARGIN + 1.5


def test_a_formula_stands_on_the_baseline_and_only_a_tall_one_makes_its_line_grow(rich, tmp_path):
    [low] = rich.lines(Markdown("$x$"), WIDTH, 20)
    [tall] = rich.lines(Markdown(r"$\dfrac{a^2}{b}$"), WIDTH, 20)
    assert (low.baseline, low.height) == (20, pytest.approx(27.2)) and tall.height > 40
    write_pdf(tmp_path / "a.pdf", [page_of([low])], "t")
    assert ink_box(rendered(tmp_path / "a.pdf"))[3] == pytest.approx(MARGIN + 20, abs=0.8)


def test_a_formula_that_would_be_illegible_is_refused(rich):
    with pytest.raises(DrawingError, match="break it into lines"):
        rich.lines(Markdown("$$" + "x+" * 60 + "x$$"), WIDTH, 11)


def test_the_font_has_every_symbol():
    from ziamath.zmath import loadedfonts

    shown = "".join(symbol.shown for symbol in symbols.SYMBOLS.values())
    assert [each for each in shown if not loadedfonts["default"].glyphindex(each)] == []


def test_a_formula_is_set_once_for_all_the_texts_that_hold_it(rich):
    set_formula(parse_formula("q^7"), False)
    before = set_formula.cache_info().misses
    for student in range(50):
        rich.lines(Markdown(f"{student}: $q^7$"), WIDTH, 11)
    assert set_formula.cache_info().misses == before


def test_pictures_fit_the_column_and_the_page_or_take_the_width_that_is_given(rich):
    def size(text):
        [(_, bitmap)] = items_of(rich.lines(Markdown(text), WIDTH, 11), Bitmap)
        return pytest.approx((bitmap.width, bitmap.height))

    assert size("![](clear.png)") == (300, 150) and size("![](tall.jpg)") == (20, 200)
    assert size("![](clear.png){width=50%}") == (150, 75)
    assert size("![](clear.png){width=1in}") == (72, 36)


def test_a_picture_is_embedded_once_even_in_joined_parts_and_keeps_its_transparency(rich, tmp_path):
    page = page_of(rich.lines(Markdown("![](clear.png)\n\n![](tall.jpg)"), WIDTH, 11))
    write_pdf(tmp_path / "part.pdf", [page] * 3, "t")
    join_pdfs([tmp_path / "part.pdf"] * 3, tmp_path / "all.pdf")
    assert (tmp_path / "all.pdf").read_bytes().count(b"/Subtype /Image") == 3
    assert len(PdfReader(tmp_path / "all.pdf", strict=True).pages) == 9
    for number in (0, 6, 8):
        image = rendered(tmp_path / "all.pdf", number)
        assert image.getpixel((300, 200)) == pytest.approx((255, 127, 127), abs=3)
        assert image.getpixel((100, 600)) == pytest.approx((0, 0, 255), abs=3)


def test_a_line_that_reads_leftwards_is_ordered_across_its_styles(rich):
    lines = rich.lines(Markdown("אב **גד** one *two* הו"), WIDTH, 11)
    from_the_left = [item.text.strip() for _, item in sorted(items_of(lines, Text | Outline))]
    assert [text for text in from_the_left if text] == ["הו", "one", "two", "גד", "אב"]


def test_the_natural_width_is_the_least_that_keeps_a_text_on_one_line(rich):
    text = Markdown("a **b** $c^2$ d")
    width = rich.natural_width(text, 11)
    assert [len(rich.lines(text, room, 11)) for room in (width, width - 1)] == [1, 2]
    assert rich.natural_width(Markdown("a\n\nb"), 11) == math.inf


def test_shaped_text_is_painted_alike_as_pixels_and_in_a_pdf(tmp_path):
    picture = Picture(120, 50, [Typesetter().text(10, 35, "مرحبا ם", 24)])
    write_pdf(tmp_path / "a.pdf", [picture], "t")
    pixels, printed = to_image(picture), rendered(tmp_path / "a.pdf").convert("L")
    ink = ImageStat.Stat(ImageChops.invert(printed)).sum[0]
    assert ImageStat.Stat(ImageChops.difference(pixels, printed)).sum[0] < ink / 4
    assert "مرحبا ם" in to_svg(picture, "")
