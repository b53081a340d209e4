"""TOML values: reading them exactly, and writing them with the least change to their layout."""

import json
import re
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

from autograde.blueprint.blueprint_text import Location, Raw, read_toml

_LONGEST_ON_ONE_LINE = 80


class Decimal(str):
    """A TOML float, kept as its text so that it stays exact."""


def parsed(text: str) -> Raw:
    """Parse TOML. Raise `ValueError` if it is not valid."""
    try:
        return read_toml(text, Decimal)
    except RecursionError:
        raise ValueError("it nests too deeply") from None


def parsed_value(text: str) -> Any:
    """Parse what may follow `key =`. Raise `ValueError` unless it is just one value."""
    [value] = parsed(f"value = {text}").values()
    return value


def canonical(value: Any) -> str:
    """Return a text by which to compare values. Unlike `==`, it tells true from 1."""
    return json.dumps(value, default=str)


def spelt(table: Raw, key: str) -> str:
    """Return a key as a table spells it, which may be with `_` for `-`."""
    if key in table:
        return key
    return next((written for written in table if written.replace("_", "-") == key), key)


def value_at(value: Any, location: Location) -> Any:
    """Return what lies at a location, or None if nothing does."""
    for step in location:
        if isinstance(step, str) and isinstance(value, dict):
            value = value.get(spelt(value, step))
        elif isinstance(step, int) and isinstance(value, list) and 0 <= step < len(value):
            value = value[step]
        else:
            return None
    return value


def written_key(key: str) -> str:
    """Return a key as TOML, in quotes if it needs them."""
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _quoted(key)


def written(value: Any, *, is_inner: bool = False) -> str:
    """Return a value as TOML. A long list gets a line for each entry, unless it `is_inner`."""
    if isinstance(value, Decimal):
        return str(value)
    if isinstance(value, str):
        return _written_text(value)
    if isinstance(value, dict):
        return _table({key: written(each, is_inner=True) for key, each in value.items()})
    if isinstance(value, list | tuple):
        entries = [written(each, is_inner=True) for each in value]
        line = f"[{', '.join(entries)}]"
        if is_inner or len(line) <= _LONGEST_ON_ONE_LINE:
            return line
        return "[\n" + "".join(f"    {entry},\n" for entry in entries) + "]"
    return str(tomlkit.item(value).as_string())


def rewritten(text: str, new: Any) -> str:
    """Return the TOML of a value, changed to hold `new`. What stays keeps layout and comments."""
    return _rewritten(tomlkit.value(text), parsed_value(text), new, is_inner=False)


def _rewritten(item: Any, old: Any, new: Any, *, is_inner: bool = True) -> str:
    if canonical(old) == canonical(new):
        return str(item.as_string())
    if isinstance(item, InlineTable) and isinstance(new, dict):
        kept = {key: _rewritten(item.item(key), old[key], new[key]) for key in new if key in old}
        return _table({key: kept.get(key) or written(new[key], is_inner=True) for key in new})
    if isinstance(item, Array) and isinstance(new, list) and "\n" in item.as_string():
        _change_entries(item, old, new)
        return item.as_string()
    return written(new, is_inner=is_inner)


def _change_entries(array: Array, old: list[Any], new: list[Any]) -> None:
    matcher = SequenceMatcher(None, list(map(canonical, old)), list(map(canonical, new)), False)
    # Working from the end keeps the earlier positions right.
    for change, start, stop, new_start, new_stop in reversed(matcher.get_opcodes()):
        if change == "equal":
            continue
        entries = new[new_start:new_stop]
        for position in reversed(range(start + len(entries), stop)):
            del array[position]
        for position, entry in enumerate(entries, start):
            if position < stop:
                text = _rewritten(array.item(position), old[position], entry)
                array[position] = tomlkit.value(text)
            else:
                array.insert(position, tomlkit.value(written(entry, is_inner=True)))


def _table(texts: dict[str, str]) -> str:
    pairs = ", ".join(f"{written_key(key)} = {text}" for key, text in texts.items())
    return f"{{ {pairs} }}" if pairs else "{}"


def _written_text(text: str) -> str:
    """Write a text without escapes where TOML allows that, since LaTeX is full of backslashes."""
    quote = "'" if "\\" in text or '"' in text else '"'
    plain = f"{quote * 3}\n{text}{quote * 3}" if "\n" in text else f"{quote}{text}{quote}"
    with suppress(ValueError):
        if parsed_value(plain) == text:
            return plain
    return _quoted(text)


def _quoted(text: str) -> str:
    # tomlkit writes some control characters in a way that only TOML 1.1 reads.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
