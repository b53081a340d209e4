"""What the commands share: common options, notices and the progress bar."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from autograde.cli.remedies import for_terminal
from autograde.parallel import CHUNK, Progress, all_cores

if TYPE_CHECKING:
    from rich import progress

    from autograde.printing.print_runs import PrintOptions

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


def options(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """Combine several options into one decorator."""

    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1),
    default=all_cores,
    help="Processes to use. [default: all cores]",
)
table_options = options(
    click.option("--id-column", metavar="HEADER", help="The column that identifies students."),
    click.option(
        "--encoding", metavar="NAME", help="The file's text encoding, if it is not UTF-8."
    ),
)
page_options = options(
    click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False)),
    click.option("--large-print/--no-large-print", default=None, help="Nothing under 14 pt."),
    click.option("--font", "fonts", type=PATH, multiple=True, help="A font for other scripts."),
)
print_options = options(
    page_options,
    click.option("--duplex/--no-duplex", default=None, help="Start each paper on a new sheet."),
    click.option("--per-student", is_flag=True, help="Write a PDF for each student."),
)


def take_print_options(given: dict[str, Any]) -> "PrintOptions":
    """Remove the options about printing from `given`, and return them as one value."""
    from autograde.printing.print_runs import PrintOptions

    names = ("paper", "large_print", "duplex", "per_student", "fonts")
    return PrintOptions(**{name: given.pop(name) for name in names if name in given})


def emit(record: dict[str, Any]) -> None:
    """Print a record as a line of JSON, with the remedies in its `notices` worded for here."""
    if "notices" in record:
        record = record | {"notices": [for_terminal(notice) for notice in record["notices"]]}
    sys.stdout.write(json.dumps(record) + "\n")


def tell(notices: Iterable[str], label: str = "Note") -> None:
    """Print each notice on a line of standard error, with spaces for any control characters."""
    for notice in notices:
        shown = "".join(c if c >= " " else " " for c in for_terminal(notice))
        click.echo(f"{label}: {shown}", err=True)


@contextmanager
def progress_bar(least: int = CHUNK) -> Iterator[Progress]:
    """Give a `Progress` that shows, on standard error, each stage of more than `least` steps."""
    display = _ProgressDisplay(least)
    try:
        yield display.show
    finally:
        display.close()


class _ProgressDisplay:
    """Shows progress as a bar on a terminal, and otherwise as a line for each quarter."""

    def __init__(self, least: int) -> None:
        self._least = least
        self._bar: progress.Progress | None = None
        self._tasks: dict[str, progress.TaskID] = {}
        self._quarters_shown: dict[str, int] = {}

    def show(self, stage: str, done: int, total: int) -> None:
        if total <= self._least:
            return
        if sys.stderr.isatty():
            self._move_bar(stage, done, total)
            return
        quarter = 4 * done // total
        if self._quarters_shown.get(stage) != quarter:
            self._quarters_shown[stage] = quarter
            click.echo(f"{stage}: {done:,} of {total:,}", err=True)

    def _move_bar(self, stage: str, done: int, total: int) -> None:
        if self._bar is None:
            from rich import console, progress

            self._bar = progress.Progress(
                console=console.Console(stderr=True), redirect_stdout=False
            )
            self._bar.start()
        if stage not in self._tasks:
            self._tasks[stage] = self._bar.add_task(stage, total=total)
        self._bar.update(self._tasks[stage], completed=done)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
