"""The question bank. A bank is a blueprint, and each question in it with a `name` is a recipe."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from autograde.blueprint.validation import Raw, check, check_question, load_source, parse
from autograde.errors import BlueprintError, quote, suggest
from autograde.remedies import Message, Remedy
from autograde.resources import banks

MAX_FILES = 500


@dataclass(frozen=True)
class Recipe:
    """`keys` are those of a `[[question]]` table. `is_shipped` is false for an instructor's own."""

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
        shown = ("name", "kind", "topic", "difficulty", "summary", "source")
        return {key: getattr(self, key) for key in shown} | {"bank": self.path.stem}


def _recipes_in(path: Path, is_shipped: bool) -> Iterator[Recipe]:
    source = load_source(path)
    raw = parse(source)
    for index, entry in enumerate(check(source, raw).question):
        if "name" not in entry:
            continue
        if "recipe" in entry:
            message = "a recipe cannot use another recipe. Copy its keys here."
            raise source.refuse(("question", index, "recipe"), message)
        # What the file sets for all its questions goes wherever one of them is used.
        shared = {key.replace("_", "-"): v for key, v in raw.get("conventions", {}).items()}
        keys = shared | ({"scoring": raw["scoring"]} if "scoring" in raw else {}) | entry
        kind, table, _ = check_question(keys, index, source)
        keys = {key: value for key, value in keys.items() if key not in ("id", "name")}
        yield Recipe(
            str(table.name),
            kind.name,
            table.topic or path.stem,
            table.difficulty or "",
            table.summary,
            table.source,
            path,
            is_shipped,
            keys,
        )


def shipped_recipes_in(path: Path) -> list[Recipe]:
    """The recipes of one shipped bank, whatever state the other banks are in."""
    return list(_recipes_in(path, True))


def _by_name(paths: Iterable[Path], is_shipped: bool) -> dict[str, Recipe]:
    found: dict[str, Recipe] = {}
    for recipe in (recipe for path in paths for recipe in _recipes_in(path, is_shipped)):
        if (first := found.setdefault(recipe.name, recipe)) is not recipe:
            raise BlueprintError(
                f"{recipe.path}: the recipe {quote(recipe.name)} is also in {first.path}. "
                "Rename one."
            )
    return found


@cache
def _shipped() -> dict[str, Recipe]:
    return _by_name(banks().values(), True)


def load_recipes(folders: Iterable[Path] = ()) -> dict[str, Recipe]:
    """The shipped recipes, and those in the folders' `.toml` files, which win on a shared name."""
    paths: dict[Path, Path] = {}
    for folder in folders:
        if not folder.is_dir():
            raise BlueprintError(f"{folder} is not a folder. Give a folder of .toml files.")
        paths |= {path.resolve(): path for path in sorted(folder.glob("[!.]*.toml"))}
    if len(paths) > MAX_FILES:
        raise BlueprintError(f"the banks are over the limit of {MAX_FILES} files. Merge some.")
    return _shipped() | _by_name(paths.values(), False)


def find_recipe(name: str, recipes: dict[str, Recipe]) -> Recipe:
    if name not in recipes:
        near = suggest(name, recipes)
        advice = near if near.startswith("Did") else Remedy.LIST_RECIPES
        raise BlueprintError(Message(f"there is no recipe {quote(name)}. ", advice))
    return recipes[name]
