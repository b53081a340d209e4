"""Corrections where options are shuffled, statements are drawn, and questions come from a pool."""

import pytest

from autograde.exam.store import open_store

from support.commands import lines, refusal, rows, run


@pytest.fixture
def papers(final):
    """Each roster student's questions, by their ids."""
    with open_store(final.folder) as store:
        return {
            paper.student: {posed.id: posed for posed in store.issued(paper.number)}
            for paper in store.papers()[:6]
        }


def test_an_option_is_accepted_by_its_text_and_never_by_its_letter(final, papers):
    letters = {
        student: "ABCD"[questions["q3"].items[0].field.pick.options.index("negamax")]
        for student, questions in papers.items()
    }
    assert len(set(letters.values())) > 1
    letters["f"] = "ABCD"[papers["f"]["q3"].items[0].field.pick.options.index("minimax")]
    assert set(final.scores(final.table(("student", "q3.answer"), *letters.items())).values()) == {
        0
    }
    for flags in ([], ["--everyone"]):
        assert "different letters" in refusal("correct", "accept", final.folder, "q3", "B", *flags)
    assert "'negamax'?" in refusal("correct", "accept", final.folder, "q3", "negmax")
    run("correct", "accept", final.folder, "q3.answer", "Negamax")
    assert final.scores() == dict.fromkeys("abcde", 1) | {"f": 0}
    run("correct", "accept", final.folder, "q3.answer", letters["f"], "--student", "f")
    assert final.scores()["f"] == 1
    assert "people mark" in refusal("correct", "accept", final.folder, "q6", "x", "--everyone")


def test_a_statement_is_flipped_or_accepted_by_its_text(final, papers):
    text = "Rivals must talk."
    part = {
        student: item.name
        for student, questions in papers.items()
        for item in questions["q4"].items
        if item.label == text
    }
    assert 1 < len(part) < len(papers)
    first, *others = part
    cells = [(first, f"q4.{part[first]}", "false"), *((s, f"q4.{part[s]}", "true") for s in others)]
    table = final.table(("student", "part", "answer"), *cells)
    assert final.scores(table) == {first: 1} | dict.fromkeys(others, 0)
    assert "different statement" in refusal("correct", "accept", final.folder, "q4.S1", "true")
    assert "different statement" in refusal("correct", "drop", final.folder, "q4.S1")
    run("correct", "flip", final.folder, "q4", "rivals must talk")
    assert final.scores() == {first: 0} | dict.fromkeys(others, 1)
    key = {row["student"]: row for row in rows(final.folder / "key.csv")}
    assert {key[student][f"q4.{name}"] for student, name in part.items()} == {"true"}
    run("correct", "accept", final.folder, "q4", text)
    assert set(final.scores().values()) == {1}


def test_a_pool_is_reweighted_whole_and_a_part_that_a_student_lacks_may_be_blank(final, papers):
    table = [(who, "3", "", "") for who in papers]
    final.grade(final.table(("student", "q1.value", "q7.S1", "q7.marks"), *table))
    assert final.review == []
    [entry] = lines("correct", "drop", final.folder, "q7.answer", "--dry-run")
    assert "different points" in entry["notices"][0]
    run("correct", "reweight", final.folder, "q7", "4")
    assert {line["max"] for line in final.grade().values()} == {13}
    writer = next(who for who, questions in papers.items() if questions["q7"].member == "cut")
    run("correct", "override", final.folder, writer, "q7", "4", "--reason", "Agreed.")
    assert final.scores()[writer] == 5
    assert "no 'q7.S1'" in refusal(
        "correct", "override", final.folder, writer, "q7.S1", "1", "--reason", "x"
    )
