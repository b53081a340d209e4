"""Own questions, pictures and the exam's language, through the routes."""

import io
import json
import re
import shutil
from contextlib import closing
from types import SimpleNamespace
from zlib import crc32

import pytest
from lxml import html
from msgspec.structs import replace
from PIL import Image

from autograde.catalogues import Language
from autograde.display.question_json import question_json
from autograde.exam.store import open_store
from autograde.language import speaking
from autograde.web import views
from autograde.web.served_exam import ServedExam
from autograde.workflow.marking_page import answer_to_mark, give_mark
from autograde.workflow.marking_queue import handle_of

from support.commands import run
from support.mixed_exam import WIDTHS, build_mixed_exam
from support.site import Site, hours

ESSAY = "essay.answer"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build_mixed_exam(tmp_path_factory.mktemp("mixed"))


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "exam")


@pytest.fixture
def web(folder):
    with closing(ServedExam(folder)) as desk:
        yield Site(desk, SimpleNamespace(folder=folder))


def save(web, answers, status=200, **more):
    return web.paper("s1", "", {"answers": answers, **more}, status)


def text_of(page):
    return " ".join(html.fromstring(page).text_content().split())


def pictures_served(web):
    served = set()
    for name in [*WIDTHS, "none.png"]:
        reply = web.client.get(f"/api/p/{web.tokens['s1']}/picture", query_string={"name": name})
        if reply.status_code == 200:
            assert Image.open(io.BytesIO(reply.data)).width == WIDTHS[name]
            served.add(name)
    return served


def test_pictures_reasons_and_rubrics_wait_for_their_texts(web, folder):
    web.schedule("--opens", hours(1), "--attempts", "2", "--feedback", "submit")
    assert pictures_served(web) == {"logo.png"}
    web.schedule("--opens", "none")
    assert pictures_served(web) == {"logo.png", "stem.png"}
    [question] = [each for each in web.paper("s1")["questions"] if each["question"] == "pick"]
    letter = "ABC"[question["items"][0]["options"].index("maximises that rival's payoff")]
    save(web, {ESSAY: "One line.\n\n*Another* <b>line</b>.", "pick.answer": letter})
    seen = [web.page("s1"), web.paper("s1")]
    web.paper("s1", "/submit", {})
    with open_store(folder) as store:
        handle = handle_of(store, ESSAY, "s1")
        version = answer_to_mark(store, ESSAY, handle).version
        give_mark(store, ESSAY, handle, marker="XY", version=version, met=[0], comment="Who?")
    seen += [web.page("s1"), web.paper("s1", "/feedback")]
    assert "SECRET" not in str(seen) and "Right answer" not in seen[2]
    assert "Comment: Who?" in text_of(seen[2])
    assert pictures_served(web) == {"logo.png", "stem.png"}

    web.paper("s1", "/attempt", {})
    web.paper("s1", "/submit", {})
    assert "SECRET" not in web.page("s1") and "reason.png" not in pictures_served(web)
    feedback = web.paper("s1", "/feedback")
    assert [line["met"] for line in feedback["parts"][ESSAY]["rubric"]] == [True, False]
    assert pictures_served(web) == set(WIDTHS)
    shown = text_of(web.page("s1"))
    for text in (
        "maximises that rival's payoff Your answer SECRET: that is max-n.",
        "One line. *Another* <b>line</b>.",
        "SECRET bound 2 points met SECRET avoider 1 point not met",
        "Still awaiting marking: 1(d).",
    ):
        assert text in shown
    assert "XY" not in shown.replace(web.paper("s1")["paper"], "")


def test_a_bonus_a_penalty_and_a_comment_reach_the_student(web, folder, tmp_path):
    save(web, {"count.answer": "10"})
    web.paper("s1", "/submit", {})
    (tmp_path / "marks.csv").write_text(
        "student,essay.marks,tree.why.marks,bonus,late penalty,comment\ns1,3,2,1.5,1,Well done\n"
    )
    run("grade", folder, tmp_path / "marks.csv")
    web.schedule("--feedback", "now")
    assert web.paper("s1", "/feedback")["score"] == 1 + 3 + 2 + 1.5 - 1
    shown = text_of(web.page("s1"))
    for text in ("You have 6.5 of 14.", "total: 1.5 points", "off: 1 point", "Comment: Well done"):
        assert text in shown


