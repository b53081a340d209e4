"""The `backup` command."""

from pathlib import Path

import click

from autograde.cli.console import PATH, emit, json_option


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--out", type=PATH, required=True, help="A new folder for the copy.")
@json_option
def backup(folder: Path, out: Path, as_json: bool) -> None:
    """Copy an exam or a whole course, even while it is being served."""
    from autograde.course.backup import backup

    copy = backup(folder, out)
    if as_json:
        emit({"file": str(copy)})
    else:
        click.echo(f"Wrote {copy}.")
