"""Checking a blueprint's Markdown, and reading the pictures that it and the header show."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from autograde.blueprint import schema
from autograde.blueprint.blueprint_text import BlueprintText, Location, Raw
from autograde.blueprint.named_files import named_path
from autograde.blueprint.recipes import Recipe
from autograde.errors import AutogradeError, quote, system_message
from autograde.markup.text import Markdown

MAX_PICTURES = 200
MAX_PICTURE_BYTES = 40_000_000

_COVER_KEYS = ("title", "subtitle", "instructions")
# Of the keys that all kinds share, these hold words. Any key of a kind's own may, but for formulas.
_COMMON_TEXT_KEYS = ("title", "text", "conventions-text", "ask")
FORMULA_KEYS = ("answer", "variables", "where")
VARIABLE = re.compile(r"\{\{\s*\w+\s*\}\}")


def read_pictures(
    document: schema.Document,
    source: BlueprintText,
    tables: Mapping[Location, Raw],
    home: Path,
    recipes: Iterable[Recipe],
) -> dict[str, bytes]:
    """Refuse any Markdown that cannot be set, and return each picture by the name that is used.

    `tables` has the keys of each question, part and member of a pool, by its place.
    Paths start at `home`, or at the folder of the recipe that a text comes from.
    """
    texts = [*_cover_texts(document), *_question_texts(document, tables)]
    if not (texts or document.header.logo):
        return {}
    # An exam in plain text should not wait for this.
    from autograde.markup.pictures import picture_names

    pictures = _Pictures(source)
    if document.header.logo:
        pictures.add(document.header.logo, home, ("header", "logo"))
    folders = {text: recipe.path.parent for recipe in recipes for text in strings_in(recipe.keys)}
    for text, location in texts:
        if fault := _fault_in(VARIABLE.sub("{1}", text)):
            # Where it can be, the text is quoted as it was written.
            raise source.refuse(location, _fault_in(text) or fault)
        for name in picture_names(Markdown(text)):
            pictures.add(name, folders.get(text, home), location)
    return pictures.by_name


def _fault_in(markdown: str) -> str:
    from autograde.markup.checks import check_markdown

    try:
        check_markdown(Markdown(markdown))
    except AutogradeError as error:
        return error.message
    return ""


class _Pictures:
    """The pictures that have been read so far."""

    def __init__(self, source: BlueprintText) -> None:
        self._source = source
        self._paths: dict[str, Path] = {}
        self.by_name: dict[str, bytes] = {}

    def add(self, name: str, folder: Path, location: Location) -> None:
        try:
            self._add(name, folder)
        except AutogradeError as error:
            raise self._source.refuse(location, error.message) from None
        except OSError as error:
            raise self._source.refuse(location, system_message(error)) from None

    def _add(self, name: str, folder: Path) -> None:
        from autograde.markup.pictures import check_picture_name, load_picture

        check_picture_name(name)
        path = named_path(folder, name)
        if self._paths.setdefault(name, path) == path and name in self.by_name:
            return
        data = load_picture(path)
        if self.by_name.setdefault(name, data) != data:
            raise AutogradeError(
                f"{quote(name)} names two pictures, {self._paths[name]} and {path}. Rename one."
            )
        size = sum(map(len, self.by_name.values()))
        if len(self.by_name) > MAX_PICTURES or size > MAX_PICTURE_BYTES:
            raise AutogradeError(
                f"the pictures are over the limit of {MAX_PICTURES}, or of "
                f"{MAX_PICTURE_BYTES:,} bytes in all. Use fewer, or smaller ones."
            )


def _cover_texts(document: schema.Document) -> Iterator[tuple[str, Location]]:
    if document.markup != "markdown":
        return
    for key in _COVER_KEYS:
        yield getattr(document, key) or "", (key,)
    header = document.header
    for key, texts in (("lines", header.lines), ("fields", header.fields)):
        yield from ((text, ("header", key)) for text in texts)
    yield header.date, ("header", "date")
    yield str(header.time_allowed), ("header", "time-allowed")


def _question_texts(
    document: schema.Document, tables: Mapping[Location, Raw]
) -> Iterator[tuple[str, Location]]:
    for here, keys in tables.items():
        if keys.get("markup", document.markup) == "markdown":
            yield from ((text, (*here, key)) for key, text in texts_in(keys))


def texts_in(keys: Raw) -> Iterator[tuple[str, str]]:
    """Yield each text that a question's `markup` bears on, after its key."""
    common = schema.QuestionTable.__struct_encode_fields__
    for key, value in keys.items():
        if key in _COMMON_TEXT_KEYS or key not in (*common, *FORMULA_KEYS):
            yield from ((key, text) for text in strings_in(value))


def strings_in(value: Any) -> Iterator[str]:
    """Yield every text in a value, also the keys of a table, as a rubric has them."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from strings_in(each)
    elif isinstance(value, dict):
        yield from strings_in([*value, *value.values()])
