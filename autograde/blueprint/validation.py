"""Checking a blueprint's keys and their types, with the line of each fault."""

import re
from collections import Counter
from contextlib import suppress
from datetime import date
from functools import lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from autograde.authoring.spec import Kind, Options
from autograde.blueprint import schema
from autograde.blueprint.blueprint_text import BlueprintText, Location, Raw, parse
from autograde.errors import AutogradeError, nearest, quote, suggest
from autograde.kinds import all_kinds, find_kind

T = TypeVar("T", bound=msgspec.Struct)

_DEFAULT_KIND = "alphabeta"
# What other exam tools call the kinds that have no tree.
_KIND_BY_OTHER_NAME = {
    **dict.fromkeys(("essay", "open", "free-text", "short-answer", "text"), "written"),
    **dict.fromkeys(("mc", "mcq", "multiple-choice", "multichoice", "multi-select"), "choice"),
    **dict.fromkeys(("numeric", "numerical", "calculated", "formula"), "number"),
    **dict.fromkeys(("tf", "boolean"), "true-false"),
}
_SUBTABLES: dict[str, type[schema.TomlTable]] = {
    "conventions": schema.Conventions,
    "scoring": schema.Scoring,
    "print": schema.Print,
    "header": schema.HeaderTable,
}
# What messages call each of the types that msgspec names.
_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list in brackets",
    "object": "a table",
}


def check(source: BlueprintText, raw: Raw | None = None) -> schema.Document:
    """Check all but the questions' own keys. `raw` is the source, if it is parsed already."""
    raw = parse(source) if raw is None else raw
    return _converted(_checked_table(raw, schema.Document, (), source), schema.Document, (), source)


def check_question(
    raw: Raw, index: int, source: BlueprintText, here: Location = ()
) -> tuple[Kind, schema.QuestionTable, Options]:
    """Check one `[[question]]`, and return its kind, its common keys, and the keys of that kind.

    `here` is its place, if it is not itself the question at `index` but lies inside it.
    """
    here = here or ("question", index)
    kind = _kind(kind_name(raw), (*here, "kind"), source)
    own_keys = kind.options.__struct_encode_fields__
    own = {key: value for key, value in raw.items() if key in own_keys}
    common = {key: value for key, value in raw.items() if key not in own_keys}
    if kind.algorithm is None:
        _refuse_tree_keys(common, kind, here, source)
    common = _checked_table(common, schema.QuestionTable, here, source, own_keys)
    table = _converted(common, schema.QuestionTable, here, source)
    own = _checked_table(own, kind.options, here, source)
    return kind, table, _converted(own, kind.options, here, source)


def check_description(raw: Raw, index: int, source: BlueprintText) -> schema.QuestionTable:
    """Check only the keys that describe a recipe, which needs no kind."""
    here = ("question", index)
    described = {key: value for key, value in raw.items() if key in schema.DESCRIPTION_KEYS}
    described = _checked_table(described, schema.QuestionTable, here, source)
    return _converted(described, schema.QuestionTable, here, source)


def kind_name(raw: Raw) -> Any:
    """Return what a question gives as its kind, which need not be text."""
    return raw.get("kind", raw.get("algorithm", _DEFAULT_KIND))


def _kind(name: object, location: Location, source: BlueprintText) -> Kind:
    try:
        kind = find_kind(name) if isinstance(name, str) else None
    except AutogradeError as error:
        raise source.refuse(location, error.message) from None
    if kind is None:
        meant = _KIND_BY_OTHER_NAME.get(str(name).lower().replace("_", "-"), str(name))
        message = f"there is no kind {quote(str(name))}. {suggest(meant, all_kinds())}"
        if not nearest(meant, all_kinds()):
            message += " If another package adds it, install that package."
        raise source.refuse(location, message)
    return kind


def _refuse_tree_keys(common: Raw, kind: Kind, here: Location, source: BlueprintText) -> None:
    """Refuse each key that a kind with no tree cannot use, and never suggest one."""
    allowed = [*schema.KEYS_WITHOUT_A_TREE, *kind.options.__struct_encode_fields__]
    if kind.traps:
        allowed += schema.TRAP_KEYS
    for key in common:
        if key in allowed:
            continue
        if key in schema.QuestionTable.__struct_encode_fields__:
            message = f"{key} does not apply to {kind.name}, which searches no tree. Remove it."
        else:
            message = f"unknown key {quote(key)}. {_advice(key, allowed)}"
        raise source.refuse((*here, key), message)


def _converted(raw: Raw, table: type[T], here: Location, source: BlueprintText) -> T:
    """Return a table as its record, or refuse a value of the wrong type."""
    try:
        return msgspec.convert(raw, table)
    except msgspec.ValidationError as error:
        # The error has no fields, but reads like "Expected `int`, got `str` - at `$.ask[0]`".
        cause, _, path = str(error).partition(" - at `$")
        steps = [int(step) if step.isdigit() else step for step in re.findall(r"[\w-]+", path)]
        location = (*here, *steps)
        raise source.refuse(location, _type_fault(location, cause)) from None


