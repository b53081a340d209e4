"""A small exam with a header, pictures, names, and each kind of an instructor's own question.

Each picture has a width of its own. Every text that is part of the solution holds `SECRET`.
"""

from PIL import Image

from support.commands import run

WIDTHS = {"logo.png": 60, "stem.png": 120, "reason.png": 90}

BLUEPRINT = r"""
title = "Final *exam*"
markup = "markdown"
instructions = "Answer **all** questions."

[header]
lines = ["Example University", "CS 3600, spring term"]
logo = "logo.png"
date = "9 March"
time-allowed = "90"

[[question]]
id = "tree"
kind = "alphabeta"
tree = "[[3,12,8],[2,4,6],[14,5,2]]"
labels = ["Top", "B", "C", "D", "e", "f", "g", "h", "far i", "j", "k", "l", "m"]
moves = ["Left", "Middle", "Right"]
ask = { value = 1, move = 1, pruned = 2 }

[[question.part]]
id = "why"
kind = "written"
text = "Explain the first cutoff.\n\nName both:\n\n- the bound $\\alpha$\n- the leaf"
points = 2

[[question]]
id = "pick"
kind = "choice"
text = "At a rival's node, **paranoid** search ![a sketch](stem.png)"
right = ["minimises $u_1$"]
wrong = [
  { text = "maximises that rival's payoff", feedback = "SECRET: that is max-n." },
  "averages the children",
]
reason = "SECRET: the rivals gang up. ![a proof](reason.png)"
points = 2

[[question]]
id = "facts"
kind = "true-false"
right = ["Alpha-beta returns the minimax value."]
wrong = ["Paranoid search needs the rivals to communicate."]
points = 2

[[question]]
id = "count"
kind = "number"
text = "A tree has branching {{b}} and depth 2. Find $$\\sum_{i=0}^{2} b^i - \\frac{b^2}{b}$$"
variables = { b = [3] }
answer = "b^2 + 1"
points = 1

[[question]]
id = "essay"
title = "Pruned leaves"
kind = "written"
text = "Why can a pruned leaf not change the root's value?"
lines = 6
reason = "SECRET: MAX already has $\\alpha$ elsewhere."
rubric = { "SECRET bound" = 2, "SECRET avoider" = 1 }
"""


def build_mixed_exam(home, students=2, settings=""):
    """Return the folder of an exam for the students `s1`, `s2`, …, who are `Student 1`, …"""
    for name, width in WIDTHS.items():
        Image.new("RGB", (width, 40), "steelblue").save(home / name)
    (home / "exam.toml").write_text(settings + BLUEPRINT, encoding="utf-8")
    rows = [f"s{number},Student {number}\n" for number in range(1, students + 1)]
    (home / "roster.csv").write_text("id,name\n" + "".join(rows), encoding="utf-8")
    folder = home / "exam"
    run(
        "build", home / "exam.toml", "--roster", home / "roster.csv", "--out", folder, "--seed", "s"
    )
    return folder
