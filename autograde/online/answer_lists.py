"""The class's answers in each written column, kept so that a marker need not wait for them.

Reading the class takes seconds. While only markings arrive, just their students are read again.
"""

from collections.abc import Callable
from threading import Lock
from typing import NamedTuple

from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.workflow.marking_queue import ListedAnswer, answers_by_student, listed_answer

# Past this many students, it is quicker to read the class.
_MOST_READ_ONE_BY_ONE = 200


class AnswerList(NamedTuple):
    """A column's `answers` by student, in marking order, as of the first so many `markings`.

    `extent` tells how much else had been stored by then.
    """

    answers: dict[str, ListedAnswer]
    markings: int
    extent: tuple[object, ...]

    def student_with(self, handle: str) -> str:
        """Return whose answer has this handle, or nothing if it is not listed."""
        return next((who for who, answer in self.answers.items() if answer.handle == handle), "")


class AnswerLists:
    """One exam's lists. Each is brought up to date from the store when it is asked for."""

    def __init__(self, papers: Callable[[Store], list[Paper]]) -> None:
        self._papers = papers
        self._lock = Lock()
        self._lists: dict[str, AnswerList] = {}

    def of(self, store: Store, column: str) -> AnswerList:
        """Return a column's list as it now stands. Call it outside a transaction."""
        with self._lock, store.transaction(writes=False):
            extent, kept = _extent_of(store), self._lists.get(column)
            answers = self._updated(store, column, kept) if kept and kept.extent == extent else None
            if answers is None:
                marker = Marker(store, papers=self._papers(store))
                answers = answers_by_student(store, marker, column)
            self._lists[column] = AnswerList(answers, store.markings.count(), extent)
            return self._lists[column]

    def _updated(
        self, store: Store, column: str, kept: AnswerList
    ) -> dict[str, ListedAnswer] | None:
        """Return the answers with the latest markings, or None if the class must be read again."""
        students = {marking.student for marking in store.markings.all(after=kept.markings)}
        if len(students) > _MOST_READ_ONE_BY_ONE:
            return None
        answers = dict(kept.answers)
        for student in students:
            own = Marker(store, only=student, papers=self._papers(store))
            present = listed_answer(store, own, student, column) if own.marked_ids() else None
            if (present is not None) != (student in answers):
                return None
            if present:
                answers[student] = present
        return answers


def _extent_of(store: Store) -> tuple[object, ...]:
    """Return what changes with anything that bears on a list, other than a marking."""
    return (
        store.paper_count(),
        store.load_count(),
        store.sittings.save_count(),
        store.scans.extent(),
        len(store.corrections()),
    )
