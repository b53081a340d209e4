"""The `autograde` command. Each subcommand imports what it needs only when it runs."""

import errno
import gc
import io
import os
import signal
import sqlite3
import sys
from typing import Any

import click

from autograde.cli import bank, corrections, exams, exports, marks, online, scans, trees
from autograde.cli.remedies import for_terminal
from autograde.errors import AutogradeError, system_message


class _Commands(click.Group):
    """Turns every refusal into a message and exit status 1."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except AutogradeError as error:
            raise click.ClickException(for_terminal(error.message)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            raise click.ClickException(system_message(error)) from None
        except sqlite3.Error as error:
            raise click.ClickException(
                f"a file of the exam cannot be used: {error}. Check that the disk has room, that "
                "the folder can be written and that no other command is running."
            ) from None
        return result

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="autograde-gametrees")
def commands() -> None:
    """Generate, solve, print and grade game-tree search exams.

    Start with `autograde demo`.
    """


for _command in (
    exams.demo,
    exams.init,
    bank.bank,
    bank.audit,
    exams.build,
    exams.add,
    exams.print_,
    scans.scan,
    scans.assign,
    marks.grade,
    marks.feedback,
    marks.report,
    corrections.correct,
    corrections.history,
    exports.export,
    exports.templates,
    exports.gradebook,
    online.serve,
    online.links,
    online.schedule,
    online.backup,
    trees.solve,
    trees.generate,
):
    commands.add_command(_command)


def main() -> None:
    # The work makes many small objects and few cycles, so frequent collection only costs time.
    gc.set_threshold(50_000)
    # A polite kill then unwinds as Ctrl-C does, and leaves no temporary file.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal keeps its own encoding. A file or a pipe must hold any name as it is.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        commands()
    finally:
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Output that cannot be written has been reported, and Python would try it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
