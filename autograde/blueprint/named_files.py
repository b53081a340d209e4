"""Finding the files that a blueprint names: its banks, its pictures and its catalogue.

Every such name becomes a path here. A command's blueprint may name what its user can read. One
that was made in a browser is read within `confined_to`, and can then name nothing outside a folder.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path, PureWindowsPath

from autograde.errors import BlueprintError, quote

_LONGEST_SHOWN = 80

_bounds: ContextVar[Path | None] = ContextVar("bounds", default=None)


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    """Let no blueprint that this thread reads in the block name a file outside `folder`."""
    token = _bounds.set(folder)
    try:
        yield
    finally:
        _bounds.reset(token)


def usual_home() -> Path:
    """Return where paths start from, in a blueprint that stands in no file."""
    return _bounds.get() or Path()


def named_path(folder: Path, name: str) -> Path:
    """Return the path of a name that starts from `folder`. It need not exist.

    A name that leaves the bounds is refused in the same words whether or not anything is there.
    """
    path, bounds = folder / name, _bounds.get()
    if bounds is not None and not (_only_descends(name) and _lies_within(path, bounds)):
        raise BlueprintError(
            f"{quote(name, _LONGEST_SHOWN)} is not one of this draft's own files. "
            "Add the file to the draft, and give only its name."
        )
    return path


def _only_descends(name: str) -> bool:
    # Windows' rules know both kinds of slash, and drives.
    path = PureWindowsPath(name)
    return not (path.anchor or ".." in path.parts or name.startswith("~") or "\0" in name)


def _lies_within(path: Path, folder: Path) -> bool:
    """Follow any links. Unlike `Path.resolve`, `realpath` does not fail on a loop of them."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
