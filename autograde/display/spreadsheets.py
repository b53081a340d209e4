"""The spreadsheets of an exam folder: blank answers, the key, the marks and the review."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from autograde.exam.marks import StudentMarks, mark_text
from autograde.exam.records import Paper
from autograde.question.model import Key, Posed
from autograde.responses.collation import Finding
from autograde.tables.blank_workbook import write_blank_workbook
from autograde.tables.csv_output import csv_rows, write_csv

# The first columns of each table, which say whose row it is.
WHO = ("student", "name", "paper")


def _who(paper: Paper) -> list[str]:
    return [paper.student, paper.name, paper.code]


def key_cells(posed: Posed, key: Key) -> dict[str, str]:
    """Return the first accepted answer to each part of a question, by its column."""
    return {f"{posed.id}.{part}": accepted[0] for part, accepted in key.accepted.items()}


def write_blank_tables(stem: Path, columns: Sequence[str], papers: Sequence[Paper]) -> None:
    """Write a table with a row to fill in for each paper, as `stem` with `.csv` and `.xlsx`."""
    header, blanks = [*WHO, *columns], [""] * len(columns)
    write_csv(stem.with_suffix(".csv"), [header, *([*_who(paper), *blanks] for paper in papers)])
    write_blank_workbook(stem.with_suffix(".xlsx"), header, map(_who, papers))


def write_key_rows(path: Path, columns: Sequence[str], rows: Iterable[list[str]]) -> None:
    """Write the table of right answers from rows that `key_row` has made."""
    write_csv(path, chain([[*WHO, *columns]], rows))


def key_row(columns: Sequence[str], paper: Paper, questions: list[tuple[Posed, Key]]) -> list[str]:
    """Return a paper's row in the table of right answers."""
    cells: dict[str, str] = {}
    for posed, key in questions:
        cells |= key_cells(posed, key)
    return [*_who(paper), *(cells.get(column, "") for column in columns)]


@contextmanager
def grades_table(
    path: Path, columns: Sequence[str], *, any_awaiting: bool = False
) -> Iterator[Callable[[StudentMarks | Paper], None]]:
    """Open the table of marks, and give a function that adds a row to it.

    The function takes a student's marks, or the paper of a student with no answers.
    With `any_awaiting`, a last column names the parts that wait, whose cells are empty.
    """
    with csv_rows(path) as write:
        header = [*WHO, "score", "max", *columns, "mistakes"]
        if any_awaiting:
            header.append("awaiting marking")
        write(header)

        def add(entry: StudentMarks | Paper) -> None:
            if isinstance(entry, Paper):
                write([*_who(entry), *[""] * (len(header) - len(WHO))])
            elif any_awaiting:
                write([*_marks_row(entry, columns), " ".join(entry.awaiting)])
            else:
                write(_marks_row(entry, columns))

        yield add


def _marks_row(marks: StudentMarks, columns: Sequence[str]) -> list[str]:
    parts, awaiting = marks.parts, marks.awaiting
    scores = [
        mark_text(parts[column].score) if column in parts and column not in awaiting else ""
        for column in columns
    ]
    mistakes = []
    for column, part in parts.items():
        for mistake in part.mistakes:
            question, _, _ = column.partition(".")
            mistakes.append(f"{question}: {mistake}")
    totals = [mark_text(marks.score), mark_text(marks.max)]
    each_mistake_once = "; ".join(dict.fromkeys(mistakes))
    return [marks.student, marks.name, marks.paper, *totals, *scores, each_mistake_once]


def write_review(path: Path, findings: Iterable[Finding]) -> None:
    """Write the table of findings that a person should look at."""
    write_csv(path, [Finding._fields, *findings])
