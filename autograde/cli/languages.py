"""The command that starts a translation."""

from pathlib import Path

import click


@click.command()
@click.argument("code")
@click.option(
    "--out",
    type=click.Path(file_okay=False, exists=True, path_type=Path),
    default=".",
    help="The folder of your blueprint.",
)
def language(code: str, out: Path) -> None:
    """Write CODE.po, which lists all that students read, for you to translate."""
    from autograde.workflow.language import write_catalogue

    path = write_catalogue(code, out)
    click.echo(f'Wrote {path}. Fill in each msgstr, then set language = "{code}" in a blueprint')
    click.echo("in that folder.")
