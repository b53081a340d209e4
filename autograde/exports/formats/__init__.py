"""The formats of `export`. Each module here that defines `FORMAT` is one, under its own name."""

from importlib import import_module
from pkgutil import iter_modules

from autograde.exports.contents import Format


def format_names() -> list[str]:
    return [found.name for found in iter_modules(__path__)]


def load_format(name: str) -> Format:
    found: Format = import_module(f"{__name__}.{name}").FORMAT
    return found
