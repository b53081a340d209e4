"""What a student's launch opens, and papers for latecomers."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from autograde.course import seats
from autograde.course.exams import shelf_of
from autograde.course.offers import set_offer
from autograde.course.put_away import put_away
from autograde.course.roster import add_students, member_with_id, members_of, store_member
from autograde.course.sign_ins import time_in
from autograde.course.store import open_course
from autograde.exam.store import open_store
from autograde.lti import arrivals
from autograde.lti.admission import admit
from autograde.lti.contexts import Context
from autograde.lti.messages import Person
from autograde.lti.platforms import Platform
from autograde.printing.class_files import is_current
from autograde.tables.roster import Student
from autograde.workflow import add
from autograde.workflow.grade import grade
from autograde.workflow.late_papers import owed_papers, storing
from autograde.workflow.schedule import schedule

BLUEPRINT = """
title = "Quiz"
[[question]]
kind = "minimax"
depth = 2
branching = 2
"""
CONTEXT = Context(1, 1, "1", "c", "Course", "connected", "", "", "")
ADDRESSES = {"auth_url": "", "token_url": "", "keys_url": "", "origins": ()}
PLATFORM = Platform(name="", issuer="lms", client_id="", deployments=(), **ADDRESSES)


def agree(doubts):
    pass


class Sitting:
    """An exam that is online, with papers for a and b. Only a is on the roster."""

    def __init__(self, studio, course):
        self.studio, self.course, self.folder = studio, course, studio.drop_in("quiz", BLUEPRINT)
        with course.transaction():
            add_students(course, [Student("a", "Student A", {"email": "a@example.edu"})])
        [self.exam] = shelf_of(course).exams
        set_offer(course, self.exam, "online", agree)

    def admit(self, who, email=None, course=None):
        email = f"{who}@example.edu" if email is None else email
        person = Person(f"sub-{who}", "student", f"Student {who.upper()}", email)
        return admit(course or self.course, CONTEXT, PLATFORM, person, self.exam)

    def opened_by(self, token):
        with open_store(self.folder) as store:
            number = store.sittings.paper_of(token)
            return number and store.paper(number).student

    def papers(self):
        with open_store(self.folder) as store:
            return store.papers()

    def change(self, student_id, **changes):
        with self.course.transaction():
            store_member(self.course, member_with_id(self.course, student_id)._replace(**changes))


@pytest.fixture
def sitting(studio):
    with open_course(studio.folder) as course:
        yield Sitting(studio, course)


def test_a_student_gets_their_own_paper_while_it_is_offered(sitting, monkeypatch):
    token = sitting.admit("a").token
    assert sitting.opened_by(token) == "a"
    with monkeypatch.context() as patch:
        patch.delattr(seats, "_step")
        assert sitting.opened_by(sitting.admit("c").token) == "c@example.edu"
        sitting.change("a", name="Student Renamed")
        written = sitting.course.db.total_changes
        assert sitting.admit("a").token == token
        assert sitting.course.db.total_changes == written

    sitting.change("a", extra="30m")
    assert sitting.admit("a").token == token
    assert schedule(sitting.folder).extra_for("a") == "30m"
    sitting.change("a", has_left=True)
    assert sitting.admit("a") == ("", "You are not on the class list. Ask your instructor.")
    put_away(sitting.course, sitting.exam, agree, is_in_term=True)
    assert sitting.admit("c") == ("", "This exam is not available just now.")


def test_a_paper_that_may_be_theirs_is_never_doubled(sitting):
    assert "confirm your place" in sitting.admit("a", email="").reason
    assert "No paper could be found" in sitting.admit("b", email="").reason
    assert len(sitting.papers()) == 2


def test_a_paper_from_before_the_roster_is_found_and_an_undone_match_loses_it(sitting):
    token = sitting.admit("b").token
    assert sitting.opened_by(token) == "b"
    sitting.studio.owner().open("/studio/lti/people").press("Undo").press("Undo the match")
    assert sitting.opened_by(token) is None
    assert "confirm your place" in sitting.admit("b").reason


def test_feedback_is_only_for_those_who_sat_the_paper(sitting, tmp_path):
    set_offer(sitting.course, sitting.exam, "feedback", agree)
    (tmp_path / "answers.csv").write_text("student,q1.value\na,1\n")
    grade(sitting.folder, [tmp_path / "answers.csv"])
    assert "sat on paper" in sitting.admit("a").reason
    schedule(sitting.folder, feedback="now")
    assert sitting.opened_by(sitting.admit("a").token) == "a"
    assert "sat on paper" in sitting.admit("b").reason
    assert "sat on paper" in sitting.admit("c").reason
    assert len(sitting.papers()) == 2


def test_after_the_close_only_extra_time_gets_a_latecomer_in(sitting):
    schedule(sitting.folder, closes=time_in(timedelta(minutes=-5)))
    assert "has closed" in sitting.admit("c").reason
    sitting.change("c@example.edu", extra="30m")
    assert sitting.admit("c").token
    seats.bring_in_step(sitting.course, sitting.exam, afresh=True)
    assert schedule(sitting.folder).closes_for("c@example.edu") > time_in()


def test_launches_at_once_make_one_student_and_one_paper_each(sitting):
    def launch(who):
        with open_course(sitting.course.folder) as course:
            return sitting.opened_by(sitting.admit(who, course=course).token)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(launch, "ccddee")) == [f"{who}@example.edu" for who in "ccddee"]
    assert (len(sitting.papers()), len(members_of(sitting.course))) == (5, 4)


def test_latecomers_get_papers_while_add_prints_and_add_finishes_their_files(sitting, monkeypatch):
    monkeypatch.setattr(arrivals, "PATIENCE_SECONDS", 0)
    with storing(sitting.folder, 0):
        assert "being prepared" in sitting.admit("c").reason
    assert sitting.admit("c").token
    write_added, arriving = add.write_added, ["d", "e"]

    def write_during_a_launch(*arguments):
        assert sitting.admit(arriving.pop(0)).token
        return write_added(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(add, "write_added", write_during_a_launch)
        late = [Student("d@example.edu", "Student D"), Student("f", "Student F")]
        added = add.add_papers(sitting.folder, students=late)
    assert [paper.student[0] for paper in added.papers] == ["c", "d", "f"]
    assert [paper.name for paper in owed_papers(sitting.folder, sitting.papers())] == ["Student E"]
    assert "issued online" in add.add_papers(sitting.folder).notices[0]
    with open_store(sitting.folder) as store:
        assert is_current(store, "worksheets.pdf") and store.paper_count() == 6
