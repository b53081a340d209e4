"""Finding one's way among a class's written answers, and who has marked them."""

from typing import NamedTuple

from autograde.errors import ExamError, quote
from autograde.exam.codes import tidy_code
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.online.answer_lists import AnswerList
from autograde.responses.counted_answers import question_of
from autograde.workflow.marking_queue import handle_of


class PlaceInQueue(NamedTuple):
    """Where an answer lies among the `total` answers in its column, of which some are `done`.

    `number` counts from 1, and is 0 for a script that is not listed yet. `previous` and `following`
    are the handles of its neighbours, or empty.
    """

    number: int
    total: int
    done: int
    previous: str
    following: str


class MarkersWork(NamedTuple):
    """How many `answers` in a column one person has marked, and when they `last` did."""

    marker: str
    column: str
    answers: int
    last: str


def work_by_marker(store: Store) -> list[MarkersWork]:
    """Return what each person has marked, including marks that have since been replaced."""
    students: dict[tuple[str, str], set[str]] = {}
    last: dict[tuple[str, str], str] = {}
    for marking in store.markings.all():
        if marking.marker and marking.kind == "mark" and not marking.takes_back:
            students.setdefault((marking.marker, marking.column), set()).add(marking.student)
            last[marking.marker, marking.column] = marking.made
    return [MarkersWork(*key, len(students[key]), last[key]) for key in sorted(students)]


def place_in_queue(listed: AnswerList, handle: str) -> PlaceInQueue:
    """Return where the answer with this handle lies."""
    answers = listed.answers.values()
    handles = [answer.handle for answer in answers]
    number = handles.index(handle) + 1 if handle in handles else 0
    return PlaceInQueue(
        number,
        total=len(answers),
        done=sum(not answer.needs_marking for answer in answers),
        previous=handles[number - 2] if number > 1 else "",
        following=handles[number] if 0 < number < len(handles) else "",
    )


def find_script(store: Store, column: str, typed_code: str) -> str:
    """Return the handle of the answer on the paper with this code, or refuse if it is in doubt."""
    code = tidy_code(typed_code)
    with store.transaction(writes=False):
        papers = store.papers()
        paper = next((paper for paper in papers if paper.code == code), None)
        if paper is None:
            raise ExamError(f"no paper has the code {quote(typed_code)}. Check it on the script.")
        # A sheet that is printed with a student's name is theirs, so the class need not be read.
        marker = Marker(store, only=None if paper.is_open else paper.student, papers=papers)
        known, question = marker.marked_ids(), question_of(column)
        students = [
            student
            for student in known
            if marker.script(student).paper_of(question) == paper.number
        ]
    # A spare is nobody's until answers say whose. With no roster, a paper's number may be the id.
    has_owner = not paper.is_open or all(other.is_open for other in marker.papers)
    if not students and has_owner and paper.student not in known:
        students = [paper.student]
    if not students:
        raise ExamError(
            f"nobody is known to have sat paper {code}. Upload that student's other answers "
            "first, with the paper's code."
        )
    if len(students) > 1:
        raise ExamError(
            f"{len(students)} students have sat paper {code}, so the code does not say whose "
            "script this is. Give their marks in a table."
        )
    return handle_of(store, column, students[0])
