"""A blueprint's own tree with names and infinite leaves, from the key to marks and exports."""

import pytest

from support import lms
from support.commands import refusal, run

BLUEPRINT = """
scannable = true

[[question]]
id = "q1"
kind = "minimax"
tree = '''
A
  B: inf, 5
  C: -inf, 9/2
  D: inf, inf
'''
ask = { nodes = 3, value = 1, move = 1 }

[[question]]
id = "q2"
kind = "alphabeta"
tree = "-inf 3 -inf inf"
branching = 2
ask = { nodes = 2, value = 1, move = 1, pruned = 1 }
"""
ANSWERS = """student,q1.N2,q1.N3,q1.N4,q1.value,q1.move,q2.N2,q2.N3,q2.value,q2.move,q2.pruned
a,5,minus infinity,+inf,∞,D,-oo,<= -inf,−∞,2,L2 L4
b,inf,4.5,5,-inf,1,inf,3,0,,none
"""


def test_typed_infinities_are_marked_and_exports_offer_them_as_choices(exam):
    made = exam(BLUEPRINT)
    assert made.scores(made.folder / "key.csv", "--dry-run", "--strict") == {"a": 10, "b": 10}
    marks = made.grade(made.file(ANSWERS), "--strict")
    assert marks["a"]["score"] == 10
    assert "right" not in {part["status"] for part in marks["b"]["parts"].values()}
    run("feedback", made.folder)
    out = made.home / "bank.xml"
    run("export", made.folder, "--format", "moodle", "--out", out)
    gaps = next(lms.moodle(out)).gaps
    assert [gap.rights for gap in gaps[:4]] == [["5"], ["−∞"], ["∞"], ["∞"]]


@pytest.mark.parametrize("kind", ["expectiminimax", "ordering", "alphabeta-full"])
def test_other_kinds_refuse_an_infinite_leaf(tmp_path, kind):
    (tmp_path / "b.toml").write_text(f'[[question]]\nkind = "{kind}"\ntree = "[[inf,1],[2,3]]"')
    message = refusal("build", tmp_path / "b.toml", "--papers", 1, "--out", tmp_path / "x")
    assert f"{kind} cannot have a leaf that is ∞" in message
