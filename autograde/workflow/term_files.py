"""Writing a term's files: its gradebook, and its tables of mistakes."""

from pathlib import Path
from typing import NamedTuple

from autograde.analysis.term.results import Term
from autograde.display.term_tables import class_mistakes_table, marks_table, student_mistakes_table
from autograde.errors import ExamError
from autograde.exam.folder import refuse_own_file
from autograde.exam.reading import read_store
from autograde.remedies import Message, Remedy
from autograde.tables.results_table import check_table_name, write_table
from autograde.tables.roster import Student
from autograde.tree.numbers import Number
from autograde.words import counted, listed
from autograde.workflow.answer_files import source_of
from autograde.workflow.gradebook import GradebookColumn, check_system, read_maximum, write_column

TOTAL_TITLE = "Term total"


class TermFiles(NamedTuple):
    """The files that are wanted. With a `format`, `out` is for that learning system.

    `column`, `roster`, `key` and `out_of` are as for `write_gradebook`.
    """

    out: Path | None = None
    mistakes: Path | None = None
    student_mistakes: Path | None = None
    format: str | None = None
    column: str | None = None
    roster: Path | None = None
    key: str | None = None
    out_of: object = None

    def check(self, exam_folders: list[Path]) -> None:
        """Refuse what is wrong with them, before any exam is marked or anything is written."""
        paths = [path for path in (self.out, self.mistakes, self.student_mistakes) if path]
        for path in paths:
            check_table_name(path)
            refuse_own_file(path)
            if not path.parent.is_dir():
                raise ExamError(f"there is no folder {path.parent}. Make it, or choose another.")
        places = [path.resolve() for path in (*paths, self.roster) if path]
        if len(set(places)) < len(places):
            raise ExamError("one file is named for two purposes. Give each its own name.")
        for folder in exam_folders:
            _refuse_answer_files(paths, folder)
        if self.out_of is not None:
            read_maximum(self.out_of)
        if self.format is not None:
            check_system(self.format)
            if self.out is None or self.out.suffix.lower() != ".csv":
                raise ExamError(
                    f"{self.format.title()} imports CSV. Name a file that ends in .csv."
                )
        elif self.column or self.roster or self.key:
            raise ExamError(
                "a column's title, a roster and a key are for a learning system. Choose its "
                "format, or leave them out."
            )

    def write(self, term: Term) -> list[str]:
        """Write them, and return notices."""
        notices = []
        if self.out and self.format:
            notices = self._write_for_system(term, self.out, self.format)
        elif self.out:
            most = 100 if self.out_of is None else read_maximum(self.out_of)
            write_table(self.out, marks_table(term, most))
        if self.mistakes:
            write_table(self.mistakes, class_mistakes_table(term))
        if self.student_mistakes:
            write_table(self.student_mistakes, student_mistakes_table(term))
        return notices

    def _write_for_system(self, term: Term, out: Path, format: str) -> list[str]:
        """Write only the totals, since a system would add each exam's column to its own total."""
        everyone = term.students.values()
        totals: dict[str, Number] = {e.student: e.total for e in everyone if e.total is not None}
        if not totals:
            raise ExamError("no exam counts yet, so there are no totals for a gradebook.")
        students = [
            Student(each.student, each.name, each.identifiers or _ids_alone(each.student))
            for each in everyone
            if each.student in totals
        ]
        title = " ".join((self.column or TOTAL_TITLE).split())
        marks = GradebookColumn(title, students, totals, 100)
        _, notices = write_column(
            out, format, marks, roster=self.roster, key=self.key, out_of=self.out_of
        )
        if without := [each.student for each in everyone if each.total is None]:
            notices.append(f"Left out, since no exam counts for them: {listed(without, most=5)}.")
        if unsure := sum(bool(each.doubts) for each in everyone if each.student in totals):
            provisional = counted(unsure, "total is", "totals are")
            notices.append(f"{provisional} provisional, which this file cannot show.")
        return notices


def _ids_alone(student: str) -> dict[str, str]:
    """Return the identifiers of a student whom no roster lists."""
    return {"email": student} if "@" in student else {}


def _refuse_answer_files(paths: list[Path], folder: Path) -> None:
    if existing := [path for path in paths if path.exists()]:
        with read_store(folder) as store:
            sources = {source.name for source in store.sources()}
            for path in existing:
                if source_of(path, store) in sources:
                    raise ExamError(Message(f"{path} holds answers. ", Remedy.OTHER_OUT))
