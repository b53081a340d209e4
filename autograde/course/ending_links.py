"""Ending a student's link, and the links to their papers that it has given out."""

from collections import defaultdict
from collections.abc import Iterable

from autograde.course.exams import CourseExam, shelf_of
from autograde.course.roster import Member, renew_token
from autograde.course.seats import paper_of
from autograde.course.store import Course
from autograde.errors import ExamError
from autograde.exam.store import open_store


def replace_link(course: Course, member: Member) -> list[str]:
    """End a student's link, and each paper link that it has led to. Return any notices."""
    # First, or the old link could still fetch the papers' new ones.
    renew_token(course, member)
    return end_paper_links(course, [member])


def end_paper_links(course: Course, members: Iterable[Member]) -> list[str]:
    """Give new links to these students' papers, in each exam that was ever offered.

    Call it outside any transaction. Return a notice for each exam that cannot be changed.
    """
    query = """SELECT exams.number, name FROM seats JOIN offers USING (exam)
        JOIN exams ON exams.number = exam WHERE student = ?"""
    seated: dict[tuple[int, str], list[Member]] = defaultdict(list)
    for member in members:
        for number, name in course.db.execute(query, (member.number,)):
            seated[number, name].append(member)
    exams = {exam.number: exam for exam in shelf_of(course).exams}
    notices = []
    for (number, name), students in seated.items():
        if number not in exams or not _end_in(course, exams[number], students):
            notices.append(
                f"“{name}” cannot be changed just now, so the old link to that paper has not "
                "ended. Replace the student's link once that exam opens."
            )
    return notices


def _end_in(course: Course, exam: CourseExam, members: list[Member]) -> bool:
    """Give these students' papers new links, and return whether the exam could be changed."""
    try:
        with open_store(exam.folder) as store, store.transaction():
            for member in members:
                if paper := paper_of(course, member, exam, store):
                    store.sittings.add_link(paper.number)
    except ExamError:
        return False
    return True
