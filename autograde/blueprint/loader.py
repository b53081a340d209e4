"""Reading a blueprint, with the recipes that it uses."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from autograde.authoring.spec import Spec
from autograde.blueprint import schema
from autograde.blueprint.blueprint_text import NO_FILE, BlueprintText, load_source
from autograde.blueprint.header import read_header
from autograde.blueprint.languages import read_language
from autograde.blueprint.named_files import named_path, usual_home
from autograde.blueprint.notices import english_recipes, unread_markdown
from autograde.blueprint.question_entries import QuestionEntries, entries_in
from autograde.blueprint.question_specs import (
    MAX_TEXT,
    MAX_TITLE,
)
from autograde.blueprint.recipes import Recipe, find_recipe, load_recipes
from autograde.blueprint.texts import read_pictures
from autograde.blueprint.validation import check
from autograde.catalogues import Language
from autograde.errors import BlueprintError, at, quote, suggest
from autograde.exam.records import PAPER_SIZES, CellNeeds, Cover, Header, Printing
from autograde.language import ENGLISH, say, speaking
from autograde.search.rules import Ties

MAX_QUESTIONS = 100
MAX_ID_LENGTH = 16

_LONGEST_PATH_SHOWN = 200


@dataclass(frozen=True)
class Blueprint:
    """An exam as its instructor describes it: the cover, the printing, and a spec per question.

    `places` says where each question is in the file, for messages. `recipes` holds the keys of
    each recipe that was used, as JSON. An exam keeps them, so that no later change to a bank can
    reach it. `pictures` are by the names that its texts use, and `notices` are for the instructor.
    """

    text: str
    title: str
    subtitle: str
    instructions: str
    printing: Printing
    specs: tuple[Spec, ...]
    places: tuple[str, ...]
    recipes: str = ""
    header: Header = field(default_factory=Header)
    is_markdown: bool = False
    language: Language = ENGLISH
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    notices: tuple[str, ...] = ()

    @property
    def cover(self) -> Cover:
        return Cover(self.title, self.subtitle, self.instructions, self.header, self.is_markdown)


def load_blueprint(path: Path) -> Blueprint:
    """Read the blueprint in a file. Raise `BlueprintError`, with the line, for any fault."""
    return read_blueprint(load_source(path).text, str(path), home=path.parent)


def read_blueprint(
    text: str,
    name: str,
    ties: Mapping[str, Ties] | None = None,
    *,
    recipes: str = "",
    home: Path | None = None,
    language: Language | None = None,
) -> Blueprint:
    """Read a blueprint from its text. `name` is what messages call it.

    `ties` replaces the tie rule of some questions, by id. Recipes come from `recipes` if it is
    given, and otherwise from the banks, whose paths start at `home`. A stored exam gives its
    `language`, and has its pictures already. Otherwise those are read from files there too.
    """
    source, home = BlueprintText(text, name), home or usual_home()
    document = check(source)
    _check_sizes(document, source)
    printing = _printing(document, source)
    from_banks = [] if recipes else _recipes_used(document, source, home)
    used = json.loads(recipes) if recipes else {each.name: each.keys for each in from_banks}
    is_stored, notices = language is not None, list[str]()
    if language is None:
        language, notices = read_language(document, source, home)
        notices += unread_markdown(document, source) + english_recipes(from_banks, language)
    entries = QuestionEntries(document, source, used, ties or {})
    with speaking(language):
        title = say("Game-tree search") if document.title is None else document.title
        header = read_header(document.header, source)
        specs = entries.specs()
    if printing.handwriting:
        printing = replace(printing, cell_needs=_cell_needs(specs))
    pictures = (
        {} if is_stored else read_pictures(document, source, entries.tables, home, from_banks)
    )
    return Blueprint(
        text=text,
        title=title,
        subtitle=document.subtitle,
        instructions=document.instructions,
        printing=printing,
        specs=specs,
        places=tuple(source.place_of_question(index, spec.id) for index, spec in enumerate(specs)),
        recipes=json.dumps(used) if used else "",
        header=header,
        is_markdown=document.markup == "markdown",
        language=language,
        pictures=pictures,
        notices=tuple(notices),
    )


def read_question(keys: Mapping[str, object]) -> Spec:
    """Read the keys of one question that stands in no file. Its id is `q`."""
    text = '[[question]]\nid = "q"\nrecipe = "given"'
    [spec] = read_blueprint(text, NO_FILE, recipes=json.dumps({"given": keys}, default=str)).specs
    return spec


def _check_sizes(document: schema.Document, source: BlueprintText) -> None:
    if not 1 <= len(document.question) <= MAX_QUESTIONS:
        raise BlueprintError(
            f"{source.name} has {len(document.question)} questions. "
            f"Give it from 1 to {MAX_QUESTIONS} [[question]] tables."
        )
    for key, most in (("title", MAX_TITLE), ("subtitle", MAX_TITLE), ("instructions", MAX_TEXT)):
        if len(getattr(document, key) or "") > most:
            raise source.refuse((key,), f"{key} is over the limit of {most:,} characters.")


def _printing(document: schema.Document, source: BlueprintText) -> Printing:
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
    if document.handwriting and not document.scannable:
        message = "handwriting is read from scans. Add scannable = true, or remove handwriting."
        raise source.refuse(("handwriting",), message)
    return Printing(
        paper=paper,
        large_print=document.print.large_print,
        duplex=document.print.duplex,
        fonts=(),
        scannable=document.scannable,
        id_length=document.id_length,
        id_alphabet=symbols,
        handwriting=document.handwriting,
    )


def _cell_needs(specs: Sequence[Spec]) -> tuple[CellNeeds, ...]:
    """Return what each question's cells must allow for, whichever of a pool a student gets."""
    needs: dict[str, CellNeeds] = {}
    for spec in specs:
        members = (spec, *spec.pool)
        requests = [each.request for each in members if each.request]
        ends = [end for request in requests for end in (*request.values, *request.scores)]
        digits = max((len(str(abs(end))) for end in ends), default=0)
        if spec.same_tree and spec.same_tree.question in needs:
            digits = max(digits, needs[spec.same_tree.question].leaf_digits)
        asks_for_bounds = any(each.rules.bounds_style == "inequality" for each in members)
        needs[spec.id] = CellNeeds(spec.id, digits, asks_for_bounds)
    return tuple(needs.values())


