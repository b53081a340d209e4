"""Notices about texts that would be printed otherwise than their author probably expects."""

import re
from collections.abc import Iterable

from autograde.blueprint import schema
from autograde.blueprint.blueprint_text import BlueprintText
from autograde.blueprint.recipes import Recipe
from autograde.blueprint.texts import FORMULA_KEYS, strings_in
from autograde.catalogues import Language
from autograde.errors import quote
from autograde.words import listed

_CHOOSES_MARKUP = re.compile(r"^\s*markup\s*=", re.MULTILINE)
# A picture, bold text, or maths that has a command in it.
_MARKDOWN = re.compile(
    r"!\[[^\]\n]{0,300}\]\([^)\n]{1,300}\)"
    r"|(?<![\w)])\*\*\w[^*\n]{0,300}\*\*(?![\w(])"
    r"|\$[^$\\\n]{0,300}\\[A-Za-z]{2}[^$\n]{0,300}\$"
)
_RECIPES_TO_NAME = 3


def unread_markdown(document: schema.Document, source: BlueprintText) -> list[str]:
    """Return a notice if a blueprint that does not say `markup` seems to hold Markdown."""
    if _CHOOSES_MARKUP.search(source.text):
        return []
    texts: list[object] = [
        document.title,
        document.subtitle,
        document.instructions,
        document.header.lines,
    ]
    for question in document.question:
        texts += [value for key, value in question.items() if key not in FORMULA_KEYS]
    for text in strings_in(texts):
        if found := _MARKDOWN.search(text):
            return [
                f"{source.name} has {quote(found[0])}, which will be printed just as it is. "
                'To have it set, put markup = "markdown" at the top; if not, markup = "plain".'
            ]
    return []


def english_recipes(recipes: Iterable[Recipe], language: Language) -> list[str]:
    """Return a notice if an exam in another language uses shipped recipes that bring a text."""
    names = dict.fromkeys(each.name for each in recipes if each.is_shipped and "text" in each.keys)
    if language.code.startswith("en") or not names:
        return []
    return [
        f"students will read the text of {listed(list(names), most=_RECIPES_TO_NAME)} in English, "
        "since recipes are not translated. Copy the keys into the blueprint, and translate them."
    ]
