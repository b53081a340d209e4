"""Which row gives the answer in each column, once a student's rows are in order."""

from collections.abc import Iterable
from typing import NamedTuple

from autograde.exam.records import Response


class CountedAnswers(NamedTuple):
    """The row that counts for each answered column, and the paper for each answered question."""

    rows: dict[str, Response]
    papers: dict[str, int]

    @property
    def texts(self) -> dict[str, str]:
        """The answer in each answered column."""
        return {column: row.cells[column] for column, row in self.rows.items()}


def question_of(column: str) -> str:
    """Return the id of a column's question: `q1` for `q1.N2`."""
    question, _, _ = column.partition(".")
    return question


def questions_of(columns: Iterable[str]) -> set[str]:
    """Return the ids of the questions that these columns belong to."""
    return {question_of(column) for column in columns}


def counting(rows: list[Response]) -> CountedAnswers:
    """Return the answers that count among one student's rows, which are given earliest first.

    An empty cell clears an answer from the same file only: two people may each mark some
    questions in a copy of the table. Answers to different papers are never mixed in a question.
    A question from a learning system replaces an earlier one whole, unless it is blank and that
    one was typed in.
    """
    counted: dict[str, Response] = {}
    papers: dict[str, int] = {}
    for row in rows:
        assert row.paper is not None
        answered = questions_of(column for column, text in row.cells.items() if text)
        if row.is_drawn:
            typed = questions_of(column for column, old in counted.items() if not old.is_drawn)
            answered |= questions_of(row.cells) - typed
        for question in answered:
            if row.is_drawn or papers.get(question, row.paper) != row.paper:
                counted = {
                    column: old
                    for column, old in counted.items()
                    if question_of(column) != question
                }
            papers[question] = row.paper
        for column, text in row.cells.items():
            if text:
                counted[column] = row
            elif column in counted and counted[column].source == row.source:
                del counted[column]
    return CountedAnswers(counted, papers)
