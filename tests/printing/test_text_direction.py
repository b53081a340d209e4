"""The order of runs in a line. The expected orders follow Unicode's bidirectional algorithm."""

import pytest

from autograde.drawing.text_direction import visual_runs

SHALOM, SALAM = "שלום", "سلام"


@pytest.mark.parametrize(
    ("line", "left_to_right"),
    [
        ("", []),
        (f"{SHALOM} 50%", ["50%", " ", SHALOM]),
        (f"{SHALOM} $3.50", ["$3.50", " ", SHALOM]),
        (f"{SHALOM} MAX!", ["!", "MAX", " ", SHALOM]),
        (f"Ali {SHALOM} {SALAM} B", ["Ali", " ", SALAM, " ", SHALOM, " ", "B"]),
        (f"{SALAM} ١٢٣", ["١٢٣", " ", SALAM]),
        (f"{SHALOM} a(b)", ["a", "(", "b", ")", " ", SHALOM]),
        (f"{SHALOM} 😀 12", ["12", " 😀 ", SHALOM]),
        ("שָׁלוֹם a", ["a", " ", "שָׁלוֹם"]),
    ],
)
def test_runs_stand_in_visual_order(line, left_to_right):
    assert [run.text for run in visual_runs(line)] == left_to_right


def test_a_number_reads_rightwards_among_words_that_read_leftwards():
    number, _, word = visual_runs(f"{SHALOM} 50%")
    assert word.is_right_to_left
    assert not number.is_right_to_left


def test_text_that_looks_like_the_librarys_report_is_only_text():
    *latin, _, word = visual_runs(f"{SHALOM} levels: [Level(1)] x")
    assert "".join(run.text for run in latin) == "levels: [Level(1)] x"
    assert word.text == SHALOM
