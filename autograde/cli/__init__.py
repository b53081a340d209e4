"""The `autograde` command.

A subcommand reads its options, calls a job in `workflow`, and prints the result. The options that
it only passes on to the job arrive together, as `given`.

Importing takes most of the time of a short command. So a subcommand's module is loaded only when it
is asked for, and it imports its job only when it runs, which keeps `--help` quick too.
"""

import errno
import gc
import io
import os
import signal
import sqlite3
import sys
from collections.abc import Iterator, Mapping, MutableMapping
from importlib import import_module
from typing import Any

import click

from autograde.cli.remedies import for_terminal
from autograde.errors import AutogradeError, system_message
from autograde.parallel import collect_garbage_seldom

# Each subcommand's module and function, in the order in which the help lists them.
_HOMES = {
    "demo": "demo:demo",
    "studio": "studio:studio",
    "init": "exams:init",
    "language": "languages:language",
    "bank": "bank:bank",
    "audit": "bank:audit",
    "build": "exams:build",
    "add": "exams:add",
    "print": "exams:print_",
    "scan": "scans:scan",
    "assign": "scans:assign",
    "grade": "marks:grade",
    "feedback": "marks:feedback",
    "report": "marks:report",
    "correct": "corrections:correct",
    "history": "corrections:history",
    "export": "exports:export",
    "templates": "exports:templates",
    "gradebook": "exports:gradebook",
    "term": "term:term",
    "serve": "online:serve",
    "links": "online:links",
    "schedule": "online:schedule",
    "backup": "backup:backup",
    "solve": "trees:solve",
    "generate": "generating:generate",
}

# By the shell's convention, a process that a signal ended exits with this plus the signal's number.
_KILLED_STATUS = 128


class _LazyCommands(MutableMapping[str, click.Command]):
    """The subcommands by name. Each is imported from its home when it is looked up."""

    def __init__(self) -> None:
        self._entries: dict[str, str | click.Command] = dict(_HOMES)

    def __getitem__(self, name: str) -> click.Command:
        entry = self._entries[name]
        if isinstance(entry, click.Command):
            return entry
        module, _, function = entry.partition(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), function)
        return command

    def __setitem__(self, name: str, command: click.Command) -> None:
        self._entries[name] = command

    def __delitem__(self, name: str) -> None:
        del self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def copy(self) -> dict[str, click.Command]:
        return dict(self)

    def __or__(self, other: Mapping[str, click.Command]) -> dict[str, click.Command]:
        return {**self, **other}


class _MainGroup(click.Group):
    """The group of all subcommands. It turns every refusal into a message and exit status 1."""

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
        """Keep the order of `_HOMES`, which click would sort."""
        return list(self.commands)


@click.group(
    cls=_MainGroup,
    commands=_LazyCommands(),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="autograde-gametrees")
def commands() -> None:
    """Generate, solve, print and grade game-tree search exams.

    Start with `autograde demo`.
    """


def main() -> None:
    """Run the command line. This is the program's entry point."""
    collect_garbage_seldom()
    # A polite kill then unwinds as Ctrl-C does, and leaves no temporary file.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(_KILLED_STATUS + number))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal keeps its own encoding. A file or a pipe must hold any name as it is.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        commands()
    finally:
        _drop_unwritable_output()
        # Every file is closed by now. Python would search all the objects for cycles as it exits.
        gc.freeze()


def _drop_unwritable_output() -> None:
    """Discard output that cannot be written. That has been reported, and exit would try again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
