"""Marking written answers one at a time, by several people at once, with no names shown.

Nothing is kept in memory between calls, and none of them marks the class. Call each outside a
transaction. An answer goes by a handle, which does not show whose it is.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from autograde.display.part_names import part_headings
from autograde.errors import ExamError, quote
from autograde.exam.markings import MAX_COMMENT, Marking, text_digest
from autograde.exam.marks import RubricLine
from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.exam.written_parts import written_columns
from autograde.grading.given_marks import criteria_met, rubric_lines, share_by
from autograde.grading.marker import Marker
from autograde.question.model import Item, Question
from autograde.responses.scan_stack import Page
from autograde.tree.numbers import Number, exact
from autograde.workflow.mark_cells import BadCell, read_mark
from autograde.workflow.marking_queue import (
    ListedAnswer,
    answers_by_student,
    handle_of,
    variant_of,
)

MAX_MARKER_NAME = 60
# How long an answer that was handed to one marker is kept from the others.
CLAIM_SECONDS = 600


class MarkedMeanwhile(ExamError):
    """An answer, or another person's marking of it, has changed since it was opened."""


class PartProgress(NamedTuple):
    """A column that people mark, and how far they have got.

    `title` is its question's, and `members` has those of a pool that have the column. `blank`
    counts the unmarked answers that are known to be blank.
    """

    column: str
    title: str
    members: tuple[str, ...]
    answers: int
    marked: int
    blank: int
    place: str = ""

    @property
    def awaiting(self) -> int:
        return self.answers - self.marked


class EarlierMarking(NamedTuple):
    """A mark or a comment that an answer was given, by a marker or a table, at a time in UTC.

    A mark has its `score` out of the present points, or None if it cleared the one before.
    One that `is_set_aside` was taken back, undone or withdrawn.
    """

    made: str
    given_by: str
    is_comment: bool
    score: Number | None
    comment: str
    is_set_aside: bool


@dataclass(frozen=True)
class AnswerToMark:
    """One student's answer in one column, with all that a marker needs, and not their name.

    `question` is the student's own variant, and `item` the part of it. `pages` are the scans that
    show the answer. With neither those nor `text`, it may be on the sheet with the `code`.
    `score` is None until it is marked. `version` is to be given back with a new marking.
    An answer that `is_overridden` keeps the mark that a correction gave it, whatever is given here.
    `plain_mark` is the marker's own, even under an override, unless it was given by the rubric.
    `last_saved_by` is the marker who may take the last marking back, if that came from the page.
    """

    column: str
    handle: str
    version: str
    question: Question
    item: Item
    member: str
    code: str
    text: str
    pages: list[Page]
    points: Number
    rubric: tuple[RubricLine, ...]
    score: Number | None
    plain_mark: Number | None
    is_by_rubric: bool
    comment: str
    marker: str
    has_changed: bool
    is_overridden: bool
    last_saved_by: str
    history: list[EarlierMarking]


def parts_to_mark(store: Store) -> list[PartProgress]:
    """Return each column that people mark, in the order of the paper, unless it is dropped."""
    with store.transaction(writes=False):
        marker = Marker(store)
        examples, parts = marker.written.examples, []
        headings = part_headings(store.issued(1), list(marker.written.columns))
        for column in marker.written.columns:
            papers = {member: paper for (own, member), paper in examples.items() if own == column}
            posed, _ = variant_of(marker, column, min(papers.values()))
            if not marker.points(posed, column.partition(".")[2]):
                continue
            answers = answers_by_student(store, marker, column).values()
            parts.append(
                PartProgress(
                    column,
                    posed.heading if len(papers) == 1 else "",
                    members=tuple(filter(None, papers)),
                    answers=len(answers),
                    marked=sum(answer.is_marked for answer in answers),
                    blank=sum(answer.is_blank and not answer.is_marked for answer in answers),
                    place=headings[column],
                )
            )
        return parts


def claim_next(
    store: Store,
    column: str,
    marker: str,
    answers: Mapping[str, ListedAnswer],
    known: int,
    *,
    after: str = "",
) -> str | None:
    """Hand a marker an answer that needs marking and that nobody else has, and return its handle.

    It is the first such answer `after` the one with that handle, going round to the start.
    Return None if there is none. The `answers` are by student, as they were at `known` markings.
    """
    marker, students = marker_name(marker), list(answers)
    start = next((n for n, own in enumerate(answers.values(), 1) if own.handle == after), 0)
    with store.transaction():
        now = time.time()
        claims = store.markings.claims(column, since=now - CLAIM_SECONDS)
        taken = {student for other, student in claims.items() if other != marker}
        taken |= {new.student for new in store.markings.all(after=known) if new.column == column}
        for student in students[start:] + students[:start]:
            if answers[student].needs_marking and student not in taken:
                store.markings.claim(column, student, marker, now)
                return answers[student].handle
    return None


