"""The export formats, by name.

Each module here defines a `FORMAT`, which goes by the module's name. Another package adds one with
an entry point in the group `autograde.formats`. It cannot replace a built-in one.
"""

from importlib import import_module
from pkgutil import iter_modules

from autograde.entry_points import added_names, load_added
from autograde.errors import ExamError, quote, suggest
from autograde.exports.export_format import Format


def built_in_names() -> list[str]:
    """Return the names of our own formats, which is quicker than looking for other packages."""
    return [module.name for module in iter_modules(__path__)]


def format_names() -> list[str]:
    """Return the name of every format, with those of other packages last. None is imported."""
    return list(dict.fromkeys([*built_in_names(), *added_names("autograde.formats")]))


def load_format(name: str) -> Format:
    """Import the format of this name. One that is unknown or cannot be imported is refused."""
    if name in built_in_names():
        built_in: Format = import_module(f"{__name__}.{name}").FORMAT
        return built_in
    if name in added_names("autograde.formats"):
        return load_added("autograde.formats", name, Format)
    raise ExamError(f"there is no format {quote(name)}. {suggest(name, format_names())}")