def test_written_answers_at_their_limit_fit_one_request(web):
    longest = web.paper("s1")["questions"][-1]["items"][0]["longest"]
    answers = {ESSAY: "🌲" * longest, "tree.why": "🌳" * longest}
    assert len(json.dumps(answers)) > 400_000
    save(web, answers)
    assert "20,000" in save(web, {ESSAY: "x" * (longest + 1)}, 400)["error"]
    save(web, {"count.answer": "1" * 2001}, 400)
    assert web.paper("s1")["answers"] == answers


def test_a_checksum_stands_for_the_text_that_a_save_may_replace(web):
    save(web, {ESSAY: "größer"})
    over = {ESSAY: [f"crc32:{crc32('größer'.encode()):08x}"]}
    assert save(web, {ESSAY: "second"}, over=over)["conflicts"] == {}
    assert save(web, {ESSAY: "third"}, over=over)["conflicts"] == {ESSAY: "second"}


def test_the_json_has_markup_moves_and_lines_and_the_export_has_the_rubric(web, folder):
    tree, pick, *_, essay = web.paper("s1")["questions"]
    assert tree["figure"]["moves"] == ["Left", "Middle", "Right"]
    assert (pick["markup"], essay["items"][0]["lines"]) == ("markdown", 6)
    with open_store(folder) as store:
        line = json.loads(json.dumps(question_json(store.paper(1), store.questions(1)[-1])))
    assert line["rubric"][ESSAY][0] == {"text": "SECRET bound", "points": "2"}
    assert line["reasons"][ESSAY]["text"].startswith("SECRET: MAX")


def test_an_only_item_has_no_letter_and_the_27th_has_one(folder):
    with open_store(folder) as store:
        essay = store.issued(1)[-1]
    [item] = essay.items
    items = tuple(replace(item, name=f"p{n}", parts=(f"p{n}",)) for n in range(1, 29))
    labels = views.part_labels([essay, replace(essay, id="long", items=items)])
    assert (labels[ESSAY], labels["long.p26"], labels["long.p27"]) == ("1", "2(z)", "2(aa)")


def test_students_get_the_exams_language_and_the_instructor_english(folder):
    messages = {
        "Submit…": "Abgeben…",
        "Saved": "Gespeichert",
        "Question {number}": "Aufgabe {number}",
        "Not found": "Nicht gefunden",
        "This paper has been submitted, so it cannot be changed.": "Schon abgegeben.",
    }
    with closing(ServedExam(folder)) as desk:
        desk.language = Language("de", messages=json.dumps(messages))
        web = Site(desk, SimpleNamespace(folder=folder))
        page = html.fromstring(web.page("s1"))
        web.paper("s1", "/submit", {})
        assert save(web, {ESSAY: "late"}, 403) == {"error": "Schon abgegeben."}
        assert "Nicht gefunden" in web.client.get("/p/wrong").text
        assert '<html lang="de">' in web.client.get("/practice").text
        web.sign_in()
        with speaking(desk.language):
            staff = web.client.get("/instructor/paper?student=s1").text
    assert (page.get("lang"), page.get_element_by_id("finish").text) == ("de", "Abgeben…")
    assert any("Gespeichert" in sentences for sentences in page.xpath("//@data-sentences"))
    assert '<html lang="en">' in staff and "Aufgabe" not in staff


def test_no_script_of_the_students_pages_holds_a_sentence(web):
    for name in ("paper", "question", "saving", "writing", "exercise", "board"):
        code = re.sub(
            r"/\*.*?\*/|//[^\n]*", "", web.client.get(f"/static/{name}.js").text, flags=re.S
        )
        assert re.findall(r"[\"`][A-Z][a-z]+ [a-z]+", code) == [], name
