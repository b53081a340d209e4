"""What becomes of answers that collide, are overtaken or come too late; and opening solutions."""

import itertools
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from lxml import html

from autograde.exam import store
from autograde.exam.store import open_store
from autograde.online import saves
from autograde.online.cuts import merge_cuts
from autograde.web.served_exam import ServedExam
from autograde.web.service import ARRIVED

from support.commands import run
from support.exams import given
from support.site import QUIZ, Site, hours

TREE = "[[[3,5],[6,9]],[[1,2],[0,-1]]]"
CUTS = given(TREE, "cuts = 1, pruned = 1", "alphabeta-full")


@pytest.fixture
def site(exam):
    with ExitStack() as stack:

        def make(blueprint=QUIZ):
            made = exam(blueprint)
            return Site(stack.enter_context(closing(ServedExam(made.folder))), made)

        yield make


def enter(web, page, text, *, over="", age=0, column="q.value", status=200):
    """Save one answer as the page does: entered `age` seconds ago, in place of `over`."""
    body = {"answers": {column: text}, "over": {column: [over, text]}, "ages": {column: age}}
    return web.paper("a", "", body | {"page": page}, status)


def uncounted(web):
    return [(entry["text"], entry["why"]) for entry in web.paper("a")["uncounted"]]


def is_told(web):
    return bool(html.fromstring(web.page("a")).xpath("//*[@id='acknowledge']"))


@pytest.mark.parametrize("order", [("laptop", "phone"), ("phone", "laptop")])
def test_the_answer_entered_later_counts_whichever_arrives_first(site, order):
    web = site()
    entries = {"laptop": ("1", 600), "phone": ("413.7", 300)}
    for page in (*order, *order):
        text, age = entries[page]
        reply = enter(web, page, text, age=age)
        assert reply["conflicts"] in ({}, {"q.value": "413.7"})
    assert web.made.scores() == {"a": 2}
    assert uncounted(web) == [("1", "collision")]


def test_the_student_is_told_until_they_acknowledge_it(site):
    web = site()
    enter(web, "laptop", "<b>1</b>", age=60)
    enter(web, "phone", "2")
    [first] = web.paper("a")["uncounted"]
    assert is_told(web) and "1(a): “<b>1</b>”" in html.fromstring(web.page("a")).text_content()
    enter(web, "tablet", "3", age=30)
    web.paper("a", "/acknowledge", {"up_to": first["number"]})
    assert is_told(web)
    web.paper("a", "/acknowledge", {"up_to": 10**30})
    assert not is_told(web) and len(uncounted(web)) == 2
    enter(web, "watch", "4", age=30)
    assert is_told(web) and web.paper("b")["uncounted"] == []


def test_an_answer_that_was_changed_and_changed_back_is_the_later_one(site):
    web = site()
    enter(web, "laptop", "1", age=90)
    enter(web, "laptop", "2", over="1", age=30)
    enter(web, "laptop", "1", over="2", age=20)
    assert uncounted(web) == []
    assert enter(web, "phone", "7", over="1", age=60)["conflicts"] == {"q.value": "1"}


def test_a_program_that_gives_no_age_replaces_nothing_unseen_and_loses_nothing(site):
    web = site()
    web.save("a", value="1")
    reply = web.paper("a", "", {"answers": {"q.value": "2"}, "over": {"q.value": [""]}})
    assert reply["conflicts"] == {"q.value": "1"} and uncounted(web) == [("2", "collision")]


@pytest.mark.parametrize("age", [-5, 1e300])
def test_an_impossible_age_does_not_cost_the_answer(site, age):
    web = site()
    web.save("a", value="1")
    enter(web, "phone", "2", age=age)
    assert {web.paper("a")["answers"]["q.value"], uncounted(web)[0][0]} == {"1", "2"}


def test_a_withdrawn_answer_collides_with_nothing(site):
    web = site()
    web.save("a", value="1")
    run("correct", "withdraw", web.made.folder, "a")
    assert enter(web, "phone", "2", age=600)["saved"] == ["q.value"] and uncounted(web) == []


def test_an_overtaken_save_is_kept_and_its_other_answers_count(site):
    web = site()
    web.paper("a", "", {"answers": {"q.value": "new"}, "page": "p", "sequence": 2})
    web.paper("a", "", {"answers": {"q.value": "old", "q.move": "1"}, "page": "p", "sequence": 1})
    assert web.paper("a")["answers"] == {"q.value": "new", "q.move": "1"}
    assert uncounted(web) == [("old", "stale")] and not is_told(web)


@pytest.mark.parametrize(
    ("column", "before", "laptop", "phone", "counts"),
    [
        ("q.pruned", "", "L4", "L7 L8", "L4 L7 L8"),
        ("q.pruned", "L2 L4", "L2 L4 L8", "L4", "L4 L8"),
        ("q.pruned", "L4", "L4 L7", "", "L7"),
        ("q.cuts", "", "L4", "N7", "N7 L4"),
        ("q.cuts", "", "L7", "L8", "N7"),
        ("q.cuts", "", "N3", "L8", "N3"),
        ("q.pruned", "", "L4", "none", "none"),
        ("q.pruned", "", "no idea", "L4", "L4"),
    ],
)
def test_cuts_merge_by_edge(site, column, before, laptop, phone, counts):
    web = site(CUTS)
    enter(web, "laptop", before, age=90, column=column)
    enter(web, "laptop", laptop, over=before, age=60, column=column)
    enter(web, "phone", phone, over=before, age=30, column=column)
    assert web.paper("a")["answers"] == {column: counts}
    assert {text for text, _ in uncounted(web)} == {laptop, phone} - {counts}


