"""The commands for changing marks after grading: `correct` and `history`."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograde.cli.console import PATH, emit, json_option, options, tell
from autograde.cli.remedies import for_terminal
from autograde.parallel import all_cores
from autograde.words import counted

if TYPE_CHECKING:
    from autograde.workflow.correct import Corrections
    from autograde.workflow.history import Corrected


def headline(entry: "Corrected") -> str:
    """Return a correction in one line: its number, its change, whom it affects, and why."""
    students = counted(entry.students, "student")
    undone = ", since undone" if entry.undone else ""
    return f"{entry.number}. {entry.change} ({students} affected{undone}). {entry.reason}".rstrip()


def _show(entry: "Corrected") -> None:
    click.echo(headline(entry))
    for title, changes in (("Keys", entry.keys), ("Marks", entry.marks)):
        if changes:
            click.echo(f"{title}, before -> after:")
        for student, rows in groupby(changes, key=lambda row: row.student):
            cells = [f"{row.column} {row.before} -> {row.after}" for row in rows]
            click.echo(f"  {student}: {'; '.join(cells)}")


@click.group()
def correct() -> None:
    """Change marks after grading. Each change is kept, and can be undone."""


def _correction(
    *own: Callable[[Any], Any],
) -> Callable[[Callable[..., "Corrected"]], click.Command]:
    """Return a decorator that turns a function into a subcommand of `correct`.

    The function is given the exam's `Corrections`, the `reason`, and the `own` parameters. The
    decorator adds the folder, `--reason`, `--dry-run` and `--json`, and prints the result.
    """

    def register(function: Callable[..., "Corrected"]) -> click.Command:
        @wraps(function)
        def run(folder: Path, dry_run: bool, as_json: bool, **given: Any) -> None:
            from autograde.workflow.correct import Corrections

            exam = Corrections(folder, dry_run=dry_run, jobs=all_cores(), reword=for_terminal)
            entry = function(exam, **given)
            tell(entry.notices)
            if as_json:
                emit(entry.as_json())
            else:
                _show(entry)
                click.echo("Nothing was changed." if dry_run else "grades.csv is up to date.")

        add_parameters = options(
            click.argument("folder", type=PATH, metavar="DIR"),
            *own,
            click.option("--reason", default="", help="Why; it is kept in the history."),
            click.option("--dry-run", is_flag=True, help="Show the changes, and make none."),
            json_option,
        )
        # Unknown options pass through, so that an answer or a mark can be negative.
        add_command = correct.command(context_settings={"ignore_unknown_options": True})
        return add_command(add_parameters(run))

    return register


_member_option = click.option(
    "--member", default="", metavar="NAME", help="Only this question of a pool."
)


@_correction(click.argument("student"), click.argument("column"), click.argument("points"))
def override(corrections: "Corrections", **given: Any) -> "Corrected":
    """Give one student POINTS for one COLUMN. Needs --reason."""
    return corrections.override(**given)


@_correction(
    click.argument("column"),
    click.argument("answer", default=""),
    click.option(
        "--mistake", default="", metavar="NAME", help="Accept what it gives on each tree."
    ),
    click.option("--student", metavar="ID", help="Only on this student's paper."),
    click.option("--everyone", is_flag=True, help="The same answer on every tree."),
    _member_option,
)
def accept(corrections: "Corrections", **given: Any) -> "Corrected":
    """Count another answer to COLUMN as right. Give an option or a statement by its text."""
    return corrections.accept(**given)


@_correction(click.argument("question"), click.argument("statement"), _member_option)
def flip(corrections: "Corrections", **given: Any) -> "Corrected":
    """Reverse the key of the true-or-false STATEMENT, given by its text."""
    return corrections.flip(**given)


@_correction(
    click.argument("column"),
    click.argument("number", type=int),
    click.argument("points"),
    click.option("--text", default="", help="New words for the criterion."),
    _member_option,
)
def criterion(corrections: "Corrections", **given: Any) -> "Corrected":
    """Make criterion NUMBER of a rubric earn POINTS, for everyone who meets it."""
    return corrections.criterion(**given)


@_correction(click.argument("column"))
def blanks(corrections: "Corrections", **given: Any) -> "Corrected":
    """Give 0 to the written answers in COLUMN that were left blank online."""
    return corrections.zero_blanks(**given)


@_correction(click.argument("column"))
def drop(corrections: "Corrections", **given: Any) -> "Corrected":
    """Take COLUMN, or all of q1.nodes or q1, out of the score and the maximum."""
    return corrections.reweight(points=0, **given)


@_correction(click.argument("column"), click.argument("points"))
def reweight(corrections: "Corrections", **given: Any) -> "Corrected":
    """Make COLUMN, or all of q1.nodes or q1, worth POINTS."""
    return corrections.reweight(**given)


@_correction(
    click.argument("rule", type=click.Choice(["prune", "keep"])),
    click.option(
        "--question", "questions", multiple=True, metavar="ID", help="Only this question."
    ),
)
def ties(corrections: "Corrections", **given: Any) -> "Corrected":
    """Mark the same trees under the other rule for ties."""
    return corrections.ties(**given)


@_correction(
    click.argument("student", required=False),
    click.option("--file", type=PATH, help="Instead, all that was loaded from this file."),
)
def withdraw(
    corrections: "Corrections", student: str | None, file: Path | None, reason: str
) -> "Corrected":
    """Set aside the answers that are stored for STUDENT."""
    if student is not None and file is None:
        return corrections.withdraw(student, reason=reason)
    if student is None and file is not None:
        return corrections.withdraw_file(file, reason=reason)
    raise click.UsageError("Give either STUDENT or --file.")


@_correction(click.argument("rule", type=click.Choice(["highest", "latest", "first"])))
def attempts(corrections: "Corrections", **given: Any) -> "Corrected":
    """Choose which attempt counts, in reports from a learning system."""
    return corrections.attempts(**given)


@_correction(
    click.option("--student", metavar="ID", help="Entries with this student."),
    click.option("--column", help="Entries with this column."),
    click.option("--file", metavar="NAME", help="Entries with this file."),
    click.option("--line", metavar="N", help="Entries with this line."),
)
def settle(corrections: "Corrections", **given: Any) -> "Corrected":
    """Take entries that you have looked at out of review.csv. No mark changes."""
    return corrections.settle(**given)


@_correction(click.argument("number", type=int, required=False))
def undo(corrections: "Corrections", **given: Any) -> "Corrected":
    """Undo correction NUMBER, or the latest."""
    return corrections.undo(**given)


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.argument("number", type=int, required=False)
@json_option
def history(folder: Path, number: int | None, as_json: bool) -> None:
    """List the corrections, or the marks that correction NUMBER changed."""
    from autograde.workflow.correct import Corrections

    corrections = Corrections(folder)
    entries = corrections.history(number)
    for entry in entries:
        if as_json:
            emit(entry.as_json())
        elif number is None:
            made = datetime.fromisoformat(entry.made)
            click.echo(f"{made:%Y-%m-%d %H:%M} UTC  {headline(entry)}")
        else:
            _show(entry)
    if not entries and not as_json:
        click.echo("No corrections have been made.")
    if number is None and not as_json and (note := corrections.page_marks_note()):
        click.echo(note)
