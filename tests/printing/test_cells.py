"""Handwritten numbers have cells that fit their answers, and a map that agrees with the PDF."""

import json

import pdfplumber
import pytest

from autograde import build, reprint
from autograde.blueprint.loader import read_blueprint
from autograde.errors import BlueprintError, ExamError
from autograde.printing.cell_lines import form_on
from autograde.printing.pages import PageComposer
from autograde.printing.print_runs import PrintOptions
from autograde.question.written_numbers import NumberForm

from support.exams import variants, without_fairness_warnings

HEAD = "scannable = true\nhandwriting = true\n"
QUESTIONS = """
[[question]]
id = "small"
kind = "minimax"
tree = "[[3,12,8],[-27,4,6],[14,5,2]]"
ask = { nodes = 3, value = 1 }
[[question]]
id = "wide"
kind = "alphabeta"
branching = 3
depth = 3
ask = { nodes = 3, evaluated = 1 }
"""
CLEAR = 4


def built(folder, text):
    (folder / "exam.toml").write_text(text)
    with without_fairness_warnings():
        build(folder / "exam.toml", folder / "exam", papers=2, seed="cells")
    return folder / "exam"


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    return built(tmp_path_factory.mktemp("cells"), HEAD + QUESTIONS)


def map_of(exam, folder, **given):
    reprint(exam, map_file=folder / "map.jsonl", **given)
    return [json.loads(line) for line in (folder / "map.jsonl").read_text().splitlines()]


def frames_of(line):
    return [*filter(None, [line["sign"]]), *line["cells"]]


def is_at(shape, frame):
    found = [shape["x0"], shape["top"], shape["width"], shape["height"]]
    return all(abs(one - other) < 0.15 for one, other in zip(found, frame, strict=True))


def is_near(shape, frame):
    x, y, width, height = frame
    across = shape["x0"] < x + width + CLEAR and shape["x1"] > x - CLEAR
    return across and shape["top"] < y + height + CLEAR and shape["bottom"] > y - CLEAR


@pytest.mark.parametrize(
    "options", [PrintOptions(), PrintOptions(paper="letter", large_print=True, duplex=True)]
)
def test_the_map_names_clear_cells_that_the_pdf_has(exam, tmp_path, options):
    lines = map_of(exam, tmp_path, options=options)
    nodes = [f"small.N{n}" for n in range(2, 5)] + [f"wide.N{n}" for n in range(2, 14)]
    columns = ["student", "small.value", "wide.evaluated", *nodes]
    assert sorted((line["student"], line["column"]) for line in lines) == sorted(
        (student, column) for student in "12" for column in columns
    )
    with pdfplumber.open(exam / "worksheets.pdf") as pdf:
        for line in lines:
            page = pdf.pages[line["page"] - 1]
            assert line["takes_x"] == line["column"].startswith("wide.N")
            for frame in frames_of(line):
                assert any(is_at(shape, frame) for shape in page.rects + page.curves)
                assert not any(is_near(character, frame) for character in page.chars)


def test_the_map_of_one_paper_counts_the_pages_of_its_own_pdf(exam, tmp_path):
    lines = map_of(exam, tmp_path, students=["2"], out=tmp_path / "two.pdf")
    assert {line["student"] for line in lines} == {"2"}
    assert lines[0]["page"] == 1


def test_cells_go_below_only_a_tree_with_no_room_for_them(exam, tmp_path):
    reprint(exam, students=["1"], out=tmp_path / "one.pdf")
    with pdfplumber.open(tmp_path / "one.pdf") as pdf:
        text = " ".join(page.extract_text() for page in pdf.pages)
    small, wide = text.split("Question 2", 1)
    assert "cells below" in wide
    assert "in its box" not in wide
    assert "cells below" not in small
    assert "A minus goes in the narrow cell" in small


def test_cells_do_not_stand_against_the_label_of_the_next_node(tmp_path):
    question = '[[question]]\nkind = "minimax"\nbranching = 2\ndepth = 3\nask = { nodes = 3 }'
    exam = built(tmp_path, HEAD + question)
    line = next(line for line in map_of(exam, tmp_path) if line["column"].endswith("N4"))
    with pdfplumber.open(exam / "worksheets.pdf") as pdf:
        [label] = pdf.pages[0].search("N5")
    x, y, width, height = line["cells"][-1]
    assert y < label["top"] < y + height
    assert label["x0"] - (x + width) > 2.5 * CLEAR


