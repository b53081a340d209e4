import pytest

from autograde.resources import presets

from support.commands import lines, refusal, run
from support.exams import AIMA, given


@pytest.mark.parametrize("preset", presets())
def test_each_preset_builds_and_its_key_earns_full_marks(preset, tmp_path):
    run("init", "--preset", preset, tmp_path / "b.toml")
    run("build", tmp_path / "b.toml", "--papers", 5, "--out", tmp_path / "exam")
    marks = lines("grade", tmp_path / "exam", tmp_path / "exam/key.csv")
    assert len(marks) == 5
    for line in marks:
        awaited = sum(p["max"] for p in line["parts"].values() if p["status"] == "awaiting")
        assert line["score"] == line["max"] - awaited > 0
        assert awaited == (7 if preset == "final" else 0)
    assert "already exists" in refusal("init", tmp_path / "b.toml")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'title = "x"\n[[question]]\n[[question]]\nbrnching = 3',
            "line 4 (question 2): unknown key",
        ),
        ("[[question]]\nbrnching = 3", "Did you mean 'branching'?"),
        ('titel = "x"', "line 1: unknown key 'titel'. Did you mean 'title'?"),
        ('[conventions]\ntie = "keep"', "line 2: unknown key 'tie'. Did you mean 'ties'?"),
        ('[conventions]\nties = "kep"', "Did you mean 'keep'?"),
        ('ties = "keep"', "belongs under [conventions]"),
        ("[[question]]\nask = { valeu = 1 }", "line 2 (question 1): there is no part"),
        ('[[question]]\nkind = "minmax"', "Did you mean 'minimax'?"),
        ('[[question]]\n\ntraps = ["hi-leaf"]', "line 3 (question 1): there is no trap"),
        ("[[question]]\ndistinct = 3", "line 2 (question 1): distinct must be true or false"),
        ("[[question]]\ndepth = 2.5", "whole numbers"),
        ("[[question]]\nvalues = 0..9", "in quotes"),
        ("[question]\ndepth = 2", "double brackets"),
        ('title = "x"', "0 questions"),
        ('[[question]]\nid = "a"\n[[question]]\nid = "A"', "used twice"),
        ('[[question]]\nid = "=a.b"', "cannot head a column"),
        ("[[question]]\nask = { value = 0 }", "above 0"),
        ("[[question]]\nask = { value = nan }", "not a number"),
        ("[[question]]\nask = { value = 1e999999999 }", "not a number"),
        ("[[question]]\ndepth = 1\nask = { nodes = 1 }", "no inner node"),
        ('[[question]]\nkind = "minimax"\nask = { pruned = 1 }', "prunes nothing"),
        ("[[question]]\npruned = 5", "(question 1, q1): pruned = 5 is impossible"),
        ('[[question]]\ntraps = ["root-alpha"]\nask = { value = 1 }', "changes none of the parts"),
        ("[[question]]\nbranching = 4\ndepth = 4", "does not fit A4"),
        (given("[[1,2]", "value = 1"), "line 4 (question 1): the tree ends too soon"),
        (given(AIMA, "value = 1", more="depth = 2"), "is for generated trees"),
        (given("[[9,8],[1,2]]", "move = 1", more='traps = ["high-leaf"]'), "does not set"),
        ("a = " + "[" * 5000 + "]" * 5000, "nests too deeply"),
        ("#" * 1_000_001, "over the limit"),
    ],
    ids=lambda value: value[:40],
)
def test_a_fault_is_named_with_its_place_and_nothing_is_left(text, expected, tmp_path):
    (tmp_path / "b.toml").write_text(text)
    message = refusal("build", tmp_path / "b.toml", "--papers", 2, "--out", tmp_path / "out")
    assert "b.toml" in message
    assert expected in message
    assert [path.name for path in tmp_path.iterdir()] == ["b.toml"]


def test_points_are_exact_and_a_windows_file_is_read(exam, tmp_path):
    text = given(AIMA, 'value = 0.1, move = 0.2, pruned = "7/10"', more='bounds_style = "hard"')
    built = exam("\ufeff" + text.replace("\n", "\r\n"))
    assert built.scores(built.folder / "key.csv") == {"a": 1, "b": 1}
