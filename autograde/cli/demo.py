"""The `demo` command."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import click

from autograde.cli.console import PATH, emit, json_option
from autograde.cli.corrections import headline
from autograde.cli.exams import list_files
from autograde.cli.marks import summarise
from autograde.cli.remedies import for_terminal


@click.command()
@click.option("--out", type=PATH, help="A new folder for it. [default: demo-exam]")
@json_option
def demo(out: Path | None, as_json: bool) -> None:
    """Build an example exam, grade a simulated class, and leave a course to explore."""
    from autograde.demo.tour import run_demo

    result = run_demo(out, reword=for_terminal)
    if as_json:
        files = [str(path) for path in result.files]
        emit(
            {
                "folder": str(result.folder),
                "simulated": True,
                "files": files,
                "course": str(result.course),
            }
        )
        return
    click.echo(f"Built an example exam in {result.folder} and graded a simulated class.")
    click.echo("Every student and every answer in it is made up.\n")
    summarise(result.graded)
    click.echo("\nCorrections (see `autograde history`):")
    for entry in result.corrections:
        click.echo(f"  {headline(entry)}")
    click.echo("\nOpen these:")
    list_files(result.files)
    click.echo("\nThen explore a whole course in the browser:")
    click.echo(f"  {shlex.join([_own_command(), 'studio', str(result.course)])}")


def _own_command() -> str:
    """Return what starts this program, which `make demo` has not put on the PATH."""
    is_by_path = Path(sys.argv[0]).stem == "autograde" and not shutil.which("autograde")
    return os.path.relpath(sys.argv[0]) if is_by_path else "autograde"
