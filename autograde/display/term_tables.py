"""A term as tables. Marks are rounded only here."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction

from autograde.analysis.term.mistakes import TRENDS
from autograde.analysis.term.results import Term, TermMark, TermStudent
from autograde.exam.marks import mark_text
from autograde.tables.results_table import Cell
from autograde.tree.numbers import Number
from autograde.words import listed

# A spreadsheet's cell holds 32,767 characters.
_MOST_IDS_IN_A_CELL = 200


def marks_table(term: Term, out_of: Number = 100) -> list[list[Cell]]:
    """Return a row for each student, with their mark in each exam and a total that is `out_of`."""
    header: list[Cell] = ["student", "name"]
    for exam in term.exams:
        most = f"out of {mark_text(exam.max)}" if exam.state == "counts" else exam.state
        header.append(f"{exam.label} ({most})")
    header += [f"{group} (%)" for group in term.groups]
    header += ["total", "absent", "no paper", "dropped", "provisional"]
    return [header, *(_marks_row(term, each, out_of) for each in term.students.values())]


def _marks_row(term: Term, student: TermStudent, out_of: Number) -> list[Cell]:
    def exams_where(holds: Callable[[TermMark], bool]) -> str:
        return "; ".join(exam.label for exam in term.exams if holds(student.marks[exam.name]))

    total = None if student.total is None else student.total * Fraction(out_of, 100)
    return [
        student.student,
        student.name,
        *(_number(mark.score) for mark in student.marks.values()),
        *map(_number, student.groups.values()),
        _number(total),
        exams_where(lambda mark: mark.status == "absent"),
        exams_where(lambda mark: mark.status == "no paper"),
        exams_where(lambda mark: mark.is_dropped),
        "; ".join(doubts_in_words(term, student)),
    ]


def doubts_in_words(term: Term, student: TermStudent) -> Iterator[str]:
    """Yield each reason for which a total is not final, with the exams that it holds of."""
    for doubt in student.doubts:
        labels = [exam.label for exam in term.exams if doubt in student.marks[exam.name].doubts]
        yield f"{doubt}: {listed(labels)}" if labels else doubt


def class_mistakes_table(term: Term) -> list[list[Cell]]:
    """Return a row for each mistake: how many made it in each exam, and what became of it."""
    header: list[Cell] = ["mistake", "title"]
    for exam in term.exams:
        header += [f"{exam.label}: made", f"{exam.label}: tested"]
    rows = [[*header, *TRENDS, "persists in"]]
    for mistake in term.mistakes:
        counts = [n for pair in zip(mistake.made, mistake.tested, strict=True) for n in pair]
        counts += [len(mistake.students[trend]) for trend in TRENDS]
        who = listed(mistake.students["persists"], most=_MOST_IDS_IN_A_CELL)
        rows.append([mistake.name, mistake.title, *map(Decimal, counts), who])
    return rows


def student_mistakes_table(term: Term) -> list[list[Cell]]:
    """Return a row for each mistake of each student, with what every exam shows of it."""
    titles = {mistake.name: mistake.title for mistake in term.mistakes}
    labels = [exam.label for exam in term.exams]
    rows: list[list[Cell]] = [["student", "name", "mistake", "title", "trend", *labels]]
    for student in term.students.values():
        for name, trend, signs in student.mistakes:
            rows.append([student.student, student.name, name, titles[name], trend, *signs])
    return rows


def _number(number: Number | None) -> Cell:
    return "" if number is None else Decimal(mark_text(number))
