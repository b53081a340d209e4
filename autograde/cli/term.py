"""The `term` command: one total for each student over several exams."""

from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

import click

from autograde.cli.console import PATH, emit, json_option, progress_bar, tell
from autograde.tree.numbers import rounded
from autograde.words import counted, listed

if TYPE_CHECKING:
    from autograde.analysis.term.results import Term

_MOST_MISTAKES_SHOWN = 5


def _pairs(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    """Read options of the form NAME=VALUE. Only `--drop` may leave out the name."""
    pairs: dict[str, str] = {}
    for text in texts:
        parts = text.partition("=") if param.name == "groups" else text.rpartition("=")
        name, _, value = (part.strip() for part in parts)
        if not value or not (name or param.name == "drops"):
            raise click.BadParameter(f"write {text!r} as {param.metavar}.")
        if name in pairs:
            raise click.BadParameter(f"{name or 'it'} is given twice.")
        pairs[name] = value
    return pairs


def _weighting(
    weights: dict[str, str], groups: dict[str, str], drops: dict[str, str]
) -> dict[str, Any]:
    """Return the job's arguments for these options. A group's name stands above an exam's."""
    from autograde.analysis.term.weights import ExamGroup

    if not all(text.isdecimal() and len(text) <= 3 for text in drops.values()):
        raise click.BadParameter("give a whole number from 0 to 999.", param_hint="'--drop'")
    counts = {name: int(text) for name, text in drops.items()}
    if unknown := sorted(counts.keys() - {"", *groups}):
        raise click.BadParameter(f"no --group is called {unknown[0]}.", param_hint="'--drop'")
    return {
        "weights": {name: weight for name, weight in weights.items() if name not in groups},
        "groups": [
            ExamGroup(
                name,
                [exam.strip() for exam in exams.split(",")],
                weights.get(name, ""),
                counts.get(name, 0),
            )
            for name, exams in groups.items()
        ],
        "drop": counts.get(""),
    }


@click.command()
@click.argument("folders", type=PATH, metavar="DIR...", nargs=-1, required=True)
@click.option("--out", type=PATH, help="The gradebook to write: a .csv or .xlsx file.")
@click.option(
    "--weight",
    "weights",
    multiple=True,
    callback=_pairs,
    metavar="NAME=WEIGHT",
    help="The weight of an exam or a group, as 30% or 2. [default: equal]",
)
@click.option(
    "--group",
    "groups",
    multiple=True,
    callback=_pairs,
    metavar="NAME=EXAM,...",
    help="Exams that share a weight, by folder or by a pattern such as quiz*.",
)
@click.option(
    "--drop",
    "drops",
    multiple=True,
    callback=_pairs,
    metavar="[GROUP=]N",
    help="Drop each student's lowest N marks.",
)
@click.option(
    "--no-paper",
    type=click.Choice(["skip", "zero"]),
    help="How an exam counts for a student who had no paper in it. [default: skip]",
)
@click.option("--mistakes", type=PATH, help="Write the class's mistakes, exam by exam.")
@click.option("--student-mistakes", type=PATH, help="Write each student's mistakes.")
@click.option("--out-of", metavar="POINTS", help="Scale the totals to this. [default: 100]")
@click.option(
    "--format",
    type=click.Choice(["canvas", "moodle", "blackboard", "brightspace"]),
    help="Write the totals for this system to import.",
)
@click.option("--column", metavar="TITLE", help="With --format: its column. [default: Term total]")
@click.option("--roster", type=PATH, help="With --format: the system's own download.")
@click.option("--key", metavar="COLUMN[=HEADER]", help="With --format: the column to match by.")
@json_option
def term(folders: tuple[Path, ...], no_paper: str | None, as_json: bool, **given: Any) -> None:
    """Give each student one total over several exams, or over a course's.

    Name the exams in the order in which they were sat. They are only read.
    """
    from autograde.course.term import term

    given |= _weighting(given.pop("weights"), given.pop("groups"), given.pop("drops"))
    is_zero = None if no_paper is None else no_paper == "zero"
    with progress_bar() as progress:
        result = term(folders, no_paper_is_zero=is_zero, progress=progress, **given)
    tell(result.notices)
    if as_json:
        for student in result.students.values():
            emit(student.as_json())
        return
    _summarise(result)
    files = [given[name] for name in ("out", "mistakes", "student_mistakes") if given[name]]
    click.echo(f"Wrote {listed(files)}." if files else "Nothing was written. Give --out FILE.")


def _summarise(term: "Term") -> None:
    shares = [f"{exam.name} {rounded(100 * exam.share)}%" for exam in term.exams]
    click.echo(f"Weights: {', '.join(shares)}.")
    if totals := [each.total for each in term.students.values() if each.total is not None]:
        click.echo(
            f"Totals of {counted(len(totals), 'student')}: median {rounded(median(totals))}%, "
            f"lowest {rounded(min(totals))}%, highest {rounded(max(totals))}%."
        )
    if unsure := [each.student for each in term.students.values() if each.doubts]:
        click.echo(f"Provisional: {listed(unsure, most=5)}.")
    persisting = [
        f"{mistake.name} ({len(mistake.students['persists']):,})"
        for mistake in term.mistakes[:_MOST_MISTAKES_SHOWN]
        if mistake.students["persists"]
    ]
    if persisting:
        click.echo(f"Mistakes that persist, by students: {', '.join(persisting)}.")
