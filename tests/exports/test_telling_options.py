"""Options that could give the key away, or be taken for a system's own syntax."""

import re
from fractions import Fraction

import pytest

from support.exported import PICTURES, Built, canvas_entries, moodle_entries

# Each number's keys in the blueprint, and its right option.
NUMBERS = {
    "answer = -7": "-7",
    "answer = 1000\ntolerance = 10": "1000",
    'answer = "sqrt(2)"': "1.41",
    'answer = "0.4999"\nplaces = 2': "0.50",
    'answer = "2/3"\ntolerance = 0.01': "0.67",
    'answer = "0.002"': "0.002",
}
PICTURE = next(iter(PICTURES))
BLUEPRINT = f"""
markup = "markdown"
[[question]]
kind = "minimax"
branching = [4, 2]
moves = ["=5", "%50%x", "R&", "Up"]
ask = {{ move = 1 }}
[[question.part]]
kind = "choice"
text = "Which?"
right = ["![]({PICTURE})"]
wrong = ["Neither"]
""" + "".join(f'[[question.part]]\nkind = "number"\ntext = "So?"\n{keys}\n' for keys in NUMBERS)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Built(tmp_path_factory.mktemp("telling"), BLUEPRINT)


def test_a_number_in_a_drop_down_is_among_five_like_it(built):
    for entry in canvas_entries(built.export("canvas")):
        for shares, right in zip(entry.gaps[2:], NUMBERS.values(), strict=True):
            offered = {label.replace("−", "-"): share for label, share in shares.items()}
            assert [label for label in offered if offered[label]] == [right]
            assert len(offered) == 6
            assert len({len(label.partition(".")[2]) for label in offered}) == 1
            assert all(Fraction(label) * Fraction(right) >= 0 for label in offered)


def test_a_drop_down_does_not_name_a_pictures_file(built):
    for entry in canvas_entries(built.export("canvas")):
        [right] = [label for label, share in entry.gaps[1].items() if share]
        assert right in ("(A)", "(B)")


def test_a_moves_name_is_not_taken_for_its_share(built):
    for entry in moodle_entries(built.export("moodle")):
        [move] = built.question(entry.code).key.accepted["move"]
        assert list(entry.gaps[0]) == ["=5", "%50%x", "R&", "Up"]
        assert list(entry.gaps[0].values()) == [int(str(n) == move) for n in range(1, 5)]
    signs = re.findall(r"(=|~|~%0%)%50%x", built.export("gift").read_text(encoding="utf-8"))
    assert signs and "~" not in signs
