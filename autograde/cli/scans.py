"""The commands for scanned worksheets: `scan` and `assign`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograde.cli.console import PATH, emit, jobs_option, json_option, progress_bar, tell
from autograde.words import counted, listed

if TYPE_CHECKING:
    from autograde.workflow.scan import Scanned

_MOST_PROBLEMS_SHOWN = 40
# Reading a page is slow, so even a few deserve a progress bar.
_PAGES_WITHOUT_PROGRESS = 20


def _tell_problems(scanned: "Scanned") -> None:
    from autograde.workflow.scan_words import problems_of

    problems = problems_of(scanned)
    tell(problems[:_MOST_PROBLEMS_SHOWN])
    if len(problems) > _MOST_PROBLEMS_SHOWN:
        tell([f"and {len(problems) - _MOST_PROBLEMS_SHOWN:,} more; --json lists every page."])
    if scanned.absent:
        tell([f"no pages yet from {listed(scanned.absent, most=10)}."])
    tell(scanned.notices, "Warning")
    tell(scanned.refused, "Error")


def _summarise(scanned: "Scanned", folder: Path) -> None:
    from autograde.workflow.scan_words import handwriting_tally, tally

    click.echo(tally(scanned))
    where = f"`autograde serve {folder}`, and open /instructor/scans."
    if boxes := handwriting_tally(scanned):
        click.echo(f"{boxes} Run {where}" if scanned.to_check else boxes)
    if unread := scanned.to_type - scanned.to_check:
        click.echo(f"{counted(unread, 'answer')} to type in: run {where}")
    click.echo(f"`autograde grade {folder}` gives the marks.")


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.argument("files", type=PATH, nargs=-1, required=True)
@jobs_option
@json_option
def scan(folder: Path, files: tuple[Path, ...], jobs: int, as_json: bool) -> None:
    """Read filled-in worksheets from PDFs and pictures, or folders or zips of them.

    A picture may be a TIFF, PNG, JPEG, HEIC or WebP file.
    """
    from autograde.workflow.scan import scan_files

    with progress_bar(least=_PAGES_WITHOUT_PROGRESS) as progress:
        scanned = scan_files(folder, files, jobs=jobs, progress=progress)
    _tell_problems(scanned)
    if as_json:
        for page in scanned.pages:
            emit(page._asdict())
    else:
        _summarise(scanned, folder)
    if scanned.refused:
        sys.exit(1)


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.argument("number", type=int, metavar="SCAN")
@click.option("--student", metavar="ID", help="Whose page it is, or the code of its paper.")
@click.option(
    "--page",
    type=click.IntRange(1, 999),
    default=1,
    show_default=True,
    help="The number at its foot.",
)
@click.option("--aside/--back", default=None, help="Stop the scan from counting, or undo that.")
@json_option
def assign(
    folder: Path, number: int, student: str | None, page: int, aside: bool | None, as_json: bool
) -> None:
    """Say whose page an unidentified SCAN is, or set a scan aside."""
    from autograde.workflow.scan import assign, set_aside

    if (student is None) == (aside is None):
        raise click.UsageError("Give either --student, or --aside or --back.")
    if student is not None:
        assign(folder, number, student, page, confirm=lambda said: tell(said, "Warning"))
        done = f"is page {page} of {student}. Type in any answers that wait on the instructor pages"
    else:
        set_aside(folder, number, undo=not aside)
        done = "is set aside" if aside else "is no longer set aside"
    if as_json:
        emit({"scan": number, "student": student, "aside": bool(aside)})
    else:
        click.echo(f"Scan {number} {done}.")