def answer_to_mark(store: Store, column: str, handle: str, *, student: str = "") -> AnswerToMark:
    """Return the answer with this handle. If its `student` is known, that saves a search."""
    with store.transaction(writes=False):
        papers = store.papers()
        student = student or _student_with(handle, column, store, papers)
        return _answer(store, Marker(store, only=student, papers=papers), student, column)


def give_mark(
    store: Store,
    column: str,
    handle: str,
    *,
    marker: str,
    version: str,
    met: Sequence[int] | None = None,
    points: str = "",
    comment: str = "",
    student: str = "",
) -> AnswerToMark:
    """Store a marking, and return the answer as it then stands.

    `points` is a plain mark as it was typed. Without it, `met` has the positions, from 0, of the
    criteria that are met. With neither, the answer awaits marking again. `student` is as for
    `answer_to_mark`.

    Raise `MarkedMeanwhile` if the answer is no longer at `version`, except by this marker's doing.
    """
    marker, comment = marker_name(marker), _comment(comment)
    with store.transaction(writes=False):
        papers = store.papers()
        student = student or _student_with(handle, column, store, papers)
    with store.transaction():
        own = Marker(store, only=student, papers=papers)
        present = _answer(store, own, student, column)
        _refuse_if_changed(present, version, marker, _markings_of(own, student, column))
        share, ticked = _share_given(own, present, met, points)
        seen = own.script(student).seen(column)
        markings = [Marking(student, column, "mark", share, ticked, seen, marker)]
        if comment != present.comment:
            markings.append(Marking(student, column, "comment", comment, marker=marker))
        store.markings.add(markings)
        return _answer(store, Marker(store, only=student, papers=papers), student, column)


def take_back(
    store: Store, column: str, handle: str, *, marker: str, version: str, student: str = ""
) -> None:
    """Take back a marker's own last marking of an answer, so that what it replaced counts again.

    Raise `MarkedMeanwhile` if the answer is no longer at `version`.
    """
    marker = marker_name(marker)
    with store.transaction(writes=False):
        papers = store.papers()
        student = student or _student_with(handle, column, store, papers)
    with store.transaction():
        own = Marker(store, only=student, papers=papers)
        if _answer(store, own, student, column).version != version:
            raise MarkedMeanwhile(
                "this answer or its mark has changed since you opened it, so nothing was taken "
                "back."
            )
        last = own.given.latest(student, column, "mark")
        if last is None or last.marker != marker:
            raise ExamError("the last mark here is not yours. Give another in its place.")
        # A comment that was saved with a mark is stored right after it.
        saved_together = tuple(
            each.number
            for each in _markings_of(own, student, column)
            if each.marker == marker and each.number in (last.number, last.number + 1)
        )
        store.markings.add(
            [Marking(student, column, "mark", marker=marker, takes_back=saved_together)]
        )


def _student_with(handle: str, column: str, store: Store, papers: list[Paper]) -> str:
    """Return whose answer a handle names. It may be on a sheet of which nothing is stored."""
    issued = next((p for p in papers if handle_of(store, column, p.student) == handle), None)
    if issued and not issued.is_open:
        return issued.student
    marker = Marker(store, papers=papers)
    students = marker.marked_ids()
    for student in students:
        if handle_of(store, column, student) == handle:
            return student
    if issued and all(marker.script(student).main != issued.number for student in students):
        return issued.student
    raise _no_such_answer(column)


def _no_such_answer(column: str) -> ExamError:
    return ExamError(f"there is no such answer to {quote(column)}. It may have been withdrawn.")


