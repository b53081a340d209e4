"""The import hook that leads the old paths in `released.MOVED` to their new homes."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, cast

from autograde.released import MOVED, Moved

_PACKAGE = "autograde"
_PREFIX = f"{_PACKAGE}."
# The packages that some module has left.
_FORMER_PARENTS = {path.rpartition(".")[0] for path in MOVED}


def install() -> None:
    """Make the old paths importable. Each is loaded only when a program asks for it."""
    sys.meta_path.insert(0, _OldPathFinder())


class _OldPathFinder:
    """The import system asks this first about every module."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        old_path = fullname.removeprefix(_PREFIX)
        if old_path == fullname or not (old_path in MOVED or old_path in _FORMER_PARENTS):
            return None
        stayed = None if _entry(old_path).module else PathFinder.find_spec(fullname, path)
        if stayed and stayed.origin:
            stayed.loader = cast(Any, _StayedLoader(stayed.loader, old_path))
            return stayed
        return ModuleSpec(fullname, cast(Any, _GoneLoader(old_path)), is_package=True)


class _StayedLoader:
    """Loads a module that is still in its place, as its own loader does, and adds what it lost."""

    def __init__(self, loader: Any, old_path: str) -> None:
        self._loader, self._old_path = loader, old_path

    def __getattr__(self, name: str) -> object:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        _add_old_names(module, self._old_path)


@dataclass(frozen=True)
class _GoneLoader:
    """Gives the module that took an old one's place, so that patching either patches both."""

    old_path: str

    def create_module(self, spec: ModuleSpec) -> None:
        """Have the import system make an empty module, as a stand-in."""

    def exec_module(self, stand_in: ModuleType) -> None:
        new_path = _entry(self.old_path).module
        successor = import_module(_PREFIX + new_path) if new_path else stand_in
        _add_old_names(successor, self.old_path)
        if successor is not stand_in:
            # A thread that is waiting for this import keeps the stand-in.
            vars(stand_in)["__getattr__"] = partial(getattr, successor)
            sys.modules[stand_in.__name__] = successor


def _entry(old_path: str) -> Moved:
    return MOVED.get(old_path, Moved())


def _add_old_names(module: ModuleType, old_path: str) -> None:
    """Have the module look up the names that it has lost, when they are first used."""
    homes = {}
    for name, home in _entry(old_path).names.items():
        owner, _, member = name.partition(".")
        if member:
            setattr(getattr(module, owner), member, _OldMember(home))
        else:
            homes[name] = home

    def look_up(name: str) -> object:
        if name == "__all__":
            return [known for known in (*vars(module), *homes) if not known.startswith("_")]
        if name in homes:
            return _found_at(homes[name])
        if f"{old_path}.{name}" in MOVED:
            return import_module(f"{_PREFIX}{old_path}.{name}")
        # A program may have taken one of the API's classes from a module that only imported it.
        api = import_module(_PACKAGE)
        if name[:1].isupper() and name in api.__all__:
            return getattr(api, name)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = look_up


@dataclass(frozen=True)
class _OldMember:
    """Stands in a class for a method or a property that is now kept at `home`."""

    home: str

    def __get__(self, instance: object, owner: type) -> object:
        return _found_at(self.home).__get__(instance, owner)


def _found_at(home: str) -> Any:
    module, _, name = home.partition(":")
    return getattr(import_module(_PREFIX + module), name)
