"""The controls of a form: how each shows a value, and reads one from what was typed."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar, TypeAlias

from autograde.authoring.descriptions import Column
from autograde.blueprint.blueprint_text import MAX_DIGITS, NumberTooLong
from autograde.course.editing.declared import Allowed, Key, in_words
from autograde.course.editing.toml_values import Decimal, parsed_value, written
from autograde.errors import CourseError, quote

# What a control's boxes hold, by row and then by column. Empty boxes and rows are left out.
Rows: TypeAlias = list[dict[str, str]]

# The column of a control that has just one box.
BOX = "value"
TICKED = "on"
NUMBER = Allowed(one=True, numbers=True)
# A browser would not send these back as they are.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


class CannotShow(Exception):
    """A value does not fit its control."""


def tidy(rows: Rows) -> Rows:
    """Return rows without their empty boxes, and without the rows that then have none."""
    filled = [{column: text for column, text in row.items() if text.strip()} for row in rows]
    return [row for row in filled if row]


def text_of(value: Any) -> str:
    """Return a number or a text as it stands in a box."""
    if value is None:
        return ""
    is_plain = isinstance(value, str | int | float | date) and not isinstance(value, bool)
    if not is_plain or _CONTROL_CHARACTER.search(str(value)):
        raise CannotShow
    return str(value)


def line_of(value: Any, allowed: Allowed) -> str:
    """Return a value as one line, on which the entries of a list stand between commas."""
    is_list = isinstance(value, list | tuple)
    texts = list(map(text_of, value)) if is_list else [text_of(value)]
    if is_list and (not allowed.several or any("," in text for text in texts)):
        raise CannotShow
    if any("\n" in text for text in texts):
        raise CannotShow
    return ", ".join(texts)


def read_line(text: str, allowed: Allowed) -> Any:
    """Read a line. What its key does not allow is kept as text, for the check to explain."""
    text = text.strip()
    if allowed.several and ("," in text or not allowed.one):
        each = allowed._replace(several=False)
        return [read_line(entry, each) for entry in text.split(",") if entry.strip()]
    if allowed.numbers and re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?", text):
        return Decimal(text) if "." in text else int(text)
    return text


class Control(ABC):
    """`look` names the macro that draws it. One that `shows_default` has no placeholder."""

    look: ClassVar[str]
    shows_default: ClassVar[bool] = False

    @abstractmethod
    def show(self, value: Any) -> Rows:
        """Return what the boxes hold for a value, or for None. This may raise `CannotShow`."""

    @abstractmethod
    def read(self, rows: Rows, old: Any) -> Any:
        """Return the value that was typed, or None. Refuse what a blueprint cannot hold."""


@dataclass
class Line(Control):
    """One line: a number, a text, or several of them."""

    look = "line"
    allowed: Allowed

    def show(self, value: Any) -> Rows:
        return [{BOX: line_of(value, self.allowed)}]

    def read(self, rows: Rows, old: Any) -> Any:
        return read_line(rows[0].get(BOX, ""), self.allowed) if rows else None


class Paragraphs(Control):
    """A text of several lines."""

    look = "paragraphs"

    def show(self, value: Any) -> Rows:
        return [{BOX: text_of(value)}]

    def read(self, rows: Rows, old: Any) -> Any:
        return rows[0].get(BOX, "") if rows else None


class Drawing(Paragraphs):
    """A tree in its notation, which a script turns into a drawing."""

    look = "drawing"
    shows_default = True

    def read(self, rows: Rows, old: Any) -> Any:
        # Without the key, the question would turn to generated trees while a tree is retyped.
        return super().read(rows, old) or ""


class AsText(Control):
    """Any value, as TOML. It stands in for a control that cannot show the value."""

    look = "as_text"

    def show(self, value: Any) -> Rows:
        return [] if value is None else [{BOX: written(value)}]

    def read(self, rows: Rows, old: Any) -> Any:
        try:
            return parsed_value(rows[0].get(BOX, "").strip()) if rows else None
        except NumberTooLong:
            raise CourseError(f"A number can have at most {MAX_DIGITS:,} digits.") from None
        except ValueError:
            raise CourseError("Close every quote and bracket, and put text in quotes.") from None


@dataclass
class Menu(Control):
    """One of some values, each with its label."""

    look = "menu"
    labels: Mapping[Any, str]

    def show(self, value: Any) -> Rows:
        is_word = isinstance(value, bool) or (isinstance(value, str | int) and text_of(value))
        if value is not None and not (is_word and "\n" not in str(value)):
            raise CannotShow
        return [] if value is None else [{BOX: str(value)}]

    def read(self, rows: Rows, old: Any) -> Any:
        chosen = rows[0].get(BOX) if rows else None
        return next((value for value in self.labels if str(value) == chosen), chosen)


class Tick(Control):
    """Yes or no."""

    look = "tick"
    shows_default = True

    def show(self, value: Any) -> Rows:
        if not isinstance(value, bool | None):
            raise CannotShow
        return [{BOX: TICKED}] if value else []

    def read(self, rows: Rows, old: Any) -> Any:
        return bool(rows)


@dataclass
class Entries(Control):
    """A growing list. An entry is the text of its first column, or a table of all its columns."""

    look = "rows"
    shows_default = True
    columns: tuple[Column, ...]

    def show(self, value: Any) -> Rows:
        return [self._row(entry) for entry in _as_list(value)]

    def read(self, rows: Rows, old: Any) -> Any:
        try:
            before = [(tidy([self._row(entry)]), entry) for entry in _as_list(old)]
        except CannotShow:
            before = []
        return [
            next((entry for shown, entry in before if shown == [row]), None) or self._entry(row)
            for row in rows
        ]

    def _row(self, entry: Any) -> dict[str, str]:
        table = entry if isinstance(entry, dict) else {self.columns[0].name: entry}
        if table.keys() - {column.name for column in self.columns}:
            raise CannotShow
        row = {}
        for number, column in enumerate(self.columns):
            value = table.get(column.name)
            if column.is_tick:
                row[str(number)] = TICKED if Tick().show(value) else ""
            else:
                row[str(number)] = text_of(value)
        return row

    def _entry(self, row: dict[str, str]) -> Any:
        if row.keys() == {"0"}:
            return row["0"].strip()
        return {
            column.name: True if column.is_tick else row[str(number)].strip()
            for number, column in enumerate(self.columns)
            if str(number) in row
        }


@dataclass
class Pairs(Control):
    """A growing table, with a name and a value in each row."""

    look = "rows"
    shows_default = True
    columns: tuple[Column, ...]
    allowed: Allowed

    def show(self, value: Any) -> Rows:
        if not isinstance(value, dict | None):
            raise CannotShow
        pairs = (value or {}).items()
        return [{"0": text_of(name), "1": line_of(each, self.allowed)} for name, each in pairs]

    def read(self, rows: Rows, old: Any) -> Any:
        table = {}
        for row in rows:
            name = row.get("0", "").strip()
            if name in table:
                which = f"{quote(name)} is in two rows" if name else "Two rows have no name"
                raise CourseError(f"{which}. Change one of them.")
            table[name] = read_line(row.get("1", ""), self.allowed)
        return table


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def control_for(key: Key) -> Control:
    """Return the control that suits a key's type and hints."""
    allowed, hints = key.allowed, key.hints
    if hints.columns and allowed.several:
        return Entries(hints.columns)
    if allowed.table and not allowed.one:
        columns = hints.columns or (Column("", "Name"), Column("", "Value"))
        return Pairs(columns, Allowed(one=True, several=allowed.numbers, numbers=allowed.numbers))
    if hints.is_long:
        return Paragraphs()
    if (allowed.one and not hints.choices) or allowed.several:
        return Line(allowed)
    if isinstance(key.default, bool):
        return Tick()
    if words := allowed.words or tuple(hints.choices):
        return Menu({word: hints.choices.get(word, in_words(word)) for word in words})
    return AsText()
