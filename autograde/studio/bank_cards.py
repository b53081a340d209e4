"""The bank as cards, with a picture of each recipe's question, and the filters that narrow it.

The shipped recipes do not change while a process runs, so it makes each card and picture once.
"""

from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from typing import NamedTuple

from flask import abort

from autograde.blueprint.recipes import Recipe, load_recipes
from autograde.course.editing.contents import title_of
from autograde.display.solution_text import option_text
from autograde.errors import BlueprintError
from autograde.issuing.author import Author
from autograde.kinds import find_kind
from autograde.question.model import Item, Posed
from autograde.web.boards import board
from autograde.web.item_words import wording_of
from autograde.web.practice import level_name, topic_name
from autograde.workflow.bank import recipes
from autograde.workflow.practice_recipes import DIFFICULTIES, place_in_course
from autograde.workflow.sources import recipe_blueprint

_MOST_WORDS = 20


class Card(NamedTuple):
    """A recipe as it is offered. One that has no tree to picture has its question's `words`.

    `edition` changes whenever its picture might.
    """

    name: str
    summary: str
    kind: str
    topic: str
    difficulty: str
    words: tuple[str, ...]
    edition: str


class Filter(NamedTuple):
    """A way to narrow the bank. `options` has the name to show for each value."""

    key: str
    label: str
    options: dict[str, str]


@cache
def cards() -> list[Card]:
    """Return a card for each shipped recipe, in the order of a course."""
    in_order = sorted(recipes(), key=lambda recipe: place_in_course(recipe.path))
    release = version("autograde-gametrees")
    return [
        Card(
            name=recipe.name,
            summary=recipe.summary or recipe.name,
            kind=_kind_name(recipe.kind),
            topic=topic_name(recipe.topic),
            difficulty=level_name(recipe.difficulty),
            words=_words_of(recipe),
            edition=sha256(repr((release, recipe.keys)).encode()).hexdigest()[:8],
        )
        for recipe in in_order
    ]


def _kind_name(name: str) -> str:
    kind = find_kind(name)
    return title_of(kind) if kind else name.capitalize()


def _words_of(recipe: Recipe) -> tuple[str, ...]:
    """Return what a question with no tree says: its text, then its parts and their options."""
    kind = find_kind(recipe.kind)
    if not (kind and kind.is_own):
        return ()
    posed = _sample(recipe)
    parts = (words for item in posed.items for words in (wording_of(item), *_options(item)))
    return (*posed.texts, *filter(None, parts))


def _options(item: Item) -> list[str]:
    return [option_text(item, text) for text in item.options]


def _sample(recipe: Recipe) -> Posed:
    plan = recipe_blueprint(recipe)
    return Author(plan, plan.printing).sample(0).posed


@cache
def picture_of(name: str) -> str:
    """Return the tree of one variant of a recipe, as SVG."""
    recipe = load_recipes().get(name)
    figure = _sample(recipe).figure if recipe else None
    if figure is None:
        abort(404, "The bank has no such picture.")
    return str(board(figure)["svg"])


def filters() -> list[Filter]:
    """Return the filters, each with the values that some recipe has."""
    topics = {recipe.topic: topic_name(recipe.topic) for recipe in recipes()}
    kinds = {recipe.kind: _kind_name(recipe.kind) for recipe in recipes()}
    return [
        Filter("topic", "Topic", _by_name(topics)),
        Filter("kind", "Kind", _by_name(kinds)),
        Filter("difficulty", "Difficulty", {level: level_name(level) for level in DIFFICULTIES}),
    ]


def _by_name(options: dict[str, str]) -> dict[str, str]:
    return dict(sorted(options.items(), key=lambda option: option[1].casefold()))


def matches(query: Mapping[str, str]) -> list[str]:
    """Return the names of the recipes that pass the filters, and that have all of the `words`."""
    topic, kind, level = (query.get(key) or None for key in ("topic", "kind", "difficulty"))
    try:
        names = [recipe.name for recipe in recipes(topic=topic, kind=kind, difficulty=level)]
    except BlueprintError:
        return []
    for word in query.get("words", "").casefold().split()[:_MOST_WORDS]:
        found = {recipe.name for recipe in recipes(search=word)}
        found |= {card.name for card in cards() if word in f"{card.kind} {card.topic}".casefold()}
        names = [name for name in names if name in found]
    return names
