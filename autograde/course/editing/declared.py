"""The keys that a table or a kind declares, with their labels and what their types allow."""

from functools import cache
from typing import Any, NamedTuple

from msgspec import NODEFAULT, Struct, inspect

from autograde.authoring.descriptions import Hints

_SCALARS = (inspect.IntType, inspect.FloatType, inspect.StrType, inspect.AnyType)
_NUMBERS = (inspect.IntType, inspect.FloatType, inspect.AnyType)


class Allowed(NamedTuple):
    """What a key's type allows: one number or text, a list of them, a table, or fixed `words`."""

    one: bool = False
    several: bool = False
    table: bool = False
    numbers: bool = False
    words: tuple[Any, ...] = ()


class Key(NamedTuple):
    """A declared key. `default` is None if leaving it out stands for no particular value."""

    name: str
    label: str
    help: str
    allowed: Allowed
    default: Any = None
    hints: Hints = Hints()


def in_words(name: object) -> str:
    """Return a label for what has none: "Max depth" for `max-depth`."""
    if isinstance(name, bool):
        return "Yes" if name else "No"
    words = str(name).replace("-", " ").replace("_", " ")
    return words[:1].upper() + words[1:]


@cache
def keys_of(table: type[Struct]) -> dict[str, Key]:
    """Return the keys of a table, by their names in a blueprint."""
    described = inspect.type_info(table)
    assert isinstance(described, inspect.StructType)
    return {field.encode_name: _key(field) for field in described.fields}


def _key(field: inspect.Field) -> Key:
    described = [each for each in _layers(field.type) if isinstance(each, inspect.Metadata)]
    words = (described[0].extra_json_schema or {}) if described else {}
    extra = (described[0].extra or {}) if described else {}
    label = words.get("title") or in_words(field.encode_name)
    # A key that its author has not described may be one that matters.
    hints = extra.get("hints", Hints(is_main=True))
    default = None if field.default is NODEFAULT else field.default
    allowed = _allowed(field.type)
    return Key(field.encode_name, label, words.get("description", ""), allowed, default, hints)


def _layers(kind: inspect.Type) -> list[inspect.Type]:
    """Return a type, then all that it wraps or unites."""
    if isinstance(kind, inspect.Metadata):
        return [kind, *_layers(kind.type)]
    if isinstance(kind, inspect.UnionType):
        return [layer for each in kind.types for layer in _layers(each)]
    return [kind]


def _allowed(kind: inspect.Type) -> Allowed:
    types = _layers(kind)
    items: list[inspect.Type] = []
    words: list[Any] = []
    for each in types:
        if isinstance(each, inspect.CollectionType):
            items += _layers(each.item_type)
        elif isinstance(each, inspect.DictType):
            items += _layers(each.value_type)
        elif isinstance(each, inspect.LiteralType):
            words += each.values
        elif isinstance(each, inspect.BoolType):
            words += [True, False]
    has_plain_items = any(isinstance(each, (*_SCALARS, inspect.LiteralType)) for each in items)
    return Allowed(
        one=any(isinstance(each, _SCALARS) for each in types),
        several=has_plain_items and any(isinstance(each, inspect.CollectionType) for each in types),
        table=has_plain_items and any(isinstance(each, inspect.DictType) for each in types),
        numbers=any(isinstance(each, _NUMBERS) for each in types + items),
        words=tuple(words),
    )
