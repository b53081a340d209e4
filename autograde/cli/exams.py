"""The commands that make an exam's papers: `init`, `build`, `add` and `print`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograde.cli import console
from autograde.cli.console import (
    PATH,
    emit,
    jobs_option,
    json_option,
    print_options,
    progress_bar,
    table_options,
    take_print_options,
    tell,
)
from autograde.words import counted

if TYPE_CHECKING:
    from autograde.workflow.issued import Issued

_PURPOSES = {
    "exam.db": "every paper and answer; keep it safe and private",
    "worksheets.pdf": "all the papers, to print",
    "worksheets": "a PDF for each student",
    "key.pdf": "the same papers with their solutions",
    "key.csv": "the right answers",
    "answers.csv": "to fill in with the students' answers",
    "answers.xlsx": "the same, safe to open in a spreadsheet",
    "simulated-answers.csv": "the made-up answers",
    "grades.csv": "the marks",
    "review.csv": "what needs a person",
    "report.html": "how the class did",
    "feedback": "a PDF for each student that explains their marks",
}


_spares_option = click.option(
    "--spares", type=click.IntRange(0), default=0, help="Extra papers that anyone may sit."
)
_cover_options = console.options(
    click.option("--title", help="A title for just these papers, such as a make-up's."),
    click.option("--date", help="Their own date."),
    click.option("--time-allowed", metavar="TIME", help="Their own time; a number is minutes."),
)


def list_files(paths: list[Path]) -> None:
    """Print each file, with what it is for."""
    width = max((len(str(path)) for path in paths), default=0)
    for path in paths:
        click.echo(f"  {path!s:{width}}  {_PURPOSES.get(path.name, '')}".rstrip())


def _report(issued: "Issued", outcome: str, as_json: bool) -> None:
    tell(issued.notices, "Warning")
    if as_json:
        files = [str(path) for path in issued.files]
        papers = len(issued.papers)
        emit({"folder": str(issued.folder), "papers": papers, "seed": issued.seed, "files": files})
    else:
        click.echo(outcome)
        list_files(issued.files)


@click.command()
@click.option(
    "--preset", default="midterm", show_default=True, help="Which blueprint to start from."
)
@click.argument("file", type=PATH, default="exam.toml")
@json_option
def init(preset: str, file: Path, as_json: bool) -> None:
    """Write a commented blueprint to start from (to exam.toml, unless FILE is given)."""
    from autograde.workflow.init import copy_preset

    copy_preset(preset, file)
    if as_json:
        emit({"file": str(file), "preset": preset})
    else:
        click.echo(f"Wrote {file}. Edit it, then run:")
        click.echo(f"  autograde build {file} --roster roster.csv --out {file.stem}")


@click.command()
@click.argument("blueprint", type=PATH)
@click.option("--roster", type=PATH, help="The class list: CSV, TSV, xlsx, xls, ods, HTML or JSON.")
@click.option("--papers", type=click.IntRange(1), help="Make this many numbered papers instead.")
@click.option("--out", type=PATH, required=True, help="A new folder for the exam.")
@click.option("--seed", help="The same seed gives the same papers. [default: random]")
@_spares_option
@table_options
@print_options
@jobs_option
@json_option
def build(blueprint: Path, out: Path, as_json: bool, **given: Any) -> None:
    """Issue an exam: a different worksheet for each student, with its key."""
    from autograde.workflow.build import build

    if (given["roster"] is None) == (given["papers"] is None):
        raise click.UsageError("Give either --roster or --papers.")
    options = take_print_options(given)
    with progress_bar() as progress:
        issued = build(blueprint, out, options=options, progress=progress, **given)
    outcome = f"Issued {counted(len(issued.papers), 'paper')} with the seed {issued.seed}."
    _report(issued, outcome, as_json)


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--student", metavar="ID", help="The id of one late student.")
@click.option("--name", default="", help="That student's name.")
@click.option("--roster", type=PATH, help="A newer class list; those who have a paper keep it.")
@_spares_option
@_cover_options
@table_options
@print_options
@jobs_option
@json_option
def add(folder: Path, student: str | None, name: str, as_json: bool, **given: Any) -> None:
    """Add late students or spare papers. Nobody else's paper changes."""
    from autograde.tables.roster import Student
    from autograde.workflow.add import add_papers

    if student is None and not (given["roster"] or given["spares"]):
        raise click.UsageError("Give --student, --roster or --spares.")
    students = [] if student is None else [Student(student.strip(), " ".join(name.split()))]
    options = take_print_options(given)
    with progress_bar() as progress:
        issued = add_papers(folder, students=students, options=options, progress=progress, **given)
    _report(issued, f"Added {counted(len(issued.papers), 'paper')}.", as_json)


@click.command("print")
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--student", "students", multiple=True, metavar="ID", help="Only the paper that they sat."
)
@click.option("--key", is_flag=True, help="Print the solutions instead.")
@click.option("--out", type=PATH, help="The PDF to write, or the folder with --per-student.")
@click.option(
    "--map", "map_file", type=PATH, help="Also write where each handwritten number goes, as JSON."
)
@_cover_options
@print_options
@jobs_option
@json_option
def print_(folder: Path, as_json: bool, **given: Any) -> None:
    """Print issued papers again, such as one in large print."""
    from autograde.workflow.reprint import reprint

    options = take_print_options(given)
    with progress_bar() as progress:
        issued = reprint(folder, options=options, progress=progress, **given)
    _report(issued, f"Printed {counted(len(issued.papers), 'paper')}.", as_json)
