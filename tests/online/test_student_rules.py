"""Saving, submitting, reopening and seeing feedback, with no server and at chosen times."""

import subprocess
import sys
import time

import pytest

from autograde.exam.schedule import Extension, Schedule
from autograde.exam.sittings import stamp
from autograde.online.answers import Answers
from autograde.online.attempts import (
    acknowledge_uncounted,
    reopen_paper,
    save_answers,
    saved_answers,
    standing_at,
    submit_paper,
)
from autograde.online.refusals import FeedbackHeld, InvalidAnswers, NoAttemptLeft, PaperLocked
from autograde.online.saves import prepare_save
from autograde.online.visibility import feedback_for, reveal_solutions, visible_questions

HOUR = 3600
# The store dates a sight of the key by the real clock, so the exam lies after the present.
OPENS = time.time() + 2 * HOUR
CLOSES = OPENS + HOUR
EARLY, DURING, LATE = OPENS - 1, OPENS + 60, CLOSES + 1


def set_schedule(store, **settings):
    store.sittings.set_schedule(Schedule(stamp(OPENS), stamp(CLOSES), **settings))


def sent(store, arrived=DURING, given=None, **answers):
    given = given or Answers({f"q.{part}": text for part, text in answers.items()})
    return prepare_save(store.paper(1), store.issued(1), given, arrived)


def entered(store, page, column, text, age):
    """Save an answer from a page that has seen no other."""
    given = Answers({column: text}, over={column: [""]}, page=page, ages={column: age})
    return save_answers(store, sent(store, given=given))


def counting(store):
    return saved_answers(store, store.paper(1))


def uncounted(store):
    return [(entry.text, entry.why) for entry in store.uncounted.of(1)]


def feedback(store, arrived):
    paper = store.paper(1)
    return feedback_for(store, paper, standing_at(store, paper, arrived), store.papers())


