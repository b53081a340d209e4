"""The shipped recipes that can be practised, and the makers of their questions."""

import json
import logging
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeAlias

from autograde.authoring.spec import Spec
from autograde.blueprint.loader import read_blueprint
from autograde.blueprint.recipes import Recipe, shipped_recipes_in
from autograde.errors import AutogradeError
from autograde.generate.stream import VariantSeed
from autograde.issuing.variant_maker import VariantMaker
from autograde.language import cached_by_language, current_language
from autograde.resources import banks

DIFFICULTIES = ("easy", "medium", "hard")
# This bank has no trees, so in practice it is a topic of its own.
CONCEPTS = "concepts"
# The conventions that an exercise may have in place of its recipe's, with their fields in `Rules`.
CONVENTIONS = {"ties": "ties", "order": "order", "bounds-style": "bounds_style"}
_MAKERS_KEPT = 4096
# The banks in the order of a course. Any other comes after them.
_COURSE = (
    *("minimax", "alphabeta", "negamax", "deepening", "unknowns", "strategies"),
    *("multiplayer", "general-sum", "chance", "unknown", "mcts", "games", "gate", CONCEPTS),
)

_log = logging.getLogger(__name__)

# Some of the `CONVENTIONS`, with their values.
Conventions: TypeAlias = tuple[tuple[str, str], ...]


@cache
def practice_recipes() -> dict[str, Recipe]:
    """Return the shipped recipes that make fresh questions, those of the first lectures first.

    A file or a recipe that does not work is left out and logged, so that the others still serve.
    """
    recipes: dict[str, Recipe] = {}
    for path in sorted(banks().values(), key=place_in_course):
        try:
            in_bank = shipped_recipes_in(path)
        except (AutogradeError, OSError) as error:
            _log.warning("Practice leaves out a bank. %s", error)
            continue
        for recipe in in_bank:
            if "tree" in recipe.keys:
                continue
            if fault := _fault_in(recipe, recipes):
                _log.warning(
                    "Practice leaves out the recipe %s of %s. %s", recipe.name, path, fault
                )
            else:
                recipes[recipe.name] = replace(
                    recipe,
                    topic=CONCEPTS if path.stem == CONCEPTS else recipe.topic,
                    difficulty=recipe.difficulty or "medium",
                    summary=recipe.summary or f"Questions from the bank {path.stem}",
                )
    return recipes


def place_in_course(bank: Path) -> int:
    """Return a number that sorts the shipped banks as a course takes their subjects."""
    return _COURSE.index(bank.stem) if bank.stem in _COURSE else len(_COURSE)


def _fault_in(recipe: Recipe, earlier: Mapping[str, Recipe]) -> str:
    """Return why the recipe cannot be practised, or "" if it can."""
    if recipe.name in earlier:
        return f"It is also in {earlier[recipe.name].path}. Rename one."
    if "/" in recipe.name:
        return "Its name cannot be part of an address. Rename it without a slash."
    # Trying the course's own recipes would hold up the first visitor, and the tests cover them.
    if recipe.path.stem in _COURSE:
        return ""
    try:
        _new_maker(_new_spec(recipe))
    except AutogradeError as error:
        return str(error)
    return ""


def topics() -> dict[str, list[Recipe]]:
    """Return each topic's recipes, with the topics of the first lectures first."""
    found: dict[str, list[Recipe]] = {}
    for recipe in practice_recipes().values():
        found.setdefault(recipe.topic, []).append(recipe)
    return found


@cached_by_language(maxsize=_MAKERS_KEPT)
def spec_of(recipe: str) -> Spec:
    """Return the question that a practice recipe stands for, with its conventions."""
    return _new_spec(practice_recipes()[recipe])


@cached_by_language(maxsize=_MAKERS_KEPT)
def own_maker(recipe: str) -> VariantMaker:
    """Return the maker of a recipe's questions, as the recipe has them."""
    return _new_maker(spec_of(recipe))


@cached_by_language(maxsize=_MAKERS_KEPT)
def changed_maker(recipe: str, trap: str, conventions: Conventions) -> VariantMaker | None:
    """Return a recipe's maker with another trap or conventions, or None if no tree has those."""
    try:
        return _new_maker(_new_spec(practice_recipes()[recipe], trap, conventions))
    except AutogradeError:
        return None


def _new_spec(recipe: Recipe, trap: str = "", conventions: Conventions = ()) -> Spec:
    """Return a recipe's question in the current language, with any `trap` in place of its own."""
    keys: dict[str, object] = {"id": "q", "recipe": recipe.name, **dict(conventions)}
    if trap:
        keys["traps"] = [trap]
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()]
    recipes = json.dumps({recipe.name: recipe.keys})
    [spec] = read_blueprint("\n".join(["[[question]]", *lines]), recipe.name, recipes=recipes).specs
    return replace(spec, language=current_language())


def _new_maker(spec: Spec) -> VariantMaker:
    """Return a maker that has been tried on one question."""
    maker = VariantMaker(spec)
    maker.question(VariantSeed("practice", ("trial",)))
    return maker
