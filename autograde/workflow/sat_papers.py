"""Finding the paper that a student sat, which may be a spare and not the one made for them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from autograde.drawing.scene import Picture
from autograde.exam.codes import find_paper
from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.printing.pages import PageComposer
from autograde.printing.worksheet import key_pages
from autograde.words import listed


class SatPaper(NamedTuple):
    """A student, and the paper that they sat or that gave their latest answers.

    `sources` has, for each question, the number of the paper that it was answered on. It is empty
    if they are all `paper`.
    """

    student: str
    name: str
    paper: Paper
    sources: tuple[int, ...] = ()


def as_issued(paper: Paper) -> SatPaper:
    """Return a paper as if it had been sat by the student for whom it was made."""
    return SatPaper(paper.student, paper.name, paper)


def sat_papers(store: Store, wanted: Sequence[str]) -> tuple[list[SatPaper], list[str]]:
    """Return, for each id, the paper that its answers are marked on; and notices.

    A code, and the id of a student with no answers, give the paper as it was issued.
    """
    papers, found, notices = store.papers(), [], []
    by_code = {paper.code: paper for paper in papers}
    for student in wanted:
        marker = Marker(store, only=student, papers=papers)
        if student not in marker.marked_ids():
            found.append(as_issued(find_paper(papers, student)))
            continue
        marks = marker.mark(student)
        sat = SatPaper(student, marks.name, by_code[marks.paper])
        if marks.other_codes:
            sat = sat._replace(sources=tuple(marks.papers.values()))
            others = [f"{question} on {code}" for question, code in marks.other_codes.items()]
            notices.append(
                f"{student} answered {listed(others)}, and the rest on {marks.paper}. A key has "
                f"the questions that they answered, but a worksheet is that of {marks.paper}."
            )
        elif sat.paper.student != student:
            notices.append(
                f"{student} sat paper {marks.paper} ({sat.paper.student}), so that one is printed. "
                "For any other, give its code."
            )
        found.append(sat)
    return found, notices


def sat_key(store: Store, press: PageComposer, sat: SatPaper) -> Iterable[Picture]:
    """Draw the key to the questions that were answered, under the student's own name."""
    questions = [store.question(number, position) for position, number in enumerate(sat.sources)]
    paper = sat.paper
    if paper.student != sat.student:
        paper = paper._replace(student=sat.student, name=sat.name, is_open=False)
    cover = store.covers.over(store.exam.cover, paper.number)
    return key_pages(press, cover, paper, questions or store.questions(paper.number))