def pages_of(exam):
    with pdfplumber.open(exam / "worksheets.pdf") as pdf:
        return [" ".join(page.extract_text().split()) for page in pdf.pages]


def test_a_paper_without_bubbles_gives_only_the_rule_for_cells(tmp_path):
    for text in pages_of(built(tmp_path, HEAD + QUESTIONS))[:2]:
        assert text.count("Write one digit to a cell") == 1
        assert "bubble" not in text


def test_a_paper_with_bubbles_and_cells_gives_both_rules(tmp_path):
    question = '[[question]]\nkind = "minimax"\ndepth = 2\nask = { value = 1, move = 1 }'
    first, *_ = pages_of(built(tmp_path, HEAD + question))
    assert first.count("Write one digit to a cell") == first.count("Fill each bubble") == 1


def test_a_paper_with_no_name_asks_for_the_id_once(exam):
    assert pages_of(exam)[0].lower().count("student id") == 1


def test_cells_in_a_row_leave_room_for_a_correction(exam, tmp_path):
    line = next(line for line in map_of(exam, tmp_path) if line["column"] == "wide.N2")
    x, y, width, height = line["cells"][-1]
    with pdfplumber.open(exam / "worksheets.pdf") as pdf:
        beside = pdf.pages[line["page"] - 1].crop((x + width, y, x + 3.5 * width, y + height))
        assert not beside.chars


def test_a_map_needs_a_folder_that_exists(exam, tmp_path):
    with pytest.raises(ExamError, match="no folder"):
        map_of(exam, tmp_path / "missing")


def test_the_key_has_a_character_to_a_cell(exam, tmp_path):
    reprint(exam, students=["1"], key=True, out=tmp_path / "key.pdf")
    with pdfplumber.open(tmp_path / "key.pdf") as pdf:
        words = " ".join(word["text"] for word in pdf.pages[0].extract_words())
    assert "N3 − 2 7" in words


@pytest.mark.parametrize("name", ["exam.db", "key.csv", "worksheets.pdf"])
def test_a_map_never_replaces_a_file_of_the_exam(exam, name):
    before = (exam / name).read_bytes()
    with pytest.raises(ExamError, match="belongs to an exam"):
        reprint(exam, map_file=exam / name)
    assert (exam / name).read_bytes() == before


def test_a_key_has_no_map(exam, tmp_path):
    with pytest.raises(ExamError, match="one PDF of worksheets"):
        map_of(exam, tmp_path, key=True, out=tmp_path / "key.pdf")


def test_an_empty_map_says_why(tmp_path):
    issued = reprint(built(tmp_path, QUESTIONS), map_file=tmp_path / "map.jsonl")
    assert (tmp_path / "map.jsonl").read_text() == ""
    assert "without handwriting = true" in issued.notices[-1]


def test_handwriting_needs_scannable_papers():
    with pytest.raises(BlueprintError, match="Add scannable = true"):
        read_blueprint("handwriting = true\n" + QUESTIONS, "exam.toml")


NUMBER = 'kind = "number"\ntext = "{{b}}?"\nvariables = { b = "2..9" }\n'


@pytest.mark.parametrize(
    ("keys", "form"),
    [
        ('kind = "minimax"\ndepth = 2\nvalues = "-1..105"\nask = { value = 1 }', NumberForm(3)),
        ('kind = "alphabeta"\nask = { nodes = 1 }', NumberForm(2, takes_x=True)),
        ('kind = "alphabeta"\nbounds-style = "inequality"\nask = { nodes = 1 }', None),
        ('kind = "expectiminimax"\nask = { value = 1 }', None),
        ('kind = "mcts"\nask = { wins = 1 }', None),
        (NUMBER + 'answer = "b^3"', NumberForm(4)),
        (NUMBER + 'answer = "b/2"', None),
    ],
)
def test_every_variant_has_the_same_cells_and_they_hold_its_key(keys, form):
    press = PageComposer(read_blueprint(f'{HEAD}[[question]]\nid = "q"\n{keys}', "test").printing)
    for question in variants(keys, count=4):
        [item] = question.posed.items
        assert form_on(press, question.posed, item) == form
        for part in item.parts if form else ():
            assert any(map(form.holds, question.key.accepted[part]))
