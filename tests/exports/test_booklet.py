"""The practice booklet's contents and short answers."""

import re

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
