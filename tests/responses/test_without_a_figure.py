"""Answers to a question that has no figure, from every source."""

import pytest

from autograde.exam.packing import pack
from autograde.exam.page_maps import Bubble, PageCode, PageMap, Place
from autograde.exam.records import Accept, Correction, Paper, Response
from autograde.exam.scans import Scan
from autograde.exam.store import open_store
from autograde.exam.variant_codes import variant_code
from autograde.grading.marker import Marker
from autograde.responses.lms_attempts import LmsAttempts
from autograde.responses.student_matcher import Directory
from autograde.tables.quiz_reports import Attempt, Drawn

from support.exams import AIMA, given
from support.plain_questions import without_a_figure

PAPER = Paper(3, "K7F2QX", "c", "", {}, False)


@pytest.fixture(scope="module")
def folder(exam):
    return exam(given(AIMA, "value = 1")).folder


@pytest.fixture
def store(folder):
    with open_store(folder) as store, store.transaction(keep=False):
        store.add_paper(PAPER, [pack(without_a_figure())])
        yield store


def statuses(store):
    return [part.status for part in Marker(store, only="c").mark("c").parts.values()]


def test_a_file_a_save_and_a_scan_each_give_one_answer(store):
    store.add_load("a.csv", "", [Response("a.csv", 2, "c", PAPER.number, None, {"q.count": "8"})])
    store.sittings.add_save(PAPER.number, {"q.faster": "A"})
    place = Place("q.even", "many", (0, 0, 9, 9), ((Bubble(5, 5, "A"),),))
    code = PageCode(PAPER.code, 1, "TAG")
    store.scans.add_sheets([(code, PageMap((100, 100), (place,), (1,)))])
    store.scans.add(Scan("one", "s.pdf", 1, store.scans.find_sheet(code), cells={"q.even": "A B"}))
    assert statuses(store) == ["wrong", "right", "right"]
    store.add_correction(Correction(1, "", Accept("q.count", "8"), ""), [])
    assert statuses(store) == ["right", "right", "right"]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("16|(A) Yes|(B) The leaves; (A) The depth", ["right", "right", "right"]),
        ("(B) No|(A) The depth; (B) The leaves", ["blank", "wrong", "right"]),
    ],
)
def test_a_learning_systems_report_is_marked_even_if_it_leaves_blanks_out(
    store, response, expected
):
    code = variant_code(PAPER.code, 0, without_a_figure().posed)
    drawn = Drawn(code, "", response, lambda text, count: text.split("|"))
    attempt = Attempt(line=2, ids=("c",), name="", submitted=None, drawn=[drawn], fault="")
    rows = LmsAttempts(store, Directory(store.papers()), [attempt]).responses("report.csv")
    store.add_load("report.csv", "", rows)
    assert statuses(store) == expected