def _answer(store: Store, own: Marker, student: str, column: str) -> AnswerToMark:
    """Return a student's answer, from a marker that has read only their rows."""
    script, marks = own.script(student), own.mark(student)
    question_id, _, part = column.partition(".")
    if column not in marks.parts:
        raise _no_such_answer(column)
    paper, mark, seen = marks.papers[question_id], marks.parts[column], script.seen(column)
    question = store.question(paper, own.written.position(question_id))
    if column not in written_columns(question.posed):
        raise _no_such_answer(column)
    marking = own.given.of(student, "mark").get(column)
    comment = own.given.of(student, "comment").get(column)
    met = criteria_met(marking, seen) if marking else None
    rubric = own.given.rubric(question.posed, question.key, part)
    numbers = [str(each.number) for each in _markings_of(own, student, column)]
    return AnswerToMark(
        column=column,
        handle=handle_of(store, column, student),
        version="-".join([text_digest(f"{seen} {mark.max}"), *numbers]),
        question=question,
        item=question.posed.item_of[part],
        member=question.posed.member,
        code=own.papers[paper - 1].code,
        text=mark.answer,
        pages=own.stack.pages_of(student, column),
        points=mark.max,
        rubric=rubric_lines(rubric, mark.max, met or ()),
        score=None if mark.status == "awaiting" else mark.score,
        plain_mark=mark.max * exact(marking.value) if marking and met is None else None,
        is_by_rubric=met is not None,
        comment=comment.value if comment else "",
        marker=marking.given_by if marking else "",
        has_changed=marking is not None and marking.is_outdated_by(seen),
        is_overridden=own.is_overridden(student, column),
        last_saved_by=last.marker if (last := own.given.latest(student, column, "mark")) else "",
        history=_history(store, own, student, column, mark.max),
    )


def _history(
    store: Store, own: Marker, student: str, column: str, points: Number
) -> list[EarlierMarking]:
    """Return all that an answer has been given, oldest first."""
    return [
        EarlierMarking(
            each.made,
            each.given_by,
            is_comment=each.kind == "comment",
            score=points * exact(each.value) if each.kind == "mark" and each.value else None,
            comment=each.value if each.kind == "comment" else "",
            is_set_aside=each.number in own.given.set_aside,
        )
        for each in store.markings.all(student)
        if each.column == column and not (each.problem or each.takes_back)
    ]


def _markings_of(own: Marker, student: str, column: str) -> list[Marking]:
    """Return the last word on an answer's mark, and on its comment."""
    latest = [
        own.given.latest(student, column, "mark"),
        own.given.latest(student, column, "comment"),
    ]
    return [marking for marking in latest if marking]


def _refuse_if_changed(
    present: AnswerToMark, version: str, marker: str, markings: list[Marking]
) -> None:
    answer_then, *numbers_then = version.split("-")
    answer_now, *_ = present.version.split("-")
    if answer_then != answer_now:
        raise MarkedMeanwhile(
            "this answer has changed since you opened it, or its points have, so your mark was not "
            "stored. Read it again, and then give your mark."
        )
    for marking in markings:
        if str(marking.number) not in numbers_then and marking.marker != marker:
            raise MarkedMeanwhile(
                f"{marking.given_by} has marked this answer since you opened it, so your mark was "
                "not stored. Look at theirs, and give yours again if it should count instead."
            )


def _share_given(
    own: Marker, answer: AnswerToMark, met: Sequence[int] | None, points: str
) -> tuple[str, tuple[int, ...] | None]:
    """Return the share of the points as it is stored, and the criteria that it comes from."""
    if not answer.points:
        raise ExamError(f"{answer.column} is dropped, so it takes no marks.")
    if points.strip():
        try:
            mark = read_mark(points, answer.points, has_decimal_commas=True)
        except BadCell as bad:
            raise ExamError(f"{bad}.") from None
        return str(Fraction(mark, answer.points)), None
    if met is None:
        return "", None
    if not all(0 <= position < len(answer.rubric) for position in met):
        raise ExamError(f"the rubric of {answer.column} has no such criterion. Reload the page.")
    posed, key = answer.question.posed, answer.question.key
    ticked = tuple(sorted(set(met)))
    rubric = own.given.rubric(posed, key, answer.column.partition(".")[2])
    return str(share_by(rubric, ticked)), ticked if rubric else None


def marker_name(typed: str) -> str:
    """Return a marker's name as it is stored, or else refuse."""
    name = " ".join(typed.encode(errors="replace").decode().split())
    if not 0 < len(name) <= MAX_MARKER_NAME:
        raise ExamError(f"give your name or initials, in at most {MAX_MARKER_NAME} characters.")
    return name


def _comment(typed: str) -> str:
    comment = "\n".join(typed.encode(errors="replace").decode().strip().splitlines())
    if len(comment) > MAX_COMMENT:
        raise ExamError(f"the comment is over the limit of {MAX_COMMENT:,} characters. Shorten it.")
    return comment
