"""Running the command line, and reading what it wrote."""

import csv
import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from click.testing import CliRunner

from autograde.cli import commands


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(commands, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def lines(*arguments, **keywords):
    return [json.loads(line) for line in run(*arguments, "--json", **keywords).stdout.splitlines()]


def refusal(*arguments):
    return run(*arguments, status=1).stderr


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@contextmanager
def serving(*arguments):
    """A real server on a free port of the loopback address. Gives its URL and its process."""
    command = [
        sys.executable,
        "-m",
        "autograde",
        "serve",
        *map(str, arguments),
        "--port",
        "0",
        "--json",
    ]
    with (
        TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            process.log = log
            yield json.loads(process.stdout.readline())["url"], process
        finally:
            process.terminate()
