"""The answer types, one to a module.

Each module ends with `FIELD: type[Field] = ...`, which is how it is found. That line is a type
error while the class lacks one of the abstract methods.
"""

from importlib import import_module
from pkgutil import iter_modules

from autograde.fields.base import Field


def all_field_types() -> list[type[Field]]:
    """Return the class of every answer type."""
    return [import_module(f"{__name__}.{found.name}").FIELD for found in iter_modules(__path__)]
