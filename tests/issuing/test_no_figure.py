"""Questions with no figure are issued, differ between students, and have variant codes."""

from random import Random

import pytest
from msgspec.structs import replace

from autograde.blueprint.loader import read_blueprint
from autograde.errors import RequestError
from autograde.exam.store import create_store
from autograde.exam.variant_codes import VARIANT_CODE, variant_code
from autograde.issuing.fairness_warnings import fairness_warnings
from autograde.issuing.papers import author_of, exam_record, issue
from autograde.issuing.variant_maker import VariantMaker
from autograde.kinds import find_kind
from autograde.parallel import no_progress
from autograde.question.model import Paragraph

from support.plain_questions import without_a_figure

BLUEPRINT = '[[question]]\nid = "q"\nkind = "nim"\n'
WORDINGS = 12


def of_depth(depth):
    question = without_a_figure()
    blocks = (Paragraph(f"A tree has depth {depth}."),)
    return question._replace(posed=replace(question.posed, blocks=blocks))


@pytest.fixture
def store(tmp_path, monkeypatch):
    """An exam with no papers yet, whose question has a few wordings and no figure."""

    def questions(maker, seeds):
        return [of_depth(Random(repr(seed)).randrange(WORDINGS)) for seed in seeds]

    monkeypatch.setattr(VariantMaker, "questions", questions)
    author_of.cache_clear()
    record = exam_record(read_blueprint(BLUEPRINT, "test"), "s")
    with create_store(tmp_path / "exam.db", record) as store:
        yield store
    author_of.cache_clear()


def add(store, ids):
    with store.transaction():
        return issue(store, "test", [], list(ids), 1, no_progress)


def test_students_get_different_wordings_until_a_scarce_kind_runs_out(store):
    batch = add(store, "abcd")
    warnings = fairness_warnings(author_of(store.exam, "test", ()), batch)
    assert "q.count: every student has the same answer (16)" in warnings[0]
    add(store, "efgh")
    assert len({store.issued(number)[0].texts for number in range(1, 9)}) == 8
    assert store.columns() == ["q.count", "q.faster", "q.even"]
    assert store.shared_questions() == []
    add(store, "ijklm")
    assert store.shared_questions() == ["q"]


def test_a_kind_that_may_not_repeat_is_refused_when_it_runs_out(store):
    [maker] = author_of(store.exam, "test", ()).makers
    maker.kind = find_kind("minimax")
    with pytest.raises(RequestError, match=f"only {WORDINGS} different variants"):
        add(store, "abcdefghijklm")


def test_the_variant_code_depends_on_the_wording():
    codes = [variant_code("K7F2QX", 0, of_depth(depth).posed) for depth in (4, 4, 5)]
    assert all(map(VARIANT_CODE.fullmatch, codes))
    assert codes[0] == codes[1] != codes[2]
