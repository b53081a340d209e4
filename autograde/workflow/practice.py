"""Practice questions, made on demand from the shipped recipes. Nothing is stored."""

import json
import logging
import secrets
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from autograde.authoring.spec import Spec
from autograde.blueprint.loader import read_blueprint
from autograde.blueprint.recipes import Recipe, shipped_recipes_in
from autograde.errors import AutogradeError
from autograde.exam.marks import PartMark
from autograde.generate.stream import VariantSeed
from autograde.issuing.variant_maker import VariantMaker
from autograde.kinds import all_habits
from autograde.language import cached_by_language, current_language
from autograde.question.model import Question
from autograde.resources import banks

DIFFICULTIES = ("easy", "medium", "hard")
# This bank has no trees, so in practice it is a topic of its own.
CONCEPTS = "concepts"
_TRIES_FOR_A_TRAP = 60
_MAKERS_KEPT = 4096
# The banks in the order of a course. Any other comes after them.
_COURSE = ("minimax", "alphabeta", "multiplayer", "chance", "games", "gate", CONCEPTS)

_log = logging.getLogger(__name__)


class Exercise(NamedTuple):
    """All that is needed to make a practice question again. `trap` is a mistake to drill."""

    recipe: str
    seed: str
    trap: str = ""


@cache
def practice_recipes() -> dict[str, Recipe]:
    """Return the shipped recipes that make fresh questions, those of the first lectures first.

    A file or a recipe that does not work is left out and logged, so that the others still serve.
    """
    recipes: dict[str, Recipe] = {}
    for path in sorted(banks().values(), key=_place_in_course):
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


def _place_in_course(bank: Path) -> int:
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
        _new_maker(recipe, "")
    except AutogradeError as error:
        return str(error)
    return ""


def topics() -> dict[str, list[Recipe]]:
    """Return each topic's recipes, with the topics of the first lectures first."""
    found: dict[str, list[Recipe]] = {}
    for recipe in practice_recipes().values():
        found.setdefault(recipe.topic, []).append(recipe)
    return found


def new_exercise(topic: str | None, difficulty: str | None) -> Exercise | None:
    """Return a random exercise that fits the filters, or None if no recipe does."""
    fitting = [
        name
        for name, recipe in practice_recipes().items()
        if topic in (None, recipe.topic) and difficulty in (None, recipe.difficulty)
    ]
    return Exercise(secrets.choice(fitting), _new_seed()) if fitting else None


def _new_seed() -> str:
    return secrets.token_hex(4)


def exists(exercise: Exercise) -> bool:
    """Whether the exercise names a practice recipe, and a known mistake or none."""
    return exercise.recipe in practice_recipes() and exercise.trap in ("", *all_habits())


@cached_by_language(maxsize=_MAKERS_KEPT)
def _maker(recipe: str, trap: str) -> VariantMaker:
    """Return a recipe's maker, with `trap` in place of its own if the generator can set it."""
    try:
        return _new_maker(practice_recipes()[recipe], trap)
    except AutogradeError:
        if not trap:
            raise
        return _maker(recipe, "")


def _new_maker(recipe: Recipe, trap: str) -> VariantMaker:
    """Return a maker, for the current language, that has been tried on one question."""
    lines = ["[[question]]", 'id = "q"', f"recipe = {json.dumps(recipe.name, ensure_ascii=False)}"]
    if trap:
        lines.append(f'traps = ["{trap}"]')
    recipes = json.dumps({recipe.name: recipe.keys})
    [spec] = read_blueprint("\n".join(lines), recipe.name, recipes=recipes).specs
    maker = VariantMaker(replace(spec, language=current_language()))
    maker.question(VariantSeed("practice", ("trial",)))
    return maker


def spec_of(recipe: str) -> Spec:
    """Return the question that a practice recipe stands for, with its conventions."""
    return _maker(recipe, "").spec


def question_for(exercise: Exercise) -> Question:
    """Return an exercise's question, which is the same every time.

    With a trap, it looks for a variant on which that mistake gives a wrong answer.
    """
    maker = _maker(exercise.recipe, exercise.trap)
    for attempt in range(_TRIES_FOR_A_TRAP):
        question = maker.question(
            VariantSeed("practice", (f"{exercise.seed}/{attempt}", exercise.recipe))
        )
        traps_set = [prediction.mistake for prediction in question.key.predictions]
        if not exercise.trap or exercise.trap in traps_set:
            break
    return question


def next_exercise(done: Exercise, marks: Mapping[str, PartMark]) -> Exercise:
    """Return the exercise to follow one that got these marks.

    A mistake becomes the trap, and stays so until a question that sets it is answered in full.
    """
    named = [mistake for mark in marks.values() for mistake in mark.mistakes]
    if all(mark.status == "right" for mark in marks.values() if mark.max):
        trap = ""
    elif done.trap in named or not named:
        trap = done.trap
    else:
        trap = max(named, key=named.count)
    if not trap:
        recipe = practice_recipes()[done.recipe]
        return new_exercise(recipe.topic, recipe.difficulty) or done
    return Exercise(done.recipe, _new_seed(), trap)
