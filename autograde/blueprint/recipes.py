"""The question bank. A bank is a blueprint, and each question in it with a `name` is a recipe."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from autograde.authoring.spec import Kind
from autograde.blueprint.blueprint_text import Raw, load_source, parse
from autograde.blueprint.named_files import named_path
from autograde.blueprint.validation import (
    check,
    check_description,
    check_question,
    kind_name,
)
from autograde.errors import AutogradeError, BlueprintError, nearest, quote, suggest
from autograde.kinds import built_in_names, find_kind
from autograde.remedies import Message, Remedy
from autograde.resources import banks

MAX_FILES = 500


@dataclass(frozen=True)
class Recipe:
    """A question in a bank, which a blueprint can use by its name.

    `keys` are those of a `[[question]]` table. `is_shipped` is false for an instructor's own.
    """

    name: str
    kind: str
    topic: str
    difficulty: str
    summary: str
    source: str
    path: Path
    is_shipped: bool
    keys: Raw

    def as_json(self) -> dict[str, Any]:
        """Return what a listing of the bank shows of the recipe."""
        shown = ("name", "kind", "topic", "difficulty", "summary", "source")
        return {key: getattr(self, key) for key in shown} | {"bank": self.path.stem}


def load_recipes(
    folders: Iterable[Path] = (), *, needed: Iterable[str] | None = None
) -> dict[str, Recipe]:
    """Return the shipped recipes, and those in the folders' `.toml` files, which win on a name.

    Checking a recipe imports its kind. So if only some names are `needed`, the other shipped
    recipes are listed without being checked.
    """
    paths: dict[Path, Path] = {}
    for folder in folders:
        if not folder.is_dir():
            raise BlueprintError(f"{folder} is not a folder. Give a folder of .toml files.")
        files = [named_path(folder, path.name) for path in sorted(folder.glob("[!.]*.toml"))]
        paths |= {path.resolve(): path for path in files}
    if len(paths) > MAX_FILES:
        raise BlueprintError(f"the banks are over the limit of {MAX_FILES} files. Merge some.")
    shipped = _shipped_recipes(None if needed is None else frozenset(needed))
    own = (recipe for path in paths.values() for recipe in _Bank(path, is_shipped=False).recipes())
    return shipped | _by_name(own)


def shipped_recipes_in(path: Path) -> list[Recipe]:
    """Return the recipes of one shipped bank, whatever state the other banks are in."""
    return list(_Bank(path, is_shipped=True).recipes())


def find_recipe(name: str, recipes: dict[str, Recipe]) -> Recipe:
    """Return the recipe with this name, or refuse the name with advice."""
    if name not in recipes:
        advice = suggest(name, recipes) if nearest(name, recipes) else Remedy.LIST_RECIPES
        raise BlueprintError(Message(f"there is no recipe {quote(name)}. ", advice))
    return recipes[name]


class _Bank:
    """One file of recipes, parsed and with its top level checked."""

    def __init__(self, path: Path, *, is_shipped: bool) -> None:
        self.path = path
        self.is_shipped = is_shipped
        self.source = load_source(path)
        self.raw = parse(self.source)
        self.entries = check(self.source, self.raw).question

    def recipes(self, needed: Collection[str] | None = None) -> Iterator[Recipe]:
        """Yield its recipes. If only some are `needed`, only those are checked against a kind."""
        for index, entry in enumerate(self.entries):
            if "name" not in entry:
                continue
            if "recipe" in entry:
                message = "a recipe cannot use another recipe. Copy its keys here."
                raise self.source.refuse(("question", index, "recipe"), message)
            yield self._recipe(index, is_needed=needed is None or str(entry["name"]) in needed)

    def _recipe(self, index: int, *, is_needed: bool) -> Recipe:
        entry = self.entries[index]
        name = kind_name(entry)
        if is_needed and "pool" not in entry and not _is_unavailable(name):
            keys = self._shared_keys(find_kind(str(name))) | entry
            _, table, _ = check_question(keys, index, self.source)
        else:
            # Its other keys are checked when a blueprint uses it.
            keys = self._shared_keys(None) | entry
            table = check_description(keys, index, self.source)
        return Recipe(
            name=str(table.name),
            kind="pool" if "pool" in entry else str(name),
            topic=table.topic or self.path.stem,
            difficulty=table.difficulty or "",
            summary=table.summary,
            source=table.source,
            path=self.path,
            is_shipped=self.is_shipped,
            keys={key: value for key, value in keys.items() if key not in ("id", "name")},
        )

    def _shared_keys(self, kind: Kind | None) -> Raw:
        """Return what the file sets for all its questions, which goes wherever one is used."""
        shared = {}
        if kind is None or kind.algorithm:
            conventions = self.raw.get("conventions", {})
            shared = {key.replace("_", "-"): value for key, value in conventions.items()}
        for key in ("scoring", "markup"):
            if key in self.raw:
                shared[key] = self.raw[key]
        if kind and kind.is_own and isinstance(scoring := shared.get("scoring"), dict):
            # A tolerance for a whole file is meant for expected values, as it is in a blueprint.
            shared["scoring"] = {key: value for key, value in scoring.items() if key != "tolerance"}
        return shared


def _is_unavailable(kind: object) -> bool:
    """Return whether a name seems to be the kind of a package that is broken or not installed.

    Such a recipe does not spoil its bank. A slip in a built-in name does, so that it is mended.
    """
    if not isinstance(kind, str):
        return False
    try:
        return find_kind(kind) is None and not nearest(kind, built_in_names())
    except AutogradeError:
        return True


def _by_name(recipes: Iterable[Recipe]) -> dict[str, Recipe]:
    found: dict[str, Recipe] = {}
    for recipe in recipes:
        if recipe.name in found:
            raise BlueprintError(
                f"{recipe.path}: the recipe {quote(recipe.name)} is also in "
                f"{found[recipe.name].path}. Rename one."
            )
        found[recipe.name] = recipe
    return found


@cache
def _shipped_banks() -> list[_Bank]:
    return [_Bank(path, is_shipped=True) for path in banks().values()]


@lru_cache(maxsize=8)
def _shipped_recipes(needed: frozenset[str] | None) -> dict[str, Recipe]:
    return _by_name(recipe for bank in _shipped_banks() for recipe in bank.recipes(needed))
