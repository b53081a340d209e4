import json

import pypdfium2
import pytest

from autograde.exam import store
from autograde.workflow import tie_rework

from support.commands import lines, refusal, rows, run
from support.exams import given

BLUEPRINT = given("[[3,5],[3,1]]", "nodes = 2, value = 1, pruned = 4")
ANSWERS = "student,q.N2,q.N3,q.value,q.pruned\na,3,3,3,L4\nb,3,1,what,none\n"
START = {"a": 7, "b": 1}


@pytest.fixture
def built(exam):
    made = exam(BLUEPRINT)
    assert made.scores(made.file(ANSWERS)) == START
    return made


def correct(built, action, *arguments):
    [entry] = lines("correct", action, built.folder, *arguments)
    return [tuple(row.values()) for row in entry["marks"]]


def test_changing_the_tie_rule_reworks_the_key_and_lists_each_changed_mark(built):
    text = run("correct", "ties", built.folder, "keep").stdout
    assert "q.pruned L4 -> none" in text
    assert "a: q.N3 1 of 1 -> 0 of 1; q.pruned 4 of 4 -> 0 of 4; total 7 of 7 -> 2 of 7" in text
    assert "b: q.N3 0 of 1 -> 1 of 1; q.pruned 0 of 4 -> 4 of 4; total 1 of 7 -> 6 of 7" in text
    assert rows(built.folder / "key.csv")[0]["q.pruned"] == "none"
    assert "tie-cutoff" in built.grade()["a"]["parts"]["q.pruned"]["mistakes"]
    run("correct", "undo", built.folder)
    assert rows(built.folder / "key.csv")[0]["q.pruned"] == "L4"


def test_a_late_paper_is_printed_and_marked_under_the_rule_in_force(built):
    run("correct", "ties", built.folder, "keep")
    run("add", built.folder, "--student", "c")
    page = pypdfium2.PdfDocument(built.folder / "worksheets-added-3.pdf")[0]
    assert "α > β" in page.get_textpage().get_text_bounded()
    assert rows(built.folder / "key.csv")[2]["q.pruned"] == "none"