def _type_fault(location: Location, cause: str) -> str:
    """Word the cause that msgspec gives for an instructor."""
    if location == ("question",):
        return "question must be written [[question]], with double brackets."
    key = next((step for step in reversed(location) if isinstance(step, str)), "the blueprint")
    if expected := re.match(r"Expected `(?P<types>.*?)`", cause):
        types = [name for name in expected["types"].split(" | ") if name in _TYPE_WORDS]
        return f"{key} must be {' or '.join(_TYPE_WORDS[name] for name in types)}."
    return f"{key} {cause.replace('Object missing', 'lacks')}."


def _checked_table(
    raw: Any,
    table: type[msgspec.Struct],
    location: Location,
    source: BlueprintText,
    other_keys: tuple[str, ...] = (),
) -> Any:
    """Return a table with `-` for `_` in its keys. Refuse an unknown key or an unknown word.

    `other_keys` may be suggested too. Anything that is not a table is left for `_converted`.
    """
    if not isinstance(raw, dict):
        return raw
    checked = {}
    for written, value in raw.items():
        key, here = written.replace("_", "-"), (*location, written)
        types = _types_by_key(table)
        if key not in types:
            advice = _advice(key, [*types, *other_keys])
            raise source.refuse(here, f"unknown key {quote(written)}. {advice}")
        if key in checked:
            raise source.refuse(here, f"{key} is given twice. Remove one.")
        words = _allowed_words(types[key])
        if words and value not in words:
            advice = suggest(str(value), map(str, words))
            raise source.refuse(here, f"{key} cannot be {quote(str(value))}. {advice}")
        if issubclass(table, Options):
            checked[key] = _with_float(value, types[key])
        else:
            checked[key] = _checked_value(key, value, here, source)
    return checked


def _checked_value(key: str, value: Any, here: Location, source: BlueprintText) -> Any:
    """Check the tables inside a value of one of the common keys."""
    if key == "scoring" and isinstance(value, str):
        value = {"rule": value}
    if isinstance(value, date):
        return value.isoformat()
    if key in _SUBTABLES:
        return _checked_table(value, _SUBTABLES[key], here, source)
    if key == "question" and isinstance(value, list):
        return [dashed(entry, (*here, index), source) for index, entry in enumerate(value)]
    if key == "ask" and isinstance(value, dict):
        return {
            name: _checked_table(entry, schema.PartTable, (*here, name), source)
            for name, entry in dashed(value, here, source).items()
        }
    return value


def _with_float(value: Any, annotation: Any) -> Any:
    """Return a float, which `parse` keeps as text, as a float if a kind's own key wants one."""
    if isinstance(value, str) and float in _alternatives(annotation):
        with suppress(ValueError):
            return float(value)
    return value


def dashed(raw: Any, location: Location, source: BlueprintText) -> Any:
    """Return a table with `-` for `_` in its keys, whatever they are."""
    if not isinstance(raw, dict):
        return raw
    respelt = {key.replace("_", "-"): value for key, value in raw.items()}
    if len(respelt) < len(raw):
        [(twice, _)] = Counter(key.replace("_", "-") for key in raw).most_common(1)
        raise source.refuse((*location, twice), f"{twice} is given twice. Remove one.")
    return respelt


def _advice(key: str, known: list[str]) -> str:
    """Say where an unknown key belongs if it is in the wrong table, or else suggest the nearest."""
    homes: dict[str, type[msgspec.Struct]] = {
        **{f"under [{name}]": table for name, table in _SUBTABLES.items()},
        "under a [[question]]": schema.QuestionTable,
        "at the top, above every [table]": schema.Document,
        **{f"to the kind {name}": kind.options for name, kind in all_kinds().items()},
    }
    for home, table in homes.items():
        if key in table.__struct_encode_fields__:
            return f"It belongs {home}."
    return suggest(key, known)


@lru_cache(maxsize=64)
def _types_by_key(table: type[msgspec.Struct]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(table)}


def _alternatives(annotation: Any) -> list[Any]:
    """Return the types that a key may have. None is left out, since TOML cannot write it."""
    if get_origin(annotation) is Annotated:
        annotation, *_ = get_args(annotation)
    is_union = get_origin(annotation) in (Union, UnionType)
    members = get_args(annotation) if is_union else (annotation,)
    return [member for member in members if member is not NoneType]


def _allowed_words(annotation: Any) -> list[Any]:
    """Return every value that a key may have, or none if they are not a fixed list."""
    members = _alternatives(annotation)
    if any(get_origin(member) is not Literal for member in members):
        return []
    return [word for member in members for word in get_args(member)]
