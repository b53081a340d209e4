"""What one student handed in, from files, the web and scans together."""

from dataclasses import dataclass

from autograde.exam import sittings
from autograde.exam.markings import SeenAnswer, text_digest
from autograde.exam.records import Response
from autograde.responses.counted_answers import CountedAnswers, question_of
from autograde.responses.scan_stack import Stack


@dataclass(frozen=True)
class Script:
    """A student's `rows`, the `answers` in them that count, and the `main` paper that they sat."""

    student: str
    rows: list[Response]
    answers: CountedAnswers
    main: int
    stack: Stack

    @property
    def is_all_online(self) -> bool:
        """Whether all was typed by the student, so that nothing can be waiting on a sheet."""
        is_online = [row.is_drawn or row.source == sittings.SOURCE for row in self.rows]
        return bool(is_online) and all(is_online)

    def paper_of(self, question: str) -> int:
        """Return the paper that a question is marked on. With no answer, it is the main one."""
        return self.answers.papers.get(question, self.main)

    def text(self, column: str) -> str:
        row = self.answers.rows.get(column)
        return row.cells[column] if row else ""

    def seen(self, column: str) -> SeenAnswer:
        """Return what a person who marked this column now would be marking."""
        scans = tuple(page.number for page in self.stack.pages_of(self.student, column))
        return SeenAnswer(self.paper_of(question_of(column)), text_digest(self.text(column)), scans)
