"""The spreadsheets of an exam folder, and the JSON form of its questions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autograde.display.figure_text import describe
from autograde.exam.marks import StudentMarks, mark_text
from autograde.exam.records import Paper
from autograde.question.model import Key, Posed, Question
from autograde.question.scoring_note import scoring_note
from autograde.responses.collation import Finding
from autograde.tables.blank_workbook import write_blank_workbook
from autograde.tables.csv_output import csv_rows, write_csv
from autograde.tree.figure import Figure

WHO = ("student", "name", "paper")
JSON_VERSION = 1


def _who(paper: Paper) -> list[str]:
    return [paper.student, paper.name, paper.code]


def key_cells(posed: Posed, key: Key) -> dict[str, str]:
    return {f"{posed.id}.{part}": accepted[0] for part, accepted in key.accepted.items()}


def write_blank_tables(stem: Path, columns: Sequence[str], papers: Sequence[Paper]) -> None:
    """`stem` with `.csv` and with `.xlsx`: a row for each paper, to be filled in."""
    header, blanks = [*WHO, *columns], [""] * len(columns)
    write_csv(stem.with_suffix(".csv"), [header, *([*_who(paper), *blanks] for paper in papers)])
    write_blank_workbook(stem.with_suffix(".xlsx"), header, map(_who, papers))


def write_key_table(
    path: Path, columns: Sequence[str], keys: Iterable[tuple[Paper, list[tuple[Posed, Key]]]]
) -> None:
    with csv_rows(path) as write:
        write([*WHO, *columns])
        for paper, questions in keys:
            cells = {c: text for question in questions for c, text in key_cells(*question).items()}
            write([*_who(paper), *(cells.get(column, "") for column in columns)])


@contextmanager
def grades_table(
    path: Path, columns: Sequence[str], *, any_awaiting: bool = False
) -> Iterator[Callable[[StudentMarks | Paper], None]]:
    """Gives a function that adds a student's marks, or an empty row for one with no answers.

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
                return
            parts = entry.parts
            named = {
                f"{column.partition('.')[0]}: {mistake}": None
                for column, part in parts.items()
                for mistake in part.mistakes
            }
            totals = [mark_text(entry.score), mark_text(entry.max)]
            waiting = entry.awaiting
            scores = [
                mark_text(parts[c].score) if c in parts and c not in waiting else ""
                for c in columns
            ]
            row = [entry.student, entry.name, entry.paper, *totals, *scores, "; ".join(named)]
            write([*row, " ".join(waiting)] if any_awaiting else row)

        yield add


def write_review(path: Path, findings: Iterable[Finding]) -> None:
    write_csv(path, [Finding._fields, *findings])


def _figure_json(figure: Figure) -> dict[str, Any]:
    labels = figure.shape.ids
    return {
        "children": {labels[n]: [labels[c] for c in cs] for n, cs in enumerate(figure.children)},
        "odds": {n: odds for n, odds in zip(labels, figure.odds, strict=False) if odds},
        "leaves": figure.leaves,
        "shaded": [labels[leaf] for leaf in figure.shaded],
        "estimates": {n: text for n, text in zip(labels, figure.estimates, strict=False) if text},
        "positions": dict(zip(labels, figure.states, strict=False)),
    }


def posed_json(posed: Posed) -> dict[str, Any]:
    """What a student is shown. It is given no key."""
    return {
        "question": posed.id,
        "kind": posed.kind,
        "title": posed.title,
        "text": list(posed.texts),
        "players": list(posed.figure.players),
        "figure": _figure_json(posed.figure),
        "description": describe(posed.figure),
        "points": {item.name: item.points for item in posed.items},
        "items": [
            {
                "name": item.name,
                "label": item.label,
                "field": item.field.tag,
                "columns": [f"{posed.id}.{part}" for part in item.parts],
                "options": item.options,
                "note": scoring_note(item),
            }
            for item in posed.items
        ],
    }


def question_json(paper: Paper, question: Question) -> dict[str, Any]:
    """One line of `export --format json`."""
    tree, posed, key, explanation = question
    return {
        "version": JSON_VERSION,
        "student": paper.student,
        "name": paper.name,
        "paper": paper.code,
        **posed_json(posed),
        "tree": tree,
        "solution": explanation.notes,
        "answers": key_cells(posed, key),
        "accepted": {f"{posed.id}.{part}": list(texts) for part, texts in key.accepted.items()},
    }