def bank_folders(document: schema.Document, source: BlueprintText, home: Path) -> list[Path]:
    """Return the folders of the instructor's own recipes, and refuse one that is not there."""
    folders = []
    for name in [document.banks] if isinstance(document.banks, str) else document.banks:
        with at(source.place(("banks",))):
            folders.append(named_path(home, name))
        # Unlike `Path.is_dir`, this takes a name that is too long for one that is not there.
        if not os.path.isdir(folders[-1]):  # noqa: PTH112
            shown = quote(name, _LONGEST_PATH_SHOWN)
            message = f"there is no folder {shown}. Give its path from this file."
            raise source.refuse(("banks",), message)
    return folders


def _recipes_used(document: schema.Document, source: BlueprintText, home: Path) -> list[Recipe]:
    """Return each recipe that a question, a part or a pool names."""
    wanted = {
        here: entry["recipe"]
        for index, question in enumerate(document.question)
        for here, entry in entries_in(question, ("question", index), source)
        if "recipe" in entry
    }
    if not wanted:
        return []
    known = load_recipes(bank_folders(document, source, home), needed=map(str, wanted.values()))
    used = []
    for location, name in wanted.items():
        here = (*location, "recipe")
        if not isinstance(name, str):
            raise source.refuse(here, "recipe must be a name in quotes.")
        try:
            used.append(find_recipe(name, known))
        except BlueprintError as error:
            raise source.refuse(here, error.message) from None
    return used
