"""Keeping each exam in step with the roster: whose each paper is, its link, and their extra time.

A paper is tied to a student where there is no doubt or the instructor says so, and then stays
theirs. Exams also change behind the studio's back, so each has a record of the state in which it
was last seen.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from autograde.course.exams import CourseExam, shelf_of
from autograde.course.roster import Member, members_of, roster_version
from autograde.course.roster_changes import Changes, apply_changes, compare, is_certain
from autograde.course.store import Course
from autograde.errors import BusyError, CourseError, ExamError
from autograde.exam.reading import read_store
from autograde.exam.records import Paper
from autograde.exam.store import WAIT_SECONDS, Store, open_store
from autograde.issuing.newcomers import Enrolled
from autograde.remedies import Message
from autograde.tables.roster import Student
from autograde.workflow.links import make_links
from autograde.workflow.schedule import set_course_extra


class Seating(NamedTuple):
    """How many current students have a paper in an exam, and how many have none.

    `strangers` counts the papers of students who are not on the roster.
    """

    seated: int
    without_paper: int
    strangers: int


def paper_of(course: Course, member: Member, exam: CourseExam, store: Store) -> Paper | None:
    """Return a student's paper in an exam, if they have one."""
    query = "SELECT paper, id FROM seats WHERE student = ? AND exam = ?"
    seat = course.db.execute(query, (member.number, exam.number)).fetchone()
    if seat is None or seat[0] > store.paper_count():
        return None
    paper = store.paper(seat[0])
    return paper if paper.student == seat[1] else None


def seating_of(course: Course, exam: CourseExam) -> Seating:
    """Count who has a paper in an exam, as of when it was last brought in step."""
    query = """SELECT count(paper), count(*) - count(paper),
        (SELECT coalesce(max(strangers), 0) FROM seatings WHERE exam = ?1)
        FROM students LEFT JOIN seats ON student = number AND exam = ?1 WHERE NOT has_left"""
    return Seating(*course.db.execute(query, (exam.number,)).fetchone())


def roster_ids(course: Course, exam: CourseExam) -> dict[str, str | None]:
    """Return the roster's id for each id that an exam spells otherwise. It changes nothing.

    A paper that has a student's id, and is tied to nobody, gets None.
    """
    with read_store(exam.folder) as store:
        papers = [paper for paper in store.papers() if not paper.is_open]
    members = members_of(course)
    seats, _ = _standing_seats(course, exam, papers)
    if free := [paper for paper in papers if paper.number not in seats]:
        found = _owners(members, set(seats.values()), free)
        seats |= {paper.number: member.number for member, paper in found}
    ids = {member.number: member.id for member in members}
    owners = {paper.student: ids[seats[paper.number]] for paper in papers if paper.number in seats}
    disputed = ({paper.student for paper in papers} - owners.keys()) & set(ids.values())
    return dict.fromkeys(sorted(disputed)) | {own: id_ for own, id_ in owners.items() if own != id_}


def is_in_step(course: Course, exam: CourseExam, store: Store) -> bool:
    """Whether neither an exam's papers nor the roster have changed since they were compared."""
    query = "SELECT 1 FROM seatings WHERE exam = ? AND state = ?"
    state = _state(course, exam, store, roster_version(course))
    return bool(course.db.execute(query, (exam.number, state)).fetchone())


def bring_in_step(course: Course, exam: CourseExam, *, afresh: bool = False) -> None:
    """Tie an exam's papers to the roster, store extra time in it, and make the links it needs.

    Call it outside any transaction. If it is cut short, the next call finishes the work. Unless
    it starts `afresh`, it does nothing for an exam that seems to be in step.
    """
    with _turn(course, exam), open_store(exam.folder) as store:
        if afresh or not is_in_step(course, exam, store):
            _step(course, exam, store)


@contextmanager
def held_in_step(course: Course, exam: CourseExam) -> Iterator[tuple[Store, int]]:
    """Give an exam whose seats nobody else can change, and a roster version that it has seen."""
    with _turn(course, exam), open_store(exam.folder) as store:
        version = roster_version(course)
        if not is_in_step(course, exam, store):
            _step(course, exam, store)
        yield store, version


def note_in_step(
    course: Course, exam: CourseExam, store: Store, version: int, strangers: int
) -> None:
    """Record that an exam is in step with a version of the roster, within `held_in_step`."""
    _note(course, exam, _state(course, exam, store, version), strangers)


def _step(course: Course, exam: CourseExam, store: Store) -> None:
    state = _state(course, exam, store, roster_version(course))
    strangers = _seat(course, exam, store.papers())
    query = """SELECT seats.id, extra FROM seats JOIN students ON number = student
        WHERE exam = ? AND extra != ''"""
    set_course_extra(exam.folder, dict(course.db.execute(query, (exam.number,))))
    if has_been_offered(course, exam):
        make_links(store)
    _note(course, exam, state, strangers)


def _note(course: Course, exam: CourseExam, state: str, strangers: int) -> None:
    query = "INSERT OR REPLACE INTO seatings VALUES (?, ?, ?)"
    course.db.execute(query, (exam.number, state, strangers))


