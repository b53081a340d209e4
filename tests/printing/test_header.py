"""The head of a paper, and papers that have their own."""

import json
import re

import pdfplumber
import pytest
from PIL import Image

import autograde
from autograde.catalogues import Language, message_key
from autograde.drawing.pdf import write_pdf
from autograde.exam.records import Cover, Header, Paper, Printing
from autograde.language import speaking
from autograde.printing import class_files
from autograde.printing.pages import PageComposer
from autograde.printing.worksheet import worksheet_pages

from support.commands import refusal, run
from support.exams import AIMA, given, variants
from support.pdfs import assert_legible, text_of, words_of

PAPER = Paper(1, "ABC234", "1", "", {}, is_open=True)
HEADED = """title = "Final exam\\nPart one"
[print]
duplex = false
[header]
date = "12 May"
time-allowed = 90
""" + given(AIMA, "value = 1")
LONG_WORDS = {
    "Student ID": "Matrikelnummer der Studierenden",
    "Page {number} of {count}": "Seite {number} von insgesamt {count}",
    "Question": "Aufgabennummer",
    message_key("Paper", "caption"): "Aufgabenblattkennung",
    message_key("Total", "marks table"): "Gesamtpunktzahl",
    "{count} point": ["{count} Bewertungspunkt", "{count} Bewertungspunkte"],
}


def test_the_header_is_printed_line_by_line_with_its_logo(exam, tmp_path):
    Image.new("RGB", (200, 100), "navy").save(tmp_path / "logo.png")
    more = 'logo = "logo.png"\nlines = ["Example **University**", "CS 1"]\nfields = ["Section"]'
    blueprint = HEADED.replace("[header]", f"[header]\n{more}\nmarks-table = true")
    (tmp_path / "b.toml").write_text('markup = "markdown"\n' + blueprint)
    autograde.build(tmp_path / "b.toml", tmp_path / "out", papers=1)
    with pdfplumber.open(tmp_path / "out/worksheets.pdf") as document:
        [page] = document.pages
        [logo] = page.images
        lines = page.extract_text().splitlines()
    assert logo["width"] == pytest.approx(2 * logo["height"])
    assert lines[:2] == ["Example University", "CS 1"]
    for line in ("Part one", "Date: 12 May · Time allowed: 90 minutes", "Section", "Marks"):
        assert line in lines
    assert "Question 1 Total Points 1 1" in words_of(tmp_path / "out/key.pdf")


@pytest.mark.parametrize(("large_print", "scannable"), [(False, True), (True, False)])
def test_a_table_of_100_questions_and_long_translations_fit(tmp_path, large_print, scannable):
    [question] = variants('kind = "true-false"\nright = ["A"]\nwrong = ["B"]\npoints = "5/2"', 1)
    header = Header(("W" * 200,), fields=("Long caption " * 9, *"ABCDE"), marks_table=True)
    press = PageComposer(Printing("letter", large_print, False, scannable=scannable))
    count = 1 if scannable else 100
    with speaking(Language("de", messages=json.dumps(LONG_WORDS))):
        pages = worksheet_pages(press, Cover("T", "", "", header), PAPER, [question.posed] * count)
        write_pdf(tmp_path / "out.pdf", list(pages)[:4], "")
    assert_legible(tmp_path / "out.pdf", 14 if large_print else 7)
    words = words_of(tmp_path / "out.pdf")
    assert "Aufgabenblattkennung" in words
    assert "Seite 1 von insgesamt" in words
    numbers = " ".join(re.findall(r"Aufgabennummer ([\d ]+)", words)).split()
    assert numbers == [str(n + 1) for n in range(count)]


def test_a_make_up_keeps_its_heading_in_every_later_printing(exam, monkeypatch):
    monkeypatch.setattr(class_files, "SMALL_CLASS", 0)
    made = exam(HEADED)

    def headings(path):
        return [" ".join(page.partition("Name")[0].split()) for page in text_of(path)]

    out = made.home / "b.pdf"
    run("print", made.folder, "--student", "b", "--time-allowed", "135", "--out", out)
    run("add", made.folder, "--student", "c", "--title", "Make-up", "--date", "3 June")
    for name in ("worksheets.pdf", "key.pdf"):
        usual, longer, make_up = headings(made.folder / name)
        assert "Final exam" in usual and usual.endswith("12 May · Time allowed: 90 minutes")
        assert "Final exam" in longer and longer.endswith("12 May · Time allowed: 135 minutes")
        assert "Make-up" in make_up and make_up.endswith("3 June · Time allowed: 90 minutes")
    run("print", made.folder, "--student", "c", "--key", "--date", "", "--out", out)
    [heading] = headings(out)
    assert "Make-up" in heading and "12 May" in heading

    assert "name the students" in refusal("print", made.folder, "--title", "All")
    assert "200 characters" in refusal("add", made.folder, "--spares", 1, "--title", "x" * 201)
    assert ".pdf" in refusal(
        "print", made.folder, "--student", "a", "--date", "Never", "--out", "a"
    )
    assert (
        "none got this heading" in run("add", made.folder, "--student", "a", "--date", "x").stderr
    )
    run("print", made.folder)
    assert headings(made.folder / "key.pdf")[0] == usual
