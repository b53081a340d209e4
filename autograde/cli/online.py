"""The commands that run an exam online: `serve`, `links` and `schedule`."""

import csv
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from autograde.cli.console import PATH, emit, json_option, tell
from autograde.errors import after

if TYPE_CHECKING:
    from autograde.exam.schedule import Schedule
    from autograde.web.service import Service

Command = TypeVar("Command", bound=Callable[..., Any])

_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
_SHOWN_ONLY_IF_SET = ("minutes", "mock", "course_extra", "waiting_extra", "on_paper")


def listening_options(command: Command) -> Command:
    """Add the options that say where a server listens."""
    options = [
        click.option(
            "--host", default="127.0.0.1", show_default=True, help="The address to listen on."
        ),
        click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True),
        click.option(
            "--behind-proxy", is_flag=True, help="An HTTPS proxy on this machine forwards to it."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def warn_if_unencrypted(host: str, secrets: str) -> None:
    """Say what can be overheard, if the server listens beyond this machine."""
    if host not in _THIS_MACHINE:
        tell([f"{secrets} cross the network unencrypted without an HTTPS proxy."], "Warning")


@click.command()
@click.argument("folder", type=PATH, required=False, metavar="[DIR]")
@listening_options
@click.option("--practice/--no-practice", default=True, help="Offer practice and the stepper.")
@json_option
def serve(folder: Path | None, host: str, port: int, as_json: bool, **given: Any) -> None:
    """Serve practice, and with DIR that exam, to web browsers."""
    from autograde.web import server

    if folder is None and not given["practice"]:
        raise click.UsageError("With no DIR and no practice there is nothing to serve.")

    def announce(url: str, service: "Service") -> None:
        secret = str(folder / server.SECRET_FILE) if folder else None
        if as_json:
            emit({"url": url, "secret_file": secret})
        else:
            click.echo(f"Serving at {url}. Press Ctrl-C to stop.")
            if folder:
                click.echo(f"Instructor pages: {url}/instructor, with the secret in {secret}")
                click.echo(f"Students' links:  autograde links {folder} --base-url {url}")
        if folder and service.allows_practice():
            tell(["practice is on, and its stepper solves any tree. --no-practice turns it off."])
        warn_if_unencrypted(host, "links and the secret")
        sys.stdout.flush()

    server.serve(folder, host, port, on_ready=announce, **given)


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--base-url", required=True, metavar="URL", help="Where students reach the service.")
@click.option(
    "--revoke", multiple=True, metavar="ID", help="End this student's link, and print a new one."
)
@json_option
def links(folder: Path, base_url: str, revoke: tuple[str, ...], as_json: bool) -> None:
    """Print each student's private link, as CSV."""
    from autograde.tables.csv_output import guarded
    from autograde.workflow.links import Link, links

    found = links(folder, base_url, revoke=revoke)
    remedy = "Then run `autograde links` without --revoke to see every link."
    with after("the old links are revoked", remedy) if revoke else nullcontext():
        if as_json:
            for link in found:
                emit(link._asdict())
        else:
            rows = ([guarded(cell) for cell in row] for row in [Link._fields, *found])
            csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
        sys.stdout.flush()


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--opens", metavar="TIME", help="Such as '2026-03-02 09:00', or none.")
@click.option("--closes", metavar="TIME", help="After this, answers cannot change.")
@click.option(
    "--minutes", metavar="N", help="Each student has this long from their start, or none."
)
@click.option(
    "--mock/--no-mock", default=None, help="One question at a time, and a rank afterwards."
)
@click.option("--attempts", type=int, help="How often a student may submit.")
@click.option("--feedback", metavar="WHEN", help="held, now, close, submit, or a time.")
@click.option(
    "--practice", type=click.Choice(["on", "off", "closed"]), help="closed: only while the exam is."
)
@click.option("--student", metavar="ID", help="Set --closes and --attempts for one student only.")
@click.option("--extra", metavar="30m|50%", help="With --student, time that follows the class's.")
@json_option
def schedule(folder: Path, as_json: bool, **given: Any) -> None:
    """Show or change when an online exam is open, and when its feedback is released."""
    from msgspec.structs import asdict

    from autograde.workflow.schedule import schedule

    plan = schedule(folder, notify=lambda warnings: tell(warnings, "Warning"), **given)
    if as_json:
        extensions = {student: asdict(own) for student, own in plan.extensions.items()}
        unused = [name for name in _SHOWN_ONLY_IF_SET if not getattr(plan, name)]
        settings = {name: value for name, value in asdict(plan).items() if name not in unused}
        emit(settings | {"extensions": extensions})
    else:
        _show_schedule(plan)


def _show_schedule(plan: "Schedule") -> None:
    from autograde.exam.schedule import FEEDBACK_WORDS, Extension, local_time

    click.echo(f"Opens:    {local_time(plan.opens) or 'at once'}")
    click.echo(f"Closes:   {local_time(plan.closes) or 'never'}")
    if plan.minutes:
        click.echo(f"Minutes:  {plan.minutes} from each student's start")
    if plan.on_paper:
        click.echo("Answers:  on paper, so only feedback is online")
    if plan.mock:
        click.echo("Mock:     one question at a time, with a rank")
    click.echo(f"Attempts: {plan.attempts}")
    is_word = plan.feedback in FEEDBACK_WORDS
    click.echo(f"Feedback: {plan.feedback if is_word else local_time(plan.feedback)}")
    click.echo(f"Practice: {plan.practice}")
    for student in dict.fromkeys([*plan.extensions, *plan.course_extra]):
        own = plan.extensions.get(student, Extension())
        closes = local_time(plan.closes_for(student)) or "never"
        if extra := plan.extra_for(student):
            closes += f" ({extra} extra)"
        click.echo(f"  {student}: closes {closes}, attempts {own.attempts or plan.attempts}")
