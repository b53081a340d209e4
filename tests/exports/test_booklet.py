"""The practice booklet's contents and short answers."""

import re

from autograde import export

from support.commands import run
from support.exams import AIMA, given
from support.pdfs import text_of


def test_the_contents_lead_to_the_right_pages_and_the_short_answers_are_right(tmp_path):
    blueprint = given(AIMA, "value = 1, move = 1", "minimax") + '[[question]]\nkind = "gate"\n'
    (tmp_path / "b.toml").write_text(blueprint + 'algorithm = "alphabeta"')
    out = tmp_path / "b.pdf"
    run(
        "export",
        tmp_path / "b.toml",
        "--format",
        "pdf",
        "--variants",
        4,
        "--seed",
        "s",
        "--out",
        out,
    )
    pages = [" ".join(page.split()) for page in text_of(out)]
    rows = re.findall(r"(\d\.1)(?:–\d\.\d)? (Minimax|Alpha-beta pruning)\D* (\d+) (\d+)", pages[0])
    assert len(rows) == 2
    for number, topic, problem, solution in rows:
        assert f"Problem {number}: {topic}" in pages[int(problem) - 1]
        assert f"Solution {number}: {topic}" in pages[int(solution) - 1]
    short = int(re.search(r"Short answers (\d+)", pages[0])[1])
    assert "1.1 (a) 3; (b) 1" in pages[short - 1]


def test_a_fixed_problem_is_printed_once_and_the_contents_show_no_table(tmp_path):
    table = "| | Left | Right |\n|-|-|-|\n| Up | 1 | 2 |\n"
    written = f"[[question]]\nkind = 'written'\nmarkup = 'markdown'\ntext = '''{table}\nWhy?'''\n"
    (tmp_path / "b.toml").write_text(given(AIMA, "value = 1", "minimax") + written)
    count, _ = export(tmp_path / "b.toml", tmp_path / "b.pdf", format="pdf", variants=3, seed="s")
    text = " ".join(" ".join(text_of(tmp_path / "b.pdf")).split())
    assert (count, re.findall(r"Problem (\d\.\d)", text)) == (2, ["1.1", "2.1"])
    assert "2.1 Why?" in text
    assert "|" not in text
