"""A short command imports only what it needs."""

import subprocess
import sys

from autograde.cli import commands

from support.commands import run

_LIST_MODULES = """
import sys
from autograde.cli import commands
commands(sys.argv[1:], standalone_mode=False)
print(*sys.modules)
"""


def modules_after(*arguments):
    command = [sys.executable, "-c", _LIST_MODULES, *arguments]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_solving_a_tree_loads_no_generator_store_or_other_command():
    loaded = modules_after("solve", "[[3,5],[2,9]]")
    assert "autograde.workflow.solve" in loaded
    unneeded = {"autograde.generate", "autograde.exam", "autograde.cli.exams", "reportlab"}
    assert loaded & unneeded == set()


def test_each_command_is_listed_under_its_own_name():
    assert [command.name for command in commands.commands.values()] == list(commands.commands)


def test_an_unknown_command_is_a_usage_error():
    assert "No such command 'biuld'" in run("biuld", status=2).stderr
