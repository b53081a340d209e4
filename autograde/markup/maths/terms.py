"""The tree of a formula."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

# A `function` is a name such as log. A `limit` is one such as max, and a `large` operator one such
# as a sum: in a displayed formula, their scripts stand above and below them.
Role: TypeAlias = Literal[
    "letter", "upright", "number", "operator", "bracket", "function", "limit", "large", "space"
]


@dataclass(frozen=True)
class Symbol:
    """A term with no parts: how LaTeX writes it, and the characters that it shows."""

    tex: str
    shown: str
    role: Role


@dataclass(frozen=True)
class Phrase:
    """Ordinary words within a formula. `command` is `text`, or one such as `textbf`."""

    command: str
    text: str


@dataclass(frozen=True)
class Row:
    """Terms side by side."""

    terms: tuple["Term", ...]


@dataclass(frozen=True)
class Scripted:
    """A term with a subscript, a superscript or both."""

    base: "Term"
    below: Row | None = None
    above: Row | None = None


@dataclass(frozen=True)
class Applied:
    """A command with its arguments, such as a fraction. A root's index is its second argument."""

    command: str
    arguments: tuple[Row, ...]


@dataclass(frozen=True)
class Bracketed:
    """Terms between brackets that grow with them."""

    left: Symbol
    inside: Row
    right: Symbol


@dataclass(frozen=True)
class Grid:
    """A matrix, cases or aligned equations. `columns` has `l`, `c` or `r` for each column."""

    environment: str
    columns: str
    rows: tuple[tuple[Row, ...], ...]


Term: TypeAlias = Symbol | Phrase | Row | Scripted | Applied | Bracketed | Grid
