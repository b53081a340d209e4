import os
import subprocess
import sys

import pdfplumber
import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont, features
from pypdf import PdfReader

from autograde.drawing import fonts
from autograde.drawing.pdf import write_pdf
from autograde.drawing.scene import Picture
from autograde.drawing.typesetting import Typesetter

from support.commands import refusal, run
from support.exams import AIMA, given
from support.pdfs import assert_legible, text_of
from support.programs import lacking

SHAPES = {
    "81 leaves": 'depth = 4\nvalues = "-40..60"\nbounds-style = "inequality"',
    "64 leaves, binary": "branching = 2\ndepth = 6",
    "81 leaves, flat": "branching = 9\ndepth = 2",
    "81 vectors": 'kind = "maxn"\nbranching = 3\ndepth = 4',
    "81 with chance": 'kind = "expectiminimax"\nbranching = 3\ndepth = 4\nchance-levels = [2]',
    "81 with chance last": 'kind = "expectiminimax"\nbranching = 3\ndepth = 4',
    "ragged": 'branching = "1..3"\ndepth = "1..4"',
    "27 vectors": 'kind = "maxn"\nbranching = 3',
}


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("shape", SHAPES)
def test_large_trees_stay_legible(exam, shape, paper):
    blueprint = f"[[question]]\n{SHAPES[shape]}\nask = {{ nodes = 1, value = 1 }}"
    built = exam(blueprint, 3 if shape == "ragged" else 1, "--paper", paper)
    for name in ("worksheets.pdf", "key.pdf"):
        assert_legible(built.folder / name, 7)
        size = PdfReader(built.folder / name).pages[0].mediabox
        assert round(max(size.width, size.height)) == {"a4": 842, "letter": 792}[paper]


def test_large_print(exam, midterm):
    built = exam(midterm + "[[question]]\ndepth = 3\npruned = 6", "id\na\n", "--large-print")
    assert_legible(built.folder / "worksheets.pdf", 14)
    assert_legible(built.folder / "key.pdf", 14)
    wide = exam("[[question]]\ndepth = 4", 1)
    assert "turn off large print" in refusal("print", wide.folder, "--large-print")


def test_a_question_that_runs_over_is_named_on_the_next_page(exam):
    ask = "ask = { nodes = 1, value = 1, move = 1, evaluated = 1, pruned = 1 }"
    built = exam(f"[[question]]\ndepth = 3\npruned = 6\n{ask}", 1, "--large-print")
    pages = text_of(built.folder / "worksheets.pdf")
    assert "Question 1, continued" in next(page for page in pages if "Which leaves" in page)


def test_a_random_shape_that_does_not_fit_is_drawn_again(exam):
    built = exam('[[question]]\nbranching = "2..3"\ndepth = "2..5"', 40)
    run("add", built.folder, "--spares", 30)
    assert sum("Page 1 of" in page for page in text_of(built.folder / "worksheets.pdf")) == 70


def test_the_longest_name_id_and_text_fit(exam):
    words = "Write clearly and show the working. " * 270
    blueprint = f'title = "{"W" * 200}"\ninstructions = "{words}"\n' + given(AIMA, "value = 1")
    built = exam(blueprint, f"id,name\n{'8' * 100},{'Wm' * 100}\n")
    assert_legible(built.folder / "worksheets.pdf", 7)
    pages = text_of(built.folder / "worksheets.pdf")
    assert "8" * 100 in "".join(pages[0].split())
    assert " ".join(" ".join(pages).split()).count("Write") == 270


