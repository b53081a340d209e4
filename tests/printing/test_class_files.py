"""The class's files after papers are added to an exam with an instructor's own questions."""

from autograde.printing import class_files

from support.commands import rows, run

QUIZ = """
[[question]]
id = "q"
kind = "true-false"
right = ["Sound"]
wrong = ["Unsound"]
[[question]]
id = "why"
kind = "written"
text = "Why?"
"""


def test_a_late_paper_joins_a_flipped_key_and_a_table_with_columns_for_marks(exam, monkeypatch):
    monkeypatch.setattr(class_files, "SMALL_CLASS", 0)
    made = exam(QUIZ)
    table = made.folder / "key.csv"
    before_the_flip = table.read_bytes()
    run("correct", "flip", made.folder, "q", "Unsound", "--reason", "It is sound")
    table.write_bytes(before_the_flip)
    run("add", made.folder, "--student", "c")
    assert [(row["q.S1"], row["q.S2"]) for row in rows(table)] == [("true", "true")] * 3
    blank = rows(made.folder / "answers.csv")
    assert [(row["student"], row["why.marks"]) for row in blank] == [(s, "") for s in "abc"]