def test_merged_cuts_are_both_devices_clicks_on_one_tree(site):
    web = site(CUTS)
    with open_store(web.made.folder) as opened:
        [posed] = opened.issued(1)
    [item] = [item for item in posed.items if item.name == "pruned"]
    leaves = ("L2", "L7", "L8")
    sets = [set(some) for size in range(4) for some in itertools.combinations(leaves, size)]
    for before, *changed in itertools.product(sets, repeat=3):
        tree = set(before)
        for after in changed:
            tree = (tree | (after - before)) - (before - after)
        texts = [" ".join(sorted(cuts)) for cuts in (before, *changed)]
        assert merge_cuts(item, posed.figure, *texts) == " ".join(sorted(tree))


@pytest.mark.parametrize("why", ["closed", "submitted", "early", "limit"])
def test_a_refused_answer_is_kept_once_and_does_not_count(site, why, monkeypatch):
    web = site()
    web.save("a", move="1")
    if why == "submitted":
        web.paper("a", "/submit", {})
    elif why == "limit":
        monkeypatch.setattr(saves, "MAX_SAVES", 1)
    else:
        web.schedule(*{"closed": ("--closes", hours(-1)), "early": ("--opens", hours(1))}[why])
    for _ in range(2):
        web.save("a", 403, value="413.7", move="1")
    assert uncounted(web) == [("413.7", why)] and is_told(web)
    assert web.made.scores() == {"a": 1}


def test_late_answers_are_bounded_and_one_that_counts_after_all_leaves_the_list(site, monkeypatch):
    monkeypatch.setattr("autograde.exam.uncounted.MAX_UNCOUNTED", 2)
    web = site()
    web.schedule("--closes", hours(-1))
    errors = [web.save("a", 403, value=text)["error"] for text in "123"]
    assert ["no room" in error for error in errors] == [False, False, True]
    web.schedule("--closes", "none")
    web.save("a", value="2")
    web.save("a", value="5")
    assert uncounted(web) == [("1", "closed")]


def test_only_asking_for_the_solutions_counts_as_seeing_them(site):
    web = site()
    web.schedule("--closes", hours(-1), "--feedback", "submit")
    for student in "ab":
        assert "0 of 3" in web.page(student) and "413.7" not in web.page(student)
    for _ in range(2):
        shown = web.client.post(f"/p/{web.tokens['b']}/solutions", follow_redirects=True)
        assert "413.7" in shown.text
    web.schedule("--closes", hours(1))
    # A button on a page that is out of date shows nothing and shuts nobody out.
    stale = web.client.post(f"/p/{web.tokens['a']}/solutions", follow_redirects=True)
    assert "413.7" not in stale.text
    web.save("a", value="1")
    web.save("b", 403, value="1")


def test_a_save_that_arrived_in_time_counts_even_if_the_solutions_were_opened_meanwhile(site):
    web = site()
    web.schedule("--closes", hours(-1), "--feedback", "close")
    web.paper("a", "/feedback")
    reply = web.client.post(
        f"/api/p/{web.tokens['a']}",
        json={"answers": {"q.move": "1"}},
        environ_overrides={ARRIVED: time.time() - 3700},
    )
    assert reply.status_code == 200 and web.made.scores() == {"a": 1}


def test_the_revision_follows_a_released_mark_and_tells_nothing_before(site):
    web = site()
    web.paper("a", "/submit", {})
    for feedback, changes in (("held", False), ("now", True)):
        web.schedule("--feedback", feedback)
        before = web.paper("a", "/status")["revision"]
        web.made.grade(web.made.file(f"student,q.move\na,{feedback}\n"))
        assert (web.paper("a", "/status")["revision"] != before) == changes


def test_a_save_outwaits_a_writer_for_longer_than_a_command_would(site, monkeypatch):
    monkeypatch.setattr(store, "WAIT_SECONDS", 0.01)
    web = site()
    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(web.made.folder / "exam.db")) as db:
        db.execute("BEGIN IMMEDIATE")
        saving = pool.submit(web.save, "a", value="1")
        time.sleep(0.3)
        db.rollback()
        assert saving.result()["saved"] == ["q.value"]


def test_a_write_that_fails_does_not_fail_those_that_share_its_commit(exam):
    made = exam(QUIZ)
    jobs = [
        lambda writer: time.sleep(0.2),
        lambda writer: writer.sittings.add_save(1, {"q.move": "1"}),
        lambda writer: 1 / 0,
    ]
    with closing(ServedExam(made.folder)) as desk, ThreadPoolExecutor() as pool:
        results = [pool.submit(desk.write, job) for job in jobs]
        assert [bool(result.exception()) for result in results] == [False, False, True]
    assert made.scores() == {"a": 1}


def test_a_merge_whose_reply_was_lost_does_not_bring_back_a_removed_cut(site):
    web = site(CUTS)
    enter(web, "laptop", "L8", column="q.pruned", age=60)
    enter(web, "phone", "L4", column="q.pruned", age=30)
    body = {"answers": {"q.pruned": "L7"}, "over": {"q.pruned": ["", "L4", "L7"]}}
    web.paper("a", "", body | {"ages": {"q.pruned": 0}, "page": "phone", "sequence": 1})
    assert web.paper("a")["answers"] == {"q.pruned": "L7 L8"}
