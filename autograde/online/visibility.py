"""What a student may see of their paper: its questions, their marks, and the solutions.

Solutions that are released are shown only once the student asks for them, because having seen them
keeps the paper shut if the class is later given more time. While attempts remain they are withheld,
except from a student with full marks who gives those attempts up.
"""

from typing import NamedTuple

from autograde.exam.marks import PartMark, StudentMarks
from autograde.exam.records import Cover, Paper, withdrawn_saves
from autograde.exam.schedule import Standing
from autograde.exam.sittings import stamp
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.language import say
from autograde.online.attempts import standing_at
from autograde.online.refusals import FeedbackHeld
from autograde.question.model import Posed, Question


class MarkedQuestion(NamedTuple):
    """One of a student's questions, with the mark of each part by the part's name."""

    question: Question
    parts: dict[str, PartMark]


class MarkedPaper(NamedTuple):
    """A student's marks, and the questions on which they were earned."""

    marks: StudentMarks
    questions: list[MarkedQuestion]


class Feedback(NamedTuple):
    """A student's marked paper. Unless `with_key`, they may be shown only the marks in it."""

    marks: StudentMarks
    questions: list[MarkedQuestion]
    with_key: bool


def cover_for(store: Store, paper: Paper) -> Cover:
    """Return what the head of a student's paper says."""
    return store.covers.over(store.exam.cover, paper.number)


def visible_questions(store: Store, paper: Paper, place: Standing) -> list[Posed]:
    """Return the paper's questions, or none before it opens or is started."""
    return [] if place.state == "early" or place.is_sealed else store.posed(paper.number)


def marked_paper(
    store: Store, student: str, papers: list[Paper], *, last_save: int | None = None
) -> MarkedPaper:
    """Mark one student, whether or not they may see it. `papers` are all those of the exam.

    What they saved after the save numbered `last_save` is left out.
    """
    marks = Marker(store, only=student, papers=papers, last_save=last_save).mark(student)
    questions = []
    for question in marks.variants(store.questions):
        posed = question.posed
        parts = {part: marks.parts[f"{posed.id}.{part}"] for part in posed.parts}
        questions.append(MarkedQuestion(question, parts))
    return MarkedPaper(marks, questions)


def feedback_for(store: Store, paper: Paper, place: Standing, papers: list[Paper]) -> Feedback:
    """Return the feedback that a student may see, or raise `FeedbackHeld`."""
    if place.shows == "nothing":
        raise FeedbackHeld(say("Feedback on this paper has not been released."))
    marks, questions = marked_paper(store, paper.student, papers)
    with_key = place.shows == "solution" and store.sittings.progress(paper.number).has_seen_key
    return Feedback(marks, questions, with_key)


def last_attempt(
    store: Store, paper: Paper, arrived: float, papers: list[Paper]
) -> MarkedPaper | None:
    """Return the marks of the last submission, if a student on a new attempt may see them.

    They may be shown only the marks in it. Nothing that they have saved since is marked, or they
    could try answers without using an attempt.
    """
    last_save = store.sittings.last_submission(paper.number)
    if not last_save or standing_at(store, paper, arrived).state != "open":
        return None
    if not store.sittings.schedule().has_released_feedback(stamp(arrived)):
        return None
    if last_save <= withdrawn_saves(store.corrections(paper.student)).get(paper.student, 0):
        return None
    return marked_paper(store, paper.student, papers, last_save=last_save)


def may_open_solutions(place: Standing, marks: StudentMarks) -> bool:
    """Whether a student may ask for the solutions: they have no attempt left, or need none."""
    has_full_marks = all(part.score == part.max for part in marks.parts.values())
    return place.shows == "solution" or (place.shows == "marks" and has_full_marks)


def may_finish_early(store: Store, paper: Paper, arrived: float, papers: list[Paper]) -> bool:
    """Whether a student has attempts left, but may ask for the solutions all the same."""
    place = standing_at(store, paper, arrived)
    if place.shows != "marks":
        return False
    return may_open_solutions(place, marked_paper(store, paper.student, papers).marks)


def finish_early(store: Store, paper: Paper, arrived: float, papers: list[Paper]) -> None:
    """Record that a student with full marks has asked for the solutions, which ends their attempts.

    For anyone else it does nothing.
    """
    if may_finish_early(store, paper, arrived, papers):
        store.sittings.add_event(paper.number, "key")


def has_unseen_solutions(store: Store, paper: Paper, arrived: float) -> bool:
    """Whether the solutions are released to a student who has not asked for them yet."""
    if store.sittings.progress(paper.number).has_seen_key:
        return False
    return standing_at(store, paper, arrived).shows == "solution"


def reveal_solutions(store: Store, paper: Paper, arrived: float) -> None:
    """Record that the student has asked for the solutions, if they may see them."""
    if has_unseen_solutions(store, paper, arrived):
        store.sittings.add_event(paper.number, "key")
