"""The commands that write for other systems: `export`, `templates` and `gradebook`."""

from pathlib import Path
from typing import Any

import click

from autograde.cli.console import PATH, emit, jobs_option, json_option, progress_bar, tell
from autograde.words import counted


@click.command()
@click.argument("source")
@click.option(
    "--format",
    required=True,
    metavar="NAME",
    help="moodle, gift, canvas, qti21, prairielearn, latex, html, pdf, json, "
    "or a format that another package adds.",
)
@click.option("--out", type=PATH, required=True, help="The file, or for prairielearn a new folder.")
@click.option(
    "--variants",
    type=click.IntRange(1),
    help="Of each question. [default: 10, or an exam's papers]",
)
@click.option("--seed", help="The same seed gives the same variants. [default: random]")
@click.option("--templates", type=PATH, help="A folder of templates to use in place of ours.")
@click.option("--keep", type=PATH, help="Keep the variants as this exam folder, for `grade`.")
@jobs_option
@json_option
def export(source: str, out: Path, as_json: bool, **given: Any) -> None:
    """Export questions for a learning system, a paper of your own, or practice.

    SOURCE is an exam folder, a blueprint, or the name of a bank, a preset or a recipe.
    """
    from autograde.workflow.export import export

    notices: list[str] = []
    with progress_bar() as progress:
        count, seed = export(source, out, notify=notices.extend, progress=progress, **given)
    tell(notices)
    if as_json:
        emit({"file": str(out), "questions": count, "seed": seed, "notices": notices})
    else:
        click.echo(f"Wrote {counted(count, 'question')} to {out}, from the seed {seed}.")


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@json_option
def templates(folder: Path, as_json: bool) -> None:
    """Copy the export templates into a new folder, to edit and give to `export --templates`."""
    from autograde.workflow.export import copy_templates

    names = copy_templates(folder)
    if as_json:
        emit({"folder": str(folder), "files": names})
    else:
        click.echo(
            f"Copied {counted(len(names), 'template')} to {folder}. Keep only those you change."
        )


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--format", required=True, type=click.Choice(["canvas", "moodle", "blackboard", "brightspace"])
)
@click.option("--out", type=PATH, help="The file to write. [default: DIR/gradebook-FORMAT.csv]")
@click.option(
    "--column", metavar="TITLE", help="The gradebook's column. [default: the exam's title]"
)
@click.option(
    "--roster", type=PATH, help="The system's own download, for ids and the column's header."
)
@click.option(
    "--key",
    metavar="COLUMN[=HEADER]",
    help="The roster's column to match by, and what it is there.",
)
@click.option("--out-of", metavar="POINTS", help="Scale the marks to this maximum.")
@json_option
def gradebook(folder: Path, as_json: bool, **given: Any) -> None:
    """Write the marks as a file that a learning system's gradebook imports."""
    from autograde.workflow.gradebook import write_gradebook

    path, count, notices = write_gradebook(folder, **given)
    tell(notices)
    if as_json:
        emit({"file": str(path), "students": count, "notices": notices})
    else:
        click.echo(f"Wrote the marks of {counted(count, 'student')} to {path}.")
