"""`solve` on files: a tree on each line, one tree over several lines, and bad lines among them."""

import json

import pytest

from support.commands import lines, run

TREE = "[[3,5],[2,9]]"
LAID_OUT = [
    "[\n  [3,5],\n  [2,9]\n]\n",
    "[\n[3,5],\n[2,9]\n]",
    "[[3,5],\n[2,9]]",
    "[ [3,5]\r\n, [2,9]\r\n]\r\n",
    "# a tree\n[  # MAX\n\n  [3, 5],  # MIN [\n  [2, 9],\n]\n",
    "[[3,5],\n {1/2:\n  [2],\n  1/2: 2}]",
    json.dumps(json.loads(TREE), indent=2),
    json.dumps(json.loads(TREE), indent=0),
]


def solved(text, status):
    result = run("solve", "-", "--json", stdin=text, status=status)
    values = [json.loads(line)["value"] for line in result.stdout.splitlines()]
    return values, result.stderr.splitlines()


@pytest.mark.parametrize("text", LAID_OUT)
def test_a_tree_over_several_lines_is_one_tree(text, tmp_path):
    (tmp_path / "tree.txt").write_text(text, newline="")
    assert [line["value"] for line in lines("solve", tmp_path / "tree.txt")] == ["3"]
    assert solved(f"[1,2]\n{text}\n{text}\n[4,0]", 0) == (["2", "3", "3", "4"], [])


@pytest.mark.parametrize("bad", ["[[3,5],[2,9]", "[[3,5],", "[", "[1,2]]", "oops", "[1,,2]", "]"])
def test_a_bad_line_takes_no_other_tree_with_it(bad):
    values, [error] = solved(f"[1,2]\n{bad}\n{TREE}  # a comment\n[4,0]\n", 1)
    assert values == ["2", "3", "4"]
    assert "standard input, line 2:" in error


def test_two_bad_lines_whose_brackets_cancel_stay_apart():
    values, errors = solved(f"[[1,2]\n{TREE}\n[1,2]]\n", 1)
    assert (values, len(errors)) == (["3"], 2)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("[\n  [3,5]\n  [2,9]\n]", "lines 1 to 4"),
        ("[\n[3,5]\n[2,9]\n]", "lines 1 to 4"),
        ("[\n  [3,five],\n  [2,9]\n]", "lines 1 to 4"),
        ("[\n[3,5],\n[2,9]", "lines 1 to 3"),
        ("[[3,5],\n [2,9]", "lines 1 to 2"),
    ],
)
def test_no_part_of_a_bad_tree_is_solved_as_a_tree(text, place):
    values, [error] = solved(f"{text}\n[4,0]\n", 1)
    assert values == ["4"]
    assert f"standard input, {place}:" in error