def bring_all_in_step(course: Course) -> list[str]:
    """Bring every exam in step, and return a notice for each that cannot be changed just now."""
    notices: list[str] = []
    for exam in shelf_of(course).exams:
        try:
            bring_in_step(course, exam)
        except ExamError as error:
            notices.append(Message(f"“{exam.label}” has not been updated: ", error.message))
    return notices


def compare_papers(course: Course, exam: CourseExam, papers: list[Paper]) -> Changes:
    """Set the students who have these papers against the roster."""
    seats = seats_of(course, exam)
    members = {member.number: member for member in members_of(course)}
    # Those who are tied to a paper are listed as they are, so nobody is mistaken for them.
    students = [
        members[seats[paper.number]].student
        if paper.number in seats
        else Student(paper.student, paper.name, paper.identifiers)
        for paper in papers
    ]
    return compare(course, students)


def take_onto_roster(course: Course, exam: CourseExam) -> Changes:
    """Add the students who have a paper in an exam, apart from any who may be on it already."""
    bring_in_step(course, exam)
    with open_store(exam.folder) as store:
        papers = [paper for paper in store.papers() if not paper.is_open]
    with course.transaction():
        changes = compare_papers(course, exam, papers)
        apply_changes(course, Changes(changes.version, new=changes.new))
    return changes


def is_plainly_theirs(member: Member, paper: Paper) -> bool:
    """Whether a paper's ids and name make it a student's, without the instructor's word."""
    return bool(_owners([member], set(), [paper]))


@contextmanager
def reseating(course: Course, exam: CourseExam) -> Iterator[None]:
    """Give a transaction in which to change an exam's seats. The exam is then out of step."""
    bring_in_step(course, exam)
    with _turn(course, exam), course.transaction():
        yield
        course.db.execute("DELETE FROM seatings WHERE exam = ?", (exam.number,))


@contextmanager
def _turn(course: Course, exam: CourseExam) -> Iterator[None]:
    """Wait for anyone else who is bringing this exam in step, so the latest extra time is kept."""
    try:
        lock = course.lock(f"seats-{exam.number}", WAIT_SECONDS)
    except BusyError:
        raise CourseError(f"“{exam.label}” is busy. Try again shortly.") from None
    with lock:
        yield


def has_been_offered(course: Course, exam: CourseExam) -> bool:
    """Whether an exam has ever been on students' pages."""
    query = "SELECT 1 FROM offers WHERE exam = ?"
    return bool(course.db.execute(query, (exam.number,)).fetchone())


def _state(course: Course, exam: CourseExam, store: Store, version: int) -> str:
    """Return a text that changes with the roster, the papers, or the file that holds them."""
    papers = (store.path.stat().st_ino, store.paper_count())
    return repr((version, papers, has_been_offered(course, exam)))


def seats_of(course: Course, exam: CourseExam) -> dict[int, int]:
    """Return the number of the student who has each paper, by the paper's number."""
    query = "SELECT paper, student FROM seats WHERE exam = ?"
    return dict(course.db.execute(query, (exam.number,)))


def _standing_seats(
    course: Course, exam: CourseExam, papers: list[Paper]
) -> tuple[dict[int, int], list[int]]:
    """Return those of the `seats_of` that still hold, and the numbers of the others' papers."""
    ids = {paper.number: paper.student for paper in papers}
    query = "SELECT paper, id, student FROM seats WHERE exam = ?"
    stored = course.db.execute(query, (exam.number,)).fetchall()
    # An exam that is restored from a backup may lack papers, or have others in their place.
    seats = {paper: student for paper, id_, student in stored if ids.get(paper) == id_}
    return seats, [paper for paper, _, _ in stored if paper not in seats]


def _seat(course: Course, exam: CourseExam, papers: list[Paper]) -> int:
    """Tie each free paper to its student, and return how many are still nobody's."""
    seats, gone = _standing_seats(course, exam, papers)
    lost = [(exam.number, paper) for paper in gone]
    free = [paper for paper in papers if not paper.is_open and paper.number not in seats]
    found = _owners(members_of(course), set(seats.values()), free) if free else []
    rows = [(member.number, exam.number, paper.number, paper.student) for member, paper in found]
    with course.transaction():
        course.db.executemany("DELETE FROM seats WHERE exam = ? AND paper = ?", lost)
        course.db.executemany("INSERT INTO seats VALUES (?, ?, ?, ?)", rows)
    return len(free) - len(found)


def _owners(
    members: list[Member], seated: set[int], papers: list[Paper]
) -> list[tuple[Member, Paper]]:
    """Pair papers with the students who have none yet, wherever there is no doubt."""
    enrolled = Enrolled(papers, [member.student for member in members])
    waiting = [member for member in members if member.number not in seated]
    matches = [enrolled.papers_of(member.student) for member in waiting]
    claims = Counter(paper.number for own in matches for paper in own)
    return [
        (member, own[0])
        for member, own in zip(waiting, matches, strict=True)
        if is_certain(member.student, own, claims)
    ]