@pytest.mark.parametrize(
    ("arguments", "scores", "most"),
    [
        (["override", "b", "q.value", "0.5", "--reason", "seen"], {"a": 7, "b": 1.5}, 7),
        (["override", "a", "q.value", "-1", "--reason", "seen"], {"a": 5, "b": 1}, 7),
        (["accept", "q.pruned", "Nothing"], {"a": 7, "b": 5}, 7),
        (["accept", "q.pruned", "none", "--student", "a"], START, 7),
        (["accept", "q.nodes", "--mistake", "tie-cutoff"], {"a": 7, "b": 2}, 7),
        (["drop", "q.pruned"], {"a": 3, "b": 1}, 3),
        (["drop", "q.N3"], {"a": 6, "b": 1}, 6),
        (["reweight", "q.nodes", "6"], {"a": 11, "b": 3}, 11),
        (["withdraw", "b"], {"a": 7}, 7),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_each_correction_applies_stays_in_the_history_and_can_be_undone(
    built, arguments, scores, most
):
    preview = correct(built, *arguments, "--dry-run")
    assert (built.scores(), lines("history", built.folder)) == (START, [])
    assert correct(built, *arguments) == preview
    written = {
        r["student"]: float(r["score"]) for r in rows(built.folder / "grades.csv") if r["score"]
    }
    assert written == built.scores() == scores
    assert built.grade()["a"]["max"] == most
    undone = correct(built, "undo")
    assert sorted(undone) == sorted(
        (who, part, after, before) for who, part, before, after in preview
    )
    assert built.scores() == START
    history = lines("history", built.folder)
    assert [entry["undone"] for entry in history] == [True, False]
    assert [tuple(row.values()) for row in history[0]["marks"]] == preview
    correct(built, "undo", 2)
    assert built.scores() == scores


def test_an_override_clears_its_review_item_and_survives_a_reweight(built):
    assert [row["column"] for row in built.review] == ["q.value"]
    correct(built, "override", "b", "q.value", 1, "--reason", "the sheet says 3")
    assert built.review == []
    correct(built, "reweight", "q.value", 3)
    part = built.grade()["b"]["parts"]["q.value"]
    assert (part["score"], part["overridden"]) == (3, True)
    assert "the sheet says 3" in run("history", built.folder).stdout


def test_an_override_is_reviewed_when_the_answer_under_it_changes(built):
    correct(built, "override", "b", "q.value", 0, "--reason", "illegible")
    built.grade(built.file("student,q.value\nb,3\n"))
    assert "overridden" in built.review[0]["cause"]


def test_an_answer_for_one_tree_is_not_accepted_on_others(exam):
    made = exam('[[question]]\nid = "q"\nask = { value = 1 }')
    made.grade(made.file(json.dumps([{"student": s, "q.value": 77} for s in "ab"])))
    assert "different trees" in refusal("correct", "accept", made.folder, "q.value", 77)
    correct(made, "accept", "q.value", 77, "--student", "b")
    assert made.scores() == {"a": 0, "b": 1}


def test_refusals(built):
    for arguments, cause in (
        (["override", "a", "q.value", 1], "needs a reason"),
        (["override", "a", "q.value", 2, "--reason", "x"], "worth 1"),
        (["override", "z", "q.value", 1, "--reason", "x"], "no paper has"),
        (["drop", "q.valu"], "Did you mean 'q.value'?"),
        (["accept", "q.value", "what"], "not a number"),
        (["undo"], "no such correction"),
    ):
        assert cause in refusal("correct", arguments[0], built.folder, *arguments[1:])
    assert lines("history", built.folder) == []


@pytest.mark.parametrize("blocked", ["grades.csv", "review.csv", "key.csv"])
def test_an_undo_that_cannot_write_its_files_says_so_and_a_repeat_only_finishes_it(built, blocked):
    correct(built, "override", "b", "q.value", 1, "--reason", "seen")
    correct(built, "ties", "keep")
    (built.folder / blocked).unlink()
    (built.folder / blocked).mkdir()
    for _ in range(2):
        said = refusal("correct", "undo", built.folder)
        assert "correction 3 (Undo correction 2) is stored" in said and blocked in said
    (built.folder / blocked).rmdir()
    correct(built, "undo")
    assert [entry["undone"] for entry in lines("history", built.folder)] == [False, True, False]
    assert rows(built.folder / "key.csv")[0]["q.pruned"] == "L4"
    assert [row["score"] for row in rows(built.folder / "grades.csv")] == ["7", "2"]
    correct(built, "undo")
    assert built.scores() == START


def test_answers_that_are_stored_but_not_written_out_are_said_to_be_stored(built):
    (built.folder / "grades.csv").unlink()
    (built.folder / "grades.csv").mkdir()
    late = built.file("student,q.value\nb,3\n")
    assert "the answers are stored" in refusal("grade", built.folder, late)
    (built.folder / "grades.csv").rmdir()
    assert built.scores() == built.scores(late) == {"a": 7, "b": 2}


def test_a_dry_run_takes_no_write_lock(built, monkeypatch):
    monkeypatch.setattr(store, "WAIT_SECONDS", 0)
    with store.open_store(built.folder) as other:
        other.share(True)
        with other.transaction():
            assert correct(built, "ties", "keep", "--dry-run")
            assert "locked" in refusal("correct", "ties", built.folder, "keep")


def test_others_can_write_while_a_correction_is_worked_out_and_it_allows_for_them(
    built, monkeypatch
):
    monkeypatch.setattr(store, "WAIT_SECONDS", 0)
    rework, late = tie_rework.reworked, ["c"]

    def interrupted(*arguments):
        if late:
            run("add", built.folder, "--student", late.pop())
        return rework(*arguments)

    monkeypatch.setattr(tie_rework, "reworked", interrupted)
    with store.open_store(built.folder) as other:
        other.share(True)
        correct(built, "ties", "keep")
    assert [row["q.pruned"] for row in rows(built.folder / "key.csv")] == ["none"] * 3
