"""Reading a blueprint, with the recipes that it uses."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograde.authoring.spec import Spec
from autograde.blueprint import schema
from autograde.blueprint.question_specs import MAX_POINTS as MAX_POINTS
from autograde.blueprint.question_specs import (
    MAX_TEXT,
    MAX_TITLE,
    SHAPING_KEYS,
    KeyFault,
    make_spec,
)
from autograde.blueprint.recipes import find_recipe, load_recipes
from autograde.blueprint.validation import MAX_BYTES as MAX_BYTES  # Kept for programs.
from autograde.blueprint.validation import (
    BlueprintText,
    Location,
    Raw,
    check,
    check_question,
    load_source,
)
from autograde.errors import AutogradeError, BlueprintError, quote, suggest
from autograde.exam.records import PAPER_SIZES, Printing
from autograde.search.rules import Ties

MAX_QUESTIONS = 100
MAX_ID_LENGTH = 16


@dataclass(frozen=True)
class Blueprint:
    """`places` says where each question is in the file, for messages.

    `recipes` holds the keys of each recipe that was used, as JSON. An exam keeps them, so that
    no later change to a bank can reach it.
    """

    text: str
    title: str
    subtitle: str
    instructions: str
    printing: Printing
    specs: tuple[Spec, ...]
    places: tuple[str, ...]
    recipes: str = ""


def load_blueprint(path: Path) -> Blueprint:
    return read_blueprint(load_source(path).text, str(path), home=path.parent)


def read_blueprint(
    text: str,
    name: str,
    ties: Mapping[str, Ties] | None = None,
    *,
    recipes: str = "",
    home: Path = Path(),
) -> Blueprint:
    """`ties` replaces the tie rule of some questions, by id.

    Recipes come from `recipes` if it is given, and otherwise from the banks, relative to `home`.
    """
    source = BlueprintText(text, name)
    document = check(source)
    if not 1 <= len(document.question) <= MAX_QUESTIONS:
        raise BlueprintError(
            f"{name} has {len(document.question)} questions. "
            f"Give it from 1 to {MAX_QUESTIONS} [[question]] tables."
        )
    for key, most in (("title", MAX_TITLE), ("subtitle", MAX_TITLE), ("instructions", MAX_TEXT)):
        if len(getattr(document, key)) > most:
            raise source.refuse((key,), f"{key} is over the limit of {most:,} characters.")
    paper = document.print.paper.lower()
    if paper not in PAPER_SIZES:
        message = f"paper cannot be {quote(paper)}. {suggest(paper, PAPER_SIZES)}"
        raise source.refuse(("print", "paper"), message)

    if not 1 <= document.id_length <= MAX_ID_LENGTH:
        raise source.refuse(("id-length",), f"id-length must be from 1 to {MAX_ID_LENGTH}.")
    symbols = document.id_alphabet
    if not re.fullmatch(r"[A-Za-z0-9/_.-]{2,36}", symbols) or len(set(symbols)) < len(symbols):
        message = "id-alphabet must list from 2 to 36 different letters, digits, or / _ . -"
        raise source.refuse(("id-alphabet",), f'{message}, as in "0123456789".')

    used = json.loads(recipes) if recipes else _recipes_used(document, source, home)
    specs: list[Spec] = []
    for index, entry in enumerate(document.question):
        here: Location = ("question", index)
        keys = _over(entry, used[entry["recipe"]]) if "recipe" in entry else entry
        checked = check_question(keys, index, source)
        try:
            specs.append(make_spec(*checked, document, index, ties or {}))
        except KeyFault as fault:
            raise source.refuse((*here, *fault.keys), str(fault)) from None
        except AutogradeError as error:
            raise source.refuse(here, error.message) from None
        if any(spec.id.lower() == specs[-1].id.lower() for spec in specs[:-1]):
            raise source.refuse((*here, "id"), f"the id {specs[-1].id} is used twice. Change one.")
    return Blueprint(
        text,
        document.title,
        document.subtitle,
        document.instructions,
        Printing(
            paper,
            document.print.large_print,
            document.print.duplex,
            (),
            document.scannable,
            document.id_length,
            document.id_alphabet,
        ),
        tuple(specs),
        tuple(f"{source.place(('question', n))[:-1]}, {s.id})" for n, s in enumerate(specs)),
        json.dumps(used) if used else "",
    )


def _recipes_used(document: schema.Document, source: BlueprintText, home: Path) -> dict[str, Raw]:
    wanted = {n: entry["recipe"] for n, entry in enumerate(document.question) if "recipe" in entry}
    if not wanted:
        return {}
    folders = [document.banks] if isinstance(document.banks, str) else document.banks
    if missing := [folder for folder in folders if "\0" in folder or not (home / folder).is_dir()]:
        message = f"there is no folder {quote(missing[0], 200)}. Give its path from this file."
        raise source.refuse(("banks",), message)
    known, used = load_recipes(home / folder for folder in folders), {}
    for index, name in wanted.items():
        try:
            if not isinstance(name, str):
                raise BlueprintError("recipe must be a name in quotes.")
            used[name] = find_recipe(name, known).keys
        except BlueprintError as error:
            raise source.refuse(("question", index, "recipe"), error.message) from None
    return used


def _over(entry: Raw, recipe: Raw) -> Raw:
    """A question's own keys over its recipe's. A key also displaces those that it contradicts."""
    gone = {"traps", "trap", "high-leaves", "margin"} if {"traps", "trap"} & set(entry) else set()
    if "tree" in entry:
        gone |= {key.replace("_", "-") for key in SHAPING_KEYS} | {"traps", "trap", "source"}
    return {key: value for key, value in recipe.items() if key not in gone} | entry