def test_each_page_names_its_student_and_papers_share_no_sheet(exam, midterm):
    built = exam(midterm + "[[question]]\ndepth = 3\npruned = 6\n" * 2)
    pages = text_of(built.folder / "worksheets.pdf")
    assert len(pages) == 8
    for index, text in enumerate(pages):
        row = built.key["ab"[index // 4]]
        assert all(
            part in text for part in (row["name"], row["paper"], f"Page {index % 4 + 1} of 4")
        )
    assert "Cut off when α ≥ β" in " ".join(pages[0].split())


def test_the_instructors_own_words_are_printed_as_text(exam):
    title = "A & B <C> {50%} #1 (x) \\\\"
    more = 'title = "Warm-up"\ntext = "Our own task."\nties = "keep"\norder = "rtl"'
    question = given(AIMA, 'value = { points = 2, label = "Our own label?" }', more=more)
    built = exam(f'title = "{title}"\ninstructions = "No notes."\n{question}')
    text = " ".join(text_of(built.folder / "worksheets.pdf")[0].split())
    for expected in (title[:-1], "No notes.", "Warm-up", "Our own task.", "Our own label?"):
        assert expected in text
    assert "right to left. Cut off when α > β" in text


def test_a_worksheet_holds_no_trace_of_the_key(exam):
    """Two trees with other values, best moves and cuts differ only in the text of their leaves."""

    def drawing(tree):
        built = exam(given(tree, "nodes = 1, value = 1, move = 1, pruned = 1"), "id\na\n")
        with pdfplumber.open(built.folder / "worksheets.pdf") as document:
            page = document.pages[0]
            shapes = [
                (shape["pts"], shape["linewidth"], shape["non_stroking_color"], shape["dash"])
                for shape in page.lines + page.rects + page.curves
            ]
            return shapes, sorted(c["text"] for c in page.chars), document.metadata

    assert drawing("[[30,50],[20,90]]") == drawing("[[20,90],[50,30]]")


def test_the_key_shows_values_cuts_and_the_trap(exam):
    built = exam(given("[[8,6,-1],[1,5,7],[-4,-3,-12]]", "move = 1", more='traps = ["high-leaf"]'))
    text = " ".join(text_of(built.folder / "key.pdf")[0].split())
    assert "The highest leaf is L1 = 8, under move 1. But MIN avoids it at N2" in text
    with pdfplumber.open(built.folder / "key.pdf") as document:
        edges = document.pages[0].lines
        assert sum(line["linewidth"] > 2 for line in edges) == 2
        assert sum(bool(line["dash"] and line["dash"][0]) for line in edges) == 2


def test_one_file_for_each_student_whatever_their_id(exam):
    built = exam(given(AIMA, "value = 1"), "id\n../x\nA\na\ncon\n", "--per-student")
    files = sorted(path.name for path in (built.folder / "worksheets").iterdir())
    assert files == ["A.pdf", "_._x.pdf", "_con.pdf", "a~2.pdf"]
    run("print", built.folder, "--student", "a", "--large-print", "--out", built.home / "a.pdf")
    assert built.key["a"]["paper"] in text_of(built.home / "a.pdf")[0]


def test_names_in_other_scripts_can_be_read_back(exam):
    names = ["Łukasz", "Nguyễn", "Zoë", "Ωμέγα", "प्रिया"]
    built = exam(
        given(AIMA, "value = 1"),
        "id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names)),
    )
    assert built.built.stderr == ""
    pages = text_of(built.folder / "key.pdf")
    assert all(name in page for name, page in zip(names, pages, strict=True))


@pytest.mark.parametrize(
    "name", ["प्रिया", "محمد", "أربعة, طالب", "שלום 12 עם", "Ali محمد", "مرحبا (x) 12", "שלום 50%"]
)
def test_shaped_text_looks_as_an_independent_engine_sets_it(name, tmp_path):
    if not features.check("raqm"):
        lacking("FriBiDi, with which Pillow shapes text,", "libfribidi0")
    write_pdf(tmp_path / "t.pdf", [Picture(900, 200, [Typesetter().text(20, 120, name, 100)])], "")
    ours = pypdfium2.PdfDocument(tmp_path / "t.pdf")[0].render(grayscale=True).to_pil().convert("L")
    (tmp_path / "f.ttf").write_bytes(fonts.builtin_bytes(False))
    theirs = Image.new("L", ours.size, 255)
    ImageDraw.Draw(theirs).text(
        (20, 120), name, 0, ImageFont.truetype(tmp_path / "f.ttf", 100), "ls"
    )
    ink = sum(theirs.histogram()[:128])
    assert sum(ImageChops.difference(ours, theirs).histogram()[200:]) < 0.08 * ink


def test_a_missing_font_is_reported_and_one_can_be_given(tmp_path):
    import pymupdf_fonts

    (tmp_path / "b.toml").write_text(given(AIMA, "value = 1"))
    (tmp_path / "r.csv").write_text("id,name\ns1,山田太郎\ns2,A ∪ B\n", encoding="utf-8")
    (tmp_path / "math.ttf").write_bytes(pymupdf_fonts.myfont("math"))
    command = [sys.executable, "-m", "autograde", "build", "b.toml", "--roster", "r.csv"]
    bare = os.environ | {"HOME": str(tmp_path), "XDG_DATA_DIRS": str(tmp_path)}
    command += ["--out", "out", "--font", "math.ttf"]
    result = subprocess.run(
        command, cwd=tmp_path, env=bare, capture_output=True, text=True, check=True
    )
    assert "s1 (山田太郎)" in result.stderr
    assert "CJK" in result.stderr
    assert "s2" not in result.stderr
    first, second = text_of(tmp_path / "out/key.pdf")
    assert "s1" in first
    assert "A ∪ B" in second
    assert "not a font" in refusal("print", tmp_path / "out", "--font", tmp_path / "r.csv")