def test_the_rules_load_no_web_framework():
    script = """if True:
        import importlib, pkgutil, sys, autograde.online
        for module in pkgutil.iter_modules(autograde.online.__path__, "autograde.online."):
            importlib.import_module(module.name)
        print(sorted({"flask", "werkzeug", "autograde.online.saves"} & set(sys.modules)))"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert loaded.strip() == "['autograde.online.saves']"


def test_a_later_save_replaces_or_clears_only_its_own_columns(store):
    save_answers(store, sent(store, value=" 7 ", move=2, pruned="L5"))
    result = save_answers(store, sent(store, value="3", pruned=None))
    assert (result.standing.state, result.conflicts) == ("open", {})
    assert counting(store) == {"q.value": "3", "q.move": "2"}
    assert saved_answers(store, store.paper(2)) == {}


@pytest.mark.parametrize(
    ("answers", "message"),
    [({"other": "1"}, "no part 'q.other'"), ({"value": "1" * 2001}, "limit")],
)
def test_invalid_answers_are_refused_before_they_reach_the_store(store, answers, message):
    with pytest.raises(InvalidAnswers, match=message):
        sent(store, move="1", **answers)


@pytest.mark.parametrize("change", [save_answers, submit_paper])
@pytest.mark.parametrize(
    ("arrived", "cause"), [(EARLY, "early"), (LATE, "closed")], ids=["early", "late"]
)
def test_an_answer_out_of_hours_is_refused_with_its_cause_and_kept(store, change, arrived, cause):
    set_schedule(store)
    with pytest.raises(PaperLocked) as refusal:
        change(store, sent(store, arrived, value="3"))
    assert refusal.value.cause == cause
    assert counting(store) == {} and uncounted(store) == [("3", cause)]


@pytest.mark.parametrize(
    ("arrived", "cause"), [(EARLY, "early"), (LATE, "closed")], ids=["early", "late"]
)
def test_a_submission_with_no_answers_is_refused_out_of_hours_too(store, arrived, cause):
    set_schedule(store)
    with pytest.raises(PaperLocked) as refusal:
        submit_paper(store, sent(store, arrived))
    assert refusal.value.cause == cause and store.sittings.progress(1).submissions == 0


def test_an_extension_keeps_one_paper_open(store):
    set_schedule(store, extensions={"a": Extension(extra="50%")})
    assert save_answers(store, sent(store, CLOSES + HOUR / 2 - 1, value="3")).conflicts == {}
    assert standing_at(store, store.paper(1), CLOSES + HOUR / 2).state == "closed"
    assert standing_at(store, store.paper(2), LATE).state == "closed"


def test_submitting_twice_uses_one_attempt_and_locks_the_paper(store):
    set_schedule(store, attempts=2)
    submit_paper(store, sent(store, value="3"))
    standing = submit_paper(store, sent(store)).standing
    assert (standing.state, standing.attempts_left) == ("submitted", 1)
    with pytest.raises(PaperLocked) as refusal:
        save_answers(store, sent(store, value="4"))
    assert refusal.value.cause == "submitted" and counting(store) == {"q.value": "3"}


def test_a_new_attempt_starts_from_the_saved_answers_until_none_is_left(store):
    set_schedule(store, attempts=2)
    submit_paper(store, sent(store, value="4"))
    for _ in range(2):
        assert reopen_paper(store, sent(store)).standing.state == "open"
    assert submit_paper(store, sent(store, move="1")).standing.state == "submitted"
    assert counting(store) == {"q.value": "4", "q.move": "1"}
    with pytest.raises(NoAttemptLeft):
        reopen_paper(store, sent(store))


@pytest.mark.parametrize("arrived", [EARLY, LATE], ids=["early", "late"])
def test_no_attempt_starts_out_of_hours(store, arrived):
    set_schedule(store, attempts=2)
    with pytest.raises(NoAttemptLeft):
        reopen_paper(store, sent(store, arrived))


def test_in_a_collision_the_later_entry_counts_and_cuts_are_merged(store):
    entered(store, "phone", "q.value", "3", age=10)
    assert entered(store, "laptop", "q.value", "4", age=20).conflicts == {"q.value": "3"}
    entered(store, "phone", "q.pruned", "L5", age=10)
    assert entered(store, "laptop", "q.pruned", "L6", age=20).conflicts == {"q.pruned": "L5 L6"}
    assert uncounted(store) == [("4", "collision"), ("L5", "merged"), ("L6", "merged")]


def test_an_acknowledgement_covers_nothing_that_is_set_aside_later(store):
    entered(store, "phone", "q.value", "3", age=10)
    entered(store, "laptop", "q.value", "4", age=20)
    acknowledge_uncounted(store, store.paper(1), up_to=1000)
    entered(store, "tablet", "q.value", "5", age=30)
    assert [entry.is_acknowledged for entry in store.uncounted.of(1)] == [True, False]


def test_questions_are_hidden_until_the_paper_opens(store):
    set_schedule(store)
    paper = store.paper(1)
    counts = [
        len(visible_questions(store, paper, standing_at(store, paper, arrived)))
        for arrived in (EARLY, DURING, LATE)
    ]
    assert counts == [0, 1, 1]


def test_marks_wait_for_their_release_and_the_key_for_a_request(store):
    set_schedule(store, feedback="close")
    submit_paper(store, sent(store, value="3"))
    reveal_solutions(store, store.paper(1), DURING)
    with pytest.raises(FeedbackHeld):
        feedback(store, DURING)
    released = feedback(store, LATE)
    assert (released.marks.score, released.with_key) == (2, False)
    reveal_solutions(store, store.paper(1), LATE)
    assert feedback(store, LATE).with_key


def test_the_key_is_withheld_while_an_attempt_is_left(store):
    set_schedule(store, feedback="submit", attempts=2)
    submit_paper(store, sent(store))
    reveal_solutions(store, store.paper(1), DURING)
    assert not feedback(store, DURING).with_key
    assert reopen_paper(store, sent(store)).standing.state == "open"


def test_more_attempts_for_the_class_do_not_reopen_a_paper_whose_key_was_seen(store):
    set_schedule(store, feedback="submit")
    submit_paper(store, sent(store))
    reveal_solutions(store, store.paper(1), DURING)
    set_schedule(store, feedback="submit", attempts=2)
    with pytest.raises(NoAttemptLeft):
        reopen_paper(store, sent(store))
