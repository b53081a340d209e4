"""The `autograde` command. Each subcommand imports what it needs only when it runs."""

import errno
import gc
import io
import signal
import sys
from typing import Any

import click

from autograde.cli import bank, corrections, exams, exports, marks, online, scans, trees
from autograde.errors import AutogradeError

_REMEDIES = {
    errno.ENOENT: "Check the path.",
    errno.ENOSPC: "Free some space and run the command again; nothing that was stored is lost.",
    errno.EACCES: "Close it in any other program, and check its permissions.",
    errno.EISDIR: "Give a file, not a folder.",
}


class _Commands(click.Group):
    """Turns every refusal into a message and exit status 1."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AutogradeError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            place = f"{error.filename}: " if error.filename else ""
            remedy = _REMEDIES.get(error.errno or 0, "")
            raise click.ClickException(f"{place}{error.strerror or error}. {remedy}") from None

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
            stream.reconfigure(errors="backslashreplace")
    commands()
