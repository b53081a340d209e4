"""What programs can depend on, as plain data. `data/released` has this for the last release."""

import inspect

import click

from autograde.cli import commands
from autograde.web.app import create_app
from autograde.web.service import Service

_MARKS = {
    inspect.Parameter.VAR_POSITIONAL: "*",
    inspect.Parameter.VAR_KEYWORD: "**",
    inspect.Parameter.KEYWORD_ONLY: ":",
}


def parameters(function):
    """Each parameter's name: after `:` if it is keyword-only, and before `=` if it is optional."""
    found = inspect.signature(function).parameters.values()
    return [_MARKS.get(p.kind, "") + p.name + ("" if p.default is p.empty else "=") for p in found]


def is_ours(thing):
    return str(getattr(thing, "__module__", "")).startswith("autograde")


def is_function(thing):
    return callable(thing) and inspect.isroutine(inspect.unwrap(thing)) and is_ours(thing)


def described(thing):
    """A function's parameters; a class's constructor and members; or None for anything else."""
    if isinstance(thing, type) and is_ours(thing):
        members = {}
        for owner in filter(is_ours, thing.__mro__):
            for name in [*vars(owner), *inspect.get_annotations(owner)]:
                if not name.startswith("_"):
                    members[name] = described(getattr(thing, name, None))
        if not issubclass(thing, Exception):
            members["()"] = parameters(thing)
        return members
    return parameters(thing) if is_function(thing) else None


def command_flags(command=commands, name="autograde"):
    """The flags and arguments of every command, each with its choices and whether it is needed."""
    found = {name: {}}
    for parameter in command.params:
        for flag in [*parameter.opts, *parameter.secondary_opts]:
            choices = list(getattr(parameter.type, "choices", ()))
            found[name][flag] = {"required": parameter.required, "choices": choices}
    if isinstance(command, click.Group):
        for inner_name, inner in command.commands.items():
            found |= command_flags(inner, f"{name} {inner_name}")
    return found


def routes():
    """The methods of every route of the service."""
    found = {}
    for rule in create_app(Service(None, "secret", True)).url_map.iter_rules():
        found[rule.rule] = sorted({*found.get(rule.rule, ()), *rule.methods})
    return found
