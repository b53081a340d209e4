"""Programs written against a release keep working: its names, signatures, flags and routes."""

import json
import subprocess
import sys
from importlib import import_module

import pytest

from support.paths import DATA
from support.surface import command_flags, described, routes


def released(name):
    return json.loads((DATA / "released" / f"{name}.json").read_text(encoding="utf-8"))


MODULES = released("modules")


def broken_calls(old, new):
    """The ways in which a call that fitted the `old` parameters can fail with the `new`."""
    positional = [name.rstrip("=") for name in old if name[0] not in ":*"]
    faults = []
    if [name.rstrip("=") for name in new if name[0] not in ":*"][: len(positional)] != positional:
        faults.append(f"the positional parameters were {positional}")
    was_optional = {name.strip(":="): name.endswith("=") for name in old}
    is_optional = {name.strip(":="): name.endswith("=") or name[0] == "*" for name in new}
    faults += [f"{name} is gone" for name in was_optional if name not in is_optional]
    for name, optional in is_optional.items():
        if not optional and was_optional.get(name, True):
            faults.append(f"{name} is now required")
    return faults


def breaks(place, old, new):
    if old is None:
        return []
    if new is None:
        return [f"{place} is no longer a function or a class"]
    if isinstance(old, list):
        calls = broken_calls(old, new["()"] if isinstance(new, dict) else new)
        return [f"{place}: {fault}" for fault in calls]
    faults = [f"{place}.{name} is gone" for name in old if name not in new]
    for name in old.keys() & new.keys():
        faults += breaks(f"{place}.{name}", old[name], new[name])
    return faults


@pytest.mark.parametrize("path", MODULES)
def test_a_released_module_keeps_its_names_and_signatures(path):
    module = import_module(path)
    faults = []
    for name, old in MODULES[path].items():
        if hasattr(module, name):
            faults += breaks(name, old, described(getattr(module, name)))
        else:
            faults.append(f"{name} is gone")
    assert faults == []


@pytest.mark.parametrize(
    ("new", "is_broken"),
    [
        (["a", "b=", ":c=", ":d="], False),
        (["a", "b=", "c="], False),
        (["b", "a=", ":c="], True),
        (["a", "b", ":c="], True),
        (["a", "b="], True),
        (["a", ":b=", ":c="], True),
        (["a", "b=", ":c=", ":d"], True),
    ],
)
def test_the_comparison_of_signatures_tells_a_break_from_an_addition(new, is_broken):
    assert bool(broken_calls(["a", "b=", ":c="], new)) == is_broken


def test_released_commands_keep_their_flags_and_choices():
    now = command_flags()
    for command, flags in released("commands").items():
        for flag, old in flags.items():
            new = now[command][flag]
            assert not new["choices"] or set(old["choices"]) <= set(new["choices"]), (command, flag)
        for flag, new in now[command].items():
            assert not new["required"] or flags[flag]["required"], (command, flag)


def test_released_routes_keep_their_methods():
    now = routes()
    for route, methods in released("routes").items():
        assert set(methods) <= set(now[route]), route


def test_an_old_path_gives_the_very_module_and_class_that_moved():
    from autograde.generate.stream import Lot, VariantSeed
    from autograde.workflow import grade, marking

    assert marking is grade
    assert Lot is VariantSeed


def test_a_star_import_from_an_old_path_gives_the_old_names():
    names = {}
    exec("from autograde.formats.pages import *", names)
    assert {"Press", "Piece"} <= names.keys()


@pytest.mark.parametrize(
    "program",
    [
        "from autograde.formats.exports import bank; bank.Bank",
        "import autograde.kinds; autograde.kinds.spec.Kind",
        "from autograde.workflow.solving import Constraints",
        "import inspect, autograde.tree.model as stayed; inspect.getsource(stayed.Shape)",
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "def use(_): from autograde.workflow.marking import grade\n"
        "list(Pool(3).map(use, range(3)))",
    ],
)
def test_an_old_path_works_as_the_first_thing_that_a_program_imports(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
