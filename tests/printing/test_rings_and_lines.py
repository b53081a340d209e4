"""Rings grow with the type, and ruled lines are never dropped unsaid."""

import re

import pdfplumber


def is_ruled_line(line):
    return line["stroking_color"] == 0.65


def test_true_false_rings_are_as_large_as_a_choices_in_large_print(exam):
    blueprint = (
        '[[question]]\nkind = "choice"\ntext = "Which?"\nright = ["a"]\nwrong = ["b"]\n'
        '[[question]]\nkind = "true-false"\nright = ["It is so."]\nwrong = ["It is not."]\n'
    )
    with pdfplumber.open(exam(blueprint, 1, "--large-print").folder / "worksheets.pdf") as pdf:
        widths = [round(ring["width"]) for page in pdf.pages for ring in page.curves]
    assert widths == [14] * 6


def test_a_scannable_box_with_too_many_lines_gets_a_notice(exam):
    written = '[[question]]\nid = "{}"\nkind = "written"\ntext = "Why?"\nlines = {}\n'
    questions = written.format("long", 40) + written.format("short", 10)
    made = exam("scannable = true\n" + questions, 1)
    [(column, count)] = re.findall(r"(\S+) has (\d+) of its \d+ lines", made.built.output)
    with pdfplumber.open(made.folder / "worksheets.pdf") as pdf:
        rules = [sum(map(is_ruled_line, page.lines)) for page in pdf.pages]
    assert (column, int(count)) == ("long.answer", max(rules) + 1)
    assert "of its" not in exam(questions, 1).built.output
