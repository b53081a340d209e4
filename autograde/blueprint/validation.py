"""Checking a blueprint's keys and types, with the line of each fault."""

import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from autograde.authoring.spec import Kind, Options
from autograde.blueprint import schema
from autograde.errors import BlueprintError, quote, suggest
from autograde.kinds import all_kinds
from autograde.tables.text_encoding import decode

MAX_BYTES = 1_000_000

Location = tuple[str | int, ...]
Raw = dict[str, Any]
T = TypeVar("T", bound=msgspec.Struct)

_SUBTABLES: dict[str, type[schema.TomlTable]] = {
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


class BlueprintText:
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
        return BlueprintError(f"{self.place(location)}: " + message)


def load_source(path: Path) -> BlueprintText:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise BlueprintError(f"{path} is over the limit of {MAX_BYTES:,} bytes for a blueprint.")
    text, guessed = decode(data, str(path))
    if guessed:
        raise BlueprintError(f"{path} is not UTF-8 text. Save it again with the UTF-8 encoding.")
    return BlueprintText(re.sub(r"\r\n?", "\n", text), str(path))


def parse(source: BlueprintText) -> Raw:
    try:
        return tomllib.loads(source.text, parse_float=lambda text: text.replace("_", ""))
    except (ValueError, RecursionError) as error:
        cause = str(error) if isinstance(error, tomllib.TOMLDecodeError) else "it nests too deeply"
        curly = " Use straight quotes, not curly ones." * bool(re.search("[“”]", source.text))
        raise BlueprintError(
            f"{source.name} is not valid TOML: {cause}. Text and ranges go in quotes, as in "
            f'values = "0..20".{curly}'
        ) from None


def check(source: BlueprintText, raw: Raw | None = None) -> schema.Document:
    """`raw` is the source, if it is parsed already."""
    return _converted(parse(source) if raw is None else raw, schema.Document, (), source)


def check_question(
    raw: Raw, index: int, source: BlueprintText
) -> tuple[Kind, schema.QuestionTable, Options]:
    """A question's kind, its common keys, and the keys of that kind."""
    here, kinds = ("question", index), all_kinds()
    name = raw.get("kind", raw.get("algorithm", "alphabeta"))
    if not isinstance(name, str) or name not in kinds:
        message = f"there is no kind {quote(str(name))}. {suggest(str(name), kinds)}"
        raise source.refuse((*here, "kind"), message)
    kind = kinds[name]
    names = kind.options.__struct_encode_fields__
    own = {key: value for key, value in raw.items() if key in names}
    common = {key: value for key, value in raw.items() if key not in names}
    return (
        kind,
        _converted(common, schema.QuestionTable, here, source, names),
        _converted(own, kind.options, here, source),
    )


def _converted(
    raw: Raw, table: type[T], here: Location, source: BlueprintText, others: tuple[str, ...] = ()
) -> T:
    try:
        return msgspec.convert(_known_keys(raw, table, here, source, others), table)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        location = (*here, *(int(s) if s.isdigit() else s for s in re.findall(r"[\w-]+", path)))
        if expected := re.match(r"Expected `(.*?)`", cause):
            words = [_TYPE_WORDS[word] for word in expected[1].split(" | ") if word in _TYPE_WORDS]
            cause = f"must be {' or '.join(words)}"
        key = next((step for step in reversed(location) if isinstance(step, str)), "the blueprint")
        if key == "question" and len(location) == 1:
            cause = "must be written [[question]], with double brackets"
        raise source.refuse(
            location, f"{key} {cause.replace('Object missing', 'lacks')}."
        ) from None


def _known_keys(
    raw: Any,
    table: type[msgspec.Struct],
    location: Location,
    source: BlueprintText,
    others: tuple[str, ...] = (),
) -> Any:
    """`raw` with `_` in keys turned to `-`. Refuses an unknown key, or a word out of its list."""
    if not isinstance(raw, dict):
        return raw
    fields = {field.encode_name: field for field in msgspec.structs.fields(table)}
    checked = {}
    for written, value in raw.items():
        key, here = written.replace("_", "-"), (*location, written)
        if key not in fields:
            advice = _advice(key, [*fields, *others])
            raise source.refuse(here, f"unknown key {quote(written)}. {advice}")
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
            value = [_dashed(entry, (*here, index), source) for index, entry in enumerate(value)]
        elif key == "ask" and isinstance(value, dict):
            value = {
                name: _known_keys(entry, schema.PartTable, (*here, name), source)
                for name, entry in _dashed(value, here, source).items()
            }
        checked[key] = value
    return checked


def _dashed(raw: Any, location: Location, source: BlueprintText) -> Any:
    if not isinstance(raw, dict):
        return raw
    dashed = {key.replace("_", "-"): value for key, value in raw.items()}
    if len(dashed) < len(raw):
        [(twice, _)] = Counter(key.replace("_", "-") for key in raw).most_common(1)
        raise source.refuse((*location, twice), f"{twice} is given twice. Remove one.")
    return dashed


def _advice(key: str, fields: list[str]) -> str:
    """Where a key belongs if it is in the wrong table, or else the nearest one."""
    homes: dict[str, type[msgspec.Struct]] = {
        **{f"under [{name}]": table for name, table in _SUBTABLES.items()},
        "under a [[question]]": schema.QuestionTable,
        "at the top, above every [table]": schema.Document,
        **{f"to the kind {name}": kind.options for name, kind in all_kinds().items()},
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
