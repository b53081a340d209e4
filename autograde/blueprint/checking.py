"""Checking a blueprint's keys and types, with the line of each fault."""

import re
import tomllib
from typing import Any, Literal, get_args, get_origin

import msgspec

from autograde.blueprint import schema
from autograde.errors import BlueprintError, quote, suggest

Location = tuple[str | int, ...]

_SUBTABLES: dict[str, type[schema.Table]] = {
    "conventions": schema.Conventions,
    "scoring": schema.Scoring,
    "print": schema.Print,
}
_TYPE_WORDS = {
    "int": "a whole number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list in brackets",
    "object": "a table",
}


class Source:
    """A blueprint's text, and the name that messages call it by."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name

    def place(self, location: Location) -> str:
        """The file, and as near as can be told the line and the question, of a key."""
        lines = self.text.splitlines()
        start, names, suffix = 0, location, ""
        if location[:1] == ("question",) and len(location) > 1:
            index, names = int(location[1]), location[2:]
            heads = [
                n for n, line in enumerate(lines) if re.match(r"\s*\[\[\s*question\s*]]", line)
            ]
            start = heads[index] if index < len(heads) else 0
            suffix = f" (question {index + 1})"
        for name in names:
            spelt = re.escape(str(name)).replace(r"\-", "[-_]")
            key = re.compile(rf"""(^|[\[{{,.])\s*["']?{spelt}["']?\s*[=\].]""")
            start = next((n for n in range(start, len(lines)) if key.search(lines[n])), start)
        return f"{self.name}, line {start + 1}{suffix}"

    def refuse(self, location: Location, message: str) -> BlueprintError:
        return BlueprintError(f"{self.place(location)}: {message}")


def check(source: Source) -> schema.Document:
    try:
        raw = tomllib.loads(source.text, parse_float=lambda text: text.replace("_", ""))
    except (ValueError, RecursionError) as error:
        cause = str(error) if isinstance(error, tomllib.TOMLDecodeError) else "it nests too deeply"
        curly = " Use straight quotes, not curly ones." * bool(re.search("[“”]", source.text))
        raise BlueprintError(
            f"{source.name} is not valid TOML: {cause}. Text and ranges go in quotes, as in "
            f'values = "0..20".{curly}'
        ) from None
    try:
        return msgspec.convert(_known_keys(raw, schema.Document, (), source), schema.Document)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        location = tuple(int(s) if s.isdigit() else s for s in re.findall(r"[\w-]+", path))
        if expected := re.match(r"Expected `(.*?)`", cause):
            words = [_TYPE_WORDS[word] for word in expected[1].split(" | ") if word in _TYPE_WORDS]
            cause = f"must be {' or '.join(words)}"
        key = next((step for step in reversed(location) if isinstance(step, str)), "the blueprint")
        if key == "question" and len(location) == 1:
            cause = "must be written [[question]], with double brackets"
        raise source.refuse(
            location, f"{key} {cause.replace('Object missing', 'lacks')}."
        ) from None


def _known_keys(raw: Any, table: type[schema.Table], location: Location, source: Source) -> Any:
    """`raw` with `_` in keys turned to `-`. Refuses an unknown key, or a word out of its list."""
    if not isinstance(raw, dict):
        return raw
    fields = {field.encode_name: field for field in msgspec.structs.fields(table)}
    checked = {}
    for written, value in raw.items():
        key, here = written.replace("_", "-"), (*location, written)
        if key not in fields:
            raise source.refuse(here, f"unknown key {quote(written)}. {_advice(key, fields)}")
        if key in checked:
            raise source.refuse(here, f"{key} is given twice. Remove one.")
        words = _words(fields[key].type)
        if words and value not in words:
            shown = str(value)
            raise source.refuse(here, f"{key} cannot be {quote(shown)}. {suggest(shown, words)}")
        if key in _SUBTABLES:
            value = {"rule": value} if key == "scoring" and isinstance(value, str) else value
            value = _known_keys(value, _SUBTABLES[key], here, source)
        elif key == "question" and isinstance(value, list):
            value = [
                _known_keys(entry, schema.QuestionTable, (*here, index), source)
                for index, entry in enumerate(value)
            ]
        elif key == "ask" and isinstance(value, dict):
            value = {
                name: _known_keys(entry, schema.PartTable, (*here, name), source)
                for name, entry in value.items()
            }
        checked[key] = value
    return checked


def _advice(key: str, fields: dict[str, Any]) -> str:
    """Where a key belongs if it is in the wrong table, or else the nearest one."""
    homes: dict[str, type[schema.Table]] = {
        **{f"under [{name}]": table for name, table in _SUBTABLES.items()},
        "under a [[question]]": schema.QuestionTable,
        "at the top, above every [table]": schema.Document,
    }
    for home, table in homes.items():
        if key in table.__struct_encode_fields__:
            return f"It belongs {home}."
    return suggest(key, fields)


def _words(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    literals = [member for member in get_args(annotation) if get_origin(member) is Literal]
    return [word for literal in literals for word in get_args(literal)]
