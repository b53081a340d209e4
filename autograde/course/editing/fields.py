"""A form's fields: each is one key of the blueprint, with its control and its default."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from autograde.course.editing.controls import (
    AsText,
    CannotShow,
    Control,
    Line,
    Menu,
    Paragraphs,
    Rows,
    control_for,
    line_of,
    tidy,
)
from autograde.course.editing.declared import Allowed, Key, in_words
from autograde.course.editing.toml_values import canonical


@dataclass(frozen=True)
class Field:
    """One key. `keys` lead to it from the form's table, and `value` is None if it is not written.

    `default` is what holds then. One that no longer `applies` is hidden while it has no value.
    """

    keys: tuple[str, ...]
    label: str
    help: str
    control: Control
    value: Any = None
    default: Any = None
    usual: str = ""
    is_main: bool = False
    applies: bool = True

    @property
    def name(self) -> str:
        return ".".join(self.keys)

    @property
    def in_force(self) -> Any:
        return self.default if self.value is None else self.value

    @property
    def in_use(self) -> bool:
        return self.value is not None

    @property
    def rows(self) -> Rows:
        """What its boxes hold when the form is opened."""
        return tidy(self.control.show(self.in_force if self.control.shows_default else self.value))

    @property
    def placeholder(self) -> str:
        """What holds if it is left empty, in words."""
        default = self.usual if self.default is None else self.default
        if isinstance(self.control, Menu) and isinstance(default, str | int):
            return self.control.labels.get(default, in_words(default))
        if isinstance(self.default, str):
            return self.default or self.usual
        with suppress(CannotShow):
            return line_of(self.default, Allowed(several=True)) or self.usual
        return self.usual

    def read(self, rows: Rows) -> Any:
        """Return the value to write for what was typed, or None if the key can be left out."""
        value = self.control.read(rows, self.in_force)
        if self.control.shows_default:
            is_nothing = value in ([], {}) and not self.default
            # A list that is written stays so: without it, other keys may bring another default.
            can_be_left_out = not self.in_use or isinstance(value, bool)
            if is_nothing or (can_be_left_out and canonical(value) == canonical(self.default)):
                return None
        return value


class Group(NamedTuple):
    """Fields that stand together. If it `is_folded`, it opens on request."""

    title: str
    fields: list[Field]
    is_folded: bool = False


def field_for(
    key: Key,
    value: Any,
    default: Any = None,
    *,
    within: tuple[str, ...] = (),
    control: Control | None = None,
) -> Field:
    """Return a key's field. A value that its control cannot show is edited as text."""
    if default is None and (not key.hints.usual or isinstance(key.default, bool)):
        default = key.default
    control = control or control_for(key)
    if isinstance(control, Line) and isinstance(value, str) and "\n" in value:
        control = Paragraphs()
    hints = key.hints
    field = Field(
        (*within, key.name),
        key.label,
        key.help,
        control,
        value,
        default,
        hints.usual,
        hints.is_main,
    )
    try:
        control.show(field.in_force if control.shows_default else value)
    except CannotShow:
        return as_text(field)
    return field


def as_text(field: Field) -> Field:
    """Return a field that edits the same key as TOML."""
    usual = "" if field.default in (None, (), []) else AsText().show(field.default)[0]["value"]
    return replace(field, control=AsText(), usual=usual, default=None)


def stray_fields(
    table: Mapping[str, Any], known: Iterable[str], within: tuple[str, ...] = ()
) -> list[Field]:
    """Return a field for each key that a table has and its form lacks, so that none is hidden."""
    known = set(known)
    return [
        Field((*within, name), in_words(name), "", AsText(), value)
        for name, value in table.items()
        if name not in known
    ]


def fields_in(groups: Iterable[Group]) -> dict[str, Field]:
    """Return all the fields of a form, by name."""
    return {field.name: field for group in groups for field in group.fields}
