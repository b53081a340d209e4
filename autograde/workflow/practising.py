"""Endless practice. An exercise is a recipe, a seed and perhaps a trap; nothing is stored."""

import json
import secrets
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from autograde.blueprint.reading import read_blueprint
from autograde.blueprint.recipes import Recipe, load_recipes
from autograde.errors import AutogradeError
from autograde.generate.stream import Lot
from autograde.grading.marks import PartMark
from autograde.kinds import all_habits
from autograde.kinds.making import Maker
from autograde.question.model import Question

DIFFICULTIES = ("easy", "medium", "hard")
_TRIES_FOR_A_TRAP = 60


class Exercise(NamedTuple):
    recipe: str
    seed: str
    trap: str = ""


@cache
def practice_recipes() -> dict[str, Recipe]:
    return {name: recipe for name, recipe in load_recipes().items() if "tree" not in recipe.keys}


def topics() -> dict[str, list[Recipe]]:
    """Each topic's recipes, with the topics of the first lectures first."""
    order = ("minimax", "alphabeta", "multiplayer", "chance", "games", "gate")
    found: dict[str, list[Recipe]] = {}
    for recipe in sorted(practice_recipes().values(), key=lambda r: order.index(r.path.stem)):
        found.setdefault(recipe.topic, []).append(recipe)
    return found


def new_exercise(topic: str | None, difficulty: str | None) -> Exercise | None:
    fitting = [
        name
        for name, recipe in practice_recipes().items()
        if topic in (None, recipe.topic) and difficulty in (None, recipe.difficulty)
    ]
    return Exercise(secrets.choice(fitting), secrets.token_hex(4)) if fitting else None


def exists(exercise: Exercise) -> bool:
    return exercise.recipe in practice_recipes() and exercise.trap in ("", *all_habits())


@cache
def _maker(recipe: str, trap: str) -> Maker:
    """With the trap in place of the recipe's own, if the generator can set it."""
    text = f'[[question]]\nid = "q"\nrecipe = "{recipe}"\n' + f'traps = ["{trap}"]' * bool(trap)
    try:
        kept = json.dumps({recipe: practice_recipes()[recipe].keys})
        maker = Maker(read_blueprint(text, recipe, recipes=kept).specs[0])
        maker.question(Lot("practice", ("trial",)))
    except AutogradeError:
        if not trap:
            raise
        return _maker(recipe, "")
    return maker


def question_for(exercise: Exercise) -> Question:
    """The same question every time. With a trap, one on which that mistake gives a wrong answer."""
    maker = _maker(exercise.recipe, exercise.trap)
    for attempt in range(_TRIES_FOR_A_TRAP):
        question = maker.question(Lot("practice", (f"{exercise.seed}/{attempt}", exercise.recipe)))
        if exercise.trap in ("", *(p.mistake for p in question.key.predictions)):
            break
    return question


def next_exercise(done: Exercise, marks: Mapping[str, PartMark]) -> Exercise:
    """A mistake stays the trap until a tree that sets it is answered rightly in full."""
    named = [mistake for mark in marks.values() for mistake in mark.mistakes]
    if all(mark.status == "right" for mark in marks.values()):
        trap = ""
    elif done.trap in named or not named:
        trap = done.trap
    else:
        trap = max(named, key=named.count)
    if not trap:
        recipe = practice_recipes()[done.recipe]
        return new_exercise(recipe.topic, recipe.difficulty) or done
    return Exercise(done.recipe, secrets.token_hex(4), trap)
