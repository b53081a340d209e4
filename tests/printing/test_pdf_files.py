"""The files that `write_pdf` makes: their structure, fonts and text."""

import subprocess
import sys

import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader

from autograde.drawing.pdf import write_pdf
from autograde.drawing.scene import Layer, Photo, Picture, Text

from support.pdfs import text_of


def page(*lines, bold=False):
    return Picture(900, 300, [Text(10, 20 * n, line, 10, bold) for n, line in enumerate(lines, 1)])


@pytest.mark.parametrize("bold", [False, True])
def test_any_plain_text_is_read_back(tmp_path, bold):
    alphabets = "".join(map(chr, [*range(0xC0, 0x130), *range(0x410, 0x450)]))
    lines = ["a) (b \\ c", "α ≥ −∞ (x) \\", "Nguyễn Łukasz Ωμέγα", alphabets[:90], alphabets[90:]]
    write_pdf(tmp_path / "t.pdf", [page(*lines, bold=bold)], "")
    assert text_of(tmp_path / "t.pdf")[0].splitlines() == lines
    assert PdfReader(tmp_path / "t.pdf", strict=True).pages[0].extract_text().splitlines() == lines


def test_a_file_does_not_depend_on_those_written_before_it(tmp_path):
    """Operators and fonts are cached, but each file must embed the characters that it shows."""
    shared = Layer([Text(10, 50, "Zoë", 10)])
    pages = [Picture(200, 100, [shared])] * 3
    write_pdf(tmp_path / "first.pdf", pages, "")
    write_pdf(tmp_path / "other.pdf", [page("Émile Żak")], "")
    write_pdf(tmp_path / "again.pdf", pages, "")
    assert (tmp_path / "again.pdf").read_bytes() == (tmp_path / "first.pdf").read_bytes()
    assert text_of(tmp_path / "again.pdf") == ["Zoë"] * 3


def test_a_character_that_the_font_lacks_shows_as_a_box(tmp_path):
    write_pdf(tmp_path / "t.pdf", [page("山")], "")
    darkest, _ = (
        pypdfium2.PdfDocument(tmp_path / "t.pdf")[0].render().to_pil().convert("L").getextrema()
    )
    assert darkest < 200


def test_a_photo_belongs_to_its_own_page_alone(tmp_path):
    Image.new("L", (40, 40), 100).save(tmp_path / "scan.jpg")
    pages = [page("before"), Picture(80, 80, [Photo(tmp_path / "scan.jpg")]), page("after")]
    assert write_pdf(tmp_path / "t.pdf", pages, "Prüfung 山") == 3
    reader = PdfReader(tmp_path / "t.pdf", strict=True)
    assert [len(each.images) for each in reader.pages] == [0, 1, 0]
    assert reader.metadata.title == "Prüfung 山"
    rendered = pypdfium2.PdfDocument(tmp_path / "t.pdf")[1].render().to_pil().convert("L")
    assert rendered.getextrema() == (100, 100)


def test_left_to_right_pages_load_no_library_for_bidi_or_qr_codes():
    program = """
import sys
import autograde.printing.worksheet
from autograde.drawing.typesetting import Typesetter
Typesetter().text(0, 0, "प्रिया", 10)
print({"bidi", "segno"} & sys.modules.keys())
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.strip() == "set()", result.stderr
