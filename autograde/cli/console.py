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
    from autograde.printing.print_runs import PrintOptions

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


def options(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several options as one decorator."""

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
    from autograde.printing.print_runs import PrintOptions

    names = ("paper", "large_print", "duplex", "per_student", "fonts")
    return PrintOptions(**{name: given.pop(name) for name in names if name in given})


def emit(record: dict[str, Any]) -> None:
    """Print a record as a line of JSON."""
    if "notices" in record:
        record = record | {"notices": [for_terminal(notice) for notice in record["notices"]]}
    sys.stdout.write(json.dumps(record) + "\n")


def tell(notices: Iterable[str], label: str = "Note") -> None:
    for notice in notices:
        shown = "".join(c if c >= " " else " " for c in for_terminal(notice))
        click.echo(f"{label}: {shown}", err=True)


@contextmanager
def progress_bar(least: int = CHUNK) -> Iterator[Progress]:
    """Progress on standard error, for long jobs: a bar on a terminal, otherwise a few lines."""
    bar: Any = None
    tasks: dict[str, Any] = {}

    def show(stage: str, done: int, total: int) -> None:
        nonlocal bar
        if total <= least:
            return
        if not sys.stderr.isatty():
            if tasks.get(stage) != (quarter := 4 * done // total):
                tasks[stage] = quarter
                click.echo(f"{stage}: {done:,} of {total:,}", err=True)
            return
        if bar is None:
            from rich.console import Console
            from rich.progress import Progress as Bar

            bar = Bar(console=Console(stderr=True), redirect_stdout=False)
            bar.start()
        if stage not in tasks:
            tasks[stage] = bar.add_task(stage, total=total)
        bar.update(tasks[stage], completed=done)

    try:
        yield show
    finally:
        if bar is not None:
            bar.stop()
