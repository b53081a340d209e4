"""The papers that are nobody's: which are in doubt, and saying whose each of those is."""

from typing import NamedTuple

from autograde.course.exams import CourseExam
from autograde.course.roster import Member, add_students, members_of
from autograde.course.roster_matches import Candidates, free_id
from autograde.course.seats import compare_papers, has_been_offered, paper_of, reseating, seats_of
from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.exam.records import Paper
from autograde.exam.store import open_store
from autograde.exam.student_ids import loose
from autograde.tables.roster import Student

_CHANGED = "that paper or the roster has changed since you were shown this. Look again."


class PaperInDoubt(NamedTuple):
    """A paper, the students without one whose it could be, and the id that anyone else gets."""

    paper: Paper
    candidates: list[Member]
    free_id: str


class Strangers(NamedTuple):
    """An exam's papers that are nobody's: those of plainly `new` students, and the rest."""

    new: list[Student]
    in_doubt: list[PaperInDoubt]


def strangers_of(course: Course, exam: CourseExam) -> Strangers:
    """Sort out the papers that are nobody's, in an exam that has been brought in step."""
    with open_store(exam.folder) as store:
        papers = [paper for paper in store.papers() if not paper.is_open]
    seats = seats_of(course, exam)
    members, seated = members_of(course), set(seats.values())
    waiting = Candidates(member for member in members if member.number not in seated)
    new = compare_papers(course, exam, papers).new
    new_ids = {student.id for student in new}
    ids = new_ids | {member.id for member in members}
    in_doubt = [
        PaperInDoubt(paper, waiting.of(_student(paper)), free_id(paper.student, ids.__contains__))
        for paper in papers
        if paper.number not in seats and paper.student not in new_ids
    ]
    return Strangers(new, in_doubt)


def settle_paper(course: Course, exam: CourseExam, number: int, owner: int | None) -> Member:
    """Tie a paper in doubt to the candidate numbered `owner`, or with none to a new student."""
    with reseating(course, exam):
        doubts = {doubt.paper.number: doubt for doubt in strangers_of(course, exam).in_doubt}
        if number not in doubts:
            raise CourseError(_CHANGED)
        paper, candidates, new_id = doubts[number]
        if owner is None:
            add_students(course, [_student_as(paper, new_id)])
            member = members_of(course)[-1]
        elif chosen := [each for each in candidates if each.number == owner]:
            [member] = chosen
        else:
            raise CourseError(_CHANGED)
        row = (member.number, exam.number, paper.number, paper.student)
        course.db.execute("INSERT INTO seats VALUES (?, ?, ?, ?)", row)
    return member


def untie_paper(course: Course, exam: CourseExam, member: Member) -> None:
    """Take a paper from a student, and end any link to it that their page has given out."""
    with reseating(course, exam):
        with open_store(exam.folder) as store, store.transaction():
            if (paper := paper_of(course, member, exam, store)) is None:
                raise CourseError(_CHANGED)
            if has_been_offered(course, exam):
                store.sittings.add_link(paper.number)
        query = "DELETE FROM seats WHERE student = ? AND exam = ?"
        course.db.execute(query, (member.number, exam.number))


def _student(paper: Paper) -> Student:
    return Student(paper.student, paper.name, paper.identifiers)


def _student_as(paper: Paper, student_id: str) -> Student:
    """Return a paper's student under an id. If it is a new one, the paper's id is not kept."""
    if student_id == paper.student:
        return _student(paper)
    taken = loose(paper.student)
    others = {title: text for title, text in paper.identifiers.items() if loose(text) != taken}
    return Student(student_id, paper.name, others)
