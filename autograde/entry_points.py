"""Finding the kinds and the export formats that other installed packages add.

Listing the installed packages is slow, so ask only for a name that is not built in, or to list all.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar

from autograde.errors import AutogradeError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

T = TypeVar("T")

Group: TypeAlias = Literal["autograde.kinds", "autograde.formats"]


def added_names(group: Group) -> list[str]:
    """Return the names that other packages offer in a group, without importing them."""
    return sorted({entry.name for entry in _entries(group)})


def load_added(group: Group, name: str, expected: type[T]) -> T:
    """Import one of the `added_names`. A package that is at fault is refused by name."""
    offers = [entry for entry in _entries(group) if entry.name == name]
    packages = " and ".join(entry.dist.name if entry.dist else entry.value for entry in offers)
    if len(offers) > 1:
        raise AutogradeError(f"the packages {packages} both add '{name}'. Uninstall one.")
    try:
        found = offers[0].load()
    except (Exception, SystemExit) as error:
        cause = described_fault(error)
    else:
        if isinstance(found, expected):
            return found
        cause = f"{offers[0].value} is not a {expected.__name__}"
    raise AutogradeError(
        f"the package {packages} cannot add '{name}' ({cause}). Update it, or uninstall it."
    )


def described_fault(error: BaseException) -> str:
    """Return an error from another package, with the last line outside ours that led to it."""
    from traceback import extract_tb

    ours = Path(__file__).parent
    frames = extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if ours not in Path(frame.filename).parents]
    place = f", at {theirs[-1].filename}, line {theirs[-1].lineno}" if theirs else ""
    return f"{type(error).__name__}: {error}{place}"


@cache
def _entries(group: Group) -> tuple["EntryPoint", ...]:
    from importlib.metadata import entry_points

    return tuple(entry_points(group=group))
